"""The cars of `commonroad-vehicle-models`, as Crumple's tuning and in its own multi-body model."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from vehiclemodels.init_mb import init_mb
from vehiclemodels.vehicle_dynamics_mb import vehicle_dynamics_mb
from vehiclemodels.vehicle_parameters import setup_vehicle_parameters

import crumple

CARS = {"Ford Escort": 1, "BMW 320i": 2, "VW Vanagon": 3}
BENDS = ((15.0, 0.02), (15.0, 0.05), (25.0, 0.02))
"""Each is a speed in m/s and a road-wheel angle in radians."""
RAMP_S, COAST_S = 0.2, 3.0
REFERENCE_HZ = 1000
_BODY_HEIGHT_M = 1.2
"""The reference gives none. It only sizes the collision box."""
_YAW_RATE = 5
"""Its place in the reference's state."""

Floats = NDArray[np.float64]


def tuning(name: str) -> dict[str, Any]:
    """Options for `spawn`. Each is a parameter of the reference: none is fitted."""
    car = setup_vehicle_parameters(CARS[name])
    chassis = {
        "wheelbase": car.a + car.b,
        "track": car.T_f,
        "rearTrack": car.T_r,
        "wheelRadius": car.R_w,
        "frontWeight": car.b / (car.a + car.b),
        "massHeight": car.h_cg,
        "yawInertia": car.I_z,
        "pitchInertia": car.I_y_s,
        "rollInertia": car.I_Phi_s,
        "frontSpring": car.K_sf,
        "rearSpring": car.K_sr,
        "frontDamper": car.K_sdf,
        "rearDamper": car.K_sdr,
        "frontCamberGain": -car.D_f,
        "rearCamberGain": -car.D_r,
        "grip": car.tire.p_dy1,
        "rearGrip": 1.0,
        "frontStiffness": -car.tire.p_ky1,
        "rearStiffness": -car.tire.p_ky1,
        "steeringLock": car.steering.max,
        "frontDrive": car.T_se,
        "dragArea": 0.0,
        "rollingResistance": 0.0,
    }
    return {"handling": "sim", "mass": car.m, "size": (car.w, _BODY_HEIGHT_M, car.l), "chassis": chassis}


def yaw_rates(options: dict[str, Any], speed: float, angle: float, hz: int = 60) -> Floats:
    """After each tick, for a car that coasts while its wheels are turned to the left."""
    world = crumple.World(["vehicle.driveable"], hz=hz)
    car, drive = world.spawn("car", velocity=(0, 0, speed), **options), world.service(crumple.Drive)
    steer, rates = -angle / options["chassis"]["steeringLock"], []
    for tick in range(round(COAST_S * hz)):
        drive.drive(car, steer=steer * min(1.0, (tick + 0.5) / hz / RAMP_S))
        world.step()
        rates.append(world.motion(car).angular_velocity[1])
    return np.array(rates)


def reference_yaw_rates(name: str, speed: float, angle: float) -> Floats:
    """The same from the multi-body model, by the midpoint rule."""
    car, rates = setup_vehicle_parameters(CARS[name]), []
    state = np.array(init_mb([0, 0, 0, speed, 0, 0, 0], car), float)
    for step in range(round(COAST_S * REFERENCE_HZ)):
        inputs = [angle / RAMP_S if step < round(RAMP_S * REFERENCE_HZ) else 0.0, 0.0]
        halfway = state + np.array(vehicle_dynamics_mb(state.tolist(), inputs, car)) / (2 * REFERENCE_HZ)
        state += np.array(vehicle_dynamics_mb(halfway.tolist(), inputs, car)) / REFERENCE_HZ
        rates.append(state[_YAW_RATE])
    return np.array(rates)
