"""What the three flight models share: air density, attitude, forces and control deflection."""

import math
from typing import NamedTuple

from crumple.core.jit import helper
from crumple.core.vectors import Vec, add, clamp, put, to_local, to_world, vec
from crumple.physics import Body, axes

HALF_DENSITY = 0.6125
"""Half the density of air at sea level, kg/m³."""
_REFLEX_PER_S = 9.0
"""How fast the assist closes on the rate of turn that it wants."""


class FlightInputs(NamedTuple):
    """A flight model's inputs for one tick."""

    air: Vec
    """The aircraft's velocity through the air, in world axes."""
    gravity: float
    power: float
    """The share of its power that is available."""
    top_speed: float
    """The modifier. It raises the speed that the assist aims for, and cuts drag to match."""
    steer: float
    """The modifier, on the turn that the assist aims for."""
    assisted: bool
    attended: bool
    """Somebody has the controls."""
    dt: float


@helper
def body_rates(body: Body) -> Vec:
    """How fast it pitches up, yaws right and banks right, rad/s."""
    x, y, z = to_local(axes(body), vec(body.spin))
    return -x, -y, z


@helper
def apply_angular_acceleration(body: Body, pitch: float, yaw: float, roll: float) -> None:
    """Apply the torque for these angular accelerations, in the senses of `body_rates`."""
    local = -pitch * body.inertia[0], -yaw * body.inertia[1], roll * body.inertia[2]
    put(body.torque, add(vec(body.torque), to_world(axes(body), local)))


@helper
def apply_force(body: Body, force: Vec) -> None:
    """Apply a force through the centre of mass."""
    put(body.force, add(vec(body.force), force))


@helper
def attitude(body: Body) -> tuple[float, float]:
    """How far its nose is up and its right side down, rad."""
    return math.asin(clamp(body.forward[1], -1.0, 1.0)), math.atan2(body.left[1], body.up[1])


@helper
def level_axes(body: Body) -> tuple[Vec, Vec]:
    """Ahead and to the right, on the map."""
    yaw = math.atan2(body.forward[0], body.forward[2])
    return (math.sin(yaw), 0.0, math.cos(yaw)), (-math.cos(yaw), 0.0, math.sin(yaw))


@helper
def deflection(rate_error: float, natural: float, authority: float) -> float:
    """The assist's setting of one control, from -1 to 1. It has no more authority than a pilot would."""
    return clamp((_REFLEX_PER_S * rate_error - natural) / max(authority, 1e-6), -1.0, 1.0)
