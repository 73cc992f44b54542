"""Zone totals, dents and burn time in `vehicle.changed`."""

from typing import Annotated

from pydantic import Field

from crumple.core.context import Context
from crumple.core.record import Record
from crumple.kits.vehicle.core import Dent, Replicator
from crumple.kits.vehicle.damage.dents import MAX_DENTS
from crumple.kits.vehicle.damage.rules import DamageState, VehicleDamage


class DamageRecord(Record):
    zones: dict[str, Annotated[float, Field(ge=0)]]
    dents: Annotated[list[Dent], Field(max_length=MAX_DENTS)]
    burn: Annotated[float, Field(ge=0, le=1e9)]
    """Seconds."""


class DamageReplicator(Replicator[DamageRecord]):
    record = DamageRecord

    def __init__(self, ctx: Context, state: DamageState) -> None:
        self.name, self._ctx, self._state = ctx.kit_id, ctx, state

    def capture(self, vehicle: str) -> DamageRecord:
        harm, fire = self._state.harm.get(vehicle) or VehicleDamage(), self._state.fires.get(vehicle)
        return DamageRecord(zones=harm.zones, dents=harm.dents, burn=fire.ticks / self._ctx.hz if fire else 0)

    def apply(self, vehicle: str, state: DamageRecord) -> None:
        harm = self._state.harm.setdefault(vehicle, VehicleDamage())
        harm.zones, harm.dents = state.zones, state.dents
        if fire := self._state.fires.get(vehicle):
            fire.ticks = self._ctx.ticks(state.burn)
