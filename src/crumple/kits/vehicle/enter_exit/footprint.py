"""A vehicle's footprint: its bounding rectangle on the ground plane, and routes around it."""

import math
from collections.abc import Iterator
from itertools import pairwise

from crumple.core.vectors import (
    UP,
    Vec,
    add,
    along,
    clamp,
    cross,
    dot,
    length,
    sub,
    to_local,
    to_world,
    unit,
    vec,
)
from crumple.kits.play.character import RADIUS_M
from crumple.physics import Body, axes, extent

_CLEARANCE_M = RADIUS_M + 0.12
_GRAZE_M = 0.1
_DETOUR_M = 0.001
_PERIMETER_STEP_M = 1.0


def world_point(body: Body, local: Vec) -> Vec:
    return add(vec(body.position), to_world(axes(body), local))


def local_point(body: Body, point: Vec) -> Vec:
    return to_local(axes(body), sub(point, vec(body.position)))


def horizontal_distance(a: Vec, b: Vec) -> float:
    """Horizontal distance."""
    return math.hypot(a[0] - b[0], a[2] - b[2])


class Footprint:
    def __init__(self, body: Body) -> None:
        nose = vec(body.forward) if abs(body.forward[1]) < 0.9 else vec(body.up)
        self._ahead = unit((nose[0], 0.0, nose[2]))
        self._left = cross(UP, self._ahead)
        self._hull = extent(body, self._left), extent(body, self._ahead)
        self._wide, self._long = self._hull[0] + _CLEARANCE_M, self._hull[1] + _CLEARANCE_M
        self._middle = body.box_centre[0], body.box_centre[1] - extent(body, UP), body.box_centre[2]
        self.floor = self._middle[1]
        """The height of its lowest point."""

    def covers(self, point: Vec) -> bool:
        """Whether someone who stood there would touch it."""
        x, z = self._flat(point)
        return abs(x) < self._hull[0] + RADIUS_M and abs(z) < self._hull[1] + RADIUS_M

    def side_of(self, point: Vec) -> float:
        return math.copysign(1.0, self._flat(point)[0])

    def beside(self, point: Vec, side: float) -> Vec:
        """As near to one flank as someone can stand, level with a point."""
        return self._at(side * self._wide, self._flat(point)[1], point[1])

    def nearest(self, point: Vec) -> Vec:
        """The closest place to stand against it."""
        x, z = self._flat(point)
        x, z = clamp(x, -self._wide, self._wide), clamp(z, -self._long, self._long)
        if self._wide - abs(x) <= self._long - abs(z):
            return self._at(math.copysign(self._wide, x), z, point[1])
        return self._at(x, math.copysign(self._long, z), point[1])

    def perimeter(self, height: float, margin_m: float = 0.0) -> Iterator[Vec]:
        corners = self._corners(height, margin_m)
        for start, end in zip(corners, corners[1:] + corners[:1], strict=True):
            yield from between(start, end, _PERIMETER_STEP_M)

    def routes(self, start: Vec, goal: Vec) -> list[list[Vec]]:
        """The ways from one point to another that keep clear of it, shortest first."""
        corners, found = self._corners(goal[1]), [[start, goal]]
        for first in range(4):
            for turn in (1, -1):
                for count in (1, 2, 3):
                    found.append([start, *(corners[(first + turn * n) % 4] for n in range(count)), goal])
        clear = [route for route in found if not any(map(self._crosses, route, route[1:]))]
        unique = [route for index, route in enumerate(clear) if route not in clear[:index]]
        return sorted(unique, key=route_length)

    def _crosses(self, start: Vec, end: Vec) -> bool:
        enters, leaves = 0.0, 1.0
        for origin, target, half in zip(self._flat(start), self._flat(end), self._hull, strict=True):
            run, reach = (target - origin) or 1e-12, half + _GRAZE_M
            near, far = sorted(((-reach - origin) / run, (reach - origin) / run))
            enters, leaves = max(enters, near), min(leaves, far)
        return enters < leaves

    def _corners(self, height: float, margin_m: float = 0.0) -> list[Vec]:
        wide, long = self._wide + margin_m, self._long + margin_m
        return [self._at(x * wide, z * long, height) for x, z in ((1, 1), (-1, 1), (-1, -1), (1, -1))]

    def _flat(self, point: Vec) -> tuple[float, float]:
        offset = sub(point, self._middle)
        return dot(offset, self._left), dot(offset, self._ahead)

    def _at(self, x: float, z: float, height: float) -> Vec:
        east, _, north = along(along(self._middle, self._left, x), self._ahead, z)
        return east, height, north


def blend(start: Vec, end: Vec, share: float) -> Vec:
    return along(start, sub(end, start), share)


def between(start: Vec, end: Vec, step_m: float) -> list[Vec]:
    """Points at most a step apart, from after the start up to the end."""
    count = max(1, math.ceil(horizontal_distance(start, end) / step_m))
    return [blend(start, end, (index + 1) / count) for index in range(count)]


def straightened(route: list[Vec]) -> list[Vec]:
    """Without the points that lie on the line between their neighbours."""
    kept = route[:1]
    for point, following in pairwise(route[1:]):
        if route_length([kept[-1], point, following]) - length(sub(following, kept[-1])) > _DETOUR_M:
            kept.append(point)
    return [*kept, route[-1]]


def route_length(route: list[Vec]) -> float:
    return sum(map(length, map(sub, route, route[1:])))
