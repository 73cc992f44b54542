"""Events and records of `vehicle.boat`."""

from crumple.core.entities import Entity
from crumple.core.events import Event
from crumple.core.record import Record


class BoatState(Record):
    draught: float
    """How far its keel is below the surface amidships, m."""
    depth: float | None
    """Of the water there, m. None past the ground's edge."""
    flooding: float
    """0 when dry, and 1 when it can no longer float."""
    stage: str
    """dry, flooding, swamped or sunk."""
    heel: float
    """Radians to the right."""
    planing: float
    """From 0 to 1."""
    propeller: float
    """1 at full ahead, and below 0 astern."""
    rudder: float
    """From -1 to 1, to the right."""
    aground: bool
    anchored: bool
    capsized: bool


class FloodChanged(Event):
    """The water in a boat rose or fell to another stage: dry, flooding, swamped or sunk."""

    topic = "boat.flood.changed"
    entity: Entity
    stage: str
    previous: str


class Grounded(Event):
    """A boat's keel touched the ground."""

    topic = "boat.grounded"
    entity: Entity
    speed: float


class Capsized(Event):
    """A boat rolled over."""

    topic = "boat.capsized"
    entity: Entity
