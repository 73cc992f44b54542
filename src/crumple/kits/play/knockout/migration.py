"""Moves a match from a save of format 1 into its rows."""

from collections.abc import Mapping
from typing import Any

from crumple.core.ordering import NO_ROW
from crumple.core.symbols import symbol
from crumple.core.tables import Table
from crumple.kits.play.knockout.roster import Roster
from crumple.kits.play.knockout.rows import NEVER
from crumple.kits.vehicle.core import Vehicle


def migrate_match(old: Mapping[str, Any], roster: Roster, vehicles: Table[Vehicle]) -> None:
    state = roster.view.state
    for name in ("ticks", "started", "finished", "round", "judge_tick"):
        setattr(state, name, old[name])
    state.winner, state.reason = symbol(old["winner"]), symbol(old.get("reason"))
    for entity, saved in old["contestants"].items():
        row = roster.view.contestants.add()
        state.entered += 1
        row.id, row.serial = symbol(entity), state.entered
        row.vehicle = vehicles.index(entity) if entity in vehicles else NO_ROW
        for name in ("lives", "dealt", "taken", "wrecks", "out_round", "hit_tick"):
            setattr(row, name, saved[name])
        for name in ("name", "team", "driver", "hit_by"):
            setattr(row, name, symbol(saved.get(name) or None))
        row.stalled_tick = old.get("stalled_tick", {}).get(entity, NEVER)
        if wait := old["down"].get(entity):
            row.down, row.due_tick, row.retry_tick = True, wait["since_tick"], wait["retry_tick"]
    roster.sort()
