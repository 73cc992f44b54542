"""The plane, the helicopter and the airship."""

import math

from crumple.core.vectors import Vec, add, scale
from crumple.present.models import materials as f
from crumple.present.models.common_parts import SIDES, driver
from crumple.present.models.mesh import MeshPart, SurfaceFinish, circle
from crumple.present.models.shapes import (
    X,
    Y,
    Z,
    aerofoil,
    blades,
    deflect_extras,
    door,
    lamp,
    oval,
    skin,
    spin_extras,
    subdivide,
)

_PLANE = (
    (-3.9, 0.06, 1.5, 1.72),
    (-2.6, 0.2, 1.24, 1.78),
    (-0.7, 0.5, 0.82, 1.92),
    (0.2, 0.62, 0.7, 2.2),
    (1.7, 0.62, 0.7, 2.2),
    (2.4, 0.58, 0.72, 1.72),
    (3.4, 0.48, 0.88, 1.66),
    (3.8, 0.3, 1.1, 1.58),
)
_HELICOPTER = (
    (-4.4, 0.07, 1.85, 2.05),
    (-1.2, 0.24, 1.55, 2.1),
    (-0.2, 0.75, 0.85, 2.25),
    (0.7, 1.02, 0.45, 2.35),
    (1.6, 1.05, 0.42, 2.35),
    (2.8, 1.0, 0.42, 2.25),
    (3.6, 0.78, 0.5, 1.9),
    (4.2, 0.46, 0.66, 1.4),
    (4.5, 0.12, 0.88, 1.08),
)
_GONDOLA = (
    (-3.0, 0.3, 1.3, 2.5),
    (-1.6, 1.05, 0.6, 2.6),
    (2.4, 1.15, 0.5, 2.6),
    (3.4, 1.1, 0.5, 2.6),
    (4.5, 0.8, 0.62, 2.6),
    (5.0, 0.3, 1.0, 2.5),
)
_ENVELOPE_Y, _ENVELOPE_RADIUS, _HALF_AIRSHIP = 7.0, 5.0, 18.0


class _Cabin:
    """A root and a body, with a door and a seat on each side, a windscreen and a pilot."""

    def __init__(self, name: str, size: Vec, hinge: Vec, door_length: float, hips: Vec) -> None:
        self.root = MeshPart(name, extras={"size": list(size)})
        self.body = self.root.part("Body")
        self.screen = self.root.part("Glass_F", (0.0, hinge[1], hinge[2]))
        self._door_z = hinge[2] - door_length, hinge[2]
        self._doors = {}
        for side, left in SIDES:
            at = (left * hinge[0], hinge[1], hinge[2])
            panel = door(self.root, f"F{side}", at, (left * hips[0], hips[1], hips[2]))
            self._doors[left > 0] = panel, panel.part(f"Glass_Door_F{side}", at)
        driver(self.root, hips, head=0.14)

    def side(self, at: Vec, finish: SurfaceFinish) -> tuple[MeshPart, SurfaceFinish]:
        """A face on the flank, which belongs to a door if it lies in the doorway."""
        if self._door_z[0] < at[2] < self._door_z[1]:
            return self._doors[at[0] > 0][finish == f.GLASS], finish
        return self.body, finish


def _wheel(part: MeshPart, hub: Vec, radius: float) -> None:
    profile = ((-0.09, 0.5), (-0.07, 1.0), (0.07, 1.0), (0.09, 0.5))
    part.loft(f.TYRE, [[add(hub, (x, y, z)) for y, z in circle(radius * out, 12)] for x, out in profile])


def _side_light(left: float) -> SurfaceFinish:
    return f.TAILLIGHT if left > 0 else f.STARBOARD


