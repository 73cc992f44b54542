"""The ship's executor: command and capability in; forces, shots that are due and an outcome out."""

import math
from enum import IntEnum

from crumple.core.jit import helper, kernel
from crumple.core.tables import Group, Rows
from crumple.core.vectors import UP, Vec, add, along, clamp, dot, put, scale, sub, to_local, to_world, vec
from crumple.kits.vehicle.core import (
    ControlSource,
    Limit,
    Posture,
    Vehicle,
    give_verdict,
    impairment,
    is_out_of_play,
    note_posture,
    use_boost,
)
from crumple.kits.vehicle.spaceship.documents import MAX_SPEED_MPS
from crumple.kits.vehicle.spaceship.rows import (
    TUBE,
    ShipCommand,
    ShipParams,
    ShipRow,
    control_axes,
    effective,
)
from crumple.physics import Body, Scenery, axes, extent, ground_at

REVERSE_SHARE, SIDEWAYS_SHARE = 0.4, 0.4
"""Of its top speed."""
_COAST_SHARE, _BOOST_THRUST = 0.25, 2.0
"""Of its thrust."""
_GRIP_PER_S = 3.0
"""How fast its path swings round to follow its nose."""
_SPIN_PER_S = 9.0
_LEAN_RAD, _LEAN_PER_S = 0.55, 4.0
_WARP_PER_S, _WARP_TURN_SHARE = 2.0, 0.35
_LIMIT_PER_S, _LIMIT_MPS, _TOUCH_M = 20.0, 10.0, 0.05
"""How fast, and at most at what speed, it is brought back within the altitude limits."""
_READY_S = 1e-9


class ShipEvent(IntEnum):
    SHOT = 0
    WARP = 1
    GROUNDED = 2


class ShipReport(Group):
    row: int
    event: int
    mount: int
    speed: float


MAX_REPORTS = TUBE + 3
"""For one ship in one tick."""


@helper
def _order(ship: ShipRow, vehicle: Vehicle) -> ShipCommand:
    """The command of the source in control, unless it was given under a claim that has ended."""
    source = vehicle.control.source
    current = ship.orders[source].serial == vehicle.requests[source].serial
    return ship.orders[source if current and not vehicle.vitals.wrecked else ControlSource.NONE.value]


@helper
def _spool(ship: ShipRow, vehicle: Vehicle, order: ShipCommand, dt: float) -> None:
    command = vehicle.control.command
    able = ship.coefficients.warp > 0.0 and command.brake == 0.0 and not command.handbrake
    level = min(order.warp, ship.spec.warp_levels) if able else 0
    ship.spooled_s = ship.spooled_s + dt if level > 0 else 0.0
    ship.warp = level if ship.spooled_s >= ship.spec.spool_s else 0


@helper
def _turn(ship: ShipRow, vehicle: Vehicle, body: Body, auto_level: float, dt: float) -> None:
    command, spec, helm = vehicle.control.command, ship.spec, control_axes(ship, body)
    agility = effective(vehicle.capability.steer, ship.coefficients.maneuver) * vehicle.modifiers.steer
    agility *= _WARP_TURN_SHARE if ship.warp > 0 else 1.0
    left, up, forward = helm
    # Levelling gives way to the stick, and fades toward the vertical, where no way is up: so it can loop.
    levelling = auto_level * min(1.0, agility) * (1.0 - max(abs(command.roll), abs(command.pitch)))
    bank = math.atan2(left[1], up[1]) * math.hypot(left[1], up[1])
    pace = clamp(dot(vec(body.velocity), forward) / spec.max_speed, 0.0, 1.0)
    lean = _LEAN_RAD * command.steer * pace * min(1.0, agility) if auto_level > 0.0 else 0.0
    leaning = _LEAN_PER_S * (lean - ship.lean)
    ship.lean += leaning * dt
    pitch = command.pitch * spec.pitch_rate * agility
    if vehicle.control.source == ControlSource.NONE:
        pitch -= levelling * forward[1] * math.copysign(1.0, up[1])
    roll = command.roll * spec.roll_rate * agility - levelling * bank + leaning
    wanted = to_world(helm, (-pitch, -command.steer * spec.yaw_rate * agility, roll))
    x, y, z = to_local(axes(body), scale(sub(wanted, vec(body.spin)), _SPIN_PER_S))
    torque = to_world(axes(body), (x * body.inertia[0], y * body.inertia[1], z * body.inertia[2]))
    put(body.torque, add(vec(body.torque), torque))


