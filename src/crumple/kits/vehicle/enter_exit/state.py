"""Who is inside, and who is on the way in or out."""

from dataclasses import dataclass, field

from crumple.core.vectors import Vec
from crumple.kits.vehicle.enter_exit.contract import Direction, Step


@dataclass
class EntryPath:
    """One way into or out of a vehicle."""

    door: str | None
    threshold: Vec
    """Where they stand to work the door, in the vehicle's axes."""
    spot: Vec
    """Free ground clear of the hull, in the world."""
    route: list[Vec] = field(default_factory=list)
    """For an entry: from where they are to the threshold."""


@dataclass
class ActiveTransition:
    vehicle: str
    seat: str
    direction: Direction
    way: EntryPath
    phases: list[tuple[Step, int]]
    """Each with its length in ticks."""
    index: int = 0
    tick: int = 0
    """Within the phase."""
    stolen: bool = False
    displaced: str | None = None
    holding: bool = False
    """It holds a bot's vehicle still."""
    opened: bool = False
    """The door is open for it."""

    @property
    def phase(self) -> Step:
        return self.phases[self.index][0]

    @property
    def progress(self) -> float:
        return self.tick / self.phases[self.index][1]


@dataclass
class OccupantState:
    passages: dict[str, ActiveTransition] = field(default_factory=dict)
    inside: dict[str, tuple[str, str]] = field(default_factory=dict)
    """The vehicle and the seat that each was last known to be in."""
    cameras: dict[str, str] = field(default_factory=dict)
    """The vehicle that each player's camera was last handed to."""
