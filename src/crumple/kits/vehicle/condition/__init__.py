"""The kit `vehicle.condition`: wear, tuning and work orders, for a ship's nodes and a vehicle's parts."""

from crumple.kits.vehicle.condition.contract import (
    PRIORITIES as PRIORITIES,
    OrderAdded,
    OrderChanged,
    OrderClosed,
    TierChanged,
    WorkOrder,
    node_of as node_of,
    split as split,
)
from crumple.kits.vehicle.condition.orders import WorkOrders
from crumple.kits.vehicle.condition.service import Condition, in_workshop as in_workshop
from crumple.kits.vehicle.condition.settings import ConditionSettings, WearTuning

__all__ = [
    "Condition",
    "ConditionSettings",
    "OrderAdded",
    "OrderChanged",
    "OrderClosed",
    "TierChanged",
    "WearTuning",
    "WorkOrder",
    "WorkOrders",
]
