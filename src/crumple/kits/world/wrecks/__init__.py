"""The kit `world.wrecks`: wrecks that destroyed things leave, and the loot in them."""

from crumple.kits.world.wrecks.contract import (
    LeaveWreckHook,
    Loot,
    LootChance,
    LootDropped,
    LootTaken,
    Wreckage,
    WreckLeft,
    WrecksSettings,
)
from crumple.kits.world.wrecks.service import Wrecks

__all__ = [
    "LeaveWreckHook",
    "Loot",
    "LootChance",
    "LootDropped",
    "LootTaken",
    "WreckLeft",
    "Wreckage",
    "Wrecks",
    "WrecksSettings",
]
