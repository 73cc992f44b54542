"""A shot's warhead and its landing, as rows."""

from crumple.core.event_buffers import EventBuffer
from crumple.core.hook_chain import Question
from crumple.core.refs import View
from crumple.core.symbols import Symbol
from crumple.core.tables import Group, Vector
from crumple.kits.play.combat import CombatTables
from crumple.kits.vehicle.core import Pipeline
from crumple.physics import BodyView

GROUND = -1
"""In place of a body's row."""


class Warhead(Group):
    """What of a shot matters when it lands."""

    shot: Symbol
    source: Symbol
    instigator: Symbol
    team: Symbol
    kind: Symbol
    damage: float
    blast_radius: float
    impulse: float


class Landing(Group):
    """The shot that is landing now, and what it meets."""

    head: Warhead
    body: int
    point: Vector
    normal: Vector
    heading: Vector


class ImpactTables(View):
    landing: Landing
    combat: CombatTables
    pipeline: Pipeline
    bodies: BodyView
    impact_hook: Question
    landed: EventBuffer
    is_passenger: int
    hurt_combatant: int
    explode: int
    """These three are calls into Python, with the number of the entity that was struck."""
