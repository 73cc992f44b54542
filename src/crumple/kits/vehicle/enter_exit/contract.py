"""Settings, events, hooks and answers of `vehicle.enter_exit`."""

from typing import Annotated, Literal

from pydantic import Field

from crumple.core.entities import Entity
from crumple.core.events import Event
from crumple.core.hooks import Hook, Mutable
from crumple.core.record import Record
from crumple.core.schema import Name, Settings
from crumple.core.vectors import Vec

Direction = Literal["enter", "exit"]
Step = Literal["approach", "open", "sit", "rise", "close"]
Offset = Annotated[float, Field(ge=-100, le=100)]
DEFAULT_EXIT_OFFSET = (1.6, 0.0, 0.0)


class EnterExitSettings(Settings):
    animated_transitions: bool = Field(
        True, description="With `vehicle.doors`: approach, open, sit and close. Otherwise it is at once"
    )
    entry_duration: float = Field(1.65, ge=0, le=60, description="Seconds. A long way round adds to it")
    exit_duration: float = Field(1.5, ge=0, le=60, description="Seconds. A long way clear adds to it")
    enter_radius: float = Field(3.0, ge=0, le=100, description="From a person to the vehicle's hull, m")
    exit_offset: tuple[Offset, Offset, Offset] = Field(
        DEFAULT_EXIT_OFFSET,
        description="Where to stand after leaving, in the vehicle's axes. Mirrored if blocked",
    )
    owned_tag: Name = Field("player_owned", description="A vehicle without this tag is reported as stolen")
    max_speed: float = Field(1.25, ge=0, le=400, description="Nobody gets in or out above this, m/s")
    approach_speed: float = Field(
        4.0, ge=0.5, le=20, description="The fastest that anyone goes to a door, m/s"
    )
    carjacking: bool = Field(True, description="A player may take the wheel from an npc or a bot")


class Transition(Record):
    """Someone on their way in or out."""

    entity: str
    vehicle: str
    direction: Direction
    phase: Step
    progress: float
    """Of the phase, 0 to 1."""
    overall: float
    seat: str
    door: str | None
    seated: float
    """From 0, standing, to 1, sitting."""
    position: Vec
    """Of their feet when standing, and of their hips when sitting."""
    yaw: float


class EntryStarted(Event):
    """Someone began an animated entry."""

    topic = "vehicle.entry.started"
    vehicle: Entity
    entity: Entity
    seat: str
    door: str | None
    stolen: bool


class EntryAborted(Event):
    """An animated entry was given up, and they are on foot again."""

    topic = "vehicle.entry.aborted"
    vehicle: str
    entity: str
    phase: str
    reason: str


class Entered(Event):
    """Someone is in their seat. `displaced` is the npc whom they pulled out of it."""

    topic = "vehicle.entered"
    vehicle: Entity
    entity: Entity
    seat: str
    stolen: bool
    displaced: str | None = None


class EnterRefused(Event):
    """Someone could not get in."""

    topic = "vehicle.enter.refused"
    vehicle: Entity
    entity: Entity
    reason: str


class ExitStarted(Event):
    """Someone gave up their seat, and began an animated exit."""

    topic = "vehicle.exit.started"
    vehicle: Entity
    entity: Entity
    seat: str
    door: str | None


class Exited(Event):
    """Someone is out. `reason` is exit, or says why they were `ejected`."""

    topic = "vehicle.exited"
    vehicle: str
    entity: Entity
    seat: str
    ejected: bool
    reason: str


class ExitRefused(Event):
    """Someone could not get out."""

    topic = "vehicle.exit.refused"
    vehicle: Entity
    entity: Entity
    reason: str


class CameraHandedOver(Event):
    """A player's camera should now follow `target`: a vehicle, or the player."""

    topic = "vehicle.camera"
    player: Entity
    target: str


class EnterHook(Hook):
    """Before someone starts to get in."""

    topic = "vehicle.enter"
    vehicle: Entity
    entity: Entity
    seat: str
    stolen: Annotated[bool, Mutable]


class ExitHook(Hook):
    """Before someone starts to get out. An ejection does not ask."""

    topic = "vehicle.exit"
    vehicle: Entity
    entity: Entity
    seat: str
    speed: float
