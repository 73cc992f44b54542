"""Settings, components, records, events, hooks and the extension point of `ship.internals`."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from crumple.core.entities import Entity
from crumple.core.events import Event
from crumple.core.hooks import Hook, Mutable
from crumple.core.record import Record
from crumple.core.schema import Name, Settings
from crumple.kits.ship.internals.layout import Cell

INTERIOR, DOCKYARD = "interior", "dockyard"
MAX_POWER = 3.0
MAX_COEFFICIENT = 1.10

Seconds = Annotated[float, Field(gt=0, le=1e6)]
Rate = Annotated[float, Field(ge=0, le=100)]
Activity = Literal["idle", "walking", "repairing", "maintaining", "extinguishing", "healing", "dead"]
RepairSource = Literal["team", "dock", "script"]


class TeamSettings(Settings):
    count: int = Field(3, ge=0, le=32, description="Damage-control teams on a new ship")
    hp: int = Field(6, ge=1, le=1000, description="A healthy team's hit points")
    speed: float = Field(1.0, ge=0.01, le=100, description="Cells walked in a second")
    repair_seconds: Seconds = Field(60.0, description="A repair takes this, divided by HP")
    maintain_seconds: Seconds = Field(60.0, description="Maintenance takes this, divided by HP")
    extinguish_seconds: Seconds = Field(30.0, description="Putting out a fire takes this, divided by HP")
    heal_seconds: Seconds = Field(120.0, description="In sickbay, for each HP")
    auto_repair: bool = Field(True, description="Teams with no order see to broken nodes and fires")


class HeatSettings(Settings):
    rise: Rate = Field(0.0094, description="In a second, for each unit of power above 1")
    cooling: Rate = Field(0.002, description="In a second, for each unit of coolant")
    coolant: float = Field(10.0, ge=0, le=1000, description="Units that a ship shares between its systems")
    interval: Seconds = Field(1.0, description="Between the heat events of an overheated system, s")


class DockSettings(Settings):
    nodes: int = Field(2, ge=0, le=10_000, description="Restored in each interval")
    hull: float = Field(5.0, ge=0, le=1e9, description="Restored in each interval")
    interval: Seconds = Field(2.0, description="s")


class InternalsSettings(Settings):
    layout: Name | None = Field(
        None, description="For a new ship that names none. null: the one with its class's id, else cruiser"
    )
    penetration: float = Field(
        0.6, ge=0, le=1, description="The most that a hull hit travels toward the middle, as a share"
    )
    harmless_kinds: list[Name] = Field(
        ["fire", "heat", "ring"], description="Kinds of hull damage that do not reach the inside"
    )
    fire_seconds: Seconds | None = Field(
        60.0, description="A fire that nobody fights breaks a node beside it this often. null: never"
    )
    overdrive: float = Field(0.5, ge=0, le=1, description="What each unit of power above 1 adds to output")
    teams: TeamSettings = TeamSettings()
    heat: HeatSettings = HeatSettings()
    dock: DockSettings = DockSettings()


class InteriorComponent(Settings):
    """The component `interior`: gives anything an inside, or a spaceship another one."""

    layout: Name | None = None


class DockyardComponent(Settings):
    """The component `dockyard`: a station that ships dock with."""

    range: float = Field(30.0, gt=0, le=1e6, description="From the station's box to the ship's middle, m")
    max_speed: float = Field(5.0, ge=0, le=1e4, description="Relative to the station, m/s")
    automatic: bool = Field(True, description="A ship that is near and slow docks without a command")


def ship_of(part: str) -> str:
    """The ship of a node ("e3:4,7") or a team ("e3:dc1")."""
    return part.partition(":")[0]


def node_id(ship: str, cell: Cell) -> str:
    return f"{ship}:{cell[0]},{cell[1]}"


class ShipNode(Record):
    """One cell of a room."""

    id: str
    ship: str
    cell: Cell
    name: str
    roles: list[str]
    system: str | None
    damaged: bool
    weight: float


class Team(Record):
    id: str
    ship: str
    cell: Cell
    hp: int
    max_hp: int
    activity: Activity
    node: str | None
    """What it is working on, or walking to work on."""
    target: Cell
    progress: float
    """From 0 to 1, of the job or of the HP that it is getting back."""
    rally: Cell


@dataclass(frozen=True)
class TeamJob:
    node: str
    kind: str = "repair"
    """repair or maintain."""


class Foreman:
    """An extension point: a kit that knows the condition of intact nodes, and gives teams their orders."""

    def weight(self, node: str) -> float:
        """What an intact node is worth to its coefficient."""
        return 1.0

    def roles(self, node: str) -> tuple[str, ...]:
        """Roles beside the layout's, such as `__worn__`. They begin with two underscores."""
        return ()

    def next_job(self, team: str, current: TeamJob | None) -> TeamJob | None:
        """Given the order that a team is on, the one that it should be on. None leaves it to itself."""
        return None

    def wants_dockyard(self, ship: str) -> list[str]:
        """Intact nodes that a dock should restore, once nothing is broken."""
        return []

    def broken(self, node: str) -> None: ...

    def repaired(self, node: str, by: RepairSource) -> None: ...

    def overhauled(self, node: str) -> None:
        """A dock has restored an intact node that was asked for."""

    def maintained(self, node: str, team: str) -> None: ...

    def team_lost(self, team: str) -> None: ...

    def renewed(self, ship: str) -> None:
        """The whole interior is new."""


