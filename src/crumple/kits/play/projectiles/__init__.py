"""The kit `combat.projectiles`: shots that fly."""

from crumple.kits.play.projectiles.contract import ProjectilesSettings, Shots
from crumple.kits.play.projectiles.service import Projectiles

__all__ = ["Projectiles", "ProjectilesSettings", "Shots"]
