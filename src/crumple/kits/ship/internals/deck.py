"""A validated layout with its walkable grid. All the ships of a class share one."""

import string
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from crumple.core.errors import CrumpleError, quote
from crumple.core.jit import helper
from crumple.kits.ship.internals.corridors import (
    in_reading_order,
    infer,
    islands,
    manhattan,
    neighbours,
    steps_from,
)
from crumple.kits.ship.internals.layout import CORRIDOR, OUTSIDE, RALLY, Cell, RoomKind, ShipLayout

SYSTEMS = ("weapon", "engine", "sensor", "shield")
SYSTEM_OF = {
    "beam": "weapon",
    "torpedo": "weapon",
    "impulse": "engine",
    "warp": "engine",
    "maneuver": "engine",
    "sensor": "sensor",
    "forward_shield": "shield",
    "aft_shield": "shield",
}
"""The system that powers each coefficient."""
COEFFICIENTS = tuple(SYSTEM_OF)
DAMAGED, UNDAMAGED, WORN = "__damaged__", "__undamaged__", "__worn__"

_IMPLIED = {
    **{f"{system}s": (system,) for system in SYSTEMS},
    **{name: (system,) for name, system in SYSTEM_OF.items()},
    "forward_shield": ("shield", "fwd"),
    "aft_shield": ("shield", "aft"),
    "manoeuvre": ("engine", "maneuver"),
    "forward": ("fwd",),
    "fore": ("fwd",),
}
"""Roles that a role implies, so that a room marked only `beam` is still a weapon."""
_RALLY_SHARES = (0.25, 0.5, 0.75)
"""Of the way from bow to stern."""
_MAX_CACHED_DISTANCES = 200_000
_MAX_NAMES_SHOWN = 5


@helper
def cell_along(first: int, end: int, share: float) -> int:
    """The column or row that lies a share, from 0 to 1, of the way across a deck."""
    return min(first + int(share * (end - first)), end - 1)


@dataclass(frozen=True)
class Room:
    name: str
    roles: tuple[str, ...]

    @classmethod
    def of(cls, kind: RoomKind) -> "Room":
        implied = [more for role in kind.roles for more in _IMPLIED.get(role, ())]
        return cls(kind.name, tuple(dict.fromkeys([*kind.roles, *implied])))

    @property
    def system(self) -> str | None:
        return next((system for system in SYSTEMS if system in self.roles), None)

    def serves(self, coefficient: str) -> bool:
        if SYSTEM_OF[coefficient] != "shield":
            return coefficient in self.roles
        own, other = ("fwd", "aft") if coefficient == "forward_shield" else ("aft", "fwd")
        return "shield" in self.roles and (own in self.roles or other not in self.roles)


