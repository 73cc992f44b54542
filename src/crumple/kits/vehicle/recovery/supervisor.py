"""Losses of control and recovery requests: opening them, checking them, and closing them for a cause.

It reads damage, capability, control and goals, and owns none of them. It never moves or heals a vehicle.
"""

from crumple.core.kit import KitView
from crumple.kits.vehicle.core import Claims, Fleet, GoalStatus, Posture, Seats
from crumple.kits.vehicle.recovery.contract import (
    Cause,
    ControlLost,
    ControlRegained,
    Expectation,
    Fallback,
    RecoveryFailed,
    RecoveryRequest,
    RecoveryRequested,
    RecoverySettings,
    RecoverySucceeded,
)
from crumple.kits.vehicle.recovery.criteria import RecoveryCriteria
from crumple.kits.vehicle.recovery.extension import ReactionExit
from crumple.kits.vehicle.recovery.reactions import Reactions
from crumple.kits.vehicle.recovery.state import Loss, RecoveryState
from crumple.physics import Bodies, Presence

_CHECK_S, _GIVEN_UP_CHECK_S = 0.1, 0.5
_TIMED_OUT: dict[str, Cause] = {
    "physics_ready": "physics_not_ready",
    "reactions_released": "irreversible",
    "steady": "irreversible",
    "can_navigate": "irreversible",
    "valid_source": "invalid_source",
    "executor_accepts": "unreachable",
}
"""The cause of a failure, by the first condition that was still unmet when time ran out."""
_BY_GOAL: dict[int, Cause] = {GoalStatus.DONE: "task_completed", GoalStatus.UNREACHABLE: "unreachable"}


