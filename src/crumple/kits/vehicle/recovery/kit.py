"""Registration of `vehicle.recovery`, and the events that trigger it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from crumple.core.jit import kernel
from crumple.core.kit import Kit
from crumple.core.schedule import Phase
from crumple.core.tables import Ints, Rows
from crumple.kits.play.actions import Actions
from crumple.kits.play.knockout import Respawned
from crumple.kits.vehicle.components import Fault
from crumple.kits.vehicle.core import (
    MIN_USABLE_SHARE,
    CapabilityChanged,
    Claims,
    CombatKilled,
    Destroyed,
    Fleet,
    Posture,
    Repaired,
    Vehicle,
)
from crumple.kits.vehicle.recovery import contract
from crumple.kits.vehicle.recovery.contract import RecoverySettings
from crumple.kits.vehicle.recovery.extension import ReactionExit
from crumple.kits.vehicle.recovery.reactions import Reactions
from crumple.kits.vehicle.recovery.service import Recovery
from crumple.kits.vehicle.recovery.state import RecoveryState
from crumple.kits.vehicle.recovery.supervisor import Supervisor
from crumple.kits.world.streaming import PresenceChanged

_TRIGGERS = {Posture.SLIDING: "skid", Posture.AIRBORNE: "airborne", Posture.OVERTURNED: "overturned"}


@kernel
def _find_control_losses(
    vehicles: Rows[Vehicle], rows: Ints, after_s: tuple[float, float, float], dt: float, found: Ints
) -> int:
    """List the vehicles whose slide, flight or roll has just now lasted too long. Returns how many."""
    count = 0
    for index in range(len(rows)):
        row = rows[index]
        execution = vehicles[row].execution
        if Posture.SLIDING.value <= execution.posture <= Posture.OVERTURNED.value:
            limit = after_s[execution.posture - Posture.SLIDING.value]
            if limit - 0.5 * dt <= execution.posture_s < limit + 0.5 * dt:
                found[count] = row
                count += 1
    return count


class RecoveryKit(Kit):
    """Reactions to a burst tyre, a failed driver or a roll, and recovery that is confirmed by conditions."""

    id = "vehicle.recovery"
    requires = ("game.engine", "vehicle.core", "vehicle.drive")
    after = ("vehicle.components", "vehicle.tasks")
    events = (
        contract.ControlLost,
        contract.ControlRegained,
        contract.DriverFailed,
        contract.ReactionStarted,
        contract.ReactionEnded,
        contract.RecoveryRequested,
        contract.RecoverySucceeded,
        contract.RecoveryFailed,
    )
    hooks = (contract.ReactionHook,)
    settings: RecoverySettings

    def wire(self) -> None:
        ctx = self.ctx
        self._fleet, self._claims = ctx.service(Fleet), ctx.service(Claims)
        state = self._state = ctx.state(RecoveryState)
        reactions = self._reactions = Reactions(self, state)
        supervisor = self._supervisor = Supervisor(self, state, reactions)
        recovery = self._recovery = ctx.provide(Recovery(self, state, reactions, supervisor))
        self._found = np.zeros(0, np.int64)

        ctx.each_tick(Phase.INTEND, reactions.run)
        ctx.each_tick(Phase.ASSESS, self.watch)
        ctx.on(Fault, self._on_fault)
        ctx.on(CapabilityChanged, lambda change: self._check_abilities(change.entity))
        ctx.on(Repaired, lambda repair: self._check_existing_loss(repair.entity))
        ctx.on(CombatKilled, self._on_killed)
        ctx.on(Destroyed, self._on_destroyed)
        ctx.on(PresenceChanged, self._on_presence)
        ctx.on(Respawned, self._on_respawned)
        self._fleet.variable(ctx, "vehicle.reactions", recovery.reactions, "The reactions in progress")
        ctx.variable(
            "vehicle.driverFailed", self._driver_failed, "True until somebody takes over", per_entity=True
        )

    def watch(self) -> None:
        table, settings = self._fleet.table, self.settings
        if len(self._found) < len(table.array):
            self._found = np.zeros(2 * len(table.array), np.int64)
        after_s = settings.skid_after, settings.airborne_after, settings.overturned_after
        for index in range(
            _find_control_losses(table.rows, self._fleet.in_play(), after_s, self.ctx.dt, self._found)
        ):
            self._on_control_loss(table.entity_at(int(self._found[index])))
        self._supervisor.check()

    def start(self) -> None:
        for entity in self._fleet.table:
            self._check_existing_loss(entity)

    def stop(self) -> None:
        for entity in list(self._state.reactions):
            self._reactions.end_all(entity, ReactionExit("failure", "kit_removed"))
        for entity, loss in self._state.losses.items():
            if loss.needs_driver:
                self._claims.clear_revocations(entity)

    def forget(self, entity: str) -> None:
        if entity in self._fleet.table:
            self._supervisor.close(entity, ReactionExit("failure", "entity_left"), "entity_left")
            self._state.requests.pop(entity, None)
        for loss in self._state.losses.values():
            loss.source = None if loss.source == entity else loss.source
            loss.failed_driver = None if loss.failed_driver == entity else loss.failed_driver

    def explain(self, entity: str) -> Mapping[str, Any]:
        if entity not in self._fleet.table:
            return {}
        recovery, notes = self._recovery, []
        loss, request, reactions = recovery.loss(entity), recovery.status(entity), recovery.reactions(entity)
        diagnosis: dict[str, Any] = {}
        if loss is not None:
            notes.append(f"It lost control {loss.duration:.1f} s ago ({_words([loss.trigger])}).")
        if reactions:
            notes.append(f"It is reacting to: {_words(reactions)}.")
        if request is not None and request.status == "active":
            seconds = diagnosis["recoverySeconds"] = self.ctx.time - request.requested
            waiting = f", and waits for: {_words(request.waiting_for)}" if request.waiting_for else ""
            notes.append(f"Recovery has been active for {seconds:.1f} s{waiting}.")
        elif request is not None and request.cause and loss is not None:
            notes.append(f"Recovery failed: {_words([request.cause])}.")
        if (wait := recovery.next_check(entity)) is not None:
            diagnosis["nextCheck"] = {"by": self.id, "seconds": wait}
            notes.append(f"Recovery looks again in {wait:.2f} s.")
        facts = {"owner": self.id, "loss": loss, "reactions": reactions, "request": request}
        return {"recovery": facts, "diagnosis": diagnosis, "notes": notes}

    def _driver_failed(self, entity: str | None) -> bool:
        """For a player with no vehicle, it is about the one that they failed in and got out of."""
        if vehicle := self._fleet.subject(entity):
            return self._recovery.has_failed_driver(vehicle)
        player = entity or self.ctx.service(Actions).player()
        return player is not None and any(
            loss.failed_driver == player and self._recovery.has_failed_driver(vehicle)
            for vehicle, loss in self._state.losses.items()
        )

    def _on_control_loss(self, entity: str) -> None:
        trigger = _TRIGGERS[Posture(self._fleet.table[entity].execution.posture)]
        self._supervisor.open_loss(entity, trigger)
        if trigger == "overturned":
            self._supervisor.try_righting(entity)
        elif trigger == "airborne" and "overturned" not in self._recovery.reactions(entity):
            self._reactions.start(entity, "airborne")

    def _check_existing_loss(self, entity: str) -> None:
        """Detect a loss of control that began before this kit was installed, or while it was a wreck."""
        if entity in self._fleet.table and entity not in self._state.losses:
            if self._fleet.table[entity].execution.posture == Posture.OVERTURNED:
                self._on_control_loss(entity)
            self._check_abilities(entity)

    def _on_fault(self, fault: Fault) -> None:
        if fault.lifecycle == "repaired":
            self._reactions.end_for(fault.entity, fault.part)
        if fault.lifecycle not in ("established", "escalated") or fault.entity not in self._fleet.table:
            return
        law = self._reactions.law(fault.entity)
        reflex = law.reflex(fault) if law else None
        if reflex and self._reactions.start(fault.entity, reflex, fault.part, self.settings.burst_strength):
            culprit = fault.instigator if fault.instigator in self.ctx.entities else None
            self._supervisor.open_loss(fault.entity, reflex, culprit)

    def _check_abilities(self, entity: str) -> None:
        if entity in self._fleet.table:
            able = self._fleet.table[entity].capability
            if min(able.propel, able.steer) < MIN_USABLE_SHARE:
                self._supervisor.open_loss(entity, "power" if able.propel < MIN_USABLE_SHARE else "steering")

    def _on_killed(self, killed: CombatKilled) -> None:
        if vehicle := self._fleet.driven_by(killed.target):
            killer = killed.source if killed.source in self.ctx.entities else None
            self._recovery.fail_driver(vehicle, source=killer)

    def _on_destroyed(self, wreck: Destroyed) -> None:
        if wreck.entity in self._fleet.table and self._fleet.table[wreck.entity].vitals.wrecked:
            self._reset(wreck.entity, ReactionExit("failure", "wrecked"), "irreversible")

    def _on_presence(self, change: PresenceChanged) -> None:
        if change.entity in self._fleet.table and change.presence == "distant":
            self._supervisor.suspend(change.entity)
        elif change.entity in self._fleet.table and change.presence == "near":
            self._supervisor.resume(change.entity)

    def _on_respawned(self, back: Respawned) -> None:
        if back.entity in self._fleet.table:
            self._reset(back.entity, ReactionExit("failure", "respawned"), "entity_left")

    def _reset(self, entity: str, ending: ReactionExit, cause: contract.Cause) -> None:
        """What went wrong in one life, a failed driver included, does not carry into the next."""
        loss = self._state.losses.get(entity)
        self._supervisor.close(entity, ending, cause)
        if loss is not None and loss.needs_driver:
            self._claims.clear_revocations(entity)


def _words(names: list[str]) -> str:
    return ", ".join(name.replace("_", " ") for name in names)
