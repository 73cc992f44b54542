"""The report's charts, as inline SVG: fast and small even in hundreds, and able to hold links."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from html import escape

import numpy as np

from crumple.frontends.report.incidents import Incident, Names, label
from crumple.frontends.report.log import Series, VehicleHistory
from crumple.frontends.report.marks import KMH_PER_MPS, LANES, Lane

MAX_MARKS = 100
"""In one lane, and in one incident's list of events."""
_WIDTH, _LEFT, _RIGHT = 1000, 104, 990
_PLOT, _GAP, _ROW = 44, 10, 17
_MAX_ROWS = 7
_LETTER_WIDTH = 6.1
"""The usual width of one letter of a label."""
_MAX_LETTERS = 60
_MAX_POINTS = 400
_MAX_SPANS = 40
_BEFORE_S, _AFTER_S = 1.0, 2.0


@dataclass
class Axis:
    start: float
    end: float

    def x(self, time: float) -> float:
        share = (time - self.start) / max(self.end - self.start, 1e-6)
        return round(_LEFT + min(1.0, max(0.0, share)) * (_RIGHT - _LEFT), 1)

    def grid(self, height: float) -> str:
        rough = max(self.end - self.start, 0.1) / 10
        decade = 10.0 ** math.floor(math.log10(rough))
        step = next(decade * times for times in (1, 2, 5, 10) if decade * times >= rough)
        ticks = [n * step for n in range(math.ceil(self.start / step), math.floor(self.end / step) + 1)]
        return "".join(
            f'<path class="grid" d="M{self.x(time)} 0v{height}"/>'
            f'<text class="tick" x="{min(self.x(time), _WIDTH - 16)}" y="{height + 14}">{time:g} s</text>'
            for time in ticks
        )


def overview(track: VehicleHistory, incidents: list[Incident], axis: Axis) -> str:
    """A whole run, with a link to each incident."""
    links = "".join(
        f'<a href="#i{one.number}"><rect class="band {one.ending[1]}" x="{axis.x(one.start)}" y="62" rx="2" '
        f'width="{max(4.0, axis.x(one.end) - axis.x(one.start)):.1f}" height="12">'
        f"<title>Incident {one.number}: {one.ending[0]}</title></rect></a>"
        for one in incidents
    )
    body = _plot("speed", track, axis, 4, 22) + _plot("health", track, axis, 33, 22)
    return _svg(
        94, "The whole run", f'{axis.grid(76)}{body}<text class="name" y="72">Incidents</text>{links}'
    )


def timelines(incident: Incident, names: Names, run: Axis) -> str:
    axis = Axis(max(run.start, incident.start - _BEFORE_S), min(run.end, incident.end + _AFTER_S))
    parts = [_plot("speed", incident.track, axis, 4, _PLOT)]
    parts.append(_plot("health", incident.track, axis, 4 + _PLOT + _GAP, _PLOT))
    top = 4 + 2 * (_PLOT + _GAP)
    for lane in LANES:
        drawn, height = _lane(lane, incident, names, axis, top)
        parts.append(drawn)
        top += height + 3
    return _svg(top + 18, "Speed, health and the four timelines", axis.grid(top) + "".join(parts))


def _svg(height: float, title: str, body: str) -> str:
    return f'<div class="chart"><svg viewBox="0 0 {_WIDTH} {height}" aria-label="{title}">{body}</svg></div>'


def _plot(what: str, track: VehicleHistory, axis: Axis, top: float, height: float) -> str:
    times, values = _window(track.speed if what == "speed" else track.health, axis)
    if what == "speed":
        values = [value * KMH_PER_MPS for value in values]
        maximum = max(20.0, math.ceil(max(values) / 20) * 20.0)
    else:
        maximum = max(track.max_health, *values)
    points = " ".join(
        f"{axis.x(time):g},{top + height * (1 - value / maximum):.1f}"
        for time, value in zip(times, values, strict=True)
    )
    floor, middle = top + height, top + height / 2 + 4
    scale = f"{maximum:.0f} km/h" if what == "speed" else f"{maximum:.0f}"
    return (
        f'<g class="{what}"><text class="name" y="{middle}">{what.title()}</text>'
        f'<text class="scale" x="{_LEFT - 5}" y="{top + 7}">{scale}</text>'
        f'<text class="scale" x="{_LEFT - 5}" y="{floor}">0</text>'
        f'<polygon points="{_LEFT},{floor} {points} {_RIGHT},{floor}"/><polyline points="{points}"/></g>'
    )


