"""The state of `ship.internals`: a row for what kernels or every tick read, and objects for the rest."""

from dataclasses import dataclass, field
from typing import Annotated

from crumple.core.lists import List
from crumple.core.tables import Numbers, Row
from crumple.kits.ship.internals.deck import COEFFICIENTS, SYSTEMS
from crumple.kits.ship.internals.layout import Cell

PerSystem = Annotated[Numbers, len(SYSTEMS)]


class InteriorRow(Row):
    """The power plant, the broken nodes, and when the crew next needs attention."""

    power: PerSystem
    coolant: PerSystem
    heat: PerSystem
    heat_per_tick: PerSystem
    next_heat_event_tick: PerSystem
    crew_due_tick: int
    """0 while every team is at rest."""
    broken: List
    """In the order in which they broke."""
    lost: bool
    """The ship is destroyed, and nothing happens inside it."""


@dataclass
class Crew:
    """One damage-control team."""

    cell: Cell
    rally: Cell
    target: Cell
    hp: int
    max_hp: int
    posted: bool = False
    """Its rally point was set by a command, so it goes there even when hurt."""
    job: str = ""
    """repair, maintain, extinguish, or nothing."""
    ordered: bool = False
    step_tick: int = 0
    """When it enters the next cell. 0 while it stands."""
    work: int = 0
    """HP times ticks that it has put into its job."""
    healing: bool = False
    rest_ticks: int = 0

    @property
    def working(self) -> bool:
        return bool(self.job) and self.cell == self.target


@dataclass
class DeckFire:
    cell: Cell
    spread_tick: int
    source: str | None = None


@dataclass
class DockedShip:
    station: str | None
    due_tick: int


@dataclass
class Interior:
    layout: str
    crews: list[Crew] = field(default_factory=list)
    fires: list[DeckFire] = field(default_factory=list)
    coefficients: dict[str, float] = field(default_factory=lambda: dict.fromkeys(COEFFICIENTS, 1.0))
    settled_tick: int = 0
    """The crews' work and rest are counted up to here."""
    exploded: bool = False
    last_cause: str | None = None
    """What broke the system node whose loss made it explode: hit, fire, heat or script."""
    revision: int = 0


@dataclass
class InternalsState:
    ships: dict[str, Interior] = field(default_factory=dict)
    burning: dict[str, int] = field(default_factory=dict)
    """For each ship with a fire, the tick at which the next one spreads."""
    heating: bool = False
    """Some system's heat may be changing, or at its limit."""


@dataclass
class DockState:
    stations: list[str] = field(default_factory=list)
    berths: dict[str, DockedShip] = field(default_factory=dict)
    turned_away: dict[str, str] = field(default_factory=dict)
    """The station that a ship must leave before it docks there by itself again."""
