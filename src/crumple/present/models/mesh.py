"""Mesh building: named parts made of flat faces, and the primitives that the models use.

Everything is given in the vehicle's axes, in metres: x to the left, y up and z ahead.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any, NamedTuple

from crumple.core.vectors import Vec, add, cross, dot, scale, sub, unit

Ring = Sequence[Vec]
_MIN_AREA = 1e-14


class SurfaceFinish(NamedTuple):
    """A material, and a colour that multiplies it. Colours add variety without adding draw calls."""

    material: str
    tint: Vec = (1.0, 1.0, 1.0)

    def shaded(self, shade: float) -> SurfaceFinish:
        return SurfaceFinish(self.material, scale(self.tint, shade))


Finishes = SurfaceFinish | Callable[[int, int], SurfaceFinish]
"""One finish, or one for each band and side of a loft."""


@dataclass
class MeshPart:
    """A node of the model. Without faces it is a socket."""

    name: str
    pivot: Vec = (0.0, 0.0, 0.0)
    extras: dict[str, Any] = field(default_factory=dict)
    children: list[MeshPart] = field(default_factory=list)
    triangles: dict[str, list[tuple[Vec, Vec, Vec, Vec]]] = field(default_factory=dict)
    """By material: three corners, anticlockwise from outside, and a tint."""

    def part(self, name: str, pivot: Vec = (0.0, 0.0, 0.0), **extras: Any) -> MeshPart:
        self.children.append(MeshPart(name, pivot, extras))
        return self.children[-1]

    def face(self, finish: SurfaceFinish, corners: Ring, facing: Vec | None = None) -> None:
        """A convex polygon. `facing` is its approximate normal."""
        fan = [(corners[0], one, other) for one, other in pairwise(corners[1:])]
        for a, b, c in fan:
            normal = cross(sub(b, a), sub(c, a))
            if dot(normal, normal) > _MIN_AREA:
                flipped = facing is not None and dot(normal, facing) < 0
                triangle = (a, c, b) if flipped else (a, b, c)
                self.triangles.setdefault(finish.material, []).append((*triangle, finish.tint))

    def sheet(self, finish: Finishes, lines: Sequence[Ring], facing: Vec) -> None:
        """An open surface across lines of points."""
        for band, (one, other) in enumerate(pairwise(lines)):
            for side in range(len(one) - 1):
                corners = [one[side], one[side + 1], other[side + 1], other[side]]
                self.face(_pick(finish, band, side), corners, facing)

    def loft(self, finish: Finishes, rings: Sequence[Ring], capped: bool = True) -> None:
        """A solid through rings of points, which may run either way round."""
        faces: list[tuple[SurfaceFinish, Ring]] = [
            (_pick(finish, band, side), [one[side - 1], one[side], other[side], other[side - 1]])
            for band, (one, other) in enumerate(pairwise(rings))
            for side in range(len(one))
        ]
        caps = [(_pick(finish, 0, 0), rings[0][::-1]), (_pick(finish, len(rings) - 2, 0), rings[-1])]
        volume = sum(dot(ring[0], cross(b, c)) for _, ring in faces + caps for b, c in pairwise(ring[1:]))
        for own, corners in faces + caps if capped else faces:
            self.face(own, corners if volume > 0 else corners[::-1])

    def box(self, finish: SurfaceFinish, at: Vec, size: Vec, bevel: float = 0.0, lean: float = 0.0) -> None:
        """Centred on `at`. Its top is `lean` further ahead than its bottom."""
        half_x, half_y, half_z = scale(size, 0.5)
        levels = (
            [(-half_y, 0.0), (half_y - bevel, 0.0), (half_y, bevel)]
            if bevel
            else [(-half_y, 0.0), (half_y, 0.0)]
        )
        rings = [
            [
                add(at, (x, y, z + lean * y / size[1]))
                for x, z in chamfered_rect(half_x - inset, half_z - inset, bevel - inset / 2)
            ]
            for y, inset in levels
        ]
        self.loft(finish, rings)

    def tube(self, finish: SurfaceFinish, path: Sequence[Vec], radius: float, sides: int = 6) -> None:
        """Along a path that lies roughly in a plane."""
        steps = [unit(sub(end, start)) for start, end in pairwise(path)]
        level = (0.0, 1.0, 0.0) if abs(steps[0][1]) < 0.9 else (1.0, 0.0, 0.0)
        across = unit(cross(steps[0], steps[1] if len(steps) > 1 else level))
        rings = []
        for point, before, after in zip(path, [steps[0], *steps], [*steps, steps[-1]], strict=True):
            upward = unit(cross(across, add(before, after)))
            rings.append(
                [add(point, add(scale(across, a), scale(upward, b))) for a, b in circle(radius, sides)]
            )
        self.loft(finish, rings)


def circle(radius: float, sides: int) -> list[tuple[float, float]]:
    angles = [math.tau * (side + 0.5) / sides for side in range(sides)]
    return [(radius * math.sin(angle), radius * math.cos(angle)) for angle in angles]


def chamfered_rect(half_a: float, half_b: float, cut: float) -> list[tuple[float, float]]:
    """A rectangle with its corners cut off."""
    if not cut:
        return [(half_a, half_b), (-half_a, half_b), (-half_a, -half_b), (half_a, -half_b)]
    half = [(half_a, half_b - cut), (half_a - cut, half_b), (cut - half_a, half_b), (-half_a, half_b - cut)]
    return half + [(-a, -b) for a, b in half]


def lerp(start: Vec, end: Vec, fraction: float) -> Vec:
    return add(start, scale(sub(end, start), fraction))


def _pick(finish: Finishes, band: int, side: int) -> SurfaceFinish:
    return finish if isinstance(finish, SurfaceFinish) else finish(band, side)
