"""One Rapier world. It works in 32-bit floats, so each part of the map has one, with its own origin."""

import math
from functools import cached_property

import rapier3d as rp

from crumple.core.tables import Floats
from crumple.core.vectors import Vec, length
from crumple.physics.bodies import Bodies
from crumple.physics.body import GROUND
from crumple.physics.rapier.box_merge import FixedCollider, merge_fixed
from crumple.physics.rapier.colliders import ground_collider, solid_collider
from crumple.physics.rapier.mesh_patch import PatchBounds, patch_collider
from crumple.physics.rapier.rows import REGION_EXIT_M, REGION_M
from crumple.physics.scenery import Ground
from crumple.physics.scenery_cache import FixedBodies

RegionKey = tuple[int, int]

_SCENERY_M = 2.0 * REGION_EXIT_M
_CALM_PASSES = 4, 2
"""The solver's passes with and without position correction, while no hit is predicted."""


class RegionScenery:
    """The fixed colliders of a region."""

    def __init__(self, key: RegionKey, solids: list[FixedCollider]) -> None:
        self.key = key
        self.origin: Vec = (key[0] * REGION_M, 0.0, key[1] * REGION_M)
        self._solids = [solid for solid in solids if self._reaches(solid)]
        # Scenery goes in first, so its colliders are numbered from 0: the ground, then each solid.
        self.handles: dict[int, list[rp.ColliderHandle]] = {}
        self.rows: dict[int, tuple[int, ...]] = {0: (GROUND,)}
        for index, solid in enumerate(self._solids, start=1):
            self.rows[index] = solid.members
            for row in solid.members:
                self.handles.setdefault(row, []).append(rp.ColliderHandle(index, 0))

    @cached_property
    def colliders(self) -> list[rp.ColliderBuilder]:
        return [solid_collider(solid, self.origin) for solid in self._solids]

    def _reaches(self, solid: FixedCollider) -> bool:
        apart = math.hypot(solid.centre[0] - self.origin[0], solid.centre[2] - self.origin[2])
        return apart < _SCENERY_M + length(solid.half)


class RegionSceneries:
    """They outlive their regions, since a reset or a restore mostly brings back the same fixed bodies."""

    def __init__(self, bodies: Bodies) -> None:
        self._bodies = bodies
        self._fixed: FixedBodies | None = None
        self.solids: list[FixedCollider] = []
        self._built: dict[RegionKey, RegionScenery] = {}

    def at(self, key: RegionKey) -> RegionScenery:
        if (fixed := self._bodies.fixed_bodies()) is not self._fixed:
            self._fixed, self.solids = fixed, merge_fixed(self._bodies.table, fixed.rows.tolist())
            self._built.clear()
        if key not in self._built:
            self._built[key] = RegionScenery(key, self.solids)
        return self._built[key]

    def keep(self, keys: list[RegionKey]) -> None:
        self._built = {key: self._built[key] for key in keys if key in self._built}


class Region:
    def __init__(self, scenery: RegionScenery, world: rp.PhysicsWorld) -> None:
        world.physics_pipeline.counters.disable()
        self.key, self.origin, self.world = scenery.key, scenery.origin, world
        self.contact_pair = world.narrow_phase.contact_pair
        self.bodies = 0
        self.passes = -1
        self.covers: dict[int, PatchBounds] = {}
        """By row: the space round each body in which it holds the triangles of the mesh."""
        self.scenery = scenery.handles | {GROUND: [rp.ColliderHandle(0, 0)]}
        """The colliders of each fixed row."""
        self.rows = scenery.rows.copy()
        """The rows that each collider stands for: several, if it is a merged solid."""

    @classmethod
    def build(cls, scenery: RegionScenery, ground: Ground, dt: float) -> "Region":
        world = rp.PhysicsWorld(gravity=(0, 0, 0))
        parameters = world.integration_parameters
        parameters.dt = dt
        parameters.contact_clustering = False  # with it, impulses on heightfields read 0
        parameters.contact_recycling = False  # with it, a resting contact keeps reporting its first gap
        parameters.num_solver_iterations = 1  # substeps share a crash unevenly among its points
        for collider in (ground_collider(ground, scenery.origin), *scenery.colliders):
            world.add_collider(collider)
        return cls(scenery, world)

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

    def set_passes(self, passes: int) -> None:
        self.passes, parameters = passes, self.world.integration_parameters
        parameters.num_internal_pgs_iterations = _CALM_PASSES[0] + passes // 4
        parameters.num_internal_stabilization_iterations = max(_CALM_PASSES[1], passes)
        parameters.max_ccd_substeps = int(passes > 0)  # only a hit can knock a body through a wall
