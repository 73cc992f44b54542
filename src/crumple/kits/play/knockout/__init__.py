"""The kit `match.knockout`: a countdown, lives, respawns, and the last vehicle standing."""

from crumple.kits.play.knockout.contract import (
    Eliminated,
    EndHook,
    FallHook,
    Fell,
    Finished,
    KnockoutSettings,
    MatchStarted,
    Respawned,
    RespawnHook,
    Standing,
)
from crumple.kits.play.knockout.service import Knockout

__all__ = [
    "Eliminated",
    "EndHook",
    "FallHook",
    "Fell",
    "Finished",
    "Knockout",
    "KnockoutSettings",
    "MatchStarted",
    "RespawnHook",
    "Respawned",
    "Standing",
]
