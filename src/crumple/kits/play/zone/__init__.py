"""The kit `zone.shrink`: a ring that closes in, and what happens to vehicles outside it."""

from crumple.kits.play.zone.contract import (
    Expelled,
    PauseCondition,
    PhaseChanged,
    ZonePhase,
    ZoneRing,
    ZoneSettings,
)
from crumple.kits.play.zone.kit import ZoneKit
from crumple.kits.play.zone.rows import Ring as Ring
from crumple.kits.play.zone.service import Storm

__all__ = [
    "Expelled",
    "PauseCondition",
    "PhaseChanged",
    "Storm",
    "ZoneKit",
    "ZonePhase",
    "ZoneRing",
    "ZoneSettings",
]
