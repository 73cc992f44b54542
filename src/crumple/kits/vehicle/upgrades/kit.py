"""Registration of `vehicle.upgrades`."""

from collections.abc import Mapping
from typing import Any

from crumple.core.kit import Kit
from crumple.core.schedule import Phase
from crumple.kits.play.interaction import Offerer
from crumple.kits.play.inventory import ItemAdded
from crumple.kits.vehicle.core import OwnershipRule
from crumple.kits.vehicle.upgrades.billing import Billing
from crumple.kits.vehicle.upgrades.contract import (
    FitHook,
    GarageClosed,
    GarageOpened,
    Module,
    ModuleFitted,
    ModuleRefused,
    ModuleRemoved,
    ModuleUnlocked,
    OpenHook,
    UnfitHook,
    UnlockHook,
    UpgradesSettings,
)
from crumple.kits.vehicle.upgrades.garage import Garage
from crumple.kits.vehicle.upgrades.modules import Upgrades


class UpgradesKit(Kit):
    """Modules that change how a vehicle drives, and repairs, at a station for a cost in items."""

    id = "vehicle.upgrades"
    requires = ("game.engine", "vehicle.drive", "inventory.core")
    events = (ModuleFitted, ModuleRemoved, ModuleRefused, ModuleUnlocked, GarageOpened, GarageClosed)
    hooks = (FitHook, UnfitHook, UnlockHook, OpenHook)
    collections = {"vehicle_modules": Module}
    settings: UpgradesSettings

    def wire(self) -> None:
        ctx = self.ctx
        self._billing = Billing(ctx, lambda: self.settings)
        self._upgrades = ctx.provide(Upgrades(ctx, self._billing))
        self._garage = ctx.provide(Garage(ctx, self._billing))
        ctx.contribute(
            Offerer, Offerer(self.id, self._garage.offers, lambda player, _: self._garage.open(player))
        )
        ctx.contribute(OwnershipRule, OwnershipRule(self._upgrades.is_customised))
        ctx.variable(
            "garage.bill", self._garage.bill, "What a rescue has just cost, in words", per_entity=True
        )
        ctx.on(ItemAdded, self._on_item_added)
        ctx.each_tick(Phase.RULES, self._garage.end_stale_visits)

    def check(self) -> None:
        settings = self.settings
        costs = {
            "repairCost": settings.repair_cost,
            "partCost": settings.part_cost,
            "tuneCost": settings.tune_cost,
        }
        for key, cost in costs.items():
            for one in cost:
                self._billing.inventory.item(one.item, f"{self.id}.{key}")

    def start(self) -> None:
        self._upgrades.read_catalogue()

    def restored(self, cache: bytes | None) -> None:
        self._upgrades.read_catalogue()

    def stop(self) -> None:
        self._upgrades.strip_all()

    def forget(self, entity: str) -> None:
        self._upgrades.forget(entity)
        self._garage.forget(entity)

    def explain(self, entity: str) -> Mapping[str, Any]:
        fitted = self._upgrades.fitted(entity) if self._billing.is_vehicle(entity) else {}
        return (
            {"modules": fitted, "notes": [f"It is fitted with {', '.join(fitted.values())}."]}
            if fitted
            else {}
        )

    def _on_item_added(self, added: ItemAdded) -> None:
        for module in self._upgrades.modules():
            if module.unlocked_by == added.item:
                self._upgrades.unlock(module.id)
