"""Buoyancy for a box, cut into columns that each carry their own share of it."""

import math
from typing import NamedTuple

from crumple.core.jit import helper
from crumple.core.vectors import Vec, add, along, clamp, to_world, vec
from crumple.kits.world.water.sea import Sea
from crumple.physics import Body, apply_force_at, axes, velocity_at

_COLUMNS = 4
"""Along each side."""
_MAX_BOB_RAD_S = 12.0
"""Any quicker would be unstable at 30 Hz, so a very light body gets a softer spring at the same draught."""
_DAMPING = 0.45
"""Share of critical."""


class FloatShape(NamedTuple):
    """What displaces water, in a body's own axes."""

    centre: Vec
    half: Vec
    volume_m3: float
    lean_x: float
    """How much more of the volume is at its +x side than in its middle, as a share."""
    lean_z: float


@helper
def buoy(body: Body, shape: FloatShape, sea: Sea) -> float:
    """Apply buoyancy and vertical damping. Returns the share of the shape that is under water."""
    frame = axes(body)
    wide, high, long = shape.half
    rise_x, rise_y, rise_z = frame[0][1] * wide / _COLUMNS, frame[1][1] * high, frame[2][1] * long / _COLUMNS
    tall = 2.0 * math.sqrt(rise_x * rise_x + rise_y * rise_y + rise_z * rise_z)
    lift_n, count = sea.density * sea.gravity * shape.volume_m3, _COLUMNS * _COLUMNS
    at_rest = min(1.0, body.mass / (sea.density * shape.volume_m3))
    soft = max(tall, lift_n / (body.mass * _MAX_BOB_RAD_S**2))
    damping = 2.0 * _DAMPING * math.sqrt(max(lift_n, body.mass * sea.gravity) * body.mass / max(soft, 0.1))
    under = 0.0
    for index in range(count):
        x = (2 * (index % _COLUMNS) + 1) / _COLUMNS - 1.0
        z = (2 * (index // _COLUMNS) + 1) / _COLUMNS - 1.0
        middle = add(vec(body.position), to_world(frame, add(shape.centre, (x * wide, 0.0, z * long))))
        sunk_m = sea.level - middle[1] + 0.5 * tall
        wet = clamp((sunk_m + at_rest * (soft - tall)) / soft, 0.0, 1.0)
        under += clamp(sunk_m / tall, 0.0, 1.0)
        if wet > 0.0:
            point = along(middle, frame[1], -clamp(1.0 - sunk_m / tall, 0.0, 1.0) * rise_y)
            share = wet * (1.0 + shape.lean_x * x + shape.lean_z * z)
            calming = damping * min(1.0, wet / at_rest) * velocity_at(body, point)[1]
            apply_force_at(body, (0.0, (lift_n * share - calming) / count, 0.0), point)
    return under / count
