"""The ship table. Each group of columns has one writer, named in its docstring."""

import math
from typing import Annotated, NamedTuple

from crumple.core.jit import helper
from crumple.core.tables import Group, Indexes, Row, Rows, Vector
from crumple.core.vectors import Axes, along, scale, vec
from crumple.kits.vehicle.core import ControlSource, OwnVehicle
from crumple.kits.vehicle.spaceship.documents import MAX_GUNS
from crumple.physics import Body

NO_ROW = -1
NO_TEAM = 0
TUBE = MAX_GUNS
"""The torpedo tube's place among the mounts."""


class ShipSpec(Group):
    """From its document."""

    thrust: float
    max_speed: float
    boost_speed: float
    pitch_rate: float
    yaw_rate: float
    roll_rate: float
    warp_speed: float
    warp_levels: int
    spool_s: float
    sensor_range: float
    shot_speed: float
    guns: Annotated[int, Indexes(range(MAX_GUNS + 1))]


class Efficiency(Group):
    """The product of all that `set_coefficients` was given."""

    beam: float = 1.0
    torpedo: float = 1.0
    impulse: float = 1.0
    warp: float = 1.0
    maneuver: float = 1.0
    sensor: float = 1.0
    forward_shield: float = 1.0
    aft_shield: float = 1.0


class ShipCommand(Group):
    """One source's command beyond `vehicle.drive`. It counts while that source's command does."""

    serial: int
    """Of the claim that it was given under."""
    strafe: float
    lift: float
    warp: int
    fire: bool
    torpedo: bool


class Mount(Group):
    """Written by the weapons."""

    period_s: float
    wait_s: float


class TargetLock(Group):
    """Written by the sensors."""

    entity: int
    """The target's number, or 0."""
    body: Annotated[int, Indexes("body")]
    vehicle: Annotated[int, Indexes("vehicle", NO_ROW)] = NO_ROW
    given: bool
    """It was named by `set_target`, so the sensors choose no other."""
    seen: bool
    lead: Vector
    """The direction in which a shot meets it."""


class ShipBotState(Group):
    """Written by the bot."""

    post: Vector
    has_post: bool
    threat: Annotated[int, Indexes("body", NO_ROW)] = NO_ROW
    """The row of the body that it is most likely to hit."""
    wall_m: float = math.inf
    """How far it is from something fixed in its way, and which way that faces."""
    wall_normal: Vector


class ShipRow(Row):
    vehicle: OwnVehicle
    team: int
    bot: bool
    spec: ShipSpec
    coefficients: Efficiency
    orders: Annotated[Rows[ShipCommand], len(ControlSource)]
    mounts: Annotated[Rows[Mount], MAX_GUNS + 1]
    lock: TargetLock
    mind: ShipBotState
    torpedoes: int
    beams_fired: int
    torpedoes_fired: int
    boost_answer: float = -1.0
    """The speed that the hook allowed this press, or less than 0 if it was not asked."""

    throttle: float
    """Written by the executor, as is the rest."""
    warp: int
    spooled_s: float
    lean: float
    """How far it is banked into a turn, rad. The controls act as if it were not."""
    altitude: float = math.inf
    grounded: bool
    """It is held up by `minAltitude`."""


class ShipParams(NamedTuple):
    """The settings that kernels read."""

    min_altitude: float
    max_altitude: float
    auto_level: float
    stand_off: float
    fire_range: float
    aim_assist: float


@helper
def control_axes(ship: ShipRow, body: Body) -> Axes:
    """The left, up and forward that the controls act about."""
    left, up, cosine, sine = vec(body.left), vec(body.up), math.cos(ship.lean), math.sin(ship.lean)
    return along(scale(left, cosine), up, -sine), along(scale(up, cosine), left, sine), vec(body.forward)


@helper
def effective(capability: float, coefficient: float) -> float:
    """A kit may report one loss both ways, so the two do not compound: the worse counts."""
    return min(capability, coefficient) * max(1.0, coefficient)
