"""Ships that fight by themselves: close, stand off, circle and fire, without ramming anything."""

import math

from crumple.core.jit import helper, kernel
from crumple.core.tables import Floats, Ints, Rows
from crumple.core.vectors import (
    UP,
    ZERO,
    Vec,
    along,
    clamp,
    cross,
    dot,
    length,
    scale,
    sub,
    to_local,
    unit,
    vec,
)
from crumple.kits.vehicle.core import PITCH, ControlSource, GoalStatus, Vehicle
from crumple.kits.vehicle.spaceship.pilot import (
    aim,
    avoid_wall,
    clear_of_ground,
    controls_for_speed,
    look_ahead,
    stopping_speed,
)
from crumple.kits.vehicle.spaceship.rows import NO_ROW, ShipParams, ShipRow, control_axes
from crumple.kits.vehicle.spaceship.sensors import AVOID_S, closest_pass, safe_distance
from crumple.physics import Body, Scenery

_GAP_PER_S = 1.2
_CIRCLING, _CIRCLE_WITHIN = 0.6, 1.8
"""The strafe with which it circles, within this many times its stand-off."""
_TORPEDO_RANGES, _TORPEDO_CONE = 2.0, 0.95
"""It launches within this many fire ranges, at a target whose bearing has this cosine."""
_PATROL_M, _PATROL_SHARE = 30.0, 0.5
_SWERVE, _MIN_FACING = 2.5, 0.2


@helper
def _attack(
    ship: ShipRow, vehicle: Vehicle, body: Body, target: Body, limits: ShipParams
) -> tuple[float, float]:
    """Pull the triggers if the shot is good. Returns the speed and strafe that hold it at its stand-off."""
    apart, order = sub(vec(target.box_centre), vec(body.box_centre)), ship.orders[ControlSource.AI.value]
    distance, on_aim = length(apart), dot(vec(ship.lock.lead), vec(body.forward))
    cone = max(limits.aim_assist, math.atan2(min(target.half[0], target.half[1], target.half[2]), distance))
    order.fire = distance <= limits.fire_range and on_aim >= math.cos(cone)
    order.torpedo = distance <= _TORPEDO_RANGES * limits.fire_range and on_aim >= _TORPEDO_CONE
    stand_off = max(limits.stand_off, safe_distance(body, target))
    receding, gap = dot(vec(target.velocity), unit(apart)), distance - stand_off
    # One that comes at it needs room to stop in too.
    speed = receding + min(_GAP_PER_S * gap, stopping_speed(ship, vehicle, gap) if gap > 0.0 else 0.0)
    circling = _CIRCLING if distance < _CIRCLE_WITHIN * stand_off else 0.0
    facing = dot(unit(apart), vec(body.forward))
    return speed * (max(_MIN_FACING, facing) if speed > 0.0 else facing), circling * (1 - ship.id % 2 * 2)


@helper
def _patrol(ship: ShipRow, body: Body) -> tuple[Vec, float]:
    """The way and the speed to its post, and then round it."""
    way = sub(vec(ship.mind.post), vec(body.position))
    inward = clamp(length(way) / _PATROL_M - 1.0, -1.0, 1.0)
    toward = unit(along(scale(unit(way), inward), unit(cross(way, UP)), 1.0 - abs(inward)))
    return toward, ship.spec.max_speed * max(_PATROL_SHARE, inward)


@helper
def _dodge(ship: ShipRow, vehicle: Vehicle, body: Body, other: Body) -> tuple[Vec, float]:
    """Which way to slide, and how urgently, to miss another ship; and the maximum safe speed."""
    seconds, miss = closest_pass(body, other)
    room = safe_distance(body, other)
    if other.id == 0 or length(miss) >= room:
        return ZERO, math.inf
    apart = sub(vec(other.box_centre), vec(body.box_centre))
    # On a dead collision course, each goes to its right.
    away = unit(along(scale(miss, -1.0), vec(body.left), -0.05 * room))
    urgency = min(1.0, _SWERVE * (1.0 - length(miss) / room) * (1.0 - 0.5 * seconds / AVOID_S))
    ahead, safe = dot(unit(apart), vec(body.forward)), math.inf
    if ahead > _MIN_FACING:
        gap = length(apart) - room
        closing = stopping_speed(ship, vehicle, 0.5 * gap) if gap > 0.0 else _GAP_PER_S * gap
        safe = (closing + dot(vec(other.velocity), unit(apart))) / ahead
    return scale(away, urgency), safe


@kernel
def fly_bots(
    ships: Rows[ShipRow],
    vehicles: Rows[Vehicle],
    bodies: Rows[Body],
    scenery: Scenery,
    limits: ShipParams,
    rows: Ints,
    values: Floats,
) -> int:
    """Fill in the bots' commands, in the form that `Drive.submit_rows` takes. Returns how many."""
    count = 0
    for row in range(len(ships)):
        ship = ships[row]
        if ship.id == 0 or not ship.bot:
            continue
        vehicle, order = vehicles[ship.vehicle], ship.orders[ControlSource.AI.value]
        body = bodies[vehicle.body]
        order.serial, order.fire, order.torpedo = (
            vehicle.requests[ControlSource.AI.value].serial,
            False,
            False,
        )
        order.strafe = order.lift = 0.0
        if vehicle.vitals.wrecked or body.frozen or vehicle.goal.status == GoalStatus.ACTIVE:
            continue
        toward, speed, strafe = unit((body.forward[0], 0.0, body.forward[2])), 0.0, 0.0
        if ship.lock.seen:
            target = bodies[ship.lock.body]
            toward = vec(ship.lock.lead)
            speed, strafe = _attack(ship, vehicle, body, target, limits)
            clear_m = length(sub(vec(target.box_centre), vec(body.box_centre))) - length(vec(target.half))
        else:
            clear_m = math.inf if ship.mind.has_post else length(vec(body.velocity)) * AVOID_S
            if ship.mind.has_post:
                toward, speed = _patrol(ship, body)
        look_ahead(ship, body, scenery, bodies, toward, max(0.1, clear_m))
        toward, safe = avoid_wall(ship, vehicle, body, toward)
        slide = ZERO
        if ship.mind.threat != NO_ROW and ship.mind.threat < len(bodies):
            slide, gentle = _dodge(ship, vehicle, body, bodies[ship.mind.threat])
            safe = min(safe, gentle)
        left, up, _ = to_local(control_axes(ship, body), slide)
        order.strafe = clamp(strafe * (1.0 - length(slide)) - left, -1.0, 1.0)
        order.lift = 1.0 if ship.mind.wall_m < math.inf else up
        steer, pitch = aim(
            ship, body, toward if speed <= 0.0 else clear_of_ground(ship, body, limits, toward)
        )
        throttle, brake = controls_for_speed(ship, vehicle, body, min(speed, safe))
        rows[count] = ship.vehicle
        values[0, count], values[1, count], values[2, count], values[PITCH, count] = (
            throttle,
            steer,
            brake,
            pitch,
        )
        count += 1
    return count
