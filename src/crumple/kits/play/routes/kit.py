"""Registration of `damage.routes`."""

from crumple.core.kit import Kit
from crumple.kits.play.routes.contract import DAMAGE_ROUTES, EntityDocked
from crumple.kits.play.routes.reports import Routes


class RoutesKit(Kit):
    """Damage and lifetime events for anything that can be hurt."""

    id = "damage.routes"
    requires = ("game.engine",)
    events = (*DAMAGE_ROUTES, EntityDocked)

    def wire(self) -> None:
        self.ctx.provide(Routes(self.ctx))
