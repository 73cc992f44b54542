"""A boat's recovery manoeuvres, for a holed hull, a failed driver, a jump and a capsize."""

import math
from typing import Any

from crumple.core.context import Context
from crumple.core.tables import Table
from crumple.kits.vehicle.boat.parts import HULL
from crumple.kits.vehicle.boat.rows import Boat, FloodStage
from crumple.kits.vehicle.components import Fault
from crumple.kits.vehicle.recovery import (
    AwaitLanding,
    BringToRest,
    Manoeuvre,
    Reaction,
    ReactionExit,
    RecoveryLaw,
    RecoverySettings,
)

_EASE_OFF_S = 1.2


class _BoatManoeuvre(Manoeuvre):
    def __init__(self, boats: Table[Boat]) -> None:
        self._boats = boats


class KillCord(BringToRest):
    """With nobody at the helm the engine idles. The water slows the boat, and then its anchor holds it."""

    def command(
        self, entity: str, reaction: Reaction, seconds: float, settings: RecoverySettings
    ) -> dict[str, Any]:
        wanted = super().command(entity, reaction, seconds, settings)
        return wanted | {"brake": 0.0, "handbrake": "braking" in reaction.memory}


class EaseOff(_BoatManoeuvre):
    """A hull that is holed on the plane makes its driver snatch the throttle back."""

    def limit_s(self, settings: RecoverySettings) -> float:
        return _EASE_OFF_S

    def begin(self, entity: str, reaction: Reaction, dice: float) -> bool:
        return reaction.strength > 0.0 and self._boats[entity].planing > 0.0

    def command(
        self, entity: str, reaction: Reaction, seconds: float, settings: RecoverySettings
    ) -> dict[str, Any]:
        return {"throttle": 0.0, "steer": 0.0, "brake": 0.0}

    def exit(self, entity: str, reaction: Reaction, seconds: float) -> ReactionExit | None:
        if self._boats[entity].now.capsized:
            return ReactionExit("failure", "overturned")
        return ReactionExit("normal", "speed") if self._boats[entity].planing == 0.0 else None

    def at_limit(self, entity: str, reaction: Reaction) -> ReactionExit:
        return ReactionExit("normal", "time")


class Righting(_BoatManoeuvre):
    """Roll it back, if it is built for that and still floats."""

    def limit_s(self, settings: RecoverySettings) -> float:
        return settings.overturned_seconds

    def begin(self, entity: str, reaction: Reaction, dice: float) -> bool:
        reaction.memory["steer"] = math.copysign(1.0, dice)
        return self._boats[entity].self_righting and self._boats[entity].now.stage != FloodStage.SUNK

    def command(
        self, entity: str, reaction: Reaction, seconds: float, settings: RecoverySettings
    ) -> dict[str, Any]:
        return {"throttle": 0.0, "steer": reaction.memory["steer"], "brake": 0.0}

    def exit(self, entity: str, reaction: Reaction, seconds: float) -> ReactionExit | None:
        now = self._boats[entity].now
        if now.stage == FloodStage.SUNK:
            return ReactionExit("failure", "sunk")
        return None if now.capsized else ReactionExit("normal", "upright")


class BoatLaw(RecoveryLaw):
    type_name = "boat"

    def __init__(self, ctx: Context, boats: Table[Boat]) -> None:
        self.manoeuvres = {
            "holed": EaseOff(boats),
            "driver_failure": KillCord(ctx),
            "airborne": AwaitLanding(ctx),
            "overturned": Righting(boats),
        }

    def reflex(self, fault: Fault) -> str | None:
        holed = fault.owner == HULL and fault.state in ("holed", "breached") and fault.previous != "holed"
        return "holed" if holed else None
