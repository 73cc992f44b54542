"""The service `vehicle.rail`: where the tracks, stations and crossings are."""

from dataclasses import dataclass, field

import numpy as np

from crumple.core import checks
from crumple.core.context import Context
from crumple.core.errors import CrumpleError
from crumple.core.kit import Service
from crumple.core.record import Record
from crumple.core.tables import Floats
from crumple.core.vectors import Vec
from crumple.kits.vehicle.rail.layout import TrackDocument
from crumple.kits.vehicle.rail.network import TrackGeometry
from crumple.physics import Bodies, Ground

GAUGE_M = 1.435


class Station(Record):
    id: str
    track: str
    at: Vec
    """On the centre line."""
    yaw: float
    """The track's heading there."""
    mark: float
    """Metres from the start of the track."""
    dwell: float


class Crossing(Record):
    id: str
    track: str
    at: Vec
    yaw: float
    mark: float
    width: float
    closed: bool
    """A train is on it, or soon will be."""


class Track(Record):
    id: str
    points: Floats
    """[x, y, z] of the centre line, about a metre apart. A loop's last is its first."""
    loop: bool
    """Otherwise it has a buffer stop at each end."""
    length: float
    gauge: float
    speed_limit: float
    stations: list[Station]
    crossings: list[Crossing]


@dataclass
class Barriers:
    closed: list[str] = field(default_factory=list)


class Rails(Service):
    name = "vehicle.rail"

    def __init__(self, ctx: Context) -> None:
        super().__init__(ctx)
        self._bodies = ctx.service(Bodies)
        self.barriers = ctx.state(Barriers, "barriers")
        self._geometry = TrackGeometry([])
        self._ground: Ground | None = None
        self._stations: list[list[float]] = []
        self._crossings: list[list[float]] = []

    def tracks(self) -> list[Track]:
        return [self.track(name) for name in self._geometry.ids]

    def track(self, name: str) -> Track:
        geometry, index = self.geometry, self.index(name)
        line = geometry.lines.items[index]
        own = geometry.samples.array[line.first : line.first + line.legs + 1]
        return Track(
            id=name,
            points=np.column_stack([own[axis] for axis in "xyz"]),
            loop=line.loop,
            length=line.length_m,
            gauge=GAUGE_M,
            speed_limit=line.speed_limit,
            stations=[station for station in self.stations() if station.track == name],
            crossings=[crossing for crossing in self.crossings() if crossing.track == name],
        )

    def stations(self) -> list[Station]:
        geometry = self.geometry
        return [
            Station(
                id=one.id,
                track=track.id,
                at=geometry.point(index, mark),
                yaw=geometry.yaw(index, mark),
                mark=mark,
                dwell=one.dwell,
            )
            for index, track in enumerate(geometry.documents)
            for one, mark in zip(track.stations, self._stations[index], strict=True)
        ]

    def crossings(self) -> list[Crossing]:
        geometry = self.geometry
        return [
            Crossing(
                id=one.id,
                track=track.id,
                at=geometry.point(index, mark),
                yaw=geometry.yaw(index, mark),
                mark=mark,
                width=one.width,
                closed=one.id in self.barriers.closed,
            )
            for index, track in enumerate(geometry.documents)
            for one, mark in zip(track.crossings, self._crossings[index], strict=True)
        ]

    # For the kit.

    def index(self, name: str) -> int:
        return self._geometry.ids.index(checks.choice(name, "track", self._geometry.ids))

    @property
    def geometry(self) -> TrackGeometry:
        if self._ground is not self._bodies.ground:
            self._ground = self._bodies.ground
            self._geometry.drape(self._bodies.scenery)
        return self._geometry

    def lay(self, *, strict: bool) -> None:
        documents = self._ctx.documents("tracks", TrackDocument)
        if documents != self._geometry.documents:
            geometry = self._geometry = TrackGeometry(documents)
            tracks = list(enumerate(documents))
            self._stations = [
                [geometry.mark_of(i, one.at)[0] for one in track.stations] for i, track in tracks
            ]
            self._crossings = [
                [geometry.mark_of(i, one.at)[0] for one in track.crossings] for i, track in tracks
            ]
        self._ground = None
        if strict:
            crossings = [crossing.id for track in documents for crossing in track.crossings]
            for noun, ids in (("tracks", self._geometry.ids), ("crossings", crossings)):
                if twice := [name for name in ids if ids.count(name) > 1]:
                    raise CrumpleError(f"Two {noun} have the id {twice[0]!r}. Give each its own.")
            self._geometry.drape(self._bodies.scenery, strict=True)
