"""Finds free spots for a character to stand on."""

import math
from collections.abc import Callable, Iterator

from crumple.core.context import Context
from crumple.core.vectors import UP, Vec, along, vec, yaw_of
from crumple.kits.play.character.collision import MAX_CELLS, build_grid, find_footing
from crumple.kits.play.character.contract import CharacterSettings
from crumple.kits.play.character.rows import NO_BODY, RADIUS_M, CollisionScene
from crumple.physics import Bodies, extent, new_grid

_CLEARANCES_M = (0.25, 1.0)
_MIN_CAPACITY = 16


class SpotFinder:
    def __init__(self, ctx: Context, settings: Callable[[], CharacterSettings]) -> None:
        self._ctx, self._settings, self._bodies = ctx, settings, ctx.service(Bodies)
        self._capacity = 0

    def collision_scene(self) -> CollisionScene:
        """Valid until a body moves."""
        bodies = self._bodies
        in_play, kinematic_rows = bodies.in_play(), bodies.kinematic_rows()
        if (count := len(in_play) + len(kinematic_rows)) >= self._capacity:
            self._capacity = max(_MIN_CAPACITY, 2 * count)
            self._grid = new_grid(self._capacity, MAX_CELLS * self._capacity)
        scene = CollisionScene(
            bodies.scenery, bodies.table.rows, self._grid, math.cos(self._settings().max_slope)
        )
        build_grid(scene, in_play, kinematic_rows, self._ctx.dt)
        return scene

    def standing_spot(self, at: Vec, start: Vec | None, ignore: str | None) -> Vec | None:
        row = NO_BODY if ignore is None else self._bodies.table.index(ignore)
        height = find_footing(self.collision_scene(), at, start or at, row)
        return None if height == -math.inf else (at[0], height, at[2])

    def beside(self, entity: str) -> Vec | None:
        """The first place to stand at its left, right, rear or front, preferring an unoccupied one."""
        spots = [spot for at, start in self._sides(entity) if (spot := self.standing_spot(at, start, entity))]
        taken = self._bodies.table.column("position")[self._bodies.kinematic_rows()].tolist()
        free = (spot for spot in spots if all(math.dist(spot, other) > 2.0 * RADIUS_M for other in taken))
        return next(free, spots[0] if spots else None)

    def way_out(self, entity: str) -> Vec:
        """For someone who must leave: beside it, or else over open air or water, or else on top of it."""
        if spot := self.beside(entity):
            return spot
        for at, start in self._sides(entity):
            if set(self._bodies.overlap(along(at, UP, 1.0), RADIUS_M)) <= {entity}:
                way = (at[0] - start[0], 0.0, at[2] - start[2])
                ground = self._bodies.ground_at(at[0], at[2], at[1])
                wall = self._bodies.raycast(along(start, UP, 1.0), way, math.dist(at, start), ignore=entity)
                if wall is None and (ground is None or ground[0] <= at[1]):
                    return at
        body = self._bodies.table[entity]
        return along(vec(body.box_centre), UP, extent(body, UP))

    def _sides(self, entity: str) -> Iterator[tuple[Vec, Vec]]:
        """Places round a body however it lies, each with the point under its middle."""
        body = self._bodies.table[entity]
        start, yaw = along(vec(body.box_centre), UP, -extent(body, UP)), yaw_of(body.rotation)
        for room in _CLEARANCES_M:
            for quarter in (1, -1, 2, 0):
                way = (math.sin(yaw + quarter * math.pi / 2), 0.0, math.cos(yaw + quarter * math.pi / 2))
                yield along(start, way, extent(body, way) + RADIUS_M + room), start