def _window(series: Series, axis: Axis) -> tuple[list[float], list[float]]:
    """The part of a series that is on an axis, from edge to edge, and thinned if it is long."""
    first = bisect_left(series, axis.start, key=lambda point: point[0])
    last = bisect_right(series, axis.end, key=lambda point: point[0])
    around = np.array(series[max(0, first - 1) : last + 1])
    if last - first > _MAX_POINTS:
        times = np.linspace(axis.start, axis.end, _MAX_POINTS)
        return times.tolist(), np.interp(times, around[:, 0], around[:, 1]).tolist()
    before, after = np.interp([axis.start, axis.end], around[:, 0], around[:, 1]).tolist()
    points = [(axis.start, before), *series[first:last], (axis.end, after)]
    return [time for time, _ in points], [value for _, value in points]


class _Rows:
    """Packs a lane's labels into rows, so that they do not overlap."""

    def __init__(self) -> None:
        self.taken: list[list[tuple[float, float]]] = [[]]

    def place(self, left: float, right: float) -> int | None:
        for row, taken in enumerate(self.taken):
            if all(right <= start or left >= end for start, end in taken):
                taken.append((left, right))
                return row
        if len(self.taken) == _MAX_ROWS:
            return None
        self.taken.append([(left, right)])
        return len(self.taken) - 1


def _lane(lane: Lane, incident: Incident, names: Names, axis: Axis, top: float) -> tuple[str, int]:
    rows, parts = _Rows(), []
    spans = [s for s in incident.track.spans if s.lane == lane and s.end > axis.start and s.start < axis.end]
    bars: dict[str, list[tuple[float, float]]] = {}
    for span in spans[:_MAX_SPANS]:
        bars.setdefault(span.text, []).append((axis.x(span.start), axis.x(span.end)))
    for text, stretches in bars.items():
        left, width = stretches[0][0], len(text) * _LETTER_WIDTH + 10
        words_x = min(left, _RIGHT - width)
        if (row := rows.place(words_x, max(stretches[-1][1], words_x + width))) is not None:
            y = top + 4 + row * _ROW
            parts += [
                f'<rect class="span" x="{start}" y="{y}" width="{max(2, end - start):.1f}" '
                f'height="15" rx="3"><title>{escape(text)}</title></rect>'
                for start, end in stretches
            ]
            parts.append(f'<text x="{words_x + 5:.1f}" y="{y + 11.5}">{escape(text)}</text>')
    marks = [mark for mark in incident.marks if mark.lane == lane]
    for mark in sorted(marks, key=lambda mark: (not mark.ending, not mark.opens))[:MAX_MARKS]:
        whole, x = label(mark, names), axis.x(mark.time)
        text = whole if len(whole) <= _MAX_LETTERS else whole[: _MAX_LETTERS - 1] + "…"
        width = len(text) * _LETTER_WIDTH + 12
        flipped = x + width > _RIGHT
        row = rows.place(x - width, x + 5) if flipped else rows.place(x - 5, x + width)
        if row is None:
            parts.append(f'<path class="spare" d="M{x} {top}v5"><title>{escape(whole)}</title></path>')
            continue
        y = top + 11.5 + row * _ROW
        where = f'x="{x - 8:.1f}" text-anchor="end"' if flipped else f'x="{x + 8:.1f}"'
        parts.append(
            f'<circle cx="{x}" cy="{y}" r="4"/>'
            f'<text class="{mark.tone}" {where} y="{y + 4}">{escape(text)}</text>'
        )
    height = len(rows.taken) * _ROW + 6
    return (
        f'<g class="{lane}"><rect class="lane" y="{top}" width="{_WIDTH}" height="{height}" rx="4"/>'
        f'<text class="name" x="8" y="{top + 16}">{lane.title()}</text>{"".join(parts)}</g>'
    ), height
