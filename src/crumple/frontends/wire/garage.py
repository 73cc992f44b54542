"""The view of the panel `garage`."""

from dataclasses import field
from typing import Literal

from crumple.core.record import Record


class Goods(Record):
    """A quantity of an item."""

    item: str
    name: str
    colour: str
    count: int
    short: bool = False
    """In a cost: the bag holds fewer than this."""


class BagView(Record):
    label: str
    slots: int
    stacks: list[Goods]


class ModuleView(Record):
    id: str
    name: str
    description: str
    slot: str
    stats: dict[str, float]
    """The factors that are not 1."""
    storage: int
    cost: list[Goods]
    needs: list[Goods]
    fitted: bool
    reason: str | None
    """Why it cannot be fitted."""
    message: str


class RepairView(Record):
    part: str | None
    """None for the whole vehicle."""
    state: str
    cost: list[Goods]
    reason: str | None
    message: str
    label: str
    """What people call the part."""


class TuneView(Record):
    """A part that can wear."""

    part: str
    tier: Literal["damaged", "worn", "nominal", "tuned"]
    wear: float
    """From 0 to 1."""
    stats: list[str]
    """What its tier acts on."""
    cost: list[Goods]
    reason: str | None
    """Why it cannot be tuned."""
    message: str
    label: str
    """What people call the part."""


class VehicleView(Record):
    id: str
    type: str
    health: float
    """From 0 to 1."""
    stats: dict[str, float]
    repairs: list[RepairView]
    """The whole vehicle and then each damaged part. Empty if it is sound."""
    cargo: BagView | None
    name: str = ""
    parts: list[TuneView] = field(default_factory=list)
    """Empty without `vehicle.condition`."""


class GarageView(Record):
    kind: Literal["garage"]
    station: str
    """Its kind."""
    vehicle: VehicleView | None
    bag: BagView
    modules: list[ModuleView]
    """Those for this type of vehicle."""
