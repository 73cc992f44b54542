"""The system before the solver: it moves the free bodies, and lists the rest for the solver."""

import math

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
from crumple.physics.bodies import MAX_SPEED_MPS, BodyView
from crumple.physics.body import GROUND, Body, Shape, extent, spin_from, update_derived, wake
from crumple.physics.contacts import Consumed, ContactRow
from crumple.physics.rapier.broad_phase import BroadPhase, find_pairs
from crumple.physics.rapier.rows import (
    REGION_EXIT_M,
    REGION_M,
    BodyPair,
    ChangeKind,
    Proxy,
    ProxyChange,
    StepView,
)

_NEAR_S = 0.2
"""A body's `solver_s` on a tick when it may touch something."""
_PREDICTION_DISTANCE_M = 0.02
"""The solver sees this far ahead without soft CCD."""
_PREDICTION_M = 30.0
"""With soft CCD. It is an upper bound: the solver looks only as far as the bodies move in a step."""
_MIN_PASSES, _PASSES_PER_DOUBLING, _MAX_PASSES = 2, 6, 32
"""With too few passes a square hit comes out spinning, at a rate that grows with its speed."""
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
            if pairs[index].engaged:
                rows = moving_rows(bodies, pairs[index])
                first, second = bodies[rows[0]], bodies[rows[1]]
                if first.region_x != second.region_x or first.region_z != second.region_z:
                    settled = False
                    lower = first.region_x < second.region_x or (
                        first.region_x == second.region_x and first.region_z < second.region_z
                    )
                    x, z = (first.region_x, first.region_z) if lower else (second.region_x, second.region_z)
                    first.region_x = second.region_x = x
                    first.region_z = second.region_z = z


@inlined
def moving_rows(bodies: Rows[Body], pair: BodyPair) -> tuple[int, int]:
    """The same row twice, if only one side moves."""
    return pair.first, pair.first if pair.second == GROUND or bodies[pair.second].fixed else pair.second


@inlined
def _keep_awake(bodies: Rows[Body], pair: BodyPair) -> None:
    """Neighbours share the lowest sleep timer, so that a pile falls asleep all at once."""
    first, second = moving_rows(bodies, pair)
    one, other = bodies[first], bodies[second]
    pair.woke = other.asleep
    one.asleep = other.asleep = False
    one.still_s = other.still_s = min(one.still_s, other.still_s)
    one.solver_s = other.solver_s = _NEAR_S


@helper
def _are_apart(one: Body, other: Body) -> bool:
    """Whether their axis-aligned bounds may be."""
    for axis in ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)):
        apart = abs(dot(sub(vec(one.box_centre), vec(other.box_centre)), axis))
        if apart > extent(one, axis) + extent(other, axis):
            return True
    return other.shape != Shape.BOX


@inlined
def _engage(bodies: Rows[Body], step: StepView, pair: BodyPair, dt: float) -> None:
    """Mark a pair's bodies for the solver."""
    predict = pair.will_hit and pair.closing_mps * dt > _PREDICTION_DISTANCE_M
    first, second = moving_rows(bodies, pair)
    # Rapier pairs bodies whose bounds overlap, and stretches those along a velocity only on a move.
    needs_move = predict and (pair.second == GROUND or _are_apart(bodies[pair.first], bodies[pair.second]))
    for row in (first, second):
        step.marks[row].needs_move |= needs_move
        _pick_region(bodies[row])
        step.marks[row].is_solved = True
        step.marks[row].should_predict |= predict
    step.marks[second].needs_ground |= pair.second == GROUND or pair.woke
    if predict:
        passes = _MIN_PASSES + int(_PASSES_PER_DOUBLING * math.log2(1.0 + pair.closing_mps))
        step.status.passes = max(step.status.passes, min(passes, _MAX_PASSES))
    pair.engaged = True


@inlined
def _engage_pairs(bodies: Rows[Body], step: StepView, dt: float) -> bool:
    """Engage the pairs that are on course to hit, and any near miss that one of them may push into a hit."""
    step.status.passes = 0
    pairs, marks, engaged, before = step.pairs, step.marks, 0, -1
    while before < engaged < len(pairs):
        before = engaged
        for index in range(len(pairs)):
            pair = pairs[index]
            first, second = moving_rows(bodies, pair)
            if not pair.engaged and (pair.will_hit or marks[first].is_solved or marks[second].is_solved):
                _engage(bodies, step, pair, dt)
                engaged += 1
    return engaged > 0


