"""The tables of `combat.core`."""

from crumple.core.event_buffers import EventBuffer
from crumple.core.hook_chain import Question
from crumple.core.refs import View
from crumple.core.state import Clock
from crumple.core.symbols import Symbol
from crumple.core.tables import Group, Ints, Row, Rows
from crumple.kits.play.combat.contract import CombatSettings
from crumple.kits.vehicle.core import Vehicle
from crumple.physics import BodyView

NEVER = -1


class Shield(Group):
    charge: float
    rated: float
    """What it holds at a strength of 1."""
    strength: float = 1.0
    regen: float = 1.0
    """These two factors are as they were set. A lone shield follows the mean of both sides'."""
    capacity: float
    regen_share: float
    """These two are derived from the factors."""
    hit_tick: int


class Combatant(Row):
    health: float
    """0 once it is dead."""
    max_health: float
    fore: Shield
    """The only shield, unless it is `split`."""
    aft: Shield
    regen_per_s: float
    delay_s: float
    immune_until_tick: int
    died_tick: int = NEVER
    """Set only for a dead player, who waits to respawn."""
    split: bool
    is_hull: bool
    """A `CombatHull` has said that it holds this vehicle's health, and need not be asked again."""


class TeamMember(Row):
    team: Symbol


class CombatTables(View):
    combatants: Rows[Combatant]
    lookup: Ints
    members: Rows[TeamMember]
    member_lookup: Ints
    vehicles: Rows[Vehicle]
    vehicle_lookup: Ints
    bodies: BodyView
    clock: Clock
    settings: CombatSettings
    damage_hook: Question
    refused: EventBuffer
    absorbed: EventBuffer
    damaged: EventBuffer
