"""The kit `combat.core`: health, shields and teams, for people and for anything with a `combatant`."""

from crumple.kits.play.combat.contract import (
    CombatantComponent,
    CombatDamaged,
    CombatDamageHook,
    CombatRefused,
    CombatSettings,
    DamageInfo,
    DeathHook,
    Healed,
    Revived,
    ShieldAbsorbed,
    TeamChanged,
)
from crumple.kits.play.combat.hulls import CombatHull
from crumple.kits.play.combat.rows import CombatTables
from crumple.kits.play.combat.rules import driver_of, spares, takes_hits, team_of
from crumple.kits.play.combat.service import Combat
from crumple.kits.vehicle.core import CombatHit, CombatKilled

__all__ = [
    "Combat",
    "CombatDamageHook",
    "CombatDamaged",
    "CombatHit",
    "CombatHull",
    "CombatKilled",
    "CombatRefused",
    "CombatSettings",
    "CombatTables",
    "CombatantComponent",
    "DamageInfo",
    "DeathHook",
    "Healed",
    "Revived",
    "ShieldAbsorbed",
    "TeamChanged",
    "driver_of",
    "spares",
    "takes_hits",
    "team_of",
]
