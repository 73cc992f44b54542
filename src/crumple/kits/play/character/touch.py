"""Collision for the character's upright cylinder: exact against boxes, by ray casts against the rest."""

import math

from crumple.core.jit import helper, kernel
from crumple.core.tables import Ints
from crumple.core.vectors import UP, ZERO, Vec, along, clamp, dot, length, scale, sub, unit, vec
from crumple.kits.play.character.rows import HEIGHT_M, NOTHING, RADIUS_M, STEP_M, Surroundings
from crumple.physics import (
    FIGURE,
    Body,
    Shape,
    axes,
    empty,
    footprint,
    gather,
    gather_fixed,
    insert,
    nearest_point,
    ray_body,
    ray_scenery,
)

MOST_CELLS = 9
STRIDE_M = 0.14
"""Two substeps are shorter than the radius, so a character cannot tunnel through a thin wall."""
_FEELERS, _FEELER_HEIGHTS_M = 8, (STEP_M + 0.02, 1.05, HEIGHT_M - 0.1)
_REACH_HEIGHTS_M = (0.6, 1.2)
_SKIN_M = 0.02
_DROP_M = 1.5
"""How far below a place its floor may be."""

Near = tuple[int, int, int]
"""How many fixed and loose bodies were gathered, and the row of one to ignore."""


@kernel
def file_loose(around: Surroundings, in_play: Ints, figures: Ints, dt: float) -> None:
    empty(around.loose)
    used = 0
    for rows in (in_play, figures):
        for row in rows:
            body = around.bodies[row]
            used = insert(
                around.loose, used, row, footprint(body, length(vec(body.velocity)) * dt), MOST_CELLS
            )


@helper
def look_around(around: Surroundings, feet: Vec, travel_m: float, own: int) -> Near:
    x, _, z = feet
    reach = travel_m + 4.0 * RADIUS_M
    loose = gather(around.loose, (x - reach, z - reach, x + reach, z + reach))
    return gather_fixed(around.scenery, feet, reach), loose, own


@helper
def sink(body: Body, feet: Vec) -> tuple[float, Vec]:
    """How deep a person is in a box, above the height of a step, and the horizontal push-out direction."""
    x, y, z = feet
    low, high = y + STEP_M + _SKIN_M, y + HEIGHT_M - 2.0 * _SKIN_M
    point = nearest_point(body, (x, clamp(body.box_centre[1], low, high), z))
    point = nearest_point(body, (x, clamp(point[1], low, high), z))
    away = (x - point[0], 0.0, z - point[2])
    if not low - 0.5 * _SKIN_M <= point[1] <= high + 0.5 * _SKIN_M:
        return 0.0, ZERO
    if length(away) > 1e-6:
        return RADIUS_M - length(away), unit(away)
    least, out = math.inf, ZERO
    for index in range(3):
        axis = axes(body)[index]
        offset = dot(sub(point, vec(body.box_centre)), axis)
        if abs(axis[1]) < 0.8 and body.half[index] - abs(offset) < least:
            least = body.half[index] - abs(offset)
            out = scale(unit((axis[0], 0.0, axis[2])), math.copysign(1.0, offset))
    return RADIUS_M + least, out


@helper
def _without(velocity: Vec, normal: Vec) -> Vec:
    return along(velocity, normal, max(0.0, -dot(velocity, normal)))


@helper
def keep_out(around: Surroundings, near: Near, feet: Vec, velocity: Vec) -> tuple[Vec, Vec]:
    """Push out of overlaps and clip the velocity. Static geometry is resolved last, so it wins."""
    fixed, loose, own = near
    start = feet
    for index in range(loose):
        if around.loose.found[index] != own:
            depth, out = sink(around.bodies[around.loose.found[index]], feet)
            if depth > 0.0:
                feet, velocity = along(feet, out, depth), _without(velocity, out)
    feet = along(start, unit(sub(feet, start)), min(STRIDE_M, length(sub(feet, start))))
    for index in range(2 * fixed):  # twice, for corners
        body = around.bodies[around.scenery.fixed.found[index % fixed]]
        if body.shape == Shape.BOX:
            depth, out = sink(body, feet)
            if depth > 0.0:
                feet, velocity = along(feet, out, depth), _without(velocity, out)
    bearing = math.atan2(velocity[0], velocity[2])
    for feeler in range(_FEELERS):
        angle = bearing + feeler * 2.0 * math.pi / _FEELERS
        way = (math.sin(angle), 0.0, math.cos(angle))
        for height in _FEELER_HEIGHTS_M:
            far, normal, _ = ray_scenery(
                around.scenery, around.bodies, fixed, along(feet, UP, height), way, RADIUS_M
            )
            if far < RADIUS_M and normal[1] < around.least_up:
                out = unit((normal[0], 0.0, normal[2]))
                feet, velocity = along(feet, out, (far - RADIUS_M) * dot(way, out)), _without(velocity, out)
    return feet, velocity


@helper
def probe(around: Surroundings, near: Near, origin: Vec, way: Vec, reach: float) -> tuple[float, Vec, int]:
    """The distance to the first thing on a ray but a person, its normal, and its row if it is loose."""
    fixed, loose, own = near
    far, normal, _ = ray_scenery(around.scenery, around.bodies, fixed, origin, way, reach)
    row = NOTHING
    for index in range(loose):
        other = around.loose.found[index]
        if other != own and around.bodies[other].shape != FIGURE:
            entry, outward = ray_body(around.bodies[other], origin, way, reach)
            if entry < far:
                far, normal, row = entry, outward, other
    return far, normal, row


@helper
def floor_under(around: Surroundings, near: Near, feet: Vec, below_m: float) -> tuple[float, Vec, int]:
    """The height of the floor, from a step above the feet to some way below them, or else minus infinity."""
    above_m = STEP_M + 2.0 * _SKIN_M
    far, normal, row = probe(around, near, along(feet, UP, above_m), (0.0, -1.0, 0.0), above_m + below_m)
    return feet[1] + above_m - far, normal, row


@helper
def footing_height(around: Surroundings, at: Vec, start: Vec, ignore: int) -> float:
    """The height to stand at, if a place is free and in a clear line from `start`. Else -inf."""
    near = look_around(around, at, length(sub(at, start)), NOTHING)
    fixed, loose, _ = near
    height, normal, _ = floor_under(around, near, along(at, UP, STEP_M), STEP_M + _DROP_M)
    if height == -math.inf or normal[1] < around.least_up:
        return -math.inf
    feet = (at[0], height, at[2])
    for index in range(loose):
        other = around.bodies[around.loose.found[index]]
        # People make room for each other, and whoever asks may be standing there already.
        if other.shape != FIGURE and sink(other, feet)[0] > _SKIN_M:
            return -math.inf
    if length(sub(keep_out(around, (fixed, 0, ignore), feet, ZERO)[0], feet)) > _SKIN_M:
        return -math.inf
    if probe(around, near, along(feet, UP, STEP_M), UP, HEIGHT_M - STEP_M)[0] < math.inf:
        return -math.inf
    way, past = sub(feet, start), (fixed, loose, ignore)
    if abs(way[0]) + abs(way[2]) > _SKIN_M:
        for lift in _REACH_HEIGHTS_M:
            if probe(around, past, along(start, UP, lift), unit(way), length(way))[0] < math.inf:
                return -math.inf
    return height


@kernel
def find_footing(around: Surroundings, at: Vec, start: Vec, ignore: int) -> float:
    return footing_height(around, at, start, ignore)
