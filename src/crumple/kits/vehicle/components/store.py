"""The stored state of every vehicle's parts, with look-ups of their layouts, owners and faults."""

from typing import Any

from crumple.core.context import Context
from crumple.core.errors import CrumpleError
from crumple.kits.vehicle.components.anatomy import Anatomy, Layout, PartSpec
from crumple.kits.vehicle.components.owners import PartOwner
from crumple.kits.vehicle.components.state import SOUND, ComponentsState, Part
from crumple.kits.vehicle.components.watcher import PartWatcher
from crumple.kits.vehicle.core import Capabilities, Fleet, Health, Replicator
from crumple.physics import Bodies

_NO_PARTS = Layout([])


class PartStore:
    def __init__(self, ctx: Context) -> None:
        self.ctx = ctx
        self.state = ctx.state(ComponentsState)
        self.fleet, self.health, self.bodies = (
            ctx.service(Fleet),
            ctx.service(Health),
            ctx.service(Bodies).table,
        )
        self._capabilities = ctx.service(Capabilities)
        self._anatomies = ctx.contributions(Anatomy)
        self._owners = ctx.contributions(PartOwner)
        self.watchers = ctx.contributions(PartWatcher)
        self._replicators: list[Replicator[Any]] = ctx.contributions(Replicator)

    def layout(self, vehicle: str) -> Layout:
        anatomy = self._anatomy(vehicle)
        return anatomy.layout(vehicle) if anatomy else _NO_PARTS

    def owner(self, spec: PartSpec) -> PartOwner[Any]:
        for owner in self._owners:
            if owner.name == spec.owner:
                return owner
        raise CrumpleError(
            f"The part {spec.name!r} names the owner {spec.owner!r}, which no kit contributes."
        )

    def faults(self, vehicle: str) -> dict[str, Part]:
        part_states = self.state.vehicles.get(vehicle)
        return (
            {name: part for name, part in part_states.parts.items() if part.state != SOUND}
            if part_states
            else {}
        )

    def replicators(self, vehicle: str) -> list[Replicator[Any]]:
        """In the order in which they are applied."""
        return sorted((one for one in self._replicators if one.covers(vehicle)), key=lambda one: one.order)

    def assess(self, vehicle: str) -> None:
        """Have the vehicle's type interpret its faults, and pass that on as capability."""
        anatomy, faults = self._anatomy(vehicle), self.faults(vehicle)
        if anatomy is None:
            return
        assessment, layout = anatomy.interpret(vehicle, faults), anatomy.layout(vehicle)
        if not self.health.destroyed(vehicle):
            for name, part in faults.items():
                owner = self.owner(layout[name])
                assessment.worsening |= part.state in owner.worsens_in
                if hazard := owner.hazards.get(part.state):
                    assessment.hazards.append(hazard)
        worsening = self.state.worsening
        if assessment.worsening != (vehicle in worsening):
            (worsening.append if assessment.worsening else worsening.remove)(vehicle)
        self._capabilities.report(vehicle, self.ctx.kit_id, assessment if faults else None)

    def _anatomy(self, vehicle: str) -> Anatomy | None:
        kind = self.fleet.type_of(vehicle).name
        return next((anatomy for anatomy in self._anatomies if anatomy.type_name == kind), None)
