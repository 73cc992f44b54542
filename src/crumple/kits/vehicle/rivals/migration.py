"""Moves the bots' shared state from a save of format 1 into its rows."""

from collections.abc import Container, Mapping
from typing import Any

from crumple.core.symbols import symbol
from crumple.kits.vehicle.rivals.service import Duelist


def migrate_rivals(old: Mapping[str, Any], duelist: Duelist, vehicles: Container[str]) -> None:
    state = duelist.state
    state.ready, state.think_tick = old["ready"], old["think_tick"]
    state.driver, state.thrown_from = symbol(old["driver"]), symbol(old["thrown_from"])
    for column in ("met_tick", "spared_until_tick"):
        for vehicle, tick in old[column].items():
            if vehicle in vehicles:
                setattr(duelist.opponent(vehicle), column, tick)
