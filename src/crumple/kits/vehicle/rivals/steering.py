"""How a bot drives: charge, back off, take a run-up, and keep clear of walls and edges."""

import math
from typing import NamedTuple

from crumple.core.jit import helper, kernel
from crumple.core.tables import Floats, Ints, Rows
from crumple.core.vectors import clamp, dot, length, sub, vec, wrap_angle, yaw_of
from crumple.kits.vehicle.core import GoalStatus, Source, Vehicle
from crumple.kits.vehicle.driveable import (
    STILL_MPS,
    UPRIGHT,
    Car,
    Controls,
    Limits,
    Ring,
    View,
    arc_radius,
    clearance,
    limits_of,
    pedals,
    room,
    sight_m,
    steer_back_for,
    steer_for,
    stoppable,
    survey,
    to_edge,
    to_obstacle,
    way_round,
)
from crumple.kits.vehicle.rivals.rows import NO_TARGET, Move, Rival
from crumple.physics import Body, Scenery

DICE_SIDES = 2**31 - 1
_DICE_FACTOR = 48271

_BRISK_MPS2 = 14.0
"""The acceleration that the times below are tuned for."""
_CAREFUL_MARGIN_M, _RECKLESS_MARGIN_M = 3.5, 1.2
_CRAWL_MPS, _TURN_MPS, _CRUISE_MPS, _REVERSE_MPS = 2.5, 6.5, 16.0, 10.0
_WALK_MPS, _UNDER_WAY_MPS = 3.75, 7.8
_SHARP_RAD, _ABEAM_RAD = 0.8, 0.5 * math.pi
_HOME_M = 4.0
"""This near to the centre or to the end of a run-up, it has arrived."""
_LONGEST_LEAD_S, _LEAST_CHARGE_MPS = 1.1, 12.0
_LINED_UP_RAD, _BOOST_WITHIN_M = 0.25, 30.0
_BLOCKED_M = 0.8
_PROGRESS_M, _STALL_S = 1.0, 0.8
_SHOVE_GAP_M, _SHOVE_MPS, _SHOVE_S, _PUSH_OUT_M = 1.0, 4.5, 0.35, 6.0
_REVERSE_S, _BACK_OUT_S, _PATIENCE_S, _RUN_UP_S = (0.8, 1.5), (1.3, 1.7), (3.0, 6.0), (1.6, 2.8)
"""Each move's minimum and maximum duration."""
_LEAST_MOVE_S = 0.35
_RUN_UP_M, _RUN_UP_TRIES = 20.0, 6
_CHARGE_FROM_M = (7.0, 13.0)
"""After reversing, a target nearer than a random distance in this range calls for a run-up."""
_STALLS_UNTIL_RANDOM = 3
"""After this many reverses that got it nowhere, it tries any steering."""


class Aim(NamedTuple):
    bearing: float
    distance: float
    ramming: bool


class Skill(NamedTuple):
    """A car's limits, and how much risk its bot takes."""

    limits: Limits
    aggression: float
    margin_m: float
    safe_mps: float
    """What its damage allows, except in the last straight run at a target."""


@helper
def _draw(rival: Rival, span: tuple[float, float]) -> float:
    rival.dice = rival.dice * _DICE_FACTOR % DICE_SIDES
    return span[0] + (span[1] - span[0]) * rival.dice / DICE_SIDES


@helper
def _begin(rival: Rival, move: Move, span_s: tuple[float, float]) -> None:
    mind = rival.mind
    mind.move, mind.limit_s = move.value, _draw(rival, span_s)
    mind.move_s = mind.stalled_s = mind.shoving_s = mind.swing = 0.0


@helper
def _begin_run_up(rival: Rival, view: View, yaw: float, foe: Body) -> None:
    """Of a few random ways, take the one that ends furthest from the target with the least turning."""
    best = -math.inf
    for _ in range(_RUN_UP_TRIES):
        turn = _draw(rival, (-math.pi, math.pi))
        run = clamp(room(view, yaw + turn) - _HOME_M, 0.0, _RUN_UP_M)
        x, z = view.at[0] + run * math.sin(yaw + turn), view.at[2] + run * math.cos(yaw + turn)
        # One that is boxed in cares most for room.
        score = (
            run * max(1, rival.mind.stalls)
            + math.hypot(x - foe.position[0], z - foe.position[2])
            - _HOME_M * abs(turn)
        )
        if score > best:
            best, rival.mind.goal_x, rival.mind.goal_z = score, x, z
    _begin(rival, Move.RUN_UP, _RUN_UP_S)


