"""The kernels that run before and after the solver's step."""

import numpy as np
from numpy.typing import NDArray

from crumple.core.jit import helper, kernel
from crumple.core.tables import Floats, Group, Ints, Rows
from crumple.core.vectors import (
    ZERO,
    Vec,
    add,
    along,
    axes_of,
    compose,
    dot,
    length,
    put,
    put_quat,
    quat,
    scale,
    sub,
    to_world,
    turn,
    vec,
)
from crumple.physics.bodies import MAX_SPEED_MPS
from crumple.physics.body import (
    GROUND,
    Body,
    apply_impulse_at,
    inverse_effective_mass,
    spin_from,
    update_derived,
    velocity_at,
    wake,
)
from crumple.physics.contacts import IMPACT_MPS
from crumple.physics.rapier.broad_phase import BodyPair

REGION_M = 1024.0
REGION_EXIT_M = 900.0
"""A body changes region once it is this far from the origin of its own."""
_LINGER_S = 0.2
"""A body stays with the solver this long after its last neighbour, because adding it to Rapier is slow."""
_PREDICTION_DISTANCE_M = 0.02
"""The solver sees this far ahead without soft CCD."""
_STILL_MPS = 0.03
_SLEEP_AFTER_S = 0.5
_MAX_SPIN_RAD_PER_S = 60.0


class Proxy(Group):
    """What the solver holds for the body in the same row."""

    id: int
    revision: int
    region_x: int
    region_z: int
    predicting: bool
    """Soft CCD is on. Left on, it makes ghost crashes, so it is set only just before a real hit."""
    should_predict: bool


class SolverBatch(Group):
    """What one tick passes to the solver. Each column is filled from the top."""

    solved: int
    """The row of a body that the solver moves."""
    changed: int
    """The row of a body whose proxy must be added, removed or updated."""


@helper
def _clamp_velocity(body: Body) -> None:
    speed, rate = length(vec(body.velocity)), length(vec(body.spin))
    if speed > MAX_SPEED_MPS:
        put(body.velocity, scale(vec(body.velocity), MAX_SPEED_MPS / speed))
    if rate > _MAX_SPIN_RAD_PER_S:
        put(body.spin, scale(vec(body.spin), _MAX_SPIN_RAD_PER_S / rate))


@kernel
def accelerate(bodies: Rows[Body], in_play: Ints, gravity: float, dt: float) -> None:
    """Turn forces and gravity into velocity. Were gravity left to the solver, parked cars would creep."""
    for at in range(len(in_play)):
        body = bodies[in_play[at]]
        put(body.previous_position, vec(body.position))
        put_quat(body.previous_rotation, quat(body.rotation))
        # Whatever held a sleeper up still does, on the tick in which a push wakes it.
        falls = 0.0 if body.asleep else body.gravity_scale
        if body.asleep and (vec(body.force) != ZERO or vec(body.torque) != ZERO):
            wake(body)
        if not body.asleep:
            put(body.velocity, along(vec(body.velocity), vec(body.force), dt / body.mass))
            body.velocity[1] -= gravity * falls * dt
            put(body.spin, add(vec(body.spin), spin_from(body, scale(vec(body.torque), dt))))
            _clamp_velocity(body)
        put(body.approach_velocity, vec(body.velocity))
        put(body.approach_spin, vec(body.spin))


@helper
def _integrate(body: Body, dt: float) -> None:
    mass_centre = along(vec(body.mass_centre), vec(body.velocity), dt)
    put_quat(body.rotation, compose(turn(vec(body.spin), dt), quat(body.rotation)))
    put(body.position, sub(mass_centre, to_world(axes_of(body.rotation), vec(body.mass_offset))))
    update_derived(body)


@helper
def _pick_region(body: Body) -> None:
    x, z = body.position[0], body.position[2]
    if max(abs(x - body.region_x * REGION_M), abs(z - body.region_z * REGION_M)) > REGION_EXIT_M:
        body.region_x, body.region_z = round(x / REGION_M), round(z / REGION_M)


@helper
def _share_regions(bodies: Rows[Body], pairs: Rows[BodyPair], pair_count: int) -> None:
    """Bodies that may touch must be in one solver: each group takes the lowest region among its members."""
    settled = False
    while not settled:
        settled = True
        for index in range(pair_count):
            if pairs[index].second != GROUND and not bodies[pairs[index].second].fixed:
                first, second = bodies[pairs[index].first], bodies[pairs[index].second]
                if first.region_x != second.region_x or first.region_z != second.region_z:
                    settled = False
                    lower = first.region_x < second.region_x or (
                        first.region_x == second.region_x and first.region_z < second.region_z
                    )
                    x, z = (first.region_x, first.region_z) if lower else (second.region_x, second.region_z)
                    first.region_x = second.region_x = x
                    first.region_z = second.region_z = z


