"""What each ship sees: its target, where to aim at it, and what it is about to hit."""

import math

from crumple.core.jit import helper, kernel
from crumple.core.tables import Rows
from crumple.core.vectors import Vec, along, clamp, dot, length, put, sub, unit, vec
from crumple.kits.vehicle.core import Vehicle
from crumple.kits.vehicle.spaceship.rows import NO_ROW, NO_TEAM, ShipRow
from crumple.physics import Body, Grid, clear_grid, insert_in_grid, query_grid

AVOID_S = 1.5
"""How far ahead a bot looks for collisions."""
_MARGIN_M = 3.0
_LOOKOUT_M = 120.0
"""A bot sees what it might hit this far out, even with no sensors."""
_CURRENT_TARGET_BIAS = 0.6
"""Its present target seems this much nearer, so that it does not dither between two."""
_ASTERN = 1.5
"""A ship dead astern seems further by twice this, and one abeam by this."""
_GRID_CELL = 8.0


@helper
def sensor_range_of(ship: ShipRow) -> float:
    return ship.spec.sensor_range * ship.coefficients.sensor


@helper
def safe_distance(body: Body, other: Body) -> float:
    """The distance between centres at which two cannot touch, however they lie."""
    return length(vec(body.half)) + length(vec(other.half)) + _MARGIN_M


@helper
def closest_pass(body: Body, other: Body) -> tuple[float, Vec]:
    """When two will be nearest if neither turns, and where the other will be from this one."""
    apart, drift = (
        sub(vec(other.box_centre), vec(body.box_centre)),
        sub(vec(other.velocity), vec(body.velocity)),
    )
    seconds = clamp(-dot(apart, drift) / max(dot(drift, drift), 1e-9), 0.0, AVOID_S)
    return seconds, along(apart, drift, seconds)


@helper
def lead(apart: Vec, drift: Vec, shot_mps: float) -> Vec:
    """Which way a shot meets something that is `apart` from the gun, and moves at `drift` to it."""
    spare, closing = shot_mps * shot_mps - dot(drift, drift), dot(apart, drift)
    if not 0.0 < spare < math.inf:
        return unit(apart)
    seconds = (closing + math.sqrt(closing * closing + spare * dot(apart, apart))) / spare
    return unit(along(apart, drift, seconds))


@helper
def _sweep(
    row: int, ships: Rows[ShipRow], vehicles: Rows[Vehicle], bodies: Rows[Body], grid: Grid, per_m: float
) -> None:
    ship = ships[row]
    body, lock = bodies[vehicles[ship.vehicle].body], ship.lock
    x, z, reach = (
        body.box_centre[0] * per_m,
        body.box_centre[2] * per_m,
        max(sensor_range_of(ship), _LOOKOUT_M) * per_m,
    )
    best, best_score, soonest = NO_ROW, math.inf, math.inf
    ship.mind.threat = NO_ROW
    for index in range(query_grid(grid, (x - reach, z - reach, x + reach, z + reach))):
        found = grid.found[index]
        if found == row:
            continue
        vehicle = vehicles[ships[found].vehicle]
        other, team = bodies[vehicle.body], ships[found].team
        apart = sub(vec(other.box_centre), vec(body.box_centre))
        distance = length(apart)
        if ship.bot:
            seconds, miss = closest_pass(body, other)
            urgency = seconds + length(miss) / safe_distance(body, other)
            if length(miss) < safe_distance(body, other) and urgency < soonest:
                soonest, ship.mind.threat = urgency, vehicle.body
        if (
            team != NO_TEAM
            and team != ship.team
            and distance <= sensor_range_of(ship)
            and not vehicle.vitals.wrecked
        ):
            score = distance + _ASTERN * (distance - dot(apart, vec(body.forward)))
            score *= _CURRENT_TARGET_BIAS if other.id == lock.entity else 1.0
            if score < best_score:
                best, best_score = found, score
    if not lock.given:
        lock.entity = 0 if best == NO_ROW else ships[best].id
        if best != NO_ROW:
            lock.vehicle = ships[best].vehicle
            lock.body = vehicles[lock.vehicle].body


@helper
def _track(ship: ShipRow, body: Body, vehicles: Rows[Vehicle], bodies: Rows[Body], instant: bool) -> None:
    lock = ship.lock
    if lock.entity != 0 and lock.vehicle != NO_ROW and vehicles[lock.vehicle].vitals.wrecked:
        lock.entity, lock.given = 0, False
    lock.seen = False
    if lock.entity != 0:
        other = bodies[lock.body]
        apart = sub(vec(other.box_centre), vec(body.box_centre))
        lock.seen = length(apart) <= sensor_range_of(ship) and not other.frozen
        drift = sub(vec(other.velocity), vec(body.velocity))
        put(lock.lead, lead(apart, drift, math.inf if instant else ship.spec.shot_speed))


@kernel
def sense(
    ships: Rows[ShipRow],
    vehicles: Rows[Vehicle],
    bodies: Rows[Body],
    grid: Grid,
    tick: int,
    every: int,
    instant: bool,
) -> int:
    """Track every target. Each ship looks round once in `every` ticks. Returns how many ships are bots."""
    furthest, used, bots = _LOOKOUT_M, 0, 0
    for row in range(len(ships)):
        furthest = max(furthest, sensor_range_of(ships[row]))
    per_m = 2.0 * _GRID_CELL / furthest  # the grid's cells are made for cars, so the map is shrunk to fit
    clear_grid(grid)
    for row in range(len(ships)):
        if ships[row].id != 0 and not bodies[vehicles[ships[row].vehicle].body].frozen:
            x, _, z = vec(bodies[vehicles[ships[row].vehicle].body].box_centre)
            used = insert_in_grid(grid, used, row, (x * per_m, z * per_m, x * per_m, z * per_m), 1)
    for row in range(len(ships)):
        ship = ships[row]
        if ship.id == 0:
            continue
        vehicle = vehicles[ship.vehicle]
        if vehicle.vitals.wrecked or bodies[vehicle.body].frozen:
            ship.lock.seen = False
            continue
        if (tick + row) % every == 0:
            _sweep(row, ships, vehicles, bodies, grid, per_m)
        _track(ship, bodies[vehicle.body], vehicles, bodies, instant)
        bots += ship.bot
    return bots
