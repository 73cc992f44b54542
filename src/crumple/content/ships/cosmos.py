"""Converts one ship of an Artemis Cosmos `grid_data.json` to the rooms of a layout."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from typing import Any

from crumple.core.errors import CrumpleError, quote
from crumple.kits.ship.internals import MAX_CELLS_ACROSS, SYSTEMS, Cell, Room
from crumple.kits.ship.internals.layout import RoomKind

OBJECTS = "grid_objects"
MAX_NODES = 4096
_ALIASES = {"medical": "sickbay"}
"""Roles as older files spell them."""
_ROUNDING = 1e-3
"""Cosmos saves coordinates as 32-bit floats."""


@dataclass
class _CosmosNode:
    name: str
    roles: tuple[str, ...]
    cell: Cell
    """As in the file."""

    @property
    def is_system(self) -> bool:
        return Room.of(RoomKind.model_construct(name=self.name, roles=list(self.roles))).system is not None


def rooms_of(ship: Any, notes: list[str]) -> list[dict[str, Any]]:
    """Each adjustment made to the input is added to `notes`."""
    if isinstance(ship, CrumpleError):
        raise ship
    if not isinstance(ship, Mapping) or (ship and OBJECTS not in ship):
        raise CrumpleError(f'It must be an object with a list called "{OBJECTS}" (got {quote(ship)}).')
    if not isinstance(objects := [] if ship.get(OBJECTS) is None else ship[OBJECTS], list):
        raise CrumpleError(f"{OBJECTS} must be a list (got {quote(objects)}).")
    if len(objects) > MAX_NODES:
        raise CrumpleError(f"It has {len(objects):,} nodes, and the limit is {MAX_NODES:,}.")
    if ship.get("layouts"):
        notes.append(f"Its other layouts were not read, only {OBJECTS}.")
    nodes = [_node(one, number, notes) for number, one in enumerate(objects, 1)]
    if not nodes:
        return []
    left, top = (_origin(nodes, axis) for axis in (0, 1))
    if left or top:
        notes.append(f"Every cell was moved by ({-left}, {-top}), to fit a grid that starts at 0.")
    _separate(nodes, left, top, notes)
    rooms: dict[tuple[str, tuple[str, ...]], list[list[int]]] = {}
    for node in nodes:
        rooms.setdefault((node.name, node.roles), []).append([node.cell[0] - left, node.cell[1] - top])
    return [{"name": name, "roles": list(roles), "cells": cells} for (name, roles), cells in rooms.items()]


def _node(written: Any, number: int, notes: list[str]) -> _CosmosNode:
    if not isinstance(written, Mapping):
        raise CrumpleError(f"Object {number} must have x, y, name and roles (got {quote(written)}).")
    fields = {key.strip().lower(): value for key, value in written.items()}
    name = ("" if fields.get("name") is None else str(fields["name"])).strip() or "unnamed"
    label = f"{quote(name)} (object {number})"
    x, y = (_coordinate(fields.get(axis), f"{label}: {axis}", notes) for axis in "xy")
    notes += [
        f"{label} gives {quote(key)} twice. The last counts." for key in getattr(written, "repeated", ())
    ]
    roles = [] if fields.get("roles") is None else fields["roles"]
    texts = roles if isinstance(roles, list) else [roles]
    if not all(isinstance(text, str) for text in texts):
        raise CrumpleError(f'{label}: roles must be text, as in "system,engine,warp" (got {quote(roles)}).')
    words = [word.strip().lower() for text in texts for word in text.split(",") if word.strip()]
    found = tuple(dict.fromkeys(_ALIASES.get(word, word) for word in words))
    node = _CosmosNode(name, found, (x, y))
    if not found:
        notes.append(f"{label} has no roles, so it is a plain room.")
    elif "system" in found and not node.is_system:
        notes.append(f"{label} is a system, but none of {', '.join(SYSTEMS)}, so it is a plain room.")
    return node


def _coordinate(written: Any, label: str, notes: list[str]) -> int:
    if written is None:
        raise CrumpleError(f"{label} is missing.")
    value = math.nan
    with suppress(TypeError, ValueError, OverflowError):
        value = math.nan if isinstance(written, bool) else float(written)
    if not math.isfinite(value):
        raise CrumpleError(f"{label} must be a number (got {quote(written)}).")
    whole = math.floor(value + _ROUNDING)
    if abs(value - whole) > _ROUNDING:
        notes.append(f"{label} is {value:g}, inside a cell, and was read as {whole}.")
    return whole


def _origin(nodes: list[_CosmosNode], axis: int) -> int:
    """The coordinate that becomes 0."""
    ordered = sorted(nodes, key=lambda node: node.cell[axis])
    first, last = ordered[0], ordered[-1]
    if last.cell[axis] - first.cell[axis] >= MAX_CELLS_ACROSS:
        raise CrumpleError(
            f"{quote(first.name)} at {quote(first.cell)} and {quote(last.name)} at {quote(last.cell)} "
            f"are too far apart: a deck is at most {MAX_CELLS_ACROSS} cells across."
        )
    return 0 if first.cell[axis] >= 0 and last.cell[axis] < MAX_CELLS_ACROSS else first.cell[axis]


def _separate(nodes: list[_CosmosNode], left: int, top: int, notes: list[str]) -> None:
    """Cosmos lets nodes share a cell. Moving one keeps every count, and so every coefficient."""
    holders: dict[Cell, _CosmosNode] = {}
    systems_first = sorted(nodes, key=lambda node: not node.is_system)
    crowded = [node for node in systems_first if holders.setdefault(node.cell, node) is not node]
    searches: dict[Cell, Iterator[Cell]] = {}
    for node in crowded:
        shared = node.cell
        node.cell = next(
            (x, y)
            for x, y in searches.setdefault(shared, _outward(shared))
            if (x, y) not in holders and 0 <= x - left < MAX_CELLS_ACROSS and 0 <= y - top < MAX_CELLS_ACROSS
        )
        holders[node.cell] = node
        notes.append(
            f"{quote(node.name)} overlaps {quote(holders[shared].name)} at {shared}, "
            f"and was moved to {node.cell}."
        )


def _outward(centre: Cell) -> Iterator[Cell]:
    for reach in count(1):
        for across in range(-reach, reach + 1):
            along = reach - abs(across)
            yield centre[0] + across, centre[1] + along
            yield centre[0] + across, centre[1] - along
