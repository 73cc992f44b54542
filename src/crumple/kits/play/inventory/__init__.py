"""The kit `inventory.core`: bags of items, pickups and stations."""

from crumple.kits.play.inventory.contract import (
    MAX_SLOTS as MAX_SLOTS,
    CraftStation,
    InventorySettings,
    Item,
    ItemAdded,
    ItemCount,
    ItemRemoved,
    PickedUp,
    Pickup,
    PickupHook,
    Stack,
    totals as totals,
)
from crumple.kits.play.inventory.distance import carrier as carrier, gap as gap
from crumple.kits.play.inventory.pickups import Pickups
from crumple.kits.play.inventory.service import Inventory
from crumple.kits.play.inventory.stations import Stations

__all__ = [
    "CraftStation",
    "Inventory",
    "InventorySettings",
    "Item",
    "ItemAdded",
    "ItemCount",
    "ItemRemoved",
    "PickedUp",
    "Pickup",
    "PickupHook",
    "Pickups",
    "Stack",
    "Stations",
]
