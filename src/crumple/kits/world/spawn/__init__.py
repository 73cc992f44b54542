"""The kit `spawn.entities`: kinds, archetypes, components, and the scene."""

from crumple.kits.world.spawn.contract import (
    PEOPLE as PEOPLE,
    Archetype,
    Component,
    EntitySpawned,
    Instance,
    Place,
    Placement,
    SpawnKind,
    SpawnRefused,
    SpawnRequest,
    Velocity as Velocity,
)
from crumple.kits.world.spawn.spawner import ORIGIN as ORIGIN, Spawner

__all__ = [
    "Archetype",
    "Component",
    "EntitySpawned",
    "Instance",
    "Place",
    "Placement",
    "SpawnKind",
    "SpawnRefused",
    "SpawnRequest",
    "Spawner",
]
