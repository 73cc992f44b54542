"""The events of `damage.routes`, and the spellings that begin with //."""

from typing import Protocol

from crumple.core.entities import Entity
from crumple.core.errors import unknown
from crumple.core.events import Event
from crumple.core.schema import Point
from crumple.core.vectors import Vec


class Cause(Protocol):
    """What a route reports of a hit, whichever kit applied it."""

    amount: float
    kind: str
    source: str | None
    instigator: str | None
    origin: str | None
    point: Vec | None


class DamageRoute(Event):
    """The fields that every damage route has."""

    target: Entity
    origin: str | None = None
    """The shot, if there was one, and otherwise the source."""
    source: Entity | None = None
    """The attacker: for a shot, its launcher."""
    destroyed: Entity | None = None
    instigator: Entity | None = None
    amount: float = 0.0
    kind: str = "script"
    point: Point | None = None


class DamageObject(DamageRoute):
    """Something took a hit, on its shield or on itself. The fatal one counts too."""

    topic = "damage.object"


class DamageDestroy(DamageRoute):
    """Something was destroyed, and `source` did it."""

    topic = "damage.destroy"


class DamageKilled(DamageRoute):
    """Follows `damage.destroy`, for what concerns the victim."""

    topic = "damage.killed"


class DamageInternal(DamageRoute):
    """A hit reached a ship's interior."""

    topic = "damage.internal"
    node: str | None = None
    system: str | None = None


class DamageHeat(DamageRoute):
    """A ship's system is overheating."""

    topic = "damage.heat"
    node: str | None = None
    system: str | None = None


class EntityDocked(Event):
    """Something docked."""

    topic = "entity.docked"
    entity: Entity
    station: Entity | None = None


DAMAGE_ROUTES = (DamageObject, DamageDestroy, DamageKilled, DamageInternal, DamageHeat)
ROUTES = {"//" + event.topic.replace(".", "/"): event.topic for event in DAMAGE_ROUTES} | {
    "//spawn": "entity.spawned",
    "//collision": "vehicle.collided",
    "//dock": EntityDocked.topic,
    "//remove": "entity.despawned",
}


def topic_of(name: str) -> str:
    """The topic behind a route's spelling. Any other name is a topic already."""
    if not name.startswith("/"):
        return name
    if name not in ROUTES:
        raise unknown("route", name, ROUTES)
    return ROUTES[name]
