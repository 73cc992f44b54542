"""Settings, documents, events and the extension point of `zone.shrink`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from crumple.core.entities import Entity
from crumple.core.events import Event
from crumple.core.record import Record
from crumple.core.schema import Name, Settings, Spot

Radius = Annotated[float, Field(ge=0, le=1e5)]
Rate = Annotated[float, Field(ge=0, le=1e4)]


class ZoneSettings(Settings):
    radius: Radius = Field(60.0, description="At the start, m")
    center: Spot = Field((0.0, 0.0), description="[x, z] at the start")
    outside: Literal["damage", "out", "none"] = Field(
        "damage", description="A vehicle outside is hurt, expelled or left alone"
    )
    damage: Rate = Field(2.0, description="Each second outside, until a phase gives its own")


class ZonePhase(Settings):
    """A document of `zone_phases`: the ring holds, and then shrinks at a steady rate."""

    id: Name
    radius: Radius = Field(description="At the end of the phase, m")
    wait: float = Field(0.0, ge=0, le=1e6, description="Seconds that it holds")
    shrink: float = Field(0.0, ge=0, le=1e6, description="Seconds that it takes to shrink")
    center: Spot | None = Field(None, description="[x, z] at the end of the phase. By default it stays")
    damage: Rate | None = Field(None, description="Each second outside, from the start of this phase on")


class Expelled(Event):
    """A vehicle left a ring whose `outside` is `out`."""

    topic = "zone.expelled"
    entity: Entity


class PhaseChanged(Event):
    """The ring began to wait or to shrink, or its last phase ended."""

    topic = "zone.phase"
    phase: str
    stage: str
    radius: float
    """Where it is heading."""
    seconds: float


class ZoneRing(Record):
    """The ring at one moment."""

    radius: float
    center: tuple[float, float]
    damage: float
    phase: str | None
    """None if there are no phases."""
    stage: str
    """waiting, shrinking, or still once no phase is left."""
    seconds: float
    """Until the stage ends."""
    next_radius: float
    next_center: tuple[float, float]


@dataclass(frozen=True)
class PauseCondition:
    """An extension point: while `active`, the ring's clock stands still and it harms nobody."""

    active: Callable[[], object]
    """A Python function, or a kernel from `ctx.bind`, which keeps the tick compiled."""
