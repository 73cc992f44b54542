"""The view of the panel `engineering`. Cells are counted from the port side and from the bow."""

from typing import Literal

from crumple.core.record import Record


class OrderView(Record):
    kind: str
    priority: int


class NodeView(Record):
    id: str
    room: str
    x: int
    y: int
    system: str | None = None
    tier: str = "nominal"
    wanted: str | None = None
    """The kind of order that it would accept."""
    order: OrderView | None = None


class TeamView(Record):
    id: str
    x: float
    y: float
    hp: int
    max_hp: int
    doing: str
    progress: float
    """Of its job, from 0 to 1."""


class SystemView(Record):
    name: str
    power: float
    coolant: float
    heat: float
    """From 0 to 1."""


class EngineeringView(Record):
    kind: Literal["engineering"]
    ship: str
    corridors: list[tuple[int, int]]
    nodes: list[NodeView]
    fires: list[tuple[int, int]]
    teams: list[TeamView]
    systems: list[SystemView]
    coefficients: dict[str, float]
    """What each gives: the state of its nodes times the output of its system's power."""
    most_power: float
    coolant: float
    """What the ship has to share among its systems."""
    priorities: dict[str, int]
    """By name, from low to high. Empty in a game that takes no orders."""
