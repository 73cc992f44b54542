"""Each level crossing of `vehicle.rail` is a barrier on the roads."""

from crumple.core.context import Context
from crumple.kits.vehicle.rail import CrossingChanged, Rails
from crumple.kits.world.roads import Roads

_PREFIX = "rail:"
_CLEAR_OF_TRACK_M = 6.0


class Crossings:
    def __init__(self, ctx: Context) -> None:
        self._ctx, self._roads = ctx, ctx.service(Roads)
        ctx.on(CrossingChanged, lambda _: self.mark_all())

    def mark_all(self) -> None:
        rails = self._ctx.find(Rails)
        for crossing in rails.crossings() if rails else ():
            radius = max(_CLEAR_OF_TRACK_M, 0.5 * crossing.width + 2.0)
            self._roads.set_barrier(_PREFIX + crossing.id, crossing.at, radius, crossing.closed)

    def remove_orphans(self) -> None:
        """A crossing that was closed when `vehicle.rail` was removed would never open."""
        if self._ctx.tick % self._ctx.hz == 0 and self._ctx.find(Rails) is None:
            self.unmark_all()

    def unmark_all(self) -> None:
        for name in self._roads.barriers():
            if name.startswith(_PREFIX):
                self._roads.remove_barrier(name)
