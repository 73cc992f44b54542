"""The kit `vehicle.recovery`: bounded reactions, loss of control, and recovery that is confirmed."""

from crumple.kits.vehicle.recovery.contract import (
    ControlLost,
    ControlRegained,
    DriverFailed,
    LossOfControl,
    ReactionEnded,
    ReactionHook,
    ReactionStarted,
    RecoveryFailed,
    RecoveryRequest,
    RecoveryRequested,
    RecoverySettings,
    RecoverySucceeded,
)
from crumple.kits.vehicle.recovery.extension import Manoeuvre, Reaction, ReactionExit, RecoveryLaw
from crumple.kits.vehicle.recovery.manoeuvres import AwaitLanding, BringToRest, Watchful
from crumple.kits.vehicle.recovery.service import Recovery

__all__ = [
    "AwaitLanding",
    "BringToRest",
    "ControlLost",
    "ControlRegained",
    "DriverFailed",
    "LossOfControl",
    "Manoeuvre",
    "Reaction",
    "ReactionEnded",
    "ReactionExit",
    "ReactionHook",
    "ReactionStarted",
    "Recovery",
    "RecoveryFailed",
    "RecoveryLaw",
    "RecoveryRequest",
    "RecoveryRequested",
    "RecoverySettings",
    "RecoverySucceeded",
    "Watchful",
]