@helper
def _aim(rival: Rival, view: View, body: Body, foe: Body, skill: Skill) -> Aim:
    ring, (own_x, _, own_z) = view.ring, view.at
    x, z, ramming = ring.x, ring.z, False
    if rival.mind.move == Move.RUN_UP:
        x, z = rival.mind.goal_x, rival.mind.goal_z
    elif rival.target != NO_TARGET and clearance(ring, own_x, own_z) > 0.0:
        gap = sub(vec(foe.position), view.at)
        distance = max(length(gap), 1e-6)
        closing = max(length(vec(body.velocity)), _LEAST_CHARGE_MPS) - dot(vec(foe.velocity), gap) / distance
        lead_s = rival.lead * min(_LONGEST_LEAD_S, distance / max(closing, 1.0))
        x, z = foe.position[0] + foe.velocity[0] * lead_s, foe.position[2] + foe.velocity[2] * lead_s
        ramming = True
    out, most = math.hypot(x - ring.x, z - ring.z), ring.radius - skill.margin_m
    if out > most:
        x, z = ring.x + (x - ring.x) * most / out, ring.z + (z - ring.z) * most / out
    return Aim(math.atan2(x - own_x, z - own_z), math.hypot(x - own_x, z - own_z), ramming)


@helper
def _reverse(rival: Rival, view: View, body: Body, aim: Aim, foe: Body, skill: Skill) -> Controls:
    mind, yaw, speed = rival.mind, yaw_of(body.rotation), dot(vec(body.velocity), vec(body.forward))
    behind = min(to_obstacle(view, yaw + math.pi), to_edge(view, yaw + math.pi) - skill.margin_m)
    error = wrap_angle(way_round(view, aim.bearing, aim.distance, yaw, 0.0) - yaw)
    steer = mind.swing or steer_back_for(error)
    swung = yaw + math.copysign(_SHARP_RAD, steer)
    if not mind.swing and min(to_obstacle(view, swung), to_obstacle(view, swung + math.pi)) < _BLOCKED_M:
        steer = 0.0  # the nose or the tail would swing into something
    cornered = behind < _BLOCKED_M and mind.move_s > _LEAST_MOVE_S
    if mind.move_s > mind.limit_s or mind.stalled_s > _STALL_S or cornered:
        if aim.ramming and (mind.stalls > 1 or aim.distance < _draw(rival, _CHARGE_FROM_M)):
            _begin_run_up(rival, view, yaw, foe)
        else:
            _begin(rival, Move.CHARGE, _PATIENCE_S)
    creep = _CRAWL_MPS if to_edge(view, yaw + math.pi) > _BLOCKED_M else 0.0
    return pedals(-clamp(stoppable(behind, skill.limits), creep, _REVERSE_MPS), speed, steer, False)


@helper
def _safe_speed(view: View, body: Body, aim: Aim, foe: Body, lined_up: bool, skill: Skill) -> float:
    """How fast it may go the way that it is travelling."""
    yaw, velocity = yaw_of(body.rotation), vec(body.velocity)
    rolling = dot(velocity, vec(body.forward)) > _CRAWL_MPS
    travel = math.atan2(velocity[0], velocity[2]) if rolling else yaw
    wall, edge = to_obstacle(view, travel), to_edge(view, travel)
    by_wall, by_edge = (
        stoppable(wall, skill.limits) + _CRAWL_MPS,
        stoppable(edge - skill.margin_m, skill.limits),
    )
    distance = max(aim.distance, length(sub(vec(foe.position), view.at)))
    gap = max(0.0, distance - view.half_length - foe.half[2])
    if lined_up and gap < wall and distance < edge:
        # The blow will take off up to half of its speed, but less if the target is fleeing or may slip aside.
        sin, cos = math.sin(travel), math.cos(travel)
        fleeing = max(0.0, foe.velocity[0] * sin + foe.velocity[2] * cos)
        slipping = abs(foe.velocity[0] * cos - foe.velocity[2] * sin)
        beyond = stoppable(edge - gap - skill.margin_m, skill.limits)
        at_impact = max(beyond, (1.0 + skill.aggression) * beyond - fleeing - slipping)
        by_wall, by_edge = math.inf, max(by_edge, math.hypot(at_impact, stoppable(gap, skill.limits)))
    return min(by_wall, max(by_edge, _CRAWL_MPS if edge > _BLOCKED_M else 0.0))


