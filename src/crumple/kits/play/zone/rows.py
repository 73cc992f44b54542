"""The ring, its phases and the vehicles that left it, as rows."""

import math

from crumple.core.symbols import Symbol, symbol
from crumple.core.tables import Group

WAITING, SHRINKING, STILL = symbol("waiting"), symbol("shrinking"), symbol("still")


class Ring(Group):
    """The ring as it is now. A blank one has no edge."""

    x: float
    z: float
    radius: float = math.inf
    damage: float
    """Each second outside."""
    phase: Symbol
    stage: Symbol = STILL
    ticks_left: int
    """Until the stage ends."""
    next_x: float
    next_z: float
    next_radius: float


class RingProgress(Group):
    ticks: int
    """Those in which it was not paused."""
    announced_phase: Symbol
    announced_stage: Symbol = STILL


class PhaseRow(Group):
    """Where a phase ends. The first row is the ring at the start, which has no name and takes no time."""

    name: Symbol
    x: float
    z: float
    radius: float
    damage: float
    wait_ticks: int
    shrink_ticks: int


class Expulsion(Group):
    """One for each row of the vehicle table. It is blank while that vehicle is inside."""

    vehicle: int
    revision: int
    """Of its body when it left: one teleported to another spot outside goes again."""
