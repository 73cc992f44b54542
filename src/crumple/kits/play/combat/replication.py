"""A vehicle's shields in `vehicle.changed`."""

from typing import Annotated

from pydantic import Field

from crumple.core.context import Context
from crumple.core.record import Record
from crumple.kits.play.combat.contract import MAX_POINTS
from crumple.kits.play.combat.rows import Shield
from crumple.kits.play.combat.service import MAX_SHIELD_FACTOR, Combat
from crumple.kits.vehicle.core import Replicator

Factor = Annotated[float, Field(ge=0, le=MAX_SHIELD_FACTOR)]


class ShieldRecord(Record):
    charge: Annotated[float, Field(ge=0, le=MAX_POINTS * MAX_SHIELD_FACTOR)]
    strength: Factor
    regen: Factor
    since_hit: Annotated[float, Field(ge=0, le=1e12)]
    """Seconds, so that the other world starts to recharge it at the same moment."""


class CombatRecord(Record):
    health: Annotated[float, Field(ge=0)]
    fore: ShieldRecord
    aft: ShieldRecord


class CombatReplicator(Replicator[CombatRecord]):
    record = CombatRecord
    order = 1  # after rooms and wear, which scale the shields

    def __init__(self, ctx: Context, combat: Combat) -> None:
        self.name, self._ctx, self._combat = ctx.kit_id, ctx, combat

    def covers(self, vehicle: str) -> bool:
        return vehicle in self._combat

    def capture(self, vehicle: str) -> CombatRecord:
        one = self._combat.table[vehicle]
        return CombatRecord(health=one.health, fore=self._capture(one.fore), aft=self._capture(one.aft))

    def apply(self, vehicle: str, state: CombatRecord) -> None:
        one = self._combat.table[vehicle]
        one.health = min(state.health, one.max_health)
        for shield, given in ((one.fore, state.fore), (one.aft, state.aft)):
            shield.charge, shield.hit_tick = given.charge, self._ctx.tick - self._ctx.ticks(given.since_hit)
        fore, aft = state.fore, state.aft
        self._combat.set_shield_factors(
            vehicle, fore=fore.strength, aft=aft.strength, fore_regen=fore.regen, aft_regen=aft.regen
        )

    def _capture(self, shield: Shield) -> ShieldRecord:
        since_hit = (self._ctx.tick - shield.hit_tick) / self._ctx.hz
        return ShieldRecord(
            charge=shield.charge, strength=shield.strength, regen=shield.regen, since_hit=since_hit
        )
