"""The kit `world.streaming`: full physics near points of interest, and a cheap simulation elsewhere."""

from crumple.kits.world.streaming.contract import (
    CellChanged,
    PresenceChanged,
    StreamingSettings,
    VehicleSummary,
    WaitTimedOut,
)
from crumple.kits.world.streaming.service import Streaming

__all__ = [
    "CellChanged",
    "PresenceChanged",
    "Streaming",
    "StreamingSettings",
    "VehicleSummary",
    "WaitTimedOut",
]
