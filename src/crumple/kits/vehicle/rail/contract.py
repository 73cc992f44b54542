"""The events and records of `vehicle.rail`."""

from crumple.core.entities import Entity
from crumple.core.events import Event
from crumple.core.record import Record
from crumple.core.schema import Point


class RailState(Record):
    track: str
    mark: float
    """Metres from the start of the track to its middle."""
    speed: float
    """The way that it faces, m/s."""
    derailed: str | None
    """The cause, while it is off the rails."""
    brakes: float
    """How far on they are, from 0 to 1."""
    front: str | None
    """What each coupler holds."""
    rear: str | None
    tension: tuple[float, float]
    """In each coupler, N. Below 0 when it is pushed."""


class Derailed(Event):
    """A vehicle left the rails. `cause` is bend, impact, bogie, end_of_line, dragged, moved or script."""

    topic = "rail.derailed"
    entity: Entity
    cause: str
    track: str
    at: Point
    speed: float


class Rerailed(Event):
    """A derailed vehicle is back on a track."""

    topic = "rail.rerailed"
    entity: Entity
    track: str


class Coupled(Event):
    """Two vehicles were coupled."""

    topic = "rail.coupled"
    entity: Entity
    other: Entity


class Uncoupled(Event):
    """A train parted. `reason` is script, broken, moved or despawned."""

    topic = "rail.uncoupled"
    entity: str
    other: str
    reason: str


class StationReached(Event):
    """A train in service came to rest at a station."""

    topic = "rail.station"
    entity: Entity
    station: str


class CrossingChanged(Event):
    """A level crossing closed for a train, or opened behind it."""

    topic = "rail.crossing"
    crossing: str
    at: Point
    closed: bool
