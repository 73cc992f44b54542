"""Shapes for boats, aircraft and trains: lofted skins, aerofoils, blades, doors and lamps."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from crumple.core.vectors import Vec, add, cross, scale
from crumple.present.models import materials as f
from crumple.present.models.common_parts import seat
from crumple.present.models.mesh import Finishes, MeshPart, Ring, SurfaceFinish, circle, lerp

X, Y, Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
Section = tuple[float, float, float, float]
"""Its z, half width, bottom and top."""
FaceSelector = Callable[[Vec], tuple[MeshPart, SurfaceFinish]]
"""Given a face's centre, returns its part and finish."""
_DOOR_OPENS_RAD = 1.1
_MAX_RING_SPACING_M = 0.55
"""Dents move vertices, so a skin has a ring at least this often."""


def spin_extras(axis: Vec, rate: float, by: str) -> dict[str, Any]:
    """Extras for a node that turns at `rate` rad/s, times a field of the vehicle's frame."""
    return {"gf_spin": {"axis": list(axis), "rate": rate, "by": by}}


def deflect_extras(axis: Vec, angle: float, by: str) -> dict[str, Any]:
    """Extras for a node that is turned by `angle` radians, times a field of the vehicle's frame."""
    return {"gf_deflect": {"axis": list(axis), "angle": angle, "by": by}}


def oval(section: Section, sides: int = 16, roundness: float = 1.0) -> Ring:
    """An ellipse, which is boxier the further `roundness` is below 1."""
    z, half, bottom, top = section

    def bulge(value: float) -> float:
        return math.copysign(abs(value) ** roundness, value)

    return [(half * bulge(a), bottom + (top - bottom) * (1 + bulge(b)) / 2, z) for a, b in circle(1, sides)]


def subdivide(rings: Sequence[Ring], spacing: float = _MAX_RING_SPACING_M) -> list[Ring]:
    """The same shape, with more rings between those that are far apart."""
    fine = [rings[0]]
    for one, other in pairwise(rings):
        steps = max(1, math.ceil(math.dist(one[0], other[0]) / spacing))
        fine += [
            [lerp(a, b, step / steps) for a, b in zip(one, other, strict=True)]
            for step in range(1, steps + 1)
        ]
    return fine


def skin(rings: Sequence[Ring], choose: FaceSelector) -> None:
    """A closed shape, whose faces may belong to different parts."""
    middles = [_centroid(ring) for ring in rings]
    faces: list[tuple[Ring, Vec]] = [(rings[0], middles[1]), (rings[-1], middles[-2])]
    for band, (one, other) in enumerate(pairwise(rings)):
        inside = lerp(middles[band], middles[band + 1], 0.5)
        faces += [([one[i - 1], one[i], other[i], other[i - 1]], inside) for i in range(len(one))]
    for corners, inside in faces:
        middle = _centroid(corners)
        part, finish = choose(middle)
        part.face(finish, corners, add(middle, scale(inside, -1)))


def _centroid(points: Ring) -> Vec:
    x, y, z = (sum(axis) / len(points) for axis in zip(*points, strict=True))
    return x, y, z


def aerofoil(part: MeshPart, finish: Finishes, stations: Sequence[tuple[Vec, float]], up: Vec = Y) -> None:
    """A wing or a fin through stations, each a point on the leading edge and the chord behind it."""
    profile = ((0.0, 0.0), (0.08, 0.055), (0.35, 0.08), (1.0, 0.012), (1.0, -0.012), (0.25, -0.04))
    rings = [
        [add(add(edge, scale(Z, -back * chord)), scale(up, rise * chord)) for back, rise in profile]
        for edge, chord in stations
    ]
    part.loft(finish, subdivide(rings))


def blades(part: MeshPart, finish: SurfaceFinish, axis: Vec, radius: float, chord: float, count: int) -> None:
    """Around the part's pivot, with a hub and bright tips."""
    first = Z if axis != Z else Y
    second = cross(axis, first)

    def at(angle: float, out: float, aside: float, along: float) -> Vec:
        sine, cosine = math.sin(angle), math.cos(angle)
        flat = add(scale(first, out * cosine - aside * sine), scale(second, out * sine + aside * cosine))
        return add(part.pivot, add(flat, scale(axis, along)))

    for blade in range(count):
        rings = [
            [
                at(math.tau * blade / count, out * radius, aside * wide * chord, along * chord)
                for aside, along in ((0.5, 0.12), (0.0, 0.08), (-0.5, -0.12), (0.0, -0.08))
            ]
            for out, wide in ((0.0, 0.4), (0.25, 1.0), (0.88, 1.0), (1.0, 0.7))
        ]
        part.loft(lambda band, _: f.YELLOW if band == 2 else finish, rings)
    hub = ((-0.5, 0.8), (0.3, 0.75), (1.1, 0.1))
    part.loft(
        f.CHROME,
        [[at(0, a, b, along * chord) for a, b in circle(fraction * chord, 8)] for along, fraction in hub],
    )


def door(root: MeshPart, place: str, hinge: Vec, hips: Vec) -> MeshPart:
    """A door that has no faces yet, with the seat behind it and the place to get in from."""
    left = math.copysign(1, hinge[0])
    sockets(root, place, hips, (hinge[0] + left * 0.7, 0.0, hips[2]))
    return root.part(f"Door_{place}", hinge, gf_door={"axis": [0, 1, 0], "angle": -_DOOR_OPENS_RAD * left})


def sockets(root: MeshPart, place: str, hips: Vec, entry: Vec) -> None:
    seat(next(part for part in root.children if part.name == "Body"), hips, 0.42)
    root.part(f"Seat_{place}", hips)
    root.part(f"Entry_{place}", entry)


def lamp(parent: MeshPart, name: str, finish: SurfaceFinish, at: Vec, size: float) -> None:
    parent.part(name, at).box(finish, at, (size, size, size), size / 4)
