"""A car's recovery manoeuvres, for a burst tyre, a failed driver, a jump and a roll."""

import math
from typing import Any

from crumple.core.context import Context
from crumple.core.tables import Table
from crumple.core.vectors import clamp, dot, vec
from crumple.kits.vehicle.components import Fault
from crumple.kits.vehicle.core import Posture
from crumple.kits.vehicle.driveable.parts import CORNERS
from crumple.kits.vehicle.driveable.rows import Car
from crumple.kits.vehicle.recovery import (
    AwaitLanding,
    BringToRest,
    Reaction,
    ReactionExit,
    RecoveryLaw,
    RecoverySettings,
    Watchful,
)

_BURST_MATTERS_MPS, _FULL_BURST_MPS = 4.0, 30.0
_BURST_STEER, _REAR_BURST_SHARE = 0.4, 0.35
_BURST_BRAKE = 0.15
_USUAL_MASS_KG = 1200.0
"""A heavier car is wrenched less by a burst."""


class _CarManoeuvre(Watchful):
    def __init__(self, ctx: Context, cars: Table[Car]) -> None:
        super().__init__(ctx)
        self._cars = cars


class BurstTyre(_CarManoeuvre):
    """The wheel is wrenched toward the dead tyre and the foot comes off the pedal, briefly."""

    def limit_s(self, settings: RecoverySettings) -> float:
        return settings.burst_seconds

    def begin(self, entity: str, reaction: Reaction, dice: float) -> bool:
        wheels, body = self._cars[entity].wheels, self._bodies[entity]
        wheel = wheels[CORNERS.index(reaction.detail.removeprefix("wheel_"))]
        # A car that has not been stepped yet has no contacts, though it stands on its wheels.
        fresh = self._posture(entity) == Posture.STEADY and not any(
            wheels[at].contact for at in range(len(wheels))
        )
        grounded = wheel.contact or fresh
        if not grounded or reaction.strength == 0.0 or self._speed(entity) < _BURST_MATTERS_MPS:
            return False
        violence = min(1.0, self._speed(entity) / _FULL_BURST_MPS) * math.sqrt(_USUAL_MASS_KG / body.mass)
        wrench = _BURST_STEER * violence * reaction.strength * (1.0 if wheel.front else _REAR_BURST_SHARE)
        reaction.memory["wrench"] = math.copysign(wrench, -wheel.x)
        reaction.memory["steer"] = self._vehicles[entity].control.command.steer
        return True

    def command(
        self, entity: str, reaction: Reaction, seconds: float, settings: RecoverySettings
    ) -> dict[str, Any]:
        fading = 1.0 - seconds / settings.burst_seconds
        steer = clamp(reaction.memory["steer"] + reaction.memory["wrench"] * fading, -1.0, 1.0)
        return {"throttle": 0.0, "steer": steer, "brake": _BURST_BRAKE, "handbrake": settings.burst_handbrake}

    def exit(self, entity: str, reaction: Reaction, seconds: float) -> ReactionExit | None:
        if self._posture(entity) == Posture.OVERTURNED:
            return ReactionExit("failure", "overturned")
        return ReactionExit("normal", "speed") if self._speed(entity) < _BURST_MATTERS_MPS else None

    def at_limit(self, entity: str, reaction: Reaction) -> ReactionExit:
        return (
            ReactionExit("normal", "time")
            if self._posture(entity) == Posture.STEADY
            else ReactionExit("failure", "unsteady")
        )


class Overturned(_CarManoeuvre):
    """Rock it back onto its wheels, if its chassis can do that."""

    def limit_s(self, settings: RecoverySettings) -> float:
        return settings.overturned_seconds

    def begin(self, entity: str, reaction: Reaction, dice: float) -> bool:
        body = self._bodies[entity]
        reaction.memory["steer"] = math.copysign(1.0, dot(vec(body.spin), vec(body.forward)) + 0.1 * dice)
        return self._cars[entity].setup.self_righting

    def command(
        self, entity: str, reaction: Reaction, seconds: float, settings: RecoverySettings
    ) -> dict[str, Any]:
        return {"throttle": 0.0, "steer": reaction.memory["steer"], "brake": 0.0}

    def exit(self, entity: str, reaction: Reaction, seconds: float) -> ReactionExit | None:
        return (
            ReactionExit("normal", "upright")
            if self._posture(entity) in (Posture.STEADY, Posture.SLIDING)
            else None
        )


class CarLaw(RecoveryLaw):
    type_name = "car"

    def __init__(self, ctx: Context, cars: Table[Car]) -> None:
        self.manoeuvres = {
            "burst_tyre": BurstTyre(ctx, cars),
            "driver_failure": BringToRest(ctx),
            "airborne": AwaitLanding(ctx),
            "overturned": Overturned(ctx, cars),
        }

    def reflex(self, fault: Fault) -> str | None:
        burst = fault.owner == "wheel" and fault.state in ("flat", "rim") and fault.previous != "flat"
        return "burst_tyre" if burst else None
