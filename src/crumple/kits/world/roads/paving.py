"""The roads as surfaces of the ground, so that tyres grip on them as on asphalt."""

import math
from itertools import pairwise

from crumple.kits.world.ground import Paved
from crumple.kits.world.roads import geometry
from crumple.kits.world.roads.geometry import Spot
from crumple.kits.world.roads.plan import RoadPlan
from crumple.physics import GRIP

_MATERIAL = "asphalt"
_SHOULDER_M = 0.5
_MIN_PIECE_M = 8.0


def pave(plan: RoadPlan) -> tuple[Paved, ...]:
    """Every wheel is tested against every piece, so pieces that run on in a straight line become one."""
    runs: dict[tuple[Spot, float, float], Spot] = {}
    for road in plan.roads.values():
        corners = [road.line[0]]
        for point, following in pairwise(road.line[1:]):
            if max(math.dist(corners[-1], point), math.dist(point, following)) > _MIN_PIECE_M:
                corners.append(point)
        for start, end in pairwise([*corners, road.line[-1]]):
            yaw = round(geometry.heading(start, end), 9)
            runs[end, yaw, road.width] = runs.pop((start, yaw, road.width), start)
    pieces = []
    for (end, yaw, width), start in runs.items():
        middle = 0.5 * (start[0] + end[0]), 0.5 * (start[1] + end[1])
        size = width + 2.0 * _SHOULDER_M, math.dist(start, end) + width
        pieces.append(Paved(_MATERIAL, GRIP[_MATERIAL], middle, size, yaw))
    circles = [(one.at, (2.0 * one.radius,) * 2) for one in plan.junctions.values() if one.turnaround]
    return (*pieces, *(Paved(_MATERIAL, GRIP[_MATERIAL], at, size, round=True) for at, size in circles))
