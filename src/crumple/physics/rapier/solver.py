"""Rapier, kept in step with our tables. It holds only the bodies that are near something."""

import json
import platform
import struct
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import rapier3d as rp

from crumple.core.tables import Block, Floats, Table
from crumple.physics.body import Body
from crumple.physics.bvh import TriangleMesh
from crumple.physics.rapier.box_merge import FixedCollider
from crumple.physics.rapier.colliders import dynamic
from crumple.physics.rapier.kernels import Proxy
from crumple.physics.rapier.mesh_patch import is_covered, patch_bounds_for
from crumple.physics.rapier.readback import Readback, read_bodies
from crumple.physics.rapier.region import Region, RegionKey
from crumple.physics.scenery import Ground

BUILD = f"rapier3d {rp.__version__} {platform.system()} {platform.machine()} layout 2"
"""A snapshot of the solver is trusted only by the build that made it."""

_PREDICTION_M = 30.0
"""An upper bound: the solver looks only as far ahead as the bodies move in a step."""
_MAX_IDLE_REGIONS = 16
_VECTOR = struct.Struct("3d")


class ColliderContact(NamedTuple):
    """Two colliders in contact, with the rows that each stands for."""

    pair: rp.ContactPair
    first: tuple[int, ...]
    second: tuple[int, ...]


class _SolverBody(NamedTuple):
    region: Region
    handle: rp.RigidBodyHandle
    collider: rp.ColliderHandle
    view: rp.RigidBody


