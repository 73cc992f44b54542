"""Where a vehicle's seats, doors and entry points are, in its own axes: +x left, +y up, +z forward."""

import math
from collections.abc import Iterable
from typing import Annotated, Self

from pydantic import Field, model_validator

from crumple.core.schema import Name, Settings
from crumple.core.vectors import Vec

CABIN = "cabin"
"""The component that replaces a type's own cabin."""
DRIVERS_SEAT = "Seat_FL"
_MAX_PLACES = 256
_STANDOFF_M = 0.5

Offset = Annotated[float, Field(ge=-1e3, le=1e3)]
Side = Annotated[float, Field(ge=0.01, le=1e4)]


class SeatPlace(Settings):
    name: Name
    at: tuple[Offset, Offset, Offset] = Field(description="The hips of whoever sits there, m")
    entry: tuple[Offset, Offset, Offset] | None = Field(
        None, description="Where they stand to get in, m. By default beside the vehicle, level with the seat"
    )
    door: Name | None = Field(None, description="The door that they use, if any")


class Cabin(Settings):
    seats: list[SeatPlace] = Field(min_length=1, max_length=_MAX_PLACES, description="Every seat")
    driver: Name | None = Field(
        DRIVERS_SEAT, description="The seat that it is driven from. Null if all are for passengers"
    )
    doors: list[Name] = Field([], max_length=_MAX_PLACES, description="Doors that lead to no seat")
    size: tuple[Side, Side, Side] | None = Field(
        None, description="The size that it was measured at. It stretches from that to the vehicle's own"
    )

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        names = [seat.name for seat in self.seats]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f"two seats are named {twice[0]!r}")
        if self.driver is not None and self.driver not in names:
            raise ValueError(f"driver is {self.driver!r}, but the seats are {', '.join(names)}")
        return self

    def seat(self, name: str) -> SeatPlace:
        return next(seat for seat in self.seats if seat.name == name)

    def passenger_seats(self) -> list[str]:
        return [seat.name for seat in self.seats if seat.name != self.driver]

    def door_names(self) -> list[str]:
        return list(dict.fromkeys([*(seat.door for seat in self.seats if seat.door), *self.doors]))

    def fitted(self, size: Vec) -> "Cabin":
        """For a vehicle of this size, with every entry point filled in."""
        drawn = self.size or size
        across, along = size[0] / drawn[0], size[2] / drawn[2]

        def stretch(point: Vec) -> Vec:
            # Heights follow the width, as those of a model do.
            return point[0] * across, point[1] * across, point[2] * along

        seats = []
        for seat in self.seats:
            at = stretch(seat.at)
            beside = math.copysign(size[0] / 2 + _STANDOFF_M, at[0]), 0.0, at[2]
            entry = stretch(seat.entry) if seat.entry else beside
            seats.append(seat.model_copy(update={"at": at, "entry": entry}))
        return self.model_copy(update={"seats": seats, "size": size})


def seat_row(row: str, hips: Vec, entry: Vec, doors: str | None) -> list[SeatPlace]:
    """A left seat and its mirror image, such as Seat_RL and Seat_RR. `doors` is the row of their doors."""
    return [
        SeatPlace(
            name=f"Seat_{row}{side}",
            at=(left * hips[0], hips[1], hips[2]),
            entry=(left * entry[0], entry[1], entry[2]),
            door=doors and f"Door_{doors}{side}",
        )
        for side, left in (("L", 1.0), ("R", -1.0))
    ]


def plain_cabin(passengers: Iterable[str]) -> Cabin:
    """For a type that only names its seats: two abreast from the front, with no doors."""
    names = list(passengers)
    driver = "Seat_Driver" if DRIVERS_SEAT in names else DRIVERS_SEAT
    rows = len(names) // 2 + 1
    seats = [
        SeatPlace(name=name, at=(-0.2 if index % 2 else 0.2, 0.3, 0.1 - 0.5 * (index // 2) / rows))
        for index, name in enumerate([driver, *names])
    ]
    return Cabin(seats=seats, driver=driver, size=(1.0, 1.0, 1.0))
