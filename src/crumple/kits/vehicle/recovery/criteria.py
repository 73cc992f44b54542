"""The criteria that confirm a recovery. Each is read from the state that its own owner keeps."""

from crumple.core.jit import helper
from crumple.core.vectors import cross, length, vec
from crumple.kits.vehicle.core import (
    MIN_USABLE_SHARE,
    CommandOutcome,
    ControlSource,
    Posture,
    driving_source,
)
from crumple.kits.vehicle.recovery.rows import RecoveryRow, RecoveryView

CRITERIA = (
    "physics_ready",
    "reactions_released",
    "steady",
    "can_navigate",
    "valid_source",
    "executor_accepts",
)
PHYSICS_READY, REACTIONS_RELEASED, STEADY, CAN_NAVIGATE, VALID_SOURCE, EXECUTOR_ACCEPTS = (
    1 << bit for bit in range(len(CRITERIA))
)

_STEADY_S = 0.3
"""A vehicle passes through a steady posture while it tumbles, so it must be seen to keep one."""
_ROCKING_RAD_S = 1.0


@helper
def unmet_criteria(view: RecoveryView, own: RecoveryRow, drivable: bool, source: int) -> int:
    """A bit for each. `source` is the driver that it had, if any."""
    vehicle = view.vehicles[own.vehicle]
    body, execution, able = view.bodies[vehicle.body], vehicle.execution, vehicle.capability
    steady = execution.posture == Posture.STEADY and execution.posture_s >= _STEADY_S
    steady &= length(cross(vec(body.spin), vec(body.up))) < _ROCKING_RAD_S
    unmet = PHYSICS_READY * body.frozen + REACTIONS_RELEASED * (own.reactions.first != 0)
    unmet += STEADY * (not steady)
    if drivable:
        unmet += CAN_NAVIGATE * (min(able.propel, able.steer) < MIN_USABLE_SHARE)
        if source != ControlSource.NONE or own.loss.needs_driver:
            winner = vehicle.control.source
            overridden = ControlSource.POST_FAILURE.value <= winner <= ControlSource.REACTION.value
            refused = execution.outcome > CommandOutcome.CLAMPED.value
            unmet += VALID_SOURCE * (driving_source(vehicle) == ControlSource.NONE)
            unmet += EXECUTOR_ACCEPTS * ((winner == ControlSource.NONE) | overridden | refused)
    return unmet


def criteria_names(bits: int) -> list[str]:
    return [name for bit, name in enumerate(CRITERIA) if bits >> bit & 1]