class Supervisor:
    def __init__(self, kit: KitView[RecoverySettings], state: RecoveryState, reactions: Reactions) -> None:
        ctx = self._ctx = kit.ctx
        self._kit, self._state, self._reactions = kit, state, reactions
        self._fleet, self._claims, self._seats = ctx.service(Fleet), ctx.service(Claims), ctx.service(Seats)
        self._criteria = RecoveryCriteria(ctx, state)
        self._bodies = ctx.service(Bodies).table

    def open_loss(
        self, entity: str, trigger: str, source: str | None = None, *, needs_driver: bool = False
    ) -> None:
        """Open a loss of control, unless one is open: it keeps its first trigger."""
        vehicle, loss = self._fleet.table[entity], self._state.losses.get(entity)
        if vehicle.vitals.wrecked:
            return
        is_new = loss is None or needs_driver
        if loss is None:
            goal = vehicle.goal.version if vehicle.goal.status == GoalStatus.ACTIVE else None
            loss = self._state.losses[entity] = Loss(trigger, source, self._ctx.tick, goal)
            self._ctx.emit(ControlLost(entity=entity, trigger=trigger, source=source))
            self._schedule_check(entity, _CHECK_S)
        loss.needs_driver |= needs_driver
        if is_new and self._kit.settings.auto and (needs_driver or self.active(entity) is None):
            self.request(entity, "drivable", ["park"])

    def active(self, entity: str) -> RecoveryRequest | None:
        request = self._state.requests.get(entity)
        return request if request is not None and request.status == "active" else None

    def request(self, entity: str, expected: Expectation, fallbacks: list[Fallback]) -> RecoveryRequest:
        goal, older = self._fleet.table[entity].goal, self._state.requests.get(entity)
        request = self._state.requests[entity] = RecoveryRequest(
            entity=entity,
            version=older.version + 1 if older else 1,
            source=self._claims.driving_source(entity),
            epoch=self._claims.epoch(entity),
            mode=self._fleet.type_of(entity).name,
            goal_version=goal.version,
            had_goal=goal.status == GoalStatus.ACTIVE,
            requested=self._ctx.time,
            expected=expected,
            fallbacks=fallbacks,
            waiting_for=[],
        )
        request.waiting_for = self.unmet(entity, request)
        self._ctx.emit(RecoveryRequested(entity=entity, version=request.version, expected=expected))
        self._schedule_check(entity, _CHECK_S)
        return request

    def try_righting(self, entity: str) -> Cause | None:
        """Start one more try, or say why there will be none."""
        loss = self._state.losses.get(entity)
        if loss is None or any(one.name == "overturned" for one in self._reactions.active(entity)):
            return None
        if loss.tries >= self._kit.settings.attempts:
            return "irreversible"
        loss.tries += 1
        return None if self._reactions.start(entity, "overturned") else "unsupported"

    def unmet(self, entity: str, request: RecoveryRequest | None = None) -> list[str]:
        loss = self._state.losses.get(entity)
        had_source = request.source if request else self._claims.driving_source(entity)
        return self._criteria.unmet(
            entity,
            drivable=request is None or request.expected == "drivable",
            needs_source=had_source is not None or (loss is not None and loss.needs_driver),
        )

    def check(self) -> None:
        if self._state.due_tick:
            tick = self._ctx.tick
            for entity in [entity for entity, due in self._state.due_tick.items() if due <= tick]:
                self._check(entity)

    def close(self, entity: str, ending: ReactionExit, cause: Cause) -> None:
        """The vehicle's life is over, or it has left the world."""
        self._reactions.end_all(entity, ending)
        if request := self.active(entity):
            self._fail(request, cause)
        self._state.losses.pop(entity, None)
        self._state.due_tick.pop(entity, None)

    def suspend(self, entity: str) -> None:
        """It has become distant."""
        if entity in self._state.due_tick:
            self._check(entity)

    def resume(self, entity: str) -> None:
        """It is back in physics, so a loss that is still open is looked at afresh."""
        if entity in self._state.losses:
            self._schedule_check(entity, _CHECK_S)
            last = self._state.requests.get(entity)
            if self._kit.settings.auto and last is not None and last.cause == "physics_not_ready":
                self.request(entity, last.expected, last.fallbacks)

    def _check(self, entity: str) -> None:
        if self._bodies[entity].presence == Presence.DISTANT:
            # A request cannot be confirmed without a body, and must not act on it later.
            if request := self.active(entity):
                self._fail(request, "physics_not_ready", fall_back=False)
            del self._state.due_tick[entity]
            return
        if request := self.active(entity):
            self._evaluate(entity, request)
        loss, unmet = self._state.losses.get(entity), self.unmet(entity)
        if loss is not None and not unmet:
            del self._state.losses[entity]
            self._ctx.emit(
                ControlRegained(entity=entity, seconds=(self._ctx.tick - loss.started_tick) / self._ctx.hz)
            )
        if self.active(entity):
            self._schedule_check(entity, _CHECK_S)
        elif entity in self._state.losses:
            self._schedule_check(entity, _GIVEN_UP_CHECK_S)
        else:
            del self._state.due_tick[entity]

    def _evaluate(self, entity: str, request: RecoveryRequest) -> None:
        vehicle = self._fleet.table[entity]
        new_goal = vehicle.goal.version != request.goal_version
        if not new_goal and request.had_goal and vehicle.goal.status in _BY_GOAL:
            self._fail(request, _BY_GOAL[vehicle.goal.status])
        elif new_goal or self._claims.epoch(entity) != request.epoch:
            # A request must not outlive its goal or driver, so a new one replaces it.
            if new_goal:
                request.status, request.ended = "superseded", self._ctx.time
            else:
                self._fail(request, "invalid_source", fall_back=False)
            if entity in self._state.losses and self._kit.settings.auto:
                self.request(entity, request.expected, request.fallbacks)
        else:
            request.waiting_for = self.unmet(entity, request)
            if cause := self._cause(entity, request):
                self._fail(request, cause)
            elif not request.waiting_for:
                request.status, request.ended = "succeeded", self._ctx.time
                seconds = self._ctx.time - request.requested
                self._ctx.emit(RecoverySucceeded(entity=entity, version=request.version, seconds=seconds))

    def _cause(self, entity: str, request: RecoveryRequest) -> Cause | None:
        vehicle, unmet = self._fleet.table[entity], request.waiting_for
        if self._reactions.law(entity) is None:
            return "unsupported"
        if vehicle.vitals.wrecked or "can_navigate" in unmet:
            return "irreversible"
        if "valid_source" in unmet and "reactions_released" not in unmet:
            return "invalid_source"
        if unmet and self._ctx.time - request.requested >= self._kit.settings.timeout:
            return _TIMED_OUT[unmet[0]]
        execution = vehicle.execution
        if (
            execution.posture == Posture.OVERTURNED
            and execution.posture_s >= self._kit.settings.overturned_after
        ):
            self.open_loss(entity, "overturned")
            return self.try_righting(entity)
        return None

    def _fail(self, request: RecoveryRequest, cause: Cause, *, fall_back: bool = True) -> None:
        entity = request.entity
        request.status, request.cause, request.ended = "failed", cause, self._ctx.time
        self._ctx.emit(RecoveryFailed(entity=entity, version=request.version, cause=cause))
        if fall_back and cause not in ("task_completed", "entity_left"):
            if "evacuate" in request.fallbacks:
                for person in self._seats.occupants(entity):
                    self._seats.leave(person)
            # A vehicle that is still rolling may coast: recovery does not brake it.
            if "park" in request.fallbacks and self._criteria.is_at_rest(entity):
                self._claims.leave_parked(entity)

    def _schedule_check(self, entity: str, seconds: float) -> None:
        self._state.due_tick[entity] = self._ctx.tick + max(1, self._ctx.ticks(seconds))
