"""The node provider for a ship's interior, and the source of its teams' jobs."""

from crumple.core.context import Context
from crumple.kits.ship.internals import Foreman, Internals, TeamJob, node_id
from crumple.kits.vehicle.condition.contract import WORN, split
from crumple.kits.vehicle.condition.order_store import OrderStore
from crumple.kits.vehicle.condition.wear import WearModel

_AFFECTED_BY_SOURCE = {
    "beam_hit": ("beam", "weapon"),
    "tube_shot": ("torpedo", "weapon"),
    "shield_hit": ("", "shield"),
    "impulse_minute": ("impulse", "engine"),
    "warp_minute": ("warp", "engine"),
}
"""For each source, the coefficient whose nodes it wears, or failing those, the system."""


class ShipNodes(Foreman):
    def __init__(self, ctx: Context, model: WearModel, order_store: OrderStore) -> None:
        self._ctx, self._model, self._order_store = ctx, model, order_store

    # NodeProvider.

    def nodes(self, entity: str) -> list[str]:
        internals = self._aboard(entity)
        return internals.nodes(entity) if internals else []

    def find(self, node: str) -> str | None:
        internals = self._ctx.find(Internals)
        return node if internals and internals.has_node(node) else None

    def wears(self, node: str) -> bool:
        return True

    def is_broken(self, node: str) -> bool:
        return self._ctx.service(Internals).is_damaged(node)

    def worn_by(self, entity: str, source: str) -> list[str]:
        if source not in _AFFECTED_BY_SOURCE or (internals := self._aboard(entity)) is None:
            return []
        deck, (coefficient, system) = internals.deck(entity), _AFFECTED_BY_SOURCE[source]
        cells = deck.serving.get(coefficient) or deck.systems[system]
        return [node_id(entity, cell) for cell in internals.intact(entity, cells)]

    def update_weights(self, entity: str) -> None:
        if internals := self._aboard(entity):
            internals.update_weights(entity)

    # Callbacks from `ship.internals`.

    def weight(self, node: str) -> float:
        return self._model.weight(self._model.intact_tier(node))

    def roles(self, node: str) -> tuple[str, ...]:
        return (WORN,) if self._model.intact_tier(node) == "worn" and not self.is_broken(node) else ()

    def next_job(self, team: str, current: TeamJob | None) -> TeamJob | None:
        node = self._order_store.choose(team, current.node if current else None)
        order = self._order_store.get(node) if node else None
        return TeamJob(node, order.kind) if node and order else None

    def wants_dockyard(self, ship: str) -> list[str]:
        if ship not in self._model.state.by_entity:
            return []
        return [node for node in self.nodes(ship) if self._model.needs_restoring(node)]

    def broken(self, node: str) -> None:
        self._model.on_broken(node)

    def repaired(self, node: str, by: str) -> None:
        self._model.on_repaired(node, fully=by == "dock")

    def overhauled(self, node: str) -> None:
        self._model.restore(node)

    def maintained(self, node: str, team: str) -> None:
        self._model.maintain(node)

    def team_lost(self, team: str) -> None:
        for node in self._order_store.of(split(team)[0]):
            self._order_store.release(node, team, "orphaned")

    def renewed(self, ship: str) -> None:
        self._order_store.close_all(ship, "orphaned")
        self._model.renew(ship)

    def alert(self, entity: str) -> None:
        """Have its teams look at their orders again."""
        if internals := self._aboard(entity):
            internals.update_teams(entity)

    def _aboard(self, entity: str) -> Internals | None:
        internals = self._ctx.find(Internals)
        return internals if internals is not None and entity in internals else None
