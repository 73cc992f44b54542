"""Where the cars start and what they steer at, and the loop that drives any contender through it."""

import math
import time
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

HZ = 60
SLICE_TICKS = 20
"""Contenders take turns this long, so that a busy machine slows them all alike."""
GROUP_SPACING_M, START_RADIUS_M = 40.0, 9.0
LANE_M, HEADWAY_M, CARS_PER_LANE, CRUISING_THROTTLE = 7.0, 30.0, 30, 0.35

Floats = NDArray[np.float64]


class Scene(NamedTuple):
    """One row per car."""

    starts: Floats
    yaws: Floats
    goals: Floats
    throttles: Floats


class Contender(Protocol):
    def poses(self) -> tuple[Floats, Floats, Floats]:
        """x, z and yaw of every car."""

    def step(self, throttle: Floats, steer: Floats) -> None: ...


def pile_up(cars: int) -> Scene:
    """Groups of four steer at their centre. The starts are uneven, so that no two crashes are alike."""
    index, random = np.arange(cars), np.random.default_rng(1)
    side = math.ceil(math.sqrt(cars / 4))
    goals = GROUP_SPACING_M * np.stack([index // 4 % side, index // 4 // side], axis=1)
    bearing = index % 4 * math.pi / 2 + random.uniform(-0.3, 0.3, cars)
    radius = START_RADIUS_M + random.uniform(-1.5, 1.5, cars)
    starts = goals - radius[:, None] * np.stack([np.sin(bearing), np.cos(bearing)], axis=1)
    return Scene(starts, bearing, goals, np.ones(cars))


def traffic(cars: int, throttle: float = CRUISING_THROTTLE) -> Scene:
    """A tenth of the cars pile up. The rest start a little askew, and steer along lanes beside them."""
    crashing = pile_up(cars // 40 * 4)
    index = np.arange(cars - len(crashing.yaws))
    lanes = -GROUP_SPACING_M - LANE_M * (index // CARS_PER_LANE)
    starts = np.stack([lanes, HEADWAY_M * (index % CARS_PER_LANE - CARS_PER_LANE / 2)], axis=1)
    yaws = np.random.default_rng(2).uniform(-0.1, 0.1, len(index))
    cruising = Scene(starts, yaws, starts + np.array([0.0, 2000.0]), np.full(len(index), throttle))
    return Scene(*map(np.concatenate, zip(crashing, cruising, strict=True)))


def car_park(cars: int) -> Scene:
    """A tenth of the cars pile up, and the rest stand."""
    return traffic(cars, throttle=0.0)


def run(contender: Contender, scene: Scene, ticks: int) -> list[float]:
    """The CPU seconds that each tick took, reading the poses and setting the controls included."""
    (goal_x, goal_z), seconds = scene.goals.T, []
    for _ in range(ticks):
        started = time.process_time()
        x, z, yaw = contender.poses()
        error = (np.arctan2(goal_x - x, goal_z - z) - yaw + math.pi) % math.tau - math.pi
        contender.step(scene.throttles, np.clip(-2.0 * error, -1.0, 1.0))
        seconds.append(time.process_time() - started)
    return seconds
