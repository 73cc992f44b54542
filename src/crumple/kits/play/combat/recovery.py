"""The system of `combat.core`: shields come back, and so do dead players."""

import math

from crumple.core.jit import helper
from crumple.kits.play.combat.rows import NEVER, Combatant, CombatTables
from crumple.kits.play.combat.shields import recharge


@helper
def recover(tables: CombatTables) -> bool:
    """Says whether some player is due to respawn."""
    due = False
    for row in range(len(tables.combatants)):
        one = tables.combatants[row]
        if one.health > 0.0:
            recharge(one, one.fore, tables.clock)
            recharge(one, one.aft, tables.clock)
        else:
            due |= is_due_to_respawn(tables, one)
    return due


@helper
def is_due_to_respawn(tables: CombatTables, one: Combatant) -> bool:
    seconds = tables.settings.respawn_seconds
    if one.died_tick == NEVER or math.isnan(seconds):  # type: ignore[arg-type]
        return False
    return tables.clock.tick - one.died_tick >= round(seconds * tables.clock.hz)  # type: ignore[operator]
