"""Settings, documents, events, hooks and records of `inventory.core`."""

from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import Field, model_validator

from crumple.core.entities import Entity
from crumple.core.events import Event
from crumple.core.hooks import Hook, Mutable
from crumple.core.record import Record
from crumple.core.schema import Name, Settings
from crumple.core.vectors import Vec
from crumple.kits.world.spawn import Place

MAX_ITEMS = 1_000_000
MAX_SLOTS = 1000
DEFAULT_COLOUR = "#ffc61a"


class ItemCount(Settings):
    """So many of an item. A bare name is one of it."""

    item: Name
    count: int = Field(1, ge=1, le=MAX_ITEMS)

    @model_validator(mode="before")
    @classmethod
    def _a_name_is_one(cls, value: Any) -> Any:
        return {"item": value} if isinstance(value, str) else value


def totals(counts: Iterable[ItemCount]) -> dict[str, int]:
    """By item. One that is listed twice is added up."""
    summed: dict[str, int] = {}
    for one in counts:
        summed[one.item] = summed.get(one.item, 0) + one.count
    return summed


class InventorySettings(Settings):
    slots: int = Field(12, ge=0, le=MAX_SLOTS, description="In a bag. A vehicle has none of its own")
    stack: int = Field(99, ge=1, le=MAX_ITEMS, description="The most of one item that a slot holds")
    start: list[ItemCount] = Field([], description="What each new player is given: `{item, count}`")
    pickup_reach: float = Field(
        1.2, gt=0, le=100, description="From a person, or from their vehicle's hull, to a pickup, m"
    )


class Item(Settings):
    """A document of `items`."""

    id: Name
    name: str = Field("", max_length=200, description="What players read. By default the id")
    singular: str = Field("", max_length=200, description="What they read of just one. By default the name")
    stack: int | None = Field(None, ge=1, le=MAX_ITEMS)
    colour: str = Field(DEFAULT_COLOUR, pattern="^#[0-9a-fA-F]{6}$")


class PickupDocument(Settings):
    """A document of `pickups`."""

    id: str = Field("", max_length=200, description="By default `pickup_0`, `pickup_1` and so on")
    item: Name
    count: int = Field(1, ge=1, le=MAX_ITEMS)
    at: Place
    respawn: float | None = Field(None, gt=0, le=1e9, description="Seconds until it is back. None for never")


class BagComponent(Settings):
    slots: int | None = Field(None, ge=0, le=MAX_SLOTS)
    items: list[ItemCount] = []


class StationComponent(Settings):
    station: Name = "workbench"


class Stack(Record):
    """What one slot holds."""

    item: str
    count: int


class Pickup(Record):
    id: str
    item: str
    count: int
    at: Vec
    colour: str


class CraftStation(Record):
    entity: str
    kind: str
    at: Vec


class ItemAdded(Event):
    """Items went into a bag."""

    topic = "inventory.added"
    entity: Entity
    item: str
    count: int
    total: int


class ItemRemoved(Event):
    """Items left a bag."""

    topic = "inventory.removed"
    entity: Entity
    item: str
    count: int
    total: int


class PickedUp(Event):
    """A player walked or drove over a pickup. `into` is the player, or the vehicle if only that had room."""

    topic = "inventory.picked_up"
    pickup: str
    player: Entity
    into: Entity
    item: str
    count: int


class PickupHook(Hook):
    """A player has reached a pickup. If cancelled, it stays, and is asked about on their next pass."""

    topic = "inventory.pickup"
    pickup: str
    player: Entity
    item: str
    count: Annotated[int, Mutable, Field(ge=1, le=MAX_ITEMS)]
