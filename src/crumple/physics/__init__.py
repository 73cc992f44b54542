"""Bodies, ground, queries and contact history: the capability `physics.bodies`."""

from crumple.physics.bodies import Bodies, RayHit
from crumple.physics.body import (
    Body,
    OwnBody,
    Presence,
    Shape,
    axes,
    box_inertia,
    extent,
    glide,
    nearest_point,
    push,
    refresh,
    velocity_at,
    wake,
)
from crumple.physics.contacts import Contact, Contacts
from crumple.physics.grid import Grid, empty, gather, insert, new_grid
from crumple.physics.mesh import Facet, Mesh, file_triangles
from crumple.physics.motion import Motion, Motions
from crumple.physics.provider import PhysicsProvider
from crumple.physics.rays import footing, gather_fixed, ray_body, ray_scenery
from crumple.physics.roster import FIGURE
from crumple.physics.scenery import GRIP, Ground, Scenery, Surface, footprint, ground_at, is_endless_floor
from crumple.physics.sleep import doze

__all__ = [
    "FIGURE",
    "GRIP",
    "Bodies",
    "Body",
    "Contact",
    "Contacts",
    "Facet",
    "Grid",
    "Ground",
    "Mesh",
    "Motion",
    "Motions",
    "OwnBody",
    "PhysicsProvider",
    "Presence",
    "RayHit",
    "Scenery",
    "Shape",
    "Surface",
    "axes",
    "box_inertia",
    "doze",
    "empty",
    "extent",
    "file_triangles",
    "footing",
    "footprint",
    "gather",
    "gather_fixed",
    "glide",
    "ground_at",
    "insert",
    "is_endless_floor",
    "nearest_point",
    "new_grid",
    "push",
    "ray_body",
    "ray_scenery",
    "refresh",
    "velocity_at",
    "wake",
]
