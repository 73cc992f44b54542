"""A train's one recovery manoeuvre, which is to brake. Only `Trains.rerail` undoes a derailment."""

from crumple.core.context import Context
from crumple.kits.vehicle.recovery import BringToRest, RecoveryLaw, RecoverySettings

_MAX_STOP_S = 300.0


class DeadMansHandle(BringToRest):
    """The handle is let go, which cuts the power and puts the brakes fully on."""

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx, brake=1.0)

    def limit_s(self, settings: RecoverySettings) -> float:
        return max(settings.failure_seconds, _MAX_STOP_S)


class RailLaw(RecoveryLaw):
    def __init__(self, ctx: Context, type_name: str) -> None:
        self.type_name = type_name
        self.manoeuvres = {"driver_failure": DeadMansHandle(ctx)}
