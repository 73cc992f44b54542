"""The kit `combat.ranged`: shots that hit at once, and weapons that vehicles and people carry."""

from crumple.kits.play.ranged.contract import (
    Ammunition,
    Beam,
    ImpactHook,
    Shot,
    Weapon,
    WeaponFired,
    WeaponFireHook,
    WeaponHit,
)
from crumple.kits.play.ranged.guns import Guns, options_of as options_of
from crumple.kits.play.ranged.rows import GROUND, ImpactTables, Warhead
from crumple.kits.play.ranged.service import Ranged
from crumple.kits.play.ranged.weapons import Launcher, Weapons

__all__ = [
    "GROUND",
    "Ammunition",
    "Beam",
    "Guns",
    "ImpactHook",
    "ImpactTables",
    "Launcher",
    "Ranged",
    "Shot",
    "Warhead",
    "Weapon",
    "WeaponFireHook",
    "WeaponFired",
    "WeaponHit",
    "Weapons",
]
