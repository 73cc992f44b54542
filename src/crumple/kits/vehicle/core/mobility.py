"""Whether a vehicle of any type can move under its own power."""

from crumple.core.jit import helper
from crumple.kits.vehicle.core.capability import MIN_USABLE_SHARE
from crumple.kits.vehicle.core.rows import Posture, Vehicle


@helper
def is_stranded(vehicle: Vehicle) -> bool:
    """It has no power, or nothing to push against. A jump or a roll counts for as long as it lasts."""
    posture = vehicle.execution.posture
    helpless = posture == Posture.AIRBORNE.value or posture == Posture.OVERTURNED.value
    return helpless or vehicle.capability.propel < MIN_USABLE_SHARE
