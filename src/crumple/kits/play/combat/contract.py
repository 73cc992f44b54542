"""Settings, events, hooks and the component of `combat.core`."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from crumple.core.entities import Entity
from crumple.core.events import Event
from crumple.core.hooks import Hook
from crumple.core.schema import Name, Point, Settings
from crumple.core.vectors import Vec
from crumple.kits.vehicle.core import MutableAmount

COMPONENT = "combatant"
MAX_POINTS = 1e9
Points = Annotated[float, Field(ge=0, le=MAX_POINTS)]
Life = Annotated[float, Field(ge=1, le=MAX_POINTS)]
Seconds = Annotated[float, Field(ge=0, le=1e6)]


class CombatSettings(Settings):
    health: Life = Field(60.0, description="Full health")
    shield: Points = Field(0.0, description="A full shield")
    shield_regen: Points = Field(8.0, description="Shield that comes back in a second")
    shield_delay: Seconds = Field(3.0, description="From the last hit until the shield comes back, s")
    friendly_fire: bool = Field(False, description="Members of one team can hurt each other")
    respawn_seconds: Seconds | None = Field(4.0, description="A dead player is back after this. null: never")
    respawn_protection: Seconds = Field(2.0, description="Nothing hurts a respawned player for this long, s")
    fire_damage: Points = Field(4.0, description="To each occupant of a burning vehicle, in a second")
    wreck_damage: Points = Field(25.0, description="To each occupant of a vehicle that is wrecked")


class CombatantComponent(Settings):
    """The component `combatant`. What it leaves out follows the kit's settings."""

    health: Life | None = Field(None, description="Full health")
    shield: Points | None = Field(None, description="A full shield")
    aft_shield: Points | None = Field(None, description="A second shield, aft. `shield` is then the fore one")
    shield_regen: Points | None = None
    shield_delay: Seconds | None = None
    team: Name | None = None


@dataclass
class DamageInfo:
    """One hit, before it is applied."""

    target: str
    amount: float
    kind: str = "script"
    """bullet, blast, fire, wreck, struck, fall, script, or a kit's own."""
    source: str | None = None
    instigator: str | None = None
    point: Vec | None = None
    origin: str | None = None
    """The shot that did it, if one did."""


class ShieldAbsorbed(Event):
    """A shield took some or all of a hit. `shield` is what is left of it."""

    topic = "combat.shield.absorbed"
    target: Entity
    amount: float
    shield: float
    source: str | None
    side: str | None = None
    """fore or aft, if it has two shields."""
    point: Point | None = None


class CombatDamaged(Event):
    """A combatant lost health. `amount` is what got past the shield."""

    topic = "combat.damaged"
    target: Entity
    amount: float
    health: float
    kind: str
    source: str | None
    instigator: str | None
    point: Point | None = None
    origin: str | None = None


class CombatRefused(Event):
    """A hit was not admitted. `reason` is non-authoritative, dead, protected or friendly_fire."""

    topic = "combat.damage.refused"
    target: Entity
    reason: str
    amount: float
    kind: str
    source: str | None


class Healed(Event):
    """A combatant got health back."""

    topic = "combat.healed"
    target: Entity
    amount: float
    health: float


class Revived(Event):
    """A dead combatant lives again: where it fell, or if `respawned`, where it began."""

    topic = "combat.revived"
    target: Entity
    health: float
    respawned: bool


class TeamChanged(Event):
    """`set_team` put an entity on another team, or on none."""

    topic = "combat.team.changed"
    entity: Entity
    team: str | None


class CombatDamageHook(Hook):
    """For every admitted hit, before the shield. An amount of 0 means no damage and no event."""

    topic = "combat.damage"
    target: Entity
    amount: MutableAmount
    health: float
    shield: float
    kind: str
    source: str | None
    instigator: str | None


class DeathHook(Hook):
    """Before a combatant dies. Cancel, and it keeps 1 point."""

    topic = "combat.death"
    target: Entity
    kind: str
    source: str | None
    instigator: str | None
