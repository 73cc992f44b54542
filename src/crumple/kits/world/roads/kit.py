"""Registration of `world.roads`."""

from crumple.core.kit import Kit
from crumple.kits.world.ground import GroundService, Paved, Paving
from crumple.kits.world.roads.contract import (
    JunctionDocument,
    RoadClosed,
    RoadDocument,
    RoadsChanged,
    RoadsSettings,
)
from crumple.kits.world.roads.network import RoadNetwork
from crumple.kits.world.roads.paths import find_nearest
from crumple.kits.world.roads.paving import pave
from crumple.kits.world.roads.plan import build_plan
from crumple.kits.world.roads.service import Roads


class RoadsKit(Kit):
    """A lane graph as data, with routing, priority at junctions, closures and barriers."""

    id = "world.roads"
    requires = ("game.engine", "world.ground")
    events = (RoadsChanged, RoadClosed)
    collections = {"junctions": JunctionDocument, "roads": RoadDocument}
    settings: RoadsSettings

    def wire(self) -> None:
        self._roads = self.ctx.provide(Roads(self.ctx))
        self._built: tuple[object, RoadNetwork] | None = None
        self._ground, self._removed = self.ctx.service(GroundService), False
        self.ctx.contribute(Paving, Paving(self._pieces))

    def warm_up(self) -> None:
        find_nearest(self._roads.network.graph, 0.0, 0.0, 0.0, 0.0, 0)

    def check(self) -> None:
        self._network()

    def start(self) -> None:
        self._roads.adopt(self._network())
        self._ground.repave()

    def stop(self) -> None:
        self._removed = True
        self._ground.repave()
        self._removed = False

    def configured(self, before: RoadsSettings) -> None:
        if self._network() is not self._roads.network:
            self.start()
            self.ctx.emit(RoadsChanged())

    def restored(self, cache: bytes | None) -> None:
        self._roads.adopt(self._network())

    def _pieces(self) -> tuple[Paved, ...]:
        return () if self._removed else pave(self._network().plan)

    def _network(self) -> RoadNetwork:
        """A large network takes seconds to build, so it is kept for as long as its sources are the same."""
        junctions = self.ctx.documents("junctions", JunctionDocument)
        sources = self.settings, junctions, self.ctx.documents("roads", RoadDocument)
        if self._built is None or self._built[0] != sources:
            self._built = sources, RoadNetwork(build_plan(*sources), self.settings)
        return self._built[1]
