"""Wheel detection, which also gives the up axis and the axle axis."""

from dataclasses import dataclass, replace
from itertools import product

import numpy as np

from crumple.content.models import names
from crumple.content.models.findings import GIVEN
from crumple.content.models.overrides import Hub, ModelOverrides, override_error
from crumple.content.models.triangle_soup import NO_FACES, Faces, Points, SoupNode, TriangleSoup

AXES = {
    f"{sign}{letter}": np.eye(3)["xyz".index(letter)] * (1 if sign == "+" else -1)
    for letter in "yzx"
    for sign in "+-"
}
"""The likeliest up comes first."""
_NAMED_ROUNDNESS, _UNNAMED_ROUNDNESS = 0.7, 0.85
_MAX_GROUND_GAP = 0.4
"""How far above the lowest point a road wheel may end, in radii."""
_RADIUS_SHARE = (0.025, 0.3)
"""Of the vehicle's length."""
_WHOLE_AXLE = 3.0
"""Anything wider than this many radii is a pair of wheels."""
_MIN_TRIANGLES = 6


@dataclass
class ModelWheel:
    faces: Faces
    hub: Points
    radius: float
    width: float
    source: str
    ground: str


@dataclass
class WheelLayout:
    wheels: list[ModelWheel]
    up: str
    axle: int
    """Which of the file's axes the wheels turn about."""


@dataclass
class _MeshPiece:
    faces: Faces
    middle: Points
    extent: Points


def is_wheel(node: SoupNode) -> bool:
    if node.marked("wheel") or "gf_wheel" in node.extras:
        return True
    return bool(node.words & names.WHEEL) and not _is_other_wheel(node)


def _is_other_wheel(node: SoupNode) -> bool:
    return bool(node.words & (names.STEERING | names.NOT_ROAD_WHEEL)) or node.marked("steering_wheel")


def find_wheels(soup: TriangleSoup, given: ModelOverrides) -> WheelLayout | None:
    if isinstance(given.wheels, list):
        return _as_given(soup, given, given.wheels)
    if given.wheels == "add":
        return None
    marked = soup.where(is_wheel)
    faces = soup.faces(marked)
    named = None
    if 0 < len(faces) < len(soup.owner):
        named = _best_layout(soup, _pieces(soup, faces), given, by_name=True)
    if named and len(named.wheels) >= 4 and len(named.wheels) % 2 == 0:
        return named
    # Some or all of the wheels may have been left with names like Cylinder.001.
    shaped = _best_layout(soup, _with_bounds(soup, soup.islands(soup.all)), given, by_name=False)
    return shaped if shaped and (not named or len(shaped.wheels) > len(named.wheels)) else named


def _as_given(soup: TriangleSoup, given: ModelOverrides, listed: list[str | Hub]) -> WheelLayout | None:
    if not listed:
        return None
    nodes = soup.named([one for one in listed if isinstance(one, str)], "wheels")
    hubs = [one for one in listed if not isinstance(one, str)]
    if not hubs and len(faces := soup.faces(nodes)):
        layout = _best_layout(soup, _pieces(soup, faces), given, by_name=True)
        if layout and all(np.isin(soup.faces([n]), np.concatenate([w.faces for w in layout.wheels])).any()
                          for n in nodes):  # fmt: skip
            return replace(layout, wheels=[replace(wheel, ground=GIVEN) for wheel in layout.wheels])
    if nodes:
        raise override_error(
            "The nodes given as wheels are not all round meshes that stand level, at both ends of the "
            "vehicle. Name others, or give every wheel as its hub and radius in the file's units.",
            "wheels", "[[x, y, z, radius], ...]", "x,y,z,radius (once for each)",
        )  # fmt: skip
    up = given.up or "+y"
    axle = axle_of(soup, up, given.forward)
    return WheelLayout([_cut_out(soup, np.array(hub[:3]), hub[3], axle) for hub in hubs], up, axle)


def axle_of(soup: TriangleSoup, up: str, forward: str | None) -> int:
    """Without wheels to go by, a vehicle is taken to be longer than it is wide."""
    level = [axis for axis in range(3) if not AXES[up][axis] and not (forward and AXES[forward][axis])]
    return min(level, key=lambda axis: soup.extent(soup.all)[axis])


def _cut_out(soup: TriangleSoup, hub: Points, radius: float, axle: int) -> ModelWheel:
    offsets = soup.points(soup.all).reshape(-1, 3, 3) - hub
    inside = np.linalg.norm(np.delete(offsets, axle, axis=2), axis=2) <= 1.05 * radius
    faces = np.flatnonzero((inside & (np.abs(offsets[..., axle]) <= 0.7 * radius)).all(axis=1))
    # A wheel arch has triangles there too, but none near the ground.
    if len(faces) < _MIN_TRIANGLES or np.delete(soup.extent(faces), axle).min() < 1.7 * radius:
        faces = NO_FACES
    return ModelWheel(faces, hub, radius, 0.7 * radius, "", GIVEN)