class NodeDamaged(Event):
    """A node broke. `cause` is hit, heat, fire or script."""

    topic = "ship.node.damaged"
    entity: Entity
    node: str
    name: str
    system: str | None
    cause: str
    source: str | None


class NodeRepaired(Event):
    """A node works again. `by` is team, dock or script."""

    topic = "ship.node.repaired"
    entity: Entity
    node: str
    name: str
    system: str | None
    by: str
    team: str | None


class CoefficientsChanged(Event):
    """The mean weight of some coefficient's nodes changed. Power is not counted."""

    topic = "ship.coefficients.changed"
    entity: Entity
    coefficients: dict[str, float]


class FireStarted(Event):
    """A corridor caught fire."""

    topic = "ship.fire.started"
    entity: Entity
    cell: Cell
    source: str | None


class FireOut(Event):
    """A fire was put out: by a team, or with `team` null by a dock or a script."""

    topic = "ship.fire.out"
    entity: Entity
    cell: Cell
    team: str | None


class TeamHurt(Event):
    """A team lost HP."""

    topic = "ship.team.hurt"
    entity: Entity
    team: str
    hp: int


class TeamDied(Event):
    """A team lost its last HP. A dock replaces it."""

    topic = "ship.team.died"
    entity: Entity
    team: str


class TeamHealed(Event):
    """A team got HP back, in sickbay or in dock."""

    topic = "ship.team.healed"
    entity: Entity
    team: str
    hp: int


class ShipDocked(Event):
    """A ship docked. `station` is null if a command docked it where it was."""

    topic = "ship.docked"
    entity: Entity
    station: str | None


class Undocked(Event):
    """A ship left its dock."""

    topic = "ship.undocked"
    entity: Entity
    station: str | None


class ShipExploded(Event):
    """No node of the four systems was left intact."""

    topic = "ship.exploded"
    entity: Entity
    source: str | None


class HitHook(Hook):
    """Before a hit lands inside. A cell outside the ship becomes the nearest one inside."""

    topic = "ship.interior.hit"
    entity: Entity
    x: Annotated[int, Mutable, Field(ge=0, le=1000)]
    y: Annotated[int, Mutable, Field(ge=0, le=1000)]
    source: str | None


class BreakHook(Hook):
    """Before a node breaks. `cause` is hit, heat, fire or script."""

    topic = "ship.node.damage"
    entity: Entity
    node: str
    name: str
    system: str | None
    cause: str
    source: str | None


class NodeRepairHook(Hook):
    """Before a broken node is repaired. Cancel, and a team starts over."""

    topic = "ship.node.repair"
    entity: Entity
    node: str
    name: str
    system: str | None
    by: str


class TeamDamageHook(Hook):
    """Before a team loses HP."""

    topic = "ship.team.damage"
    entity: Entity
    team: str
    hp: int
    amount: Annotated[int, Mutable, Field(ge=0)]


class PowerHook(Hook):
    """Before a system's power is set."""

    topic = "ship.power"
    entity: Entity
    system: str
    power: Annotated[float, Mutable, Field(ge=0, le=MAX_POWER)]


class DockHook(Hook):
    """Before a ship docks."""

    topic = "ship.dock"
    entity: Entity
    station: str | None


class ShipExplodeHook(Hook):
    """When the last intact node of the four systems breaks. Cancel, and the ship drifts on."""

    topic = "ship.explode"
    entity: Entity
    source: str | None
