"""Ledge climbing out of the water: up a quay, a pier or a steep bank."""

import math

from crumple.core.jit import helper
from crumple.core.vectors import UP, ZERO, Vec, along, length, put, scale, sub, unit, vec
from crumple.kits.play.character.collision import footing_height, gather_nearby, probe
from crumple.kits.play.character.rows import HEIGHT_M, RADIUS_M, STEP_M, CharacterRow, CollisionScene
from crumple.physics import Body

_CLIMB_MPS = 2.2
_TOUCH_M = RADIUS_M + 0.15
_RUNG_M = 0.15
"""Spacing of the rays that look for a wall, so that a thin deck is found too."""
_STEP_IN_M, _MAX_STEPS_IN = 0.5, 4


@helper
def _wall_ahead(scene: CollisionScene, feet: Vec, way: Vec, top: float, own: int) -> Vec:
    """The horizontal direction into a fixed face that is too steep to walk up, or zero."""
    near = gather_nearby(scene, feet, _TOUCH_M, own)[0], 0, own
    for rung in range(int((top - feet[1] - STEP_M) / _RUNG_M) + 1):
        far, normal, _ = probe(scene, near, along(feet, UP, STEP_M + rung * _RUNG_M), way, _TOUCH_M)
        if far < math.inf and normal[1] < scene.min_normal_y:
            return unit((-normal[0], 0.0, -normal[2]))
    return ZERO


@helper
def grab_ledge(
    person: CharacterRow, feet: Vec, way: Vec, scene: CollisionScene, level: float, reach_m: float
) -> None:
    """Start a climb if they are pushing against something with room to stand on top, within reach."""
    top = level + reach_m
    inward = _wall_ahead(scene, feet, way, top, person.body)
    if length(inward) == 0.0:
        return
    for step in range(1, _MAX_STEPS_IN + 1):
        x, _, z = along(feet, inward, RADIUS_M + step * _STEP_IN_M)
        near = gather_nearby(scene, feet, RADIUS_M + step * _STEP_IN_M, person.body)
        height = top - probe(scene, (near[0], 0, near[2]), (x, top, z), (0.0, -1.0, 0.0), top - feet[1])[0]
        if height <= feet[1] + STEP_M:
            continue
        if (
            probe(scene, near, along(feet, UP, STEP_M), UP, height - feet[1] + HEIGHT_M - STEP_M)[0]
            < math.inf
        ):
            return
        height = footing_height(scene, (x, height, z), (feet[0], height, feet[2]), person.body)
        if height > feet[1] + STEP_M:
            put(person.ledge, (x, height, z))
            person.climbing, person.swimming, person.grounded = True, False, False
            return


@helper
def climb(person: CharacterRow, body: Body, dt: float) -> None:
    """Straight up to the height of the ledge, and then on to it."""
    way = sub(vec(person.ledge), vec(body.position))
    if length(way) <= _CLIMB_MPS * dt:
        person.climbing, person.grounded, person.air_s = False, True, 0.0
    elif way[1] > 1e-6:
        way = 0.0, way[1], 0.0
    velocity = scale(unit(way), min(_CLIMB_MPS, length(way) / dt))
    put(body.position, along(vec(body.position), velocity, dt))
    put(body.velocity, velocity if person.climbing else ZERO)
    put(person.stride, ZERO)
