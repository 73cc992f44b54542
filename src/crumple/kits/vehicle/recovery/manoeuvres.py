"""Manoeuvres that suit more than one type of vehicle. A type's `RecoveryLaw` picks those that it wants."""

import math
from typing import Any

from crumple.core.context import Context
from crumple.core.vectors import clamp, length, vec
from crumple.kits.vehicle.core import Fleet, Posture, Seats
from crumple.kits.vehicle.recovery.contract import RecoverySettings
from crumple.kits.vehicle.recovery.extension import Manoeuvre, Reaction, ReactionExit
from crumple.physics import Bodies

_STOPPED_MPS = 0.3
_FAILURE_BRAKE = 0.7
_SWERVE_STEER, _SWERVE_HZ = 0.55, 0.45
_LANDED_S = 0.1


class Watchful(Manoeuvre):
    """A base for manoeuvres that read a vehicle's speed and posture."""

    def __init__(self, ctx: Context) -> None:
        self._vehicles, self._bodies = ctx.service(Fleet).table, ctx.service(Bodies).table
        self._fleet = ctx.service(Fleet)

    def _speed(self, entity: str) -> float:
        return length(vec(self._bodies[entity].velocity))

    def _posture(self, entity: str) -> Posture:
        return Posture(self._vehicles[entity].execution.posture)


class BringToRest(Watchful):
    """For a failed driver: the vehicle keeps its momentum, and is stopped by its own brakes."""

    source = "post_failure"

    def __init__(self, ctx: Context, brake: float = _FAILURE_BRAKE) -> None:
        super().__init__(ctx)
        self._brake = brake
        self._seats = ctx.service(Seats)

    def limit_s(self, settings: RecoverySettings) -> float:
        return settings.failure_seconds

    def begin(self, entity: str, reaction: Reaction, dice: float) -> bool:
        last = self._vehicles[entity].control.command
        reaction.memory.update(throttle=last.throttle, steer=last.steer, dice=dice)
        return True

    def command(
        self, entity: str, reaction: Reaction, seconds: float, settings: RecoverySettings
    ) -> dict[str, Any]:
        memory = reaction.memory
        if seconds < settings.hold_seconds and reaction.detail == "hold":
            return {"throttle": memory["throttle"], "steer": memory["steer"], "brake": 0.0}
        if seconds < settings.hold_seconds and reaction.detail == "swerve":
            weave = math.sin(math.tau * _SWERVE_HZ * (1.0 + 0.5 * memory["dice"]) * seconds)
            steer = math.copysign(_SWERVE_STEER, memory["dice"]) * weave * reaction.strength
            return {"throttle": 0.0, "steer": clamp(steer, -1.0, 1.0), "brake": 0.0}
        memory["braking"] = 1.0
        return {"throttle": 0.0, "steer": 0.0, "brake": self._brake}

    def exit(self, entity: str, reaction: Reaction, seconds: float) -> ReactionExit | None:
        if "braking" not in reaction.memory or self._fleet.ground_speed(entity) > _STOPPED_MPS:
            return None
        if self._posture(entity) in (Posture.AIRBORNE, Posture.WAITING):
            return None
        if reaction.detail == "exit" and (driver := self._seats.driver_of(entity)):
            self._seats.leave(driver)
        return ReactionExit("normal", "exited" if reaction.detail == "exit" else "parked")


class AwaitLanding(Watchful):
    """Nothing steers it in the air, so this only waits for the landing."""

    commands = False

    def limit_s(self, settings: RecoverySettings) -> float:
        return settings.airborne_seconds

    def exit(self, entity: str, reaction: Reaction, seconds: float) -> ReactionExit | None:
        posture, held_s = self._posture(entity), self._vehicles[entity].execution.posture_s
        if posture == Posture.OVERTURNED:
            return ReactionExit("failure", "overturned")
        landed = posture in (Posture.STEADY, Posture.SLIDING) and held_s >= _LANDED_S
        return ReactionExit("normal", "landed") if landed else None
