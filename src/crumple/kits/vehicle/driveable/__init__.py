"""The kit `vehicle.driveable`: cars, with suspension, load transfer and tyre slip at each wheel."""

from crumple.kits.vehicle.driveable.contract import Reservation, WheelState, WheelStates
from crumple.kits.vehicle.driveable.executor import WRECK_BRAKE as WRECK_BRAKE, lock_rad as lock_rad
from crumple.kits.vehicle.driveable.hosted import Undercarriage
from crumple.kits.vehicle.driveable.parts import CAR_NODES as CAR_NODES
from crumple.kits.vehicle.driveable.roadcraft import (
    STILL_MPS as STILL_MPS,
    Controls as Controls,
    Limits as Limits,
    arc_radius as arc_radius,
    limits_of as limits_of,
    pedals as pedals,
    sight_m as sight_m,
    steer_back_for as steer_back_for,
    steer_for as steer_for,
    stoppable as stoppable,
    way_round as way_round,
)
from crumple.kits.vehicle.driveable.rows import WHEELS as WHEELS, Car
from crumple.kits.vehicle.driveable.senses import (
    MOST_HULKS as MOST_HULKS,
    Ring as Ring,
    View as View,
    clearance as clearance,
    room as room,
    survey as survey,
    to_edge as to_edge,
    to_obstacle as to_obstacle,
)
from crumple.kits.vehicle.driveable.service import Cars
from crumple.kits.vehicle.driveable.settings import Chassis, DriveableSettings, Tuning
from crumple.kits.vehicle.driveable.verdict import UPRIGHT as UPRIGHT

__all__ = [
    "Car",
    "Cars",
    "Chassis",
    "DriveableSettings",
    "Reservation",
    "Tuning",
    "Undercarriage",
    "WheelState",
    "WheelStates",
]
