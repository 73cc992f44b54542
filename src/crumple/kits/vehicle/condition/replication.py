"""Wear in `vehicle.changed`."""

from crumple.core.context import Context
from crumple.core.record import Record
from crumple.kits.vehicle.components import Share
from crumple.kits.vehicle.condition.contract import node_of, split
from crumple.kits.vehicle.condition.wear import EntityWear, WearModel
from crumple.kits.vehicle.core import Replicator


class WearRecord(Record):
    nodes: dict[str, Share]
    """By the node's name without its vehicle's id, which may differ between worlds."""
    rest: Share | None
    """The wear of all other nodes, or None while they are untouched."""


class WearReplicator(Replicator[WearRecord]):
    record = WearRecord

    def __init__(self, ctx: Context, model: WearModel) -> None:
        self.name, self._model = ctx.kit_id, model

    def capture(self, vehicle: str) -> WearRecord:
        entity_wear = self._model.state.by_entity.get(vehicle) or EntityWear()
        return WearRecord(
            nodes={split(node)[1]: wear for node, wear in entity_wear.own.items()}, rest=entity_wear.rest
        )

    def apply(self, vehicle: str, state: WearRecord) -> None:
        nodes = {node_of(vehicle, name): wear for name, wear in state.nodes.items()}
        # A world without ship.internals has none of a ship's rooms.
        known = {node: wear for node, wear in nodes.items() if self._model.exists(node)}
        self._model.replace(vehicle, EntityWear(known, state.rest))
