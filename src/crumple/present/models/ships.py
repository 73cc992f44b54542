"""Spaceships: a cruiser, a fighter and a raider. Each origin is under the middle of the hull."""

from collections.abc import Sequence

from crumple.core.vectors import Vec
from crumple.present.models import materials as f
from crumple.present.models.common_parts import SIDES
from crumple.present.models.mesh import MeshPart, Ring, SurfaceFinish, circle
from crumple.present.models.shapes import Section, lamp, oval, subdivide

PLATE, ARMOUR = f.SILVER.shaded(0.8), f.SILVER.shaded(0.33)
_CANOPY = SurfaceFinish("chrome", (0.03, 0.1, 0.2))
_PLATE_M = 1.1
Station = tuple[float, float, float, float]
"""Of a wing: x, y, and the z of its leading and trailing edges."""


def cruiser() -> MeshPart:
    root = MeshPart("cruiser", extras={"size": [8.0, 3.0, 13.0]})
    body = root.part("Body")
    spine = [(-5.6, 1.2, 0.7, 2.1), (-4.4, 1.6, 0.3, 2.4), (-0.5, 1.45, 0.2, 2.3), (1.2, 1.0, 0.5, 2.0)]
    hull(body, [*spine, (3.0, 1.5, 0.6, 2.0), (5.2, 1.0, 0.9, 1.8), (6.5, 0.35, 1.2, 1.5)], PLATE, f.PAINT)
    body.box(ARMOUR, (0.0, 2.5, -2.2), (1.5, 0.5, 3.4), 0.2)
    body.box(f.WHITE, (0.0, 2.9, -1.6), (1.9, 0.4, 1.3), 0.16)
    body.box(f.HEADLIGHT, (0.0, 2.85, -1.6), (1.5, 0.08, 1.34))
    body.tube(f.CHROME, [(0.4, 3.0, -1.9), (0.4, 3.8, -2.3)], 0.03, 4)
    for vent in range(4):
        body.box(f.TRIM, (0.0, 2.36 - 0.05 * vent, -4.2 - 0.32 * vent), (1.2, 0.12, 0.14))
    for z in (1.0, 3.4):
        body.box(ARMOUR, (0.0, 2.12, z), (0.8, 0.3, 0.9), 0.12)
    for number, (side, left) in enumerate(SIDES):
        wing = root.part(f"Wing_{side}", (left * 1.4, 1.3, -2.5))
        _wing(wing, left, [(1.2, 1.4, 0.6, -4.4), (2.3, 1.3, -1.0, -4.5), (3.0, 1.2, -1.8, -4.6)], PLATE)
        _pod(root, wing, 1 + number, (left * 3.3, 1.2, -6.3), 0.68, 6.2)
        _wing(wing, left, [(3.4, 1.7, -3.2, -5.6), (3.6, 2.3, -4.5, -5.9), (3.8, 2.9, -5.6, -6.3)], f.WHITE)
        _pod(root, body, 3 + number, (left * 0.62, 1.35, -6.2), 0.5, 1.8)
        wing.tube(f.TRIM, [(left * 3.3, 1.2, -0.4), (left * 3.3, 1.2, 2.2)], 0.1)
        for z in (1.0, 3.4):
            body.tube(f.TRIM, [(left * 0.18, 2.17, z), (left * 0.18, 2.2, z + 1.3)], 0.06, 4)
        for port in range(5):
            body.box(f.HEADLIGHT, (left * 1.38, 1.75, -3.6 + 0.7 * port), (0.16, 0.1, 0.3))
        light = f.TAILLIGHT if left > 0 else f.STARBOARD
        lamp(root, f"Light_{side}", light, (left * 3.8, 2.95, -5.9), 0.16)
    root.part("Engine", (0.0, 2.2, -4.0))
    return root


