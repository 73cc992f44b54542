"""User overrides for the importer's guesses."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from crumple.core.errors import CrumpleError
from crumple.core.schema import Coordinate, Settings

Axis = Literal["+x", "-x", "+y", "-y", "+z", "-z"]
VehicleKind = Literal["car", "boat", "plane", "helicopter", "airship", "train", "wagon"]
Hub = tuple[Coordinate, Coordinate, Coordinate, Annotated[float, Field(gt=0, le=1e6)]]
Marker = str | tuple[Coordinate, Coordinate, Coordinate]


class ModelOverrides(Settings):
    """Places and axes are the file's own, before it is turned or scaled."""

    node: str | None = Field(None, description="The node that holds the vehicle")
    type: VehicleKind | None = Field(None, description="The type of vehicle that uses it")
    length: float | None = Field(None, ge=1, le=25, description="A car's length, m")
    mass: float | None = Field(None, ge=20, le=1e5, description="A car's mass, kg")
    forward: Axis | None = None
    up: Axis | None = None
    wheels: Literal["add"] | Annotated[list[str | Hub], Field(max_length=32)] | None = Field(
        None, description='Nodes, or [x, y, z, radius] of each hub. "add" fits plain wheels'
    )
    doors: list[str] | None = None
    seats: list[Marker] | None = Field(None, max_length=32, description="The driver's comes first")
    entries: list[Marker] | None = Field(None, max_length=32, description="In the order of the seats")
    glass: list[str] | None = Field(None, description="Nodes or materials")
    lights: list[str] | None = Field(None, description="Nodes or materials")
    hide: list[str] = Field([], description="Nodes to leave out")
    show: list[str] = Field([], description="Nodes to keep that would be left out")

    @field_validator("forward", "up", mode="before")
    @classmethod
    def _a_bare_axis_is_positive(cls, value: object) -> object:
        return value.strip().lower().rjust(2, "+") if isinstance(value, str) else value


def override_error(problem: str, key: str, example: str, flag: str) -> CrumpleError:
    """An error that says what to write, both in a project and in a command."""
    return CrumpleError(
        f'{problem} Supply "{key}": {example} in the model\'s entry under "models" in crumple.json, '
        f"or --{key} {flag} in the command."
    )
