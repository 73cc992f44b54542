"""The system before the solver: it moves the free bodies, and lists the rest for the solver."""

from crumple.core.jit import helper, inlined
from crumple.core.pool import Pool
from crumple.core.state import Clock
from crumple.core.tables import Ints, Rows
from crumple.core.vectors import (
    ZERO,
    add,
    along,
    axes_of,
    compose,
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
from crumple.physics.bodies import MAX_SPEED_MPS, BodyView
from crumple.physics.body import GROUND, Body, spin_from, update_derived, wake
from crumple.physics.contacts import IMPACT_MPS, Consumed, ContactRow
from crumple.physics.rapier.broad_phase import BroadPhase, find_pairs
from crumple.physics.rapier.rows import REGION_EXIT_M, REGION_M, BodyPair, ChangeKind, Proxy, StepView

_NEAR_S = 0.2
"""A body's `solver_s` on a tick when it may touch something."""
_PREDICTION_DISTANCE_M = 0.02
"""The solver sees this far ahead without soft CCD."""
_MAX_SPIN_RAD_PER_S = 60.0
_MAX_IDLE_PROXIES = 4
"""This many may wait in the solver while nothing touches, since the same bodies often touch again."""


@helper
def _clamp_velocity(body: Body) -> None:
    speed, rate = length(vec(body.velocity)), length(vec(body.spin))
    if speed > MAX_SPEED_MPS:
        put(body.velocity, scale(vec(body.velocity), MAX_SPEED_MPS / speed))
    if rate > _MAX_SPIN_RAD_PER_S:
        put(body.spin, scale(vec(body.spin), _MAX_SPIN_RAD_PER_S / rate))


@inlined
def _accelerate(body: Body, gravity: float, dt: float) -> None:
    """Turn forces and gravity into velocity. Were gravity left to the solver, parked cars would creep."""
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
        put(body.force, ZERO)
        put(body.torque, ZERO)
    put(body.approach_velocity, vec(body.velocity))
    put(body.approach_spin, vec(body.spin))
    body.solver_s = 0.0 if body.asleep else max(0.0, body.solver_s - dt)


@inlined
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


@inlined
def _share_regions(bodies: Rows[Body], pairs: Pool[BodyPair]) -> None:
    """Bodies that may touch must be in one solver: each group takes the lowest region among its members."""
    settled = False
    while not settled:
        settled = True
        for index in range(len(pairs)):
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


@inlined
def _engage(bodies: Rows[Body], step: StepView, pair: BodyPair, dt: float) -> None:
    """Mark a pair's bodies for the solver, and watch the pair if it may be an impact."""
    predict = pair.will_hit and pair.closing_mps * dt > _PREDICTION_DISTANCE_M
    both_move = pair.second != GROUND and not bodies[pair.second].fixed
    # A pair is read from its later row, whichever of them was asleep.
    first = max(pair.first, pair.second) if both_move else pair.first
    second = min(pair.first, pair.second) if both_move else pair.second
    still_s = min(bodies[first].still_s, bodies[second if both_move else first].still_s)
    for side in range(1 + both_move):
        row = second if side else first
        _pick_region(bodies[row])
        # Neighbours share the lowest sleep timer, so that a pile falls asleep all at once.
        bodies[row].asleep, bodies[row].still_s, bodies[row].solver_s = False, still_s, _NEAR_S
        step.marks[row].should_predict |= predict
    reach_m = pair.closing_mps * dt + _PREDICTION_DISTANCE_M
    if predict or (pair.closing_mps >= IMPACT_MPS and pair.gap_m < reach_m):
        watched = step.watched.add()
        watched.first, watched.second = first, second


@helper
def _add_change(step: StepView, kind: int, row: int, predicting: bool) -> None:
    change = step.changes.add()
    change.kind, change.index, change.row, change.predicting = kind, len(step.proxies), row, predicting


@inlined
def _set_aside_proxies(proxies: Pool[Proxy], old_proxies: Pool[Proxy]) -> None:
    old_proxies.truncate(0)
    for index in range(len(proxies)):
        old, proxy = old_proxies.add(), proxies[index]
        old.row, old.id, old.revision, old.predicting = proxy.row, proxy.id, proxy.revision, proxy.predicting
        old.region_x, old.region_z = proxy.region_x, proxy.region_z
    proxies.truncate(0)


@helper
def stands_for(proxy: Proxy, body: Body) -> bool:
    """Whether the solver has this very body, as it is now."""
    same_region = proxy.region_x == body.region_x and proxy.region_z == body.region_z
    return proxy.id == body.id and proxy.revision == body.revision and same_region


@inlined
def _list_proxies(bodies: Rows[Body], in_play: Ints, step: StepView, displaced: bool) -> None:
    """List the marked bodies, and how that differs from the last list, which may be `displaced` since."""
    old, passed = step.old_proxies, 0
    _set_aside_proxies(step.proxies, old)
    step.changes.truncate(0)
    step.velocities.truncate(0)
    for at in range(len(in_play)):
        row = in_play[at]
        body = bodies[row]
        if body.solver_s < _NEAR_S:
            continue
        predicting, step.marks[row].should_predict = step.marks[row].should_predict, False
        while passed < len(old) and old[passed].row <= row and not stands_for(old[passed], body):
            _add_change(step, ChangeKind.REMOVE.value, old[passed].row, False)
            passed += 1
        if passed == len(old) or old[passed].row != row:
            _add_change(step, ChangeKind.ADD.value, row, predicting)
        else:
            # Rapier stretches a body's bounds along its velocity only when it is given a pose.
            if displaced or predicting or old[passed].predicting:
                _add_change(step, ChangeKind.UPDATE.value, row, predicting)
            passed += 1
        proxy, velocity = step.proxies.add(), step.velocities.add()
        proxy.row, proxy.id, proxy.revision, proxy.predicting = row, body.id, body.revision, predicting
        proxy.region_x, proxy.region_z = body.region_x, body.region_z
        put(velocity.linear, vec(body.velocity))
        put(velocity.angular, vec(body.spin))
    for index in range(passed, len(old)):
        _add_change(step, ChangeKind.REMOVE.value, old[index].row, False)


@helper
def begin_step(
    view: BodyView,
    step: StepView,
    phase: BroadPhase,
    contacts: Pool[ContactRow],
    consumed: Pool[Consumed],
    clock: Clock,
) -> bool:
    """Returns whether the solver has work."""
    bodies, in_play, scenery, status, dt = view.rows, view.in_play, view.scenery, step.status, clock.dt
    contacts.truncate(0)
    consumed.truncate(0)
    step.watched.truncate(0)
    while len(step.marks) < len(bodies):
        step.marks.add()
    for at in range(len(in_play)):
        _accelerate(bodies[in_play[at]], scenery.terrain[0].gravity, dt)
    find_pairs(bodies, in_play, scenery, phase, step.pairs, dt)
    for index in range(len(step.pairs)):
        _engage(bodies, step, step.pairs[index], dt)
    _share_regions(bodies, step.pairs)
    for at in range(len(in_play)):
        body = bodies[in_play[at]]
        if not body.asleep and body.solver_s < _NEAR_S:
            _integrate(body, dt)
    status.interrupted |= status.waiting
    status.waiting = len(step.pairs) > 0 or len(step.proxies) > _MAX_IDLE_PROXIES
    if status.waiting:
        _list_proxies(bodies, in_play, step, not status.solved)
        status.change_count, status.watched_count = len(step.changes), len(step.watched)
    return status.waiting
