"""Emits events, applies damage and reports capability when a boat floods, grounds or capsizes."""

from crumple.core.context import Context
from crumple.core.tables import Table
from crumple.core.vectors import length, vec
from crumple.kits.vehicle.boat.contract import Capsized, FloodChanged, Grounded
from crumple.kits.vehicle.boat.rows import Boat, BoatStatus, FloodStage
from crumple.kits.vehicle.components import Parts
from crumple.kits.vehicle.core import Assessment, Capabilities, label
from crumple.physics import Bodies

_HARMLESS_MPS = 4.0
_GROUNDING_DAMAGE_PER_MPS = {"propeller": 0.05, "rudder": 0.03, "hull_bow": 0.03}
"""The health that each part loses to running aground, for each m/s above the harmless speed."""
_SWAMPED_SHARE, _SWAMPED_SAFE_MPS = 0.6, 5.0


class StatusReporter:
    def __init__(self, ctx: Context, boats: Table[Boat]) -> None:
        self._ctx, self._boats = ctx, boats
        self._bodies, self._capabilities = ctx.service(Bodies).table, ctx.service(Capabilities)

    def report(self, entity: str) -> None:
        now, told = self._boats[entity].now, self._boats[entity].told
        with self._capabilities.batch():
            if now.stage != told.stage:
                stage, previous = label(FloodStage(now.stage)), label(FloodStage(told.stage))
                self._ctx.emit(FloodChanged(entity=entity, stage=stage, previous=previous))
            if now.capsized and not told.capsized and told.stage != FloodStage.SUNK:
                self._ctx.emit(Capsized(entity=entity))
            if now.aground and not told.aground:
                self._ground(entity)
            told.stage, told.capsized = now.stage, now.capsized
            told.aground, told.beached = now.aground, now.beached
            self._capabilities.report(entity, self._ctx.kit_id, _assess(now))

    def _ground(self, entity: str) -> None:
        speed = length(vec(self._bodies[entity].velocity))
        self._ctx.emit(Grounded(entity=entity, speed=speed))
        if speed > _HARMLESS_MPS and (parts := self._ctx.find(Parts)):
            for part, cost in _GROUNDING_DAMAGE_PER_MPS.items():
                parts.damage_part(entity, part, min(1.0, cost * (speed - _HARMLESS_MPS)), kind="crash")


def _assess(now: BoatStatus) -> Assessment | None:
    found = Assessment()
    if now.stage == FloodStage.SUNK or now.beached:
        reason = "sunk" if now.stage == FloodStage.SUNK else "beached"
        found.losses = [("propel", 0.0, reason), ("steer", 0.0, reason), ("brake", 0.0, reason)]
    elif now.stage == FloodStage.SWAMPED:
        found.losses = [("propel", _SWAMPED_SHARE, "swamped"), ("steer", _SWAMPED_SHARE, "swamped")]
        found.safe_speed = _SWAMPED_SAFE_MPS
    if now.stage != FloodStage.DRY:
        found.hazards, found.worsening = ["flooding"], now.stage != FloodStage.SUNK
    return found if found.losses or found.hazards else None
