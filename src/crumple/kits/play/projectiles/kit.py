"""Registration of `combat.projectiles`."""

from crumple.core.kit import Kit
from crumple.core.schedule import Phase
from crumple.kits.play.projectiles.contract import ProjectilesSettings
from crumple.kits.play.projectiles.service import Projectiles
from crumple.kits.play.ranged import Launcher


class ProjectilesKit(Kit):
    """Shots that fly: bullets, shells and homing torpedoes."""

    id = "combat.projectiles"
    requires = ("game.engine", "physics.bodies", "vehicle.core", "combat.ranged")
    settings: ProjectilesSettings

    def wire(self) -> None:
        ctx = self.ctx
        projectiles = ctx.provide(Projectiles(ctx, lambda: self.settings))
        ctx.contribute(Launcher, Launcher(projectiles))
        ctx.each_tick(Phase.DAMAGE, projectiles.advance)
