"""An aircraft's recovery manoeuvres, for a failed pilot, a stall and a forced landing."""

import math
from typing import Any

from crumple.core.kit import KitView
from crumple.core.tables import Table
from crumple.kits.vehicle.aircraft.contract import AircraftSettings
from crumple.kits.vehicle.aircraft.executor import is_propped
from crumple.kits.vehicle.aircraft.rows import AircraftKind, Craft
from crumple.kits.vehicle.components import Fault
from crumple.kits.vehicle.core import Claims, Posture, Seats
from crumple.kits.vehicle.recovery import Reaction, ReactionExit, RecoveryLaw, RecoverySettings, Watchful
from crumple.physics import Bodies

_STOPPED_MPS, _NEAR_GROUND_M, _RECOVERED_S = 0.3, 4.0, 0.3
_SLUMP_PITCH, _SLUMP_ROLL, _SLUMP_COLLECTIVE = -0.15, 0.08, 0.3
_DRIFT_PITCH, _DRIFT_FADE_S = -0.3, 10.0
_ENDS_FLIGHT = (("rotor_tail", "detached"), ("envelope", "leaking"), ("envelope", "torn"))


class _Descent(Watchful):
    def __init__(self, kit: KitView[AircraftSettings], crafts: Table[Craft]) -> None:
        super().__init__(kit.ctx)
        self._kit, self._crafts = kit, crafts

    def limit_s(self, settings: RecoverySettings) -> float:
        return self._kit.settings.descent_seconds

    def _is_down(self, entity: str) -> bool:
        return self._is_supported(entity) and self._speed(entity) < _STOPPED_MPS

    def _is_supported(self, entity: str) -> bool:
        craft = self._crafts[entity]
        return craft.on_ground or (craft.stalled and is_propped(self._kit.ctx.service(Bodies).table[entity]))


class UncontrolledDescent(_Descent):
    """The pilot slumps on the controls. In the air that ends in a crash; once it is down, they get out."""

    source = "post_failure"

    def begin(self, entity: str, reaction: Reaction, dice: float) -> bool:
        reaction.memory["roll"] = math.copysign(_SLUMP_ROLL, dice) * reaction.strength
        return True

    def command(
        self, entity: str, reaction: Reaction, seconds: float, settings: RecoverySettings
    ) -> dict[str, Any]:
        craft = self._crafts[entity]
        if craft.on_ground:
            return {"throttle": 0.0, "brake": 1.0, "pitch": 0.0, "roll": 0.0}
        throttle = _SLUMP_COLLECTIVE if craft.kind == AircraftKind.HELICOPTER else 0.0
        return {"throttle": throttle, "brake": 0.0, "pitch": _SLUMP_PITCH, "roll": reaction.memory["roll"]}

    def exit(self, entity: str, reaction: Reaction, seconds: float) -> ReactionExit | None:
        if not self._is_down(entity):
            return None
        seats = self._kit.ctx.service(Seats)
        if driver := seats.driver_of(entity):
            seats.leave(driver)
        return ReactionExit("normal", "exited")


class Drift(_Descent):
    """An airship carries on as it was, with the wind, and sinks until it is near the ground."""

    source = "post_failure"

    def begin(self, entity: str, reaction: Reaction, dice: float) -> bool:
        reaction.memory["throttle"] = self._crafts[entity].power
        return True

    def command(
        self, entity: str, reaction: Reaction, seconds: float, settings: RecoverySettings
    ) -> dict[str, Any]:
        throttle = max(-1.0, min(1.0, reaction.memory["throttle"])) * math.exp(-seconds / _DRIFT_FADE_S)
        return {"throttle": throttle, "pitch": _DRIFT_PITCH}

    def exit(self, entity: str, reaction: Reaction, seconds: float) -> ReactionExit | None:
        is_low = self._crafts[entity].altitude < _NEAR_GROUND_M or self._is_down(entity)
        return ReactionExit("normal", "near_ground") if is_low else None


class ForcedLanding(_Descent):
    """Come straight down while that can still be done. A player or a script is left to decide."""

    def begin(self, entity: str, reaction: Reaction, dice: float) -> bool:
        flown = self._kit.ctx.service(Claims).driving_source(entity) in ("player", "script")
        return not flown and not self._crafts[entity].on_ground

    def command(
        self, entity: str, reaction: Reaction, seconds: float, settings: RecoverySettings
    ) -> dict[str, Any]:
        return {"throttle": 0.0, "brake": 1.0, "pitch": -1.0}

    def exit(self, entity: str, reaction: Reaction, seconds: float) -> ReactionExit | None:
        return ReactionExit("normal", "landed") if self._is_down(entity) else None


class LostLift(_Descent):
    """Only the controls can end a stall, so this leaves them with the pilot and waits."""

    commands = False

    def exit(self, entity: str, reaction: Reaction, seconds: float) -> ReactionExit | None:
        execution = self._vehicles[entity].execution
        if execution.posture == Posture.OVERTURNED:
            return ReactionExit("failure", "overturned")
        if execution.posture != Posture.STEADY or execution.posture_s < _RECOVERED_S:
            return None
        return ReactionExit("normal", "landed" if self._is_supported(entity) else "flying")


class AircraftLaw(RecoveryLaw):
    """It has no manoeuvre for lying overturned, since nothing on board can right an aircraft."""

    def __init__(
        self, type_name: str, kind: AircraftKind, kit: KitView[AircraftSettings], crafts: Table[Craft]
    ) -> None:
        self.type_name = type_name
        self.manoeuvres = {
            "driver_failure": (Drift if kind == AircraftKind.AIRSHIP else UncontrolledDescent)(kit, crafts),
            "airborne": LostLift(kit, crafts),
            "forced_landing": ForcedLanding(kit, crafts),
        }

    def reflex(self, fault: Fault) -> str | None:
        return "forced_landing" if (fault.part, fault.state) in _ENDS_FLIGHT else None
