"""Broad phase: finds the pairs that may touch during the coming tick."""

import math

from crumple.core.jit import helper, kernel
from crumple.core.tables import Group, Ints, Rows
from crumple.core.vectors import add, along, cross, dot, length, to_world, vec
from crumple.physics.body import GROUND, Body, axes, extent, velocity_at
from crumple.physics.scenery import Scenery, beyond_edge, footprint, ground_at, plane_at
from crumple.physics.spatial_hash import Grid, clear_grid, insert_in_grid, query_grid
from crumple.physics.sweep import MARGIN_M, NO_CONTACT, SweepResult, merge_sweeps, sweep_boxes, sweep_mesh

MAX_CELLS_PER_BODY = 9
DISC_DEPTH_M = 40.0
"""How far down the side of a disc of ground goes."""
_TICKS_AHEAD = 2.0


class BodyPair(Group):
    first: int
    """The row of a moving body."""
    second: int
    """Any row, or GROUND."""
    closing_mps: float
    gap_m: float
    will_hit: bool
    on_mesh: bool
    """Of a pair with the ground: the body may touch the mesh."""


@helper
def sweep_ground(scenery: Scenery, body: Body, ahead_s: float) -> SweepResult:
    """Test the box's corners against a plane, or a lattice of its points against a heightmap."""
    terrain, centre, size = scenery.terrain[0], vec(body.box_centre), length(vec(body.half))
    is_plane = len(scenery.heights) == 0
    if is_plane:
        height, normal = plane_at(terrain, centre[0], centre[2])
        lowest = (centre[1] - height) * normal[1] - extent(body, normal)
        fall = length(cross(vec(body.spin), normal)) * size - dot(vec(body.velocity), normal)
        if lowest > MARGIN_M + max(fall, 0.0) * ahead_s:
            return NO_CONTACT
        travel = size + length(vec(body.velocity)) * ahead_s
        if beyond_edge(terrain, centre[0], centre[2], travel) or (
            terrain.radius < math.inf and lowest < -DISC_DEPTH_M
        ):
            return NO_CONTACT
    across, down = (2, 2) if is_plane else (3, 5)
    margin = MARGIN_M if is_plane else 3.0 * MARGIN_M
    near, hit, fastest, least = False, False, 0.0, math.inf
    for index in range(2 * across * down):
        offset = (
            body.half[0] * (2.0 * (index // 2 % across) / (across - 1) - 1.0),
            body.half[1] * (2.0 * (index % 2) - 1.0),
            body.half[2] * (2.0 * (index // (2 * across)) / (down - 1) - 1.0),
        )
        now = add(centre, to_world(axes(body), offset))
        velocity = velocity_at(body, now)
        x, y, z = along(now, velocity, ahead_s)
        height, normal = plane_at(terrain, x, z) if is_plane else ground_at(scenery, x, z)
        soon, closing = (y - height) * normal[1], -dot(velocity, normal)
        gap = soon + closing * ahead_s
        if min(gap, soon) < margin:
            near, hit, fastest, least = True, hit or soon < 0.0, max(fastest, closing), min(least, gap)
    return near, hit, fastest, least


@helper
def _add_pair(
    pairs: Rows[BodyPair], count: int, first: int, second: int, result: SweepResult, on_mesh: bool
) -> int:
    if result[0] and count < len(pairs):
        pair = pairs[count]
        pair.first, pair.second, pair.on_mesh = first, second, on_mesh
        _, pair.will_hit, pair.closing_mps, pair.gap_m = result
    return count + 1 if result[0] else count


@kernel
def find_pairs(
    bodies: Rows[Body], in_play: Ints, scenery: Scenery, moving: Grid, pairs: Rows[BodyPair], dt: float
) -> int:
    """List the pairs that may touch, up to the capacity of `pairs`. Returns the full count."""
    clear_grid(moving)
    ahead_s = _TICKS_AHEAD * dt
    links = count = 0
    for at in range(len(in_play)):
        row = in_play[at]
        body = bodies[row]
        speed = length(vec(body.velocity)) + length(vec(body.spin)) * length(vec(body.half))
        area = footprint(body, MARGIN_M + speed * ahead_s)
        for grid in (moving, scenery.fixed):
            for index in range(query_grid(grid, area)):
                other = bodies[grid.found[index]]
                if not (body.asleep and (other.asleep or other.fixed)):
                    result = sweep_boxes(body, other, ahead_s)
                    count = _add_pair(pairs, count, row, grid.found[index], result, False)
        if not body.asleep:
            mesh = sweep_mesh(scenery.facets, body, ahead_s) if len(scenery.facets) > 0 else NO_CONTACT
            result = merge_sweeps(sweep_ground(scenery, body, ahead_s), mesh)
            count = _add_pair(pairs, count, row, GROUND, result, mesh[0])
        links = insert_in_grid(moving, links, row, area, MAX_CELLS_PER_BODY)
    return count
