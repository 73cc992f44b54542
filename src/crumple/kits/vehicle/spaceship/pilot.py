"""How a ship is flown to a place, by a bot or for a task."""

import math

from crumple.core.jit import helper, kernel
from crumple.core.tables import Rows
from crumple.core.vectors import UP, Vec, along, clamp, dot, length, put, sub, to_local, unit, vec
from crumple.kits.vehicle.core import USABLE, Source, Vehicle
from crumple.kits.vehicle.spaceship.executor import REVERSE_SHARE
from crumple.kits.vehicle.spaceship.rows import Limits, Ship, effective, helm_axes
from crumple.kits.vehicle.tasks import Errand
from crumple.physics import Body, Presence, Scenery, gather_fixed, glide, ground_at, ray_scenery

_TURN_PER_S = 5.0
_BRAKING_SHARE = 0.6
_LOOK_S, _LOOK_M = 2.0, 6.0
_CRUISE_M = 10.0
"""Above the ground, on the way to a point that has no height."""
_LEAST_MPS, _TURNING_SHARE = 1.0, 0.15


@helper
def aim(ship: Ship, body: Body, direction: Vec) -> tuple[float, float]:
    """The steer and pitch that bring the nose round to a direction."""
    x, y, z = to_local(helm_axes(ship, body), direction)
    right, above = math.atan2(-x, z), math.atan2(y, math.hypot(x, z))
    return (
        clamp(_TURN_PER_S * right / max(ship.spec.yaw_rate, 0.1), -1.0, 1.0),
        clamp(_TURN_PER_S * above / max(ship.spec.pitch_rate, 0.1), -1.0, 1.0),
    )


@helper
def stoppable(ship: Ship, vehicle: Vehicle, distance: float) -> float:
    """The speed from which it stops within a distance."""
    return math.sqrt(2.0 * _BRAKING_SHARE * ship.spec.thrust * vehicle.capability.brake * max(0.0, distance))


@helper
def pace(ship: Ship, vehicle: Vehicle, body: Body, speed: float) -> tuple[float, float]:
    """The throttle and brake for a forward speed."""
    power = effective(vehicle.capability.propel, ship.coefficients.impulse) * vehicle.modifiers.top_speed
    top = max(0.1, ship.spec.max_speed * power * (1.0 if speed >= 0.0 else REVERSE_SHARE))
    return clamp(speed / top, -1.0, 1.0), 1.0 if speed == 0.0 else 0.0


@helper
def look_ahead(
    ship: Ship, body: Body, scenery: Scenery, bodies: Rows[Body], toward: Vec, most: float
) -> None:
    """Find the nearest fixed thing that its middle or either side would meet, on its way or as it moves."""
    centre, mind = vec(body.box_centre), ship.mind
    reach = min(most, body.half[2] + _LOOK_M + _LOOK_S * ship.spec.max_speed)
    nearby = gather_fixed(scenery, centre, reach + body.half[0])
    mind.wall_m = math.inf
    for ray in range(5):
        origin = along(centre, vec(body.left), (ray - 1) * 1.5 * body.half[0] if ray < 3 else 0.0)
        origin = along(origin, vec(body.up), -1.5 * body.half[1] if ray == 3 else 0.0)
        way = unit(along(vec(body.velocity), toward, 0.1)) if ray == 4 else toward
        distance, normal, row = ray_scenery(scenery, bodies, nearby, origin, way, reach)
        # Gentle ground is no obstacle: `minAltitude` and `clear_of_ground` handle it.
        if distance <= reach and distance < mind.wall_m and (row >= 0 or normal[1] < 0.9):
            mind.wall_m = distance
            put(mind.wall_normal, normal)


@helper
def skirt(ship: Ship, vehicle: Vehicle, body: Body, toward: Vec) -> tuple[Vec, float]:
    """The way to go so as to pass over what `look_ahead` found, and the maximum safe speed."""
    mind = ship.mind
    if mind.wall_m == math.inf:
        return toward, math.inf
    normal, room = vec(mind.wall_normal), mind.wall_m - length(vec(body.half))
    way = unit(along(along(toward, normal, -0.8 * min(0.0, dot(toward, normal))), UP, 0.6))
    closing = max(0.1, -dot(vec(body.forward), normal))
    return way, max(_LEAST_MPS, stoppable(ship, vehicle, 0.5 * room) / closing)


@helper
def clear_of_ground(ship: Ship, body: Body, limits: Limits, toward: Vec) -> Vec:
    """A direction that dives no more steeply than it can pull out of."""
    room = max(0.0, ship.altitude - limits.min_altitude)
    steepest = -room / max(_LOOK_M, length(vec(body.velocity)) * 1.2)
    if toward[1] >= steepest:
        return toward
    level = unit(along((toward[0], 0.0, toward[2]), (body.forward[0], 0.0, body.forward[2]), 0.01))
    return along((0.0, steepest, 0.0), level, math.sqrt(max(0.0, 1.0 - steepest * steepest)))


@helper
def _height(errand: Errand, body: Body, scenery: Scenery, limits: Limits) -> float:
    ground, _ = ground_at(scenery, errand.x, errand.z)
    height = errand.y if errand.has_height else max(body.position[1], ground + _CRUISE_M)
    if limits.max_altitude > 0.0:
        height = min(height, limits.max_altitude + (ground if ground > -math.inf else 0.0))
    return max(height, ground + limits.min_altitude)


@kernel
def pilot_ships(
    errands: Rows[Errand],
    pilot: int,
    ships: Rows[Ship],
    vehicles: Rows[Vehicle],
    bodies: Rows[Body],
    scenery: Scenery,
    limits: Limits,
    dt: float,
) -> None:
    for row in range(len(errands)):
        errand = errands[row]
        if errand.id == 0 or errand.pilot != pilot:
            continue
        ship, vehicle = ships[errand.unit], vehicles[errand.vehicle]
        body = bodies[vehicle.body]
        point = errand.x, _height(errand, body, scenery, limits), errand.z
        way = sub(point, vec(body.position))
        distance = length(way)
        errand.extra_m = distance - math.hypot(way[0], way[2]) if errand.has_height else 0.0
        if body.frozen:
            if body.presence == Presence.DISTANT and vehicle.control.source == Source.AI:
                able = vehicle.capability.propel >= USABLE and not errand.halting
                glide(body, point, min(errand.speed, ship.spec.max_speed) if able else 0.0, dt)
        elif errand.halting:
            errand.throttle, errand.steer, errand.pitch, errand.brake = 0.0, 0.0, 0.0, 1.0
        else:
            look_ahead(ship, body, scenery, bodies, unit(way), distance)
            toward, safe = skirt(ship, vehicle, body, unit(way))
            toward = clear_of_ground(ship, body, limits, toward)
            errand.steer, errand.pitch = aim(ship, body, toward)
            arriving = math.hypot(errand.exit_speed, stoppable(ship, vehicle, distance - errand.radius))
            facing = max(_TURNING_SHARE, dot(toward, vec(body.forward)))
            speed = max(_LEAST_MPS, min(errand.speed, ship.spec.max_speed, arriving, safe) * facing)
            errand.throttle, errand.brake = pace(ship, vehicle, body, speed)
