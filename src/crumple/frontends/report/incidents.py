"""Groups a vehicle's marks into incidents, and summarises each in a sentence."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass

from crumple.frontends.report.log import VehicleHistory
from crumple.frontends.report.marks import KMH_PER_MPS, OUT_OF_CONTROL, Mark, Tone

QUIET_S = 2.0
LONG_S = 10.0
"""An incident this long is ended by the next impact."""
_MAX_HOLD_S = 30.0
_AFTERMATH_S = 0.25
"""After a life ends, marks this close still belong to it."""
_PERMANENT_ENDINGS = ("eliminated", "wrecked", "burning", "without its driver")
"""Endings that regaining control does not undo."""
_MAX_PARTS_NAMED = 2
_SEVERITY_OF_FAULT, _SEVERITY_OF_ENDING, _SEVERITY_OF_LIFE = 0.05, 0.15, 1.0
"""As fractions of full health."""

Names = Mapping[str, str]


def label(mark: Mark, names: Names) -> str:
    text = f"{mark.text} {names.get(mark.other, mark.other)}" if mark.other else mark.text
    return f"{_amount(mark.lost)} {text}" if mark.lost else text


@dataclass(eq=False)
class Incident:
    track: VehicleHistory
    marks: list[Mark]
    start: float
    end: float
    unfinished: str = ""
    """Why it ended before things were quiet."""
    number: int = 0

    @property
    def lost(self) -> float:
        return sum(mark.lost for mark in self.marks)

    @property
    def final(self) -> bool:
        return any(mark.final for mark in self.marks)

    @property
    def parts(self) -> list[str]:
        return list(dict.fromkeys(mark.part for mark in self.marks if mark.part))

    @property
    def involved(self) -> list[str]:
        return list(dict.fromkeys(mark.other for mark in self.marks if mark.other and mark.lane != "task"))

    @property
    def ending(self) -> tuple[str, Tone]:
        endings = [mark for mark in self.marks if mark.ending and mark.final == self.final]
        if not endings:
            return self.unfinished or ("damaged" if self.lost or self.parts else "unharmed"), "plain"
        last = next(
            (mark for grave in _PERMANENT_ENDINGS for mark in endings if mark.ending == grave), endings[-1]
        )
        return last.ending, last.tone

    @property
    def severity(self) -> float:
        return (
            self.lost / self.track.max_health
            + _SEVERITY_OF_FAULT * len(self.parts)
            + _SEVERITY_OF_ENDING * any(mark.ending for mark in self.marks)
            + _SEVERITY_OF_LIFE * self.final
        )

    def summary(self, names: Names) -> str:
        impacts, parts = [mark for mark in self.marks if mark.speed], self.parts
        if impacts:
            hardest = max(impacts, key=lambda mark: mark.speed)
            other = names.get(hardest.other, hardest.other) if hardest.other else "the ground"
            among = f" (the hardest of {len(impacts)} impacts)" if impacts[1:] else ""
            clauses = [f"collided with {other} at {hardest.speed * KMH_PER_MPS:.0f} km/h{among}"]
        elif self.lost:
            worst = max(self.marks, key=lambda mark: mark.lost)
            clauses = [f"took {worst.text} {names.get(worst.other or '', worst.other or '')}".rstrip()]
        else:
            clauses = []
        if self.lost:
            clauses.append(f"lost {_amount(self.lost)} health")
        if parts:
            which = "its " + " and ".join(parts) if len(parts) <= _MAX_PARTS_NAMED else f"{len(parts)} parts"
            clauses.append(f"had {'faults' if parts[1:] else 'a fault'} in {which}")
        ending = self.ending[0]
        if ending != OUT_OF_CONTROL and any(mark.ending == OUT_OF_CONTROL for mark in self.marks):
            clauses.append("lost control")
        outcome = ending if ending == "recovered" else f"{'was' if self.final else 'was left'} {ending}"
        story = f"{', '.join(clauses)} and {outcome}" if clauses else outcome
        return f"{names[self.track.entity]} {story}."


def incidents_of(track: VehicleHistory) -> list[Incident]:
    found: list[Incident] = []
    holds = [span for span in track.spans if span.holds]
    starts, times = [span.start for span in holds], [mark.time for mark in track.marks]
    over = True
    for mark in track.marks:
        if not (mark.opens or mark.ending):
            continue
        current = found[-1] if found else None
        going = current is not None and mark.time - current.end <= (_AFTERMATH_S if over else QUIET_S)
        if current and going and mark.opens and mark.time - current.start > LONG_S and mark.speed:
            current.unfinished, current.end = "in the thick of it", min(current.end, mark.time)
            going = False
        if not current or not going:
            if not mark.opens:
                continue
            current, over = Incident(track, [], mark.time, mark.time), False
            found.append(current)
        over = over or mark.final
        held = holds[bisect_left(starts, current.start) : bisect_right(starts, mark.time + QUIET_S)]
        ends = [] if over else [min(span.end, span.start + _MAX_HOLD_S) for span in held]
        current.end = max([mark.time, *ends])
    for index, incident in enumerate(found):
        last = bisect_right(times, incident.end + QUIET_S / 2)
        if found[index + 1 : index + 2]:
            last = min(last, bisect_left(times, found[index + 1].start))
        incident.marks = track.marks[bisect_left(times, incident.start) : last]
    return found


def _amount(health: float) -> str:
    return f"{health:.0f}" if health >= 1 else f"{health:.1g}"
