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
    "CombatantComponent",
    "DamageInfo",
    "DeathHook",
    "Healed",
    "Revived",
    "ShieldAbsorbed",
    "TeamChanged",
]
