"""Builds Rapier bodies and colliders from Crumple's, relative to a region's origin."""

import math
import struct
from functools import lru_cache
from typing import Any, cast

import numpy as np
import rapier3d as rp

from crumple.core.vectors import Quat, Vec, sub, unit
from crumple.physics.body import Body, Shape
from crumple.physics.rapier.box_merge import FixedCollider
from crumple.physics.rapier.broad_phase import DISC_DEPTH_M
from crumple.physics.scenery import Ground

_HULL_FRICTION, _WALL_FRICTION, _GROUND_FRICTION = 0.3, 0.2, 0.6
_MAX_CACHED_HULLS = 256
_ANY = rp.InteractionGroups(rp.Group.ALL, rp.Group.ALL)
_PLANE = rp.InteractionGroups(rp.Group.GROUP_1, rp.Group.ALL)
_NOT_PLANE = rp.InteractionGroups(rp.Group.ALL, rp.Group.GROUP_2)

DYNAMIC = rp.RigidBody.dynamic().can_sleep(False).gyroscopic_forces(False)


def _pose(position: Vec, rotation: Quat, origin: Vec) -> rp.Isometry3:
    return rp.Isometry3(sub(position, origin), rp.Rotation3.from_tuple(rotation))


def hull_colliders(body: Body, grounded: bool) -> list[Any]:
    columns = body.half, body.box_offset, body.mass_offset, body.inertia
    return _hull_colliders(grounded, body.mass, *map(bytes, cast(Any, columns)))


@lru_cache(_MAX_CACHED_HULLS)
def _hull_colliders(grounded: bool, mass: float, *columns: bytes) -> list[Any]:
    half, box_offset, mass_offset, inertia = (struct.unpack("3d", column) for column in columns)
    properties = rp.MassProperties(sub(mass_offset, box_offset), mass, inertia)
    hull = rp.Collider.cuboid(*half).translation(box_offset).mass_properties(properties)
    return [hull.friction(_HULL_FRICTION).collision_groups(_ANY if grounded else _NOT_PLANE)]


def solid_collider(solid: FixedCollider, origin: Vec) -> rp.ColliderBuilder:
    wide, high, long = solid.half
    if solid.shape == Shape.RAMP:
        profile = ((-high, -long), (-high, long), (high, long))
        shape = rp.Collider.convex_hull([(x, y, z) for x in (-wide, wide) for y, z in profile])
    else:
        shape = rp.Collider.cuboid(wide, high, long)
    placed = shape.position(_pose(solid.centre, solid.rotation, origin))
    return placed.friction(_WALL_FRICTION).friction_combine_rule(rp.CoefficientCombineRule.MIN)


def ground_collider(ground: Ground, origin: Vec) -> rp.ColliderBuilder:
    x, z = ground.centre[0] - origin[0], ground.centre[1] - origin[2]
    if ground.heights.size:
        rows, columns = ground.heights.shape
        span = ((columns - 1) * ground.cell_m, 1.0, (rows - 1) * ground.cell_m)
        shape = rp.Collider.heightfield(ground.heights.astype(np.float32), span).translation(
            (x, ground.height, z)
        )
    elif math.isfinite(ground.radius):
        depth = DISC_DEPTH_M / 2
        shape = rp.Collider.cylinder(depth, ground.radius).translation((x, ground.height - depth, z))
    else:
        normal = unit((-ground.slope[0], 1.0, -ground.slope[1]))
        rise = ground.slope[0] * origin[0] + ground.slope[1] * origin[2]
        shape = (
            rp.Collider.halfspace(normal)
            .translation((0.0, ground.height + rise, 0.0))
            .collision_groups(_PLANE)
        )
    return shape.friction(_GROUND_FRICTION).friction_combine_rule(rp.CoefficientCombineRule.MAX)