def fighter() -> MeshPart:
    root = MeshPart("fighter", extras={"size": [4.0, 1.5, 6.0]})
    body = root.part("Body")
    sections = [
        (-2.4, 0.5, 0.4, 1.1),
        (-1.0, 0.62, 0.25, 1.2),
        (1.0, 0.42, 0.4, 1.0),
        (3.0, 0.08, 0.62, 0.72),
    ]
    hull(body, sections, f.WHITE, f.PAINT)
    _canopy(body, 0.3)
    for number, (side, left) in enumerate(SIDES):
        wing = root.part(f"Wing_{side}", (left * 0.5, 0.7, -1.0))
        _wing(wing, left, [(0.4, 0.75, 0.9, -2.2), (1.4, 0.6, -0.9, -2.4), (2.0, 0.45, -1.7, -2.6)], f.WHITE)
        _wing(wing, left, [(0.6, 1.0, -1.1, -2.4), (0.8, 1.4, -1.9, -2.6), (0.95, 1.75, -2.5, -2.8)], PLATE)
        wing.tube(f.TRIM, [(left * 1.95, 0.45, -2.3), (left * 1.95, 0.45, 0.3)], 0.06)
        _pod(root, body, 1 + number, (left * 0.62, 0.78, -3.0), 0.33, 2.6)
    root.part("Engine", (0.0, 1.1, -1.6))
    return root


def raider() -> MeshPart:
    root = MeshPart("raider", extras={"size": [6.0, 2.0, 6.0]})
    body = root.part("Body")
    sections = [(-2.3, 0.55, 0.6, 1.4), (-0.8, 0.95, 0.3, 1.6), (0.9, 0.6, 0.5, 1.3), (2.0, 0.12, 0.8, 0.95)]
    hull(body, sections, ARMOUR, f.PAINT)
    _canopy(body, 0.4, 0.3)
    for side, left in SIDES:
        wing = root.part(f"Wing_{side}", (left * 0.8, 1.0, -0.8))
        _wing(wing, left, [(0.6, 1.0, 0.3, -2.1), (2.0, 1.2, 0.7, -1.5), (3.0, 0.5, 3.0, 0.6)], ARMOUR)
        _wing(wing, left, [(1.9, 1.2, 0.2, -1.5), (2.1, 1.7, -1.2, -2.1), (2.3, 2.2, -2.6, -2.9)], ARMOUR)
        lamp(root, f"Light_{side}", f.AMBER, (left * 2.95, 0.5, 2.9), 0.2)
    _pod(root, body, 1, (0.0, 1.0, -3.0), 0.55, 2.0)
    root.part("Engine", (0.0, 1.5, -1.2))
    return root


def hull(part: MeshPart, sections: Sequence[Section], plate: SurfaceFinish, stripe: SurfaceFinish) -> None:
    """Plates of uneven shades, with a stripe along each shoulder."""
    rings = subdivide([oval(section, 12, 0.6) for section in sections], _PLATE_M)
    part.loft(
        lambda band, side: (
            stripe if side in (2, 10) else plate.shaded(1 - 0.08 * ((3 * band + side * side) % 5))
        ),
        rings,
    )


def _wing(part: MeshPart, left: float, stations: Sequence[Station], plate: SurfaceFinish) -> None:
    """Its outer panel is painted."""

    def section(x: float, y: float, front: float, back: float) -> Ring:
        middle, half = (front + 2 * back) / 3, 0.045 * (front - back)
        high, low = (left * (x - half / 2), y + half, middle), (left * (x + half / 2), y - half, middle)
        return [(left * x, y, front), high, (left * x, y, back), low]

    part.loft(lambda band, _: f.PAINT if band else plate, [section(*station) for station in stations])


def _pod(root: MeshPart, part: MeshPart, number: int, nozzle: Vec, radius: float, length: float) -> None:
    x, y, z = nozzle
    profile = (
        (0.08, 0.55),
        (0.0, 0.72),
        (0.0, 0.85),
        (0.12, 1.0),
        (0.55, 1.0),
        (0.68, 1.0),
        (0.9, 0.8),
        (1.0, 0.3),
    )
    bands = (f.HEADLIGHT, f.TRIM, f.SLATE, PLATE, f.PAINT, PLATE, f.SLATE)
    rings = [
        [(x + a, y + b, z + along * length) for a, b in circle(radius * wide, 10)] for along, wide in profile
    ]
    part.loft(lambda band, _: bands[band], rings)
    root.part(f"Nozzle_{number}", nozzle)


def _canopy(body: MeshPart, z: float, lift: float = 0.0) -> None:
    shape = ((-1.0, 0.15, 1.2), (-0.3, 0.32, 1.42), (0.4, 0.26, 1.28), (1.1, 0.08, 0.95))
    body.loft(_CANOPY, [oval((z + along, half, 0.8, top + lift), 8) for along, half, top in shape])
