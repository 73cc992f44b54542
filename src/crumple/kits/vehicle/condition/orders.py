"""The service `vehicle.orders`."""

from dataclasses import replace
from typing import get_args

from crumple.core import checks
from crumple.core.context import Context
from crumple.core.errors import CrumpleError, Refused
from crumple.core.kit import Service
from crumple.core.verbs import verb
from crumple.kits.ship.internals import Internals
from crumple.kits.vehicle.condition.contract import PRIORITIES, WORK_ORDER, OrderKind, WorkOrder, split
from crumple.kits.vehicle.condition.order_store import DEFAULT_PRIORITY, OrderStore, StoredOrder
from crumple.kits.vehicle.condition.wear import WearModel

_MAX_PRIORITY = 1000


def _priority(given: int | str) -> int:
    if isinstance(given, str):
        return PRIORITIES[checks.choice(given, "priority", PRIORITIES)]
    return checks.whole(given, "priority", 0, _MAX_PRIORITY)


class WorkOrders(Service):
    """A node has at most one order, with any number of teams."""

    name = "vehicle.orders"

    def __init__(self, ctx: Context, model: WearModel, order_store: OrderStore) -> None:
        super().__init__(ctx)
        self._model, self._order_store = model, order_store

    @verb("work_order_kind_wanted")
    def work_order_kind_wanted(self, node: str) -> OrderKind | None:
        """What a node would accept: "repair", "maintain", or nothing if it is already tuned."""
        found = self._model.resolve(node)
        if (tier := self._model.tier(found)) == "damaged":
            return "repair"
        return "maintain" if tier != "tuned" and self._model.wears(found) else None

    @verb("work_order_add")
    def work_order_add(
        self, team: str | None, node: str, kind: str | None = None, priority: int | str | None = None
    ) -> WorkOrder | None:
        """Put a team on a node's order. With no team, the least busy goes. A tuned node gets no order."""
        node, rank = self._model.resolve(node), None if priority is None else _priority(priority)
        if team is not None:
            self._check_team(team, node)
        wanted = self.work_order_kind_wanted(node)
        if kind is not None and checks.choice(kind, "kind of order", get_args(OrderKind)) != wanted:
            wants = repr(wanted) if wanted else "no order"
            raise Refused(f"{node!r} is {self._model.tier(node)}, so it wants {wants}, not {kind!r}.", "kind")
        if wanted is None:
            return None
        order = self._order_store.get(node) or StoredOrder(wanted, DEFAULT_PRIORITY[wanted], ())
        if team is None and not order.teams:
            team = self._pick_team(node)
        teams = order.teams if team is None or team in order.teams else (*order.teams, team)
        return self._put(node, StoredOrder(wanted, order.priority if rank is None else rank, teams))

    @verb("work_order_set_priority")
    def work_order_set_priority(self, node: str, priority: int | str) -> WorkOrder:
        """Give a node's order a number, or low (10), normal (50), high (80) or critical (100)."""
        node, rank = self._model.resolve(node), _priority(priority)
        if (order := self._order_store.get(node)) is None:
            raise Refused(f"{node!r} has no order. File one with work_order_add.", "no-order")
        return self._put(node, replace(order, priority=rank))

    @verb("work_order_cancel")
    def work_order_cancel(self, node: str, team: str | None = None) -> bool:
        """End a node's order, or take one team off it. Says whether there was anything to end."""
        node = self._model.resolve(node)
        if team is not None:
            ended = self._order_store.release(node, self._known_team(team), "cancelled")
        elif ended := self._order_store.get(node) is not None:
            self._order_store.close(node, "cancelled")
        return ended

    @verb("work_order_list")
    def work_order_list(self, ship: str | None = None, team: str | None = None) -> list[WorkOrder]:
        """The open orders, highest priority first and then oldest."""
        if team is not None:
            self._known_team(team)
        entities = (
            list(self._order_store.state.by_entity) if ship is None else [self._ctx.entities.check(ship)]
        )
        found = [
            self._report(node, order)
            for entity in entities
            for node, order in self._order_store.of(entity).items()
            if (team is None or team in order.teams) and self._model.exists(node)
        ]
        return sorted(found, key=lambda order: -order.priority)

    # The same orders, as links.

    @verb("link")
    def link(self, team: str, name: str, node: str) -> WorkOrder | None:
        """The link "work-order" from a team to a node is an order, of the kind that the node wants."""
        checks.choice(name, "link", (WORK_ORDER,))
        return self.work_order_add(self._known_team(team), node)

    @verb("unlink")
    def unlink(self, team: str, name: str, node: str) -> bool:
        """Take a team off a node's order. Says whether it was on it."""
        checks.choice(name, "link", (WORK_ORDER,))
        return self.work_order_cancel(node, self._known_team(team))

    @verb("linked_to")
    def linked_to(self, team: str, name: str) -> list[str]:
        """The nodes that a team has orders for."""
        checks.choice(name, "link", (WORK_ORDER,))
        return [order.node for order in self.work_order_list(team=self._known_team(team))]

    def _known_team(self, team: str) -> str:
        checks.word(team, "team", "e3:dc1")
        if (internals := self._ctx.find(Internals)) is None:
            raise CrumpleError(
                f"There is no team {team!r}: teams come with ship.internals. A vehicle's part takes None."
            )
        return internals.team(team).id

    def _check_team(self, team: str, node: str) -> None:
        home, there = split(self._known_team(team))[0], split(node)[0]
        internals = self._ctx.service(Internals)
        if home != there:
            raise CrumpleError(
                f"The team {team!r} is aboard {home!r}, but the node {node!r} belongs to {there!r}. "
                "A team works only on its own ship."
            )
        if internals.team(team).hp <= 0:
            raise Refused(f"The team {team!r} is dead, and takes no orders.", "dead")
        if not internals.has_node(node) or internals.distance(team, node) is None:
            raise Refused(f"The team {team!r} cannot reach the node {node!r}.", "unreachable")

    def _pick_team(self, node: str) -> str | None:
        """The team with the fewest orders, and of those the nearest. A vehicle's part needs none."""
        internals, ship = self._ctx.find(Internals), split(node)[0]
        if internals is None or not internals.has_node(node):
            return None
        orders = self._order_store.of(ship).values()
        able = [
            (sum(team.id in order.teams for order in orders), steps, team.id)
            for team in internals.teams(ship)
            if team.hp > 0 and (steps := internals.distance(team.id, node)) is not None
        ]
        if not able:
            raise Refused(f"No living team can reach the node {node!r}.", "unreachable")
        return min(able)[-1]

    def _put(self, node: str, order: StoredOrder) -> WorkOrder:
        self._order_store.put(node, order)
        return self._report(node, order)

    def _report(self, node: str, order: StoredOrder) -> WorkOrder:
        return WorkOrder(
            node=node, ship=split(node)[0], kind=order.kind, priority=order.priority, teams=list(order.teams)
        )
