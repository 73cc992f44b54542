"""The service `world.roads`."""

import copy
import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from crumple.core import checks
from crumple.core.context import Context
from crumple.core.dispatch import command
from crumple.core.errors import Refused
from crumple.core.kit import Service
from crumple.core.refs import Ref
from crumple.core.tables import Block, Floats
from crumple.kits.world.roads import geometry, routing
from crumple.kits.world.roads.contract import Itinerary, LanePlace, Road, RoadClosed, RoadJunction
from crumple.kits.world.roads.network import RoadNetwork
from crumple.kits.world.roads.paths import (
    NO_BARRIER,
    NO_PATH,
    LaneGraph,
    Path,
    Segment,
    Stretch,
    find_nearest,
)

_Circle = tuple[float, float, float]


@dataclass
class Closures:
    roads: list[str] = field(default_factory=list)
    barriers: dict[str, tuple[float, float, float, bool]] = field(default_factory=dict)
    """The x, z and radius of each, and whether it is closed."""


_NO_GRAPH = LaneGraph(
    Block(Path, 1).rows, Block(Segment, 1).rows, np.zeros(0, np.int64), Block(Stretch, 1).rows, 0, 0.0, 0.0
)


class Roads(Service):
    """A place is [x, z], [x, y, z] or the id of a junction."""

    name = "world.roads"
    network: RoadNetwork
    """For kits: the lane graph. It is replaced when the roads change."""

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self._closures = ctx.state(Closures)
        self.graph = Ref(_NO_GRAPH)
        """For systems: `network.graph`, kept up to date."""
        self._covered: dict[_Circle, list[tuple[int, float, float]]] = {}

    def roads(self) -> list[Road]:
        return [_copy(road, "line") for road in self.network.plan.roads.values()]

    def junctions(self) -> list[RoadJunction]:
        return [_copy(junction, "roads") for junction in self.network.plan.junctions.values()]

    def closed(self) -> list[str]:
        """The roads that are closed."""
        return list(self._closures.roads)

    def barriers(self) -> dict[str, bool]:
        """Whether each barrier is closed."""
        return {name: barrier[3] for name, barrier in self._closures.barriers.items()}

    def spot(self, place: Any, name: str = "place") -> tuple[float, float]:
        """A place as [x, z]."""
        junctions = self.network.plan.junctions
        if isinstance(place, str):
            return junctions[checks.choice(place, "junction", junctions)].at
        return checks.spot(place, name)

    def nearest_lane(self, at: Any, yaw: float | None = None) -> LanePlace | None:
        """With a `yaw`, a lane that runs that way is preferred. None if there are no roads."""
        lane, along_m, apart = self.locate(self.spot(at, "at"), yaw)
        if lane == NO_PATH:
            return None
        way, (spot, heading) = self.network.way_of(lane), self.network.pose(lane, along_m)
        index = way.lanes.index(lane)
        return LanePlace(road=way.road.id, toward=way.end, lane=index, at=spot, yaw=heading, distance=apart)

    def route(self, start: Any, to: Any, *, yaw: float | None = None) -> Itinerary:
        """The quickest way by open roads. If there is none, raises `Refused` for `unreachable`."""
        origin, goal, network = self.spot(start, "start"), self.spot(to, "to"), self.network
        lane, along_m, _ = self.locate(origin, yaw)
        found = None if lane == NO_PATH else routing.find_route(network, lane, along_m, goal)
        if found is None:
            raise Refused(
                f"No open road leads from {list(origin)} to within {routing.OFF_ROAD_M:g} m of {list(goal)}.",
                "unreachable",
            )
        points, seconds = routing.trace(network, lane, along_m, *found)
        names = [network.way_of(lane).road.id, *(network.ways[way].road.id for way in found[0])]
        return Itinerary(roads=names, points=points, length=geometry.length_of(points), seconds=seconds)

    @command
    def close(self, road: str, closed: bool = True) -> None:
        """Keep routes and traffic out of a road, or let them back. What is on it drives on out."""
        checks.choice(road, "road", self.network.plan.roads)
        if checks.flag(closed, "closed") != (road in self._closures.roads):
            (self._closures.roads.append if closed else self._closures.roads.remove)(road)
            self._mark_roads()
            self._ctx.emit(RoadClosed(road=road, closed=bool(closed)))

    @command
    def set_barrier(self, name: str, at: Any, radius: float = 6.0, closed: bool = True) -> None:
        """Mark a circle, such as a crossing. Traffic never queues in it, and waits while it is closed."""
        circle = *self.spot(at, "at"), checks.number(radius, "radius", 0.5, 1000)
        barrier = *circle, checks.flag(closed, "closed")
        if self._closures.barriers.get(checks.word(name, "name", "crossing")) != barrier:
            self._closures.barriers[name] = barrier
            self._mark_barriers()

    @command
    def remove_barrier(self, name: str) -> None:
        del self._closures.barriers[checks.choice(name, "barrier", self._closures.barriers)]
        self._mark_barriers()

    # For kits.

    def locate(
        self, spot: geometry.Spot, yaw: float | None, *, turns: bool = False
    ) -> tuple[int, float, float]:
        """The nearest path, how far along it, and how far from it."""
        graph = self.network.graph
        nose = (0.0, 0.0) if yaw is None else (math.sin(checks.number(yaw, "yaw")), math.cos(yaw))
        return find_nearest(graph, *spot, *nose, len(graph.paths) if turns else graph.lanes)

    def lane_lengths(self) -> Floats:
        return self.network.paths.array["length_m"][: self.network.graph.lanes]

    def adopt(self, network: RoadNetwork) -> None:
        if network is not getattr(self, "network", None):
            self.network, self._covered = network, {}
        self._closures.roads[:] = [road for road in self._closures.roads if road in network.plan.roads]
        self._mark_roads()
        self._mark_barriers()

    def _mark_roads(self) -> None:
        closed, paths = set(self._closures.roads), self.network.paths.array
        paths["closed"] = np.array([way.road.id in closed for way in self.network.ways], bool)[paths["way"]]

    def _mark_barriers(self) -> None:
        network, barriers = self.network, self._closures.barriers.values()
        self._covered = {
            (x, z, radius): self._covered.get((x, z, radius)) or self._cover(x, z, radius)
            for x, z, radius, _ in barriers
        }
        parts = [(*part, closed) for x, z, radius, closed in barriers for part in self._covered[x, z, radius]]
        stretches = Block(Stretch, len(parts) + 1)
        network.paths.array["barrier"] = NO_BARRIER
        for index, (number, from_m, to_m, closed) in enumerate(parts):
            stretch, path = stretches.items[index], network.paths.items[number]
            stretch.from_m, stretch.to_m, stretch.closed = from_m, to_m, closed
            stretch.following, path.barrier = path.barrier, index
        network.graph = network.graph._replace(stretches=stretches.rows)
        network.view = network.view._replace(stretches=stretches.items)
        self.graph.set(network.graph)

    def _cover(self, x: float, z: float, radius: float) -> list[tuple[int, float, float]]:
        """Each part of a path that lies in a circle."""
        segments, parts = self.network.segments.array, list[tuple[int, float, float]]()
        across, along = x - segments["x"], z - segments["z"]
        ahead = across * segments["sin"] + along * segments["cos"]
        half_chord = np.sqrt(np.maximum(0.0, radius**2 - (across**2 + along**2 - ahead**2)))
        enters = segments["start_m"] + np.maximum(ahead - half_chord, 0.0)
        leaves = segments["start_m"] + np.minimum(ahead + half_chord, segments["length_m"])
        for index in np.flatnonzero(enters < leaves).tolist():
            path = int(np.searchsorted(self.network.paths.array["last_segment"], index))
            goes_on = parts and parts[-1][0] == path and math.isclose(parts[-1][2], enters[index])
            parts.append((path, parts.pop()[1] if goes_on else float(enters[index]), float(leaves[index])))
        return parts


def _copy(record: Any, listed: str) -> Any:
    """A copy that the caller may change. A deep one would take seconds for a large grid."""
    twin = copy.copy(record)
    object.__setattr__(twin, listed, list(getattr(record, listed)))
    return twin