@helper
def _engage(bodies: Rows[Body], proxies: Rows[Proxy], pair: BodyPair, dt: float) -> bool:
    """Hand a pair to the solver, and say whether it may be an impact."""
    predict = pair.will_hit and pair.closing_mps * dt > _PREDICTION_DISTANCE_M
    still_s = bodies[pair.first].still_s
    if pair.second != GROUND and not bodies[pair.second].fixed:
        still_s = min(still_s, bodies[pair.second].still_s)
    for row in (pair.first, pair.second):
        if row != GROUND and not bodies[row].fixed:
            _pick_region(bodies[row])
            # Neighbours share the lowest sleep timer, so that a pile falls asleep all at once.
            bodies[row].asleep, bodies[row].still_s, bodies[row].solver_s = False, still_s, _LINGER_S
            proxies[row].should_predict |= predict
    return predict or (
        pair.closing_mps >= IMPACT_MPS and pair.gap_m < pair.closing_mps * dt + _PREDICTION_DISTANCE_M
    )


@kernel
def partition_bodies(
    bodies: Rows[Body],
    in_play: Ints,
    proxies: Rows[Proxy],
    pairs: Rows[BodyPair],
    pair_count: int,
    handover: Rows[SolverBatch],
    velocities: Floats,
    watched: Ints,
    dt: float,
) -> tuple[int, int, int]:
    """Move the free bodies, and list the rest. Returns the counts of solved, changed and watched."""
    solved = changed = watch_count = passed = 0
    for at in range(len(in_play)):
        proxies[in_play[at]].should_predict = False
    for index in range(pair_count):
        if _engage(bodies, proxies, pairs[index], dt):
            watched[watch_count] = index
            watch_count += 1
    _share_regions(bodies, pairs, pair_count)
    for row in range(len(bodies)):
        plays = passed < len(in_play) and in_play[passed] == row
        passed += plays
        # Of the rest, only those that have just left play are still with the solver.
        if not plays and proxies[row].id == 0:
            continue
        body, proxy = bodies[row], proxies[row]
        put(body.force, ZERO)
        put(body.torque, ZERO)
        awake = plays and not body.asleep
        body.solver_s = max(0.0, body.solver_s - dt) if awake else 0.0
        if body.solver_s > 0.0:
            handover[solved].solved = row
            for axis in range(3):
                velocities[2 * solved, axis] = body.velocity[axis]
                velocities[2 * solved + 1, axis] = body.spin[axis]
            solved += 1
            current = proxy.id == body.id and proxy.revision == body.revision
            current = current and proxy.region_x == body.region_x and proxy.region_z == body.region_z
            current = current and proxy.predicting == proxy.should_predict
        else:
            if awake:
                _integrate(body, dt)
            current = proxy.id == 0
        if not current:
            handover[changed].changed = row
            changed += 1
    return solved, changed, watch_count


@kernel
def copy_results(
    bodies: Rows[Body],
    handover: Rows[SolverBatch],
    words: NDArray[np.float32],
    pose_at: int,
    speeds_at: int,
    dt: float,
) -> None:
    """Copy the solver's results. A row of `words` has rotation and position, and velocity and spin."""
    for index in range(len(words)):
        body, line = bodies[handover[index].solved], words[index]
        for axis in range(4):
            body.rotation[axis] = line[pose_at + axis]
        put_quat(body.rotation, compose(quat(body.rotation), (0.0, 0.0, 0.0, 1.0)))  # renormalised in float64
        for axis in range(3):
            body.position[axis] = line[pose_at + 4 + axis]
            body.velocity[axis] = line[speeds_at + axis]
            body.spin[axis] = line[speeds_at + 3 + axis]
        body.position[0] += body.region_x * REGION_M
        body.position[2] += body.region_z * REGION_M
        update_derived(body)
        if body.may_sleep:
            speed = length(vec(body.velocity)) + length(vec(body.spin)) * length(vec(body.half))
            body.still_s = body.still_s + dt if speed < _STILL_MPS else 0.0
            if body.still_s >= _SLEEP_AFTER_S:
                body.asleep = True
                put(body.velocity, ZERO)
                put(body.spin, ZERO)


@kernel
def rebound(
    bodies: Rows[Body],
    row: int,
    other_row: int,
    point: Vec,
    normal: Vec,
    wanted_mps: float,
    max_impulse: float,
) -> bool:
    """Push two bodies until they part at a speed. False, and nothing done, while they are still closing."""
    body, both_move = bodies[row], other_row != GROUND and not bodies[other_row].fixed
    parting, give = dot(velocity_at(body, point), normal), inverse_effective_mass(body, point, normal)
    if both_move:
        parting -= dot(velocity_at(bodies[other_row], point), normal)
        give += inverse_effective_mass(bodies[other_row], point, normal)
    if parting < -IMPACT_MPS:
        return False
    top_up = min((wanted_mps - parting) / give, max_impulse)
    if top_up > 0.0:
        apply_impulse_at(body, scale(normal, top_up), point)
        if both_move:
            apply_impulse_at(bodies[other_row], scale(normal, -top_up), point)
    return True
