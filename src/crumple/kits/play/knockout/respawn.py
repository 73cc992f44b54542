"""Finds respawn points: on free, firm ground inside the ring, facing open space."""

import math
from typing import NamedTuple

import numpy as np

from crumple.core.context import Context
from crumple.core.vectors import Vec
from crumple.kits.play.knockout.contract import KnockoutSettings
from crumple.kits.play.zone import Storm
from crumple.kits.vehicle.core import Fleet
from crumple.kits.world.arena import Arena
from crumple.physics import Bodies

_DIRECTIONS = 16
_WIDER_CIRCLES, _CIRCLE_GAP_M = 8, 3.0
_GAP_M = 0.4
"""Left between a vehicle and anything else."""
_EDGE_MARGIN_M = 2.0
"""Of firm ground beyond a vehicle's bounding radius."""
_BUMP_M, _MAX_SLOPE = 0.6, 0.35
_KERB_M = 0.15
_RUN_M, _RUN_STEP_M = 16.0, 2.0
_EYE_M = 0.6
_TURNS_RAD = [eighths * math.pi / 4 for eighths in (0, 1, -1, 2, -2, 3, -3, 4)]


class RespawnPoint(NamedTuple):
    at: Vec
    yaw: float


class RespawnFinder:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._bodies, self._vehicles = ctx.service(Bodies), ctx.service(Fleet).table

    def find(self, vehicle: str, settings: KnockoutSettings, *, anywhere: bool) -> RespawnPoint | None:
        """The best spot, if any. With `anywhere`, one outside the ring will do when none is inside."""
        storm, arena = self._ctx.find(Storm), self._ctx.find(Arena)
        centre = settings.center or (
            storm.center() if storm else arena.settings.center if arena else (0.0, 0.0)
        )
        width, _, length = self._bodies.size(vehicle)
        reach = math.hypot(width, length) / 2
        wanted = settings.respawn_radius
        inner = [max(0.0, wanted - _CIRCLE_GAP_M * step) for step in range(1, _WIDER_CIRCLES)]
        outer = [wanted + _CIRCLE_GAP_M * step for step in range(1, _WIDER_CIRCLES)]
        radii = [wanted, *inner, 0.0, *outer]
        if storm:
            radii = [
                min(radius, max(0.0, storm.radius() - reach - _EDGE_MARGIN_M)) for radius in radii
            ] + radii
        for in_ring in (True, False) if storm and anywhere else (True,):
            for radius in dict.fromkeys(radii) if in_ring else sorted(dict.fromkeys(radii)):
                for x, z in self._most_isolated_first(vehicle, centre, radius):
                    if storm and in_ring and storm.clearance(x, z) < min(reach, storm.radius() / 2):
                        continue
                    if arena and arena.clearance(x, z) < reach:
                        continue
                    y = self._firm_height(x, z, reach + _EDGE_MARGIN_M, settings.fall_y)
                    if y is not None and self._is_free(vehicle, (x, y, z), reach):
                        inward = math.atan2(centre[0] - x, centre[1] - z)
                        return RespawnPoint((x, y, z), self._safest_yaw((x, y, z), inward, settings.fall_y))
        return None

    def floor(self, x: float, z: float, fall_y: float) -> float | None:
        """The ground, or where there is none to stand on, a platform."""
        ground = self._bodies.ground_at(x, z)
        if ground is not None and ground[0] > fall_y:
            return ground[0]
        platform = self._bodies.support_at(x, z)
        return platform.point[1] if platform is not None and platform.point[1] > fall_y else None

    def _most_isolated_first(
        self, vehicle: str, centre: tuple[float, float], radius: float
    ) -> list[list[float]]:
        angles = np.arange(_DIRECTIONS if radius else 1) * (2 * math.pi / _DIRECTIONS)
        spots = np.array(centre) + radius * np.stack([np.sin(angles), np.cos(angles)], axis=1)
        vehicles, bodies = self._vehicles, self._bodies.table
        others = (vehicles.column("id") != 0) & ~vehicles.column("vitals.wrecked")
        others[vehicles.index(vehicle)] = False
        rows = vehicles.column("body")[others]
        places = bodies.column("position")[rows[~bodies.column("frozen")[rows]]][:, ::2]
        room = np.linalg.norm(spots[:, None] - places[None], axis=2).min(axis=1, initial=math.inf)
        return list(spots[np.argsort(-room, kind="stable")].tolist())

    def _firm_height(self, x: float, z: float, margin: float, fall_y: float) -> float | None:
        """The floor's height, if it is even and not steep for a margin all round."""
        middle = self.floor(x, z, fall_y)
        if middle is None:
            return None
        for distance in (margin, margin / 2):
            for eighth in range(4):
                across, along = (
                    distance * math.sin(eighth * math.pi / 4),
                    distance * math.cos(eighth * math.pi / 4),
                )
                near, far = (
                    self.floor(x + across, z + along, fall_y),
                    self.floor(x - across, z - along, fall_y),
                )
                if near is None or far is None:
                    return None
                if abs((near + far) / 2 - middle) > _BUMP_M or abs(near - far) > 2 * distance * _MAX_SLOPE:
                    return None
        return middle

    def _is_free(self, vehicle: str, at: Vec, reach: float) -> bool:
        for other in self._bodies.overlap((at[0], at[1] + _EYE_M, at[2]), reach + _GAP_M):
            body = self._bodies.table[other]
            underfoot = body.fixed and body.box_centre[1] + body.half[1] <= at[1] + _KERB_M
            if other != vehicle and not underfoot:
                return False
        return True

    def _safest_yaw(self, at: Vec, inward: float, fall_y: float) -> float:
        """The heading with the longest clear run. Of equal ones, the nearest to `inward`."""
        best, longest = inward, -1.0
        for turn in _TURNS_RAD:
            run = self._clear_run(at, inward + turn, fall_y)
            if run > longest:
                best, longest = inward + turn, run
            if run >= _RUN_M:
                break
        return best

    def _clear_run(self, at: Vec, yaw: float, fall_y: float) -> float:
        (x, y, z), sin, cos, storm = at, math.sin(yaw), math.cos(yaw), self._ctx.find(Storm)
        wall = self._bodies.raycast((x, y + _EYE_M, z), (sin, 0.0, cos), _RUN_M, fixed_only=True)
        run, max_run = 0.0, wall.distance if wall is not None and wall.entity is not None else _RUN_M
        while run < max_run:
            x, z = x + _RUN_STEP_M * sin, z + _RUN_STEP_M * cos
            height = self.floor(x, z, fall_y)
            if height is None or y - height > _RUN_STEP_M * _MAX_SLOPE + _BUMP_M:
                break
            if storm and storm.clearance(x, z) < 0.0:
                break
            run, y = run + _RUN_STEP_M, height
        return min(run, max_run)
