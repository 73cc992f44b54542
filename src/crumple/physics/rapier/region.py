"""One Rapier world. It works in 32-bit floats, so each part of the map has one, with its own origin."""

import math

import rapier3d as rp

from crumple.core.tables import Floats
from crumple.core.vectors import Vec, length
from crumple.physics.body import GROUND
from crumple.physics.rapier.box_merge import FixedCollider
from crumple.physics.rapier.colliders import ground_collider, solid_collider
from crumple.physics.rapier.mesh_patch import PatchBounds, patch_collider
from crumple.physics.rapier.rows import REGION_EXIT_M, REGION_M
from crumple.physics.scenery import Ground

RegionKey = tuple[int, int]

_SCENERY_M = 2.0 * REGION_EXIT_M
_CALM_PASSES, _CRASH_PASSES = (4, 2), (12, 32)
"""The solver's passes with and without position correction. With fewer, a square hit comes out spinning."""


class Region:
    def __init__(self, key: RegionKey, world: rp.PhysicsWorld, solids: list[FixedCollider]) -> None:
        world.physics_pipeline.counters.disable()
        self.key, self.world = key, world
        self.contact_pair = world.narrow_phase.contact_pair
        self.origin: Vec = (key[0] * REGION_M, 0.0, key[1] * REGION_M)
        self.solids = [solid for solid in solids if self._reaches(solid)]
        self.bodies = 0
        self.covers: dict[int, PatchBounds] = {}
        """By row: the space round each body in which it holds the triangles of the mesh."""
        self.crashing: bool | None = None
        # Scenery goes in first, so its colliders are numbered from 0: the ground, then each solid.
        self.scenery: dict[int, list[rp.ColliderHandle]] = {GROUND: [rp.ColliderHandle(0, 0)]}
        self.rows: dict[int, tuple[int, ...]] = {0: (GROUND,)}
        """The rows that each collider stands for: several, if it is a merged solid."""
        for index, solid in enumerate(self.solids, start=1):
            self.rows[index] = solid.members
            for row in solid.members:
                self.scenery.setdefault(row, []).append(rp.ColliderHandle(index, 0))

    @classmethod
    def build(cls, key: RegionKey, ground: Ground, solids: list[FixedCollider], dt: float) -> "Region":
        region = cls(key, rp.PhysicsWorld(gravity=(0, 0, 0)), solids)
        parameters = region.world.integration_parameters
        parameters.dt = dt
        parameters.contact_clustering = False  # with it, impulses on heightfields read 0
        parameters.contact_recycling = False  # with it, a resting contact keeps reporting its first gap
        parameters.num_solver_iterations = 1  # substeps share a crash unevenly among its points
        region.world.add_collider(ground_collider(ground, region.origin))
        for solid in region.solids:
            region.world.add_collider(solid_collider(solid, region.origin))
        return region

    @property
    def patch(self) -> rp.ColliderHandle | None:
        return self.scenery[GROUND][1] if len(self.scenery[GROUND]) > 1 else None

    def cover(self, covers: dict[int, PatchBounds], corners: Floats) -> None:
        """Replace the triangles that it holds."""
        if self.patch is not None:
            self.world.remove_collider(self.scenery[GROUND].pop())
        self.covers = covers
        if len(corners):
            self.adopt_patch(self.world.add_collider(patch_collider(corners, self.origin)))

    def adopt_patch(self, handle: rp.ColliderHandle) -> None:
        self.scenery[GROUND].append(handle)
        self.rows[handle.index] = (GROUND,)

    def set_crashing(self, crashing: bool) -> None:
        self.crashing, parameters = crashing, self.world.integration_parameters
        passes = _CRASH_PASSES if crashing else _CALM_PASSES
        parameters.num_internal_pgs_iterations, parameters.num_internal_stabilization_iterations = passes
        parameters.max_ccd_substeps = int(crashing)  # only a crash can knock a body through a wall

    def _reaches(self, solid: FixedCollider) -> bool:
        apart = math.hypot(solid.centre[0] - self.origin[0], solid.centre[2] - self.origin[2])
        return apart < _SCENERY_M + length(solid.half)
