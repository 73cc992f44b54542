"""Registration of `vehicle.components`."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from crumple.core.errors import CrumpleError
from crumple.core.explanation import listed
from crumple.core.kit import Kit
from crumple.core.schedule import Phase
from crumple.kits.vehicle.components import contract
from crumple.kits.vehicle.components.guards import Guards
from crumple.kits.vehicle.components.labels import fault_label, part_label
from crumple.kits.vehicle.components.owners import OWNERS, PartOwner
from crumple.kits.vehicle.components.service import Parts
from crumple.kits.vehicle.components.settings import ComponentsSettings, Guard
from crumple.kits.vehicle.components.system import PartSystem
from crumple.kits.vehicle.core import DamageFilter, DamageListener
from crumple.kits.world.spawn import Component

_GUARD = "damage_guard"
_TRIM = ("body", "glass", "light")
"""The owners of parts that do not change how a vehicle drives."""
_MAX_TRIM_NAMED = 3


class ComponentsKit(Kit):
    """Bodywork, engine, fuel, wheels, glass and lights that break one by one, and change how it drives."""

    id = "vehicle.components"
    requires = ("game.engine", "vehicle.core", "vehicle.drive")
    after = ("vehicle.damage",)
    events = (contract.Changed, contract.Fault)
    hooks = (contract.PartDamageHook, contract.FaultHook, contract.PartRepairHook)
    settings: ComponentsSettings

    def wire(self) -> None:
        ctx = self.ctx
        system = self._system = PartSystem(self)
        guards = self._guards = Guards(self, system.state)
        parts = self._parts = ctx.provide(Parts(ctx, system, guards))
        for name, owner in OWNERS.items():
            ctx.contribute(PartOwner, owner(name, partial(self._ladder, name)))
        ctx.contribute(DamageListener, system)
        ctx.contribute(DamageFilter, DamageFilter(guards.refusal))
        ctx.contribute(Component, Component(_GUARD, Guard, self._apply, only_for="vehicle"))
        ctx.each_tick(Phase.DAMAGE, system.maintain)
        system.fleet.variable(ctx, "vehicle.faults", parts.faults, "The state of each part that is not sound")
        system.fleet.variable(ctx, "vehicle.fuel", parts.fuel, "The share that leaks and fires have left")

    def check(self) -> None:
        names = [owner.name for owner in self.ctx.contributions(PartOwner)]
        if twice := [name for name in names if names.count(name) > 1]:
            kits = " and ".join(self.ctx.contributors(PartOwner, lambda owner: owner.name == twice[0]))
            raise CrumpleError(f"{kits} each contribute a PartOwner named {twice[0]!r}. Rename one of them.")

    def start(self) -> None:
        for vehicle in self._system.fleet.table:
            if given := self.ctx.entities[vehicle].components.get(_GUARD):
                self._apply(vehicle, Guard.model_validate(given))

    def stop(self) -> None:
        for watcher in self._system.watchers:
            watcher.stopping()
        for vehicle in list(self._system.state.vehicles):
            del self._system.state.vehicles[vehicle]
            self._system.assess(vehicle)

    def forget(self, entity: str) -> None:
        self._system.forget(entity)
        self._guards.forget(entity)

    def explain(self, entity: str) -> Mapping[str, Any]:
        if entity not in self._system.fleet.table:
            return {}
        faults = self._parts.faults(entity)
        owners = self._parts.owners(entity) if faults else {}
        trim = [part for part in faults if owners[part] in _TRIM]
        working = [part for part in faults if part not in trim]
        named = working if len(trim) > _MAX_TRIM_NAMED else working + trim
        found = [fault_label(part, faults[part]) for part in named]
        if len(named) < len(faults):
            found.append(f"damage to {len(trim)} panels, windows and lights")
        needs_repair = working and not self._system.fleet.table[entity].vitals.wrecked
        return {
            "damage": {"partsOwner": self.id, "faults": faults, "fuel": self._parts.fuel(entity)},
            "diagnosis": {"damageOwner": f"vehicle.core, with parts kept by {self.id}"},
            "notes": [f"Faults: {listed(found)}."] if faults else [],
            "advice": [f"Repair the {listed([part_label(part) for part in working])}."]
            if needs_repair
            else [],
        }

    def _ladder(self, owner: str) -> Any:
        return getattr(self.settings, owner)

    def _apply(self, entity: str, guard: Guard) -> None:
        self._guards.store(entity, guard.given())
