"""Wear in `vehicle.changed`."""

from crumple.core.context import Context
from crumple.core.record import Record
from crumple.kits.vehicle.components import Share
from crumple.kits.vehicle.condition.contract import node_of, split
from crumple.kits.vehicle.condition.ledger import Ledger, Sheet
from crumple.kits.vehicle.core import Replicator


class WearRecord(Record):
    nodes: dict[str, Share]
    """By the node's name without its vehicle's id, which may differ between worlds."""
    rest: Share | None
    """The wear of all other nodes, or None while they are untouched."""


class WearReplicator(Replicator[WearRecord]):
    record = WearRecord

    def __init__(self, ctx: Context, ledger: Ledger) -> None:
        self.name, self._ledger = ctx.kit_id, ledger

    def capture(self, vehicle: str) -> WearRecord:
        sheet = self._ledger.state.by_entity.get(vehicle) or Sheet()
        return WearRecord(nodes={split(node)[1]: wear for node, wear in sheet.own.items()}, rest=sheet.rest)

    def apply(self, vehicle: str, state: WearRecord) -> None:
        nodes = {node_of(vehicle, name): wear for name, wear in state.nodes.items()}
        # A world without ship.internals has none of a ship's rooms.
        known = {node: wear for node, wear in nodes.items() if self._ledger.exists(node)}
        self._ledger.replace(vehicle, Sheet(known, state.rest))