def plane() -> MeshPart:
    cabin = _Cabin("plane", (11.0, 1.9, 8.0), (0.6, 1.3, 1.7), 1.0, (0.27, 1.15, 1.0))
    root, body = cabin.root, cabin.body

    def choose(at: Vec) -> tuple[MeshPart, SurfaceFinish]:
        x, y, z = at
        if 1.7 < z < 2.4 and y > 1.6:
            return cabin.screen, f.GLASS
        if -0.7 < z < 0.2 and y > 1.85:
            return body, f.GLASS
        if abs(x) > 0.5 and -0.3 < z < 1.7:
            return cabin.side(at, f.GLASS if y > 1.5 else f.PAINT if y > 1.15 else f.WHITE)
        return body, f.PAINT if z > 3.4 or 1.1 < y + 0.07 * min(z, 0) < 1.42 else f.WHITE

    skin(subdivide([oval(section, 20, 0.6) for section in _PLANE]), choose)
    tail, gear = root.part("Tail", (0.0, 1.7, -3.4)), root.part("Gear", (0.0, 0.7, 0.4))
    aerofoil(tail, f.PAINT, [((0.0, 1.7, -2.2), 1.45), ((0.0, 2.05, -2.8), 0.85), ((0.0, 3.0, -3.3), 0.4)], X)
    rudder = tail.part("Rudder", (0.0, 2.3, -3.66), **deflect_extras(Y, 0.4, "steer"))
    rudder.box(f.WHITE, (0.0, 2.36, -3.83), (0.04, 1.26, 0.34), lean=-0.04)
    elevator = tail.part("Elevator", (0.0, 1.62, -3.6), **deflect_extras(X, 0.45, "pitch"))
    lamp(tail, "Light_Tail", f.TAILLIGHT, (0.0, 3.04, -3.5), 0.1)
    for side, left in SIDES:
        wing = root.part(f"Wing_{side}", (left * 0.6, 2.2, 1.1))
        bend = ((left * 2.6, 2.24, 1.85), 1.5)
        aerofoil(wing, f.WHITE, [((0.0, 2.2, 1.85), 1.5), bend])
        tip = ((left * 4.8, 2.31, 1.72), 0.98)
        aerofoil(wing, f.WHITE, [(bend[0], 1.15), tip])
        aerofoil(wing, f.PAINT, [(tip[0], 1.3), ((left * 5.45, 2.33, 1.6), 1.0)])
        aileron = wing.part(
            f"Aileron_{side}", (left * 3.7, 2.275, 0.72), **deflect_extras(X, -0.45 * left, "roll")
        )
        aileron.box(f.PAINT, (left * 3.7, 2.275, 0.55), (2.16, 0.04, 0.34))
        wing.tube(f.WHITE, [(left * 0.55, 0.95, 1.5), (left * 2.6, 2.2, 1.4)], 0.04)
        lamp(wing, f"Light_F{side}", _side_light(left), (left * 5.45, 2.35, 1.45), 0.1)
        aerofoil(tail, f.WHITE, [((0.0, 1.62, -2.75), 0.85), ((left * 1.75, 1.62, -3.1), 0.5)])
        elevator.box(f.PAINT, (left * 0.95, 1.62, -3.77), (1.6, 0.035, 0.34))
    for x, z, mount in ((1.3, 0.4, 0.4), (-1.3, 0.4, -0.4), (0.0, 2.7, 0.0)):
        _wheel(gear, (x, 0.25, z), 0.255)
        gear.tube(f.CHROME, [(mount, 0.85, z + 0.1), (x, 0.35, z)], 0.04)
        spat = (
            (-0.55, 0.02, 0.26, 0.34),
            (-0.15, 0.14, 0.16, 0.54),
            (0.2, 0.14, 0.16, 0.52),
            (0.4, 0.04, 0.24, 0.36),
        )
        gear.loft(f.PAINT, [[add(point, (x, 0.0, z)) for point in oval(one, 8)] for one in spat])
    blades(
        root.part("Propeller", (0.0, 1.35, 3.85), **spin_extras(Z, 70.0, "rotor")), f.TRIM, Z, 0.9, 0.15, 2
    )
    root.part("Engine", (0.0, 1.6, 3.0))
    root.part("Fuel", (0.0, 2.2, 1.0))
    return root


def helicopter() -> MeshPart:
    cabin = _Cabin("helicopter", (2.2, 2.6, 9.0), (1.0, 1.3, 2.8), 1.2, (0.42, 1.05, 2.3))
    root, body = cabin.root, cabin.body

    def choose(at: Vec) -> tuple[MeshPart, SurfaceFinish]:
        x, y, z = at
        if 2.8 < z < 4.2 and y > 1.2:
            return cabin.screen, f.GLASS
        if abs(x) > 0.75 and 0.7 < z < 2.8:
            return cabin.side(at, f.GLASS if y > 1.4 else f.WHITE if y > 1.05 else f.PAINT)
        return body, f.WHITE if -3.4 < z < -2.3 or (z > -0.2 and y < 0.6) else f.PAINT

    skin(subdivide([oval(section, 20, 0.75) for section in _HELICOPTER]), choose)
    cowl = ((-0.6, 0.2, 2.05, 2.35), (0.2, 0.48, 2.0, 2.68), (1.8, 0.46, 2.1, 2.7), (2.5, 0.2, 2.15, 2.35))
    body.loft(f.WHITE, subdivide([oval(section, 10, 0.7) for section in cowl]))
    body.tube(f.CHROME, [(0.0, 2.6, 1.5), (0.0, 2.95, 1.5)], 0.08)
    aerofoil(
        body, f.PAINT, [((0.0, 1.3, -4.15), 0.3), ((0.0, 1.95, -3.7), 0.7), ((0.0, 2.95, -4.15), 0.35)], X
    )
    aerofoil(body, f.WHITE, [((-0.95, 1.9, -2.6), 0.45), ((0.95, 1.9, -2.6), 0.45)])
    blades(
        root.part("Rotor_Main", (0.0, 2.95, 1.5), **spin_extras(Y, 23.0, "rotor")), f.TRIM, Y, 5.0, 0.28, 4
    )
    blades(
        root.part("Rotor_Tail", (0.2, 2.0, -4.1), **spin_extras(X, 65.0, "rotor")), f.TRIM, X, 0.7, 0.13, 2
    )
    skids = root.part("Skids", (0.0, 0.3, 1.5))
    for side, left in SIDES:
        x = left * 1.05
        skids.tube(f.SLATE, [(x, 0.05, 0.1), (x, 0.05, 3.0), (x, 0.25, 3.4)], 0.055)
        for z in (0.7, 2.4):
            skids.tube(f.SLATE, [(x, 0.05, z), (0.88 * x, 0.42, z), (0.5 * x, 0.6, z)], 0.045)
        body.tube(f.TRIM, [(left * 0.25, 2.4, -0.1), (left * 0.36, 2.48, -0.7)], 0.11)
        lamp(root, f"Light_F{side}", _side_light(left), (left * 0.97, 1.92, -2.75), 0.09)
    lamp(root, "Light_Nose", f.HEADLIGHT, (0.0, 0.72, 4.25), 0.16)
    root.part("Engine", (0.0, 2.6, 0.3))
    root.part("Fuel", (0.0, 0.8, 0.3))
    return root


