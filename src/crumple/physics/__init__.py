"""Bodies, ground, queries and contact history: the capability `physics.bodies`."""

from crumple.physics.active_bodies import KINEMATIC
from crumple.physics.bodies import Bodies, BodyView, RayHit
from crumple.physics.body import (
    Body,
    OwnBody,
    Presence,
    Shape,
    apply_force_at,
    apply_impulse_at,
    axes,
    box_inertia,
    extent,
    move_toward,
    nearest_point,
    update_derived,
    velocity_at,
    wake,
)
from crumple.physics.bvh import BvhNode, TriangleMesh, build_bvh
from crumple.physics.contacts import IMPACT_MPS, Contact, ContactRow, Contacts
from crumple.physics.motion import Motion, Motions
from crumple.physics.provider import PhysicsProvider
from crumple.physics.queries import query_fixed, ray_body, ray_scenery, surface_at_hit
from crumple.physics.scenery import (
    GRIP,
    Ground,
    GroundSurface,
    Scenery,
    footprint,
    ground_at,
    is_infinite_plane,
)
from crumple.physics.sleep import update_sleep
from crumple.physics.spatial_hash import Grid, clear_grid, insert_in_grid, new_grid, query_grid

__all__ = [
    "GRIP",
    "IMPACT_MPS",
    "KINEMATIC",
    "Bodies",
    "Body",
    "BodyView",
    "BvhNode",
    "Contact",
    "ContactRow",
    "Contacts",
    "Grid",
    "Ground",
    "GroundSurface",
    "Motion",
    "Motions",
    "OwnBody",
    "PhysicsProvider",
    "Presence",
    "RayHit",
    "Scenery",
    "Shape",
    "TriangleMesh",
    "apply_force_at",
    "apply_impulse_at",
    "axes",
    "box_inertia",
    "build_bvh",
    "clear_grid",
    "extent",
    "footprint",
    "ground_at",
    "insert_in_grid",
    "is_infinite_plane",
    "move_toward",
    "nearest_point",
    "new_grid",
    "query_fixed",
    "query_grid",
    "ray_body",
    "ray_scenery",
    "surface_at_hit",
    "update_derived",
    "update_sleep",
    "velocity_at",
    "wake",
]
