"""The kit `inventory.core`: bags of items, pickups and stations."""

from crumple.kits.play.inventory.bags import Inventory
from crumple.kits.play.inventory.contract import (
    MOST_SLOTS as MOST_SLOTS,
    InventorySettings,
    Item,
    ItemAdded,
    ItemCount,
    ItemRemoved,
    PickedUp,
    Pickup,
    PickupHook,
    Stack,
    Station,
    totals as totals,
)
from crumple.kits.play.inventory.pickups import Pickups
from crumple.kits.play.inventory.reach import carrier as carrier, gap as gap
from crumple.kits.play.inventory.stations import Stations

__all__ = [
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
    "Station",
    "Stations",
]
