"""The water as kernels see it."""

import math
from typing import NamedTuple

import numpy as np

from crumple.core.jit import helper
from crumple.core.tables import Floats
from crumple.core.vectors import Vec
from crumple.kits.world.water.contract import WaterSettings
from crumple.physics import Scenery, ground_at

DRY = -1
_X, _Z, _HALF_WIDTH, _HALF_LENGTH, _SIN, _COS, _RADIUS, _FLOW_X, _FLOW_Z, _WIDTH = range(10)


class Sea(NamedTuple):
    level: float
    density: float
    gravity: float
    areas: Floats
    """One line for each. Water that has no limit is one endless area."""


NO_SEA = Sea(0.0, 0.0, 0.0, np.zeros((0, 0)))


@helper
def under_gravity(sea: Sea, gravity: float) -> Sea:
    return Sea(sea.level, sea.density, gravity, sea.areas)


def build_sea(settings: WaterSettings, gravity: float) -> Sea:
    lines = [
        (
            *area.at,
            *(0.5 * side for side in area.size or (math.inf, math.inf)),
            math.sin(area.yaw),
            math.cos(area.yaw),
            area.radius or math.inf,
            *(area.current or settings.current),
        )
        for area in settings.areas
    ]
    endless = 0.0, 0.0, math.inf, math.inf, 0.0, 1.0, math.inf, *settings.current
    areas = np.array(lines or [endless], float).reshape(-1, _WIDTH)
    return Sea(float(settings.level), float(settings.density), float(gravity), areas)


@helper
def area_at(sea: Sea, x: float, z: float) -> int:
    """The last area that holds a spot, or `DRY`."""
    areas = sea.areas
    for index in range(len(areas) - 1, -1, -1):
        east, north = x - areas[index, _X], z - areas[index, _Z]
        sin, cos = areas[index, _SIN], areas[index, _COS]
        if (
            abs(east * cos - north * sin) <= areas[index, _HALF_WIDTH]
            and abs(east * sin + north * cos) <= areas[index, _HALF_LENGTH]
            and math.hypot(east, north) <= areas[index, _RADIUS]
        ):
            return index
    return DRY


@helper
def surface_at(sea: Sea, x: float, z: float) -> float:
    """The water's level, or minus infinity outside its areas. The ground may be higher."""
    return -math.inf if area_at(sea, x, z) == DRY else sea.level


@helper
def current_in(sea: Sea, area: int) -> Vec:
    return (0.0, 0.0, 0.0) if area == DRY else (sea.areas[area, _FLOW_X], 0.0, sea.areas[area, _FLOW_Z])


@helper
def depth_at(sea: Sea, scenery: Scenery, x: float, z: float) -> float:
    """0 on land, and infinite past the ground's edge."""
    return 0.0 if area_at(sea, x, z) == DRY else max(0.0, sea.level - ground_at(scenery, x, z)[0])
