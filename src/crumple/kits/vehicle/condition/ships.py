"""The node provider for a ship's interior, and the source of its teams' jobs."""

from crumple.core.context import Context
from crumple.kits.ship.internals import Foreman, Internals, Job, node_id
from crumple.kits.vehicle.condition.book import Book
from crumple.kits.vehicle.condition.contract import WORN, split
from crumple.kits.vehicle.condition.ledger import Ledger

_FALLS_ON = {
    "beam_hit": ("beam", "weapon"),
    "tube_shot": ("torpedo", "weapon"),
    "shield_hit": ("", "shield"),
    "impulse_minute": ("impulse", "engine"),
    "warp_minute": ("warp", "engine"),
}
"""For each source, the coefficient whose nodes it wears, or failing those, the system."""


class ShipNodes(Foreman):
    def __init__(self, ctx: Context, ledger: Ledger, book: Book) -> None:
        self._ctx, self._ledger, self._book = ctx, ledger, book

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
        if source not in _FALLS_ON or (internals := self._aboard(entity)) is None:
            return []
        deck, (coefficient, system) = internals.deck(entity), _FALLS_ON[source]
        return [node_id(entity, cell) for cell in deck.serving.get(coefficient) or deck.systems[system]]

    def reweigh(self, entity: str) -> None:
        if internals := self._aboard(entity):
            internals.reweigh(entity)

    # Callbacks from `ship.internals`.

    def weight(self, node: str) -> float:
        return self._ledger.weight(self._ledger.intact_tier(node))

    def roles(self, node: str) -> tuple[str, ...]:
        return (WORN,) if self._ledger.intact_tier(node) == "worn" and not self.is_broken(node) else ()

    def next_job(self, team: str, current: Job | None) -> Job | None:
        node = self._book.choose(team, current.node if current else None)
        order = self._book.get(node) if node else None
        return Job(node, order.kind) if node and order else None

    def wants_dockyard(self, ship: str) -> list[str]:
        if ship not in self._ledger.state.by_entity:
            return []
        return [node for node in self.nodes(ship) if self._ledger.needs_restoring(node)]

    def broken(self, node: str) -> None:
        self._ledger.broke(node)

    def repaired(self, node: str, by: str) -> None:
        self._ledger.mended(node, fully=by == "dock")

    def overhauled(self, node: str) -> None:
        self._ledger.restore(node)

    def maintained(self, node: str, team: str) -> None:
        self._ledger.maintain(node)

    def team_lost(self, team: str) -> None:
        for node in self._book.of(split(team)[0]):
            self._book.release(node, team, "orphaned")

    def renewed(self, ship: str) -> None:
        self._book.close_all(ship, "orphaned")
        self._ledger.renew(ship)

    def alert(self, entity: str) -> None:
        """Have its teams look at their orders again."""
        if internals := self._aboard(entity):
            internals.rethink(entity)

    def _aboard(self, entity: str) -> Internals | None:
        internals = self._ctx.find(Internals)
        return internals if internals is not None and entity in internals else None
