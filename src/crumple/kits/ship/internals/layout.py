"""The document that describes the inside of a ship, and the layouts that come with the kit."""

from typing import Annotated, Any

from pydantic import Field, field_validator

from crumple.core.schema import Name, Settings

MAX_CELLS_ACROSS = 128
OUTSIDE, CORRIDOR, RALLY = " ", ".", "+"

Cell = tuple[int, int]
"""(x, y). Row 0 is the bow, and x grows to starboard."""
_Index = Annotated[int, Field(ge=0, lt=MAX_CELLS_ACROSS)]
_Cells = Annotated[list[tuple[_Index, _Index]], Field(max_length=MAX_CELLS_ACROSS**2)]
_Row = Annotated[str, Field(max_length=MAX_CELLS_ACROSS)]


def split_roles(roles: str) -> list[str]:
    """The roles in a comma list, in lower case."""
    return list(dict.fromkeys(filter(None, (role.strip().lower() for role in roles.split(",")))))


class RoomKind(Settings):
    name: Name
    roles: list[Name] = Field([], max_length=32, description="A list, or text with commas, in any case")

    @field_validator("roles", mode="before")
    @classmethod
    def _tidy(cls, value: Any) -> Any:
        if isinstance(value, list | tuple) and all(isinstance(role, str) for role in value):
            value = ",".join(value)
        return split_roles(value) if isinstance(value, str) else value


class PlacedRoom(RoomKind):
    cells: _Cells = Field(min_length=1, description="[x, y] of each of its nodes")


class ShipLayout(Settings):
    """The rooms and corridors of one class of ship."""

    id: Name
    name: Name | None = None
    map: list[_Row] = Field(
        [],
        max_length=MAX_CELLS_ACROSS,
        description="Rows from bow to stern. A space is outside, `.` a corridor and `+` a rally point",
    )
    legend: dict[str, RoomKind] = Field({}, description="The room that each other character stands for")
    rooms: list[PlacedRoom] = Field(
        [], max_length=MAX_CELLS_ACROSS**2, description="Rooms by their cells, beside or instead of a map"
    )
    corridors: _Cells = Field([], description="With none here or in the map, they are inferred")
    rally: _Cells = Field([], description="Where idle teams wait, in turn. With none, three are chosen")


_LEGEND = {
    character: RoomKind(name=name, roles=split_roles(roles))
    for character, name, roles in (
        ("B", "beam", "system, weapon, beam"),
        ("T", "torpedo tube", "system, weapon, torpedo"),
        ("I", "impulse drive", "system, engine, impulse"),
        ("W", "warp drive", "system, engine, warp"),
        ("M", "thruster", "system, engine, maneuver"),
        ("S", "sensors", "system, sensor"),
        ("F", "forward shield", "system, shield, fwd"),
        ("A", "aft shield", "system, shield, aft"),
        ("b", "bridge", "room, bridge"),
        ("c", "cargo bay", "room, bay, cargo"),
        ("h", "sickbay", "room, med, sickbay"),
        ("m", "mess", "room, cabin, mess"),
        ("q", "quarters", "room, cabin, quarters"),
    )
}
_MAPS = {
    "cruiser": [
        "    SSS    ",
        "   F.b.F   ",
        "  BF.+.FB  ",
        "  B.T.T.B  ",
        " M.......M ",
        " qq.h+h.mm ",
        "  q.....c  ",
        " M.A.+.A.M ",
        "WW.A...A.WW",
        "W  II II  W",
    ],
    "fighter": [
        "  S  ",
        " FbF ",
        "B.+.B",
        "M.T.M",
        " AhA ",
        " IWI ",
    ],
}
BUILT_IN_LAYOUTS = {
    name: ShipLayout(id=name, name=name.title(), map=rows, legend=_LEGEND) for name, rows in _MAPS.items()
}
