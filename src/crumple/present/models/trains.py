"""The locomotive and the wagon. Their origin is at the height of the rails."""

from crumple.core.vectors import Vec, add
from crumple.present.models import materials as f
from crumple.present.models.common_parts import ENDS, SIDES, driver, plaque
from crumple.present.models.mesh import MeshPart, Ring, SurfaceFinish, circle
from crumple.present.models.shapes import X, door, skin, spin_extras, subdivide

_HALF_GAUGE_M, _WHEEL_RADIUS_M, _FLOOR_Y = 0.75, 0.46, 1.15
_CAB_Z = (5.2, 6.2)
"""Where its doors begin and end."""


def _section(z: float, half: float, top: float) -> Ring:
    shape = ((1, 0), (1, 0.16), (1, 0.26), (1, 0.5), (0.97, 0.76), (0.86, 0.9), (0.55, 0.98), (0.2, 1))
    side = [(out * half, _FLOOR_Y + up * (top - _FLOOR_Y), z) for out, up in shape]
    return [*side, *((-x, y, z) for x, y, _ in reversed(side))]


def _underframe(name: str, size: Vec) -> tuple[MeshPart, MeshPart]:
    root, reach = MeshPart(name, extras={"size": list(size)}), size[2] / 2
    body = root.part("Body")
    body.box(f.TRIM, (0.0, 1.03, 0.0), (2.8, 0.26, size[2] - 0.8))
    for end, ahead in ENDS:
        z = ahead * (reach - 3.0)
        bogie = root.part(f"Bogie_{end}", (0.0, 0.5, z))
        for number, offset in enumerate((-1.0, 1.0)):
            _axle(bogie, f"Axle_{end}{number}", (0.0, _WHEEL_RADIUS_M, z + offset))
        coupler = root.part(f"Coupler_{end}", (0.0, 1.0, ahead * (reach - 0.4)))
        coupler.box(f.SLATE, (0.0, 1.0, ahead * reach), (0.26, 0.24, 1.1), 0.05)
        for side, left in SIDES:
            bogie.box(f.SLATE, (left * 1.0, 0.6, z), (0.16, 0.24, 2.7), 0.05)
            for offset in (-1.0, 0.0, 1.0):
                finish = f.YELLOW if offset else f.TRIM
                bogie.box(
                    finish, (left * 1.09, 0.5 if offset else 0.75, z + offset), (0.14, 0.24, 0.26), 0.04
                )
            buffer = ((0.45, 0.08), (0.08, 0.08), (0.07, 0.22), (0.0, 0.2))
            body.loft(
                f.SILVER,
                [
                    [(left * 0.9 + a, 1.03 + b, ahead * (reach - back)) for a, b in circle(radius, 8)]
                    for back, radius in buffer
                ],
            )
            at = (left * 0.75, 1.55, ahead * (reach - 0.4))
            light = f.HEADLIGHT if ahead > 0 and name == "train" else f.TAILLIGHT
            plaque(root.part(f"Light_{end}{side}", at), light, at, 0.3, 0.2)
    return root, body


def _axle(bogie: MeshPart, name: str, hub: Vec) -> None:
    axle = bogie.part(name, hub, **spin_extras(X, 1 / _WHEEL_RADIUS_M, "speed"))
    for _, left in SIDES:
        profile = ((-0.06, 1.0), (0.07, 1.0), (0.07, 0.8), (0.03, 0.2))
        rings = [
            [add(hub, (left * (_HALF_GAUGE_M + x), y, z)) for y, z in circle(fraction * _WHEEL_RADIUS_M, 14)]
            for x, fraction in profile
        ]
        axle.loft(lambda band, side: f.CHROME if band < 2 else f.SLATE.shaded(1 + side % 2), rings)