@helper
def _is_shoving(view: View, body: Body, aim: Aim, foe: Body) -> bool:
    """Whether it is pushing its target to no effect. Pushing it toward an edge does not count."""
    gap = length(sub(vec(foe.position), view.at)) - view.half_length - foe.half[2]
    parting = length(sub(vec(foe.velocity), vec(body.velocity)))
    if not aim.ramming or gap > _SHOVE_GAP_M or parting > _SHOVE_MPS:
        return False
    gaining = dot(vec(body.velocity), vec(body.forward)) > STILL_MPS
    return not (gaining and to_edge(view, yaw_of(body.rotation)) < _PUSH_OUT_M + aim.distance)


@helper
def _must_back_up(view: View, body: Body, aim: Aim, error: float, skill: Skill) -> bool:
    """Whether its nose is against something, or its target is inside its turning circle."""
    speed, turning = length(vec(body.velocity)), abs(error) > _SHARP_RAD
    needed = 2.0 * _BLOCKED_M if turning else _BLOCKED_M
    if speed < _WALK_MPS and room(view, yaw_of(body.rotation)) < needed:
        return True
    return (
        aim.ramming
        and turning
        and speed < _UNDER_WAY_MPS
        and arc_radius(aim.distance, error) < skill.limits.turning_radius
    )


@helper
def _advance(rival: Rival, view: View, body: Body, aim: Aim, foe: Body, skill: Skill, dt: float) -> Controls:
    mind, yaw, speed = rival.mind, yaw_of(body.rotation), dot(vec(body.velocity), vec(body.forward))
    error = wrap_angle(way_round(view, aim.bearing, aim.distance, yaw, abs(speed)) - yaw)
    steer = steer_for(body, error)
    lined_up = aim.ramming and abs(wrap_angle(aim.bearing - yaw)) < _LINED_UP_RAD
    by_grip = (
        math.sqrt(skill.limits.cornering * arc_radius(aim.distance, error))
        if abs(error) < _ABEAM_RAD
        else 0.0
    )
    wanted = min(max(_TURN_MPS, by_grip), _safe_speed(view, body, aim, foe, lined_up, skill))
    if not lined_up:
        wanted = min(wanted, max(_TURN_MPS, skill.safe_mps))
    if not aim.ramming:
        wanted = min(wanted, _CRUISE_MPS, _TURN_MPS + stoppable(aim.distance - 2.0 * _HOME_M, skill.limits))

    mind.shoving_s = mind.shoving_s + dt if _is_shoving(view, body, aim, foe) else 0.0
    if speed > _TURN_MPS:
        mind.stalls = 0
    cramped = mind.move_s > _LEAST_MOVE_S and _must_back_up(view, body, aim, error, skill)
    if mind.stalled_s > _STALL_S or mind.shoving_s > _SHOVE_S or cramped:
        mind.stalls += 1
        _begin(rival, Move.REVERSE, _REVERSE_S if room(view, yaw) > 2.0 * _BLOCKED_M else _BACK_OUT_S)
        if mind.stalls > _STALLS_UNTIL_RANDOM:
            mind.swing = _draw(rival, (-1.0, 1.0))
    elif mind.move == Move.RUN_UP:
        if mind.move_s > mind.limit_s or aim.distance < _HOME_M or rival.target == NO_TARGET:
            _begin(rival, Move.CHARGE, _PATIENCE_S)
    elif mind.move_s > mind.limit_s and aim.ramming and not lined_up and aim.distance < _RUN_UP_M:
        _begin_run_up(rival, view, yaw, foe)
    boost = lined_up and aim.distance < _BOOST_WITHIN_M
    return pedals(wanted, speed, -steer if speed < -STILL_MPS else steer, boost)