@helper
def _boost_speed(ship: ShipRow, vehicle: Vehicle, dt: float) -> float:
    """0 unless it is boosting."""
    if not vehicle.control.boost_held:
        ship.boost_answer = -1.0
    speed = ship.spec.boost_speed if ship.boost_answer < 0.0 else ship.boost_answer
    vehicle.execution.boosting = speed > 0.0 and use_boost(vehicle, dt)
    return max(speed, ship.spec.max_speed) if vehicle.execution.boosting else 0.0


@helper
def _propel(ship: ShipRow, vehicle: Vehicle, body: Body, order: ShipCommand, dt: float) -> Vec:
    """The velocity that its drives give it by the end of the tick."""
    command, spec, modifiers = vehicle.control.command, ship.spec, vehicle.modifiers
    helm, power = control_axes(ship, body), effective(vehicle.capability.propel, ship.coefficients.impulse)
    brake, boost = 1.0 if command.handbrake else command.brake, _boost_speed(ship, vehicle, dt)
    throttle = (1.0 if boost > 0.0 else command.throttle) * (1.0 - brake)
    ship.throttle = abs(throttle) if power > 0.0 else 0.0
    cruise = spec.max_speed * modifiers.top_speed * power
    top = boost * modifiers.top_speed * power if boost > 0.0 else cruise
    wanted = min(MAX_SPEED_MPS, top * throttle * (1.0 if throttle > 0.0 else REVERSE_SHARE))
    thrust = spec.thrust * modifiers.acceleration * power * (_BOOST_THRUST if boost > 0.0 else 1.0)

    x, y, z = to_local(helm, vec(body.velocity))
    grip, sideways = min(1.0, _GRIP_PER_S * modifiers.grip * dt), SIDEWAYS_SHARE * cruise
    across, above = x + (-order.strafe * sideways - x) * grip, y + (order.lift * sideways - y) * grip
    slip = across * across + above * above
    if ship.warp > 0:
        warp = min(MAX_SPEED_MPS, max(cruise, spec.warp_speed * ship.warp * ship.coefficients.warp))
        return to_world(helm, (across, above, z + (warp - z) * _WARP_PER_S * dt))
    if wanted > 0.0 and z > 0.0:
        # Under power, a turn bends its path and costs no speed.
        z = math.sqrt(z * z + max(0.0, x * x + y * y - slip))
        wanted = min(wanted, math.sqrt(max(0.0, top * top - slip)))
    if z * (wanted - z) >= 0.0:
        change = thrust
    else:
        retro = spec.thrust * vehicle.capability.brake * modifiers.brake
        change = retro * max(_COAST_SHARE, brake, 1.0 if throttle != 0.0 else 0.0)
        # It sheds the speed of warp as fast as it gained it.
        change += _WARP_PER_S * max(0.0, abs(z) - max(top, spec.max_speed, spec.boost_speed))
    return to_world(helm, (across, above, z + clamp(wanted - z, -change * dt, change * dt)))


@helper
def _clamp_altitude(
    ship: ShipRow, body: Body, scenery: Scenery, limits: ShipParams, velocity: Vec, dt: float
) -> tuple[Vec, float]:
    """The velocity that respects the altitude limits, and how hard it has just come down on the lower."""
    x, y, z = vec(body.box_centre)
    height, normal = ground_at(scenery, x, z)
    has_ground, impact = -math.inf < height < y, 0.0
    ship.altitude = (y - height) * normal[1] - extent(body, normal) if has_ground else math.inf
    if limits.max_altitude > 0.0:
        room = limits.max_altitude - (body.position[1] - (height if has_ground else 0.0))
        velocity = along(velocity, UP, min(0.0, max(-_LIMIT_MPS, room * _LIMIT_PER_S) - velocity[1]))
    gap, was_grounded = ship.altitude - limits.min_altitude, ship.grounded
    min_climb = -gap / dt if gap >= 0.0 else min(_LIMIT_MPS, -gap * _LIMIT_PER_S)
    rising = dot(velocity, normal)
    ship.grounded = rising < min_climb or gap < _TOUCH_M
    if rising < min_climb:
        velocity, impact = along(velocity, normal, min_climb - rising), 0.0 if was_grounded else -rising
    return velocity, impact


