"""The kit `vehicle.upgrades`: modules, and garages that fit them and repair."""

from crumple.kits.vehicle.upgrades.contract import (
    FitHook,
    GarageClosed,
    GarageOpened,
    GarageResult,
    GarageVisit,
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

__all__ = [
    "FitHook",
    "Garage",
    "GarageClosed",
    "GarageOpened",
    "GarageResult",
    "GarageVisit",
    "Module",
    "ModuleFitted",
    "ModuleRefused",
    "ModuleRemoved",
    "ModuleUnlocked",
    "OpenHook",
    "UnfitHook",
    "UnlockHook",
    "Upgrades",
    "UpgradesSettings",
]
