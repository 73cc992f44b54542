"""Storage for open work orders, and the rules that update, close and choose them."""

from dataclasses import dataclass, field, replace

from crumple.core.context import Context
from crumple.kits.ship.internals import Internals
from crumple.kits.vehicle.condition.contract import (
    PRIORITIES,
    CloseReason,
    OrderAdded,
    OrderChanged,
    OrderClosed,
    OrderKind,
    Tier,
    split,
)

DEFAULT_PRIORITY: dict[OrderKind, int] = {"repair": PRIORITIES["normal"], "maintain": PRIORITIES["low"]}


@dataclass(frozen=True)
class StoredOrder:
    kind: OrderKind
    priority: int
    teams: tuple[str, ...]


@dataclass
class OrderState:
    by_entity: dict[str, dict[str, StoredOrder]] = field(default_factory=dict)
    """Then by node, oldest first."""


class OrderStore:
    def __init__(self, ctx: Context) -> None:
        self._ctx, self.state = ctx, ctx.state(OrderState, "orders")

    def of(self, entity: str) -> dict[str, StoredOrder]:
        return dict(self.state.by_entity.get(entity, {}))

    def get(self, node: str) -> StoredOrder | None:
        return self.state.by_entity.get(split(node)[0], {}).get(node)

    def put(self, node: str, order: StoredOrder) -> None:
        if (before := self.get(node)) == order:
            return
        entity, event = split(node)[0], OrderAdded if before is None else OrderChanged
        self.state.by_entity.setdefault(entity, {})[node] = order
        self._ctx.emit(
            event(entity=entity, node=node, kind=order.kind, priority=order.priority, teams=list(order.teams))
        )

    def close(self, node: str, reason: CloseReason) -> None:
        entity = split(node)[0]
        order = self.state.by_entity[entity].pop(node)
        if not self.state.by_entity[entity]:
            del self.state.by_entity[entity]
        self._ctx.emit(OrderClosed(entity=entity, node=node, kind=order.kind, reason=reason))

    def close_all(self, entity: str, reason: CloseReason) -> None:
        for node in self.of(entity):
            self.close(node, reason)

    def release(self, node: str, team: str, reason: CloseReason) -> bool:
        """Take a team off an order, which ends with its last one. Says whether the team was on it."""
        if (order := self.get(node)) is None or team not in order.teams:
            return False
        if others := tuple(one for one in order.teams if one != team):
            self.put(node, replace(order, teams=others))
        else:
            self.close(node, reason)
        return True

    def follow(self, node: str, tier: Tier, previous: Tier) -> None:
        """Keep a node's order in step with its tier."""
        if (order := self.get(node)) is None:
            return
        if tier == "damaged":
            self.put(
                node, StoredOrder("repair", max(order.priority, DEFAULT_PRIORITY["repair"]), order.teams)
            )
        elif previous == "damaged" or tier == "tuned":
            self.close(node, "done")

    def choose(self, team: str, current: str | None) -> str | None:
        """The nearest order of the top priority. Only a higher one takes a team off its `current` one."""
        internals, ranks = self._ctx.service(Internals), dict[str, tuple[int, int]]()
        for node, order in self.of(split(team)[0]).items():
            if team not in order.teams:
                continue
            if (steps := internals.distance(team, node)) is None:
                self.release(node, team, "unreachable")
            else:
                ranks[node] = -order.priority, -1 if node == current else steps
        return min(ranks, key=ranks.__getitem__, default=None)
