"""The boat table."""

from enum import IntEnum
from typing import Annotated

from crumple.core.tables import Group, Indexes, Row, Rows
from crumple.kits.vehicle.core import OwnVehicle

PLATES = {"hull_bow": (0.0, 1.0), "hull_stern": (0.0, -1.0), "hull_l": (1.0, 0.0), "hull_r": (-1.0, 0.0)}
"""The parts of the hull, and which way each lies from its middle along x and z."""


class FloodStage(IntEnum):
    DRY = 0
    FLOODING = 1
    SWAMPED = 2
    SUNK = 3


class Plate(Group):
    x: float
    z: float
    leak_per_s: float
    """The flooding that it lets in at rest. Written when faults are interpreted."""


class BoatStatus(Group):
    stage: Annotated[int, Indexes(FloodStage)]
    aground: bool
    beached: bool
    """It is aground with its propeller out of the water."""
    capsized: bool


class Boat(Row):
    vehicle: OwnVehicle
    hull_m3: float
    hull_height_m: float
    max_speed: float
    acceleration: float
    yaw_rate: float
    spin_up_s: float
    pump_per_s: float
    self_righting: bool

    plates: Annotated[Rows[Plate], len(PLATES)]
    rudder_bias: float
    """How far a bent rudder steers to the right by itself."""

    propeller: float
    rudder: float
    planing: float
    flooding: float
    """1 when it can no longer float. It goes on rising until the hull is full."""
    flood_x: float
    """Where the water in it lies, from -1 to 1."""
    flood_z: float
    anchored: bool
    now: BoatStatus
    told: BoatStatus
    """The status last reported through events and capability."""
