"""Builds Rapier bodies and colliders from Crumple's, relative to a region's origin."""

import math
from typing import Any

import numpy as np
import rapier3d as rp

from crumple.core.vectors import Quat, Vec, quat, sub, unit, vec
from crumple.physics.body import Body, Shape
from crumple.physics.rapier.box_merge import FixedCollider
from crumple.physics.rapier.broad_phase import DISC_DEPTH_M
from crumple.physics.scenery import Ground

_HULL_FRICTION, _WALL_FRICTION, _GROUND_FRICTION = 0.3, 0.2, 0.6


def _pose(position: Vec, rotation: Quat, origin: Vec) -> rp.Isometry3:
    return rp.Isometry3(sub(position, origin), rp.Rotation3.from_tuple(rotation))


def dynamic(body: Body, origin: Vec) -> tuple[rp.RigidBodyBuilder, list[Any]]:
    builder = rp.RigidBody.dynamic().position(_pose(vec(body.position), quat(body.rotation), origin))
    balance = sub(vec(body.mass_offset), vec(body.box_offset))
    mass = rp.MassProperties(balance, body.mass, vec(body.inertia))
    hull = rp.Collider.cuboid(*vec(body.half)).translation(vec(body.box_offset)).mass_properties(mass)
    return builder.can_sleep(False).gyroscopic_forces(False), [hull.friction(_HULL_FRICTION)]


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
        shape = rp.Collider.halfspace(normal).translation((0.0, ground.height + rise, 0.0))
    return shape.friction(_GROUND_FRICTION).friction_combine_rule(rp.CoefficientCombineRule.MAX)
