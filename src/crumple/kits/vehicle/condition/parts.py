"""The node provider for a vehicle's parts. Their weights scale how it drives."""

from crumple.core.context import Context
from crumple.kits.vehicle.components import SOUND, Parts, PartWatcher
from crumple.kits.vehicle.condition.contract import node_of, split
from crumple.kits.vehicle.condition.settings import Stat
from crumple.kits.vehicle.condition.wear import WearModel
from crumple.kits.vehicle.core import MIN_FACTOR, Drive, Fleet

_KEY = "condition"
"""The key of this kit's modifiers."""
_AFFECTED_BY_SOURCE: dict[str, tuple[Stat, ...]] = {
    "engine_minute": ("acceleration", "topSpeed"),
    "brake_minute": ("brake",),
    "wheel_km": ("grip",),
    "part_hit": ("acceleration", "topSpeed", "brake", "grip", "steer"),
}
"""For each source, the parts that it wears, by what they act on."""


class VehicleParts(PartWatcher):
    def __init__(self, ctx: Context, model: WearModel) -> None:
        self._ctx, self._model = ctx, model
        self._fleet, self._drive = ctx.service(Fleet), ctx.service(Drive)

    # NodeProvider.

    def nodes(self, entity: str) -> list[str]:
        return list(self._stats(entity))

    def find(self, node: str) -> str | None:
        vehicle, part = split(node)
        return node_of(vehicle, part.lower()) if part.lower() in self._owners(vehicle) else None

    def wears(self, node: str) -> bool:
        vehicle, part = split(node)
        return bool(self._model.settings().effects.get(self._owners(vehicle)[part]))

    def is_broken(self, node: str) -> bool:
        vehicle, part = split(node)
        return part in self._ctx.service(Parts).faults(vehicle)

    def worn_by(self, entity: str, source: str) -> list[str]:
        wanted = _AFFECTED_BY_SOURCE.get(source, ())
        nodes = [node for node, stats in self._stats(entity).items() if any(one in wanted for one in stats)]
        return [node for node in nodes if not self.is_broken(node)]

    def update_weights(self, entity: str) -> None:
        if self._owners(entity):
            self._drive.set_modifiers(entity, self.factors(entity), key=_KEY)

    def factors(self, entity: str) -> dict[str, float]:
        model, weights = self._model, dict[str, list[float]]()
        for node, stats in self._stats(entity).items():
            # `vehicle.components` already applies a fault's penalty. Wear adds to that, and tuning is lost.
            weight = model.weight(model.intact_tier(node))
            for stat in stats:
                weights.setdefault(stat, []).append(min(weight, 1.0) if self.is_broken(node) else weight)
        return {stat: max(MIN_FACTOR, sum(each) / len(each)) for stat, each in weights.items()}

    # PartWatcher.

    def changed(self, vehicle: str, part: str, state: str, previous: str, cause: str) -> None:
        model, node = self._model, node_of(vehicle, part)
        if previous == SOUND:
            model.on_broken(node)
        elif state == SOUND:
            model.on_repaired(node, fully=model.in_workshop or cause == "respawn")
        if vehicle in model.state.by_entity:
            self.update_weights(vehicle)

    def stopping(self) -> None:
        for vehicle in [one for one in self._model.state.by_entity if self._owners(one)]:
            self._model.renew(vehicle)
            self._drive.set_modifiers(vehicle, key=_KEY)

    def _owners(self, entity: str) -> dict[str, str]:
        parts = self._ctx.find(Parts)
        return parts.owners(entity) if parts and entity in self._fleet.table else {}

    def _stats(self, entity: str) -> dict[str, list[Stat]]:
        effects = self._model.settings().effects
        return {
            node_of(entity, part): effects[owner]
            for part, owner in self._owners(entity).items()
            if effects.get(owner)
        }
