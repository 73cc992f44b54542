"""Station and payment checks, shared by fitting and repairing."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from crumple.core.context import Context
from crumple.kits.play.actions import Actions
from crumple.kits.play.inventory import Inventory, Stations
from crumple.kits.vehicle.core import Drive, Fleet
from crumple.kits.vehicle.upgrades.contract import GarageResult, GarageVisit, UpgradesSettings, refusal

_ROUNDING = 1e-9
"""Keeps 10 times 0.3 from being rounded up to 4."""


@dataclass
class Visits:
    by_player: dict[str, GarageVisit] = field(default_factory=dict)
    finished: dict[str, str] = field(default_factory=dict)
    """The seat in which each player closed the screen, until they leave it or drive off."""
    bills: dict[str, tuple[int, str]] = field(default_factory=dict)
    """The tick of each player's last rescue, and its message."""


def scaled(cost: Mapping[str, float], scale: float) -> dict[str, int]:
    counts = {item: math.ceil(count * scale - _ROUNDING) for item, count in cost.items()}
    return {item: count for item, count in counts.items() if count > 0}


class Billing:
    def __init__(self, ctx: Context, settings: Callable[[], UpgradesSettings]) -> None:
        self._ctx, self.settings = ctx, settings
        self.inventory, self.stations = ctx.service(Inventory), ctx.service(Stations)
        self._fleet, self._drive, self._actions = ctx.service(Fleet), ctx.service(Drive), ctx.service(Actions)
        self.visits = ctx.state(Visits, "visits")

    def is_vehicle(self, entity: object) -> bool:
        return isinstance(entity, str) and entity in self._fleet.table

    def payer(self, vehicle: str, by: str | None) -> str | None:
        """Whoever is named, or else the driver, or else the first player."""
        if by is not None:
            return self._ctx.entities.check(by)
        return (self.is_vehicle(vehicle) and self._drive.driver_of(vehicle)) or self._actions.player()

    def scale(self, payer: str | None) -> float:
        visit = self.visits.by_player.get(payer or "")
        return self.settings().cost_scale if visit is None else visit.cost_scale

    def station_near(self, entity: str) -> str | None:
        return self.stations.nearest(entity, self.settings().reach, self.settings().stations)

    def check_place(self, entity: str) -> GarageResult:
        kinds = self.settings().stations
        if kinds and self.station_near(entity) is None:
            return refusal("station", f"Go to a {' or '.join(kinds)}.")
        return GarageResult(ok=True)

    def check_funds(self, payer: str | None, items: Mapping[str, int]) -> GarageResult:
        short = self.inventory.missing(items, payer) if payer else items
        if not short:
            return GarageResult(ok=True)
        listed = " and ".join(
            f"{count} more {self.inventory.label(item, count)}" for item, count in short.items()
        )
        return refusal("cost", f"Needs {listed}.")

    def listed(self, items: Mapping[str, int]) -> str:
        return " and ".join(f"{count} {self.inventory.label(item, count)}" for item, count in items.items())

    def charge(self, payer: str | None, items: Mapping[str, int]) -> None:
        if items:
            self.inventory.take_all(items, payer)
