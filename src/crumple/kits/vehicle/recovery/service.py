"""The service `vehicle.recovery`."""

import copy
from collections.abc import Iterable
from typing import cast, get_args

from crumple.core import checks
from crumple.core.dispatch import command
from crumple.core.errors import Refused
from crumple.core.kit import KitView, Service
from crumple.core.vectors import vec
from crumple.kits.vehicle.components import Parts
from crumple.kits.vehicle.core import Claims, Fleet, GoalStatus, Posture, Seats
from crumple.kits.vehicle.recovery.contract import (
    DriverFailed,
    DriverMode,
    Expectation,
    Fallback,
    LossOfControl,
    RecoveryRequest,
    RecoverySettings,
)
from crumple.kits.vehicle.recovery.reactions import Reactions
from crumple.kits.vehicle.recovery.state import RecoveryState
from crumple.kits.vehicle.recovery.supervisor import Supervisor
from crumple.physics import Bodies


class Recovery(Service):
    name = "vehicle.recovery"

    def __init__(
        self,
        kit: KitView[RecoverySettings],
        state: RecoveryState,
        reactions: Reactions,
        supervisor: Supervisor,
    ) -> None:
        super().__init__(kit.ctx)
        self._kit, self._state, self._reactions, self._supervisor = kit, state, reactions, supervisor
        self._vehicles, self._bodies = kit.ctx.service(Fleet).table, kit.ctx.service(Bodies).table
        self._claims, self._seats = kit.ctx.service(Claims), kit.ctx.service(Seats)

    def reactions(self, entity: str) -> list[str]:
        """The names of the reactions in progress."""
        self._vehicles.index(entity)
        return [reaction.name for reaction in self._reactions.active(entity)]

    def has_failed_driver(self, entity: str) -> bool:
        """From `fail_driver` until somebody takes over. That outlasts the reaction, which ends at rest."""
        loss = self._state.losses.get(entity)
        return self._claims.driving_source(entity) is None and loss is not None and loss.needs_driver

    def status(self, entity: str) -> RecoveryRequest | None:
        """The latest request, whether it is active or has ended."""
        self._vehicles.index(entity)
        return copy.deepcopy(self._state.requests.get(entity))

    def next_check(self, entity: str) -> float | None:
        """Seconds until its conditions are looked at again."""
        self._vehicles.index(entity)
        due = self._state.due_tick.get(entity)
        return None if due is None else (due - self._ctx.tick) / self._ctx.hz

    def loss(self, entity: str) -> LossOfControl | None:
        vehicle, loss, ctx = self._vehicles[entity], self._state.losses.get(entity), self._ctx
        if loss is None:
            return None
        body, posture, goal = self._bodies.at(vehicle.body), vehicle.execution.posture, vehicle.goal
        parts, request = ctx.find(Parts), self._supervisor.active(entity)
        goal_valid = goal.version == loss.goal_version and goal.status == GoalStatus.ACTIVE
        endings = ["wrecked", "despawned"]
        if request is not None:
            left = self._kit.settings.timeout - (ctx.time - request.requested)
            endings += [
                f"{self._kit.settings.attempts - loss.tries} more tries at righting",
                f"{left:.1f} s more",
            ]
        return LossOfControl(
            trigger=loss.trigger,
            source=loss.source,
            started=loss.started_tick / ctx.hz,
            duration=(ctx.tick - loss.started_tick) / ctx.hz,
            velocity=vec(body.velocity),
            angular_velocity=vec(body.spin),
            in_contact=posture in (Posture.STEADY, Posture.SLIDING),
            overturned=posture == Posture.OVERTURNED,
            damaged_parts=parts.faults(entity) if parts else {},
            goal_valid=None if loss.goal_version is None else goal_valid,
            source_submitting=self._claims.driving_source(entity) is not None,
            recovers_when=self._supervisor.unmet(entity),
            terminates_when=endings,
        )

    @command
    def request(
        self,
        entity: str,
        expected: str = "drivable",
        fallbacks: Iterable[str] = ("park",),
        *,
        goal_version: int | None = None,
    ) -> int:
        """Ask for a vehicle to become `drivable`, or just `stable`. Returns the request's version.

        `fallbacks` says what may be done if that fails: park, evacuate. A request for an old goal is refused.
        """
        current = self._vehicles[entity].goal.version
        checks.choice(expected, "expected result", get_args(Expectation))
        listed = (
            [fallbacks] if isinstance(fallbacks, str) or not isinstance(fallbacks, Iterable) else fallbacks
        )
        allowed = [cast(Fallback, checks.choice(name, "fallback", get_args(Fallback))) for name in listed]
        if goal_version is not None and checks.whole(goal_version, "goal_version") != current:
            message = f"That request is for goal {goal_version} of {entity!r}, whose goal is now {current}."
            raise Refused(f"{message} Ask again for the current goal.", "stale_goal")
        if loss := self._state.losses.get(entity):
            loss.tries = 0
        return self._supervisor.request(entity, cast(Expectation, expected), allowed).version

    @command
    def fail_driver(self, entity: str, mode: str | None = None, source: str | None = None) -> None:
        """The driver can no longer act: hold, brake, swerve or exit until a new source takes over.

        Whoever was driving is refused from now on. `Claims.claim` or a new driver ends that.
        """
        chosen = checks.choice(mode or self._kit.settings.driver_failure, "mode", get_args(DriverMode))
        if source is not None:
            self._ctx.entities.check(source)
        if self._vehicles[entity].vitals.wrecked:
            raise Refused(f"{entity!r} is a wreck, so it has no driver to fail.", "wrecked")
        for failed in dict.fromkeys(("ai", "player", self._claims.driving_source(entity) or "ai")):
            self._claims.revoke(entity, failed)
        self._ctx.emit(DriverFailed(entity=entity, driver=self._seats.driver_of(entity), mode=chosen))
        self._reactions.start(entity, "driver_failure", chosen)
        self._supervisor.open_loss(entity, "driver_failure", source, needs_driver=True)
        self._state.losses[entity].failed_driver = self._seats.driver_of(entity)
