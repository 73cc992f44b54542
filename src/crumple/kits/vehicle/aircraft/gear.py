"""Wheels and skids: a spring and a patch of friction at each leg."""

import math

from crumple.core.jit import helper
from crumple.core.tables import Rows
from crumple.core.vectors import add, along, clamp, cross, dot, scale, to_world, unit, vec
from crumple.kits.vehicle.aircraft.rows import AircraftKind, Craft
from crumple.physics import Body, Scenery, apply_force_at, axes, ray_scenery, surface_at_hit, velocity_at

_SPRING_RAD_S, _DAMPING = 9.5, 0.7
_MAX_LOAD_MPS2 = 40.0
"""A leg gives way under more, so a hard landing reaches the hull and counts as a crash."""
_MOUNT_M = 0.3
"""A leg starts this far inside the hull."""
_MIN_SUPPORT_COS = 0.5
_TYRE_GRIP, _BRAKE_GRIP, _ROLLING, _BENT_DRAG, _SKID_GRIP = 0.9, 0.6, 0.02, 0.12, 0.6
_ANCHOR_PER_S2, _ANCHOR_PER_S = 30.0, 8.0
_LOCK_RAD, _HALF_LOCK_MPS = 0.6, 4.5
_ROLL_CENTRE = 0.75
"""Friction acts this far up toward the centre of mass, so that a swerve does not tip it over."""


@helper
def _static_friction(
    stretch_m: float, speed: float, mass: float, limit_n: float, dt: float
) -> tuple[float, float]:
    """The force of a patch that sticks until it is pulled past a limit, and its new stretch."""
    max_stretch_m = limit_n / (mass * _ANCHOR_PER_S2)
    stretch_m = clamp(stretch_m + speed * dt, -max_stretch_m, max_stretch_m)
    return clamp(-mass * (_ANCHOR_PER_S2 * stretch_m + _ANCHOR_PER_S * speed), -limit_n, limit_n), stretch_m


@helper
def stand_on_gear(
    craft: Craft, body: Body, scenery: Scenery, bodies: Rows[Body], nearby: int, brake: float, dt: float
) -> bool:
    """Apply each leg's forces, and say whether any touches."""
    left, up, forward = axes(body)
    health, preload = craft.condition.gear, craft.borne * scenery.terrain[0].gravity
    top_m, touching = craft.clearance + _MOUNT_M, False
    reach_m = top_m + preload / (_SPRING_RAD_S * _SPRING_RAD_S) + 0.02
    pace = dot(vec(body.velocity), forward) / _HALF_LOCK_MPS
    lengthwise = _ROLLING + _BENT_DRAG * (1.0 - health) + _BRAKE_GRIP * brake * health
    for index in range(len(craft.legs)):
        leg = craft.legs[index]
        mount = add(vec(body.position), to_world((left, up, forward), (leg.x, top_m, leg.z)))
        distance, normal, row = ray_scenery(scenery, bodies, nearby, mount, scale(up, -1.0), reach_m)
        if leg.mass * health == 0.0 or distance == math.inf or dot(normal, up) < _MIN_SUPPORT_COS:
            leg.anchor_along_m = leg.anchor_across_m = 0.0
            continue
        touching, patch = True, along(mount, up, -distance)
        moving = velocity_at(body, patch)
        spring = _SPRING_RAD_S * (_SPRING_RAD_S * (top_m - distance) - 2.0 * _DAMPING * dot(moving, normal))
        load_n = leg.mass * clamp(preload + spring, 0.0, _MAX_LOAD_MPS2)
        grip_n = load_n * surface_at_hit(scenery, bodies, row, patch)[0]
        angle = craft.sticks.steer * _LOCK_RAD / (1.0 + pace * pace) if leg.steers else 0.0
        across = unit(cross(normal, along(scale(forward, math.cos(angle)), left, -math.sin(angle))))
        heading = cross(across, normal)
        max_along_n = grip_n * (lengthwise if craft.kind == AircraftKind.PLANE else _SKID_GRIP)
        along_n, leg.anchor_along_m = _static_friction(
            leg.anchor_along_m, dot(moving, heading), leg.mass, max_along_n, dt
        )
        across_n, leg.anchor_across_m = _static_friction(
            leg.anchor_across_m, dot(moving, across), leg.mass, grip_n * _TYRE_GRIP, dt
        )
        apply_force_at(body, scale(normal, load_n), patch)
        friction = along(scale(heading, along_n), across, across_n)
        apply_force_at(body, friction, along(patch, up, _ROLL_CENTRE * body.mass_offset[1]))
    return touching
