"""Settings, events and the hook of `character.control`."""

from pydantic import Field

from crumple.core.entities import Entity
from crumple.core.events import Event
from crumple.core.hooks import Hook
from crumple.core.record import Record
from crumple.core.schema import Settings
from crumple.core.vectors import Vec
from crumple.kits.vehicle.core import MutableAmount

MAX_SPEED_MPS = 30.0


class CharacterSettings(Settings):
    walk_speed: float = Field(3.0, ge=0.1, le=MAX_SPEED_MPS, description="m/s")
    run_speed: float = Field(6.5, ge=0.1, le=MAX_SPEED_MPS, description="With `character.sprint` held, m/s")
    swim_speed: float = Field(1.6, ge=0.1, le=MAX_SPEED_MPS, description="m/s")
    jump_height: float = Field(0.9, ge=0, le=20, description="m")
    climb_height: float = Field(
        2.5, ge=0, le=20, description="The highest ledge above the water that a swimmer climbs on to, m"
    )
    max_slope: float = Field(0.87, ge=0.1, le=1.2, description="The steepest ground to walk on, rad")
    safe_fall_speed: float = Field(8.0, ge=0, le=400, description="Slower landings are free, m/s")
    fall_damage: float = Field(7.0, ge=0, le=1e6, description="For each m/s of a landing above that")
    tumble_damage: float = Field(
        1.5, ge=0, le=1e6, description="For each m/s above `safeFallSpeed` at which someone leaves a vehicle"
    )
    strike_damage: float = Field(4.0, ge=0, le=1e6, description="For each m/s at which a vehicle strikes")
    down_seconds: float = Field(1.5, ge=0, le=600, description="How long someone lies once they stop sliding")
    lost_below: float = Field(-500.0, description="Someone who falls below this height is lost, m")


class CharacterState(Record):
    stance: str
    """standing, walking, running, airborne, swimming, climbing, down, dead, seated or suspended."""
    speed: float
    """Over whatever they stand on, m/s."""
    vehicle: str | None
    locked: bool
    walking_to: Vec | None


class Arrived(Event):
    """Someone reached the end of a `walk_to` or a `follow`."""

    topic = "character.arrived"
    entity: Entity


class Blocked(Event):
    """Someone gave up a `walk_to` or a `follow`. `reason` is blocked, down or dead."""

    topic = "character.blocked"
    entity: Entity
    reason: str


class Jumped(Event):
    """Someone jumped."""

    topic = "character.jumped"
    entity: Entity


class Landed(Event):
    """Someone came down from a jump or a fall, at `speed` m/s."""

    topic = "character.landed"
    entity: Entity
    speed: float


class KnockedDown(Event):
    """Someone was thrown off their feet. `source` is what struck them, if anything did."""

    topic = "character.knocked_down"
    entity: Entity
    speed: float
    source: str | None = None
    instigator: str | None = None


class StrikeHook(Hook):
    """When a moving body has knocked someone down. Cancel, and they are not hurt."""

    topic = "character.strike"
    entity: Entity
    source: str
    instigator: str | None
    speed: float
    amount: MutableAmount