def _pieces(soup: TriangleSoup, faces: Faces) -> list[_MeshPiece]:
    """A node's mesh is one piece if it is shaped like one wheel. Otherwise it may hold several."""
    groups: list[Faces] = []
    for owner in np.unique(soup.owner[faces]):
        own = faces[soup.owner[faces] == owner]
        _, middling, long = np.sort(soup.extent(own))
        single = middling > _NAMED_ROUNDNESS * long and long < 0.45 * soup.extent(faces).max()
        groups += [own] if single else soup.islands(own)
    return _with_bounds(soup, groups)


def _with_bounds(soup: TriangleSoup, groups: list[Faces]) -> list[_MeshPiece]:
    starts = np.cumsum([0, *(3 * len(group) for group in groups[:-1])])
    points = soup.points(np.concatenate(groups)).astype(float)
    lows, highs = np.minimum.reduceat(points, starts), np.maximum.reduceat(points, starts)
    return [_MeshPiece(*piece) for piece in zip(groups, (lows + highs) / 2, highs - lows, strict=True)]


def _best_layout(
    soup: TriangleSoup, pieces: list[_MeshPiece], given: ModelOverrides, *, by_name: bool
) -> WheelLayout | None:
    low, high = soup.bounds(soup.all)
    middles, extents = np.array([one.middle for one in pieces]), np.array([one.extent for one in pieces])
    best: WheelLayout | None = None
    for up, axle in product([given.up] if given.up else AXES, range(3)):
        rise = AXES[up]
        if rise[axle] or (given.forward and (AXES[given.forward][axle] or AXES[given.forward] @ rise)):
            continue
        along = 3 - axle - int(np.argmax(np.abs(rise)))
        length, radii = (high - low)[along], extents @ np.abs(rise) / 2
        sides = np.sort(np.delete(extents, axle, axis=1), axis=1)
        fits = sides[:, 0] > (_NAMED_ROUNDNESS if by_name else _UNNAMED_ROUNDNESS) * sides[:, 1]
        fits &= (radii > _RADIUS_SHARE[0] * length) & (radii < _RADIUS_SHARE[1] * length)
        fits &= middles @ rise < (low + high) / 2 @ rise + 0.2 * radii
        if not fits.any():
            continue
        feet = middles @ rise - radii
        floor = feet.min() if by_name else min(low @ rise, high @ rise)
        wheels: list[ModelWheel] = []
        free = np.ones(len(pieces), bool)
        for seed in sorted(
            np.flatnonzero(fits & (feet - floor < _MAX_GROUND_GAP * radii)), key=lambda i: -radii[i]
        ):
            if not free[seed] or not (by_name or _is_round(soup, pieces[seed], axle)):
                continue
            # Rims, nuts and a twin tyre lie within the tyre's circle, and beside it at most.
            reach = extents[seed] / 2 + radii[seed] * np.where(np.arange(3) == axle, 0.9, 0.06)
            members = free & (np.abs(middles - middles[seed]) + extents / 2 <= reach).all(axis=1)
            free &= ~members
            faces = np.concatenate([pieces[member].faces for member in np.flatnonzero(members)])
            wheels += _wheels_of(soup, faces, pieces[seed], axle, float(radii[seed]))
        apart = len(wheels) > 1 and np.ptp([wheel.hub[along] for wheel in wheels]) > 0.15 * length
        if apart and (best is None or _disc_area(wheels) > 1.05 * _disc_area(best.wheels)):
            best = WheelLayout(wheels, up, axle)
    return best


def _disc_area(wheels: list[ModelWheel]) -> float:
    """Seen along a wrong axis, only small things such as nuts look round."""
    return sum(wheel.radius**2 for wheel in wheels)


def _is_round(soup: TriangleSoup, piece: _MeshPiece, axle: int) -> bool:
    """The corners of a box lie 1.41 half-sides out."""
    radial = np.linalg.norm(np.delete(soup.points(piece.faces) - piece.middle, axle, axis=1), axis=1)
    return len(piece.faces) >= _MIN_TRIANGLES and radial.max() < 0.56 * np.delete(piece.extent, axle).max()


def _wheels_of(
    soup: TriangleSoup, faces: Faces, tyre: _MeshPiece, axle: int, radius: float
) -> list[ModelWheel]:
    owner = int(soup.owner[tyre.faces[0]])
    marked = [node for node in soup.where(is_wheel) if owner in soup.subtree(node)]
    node = soup.nodes[next((one for one in marked if len(soup.faces([one])) <= len(faces)), owner)]
    ground = "round, and stands on the ground"
    if marked:
        ground = "its extras mark it as a wheel" if node.marked("wheel") else "it is named as a wheel"
    if tyre.extent[axle] < _WHOLE_AXLE * radius:
        return [ModelWheel(faces, tyre.middle, radius, float(tyre.extent[axle]), node.name, ground)]
    pair = []
    offsets = soup.points(tyre.faces) - tyre.middle
    tread = offsets[np.linalg.norm(np.delete(offsets, axle, axis=1), axis=1) > 0.7 * radius, axle]
    for side in (1, -1):
        outer = tyre.extent[axle] / 2
        inner = np.abs(tread).min() if len(tread) else 0.0
        hub = tyre.middle + np.eye(3)[axle] * side * (inner + outer) / 2
        beyond = (soup.middles(faces) - tyre.middle)[:, axle] * side > 0.9 * inner
        pair.append(
            ModelWheel(faces[beyond], hub, radius, outer - inner, node.name, f"one end of an axle: {ground}")
        )
    return pair