def airship() -> MeshPart:
    cabin = _Cabin("airship", (10.0, 11.5, 36.0), (1.1, 1.2, 3.4), 1.0, (0.45, 1.0, 3.2))
    root, body = cabin.root, cabin.body

    def choose(at: Vec) -> tuple[MeshPart, SurfaceFinish]:
        _, y, z = at
        window = 1.3 < y < 2.1 and z > -1.2
        if window and z > 3.4:
            return cabin.screen, f.GLASS
        finish = f.GLASS if window and round(2 * z) % 3 else f.PAINT if y < 1.3 else f.WHITE
        return cabin.side(at, finish) if 0.7 < y < 2.1 else (body, finish)

    skin(subdivide([oval(section, 16, 0.6) for section in _GONDOLA]), choose)
    _envelope(root.part("Envelope", (0.0, _ENVELOPE_Y, 0.0)))
    _fins(root.part("Fins", (0.0, _ENVELOPE_Y, -15.0)))
    for side, left in SIDES:
        x = left * 2.4
        pod = (
            (-1.9, 0.18, 1.52, 1.88),
            (-1.2, 0.36, 1.34, 2.06),
            (-0.4, 0.3, 1.4, 2.0),
            (-0.1, 0.1, 1.6, 1.8),
        )
        body.loft(f.PAINT, [[add(point, (x, 0.0, 0.0)) for point in oval(one, 10)] for one in pod])
        aerofoil(body, f.WHITE, [((left * 0.9, 1.7, -0.5), 1.0), ((x, 1.7, -0.7), 0.7)])
        screw = root.part(f"Propeller_{side}", (x, 1.7, -2.0), **spin_extras(Z, 45.0 * left, "rotor"))
        blades(screw, f.TRIM, Z, 0.85, 0.17, 3)
        lamp(root, f"Light_F{side}", _side_light(left), (left * 2.78, 1.7, -1.1), 0.16)
    _wheel(body, (0.0, 0.28, 1.0), 0.285)
    root.part("Engine", (2.4, 2.0, -1.2))
    root.part("Fuel", (0.0, 1.0, -2.0))
    return root


def _envelope(envelope: MeshPart) -> None:
    bands, gores, rings = 30, 24, []
    for band in range(bands + 1):
        along = -math.cos(math.pi * band / bands)
        # Fuller toward the nose, as a real one is.
        radius = max(0.05, _ENVELOPE_RADIUS * math.sqrt(1 - along**2) * (1 + 0.2 * along) / 1.02)
        rings.append(oval((_HALF_AIRSHIP * along, radius, _ENVELOPE_Y - radius, _ENVELOPE_Y + radius), gores))

    def finish(band: int, gore: int) -> SurfaceFinish:
        if band >= bands - 5 or band == 8 or (band > 9 and gore % (gores // 2) in (5, 6, 7)):
            return f.PAINT
        return f.WHITE if gore % 2 else f.WHITE.shaded(0.88)

    envelope.loft(finish, rings)


def _fins(fins: MeshPart) -> None:
    axis = (0.0, _ENVELOPE_Y, 0.0)
    for name, span, flat, by in (("Rudder", Y, X, "steer"), ("Elevator", X, Y, "pitch")):
        flap = fins.part(name, add(axis, (0.0, 0.0, -15.6)), **deflect_extras(span, 0.4, by))
        for way in (1.0, -1.0):
            inner, outer = (add(axis, scale(span, way * out)) for out in (2.1, 4.9))
            aerofoil(
                fins, f.PAINT, [(add(inner, scale(Z, -10.2)), 5.4), (add(outer, scale(Z, -13.4)), 2.2)], flat
            )
            aerofoil(flap, f.WHITE, [(add(end, scale(Z, -15.6)), 1.3) for end in (inner, outer)], flat)
