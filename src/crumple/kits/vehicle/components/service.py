"""The service `vehicle.components`."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

from crumple.core import checks
from crumple.core.context import Context
from crumple.core.dispatch import command
from crumple.core.errors import CrumpleError, Refused, quote
from crumple.core.kit import Service
from crumple.core.schema import parse
from crumple.core.verbs import verb
from crumple.kits.vehicle.components.anatomy import PartSpec
from crumple.kits.vehicle.components.contract import Changed, PartReport
from crumple.kits.vehicle.components.guards import Guards
from crumple.kits.vehicle.components.settings import Guard
from crumple.kits.vehicle.components.state import SOUND, Part, PartBlame, PartStates
from crumple.kits.vehicle.components.system import PartSystem
from crumple.kits.vehicle.core import Hit


class Parts(Service):
    """A part is named in any letter case, and a wheel may be given by its index instead."""

    name = "vehicle.components"

    def __init__(self, ctx: Context, system: PartSystem, guards: Guards) -> None:
        super().__init__(ctx)
        self._system, self._guards, self._health = system, guards, system.health

    # Reading.

    def parts(self, entity: str) -> list[PartReport]:
        return [self._report(entity, spec) for spec in self._system.layout(entity).specs]

    def part(self, entity: str, part: str | int) -> PartReport:
        return self._report(entity, self._spec(entity, part))

    def owners(self, entity: str) -> dict[str, str]:
        """The owner of each part."""
        return dict(self._system.layout(entity).owners)

    def faults(self, entity: str) -> dict[str, str]:
        """The state of each part that is not sound."""
        self._system.fleet.table.index(entity)
        return {name: part.state for name, part in self._system.faults(entity).items()}

    def healths(self, entity: str) -> dict[str, float]:
        """The share that is left of each part that has lost any."""
        return {
            name: part.health for name, part in self._part_states(entity).parts.items() if part.health < 1
        }

    def fuel(self, entity: str) -> float:
        """The share of its fuel that leaks and fires have left."""
        return self._part_states(entity).fuel

    def revision(self, entity: str) -> int:
        """The revision of its last `vehicle.changed`."""
        return self._part_states(entity).revision

    def guard_of(self, entity: str) -> Guard:
        self._system.fleet.table.index(entity)
        return Guard.model_validate(self._system.state.guards.get(entity, {}))

    # Commands.

    @command
    def damage_part(
        self,
        entity: str,
        part: str | int,
        amount: float,
        source: str | None = None,
        *,
        kind: str = "script",
        context: str | None = None,
    ) -> bool:
        """Take a share of one part's health, and none of the vehicle's. Says whether it was admitted."""
        spec, share = self._spec(entity, part), checks.number(amount, "amount", 0, 1)
        if (blame := self._admit(entity, source, kind, context)) is not None:
            with self._system.changing(entity, blame) as change:
                change.hurt(spec, share)
        return blame is not None

    @verb("break_part")
    def inject(
        self,
        entity: str,
        part: str | int,
        state: str | None = None,
        source: str | None = None,
        *,
        kind: str = "script",
        context: str | None = None,
    ) -> bool:
        """Give a part a fault: by default the worst that a hit can. Says whether it now has it."""
        spec = self._spec(entity, part)
        owner = self._system.owner(spec)
        fault = owner.state_at(0.0) if state is None else state
        checks.choice(fault, f"fault of {spec.name}", owner.ladder().states)
        if (blame := self._admit(entity, source, kind, context)) is not None:
            with self._system.changing(entity, blame) as change:
                change.worsen(spec, fault)
        return self.faults(entity).get(spec.name) == fault

    @command
    def burst(self, entity: str, wheel: str | int, source: str | None = None) -> bool:
        """Burst a tyre. A car's wheels are 0 to 3: front left, front right, rear left, rear right."""
        spec = self._spec(entity, wheel)
        checks.choice(spec.name, "wheel", self._system.layout(entity).wheels)
        return self.inject(entity, spec.name, None, source)

    @verb("repair_part")
    def repair(self, entity: str, part: str | int | None = None, amount: float = 1.0) -> float:
        """Restore a share of one part, or of each. The vehicle's health is left alone. Returns the total."""
        specs = self._system.layout(entity).specs if part is None else [self._spec(entity, part)]
        share = checks.number(amount, "amount", 0, 1)
        if self._health.destroyed(entity):
            raise Refused(f"{entity!r} is a wreck. Repair it as a whole, with vehicle.damage.", "wrecked")
        if not self._ctx.authority:
            return 0.0
        with self._system.changing(entity, PartBlame("repair")) as change:
            return sum(change.repair(spec, share) for spec in specs)

    @command
    def guard(self, entity: str, /, **rules: Any) -> None:
        """Change what a vehicle refuses: immune, kinds, sources, team, context or states."""
        self._system.fleet.table.index(entity)
        self._guards.store(entity, parse(Guard, rules, "guard", "rule").given())

    @command
    def replicate(self, record: Changed | Mapping[str, Any], entity: str | None = None) -> bool:
        """Apply another world's `vehicle.changed`, as a client does. Says False if it is out of date."""
        changed = parse(Changed, record.to_json() if isinstance(record, Changed) else record, "record", "key")
        vehicle = changed.entity if entity is None else entity
        received = {self._spec(vehicle, one.part): one for one in (*changed.unchanged, *changed.parts)}
        for spec, one in received.items():
            checks.choice(
                one.state, f"state of {spec.name}", (SOUND, *self._system.owner(spec).ladder().states)
            )
        states = [
            (one, parse(one.record, changed.state[one.name], f"record.state[{one.name!r}]", "key"))
            for one in self._system.replicators(vehicle)
            if one.name in changed.state
        ]
        for replicator, state in states:
            replicator.check(vehicle, state)
        if changed.revision <= self.revision(vehicle):
            return False
        source, instigator = (
            one if one in self._ctx.entities else None for one in (changed.source, changed.instigator)
        )
        with self._system.changing(vehicle, PartBlame(changed.cause, source, instigator)) as change:
            change.revision = change.part_states.revision = changed.revision
            change.part_states.fuel, change.relayed, change.forced = changed.fuel, changed.state, True
            for part in change.part_states.parts.values():
                part.health, part.state = 1.0, SOUND
            for spec, one in received.items():
                change.part(spec).health, change.part(spec).state = one.health, one.state
            dies = changed.health <= 0.0 and not self._health.destroyed(vehicle)
            self._health.start_with(vehicle, changed.health, changed.max_health)
        if dies:
            self._health.end_life(Hit(vehicle, 0.0, changed.cause, source=source, instigator=instigator))
        self._system.resume(vehicle)
        for replicator, state in states:
            replicator.apply(vehicle, state)
        return True

    def _part_states(self, entity: str) -> PartStates:
        self._system.fleet.table.index(entity)
        return self._system.state.vehicles.get(entity) or PartStates()

    def _spec(self, entity: str, part: str | int) -> PartSpec:
        layout = self._system.layout(entity)
        if isinstance(part, str):
            return layout[part]
        if (
            isinstance(part, bool)
            or not isinstance(part, Integral)
            or not 0 <= int(part) < len(layout.wheels)
        ):
            choices = ", ".join(f"{index} ({name})" for index, name in enumerate(layout.wheels)) or "none"
            raise CrumpleError(f"Unknown wheel index {quote(part)}. The wheels of {entity!r} are: {choices}.")
        return layout[layout.wheels[int(part)]]

    def _admit(self, entity: str, source: str | None, kind: str, context: str | None) -> PartBlame | None:
        if source is not None:
            self._ctx.entities.check(source)
        hit = Hit(entity, 0.0, checks.word(kind, "kind", "spikes"), source=source, instigator=source)
        hit.context = "" if context is None else checks.word(context, "context", "heist")
        return PartBlame(kind, source, source) if self._health.admits_part_damage(hit) else None

    def _report(self, entity: str, spec: PartSpec) -> PartReport:
        part = self._part_states(entity).parts.get(spec.name) or Part()
        lifecycle, blame = part.lifecycle, part.blame
        if lifecycle in ("established", "escalated", "repaired") and self._ctx.tick > part.changed_tick:
            lifecycle = "maintained"
        return PartReport(
            name=spec.name,
            owner=spec.owner,
            node=spec.node,
            at=spec.centre,
            health=part.health,
            state=part.state,
            states=list(self._system.owner(spec).ladder().states),
            lifecycle=lifecycle,
            since=part.since_tick / self._ctx.hz if blame else None,
            cause=blame.cause if blame else None,
            source=blame.source if blame else None,
            instigator=blame.instigator if blame else None,
        )
