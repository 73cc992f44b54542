"""The queries that Python makes. They are bound like systems, so none is compiled in the middle of a game."""

from typing import Any

import numpy as np

from crumple.core.context import Context
from crumple.core.jit import helper
from crumple.core.pool import Pool
from crumple.core.refs import Ref
from crumple.core.tables import Group, Ints, Rows, Table, Vector, new_row
from crumple.core.vectors import Vec, add, length, put, sub, vec
from crumple.physics.body import GROUND, Body, nearest_point
from crumple.physics.bvh import NO_TRIANGLE, nearest_triangle, next_overlapping
from crumple.physics.queries import (
    MISS,
    floor_at,
    may_hit,
    query_fixed,
    ray_body,
    ray_ground,
    surface_at_hit,
)
from crumple.physics.scenery import Scenery, ground_at
from crumple.physics.scenery_cache import SceneryCache
from crumple.physics.sweep import NO_BODY, sweep_boxes


class Query(Group):
    """The arguments of a query, and then its answer."""

    point: Vector
    direction: Vector
    distance: float
    row: int
    fixed_only: bool


class Found(Group):
    number: int


@helper
def cast_ray(query: Query, ground: Scenery, bodies: Rows[Body], fixed_rows: Ints) -> None:
    """The first hit on anything but `query.row`."""
    origin, direction, max_distance = vec(query.point), vec(query.direction), query.distance
    distance, normal = ray_ground(ground, origin, direction, max_distance)
    row = GROUND
    for index in range(len(fixed_rows) if query.fixed_only else len(bodies)):
        candidate = fixed_rows[index] if query.fixed_only else index
        body, reach = bodies[candidate], min(max_distance, distance)
        if (
            body.id != 0
            and not body.frozen
            and candidate != query.row
            and may_hit(body, origin, direction, reach)
        ):
            entry, outward = ray_body(body, origin, direction, reach)
            if entry < distance:
                distance, normal, row = entry, outward, candidate
    query.distance, query.row = distance, row
    put(query.direction, normal)


@helper
def find_overlaps(query: Query, bodies: Rows[Body], found: Pool[Found]) -> None:
    found.truncate(0)
    centre = vec(query.point)
    for row in range(len(bodies)):
        body = bodies[row]
        is_there = body.id != 0 and not body.frozen
        if is_there and length(sub(nearest_point(body, centre), centre)) <= query.distance + 1e-9:
            found.add().number = body.id


@helper
def find_ground(query: Query, ground: Scenery) -> None:
    x, level, z = vec(query.point)
    query.distance, normal = floor_at(ground, x, z, level) if len(ground.facets) else ground_at(ground, x, z)
    put(query.direction, normal)


@helper
def find_material(query: Query, ground: Scenery, bodies: Rows[Body]) -> int:
    return surface_at_hit(ground, bodies, GROUND, vec(query.point))[1]


@helper
def find_triangles(query: Query, ground: Scenery, found: Pool[Found]) -> bool:
    """Add the triangles that may overlap a cube. Returns whether any overlaps the sphere inside it."""
    centre, half, facets = vec(query.point), (query.distance, query.distance, query.distance), ground.facets
    at = next_overlapping(facets, 0, sub(centre, half), add(centre, half))
    while at < len(facets):
        found.add().number = at
        at = next_overlapping(facets, at + 1, sub(centre, half), add(centre, half))
    return nearest_triangle(facets, centre, query.distance) != NO_TRIANGLE


@helper
def find_penetrating(query: Query, scenery: Scenery, bodies: Rows[Body], moving: Ints) -> int:
    body = bodies[query.row]
    fixed = query_fixed(scenery, vec(body.box_centre), length(vec(body.half)))
    for index in range(len(moving) + fixed):
        other = moving[index] if index < len(moving) else scenery.fixed.found[index - len(moving)]
        if other != query.row and sweep_boxes(body, bodies[other], 0.0)[3] < -query.distance:
            return int(other)
    return NO_BODY


class BoundQueries:
    def __init__(self, ctx: Context, table: Table[Body], scenery: SceneryCache, in_play: Ref[Ints]) -> None:
        self._query: Any = new_row(Query)
        self._found = Pool(Found)
        query, found, ground = self._query, self._found, scenery.ground_only
        self._cast_ray = ctx.bind(cast_ray, query, ground, table, scenery.fixed_rows)
        self._find_overlaps = ctx.bind(find_overlaps, query, table, found)
        self._find_ground = ctx.bind(find_ground, query, ground)
        self._find_material = ctx.bind(find_material, query, ground, table)
        self._find_triangles = ctx.bind(find_triangles, query, ground, found)
        self._find_penetrating = ctx.bind(find_penetrating, query, scenery.whole, table, in_play)

    def ray(
        self, origin: Vec, direction: Vec, max_distance: float, skip: int, fixed_only: bool
    ) -> tuple[float, Vec, int] | None:
        """The distance, the normal, and the row or GROUND."""
        query = self._query
        query.point, query.direction, query.distance = origin, direction, max_distance
        query.row, query.fixed_only = skip, fixed_only
        self._cast_ray()
        return None if query.distance == MISS else (query.distance, vec(query.direction), query.row)

    def overlaps(self, centre: Vec, radius: float) -> list[int]:
        """The entity numbers of the bodies whose boxes overlap a sphere, oldest first."""
        self._query.point, self._query.distance = centre, radius
        self._find_overlaps()
        return sorted(one.number for one in self._found)

    def ground(self, x: float, level: float, z: float) -> tuple[float, Vec]:
        self._query.point = x, level, z
        self._find_ground()
        return self._query.distance, vec(self._query.direction)

    def material(self, point: Vec) -> int:
        self._query.point = tuple(point)
        return self._find_material()

    def overlaps_mesh(self, centre: Vec, radius: float) -> bool:
        self._found.clear()
        self._query.point, self._query.distance = centre, radius
        return bool(self._find_triangles())

    def triangles(self, cubes: list[tuple[float, float, float, float]]) -> Ints:
        """The BVH's nodes whose triangles may overlap any cube, given as its centre and half of its side."""
        self._found.clear()
        for x, y, z, half in cubes:
            self._query.point, self._query.distance = (x, y, z), half
            self._find_triangles()
        return np.unique(self._found.array["number"])

    def penetrating(self, row: int, depth_m: float) -> int:
        """The row of a moving or fixed body that penetrates another's box by this depth, or NO_BODY."""
        self._query.row, self._query.distance = row, depth_m
        return self._find_penetrating()
