"""The table of rival cars."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Annotated

from crumple.core.tables import Group, Indexes, Row
from crumple.kits.vehicle.core import OwnVehicle

NO_TARGET = -1


class BotMove(IntEnum):
    CHARGE = 0
    """At its target, or with none, back to the centre."""
    REVERSE = 1
    RUN_UP = 2
    """Away to open ground, to turn and charge from there."""


class BotState(Group):
    """Written by the steering kernel, and wiped when a car comes back or changes hands."""

    move: Annotated[int, Indexes(BotMove)]
    move_s: float
    """Time spent in this move."""
    limit_s: float
    """When to give it up. 0 until it has been chosen, at random."""
    goal_x: float
    """Where a run-up leads."""
    goal_z: float
    mark_x: float
    """Where it last made progress."""
    mark_z: float
    stalled_s: float
    shoving_s: float
    stalls: int
    """Reverses since it last got up to speed."""
    swing: float
    """The steering that a reverse is held to, or 0 to point the nose at its goal."""


class Rival(Row):
    seat: int
    vehicle: OwnVehicle
    car: Annotated[int, Indexes("car", own=True)]
    bot: bool
    target: Annotated[int, Indexes("vehicle", NO_TARGET)] = NO_TARGET
    forced: bool
    dice: int
    """Its own random generator's state, seeded from the kit's stream."""
    lead: float
    """The share of a target's motion that it allows for."""
    mind: BotState


@dataclass
class RivalsState:
    ready: bool = False
    driver: str | None = None
    """The hidden player."""
    thrown_from: str | None = None
    """The wreck that the hidden player gets back into when it is repaired."""
    think_tick: int = 0
    met_tick: dict[str, int] = field(default_factory=dict)
    """When each contestant last hit another vehicle, or was first seen."""
    spared_until_tick: dict[str, int] = field(default_factory=dict)