class Deck:
    def __init__(self, layout: ShipLayout) -> None:
        self.layout, self.id, self.name = layout, layout.id, layout.name or layout.id
        self._where = f"The ship layout {layout.id!r}"
        self.nodes: dict[Cell, Room] = {}
        """From bow to stern, and from port to starboard."""
        corridors, rally = self._read_map()
        for room in layout.rooms:
            self._place(room, room.cells)
        if not self.nodes:
            raise CrumpleError(f"{self._where} has no rooms. Give it a map and a legend, or rooms.")
        self.nodes = {cell: self.nodes[cell] for cell in in_reading_order(self.nodes)}

        corridors += layout.corridors
        for cell in (*corridors, *rally):
            if cell in self.nodes:
                raise self._overlap(cell, "a corridor")
        self.inferred = not corridors
        """Whether the corridors were inferred, because the layout has none."""
        floor = dict.fromkeys([*self.nodes, *rally, *(corridors or infer({*self.nodes, *rally}))])
        self.floor = dict.fromkeys(in_reading_order(floor))
        """Every cell that a team can stand in. Teams walk through rooms too."""
        self.corridors = [cell for cell in self.floor if cell not in self.nodes]
        self._check_connected()

        columns, rows = zip(*self.floor, strict=True)
        self.corner: Cell = min(columns), min(rows)
        self.width, self.height = max(columns) + 1, max(rows) + 1
        self.rally = [*rally, *map(self._rally_point, layout.rally)] or self._default_rally_points()
        self.sickbay = self.with_roles("sickbay")
        self.systems = {system: self.with_roles(system) for system in SYSTEMS}
        self.serving = {
            name: [cell for cell, room in self.nodes.items() if room.serves(name)] for name in COEFFICIENTS
        }
        self._steps: dict[Cell, dict[Cell, int]] = {}

    def with_roles(self, *roles: str) -> list[Cell]:
        wanted = {role.lower() for role in roles}
        return [cell for cell, room in self.nodes.items() if wanted.issubset(room.roles)]

    def distances(self, cell: Cell) -> Mapping[Cell, int]:
        """How many steps each cell is from this one."""
        if cell not in self._steps:
            if len(self._steps) * len(self.floor) > _MAX_CACHED_DISTANCES:
                del self._steps[next(iter(self._steps))]
            self._steps[cell] = steps_from(cell, self.floor)
        return self._steps[cell]

    def step_toward(self, cell: Cell, goal: Cell) -> Cell:
        """The next cell of a shortest walk. Of two that are as good, a corridor."""
        steps = self.distances(goal)
        nearer = [other for other in neighbours(cell) if steps.get(other) == steps[cell] - 1]
        return min(nearer, key=self.nodes.__contains__, default=cell)

    def key(self) -> dict[str, str]:
        """The room behind each character of `draw`."""
        return {character: name for name, character in self._characters().items()}

    def draw(self) -> list[str]:
        """As the rows of a map."""
        characters = self._characters()
        marks = dict.fromkeys(self.corridors, CORRIDOR) | dict.fromkeys(self.rally, RALLY)
        marks |= {cell: characters.get(room.name, "?") for cell, room in self.nodes.items()}
        return [
            "".join(marks.get((x, y), OUTSIDE) for x in range(self.width)).rstrip()
            for y in range(self.height)
        ]

    def _characters(self) -> dict[str, str]:
        """By room name. Without a legend, systems get capitals and other rooms small letters."""
        rooms = {room.name: room for room in self.nodes.values()}
        chosen = {kind.name: mark for mark, kind in self.layout.legend.items() if kind.name in rooms}
        for name, room in rooms.items():
            own = [letter for letter in name if letter in string.ascii_letters] + [*string.ascii_lowercase]
            cased = [letter.upper() if room.system else letter.lower() for letter in own]
            free = [mark for mark in (*cased, *string.digits) if mark not in chosen.values()]
            if free:
                chosen.setdefault(name, free[0])
        return chosen

    def _read_map(self) -> tuple[list[Cell], list[Cell]]:
        """Place the map's rooms. Returns its corridors and its rally points."""
        legend = self.layout.legend
        for mark in legend:
            if len(mark) != 1 or mark.isspace() or mark in (CORRIDOR, RALLY):
                raise CrumpleError(
                    f"{self._where}: the legend's key {quote(mark)} must be one character, "
                    f"and not a space, {CORRIDOR!r} or {RALLY!r}."
                )
        drawn: dict[str, list[Cell]] = {}
        for y, row in enumerate(self.layout.map):
            for x, mark in enumerate(row.rstrip()):
                drawn.setdefault(mark, []).append((x, y))
        for mark, cells in drawn.items():
            if mark in legend:
                self._place(legend[mark], cells)
            elif mark not in (OUTSIDE, CORRIDOR, RALLY):
                fix = "Use plain spaces" if mark.isspace() else "Add it to the legend"
                raise CrumpleError(f"{self._where}: the map has an unknown {mark!r} at {cells[0]}. {fix}.")
        return drawn.get(CORRIDOR, []), drawn.get(RALLY, [])

    def _place(self, kind: RoomKind, cells: Iterable[Cell]) -> None:
        room = Room.of(kind)
        for role in (DAMAGED, UNDAMAGED, WORN):
            if role in room.roles:
                raise CrumpleError(f"{self._where}: {room.name!r} cannot list {role}, which the game sets.")
        for cell in cells:
            if cell in self.nodes:
                raise self._overlap(cell, repr(room.name))
            self.nodes[cell] = room

    def _overlap(self, cell: Cell, other: str) -> CrumpleError:
        return CrumpleError(
            f"{self._where}: {self.nodes[cell].name!r} and {other} overlap at cell {cell}. Move one of them."
        )

    def _check_connected(self) -> None:
        apart: dict[str, Cell] = {}
        for cell in (cell for island in islands(self.floor)[1:] for cell in island):
            apart.setdefault(repr(self.nodes[cell].name) if cell in self.nodes else "the corridor", cell)
        if apart:
            named = ", ".join(f"{name} at {cell}" for name, cell in list(apart.items())[:_MAX_NAMES_SHOWN])
            more = f" and {len(apart) - _MAX_NAMES_SHOWN} more" if len(apart) > _MAX_NAMES_SHOWN else ""
            raise CrumpleError(
                f"{self._where}: unreachable from the rest of the ship: {named}{more}. "
                "Add a corridor (teams do not walk diagonally), or give none, and they are inferred."
            )

    def _rally_point(self, cell: Cell) -> Cell:
        if cell not in self.floor:
            raise CrumpleError(f"{self._where}: the rally point {cell} is outside the ship.")
        return cell

    def _default_rally_points(self) -> list[Cell]:
        points: list[Cell] = []
        for share in _RALLY_SHARES:
            place = (
                cell_along(self.corner[0], self.width, 0.5),
                cell_along(self.corner[1], self.height, share),
            )
            ideal = min(self.floor, key=lambda cell: manhattan(place, cell))
            free = [cell for cell in self.corridors if cell not in points]
            points.append(min(free, key=lambda cell: manhattan(ideal, cell), default=ideal))
        return points
