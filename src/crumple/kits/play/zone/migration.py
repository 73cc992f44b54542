"""Moves the ring's state from a save of format 1 into its rows."""

from collections.abc import Mapping
from typing import Any

from crumple.core.symbols import symbol
from crumple.core.tables import Table, number_of
from crumple.kits.play.zone.systems import ZoneTables
from crumple.kits.vehicle.core import Vehicle


def migrate_zone(old: Mapping[str, Any], zone: ZoneTables, vehicles: Table[Vehicle]) -> None:
    progress = zone.progress
    progress.ticks = old["ticks"]
    progress.announced_phase, progress.announced_stage = map(symbol, old["announced"])
    for _ in range(len(vehicles.array) if old["expelled"] else 0):
        zone.expulsions.add()
    for vehicle, revision in old["expelled"].items():
        expulsion = zone.expulsions[vehicles.index(vehicle)]
        expulsion.vehicle, expulsion.revision = number_of(vehicle), revision
