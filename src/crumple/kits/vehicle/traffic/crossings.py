"""Each level crossing of `vehicle.rail` is a barrier on the roads."""

from crumple.core.context import Context
from crumple.core.derived import Derived
from crumple.core.jit import helper
from crumple.core.schedule import Phase
from crumple.kits.vehicle.rail import CrossingChanged, Rails
from crumple.kits.world.roads import Roads

_PREFIX = "rail:"
_CLEAR_OF_TRACK_M = 6.0


@helper
def _is_true(flag: bool) -> bool:
    return flag


class Crossings:
    def __init__(self, ctx: Context) -> None:
        self._ctx, self._roads = ctx, ctx.service(Roads)
        ctx.on(CrossingChanged, lambda _: self.mark_all())
        self.orphaned = Derived(self._has_orphans, False)
        ctx.each_tick(Phase.INTEND, _is_true, self.orphaned, then=self.unmark_all)

    def mark_all(self) -> None:
        rails = self._ctx.find(Rails)
        for crossing in rails.crossings() if rails else ():
            radius = max(_CLEAR_OF_TRACK_M, 0.5 * crossing.width + 2.0)
            self._roads.set_barrier(_PREFIX + crossing.id, crossing.at, radius, crossing.closed)

    def _has_orphans(self) -> bool:
        """A crossing that was closed when `vehicle.rail` was removed would never open."""
        return self._ctx.find(Rails) is None and any(
            one.startswith(_PREFIX) for one in self._roads.barriers()
        )

    def unmark_all(self) -> None:
        self.orphaned.invalidate()
        for name in self._roads.barriers():
            if name.startswith(_PREFIX):
                self._roads.remove_barrier(name)
