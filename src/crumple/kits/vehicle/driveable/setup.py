"""Validates a car's tuning, and computes its row's chassis and wheel parameters from it."""

import math
from typing import NamedTuple

from crumple.core.errors import CrumpleError
from crumple.core.vectors import Vec
from crumple.kits.vehicle.driveable.rows import WHEELS, Car, CarSetup
from crumple.kits.vehicle.driveable.settings import BoostSettings, Chassis, Tuning
from crumple.kits.vehicle.driveable.tyres import NOMINAL_GRAVITY
from crumple.physics import box_inertia

WHEELBASE_SHARE, _TRACK_SHARE = 0.62, 0.86
_SETUP_FROM_CHASSIS = [name for name in CarSetup.dtype.names or () if name in Chassis.model_fields]
_SPRING_HZ, _DAMPING = (0.5, 3.0), (0.05, 1.0)
"""The allowed natural frequency and damping ratio. A stiffer one shakes at 30 ticks a second."""
_MIN_INERTIA_SHARE = 0.2
"""Of a solid box's. With less, the springs would rock the body too fast for the time step."""


class _Corner(NamedTuple):
    """One wheel of an axle."""

    mass: float
    spring: float
    """N/m."""
    damper: float
    """N s/m."""


def _corner(tuning: Tuning, chassis: Chassis, front: bool) -> _Corner:
    mass = 0.5 * tuning.mass * (chassis.front_weight if front else 1.0 - chassis.front_weight)
    spring = chassis.front_spring if front else chassis.rear_spring
    spring = spring or mass * (math.tau * chassis.spring_hz) ** 2
    damper = chassis.front_damper if front else chassis.rear_damper
    return _Corner(mass, spring, damper or 2.0 * chassis.damping * math.sqrt(spring * mass))


def _wheelbase(tuning: Tuning, chassis: Chassis) -> float:
    return chassis.wheelbase or WHEELBASE_SHARE * tuning.size[2]


def mass_centre(tuning: Tuning, chassis: Chassis) -> Vec:
    ahead = chassis.axle_offset + (chassis.front_weight - 0.5) * _wheelbase(tuning, chassis)
    return 0.0, chassis.mass_height, ahead


def inertia(tuning: Tuning, chassis: Chassis) -> Vec:
    pitch, yaw, roll = box_inertia(tuning.mass, tuning.size)
    return chassis.pitch_inertia or pitch, chassis.yaw_inertia or yaw, chassis.roll_inertia or roll


def check_tuning(tuning: Tuning) -> None:
    """Refuse real figures that do not suit the car's mass, which mostly means that a unit is wrong."""
    chassis = tuning.full_chassis()

    def within(setting: str, value: float, low: float, high: float, unit: str) -> None:
        if not low <= value <= high:
            span = f"{low:,.0f} or more" if high == math.inf else f"{low:,.0f} to {high:,.0f}"
            raise CrumpleError(
                f"chassis.{setting} is {value:g} {unit}, but this car of {tuning.mass:g} kg needs {span}."
            )

    for axle in ("front", "rear"):
        mass, spring, damper = _corner(tuning, chassis, axle == "front")
        softest, stiffest = (mass * (math.tau * hz) ** 2 for hz in _SPRING_HZ)
        within(f"{axle}Spring", spring, softest, stiffest, "N/m")
        weakest, strongest = (2.0 * share * math.sqrt(spring * mass) for share in _DAMPING)
        within(f"{axle}Damper", damper, weakest, strongest, "N s/m")
    solid = box_inertia(tuning.mass, tuning.size)
    for axis, own, box in zip(("pitch", "yaw", "roll"), inertia(tuning, chassis), solid, strict=True):
        within(f"{axis}Inertia", own, _MIN_INERTIA_SHARE * box, math.inf, "kg m²")


def apply_tuning(car: Car, tuning: Tuning, chassis: Chassis, boost: BoostSettings) -> None:
    setup, wheelbase = car.setup, _wheelbase(tuning, chassis)
    for name in _SETUP_FROM_CHASSIS:
        setattr(setup, name, wheelbase if name == "wheelbase" else getattr(chassis, name))
    setup.max_speed, setup.acceleration = tuning.max_speed, tuning.acceleration * chassis.power
    setup.yaw_rate, setup.boost_top_speed = tuning.steer, boost.top_speed
    setup.boost_acceleration = boost.acceleration * chassis.power
    setup.stiffness_loss_per_n = chassis.load_sensitivity * len(WHEELS) / (tuning.mass * NOMINAL_GRAVITY)
    rate, front_track = math.tau * chassis.spring_hz, chassis.track or _TRACK_SHARE * tuning.size[0]
    for index, name in enumerate(WHEELS):
        wheel, front, left = car.wheels[index], name.startswith("front"), 1 if name.endswith("left") else -1
        mass, spring, damper = _corner(tuning, chassis, front)
        wheel.front = front
        wheel.x = 0.5 * left * (front_track if front else chassis.rear_track or front_track)
        wheel.z = chassis.axle_offset + wheelbase * (0.5 if front else -0.5)
        wheel.rest_load_n = mass * NOMINAL_GRAVITY
        wheel.spring_scale = spring / (mass * rate**2)
        wheel.damper_scale = damper / (2.0 * chassis.damping * mass * rate)
        wheel.camber_gain = left * (chassis.front_camber_gain if front else chassis.rear_camber_gain)
        wheel.grip = chassis.grip * (1.0 if front else chassis.rear_grip)
        wheel.stiffness = chassis.front_stiffness if front else chassis.rear_stiffness
        wheel.drive_share = 0.5 * (chassis.front_drive if front else 1.0 - chassis.front_drive)
