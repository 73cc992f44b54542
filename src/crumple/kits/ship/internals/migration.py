"""Brings the broken nodes of a save of format 1 into the tables. Teams, fires and heat load as they are."""

from collections.abc import Mapping
from typing import Any

from crumple.kits.ship.internals.interiors import Interiors
from crumple.kits.ship.internals.rooms_pass import add_broken


def migrate(old: Mapping[str, Any], interiors: Interiors) -> None:
    for ship, inside in old.get("state", {}).get("ships", {}).items():
        interiors.table[ship].lost = inside["lost"]
        for x, y in inside["broken"]:
            add_broken(interiors.broken_nodes, interiors.table[ship], (x, y))
