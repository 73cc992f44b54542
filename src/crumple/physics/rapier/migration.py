"""Reads the state of a save of format 1."""

from collections.abc import Mapping
from typing import Any

from crumple.core.pool import Pool
from crumple.core.symbols import symbol
from crumple.core.tables import Table
from crumple.physics.body import Body
from crumple.physics.rapier.rows import Impact


def migrate_impacts(old: Mapping[str, Any], bodies: Table[Body], impacts: Pool[Impact]) -> None:
    unfinished = old.get("state", {}).get("closing", {})
    for contact in old.get("contacts", {}).get("recorded", ()):
        entity, other = contact["entity"], contact["other"]
        if entity in bodies:
            impact = impacts.add()
            impact.body, impact.entity, impact.other = bodies.index(entity), symbol(entity), symbol(other)
            impact.speed, impact.impulse = unfinished.get(f"{entity} {other}", (0.0, 0.0))