@helper
def _add_change(step: StepView, kind: int, row: int) -> ProxyChange:
    change = step.changes.add()
    change.kind, change.index, change.row = kind, len(step.proxies), row
    return change


@helper
def describe_pose(change: ProxyChange, body: Body, predicting: bool) -> None:
    change.prediction_m = _PREDICTION_M if predicting else 0.0
    put(change.position, sub(vec(body.position), (body.region_x * REGION_M, 0.0, body.region_z * REGION_M)))
    put_quat(change.rotation, quat(body.rotation))


@inlined
def _set_aside_proxies(proxies: Pool[Proxy], old_proxies: Pool[Proxy]) -> None:
    old_proxies.truncate(0)
    for index in range(len(proxies)):
        old, proxy = old_proxies.add(), proxies[index]
        old.row, old.id, old.revision, old.predicting = proxy.row, proxy.id, proxy.revision, proxy.predicting
        old.region_x, old.region_z, old.grounded = proxy.region_x, proxy.region_z, proxy.grounded
    proxies.truncate(0)


@helper
def stands_for(proxy: Proxy, body: Body) -> bool:
    """Whether the solver has this very body, as it is now."""
    same_region = proxy.region_x == body.region_x and proxy.region_z == body.region_z
    return proxy.id == body.id and proxy.revision == body.revision and same_region


@inlined
def _can_reuse(proxy: Proxy, body: Body, displaced: bool, grounded: bool) -> bool:
    # One that has waited since a crash would start the next contact from that crash's impulse.
    is_fresh = not (displaced and proxy.predicting)
    return stands_for(proxy, body) and is_fresh and (proxy.grounded or not grounded)


@inlined
def _list_proxies(bodies: Rows[Body], in_play: Ints, step: StepView, displaced: bool) -> None:
    """List the marked bodies, and how that differs from the last list, which may be `displaced` since."""
    old, passed = step.old_proxies, 0
    _set_aside_proxies(step.proxies, old)
    step.changes.truncate(0)
    step.velocities.truncate(0)
    for at in range(len(in_play)):
        row = in_play[at]
        body, marks = bodies[row], step.marks[row]
        if not marks.is_solved:
            continue
        # A loose thing is small enough for one hit to knock it through the ground.
        predicting, grounded = marks.should_predict, marks.needs_ground or body.may_sleep
        while passed < len(old) and old[passed].row <= row:
            if _can_reuse(old[passed], body, displaced, grounded):
                break
            _add_change(step, ChangeKind.REMOVE.value, old[passed].row)
            passed += 1
        is_held = passed < len(old) and old[passed].row == row
        if not is_held:
            kind = ChangeKind.ADD_GROUNDED.value if grounded else ChangeKind.ADD.value
            describe_pose(_add_change(step, kind, row), body, predicting)
        elif displaced or marks.needs_move:
            describe_pose(_add_change(step, ChangeKind.MOVE.value, row), body, predicting)
        elif predicting != old[passed].predicting:
            describe_pose(_add_change(step, ChangeKind.SET_PREDICTION.value, row), body, predicting)
        step.marks.reset(row)
        proxy, velocity = step.proxies.add(), step.velocities.add()
        proxy.grounded = old[passed].grounded if is_held else grounded
        passed += is_held
        proxy.row, proxy.id, proxy.revision, proxy.predicting = row, body.id, body.revision, predicting
        proxy.region_x, proxy.region_z = body.region_x, body.region_z
        put(velocity.linear, vec(body.velocity))
        put(velocity.angular, vec(body.spin))
    for index in range(passed, len(old)):
        _add_change(step, ChangeKind.REMOVE.value, old[index].row)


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
    while len(step.marks) < len(bodies):
        step.marks.add()
    for at in range(len(in_play)):
        _accelerate(bodies[in_play[at]], scenery.terrain[0].gravity, dt)
    find_pairs(bodies, in_play, scenery, phase, step.pairs, dt)
    for index in range(len(step.pairs)):
        _keep_awake(bodies, step.pairs[index])
    is_touching = _engage_pairs(bodies, step, dt)
    _share_regions(bodies, step.pairs)
    for at in range(len(in_play)):
        body = bodies[in_play[at]]
        if not body.asleep and not step.marks[in_play[at]].is_solved:
            _integrate(body, dt)
    status.interrupted |= status.waiting
    status.waiting = is_touching or len(step.proxies) > _MAX_IDLE_PROXIES
    if status.waiting:
        _list_proxies(bodies, in_play, step, not status.solved)
        status.change_count = len(step.changes)
    return status.waiting
