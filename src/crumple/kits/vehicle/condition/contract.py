"""Names, events and answers of `vehicle.condition`."""

from typing import Literal

from crumple.core.entities import Entity
from crumple.core.events import Event
from crumple.core.record import Record

Tier = Literal["damaged", "worn", "nominal", "tuned"]
OrderKind = Literal["repair", "maintain"]
CloseReason = Literal["done", "cancelled", "unreachable", "orphaned"]

WORN = "__worn__"
"""The role of a ship's node that is worn."""
WORK_ORDER = "work-order"
"""The name of the link that is an order."""
PRIORITIES = {"low": 10, "normal": 50, "high": 80, "critical": 100}


def node_of(vehicle: str, part: str) -> str:
    """The id under which a vehicle's part wears, such as "e3:engine"."""
    return f"{vehicle}:{part}"


def split(node: str) -> tuple[str, str]:
    """A node's entity, and its part or cell."""
    entity, _, name = node.partition(":")
    return entity, name


class WorkOrder(Record):
    node: str
    ship: str
    """Or the vehicle, if the node is one of its parts."""
    kind: OrderKind
    priority: int
    teams: list[str]
    """Empty for a vehicle's part, which waits for a garage or a repair bay."""


class TierChanged(Event):
    """A node or a part moved to another tier."""

    topic = "condition.changed"
    entity: Entity
    node: str
    tier: Tier
    previous: Tier


class OrderAdded(Event):
    """A node that had no order got one."""

    topic = "order.added"
    entity: Entity
    node: str
    kind: OrderKind
    priority: int
    teams: list[str]


class OrderChanged(Event):
    """An order's kind, priority or teams changed."""

    topic = "order.changed"
    entity: Entity
    node: str
    kind: OrderKind
    priority: int
    teams: list[str]


class OrderClosed(Event):
    """An order was done, cancelled, or dropped as unreachable or orphaned."""

    topic = "order.closed"
    entity: Entity
    node: str
    kind: OrderKind
    reason: CloseReason