@helper
def _drive(rival: Rival, view: View, body: Body, foe: Body, skill: Skill, dt: float) -> Controls:
    mind = rival.mind
    if body.up[1] < UPRIGHT:
        mind.stalled_s = 0.0
        return Controls(0.0, 1.0, 0.0, 0.0, 0.0)
    if mind.limit_s == 0.0:
        _begin(rival, Move.CHARGE, _PATIENCE_S)
    mind.move_s += dt
    mind.stalled_s += dt
    if math.hypot(view.at[0] - mind.mark_x, view.at[2] - mind.mark_z) > _PROGRESS_M:
        mind.mark_x, mind.mark_z, mind.stalled_s = view.at[0], view.at[2], 0.0
    aim = _aim(rival, view, body, foe, skill)
    if rival.target == NO_TARGET and aim.distance < _HOME_M and mind.move != Move.RUN_UP:
        mind.move, mind.stalled_s = Move.CHARGE.value, 0.0
        return Controls(0.0, 0.0, 1.0, 0.0, 0.0)
    if mind.move == Move.REVERSE:
        return _reverse(rival, view, body, aim, foe, skill)
    return _advance(rival, view, body, aim, foe, skill, dt)


@helper
def _skill(car: Car, vehicle: Vehicle, ring: Ring, aggression: float) -> Skill:
    """A bot whose car pulls to one side takes less risk."""
    daring = aggression * vehicle.capability.lane
    margin_m = _CAREFUL_MARGIN_M + (_RECKLESS_MARGIN_M - _CAREFUL_MARGIN_M) * daring
    return Skill(
        limits_of(car, vehicle), daring, min(margin_m, 0.25 * ring.radius), vehicle.capability.safe_speed
    )


@helper
def _pace(car: Car, vehicle: Vehicle) -> float:
    """How fast a bot's timers run: a sluggish car needs longer for the same move."""
    acceleration = car.setup.acceleration * vehicle.modifiers.acceleration * vehicle.capability.propel
    return min(1.0, math.sqrt(acceleration / _BRISK_MPS2))


class Tables(NamedTuple):
    rivals: Rows[Rival]
    cars: Rows[Car]
    vehicles: Rows[Vehicle]
    bodies: Rows[Body]


class Orders(NamedTuple):
    """Scratch space: each bot's vehicle row and its controls, and a buffer for the obstacle scan."""

    rows: Ints
    values: Floats
    hulks: Ints


@kernel
def steer_bots(
    tables: Tables, scenery: Scenery, ring: Ring, aggression: float, playing: bool, dt: float, orders: Orders
) -> int:
    """Fill `orders` for every car that a bot drives. Returns how many there are."""
    rivals, cars, vehicles, bodies = tables
    count = 0
    for row in range(len(rivals)):
        rival = rivals[row]
        if rival.id == 0 or not rival.bot or vehicles[rival.vehicle].goal.status == GoalStatus.ACTIVE:
            continue
        vehicle = vehicles[rival.vehicle]
        body = bodies[vehicle.body]
        controls = Controls(0.0, 0.0, 1.0, 0.0, 0.0)
        if playing and not vehicle.vitals.wrecked and not vehicle.requests[Source.MATCH.value].claimed:
            skill = _skill(cars[rival.car], vehicle, ring, aggression)
            view = survey(
                scenery, bodies, vehicles, vehicle.body, ring, sight_m(body, skill.limits), orders.hulks
            )
            foe = bodies[vehicle.body if rival.target == NO_TARGET else vehicles[rival.target].body]
            controls = _drive(rival, view, body, foe, skill, dt * _pace(cars[rival.car], vehicle))
        orders.rows[count] = rival.vehicle
        for channel in range(len(controls)):
            orders.values[channel, count] = controls[channel]
        count += 1
    return count
