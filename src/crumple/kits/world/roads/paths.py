"""The lane graph as kernels read it. A path is a lane, or a turn that joins two lanes across a junction."""

import math
from typing import NamedTuple

from crumple.core.jit import helper, kernel
from crumple.core.tables import Group, Ints, Rows
from crumple.core.vectors import clamp

NO_PATH = NO_BARRIER = -1
_WRONG_WAY_M = 2.5
"""A lane that runs against a heading counts as twice this much further away than one that runs with it."""


class Segment(Group):
    x: float
    z: float
    sin: float
    cos: float
    start_m: float
    """Along its path."""
    length_m: float
    radius_m: float


class Path(Group):
    first_segment: int
    last_segment: int
    length_m: float
    speed: float
    is_turn: bool
    closed: bool
    way: int
    """A road in one direction. A turn has the way that it leads to."""
    first_next: int
    """A lane leads to a run of turns, and a turn to one lane."""
    next_count: int
    first_conflict: int
    """For a turn: the run of `conflicts` that lists the turns that cross or join it."""
    conflict_count: int
    priority: int
    angle_rad: float
    """How far a turn bends toward the kerb. Below 0, it crosses the oncoming lanes."""
    lane: int
    """0 is by the kerb."""
    beside: int = NO_PATH
    """The next lane away from the kerb, whichever way that runs."""
    opposite: int = NO_PATH
    """The kerb lane in the other direction."""
    barrier: int = NO_BARRIER


class Stretch(Group):
    """The part of a path that lies within a barrier."""

    from_m: float
    to_m: float
    closed: bool
    following: int


class LaneGraph(NamedTuple):
    paths: Rows[Path]
    """The lanes, and then the turns."""
    segments: Rows[Segment]
    conflicts: Ints
    stretches: Rows[Stretch]
    lanes: int
    lane_width: float
    kerb: float
    """+1 if the kerb is on a driver's left, and -1 if on the right."""


@helper
def segment_at(graph: LaneGraph, path: int, along_m: float) -> int:
    low, high = graph.paths[path].first_segment, graph.paths[path].last_segment
    while low < high:
        middle = (low + high + 1) // 2
        if graph.segments[middle].start_m <= along_m:
            low = middle
        else:
            high = middle - 1
    return low


@helper
def point_on(segment: Segment, along_m: float, left_m: float) -> tuple[float, float]:
    ahead = along_m - segment.start_m
    return (
        segment.x + ahead * segment.sin + left_m * segment.cos,
        segment.z + ahead * segment.cos - left_m * segment.sin,
    )


@helper
def offsets_from(segment: Segment, x: float, z: float) -> tuple[float, float]:
    """How far a point is ahead of a segment's start, and to its left."""
    across, along = x - segment.x, z - segment.z
    return across * segment.sin + along * segment.cos, across * segment.cos - along * segment.sin


@kernel
def find_nearest(
    graph: LaneGraph, x: float, z: float, nose_x: float, nose_z: float, paths: int
) -> tuple[int, float, float]:
    """The nearest of the first `paths` paths, how far along it, and how far from it. The nose may be 0."""
    best, best_along, best_apart, best_cost = NO_PATH, 0.0, math.inf, math.inf
    for path in range(paths):
        for index in range(graph.paths[path].first_segment, graph.paths[path].last_segment + 1):
            segment = graph.segments[index]
            ahead, left = offsets_from(segment, x, z)
            within = clamp(ahead, 0.0, segment.length_m)
            apart = math.sqrt((ahead - within) * (ahead - within) + left * left)
            cost = apart - _WRONG_WAY_M * (nose_x * segment.sin + nose_z * segment.cos)
            if cost < best_cost:
                best, best_along, best_apart, best_cost = path, segment.start_m + within, apart, cost
    return best, best_along, best_apart