@helper
def _is_due(ship: ShipRow, mount: int, pulled: bool, pace: float, dt: float) -> bool:
    """Reload a mount, and say whether it fires. Time left over counts, so that any rate is kept exactly."""
    one = ship.mounts[mount]
    one.wait_s = one.wait_s - pace * dt if one.wait_s > _READY_S else 0.0
    due = pulled and pace > 0.0 and one.wait_s <= _READY_S
    if due:
        one.wait_s += one.period_s
    return due


@helper
def _report(
    reports: Rows[ShipReport], count: int, row: int, event: ShipEvent, mount: int, speed: float
) -> int:
    report = reports[count]
    report.row, report.event, report.mount, report.speed = row, event.value, mount, speed
    return count + 1


@helper
def _limiting_factor(ship: ShipRow, vehicle: Vehicle, body: Body, order: ShipCommand) -> Limit:
    command, limit = vehicle.control.command, impairment(vehicle, body)
    if limit != Limit.NONE:
        return limit
    if (command.throttle != 0.0 or command.boost) and ship.coefficients.impulse < 1.0:
        return Limit.LOW_POWER if ship.coefficients.impulse > 0.0 else Limit.NO_POWER
    if (command.steer != 0.0 or command.pitch != 0.0) and ship.coefficients.maneuver < 1.0:
        return Limit.WEAK_STEERING
    if order.warp > ship.warp:
        return Limit.TOP_SPEED
    return Limit.NO_BOOST if command.boost and not vehicle.execution.boosting else Limit.NONE


@kernel
def execute(
    ships: Rows[ShipRow],
    vehicles: Rows[Vehicle],
    bodies: Rows[Body],
    scenery: Scenery,
    limits: ShipParams,
    dt: float,
    reports: Rows[ShipReport],
) -> int:
    """Returns how many reports there are."""
    count = 0
    for row in range(len(ships)):
        ship = ships[row]
        if ship.id == 0:
            continue
        vehicle = vehicles[ship.vehicle]
        body, order, warp = bodies[vehicle.body], _order(ship, vehicle), ship.warp
        if is_out_of_play(vehicle, body, dt):
            continue
        _spool(ship, vehicle, order, dt)
        if ship.warp != warp:
            count = _report(reports, count, row, ShipEvent.WARP, 0, 0.0)
        if vehicle.vitals.wrecked:
            ship.throttle, vehicle.execution.boosting = 0.0, False
        else:
            _turn(ship, vehicle, body, limits.auto_level, dt)
            velocity = _propel(ship, vehicle, body, order, dt)
            velocity, impact = _clamp_altitude(ship, body, scenery, limits, velocity, dt)
            if impact > 1.0:
                count = _report(reports, count, row, ShipEvent.GROUNDED, 0, impact)
            gain = along(scale(sub(velocity, vec(body.velocity)), 1.0 / dt), UP, scenery.terrain[0].gravity)
            put(body.force, along(vec(body.force), gain, body.mass))
            armed = ship.warp == 0
            for mount in range(ship.spec.guns):
                if _is_due(ship, mount, order.fire and armed and ship.coefficients.beam > 0.0, 1.0, dt):
                    count = _report(reports, count, row, ShipEvent.SHOT, mount, 0.0)
            pulled = order.torpedo and armed and ship.torpedoes > 0
            if _is_due(ship, TUBE, pulled, ship.coefficients.torpedo, dt):
                count = _report(reports, count, row, ShipEvent.SHOT, TUBE, 0.0)
        note_posture(vehicle, Posture.STEADY, dt)
        give_verdict(vehicle, body, _limiting_factor(ship, vehicle, body, order))
    return count