def train() -> MeshPart:
    root, body = _underframe("train", (3.0, 4.0, 16.0))
    screen, doors = root.part("Glass_F", (0.0, 3.0, 7.2)), {}
    for side, left in SIDES:
        panel = door(root, f"F{side}", (left * 1.5, 2.2, _CAB_Z[1]), (left * 0.6, 2.35, 5.9))
        doors[left > 0] = panel, panel.part(f"Glass_Door_F{side}", panel.pivot)
    driver(root, (0.6, 2.35, 5.9))

    def choose(at: Vec) -> tuple[MeshPart, SurfaceFinish]:
        x, y, z = at
        if 6.7 < z < 7.4 and y > 2.55:
            return screen, f.GLASS
        if not -7.4 < z < 6.7:
            return body, f.YELLOW
        if y > 3.55:
            return body, f.SILVER
        window = 2.55 < y < 3.2
        finish = f.WHITE if 1.6 < y < 1.9 else f.PAINT
        if _CAB_Z[0] < z < _CAB_Z[1] and abs(x) > 1 and 1.2 < y < 3.2:
            return doors[x > 0][window], f.GLASS if window else f.DEEP_PAINT
        return body, f.SLATE if window and -6.5 < z < 4 and round(z / 0.54) % 4 else finish

    stations = ((-7.6, 1.35, 3.7), (-7.3, 1.5, 3.85), (_CAB_Z[0], 1.5, 3.85), (_CAB_Z[1], 1.5, 3.85))
    nose = ((6.7, 1.48, 3.75), (7.4, 1.35, 2.6), (7.6, 1.2, 2.3))
    skin(subdivide([_section(*station) for station in (*stations, *nose)]), choose)
    body.box(f.INTERIOR, (0.0, 2.4, 5.1), (2.7, 2.3, 0.1))
    body.box(f.INTERIOR, (0.0, 2.1, 6.2), (2.6, 0.2, 2.2))
    body.box(f.SLATE, (0.0, 0.62, 0.0), (2.4, 0.66, 5.0), 0.15)
    body.box(f.YELLOW, (0.0, 0.55, 7.35), (2.5, 0.7, 0.3), 0.1, lean=-0.3)
    for z in (-5.6, -4.0, -2.4):
        fan = ((3.8, 0.62), (3.97, 0.6), (3.97, 0.5), (3.9, 0.48))
        rings = [[(a, y, z + b) for a, b in circle(radius, 12)] for y, radius in fan]
        body.loft(lambda band, _: f.SILVER if band < 2 else f.TRIM, rings)
    body.box(f.TRIM, (0.0, 3.9, 1.5), (0.5, 0.2, 0.9), 0.06)
    root.part("Engine", (0.0, 3.9, 1.5))
    root.part("Fuel", (0.0, 0.5, 0.0))
    return root


def wagon() -> MeshPart:
    """A coach, with a door on each side at the front."""
    root, body = _underframe("wagon", (3.0, 3.6, 14.0))
    panes = {left > 0: root.part(f"Glass_{side}", (left * 1.5, 2.6, 0.0)) for side, left in SIDES}
    doors = {
        left > 0: door(root, f"F{side}", (left * 1.5, 2.2, _CAB_Z[1]), (left * 0.8, 1.85, 4.2))
        for side, left in SIDES
    }

    def choose(at: Vec) -> tuple[MeshPart, SurfaceFinish]:
        x, y, z = at
        if y > 3.3:
            return body, f.SILVER
        if _CAB_Z[0] < z < _CAB_Z[1] and 1.2 < y < 3.0:
            return doors[x > 0], f.DEEP_PAINT
        if 2.4 < y < 3.0 and -6 < z < 4.8:
            return (panes[x > 0], f.GLASS) if round(z / 0.53) % 3 else (body, f.WHITE)
        return body, f.WHITE if 1.55 < y < 1.8 else f.PAINT

    stations = ((-6.6, 1.4, 3.5), (-6.4, 1.5, 3.6), *((z, 1.5, 3.6) for z in _CAB_Z), (6.6, 1.4, 3.5))
    skin(subdivide([_section(*station) for station in stations]), choose)
    for z in range(-5, 4, 2):
        body.box(f.INTERIOR, (0.0, 1.95, z), (2.6, 1.4, 0.2))
        body.box(f.SLATE, (0.0, 3.6, z + 1), (0.4, 0.12, 0.5), 0.05)
    for _, ahead in ENDS:
        body.box(f.TRIM, (0.0, 2.2, ahead * 6.75), (1.0, 2.0, 0.4), 0.08)
    return root
