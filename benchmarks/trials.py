"""The manoeuvres that `validation.py` measures, each through the public API."""

import math

import numpy as np
from real_cars import Floats

import crumple

HZ = 60
SALOON = {"handling": "sim", "mass": 1719}
TRAIN = {"mass": 900e3, "resistance": (5400, 200, 12)}


def stop(options: dict) -> tuple[Floats, Floats]:
    """Distances and speeds in a full stop from 100 km/h."""
    world = crumple.World(["vehicle.driveable"], hz=HZ)
    car, trace = world.spawn("car", velocity=(0, 0, 100 / 3.6), **options), []
    world.service(crumple.Drive).drive(car, brake=1)
    while (motion := world.motion(car)).velocity[2] > 0.01:
        trace.append((motion.position[2], motion.velocity[2]))
        world.step()
    return tuple(np.array(trace).T)


def crash(speed: float, other: str) -> tuple[float, float]:
    """The rebound and the dent of a square hit on a "wall" or on a standing "car"."""
    world = crumple.World({"vehicle.driveable": SALOON, "vehicle.damage": {"curve": "energy"}}, hz=HZ)
    crashes = []
    world.on("vehicle.collided", crashes.append)
    car = world.spawn("car", velocity=(0, 0, speed))
    struck = world.spawn(other, at=(0, 0, 4.3), size=(1.8, 1.1, 4.2))
    while not crashes:
        world.step()
    world.step()
    parting = world.motion(struck).velocity[2] - world.motion(car).velocity[2]
    return parting / crashes[0].speed, sum(dent.depth for dent in world.service(crumple.Health).dents(car))


def burst(wheel: int | None, steer: float = 0.0) -> tuple[Floats, Floats, Floats]:
    """Metres ahead, metres to the left, and sideslip, for three seconds from 25 m/s. No driver reacts."""
    world = crumple.World({"vehicle.driveable": {"handling": "sim"}, "vehicle.components": {}}, hz=HZ)
    car, trace = world.spawn("car", velocity=(0, 0, 25)), []
    world.service(crumple.Drive).drive(car, steer=steer)
    if wheel is not None:
        world.service("vehicle.components").burst(car, wheel)
    for _ in range(3 * HZ):
        world.step()
        motion = world.motion(car)
        course = math.atan2(motion.velocity[0], motion.velocity[2])
        trace.append(
            (motion.position[2], motion.position[0], abs(math.remainder(course - motion.yaw, math.tau)))
        )
    return tuple(np.array(trace).T)


def glide() -> tuple[Floats, Floats]:
    """Distances and heights of a plane whose engine has stopped, once it has settled at 33 m/s."""
    world = crumple.World(["vehicle.aircraft", "vehicle.components"], hz=HZ)
    plane, trace = world.spawn("plane", at=(0, 500, 0), velocity=(0, 0, 33)), []
    world.service("vehicle.components").inject(plane, "engine")
    world.step(15 * HZ)
    for _ in range(30):
        trace.append(world.motion(plane).position[[2, 1]])
        world.step(HZ)
    return tuple((np.array(trace) - trace[0]).T)


def stall_speed() -> float:
    """Of a plane that is held level with no power."""
    world = crumple.World(["vehicle.aircraft"], hz=HZ)
    plane, stick = world.spawn("plane", at=(0, 500, 0), velocity=(0, 0, 38), assist=False), 0.0
    while not (flight := world.service("vehicle.aircraft").flight(plane)).stalled:
        stick = min(1.0, stick - 0.001 * flight.climb)
        world.service(crumple.Drive).drive(plane, pitch=float(np.clip(stick - 0.1 * flight.climb, -1, 1)))
        world.step()
    return flight.airspeed


def coast() -> tuple[Floats, Floats, Floats]:
    """Seconds, distances and speeds of a train that rolls from 80 m/s down to 20."""
    line = {"id": "main", "points": [[0, -40_000], [0, 40_000]], "buffers": True}
    world = crumple.World(["vehicle.rail"], collections={"tracks": [line]}, hz=30)
    train, trace = world.spawn("train", at=(0, -35_000), speed=80, **TRAIN), []
    while (motion := world.motion(train)).velocity[2] > 20:
        trace.append((world.time, motion.position[2] + 35_000, motion.velocity[2]))
        world.step(world.hz)
    return tuple(np.array(trace).T)
