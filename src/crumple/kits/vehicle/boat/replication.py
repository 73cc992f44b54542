"""Replicates a boat's flooding through `vehicle.changed`."""

from typing import Annotated

from pydantic import Field

from crumple.core.context import Context
from crumple.core.record import Record
from crumple.core.tables import Table
from crumple.kits.vehicle.boat.rows import Boat, FloodStage
from crumple.kits.vehicle.core import Replicator

Offset = Annotated[float, Field(ge=-2, le=2)]


class FloodRecord(Record):
    flooding: Annotated[float, Field(ge=0, le=100)]
    x: Offset
    z: Offset
    stage: Annotated[int, Field(ge=min(FloodStage).value, le=max(FloodStage).value)]


class FloodReplicator(Replicator[FloodRecord]):
    record = FloodRecord

    def __init__(self, ctx: Context, boats: Table[Boat]) -> None:
        self.name, self._boats = ctx.kit_id, boats

    def covers(self, vehicle: str) -> bool:
        return vehicle in self._boats

    def capture(self, vehicle: str) -> FloodRecord:
        boat = self._boats[vehicle]
        return FloodRecord(flooding=boat.flooding, x=boat.flood_x, z=boat.flood_z, stage=boat.now.stage)

    def apply(self, vehicle: str, state: FloodRecord) -> None:
        boat = self._boats[vehicle]
        boat.flooding, boat.flood_x, boat.flood_z = state.flooding, state.x, state.z
        boat.now.stage = state.stage
