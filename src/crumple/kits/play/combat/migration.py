"""Brings the teams and the dead players of a save of format 1 into the tables."""

from collections.abc import Mapping
from typing import Any

from crumple.kits.play.combat.service import Combat


def migrate(old: Mapping[str, Any], combat: Combat) -> None:
    state = old.get("state", {})
    for entity, team in state.get("teams", {}).items():
        combat.store_team(entity, team)
    for player, tick in state.get("died_tick", {}).items():
        combat.table[player].died_tick = tick
