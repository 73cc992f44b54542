"""The tracks as kernels read them: samples of the centre line, laid on the ground."""

import math
from typing import NamedTuple

import numpy as np

from crumple.core.errors import CrumpleError
from crumple.core.jit import helper, kernel
from crumple.core.tables import Block, Group, Rows
from crumple.core.vectors import Vec, index_at
from crumple.kits.vehicle.rail.layout import TrackDocument, nearest, xz_text
from crumple.physics import Scenery, ground_at


class TrackSample(Group):
    x: float
    y: float
    z: float
    curvature: float
    """1/m, to the left."""


class TrackLine(Group):
    first: int
    """Its first sample."""
    legs: int
    step_m: float
    length_m: float
    speed_limit: float
    loop: bool


class TrackNetwork(NamedTuple):
    lines: Rows[TrackLine]
    samples: Rows[TrackSample]


@helper
def wrapped(line: TrackLine, mark_m: float) -> float:
    return mark_m % line.length_m if line.loop else mark_m


@helper
def signed_distance(line: TrackLine, from_m: float, to_m: float) -> float:
    """The signed distance along a track. On a loop it is the shorter way."""
    half = 0.5 * line.length_m
    return (to_m - from_m + half) % line.length_m - half if line.loop else to_m - from_m


@helper
def _leg(line: TrackLine, mark_m: float) -> tuple[int, float]:
    place = wrapped(line, mark_m) / line.step_m
    leg = index_at(place, line.legs - 1)
    return line.first + leg, place - leg


@helper
def point_at(samples: Rows[TrackSample], line: TrackLine, mark_m: float) -> Vec:
    """Past the end of a line, it runs straight on."""
    index, share = _leg(line, mark_m)
    a, b = samples[index], samples[index + 1]
    return a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share, a.z + (b.z - a.z) * share


@helper
def curvature_at(samples: Rows[TrackSample], line: TrackLine, mark_m: float) -> float:
    return samples[_leg(line, mark_m)[0]].curvature


@kernel
def _drape(samples: Rows[TrackSample], scenery: Scenery) -> int:
    """Lay the samples on the ground. Returns the first that has none under it, or -1."""
    missing, height = -1, 0.0
    for index in range(len(samples)):
        found, _ = ground_at(scenery, samples[index].x, samples[index].z)
        if math.isfinite(found):
            height = found
        elif missing < 0:
            missing = index
        samples[index].y = height
    return missing


class TrackGeometry:
    """The sampled geometry of all tracks, derived from their documents."""

    def __init__(self, documents: list[TrackDocument]) -> None:
        self.documents, self.ids = documents, [document.id for document in documents]
        planned = [document.plan() for document in documents]
        self.plans = [plan for plan, _ in planned]
        self.lines, self.samples = (
            Block(TrackLine, len(documents)),
            Block(TrackSample, sum(map(len, self.plans))),
        )
        self.network = TrackNetwork(self.lines.rows, self.samples.rows)
        first = 0
        for index, (document, (plan, step)) in enumerate(zip(documents, planned, strict=True)):
            line = self.lines.items[index]
            line.first, line.legs, line.step_m = first, len(plan) - 1, step
            line.length_m, line.speed_limit, line.loop = step * line.legs, document.speed_limit, document.loop
            own = self.samples.array[first : first + len(plan)]
            own["x"], own["z"] = plan.T
            own["curvature"][:-1] = np.gradient(np.unwrap(np.arctan2(*np.diff(plan, axis=0).T)), step)
            first += len(plan)

    def drape(self, scenery: Scenery, *, strict: bool = False) -> None:
        if self.documents and (missing := _drape(self.samples.rows, scenery)) >= 0 and strict:
            track = self.ids[int(np.searchsorted(self.lines.array["first"], missing, "right")) - 1]
            sample = self.samples.items[missing]
            raise CrumpleError(f"The track {track!r} runs off the ground at {xz_text((sample.x, sample.z))}.")

    def mark_of(self, track: int, at: tuple[float, float]) -> tuple[float, float]:
        """The nearest mark of a track to a place, and how far off the place is."""
        place, off_m = nearest(self.plans[track], at)
        return place * self.lines.items[track].step_m, off_m

    def point(self, track: int, mark_m: float) -> Vec:
        return point_at(self.samples.items, self.lines.items[track], mark_m)

    def yaw(self, track: int, mark_m: float) -> float:
        (x, _, z), (to_x, _, to_z) = self.point(track, mark_m - 0.5), self.point(track, mark_m + 0.5)
        return math.atan2(to_x - x, to_z - z)
