"""A transaction on one vehicle's parts: a snapshot before, any number of edits, and one comparison after."""

from dataclasses import replace
from typing import Any

from crumple.kits.vehicle.components.anatomy import PartSpec
from crumple.kits.vehicle.components.contract import (
    Changed,
    Fault,
    FaultHook,
    Lifecycle,
    PartChange,
    PartDamageHook,
    PartRepairHook,
)
from crumple.kits.vehicle.components.state import SOUND, Part, PartBlame, PartStates
from crumple.kits.vehicle.components.store import PartStore

_EPSILON = 1e-9
_UNTOUCHED = (1.0, SOUND)
_MAX_FAULTY_HEALTH = 1.0 - 1e-6
"""The most health that a faulty part has, so that a repair has something to restore."""


class PartTransaction:
    def __init__(
        self, store: PartStore, vehicle: str, blame: PartBlame, health_before: float | None = None
    ) -> None:
        self._store, self._ctx = store, store.ctx
        self.vehicle, self.blame, self.tick = vehicle, blame, store.ctx.tick
        self.layout = store.layout(vehicle)
        self.part_states = store.state.vehicles.setdefault(vehicle, PartStates())
        self._before = {name: (part.health, part.state) for name, part in self.part_states.parts.items()}
        self._health_before = store.health.health(vehicle) if health_before is None else health_before
        self.revision = self.part_states.revision + store.ctx.authority
        """The revision of its record. Only a world with authority counts them."""
        self.relayed: dict[str, dict[str, Any]] | None = None
        """The `state` of the record that is being replicated, which this world's record passes on."""
        self.forced = False
        """It is recorded even if neither health nor a part changed."""
        self.fatal = False
        """An owner asks for a wreck. Only the lifecycle's owner, `vehicle.core`, makes one."""
        self.burns: list[tuple[float, PartBlame]] = []
        """Shares of the vehicle's health that fires ask to take."""

    # What owners may ask.

    def seconds_since(self, tick: int) -> float:
        return (self.tick - tick) / self._ctx.hz

    def speed(self) -> float:
        return self._store.fleet.ground_speed(self.vehicle)

    def throttle(self) -> float:
        return abs(self._store.fleet.table[self.vehicle].control.command.throttle)

    def state_before(self, spec: PartSpec) -> str:
        return self._before.get(spec.name, _UNTOUCHED)[1]

    def part(self, spec: PartSpec) -> Part:
        parts = self.part_states.parts
        return parts.get(spec.name) or parts.setdefault(spec.name, Part())

    # Edits.

    def hurt(self, spec: PartSpec, amount: float) -> None:
        part, owner = self.part(spec), self._store.owner(spec)
        if amount > 0.0 and part.health > 0.0 and self._ctx.tapped(PartDamageHook):
            question = PartDamageHook(
                vehicle=self.vehicle,
                part=spec.name,
                owner=spec.owner,
                amount=amount,
                health=part.health,
                kind=self.blame.cause,
                source=self.blame.source,
            )
            amount = 0.0 if self._ctx.ask(question).cancelled else question.amount
        if amount > 0.0:
            part.health = 0.0 if part.health - amount < _EPSILON else part.health - amount
            if (state := owner.state_at(part.health)) != part.state:
                self.worsen(spec, owner.admit(self, state))

    def worsen(self, spec: PartSpec, state: str) -> None:
        """Put a part into a state, if that is worse than its own and no hook objects."""
        part, owner = self.part(spec), self._store.owner(spec)
        if owner.rank(state) <= owner.rank(part.state):
            return
        question = FaultHook(
            vehicle=self.vehicle,
            part=spec.name,
            owner=spec.owner,
            state=state,
            previous=part.state,
            source=self.blame.source,
        )
        if not self._ctx.ask(question).cancelled:
            part.state, part.progress = state, 0.0
            part.health = min(part.health, owner.ladder().threshold(state) or 0.0, _MAX_FAULTY_HEALTH)
            owner.entered(self, state)

    def repair(self, spec: PartSpec, amount: float, *, ask: bool = True) -> float:
        """Returns the share of its health that the part got back."""
        part, owner = self.part(spec), self._store.owner(spec)
        amount = min(amount, 1.0 - part.health)
        if amount > 0.0 and ask:
            question = PartRepairHook(
                vehicle=self.vehicle, part=spec.name, owner=spec.owner, health=part.health, restored=amount
            )
            amount = 0.0 if self._ctx.ask(question).cancelled else min(question.restored, 1.0 - part.health)
        if amount <= 0.0:
            return 0.0
        part.health = 1.0 if part.health + amount > 1.0 - _EPSILON else part.health + amount
        part.state = owner.repaired_to(part)
        part.progress = 0.0
        owner.mended(self, part)
        return amount

    # The comparison.

    def commit(self, *, routine: bool = False) -> None:
        """Raise each consequence once. A routine change is recorded only if some part's state changed."""
        changes, reassess = [], False
        for name, part in list(self.part_states.parts.items()):
            health, state = self._before.get(name, _UNTOUCHED)
            if (part.health, part.state) != (health, state):
                changes.append(PartChange(part=name, health=part.health, state=part.state, previous=state))
                reassess |= part.state != SOUND or state != SOUND
            if part.state != state:
                self._note_fault(self.layout[name], part, state)
                routine = False
            if (part.health, part.state) == _UNTOUCHED:
                del self.part_states.parts[name]
        health_now = self._store.health.health(self.vehicle)
        if self.forced or (not routine and (changes or health_now != self._health_before)):
            self._record(changes, health_now)
        if reassess:
            self._store.assess(self.vehicle)

    def _note_fault(self, spec: PartSpec, part: Part, previous: str) -> None:
        owner = self._store.owner(spec)
        lifecycle: Lifecycle = "repaired"
        if owner.rank(part.state) > owner.rank(previous):
            lifecycle = "established" if previous == SOUND else "escalated"
            # Whoever caused a fault stays to blame when it worsens over time.
            if part.blame is None or self.blame.instigator is not None:
                part.blame = replace(self.blame)
        if previous == SOUND:
            part.since_tick = self.tick
        blame = part.blame or self.blame
        self._ctx.emit(
            Fault(
                entity=self.vehicle,
                part=spec.name,
                owner=spec.owner,
                state=part.state,
                previous=previous,
                lifecycle=lifecycle,
                cause=self.blame.cause,
                source=blame.source,
                instigator=blame.instigator,
            )
        )
        part.lifecycle, part.changed_tick = lifecycle, self.tick
        if part.state == SOUND:
            part.lifecycle = part.blame = None
        for watcher in self._store.watchers:
            watcher.changed(self.vehicle, spec.name, part.state, previous, self.blame.cause)

    def _record(self, changes: list[PartChange], health: float) -> None:
        self.part_states.revision, self.part_states.wreck_recorded = self.revision, health <= 0.0
        if not self._ctx.heard(Changed):
            return
        changed = {change.part for change in changes}
        self._ctx.emit(
            Changed(
                entity=self.vehicle,
                revision=self.part_states.revision,
                cause=self.blame.cause,
                source=self.blame.source,
                instigator=self.blame.instigator,
                health=health,
                previous_health=self._health_before,
                fuel=self.part_states.fuel,
                parts=changes,
                unchanged=[
                    PartChange(part=name, health=part.health, state=part.state, previous=part.state)
                    for name, part in self.part_states.parts.items()
                    if name not in changed
                ],
                max_health=self._store.health.max_health(self.vehicle),
                state=self._captured() if self.relayed is None else self.relayed,
            )
        )

    def _captured(self) -> dict[str, dict[str, Any]]:
        return {
            one.name: one.capture(self.vehicle).to_json() for one in self._store.replicators(self.vehicle)
        }
