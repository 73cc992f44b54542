"""What kernels read of the ground and the fixed bodies. It outlives a restore that changes neither."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property

import numpy as np

from crumple.core.derived import Derived
from crumple.core.tables import Ints, Table
from crumple.physics.body import Body
from crumple.physics.bvh import TriangleMesh
from crumple.physics.scenery import Ground, Scenery, build_fixed_grid, build_scenery
from crumple.physics.spatial_hash import Grid

DEFAULT_GROUND = Ground()


@dataclass(eq=False)
class FixedBodies:
    """One arrangement of the fixed bodies. The object is replaced when they change."""

    table: Table[Body]
    rows: Ints
    contents: tuple[bytes, bytes]

    @cached_property
    def grid(self) -> Grid:
        return build_fixed_grid(self.table)


class SceneryCache:
    def __init__(self, table: Table[Body], materials: Callable[[], list[str]]) -> None:
        self._table, self._materials = table, materials
        self.ground = self.given_ground = DEFAULT_GROUND
        self.mesh: TriangleMesh | None = None
        self.ground_only = Derived(self._build_ground, _no_scenery())
        """Without the fixed bodies, so that spawning thousands of them does not rebuild the grid."""
        self.whole = Derived(self._build_whole, _no_scenery())
        self.fixed_rows: Derived[Ints] = Derived(
            lambda: np.flatnonzero(table.column("fixed")), np.zeros(0, np.int64)
        )
        self._fixed, self._fixed_is_current = FixedBodies(table, np.zeros(0, np.int64), (b"", b"")), False
        self._built_from: object = None
        self._ground_only = self._whole = _no_scenery()

    def set_ground(self, ground: Ground, mesh: TriangleMesh | None) -> None:
        self.given_ground, self.mesh = ground, mesh
        if mesh is not None and not ground.heights.size and ground.slope == (0.0, 0.0):
            ground = replace(ground, height=min(ground.height, mesh.ground_m))
        self.ground = ground
        self.ground_only.invalidate()
        self.whole.invalidate()

    def invalidate_fixed(self) -> None:
        self._fixed_is_current = False
        self.fixed_rows.invalidate()
        self.whole.invalidate()

    def fixed_bodies(self) -> FixedBodies:
        if not self._fixed_is_current:
            rows, lines = self.fixed_rows.value, np.frombuffer(self._table.array, np.uint8)
            contents = rows.tobytes(), lines.reshape(-1, Body.dtype.itemsize).take(rows, 0).tobytes()
            if contents != self._fixed.contents:
                self._fixed = FixedBodies(self._table, rows, contents)
            self._fixed_is_current = True
        return self._fixed

    def _build_ground(self) -> Scenery:
        mesh, materials = self.mesh, self._materials()
        source = self.given_ground, mesh and (mesh.facets, mesh.surfaces, mesh.ground_m), tuple(materials)
        if source != self._built_from:
            self._ground_only, self._built_from = build_scenery(self.ground, mesh, materials.index), source
        return self._ground_only

    def _build_whole(self) -> Scenery:
        ground, grid = self._build_ground(), self.fixed_bodies().grid
        if self._whole.terrain is not ground.terrain or self._whole.fixed is not grid:
            self._whole = ground._replace(fixed=grid)
        return self._whole


@cache
def _no_scenery() -> Scenery:
    return build_scenery(DEFAULT_GROUND, None, lambda name: 0)
