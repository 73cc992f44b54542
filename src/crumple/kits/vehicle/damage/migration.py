"""Brings the zones, dents, stages and fires of a save of format 1 into the tables."""

from collections.abc import Mapping
from typing import Any

from crumple.core.symbols import symbol
from crumple.core.tables import Table
from crumple.kits.vehicle.core import Stage, Vehicle
from crumple.kits.vehicle.damage.rules import ZonedDamage


def migrate(old: Mapping[str, Any], vehicles: Table[Vehicle], damage: ZonedDamage) -> None:
    state = old.get("state", {})
    for vehicle in vehicles:
        damage.fit(vehicle)
    for vehicle, harm in state.get("harm", {}).items():
        damage.replace(vehicle, harm["zones"], harm["dents"])
        vehicles[vehicle].vitals.stage = Stage[harm["stage"].upper()]
    for vehicle, fire in state.get("fires", {}).items():
        row = damage.table[vehicle]
        row.burn_ticks, row.fire_source, row.fire_instigator = (
            fire["ticks"],
            symbol(fire["source"]),
            symbol(fire["instigator"]),
        )