class Solver:
    def __init__(self, scenery_revision: int, solids: list[FixedCollider], dt: float) -> None:
        self.scenery_revision = scenery_revision
        self.proxies = Block(Proxy, 16)
        self._solids, self._dt = solids, dt
        self._regions: dict[RegionKey, Region] = {}
        self._held: dict[int, _SolverBody] = {}
        self._solved: list[rp.RigidBody] = []

    @classmethod
    def from_cache(cls, cache: bytes, solids: list[FixedCollider], dt: float) -> "Solver | None":
        line, _, blobs = cache.partition(b"\n")
        header = json.loads(line)
        if header["build"] != BUILD:
            return None
        solver = cls(header["scenery"], solids, dt)
        for x, z, size in header["regions"]:
            solver._regions[x, z] = Region((x, z), rp.PhysicsWorld.restore(blobs[:size]), solids)
            blobs = blobs[size:]
        for x, z, index, generation, covers in header.get("patches", ()):
            solver._regions[x, z].adopt_patch(rp.ColliderHandle(index, generation))
            solver._regions[x, z].covers = {row: tuple(cover) for row, *cover in covers}
        for row, number, revision, predicting, x, z, index, generation in header["bodies"]:
            solver.reserve(row + 1)
            solver._adopt(row, (x, z), rp.RigidBodyHandle(index, generation), number, revision)
            solver.proxies.items[row].predicting = predicting
            solver._regions[x, z].predicting += predicting
        solver._list_solved()
        return solver

    def cache(self) -> bytes:
        bodies = []
        for row, held in self._held.items():
            proxy, handle = self.proxies.items[row], held.handle
            identity = [row, proxy.id, proxy.revision, proxy.predicting, proxy.region_x, proxy.region_z]
            bodies.append([*identity, handle.index, handle.generation])
        blobs = {key: region.world.snapshot() for key, region in self._regions.items()}
        regions = [[*key, len(blob)] for key, blob in blobs.items()]
        header = {"build": BUILD, "scenery": self.scenery_revision, "regions": regions, "bodies": bodies}
        header["patches"] = [
            [*key, patch.index, patch.generation, [[row, *cover] for row, cover in region.covers.items()]]
            for key, region in self._regions.items()
            if (patch := region.patch) is not None
        ]
        return b"".join([json.dumps(header).encode(), b"\n", *blobs.values()])

    def reserve(self, rows: int) -> None:
        if rows > len(self.proxies.array):
            self.proxies = Block(Proxy, 2 * rows, bytes(self.proxies.memory))

    def holds(self, row: int, body: Body) -> bool:
        """Whether the solver has this very body, as it is now."""
        proxy = self.proxies.items[row]
        return proxy.id == body.id and proxy.revision == body.revision

    def update(self, table: Table[Body], ground: Ground, rows: Iterable[int]) -> None:
        """Add, remove or update the proxies of these rows."""
        membership_changed = False
        for row in rows:
            body, proxy = table.at(row), self.proxies.items[row]
            wanted, key = body.solver_s > 0.0, (body.region_x, body.region_z)
            if proxy.id and not (
                wanted and self.holds(row, body) and key == (proxy.region_x, proxy.region_z)
            ):
                self._remove(row)
                membership_changed = True
            if wanted and not proxy.id:
                region = self._region(key, ground)
                self._adopt(
                    row, key, region.world.add_body(*dynamic(body, region.origin)), body.id, body.revision
                )
                membership_changed = True
            if wanted and proxy.predicting != proxy.should_predict:
                proxy.predicting, held = proxy.should_predict, self._held[row]
                held.view.soft_ccd_prediction = _PREDICTION_M if proxy.predicting else 0.0
                held.region.predicting += 1 if proxy.predicting else -1
        if membership_changed:
            self._list_solved()

    def cover(self, table: Table[Body], mesh: TriangleMesh, rows: Iterable[int]) -> None:
        """See that the triangles round these bodies are in their regions."""
        wanting: dict[Region, dict[int, Body]] = {}
        for row in rows:
            wanting.setdefault(self._held[row].region, {})[row] = table.at(row)
        for region, bodies in wanting.items():
            if not all(is_covered(body, region.covers.get(row), self._dt) for row, body in bodies.items()):
                # A body that bounces along the mesh is near it only now and then, so it keeps its cover.
                kept = {row: cover for row, cover in region.covers.items() if row in self._held}
                region.cover(mesh, kept | patch_bounds_for(bodies, self._dt))

    def step(self, velocities: Floats) -> Readback | None:
        """Step from these velocities and spins, which alternate, in row order."""
        # One tuple at a time: a list of thousands would set off the garbage collector on every tick.
        vectors: Iterator[Any] = _VECTOR.iter_unpack(velocities.data)
        for view, velocity, spin in zip(self._solved, vectors, vectors, strict=False):
            view.linvel = velocity
            view.angvel = spin
        for region in self._regions.values():
            if region.bodies or region.dirty:
                region.step()
        return read_bodies(self._solved) if self._solved else None

    def between(self, first: int, second: int) -> Iterator[ColliderContact]:
        """The solver's contacts between a moving body and a row or the ground."""
        region, _, own, _ = self._held[first]
        for other in (
            [self._held[second].collider] if second in self._held else region.scenery.get(second, [])
        ):
            pair = region.world.narrow_phase.contact_pair(own, other)
            if pair is not None and pair.has_any_active_contact:
                yield _touch(region, pair)

    def around(self, row: int) -> Iterator[ColliderContact]:
        """The solver's contacts that involve a row."""
        held = self._held.get(row)
        for region in [held.region] if held else self._regions.values():
            for collider in [held.collider] if held else region.scenery.get(row, []):
                for pair in region.world.narrow_phase.contact_pairs_with(collider):
                    if pair.has_any_active_contact:
                        yield _touch(region, pair)

    def _region(self, key: RegionKey, ground: Ground) -> Region:
        if key not in self._regions:
            idle = [other for other, region in self._regions.items() if not region.bodies]
            for other in idle[:-_MAX_IDLE_REGIONS]:
                del self._regions[other]
            self._regions[key] = Region.build(key, ground, self._solids, self._dt)
        return self._regions[key]

    def _adopt(
        self, row: int, key: RegionKey, handle: rp.RigidBodyHandle, number: int, revision: int
    ) -> None:
        region, proxy = self._regions[key], self.proxies.items[row]
        view = region.world.rigid_bodies[handle]
        held = self._held[row] = _SolverBody(region, handle, view.colliders[0], view)
        region.rows[held.collider.index] = (row,)
        region.bodies += 1
        proxy.id, proxy.revision, (proxy.region_x, proxy.region_z) = number, revision, key

    def _remove(self, row: int) -> None:
        held, proxy = self._held.pop(row), self.proxies.items[row]
        held.region.world.remove_body(held.handle)
        held.region.bodies -= 1
        held.region.predicting -= proxy.predicting
        held.region.dirty = True
        proxy.id, proxy.predicting = 0, False

    def _list_solved(self) -> None:
        self._solved = [self._held[row].view for row in sorted(self._held)]


def _touch(region: Region, pair: rp.ContactPair) -> ColliderContact:
    return ColliderContact(pair, region.rows[pair.collider1.index], region.rows[pair.collider2.index])
