"""Settings, documents, events, hooks and answers of `vehicle.upgrades`."""

from typing import Annotated, Any

from pydantic import Field, field_validator

from crumple.core.entities import Entity
from crumple.core.events import Event
from crumple.core.hooks import Hook, Mutable
from crumple.core.record import Record
from crumple.core.schema import Name, Settings
from crumple.kits.play.inventory import ItemCount
from crumple.kits.vehicle.core import Factors

CostScale = Annotated[float, Mutable, Field(ge=0, le=1000)]


class UpgradesSettings(Settings):
    stations: list[Name] = Field(
        ["workbench", "garage"], description="Kinds of station where the work is done. Empty for anywhere"
    )
    walk_up: list[Name] = Field(
        [], description="Kinds of station whose prompt, in a seat, yields to getting out"
    )
    reach: float = Field(8.0, gt=0, le=1e4, description="From a station to the vehicle's hull, m")
    cargo_label: Name = Field("Cargo", description="What players see a vehicle's storage called")
    cost_scale: float = Field(1.0, ge=0, le=1000, description="Multiplies every cost, which is rounded up")
    repair_cost: list[ItemCount] = Field(
        [], description="For all of a vehicle's health. Less costs its share"
    )
    part_cost: list[ItemCount] = Field(
        [], description="For all of one part. Less damage or wear costs its share"
    )
    tune_cost: list[ItemCount] = Field([], description="For tuning one part, with `vehicle.condition`")


class Module(Settings):
    """A document of `vehicle_modules`."""

    id: Name
    name: str = Field("", max_length=200, description="What players read. By default the id")
    description: str = Field("", max_length=500)
    slot: Name
    stats: Factors = Factors()
    cost: list[ItemCount] = []
    requires: list[Name] = Field([], description="Modules that must be fitted first")
    storage: int = Field(0, ge=0, le=1000, description="Slots of cargo")
    needs: list[ItemCount] = Field([], description="Tools: in the bag, but not used up")
    unlocked: bool = True
    unlocked_by: Name | None = Field(None, description="An item that unlocks it on entering any bag")
    types: list[Name] = Field([], description="The types of vehicle that take it. Empty for all")

    @field_validator("requires", "needs", "types", mode="before")
    @classmethod
    def _one_is_a_list(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value

    @property
    def label(self) -> str:
        return self.name or self.id


class GarageResult(Record):
    """It is true if `ok`."""

    ok: bool
    reason: str | None = None
    message: str = ""
    """The reason, in words for a player."""

    def __bool__(self) -> bool:
        return self.ok


def refusal(reason: str, message: str) -> GarageResult:
    return GarageResult(ok=False, reason=reason, message=message)


def cancellation(hook: Hook) -> GarageResult:
    return refusal(hook.cancelled, f"Refused: {hook.cancelled}.")


class GarageVisit(Record):
    """A player's time at the garage screen."""

    station: str | None
    """None where the work is done anywhere."""
    vehicle: str | None
    cost_scale: float


class ModuleFitted(Event):
    """A module was fitted and paid for."""

    topic = "vehicle.module_fitted"
    vehicle: Entity
    module: str
    slot: str
    replaced: str | None
    by: Entity | None
    cost: dict[str, int]


class ModuleRemoved(Event):
    """A module was taken off, or made way for another."""

    topic = "vehicle.module_removed"
    vehicle: Entity
    module: str
    slot: str


class ModuleRefused(Event):
    """A module was not fitted or not removed."""

    topic = "vehicle.module_refused"
    vehicle: str
    module: str
    reason: str


class ModuleUnlocked(Event):
    """A locked module can now be fitted, by anyone."""

    topic = "vehicle.module_unlocked"
    module: str


class GarageOpened(Event):
    """A player's garage screen opened."""

    topic = "garage.opened"
    player: Entity
    station: Entity | None
    vehicle: Entity | None


class GarageClosed(Event):
    """A player closed the garage screen, or left its reach."""

    topic = "garage.closed"
    player: Entity


class FitHook(Hook):
    """A module has passed every check but its cost."""

    topic = "vehicle.fit"
    vehicle: Entity
    module: str
    slot: str
    by: Entity | None
    cost_scale: CostScale


class UnfitHook(Hook):
    """A module is about to be taken off, or replaced."""

    topic = "vehicle.unfit"
    vehicle: Entity
    module: str
    slot: str


class UnlockHook(Hook):
    """A module is about to be unlocked."""

    topic = "vehicle.unlock_module"
    module: str


class OpenHook(Hook):
    """A garage screen is about to open. `costScale` holds for the visit."""

    topic = "garage.open"
    player: Entity
    station: Entity | None
    vehicle: Entity | None
    cost_scale: CostScale
