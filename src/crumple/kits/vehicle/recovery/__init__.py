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
from crumple.kits.vehicle.recovery.extension import (
    CompiledLaw as CompiledLaw,
    Manoeuvre,
    Reaction,
    ReactionExit,
    RecoveryLaw,
    exit_code as exit_code,
)
from crumple.kits.vehicle.recovery.manoeuvres import (
    EXITED as EXITED,
    FAILURE_BRAKE as FAILURE_BRAKE,
    ROLLED_OVER as ROLLED_OVER,
    AwaitLanding,
    BringToRest,
    Watchful,
    braking_exit as braking_exit,
    driverless_command as driverless_command,
    is_upright as is_upright,
    landing_exit as landing_exit,
)
from crumple.kits.vehicle.recovery.rows import (
    ActiveReaction as ActiveReaction,
    LawStage as LawStage,
    RecoveryView as RecoveryView,
)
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
