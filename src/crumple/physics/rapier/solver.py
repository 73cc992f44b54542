"""Rapier, kept in step with the list of proxies. It holds only the bodies that are near something."""

import struct
from bisect import bisect_left
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import rapier3d as rp

from crumple.core.audit import CorruptState
from crumple.core.refs import Ref
from crumple.physics.bodies import Bodies
from crumple.physics.body import Body
from crumple.physics.rapier.cache import SolverImage, decode, encode, join_cache, split_cache
from crumple.physics.rapier.colliders import DYNAMIC, hull_colliders
from crumple.physics.rapier.mesh_patch import is_covered, patch_bounds_for
from crumple.physics.rapier.proxies import describe_pose, stands_for
from crumple.physics.rapier.readback import BodyReader, pack_points, store_points
from crumple.physics.rapier.region import Region, RegionKey, RegionSceneries
from crumple.physics.rapier.rows import ChangeKind, Readback, StepView
from crumple.physics.rapier.threads import MAX_INLINE_BODIES, POOL

_MAX_IDLE_REGIONS = 4
_MIN_REMOVALS, _REMOVALS_PER_BODY, _REMOVALS_PER_SOLID = 256, 32, 4
"""Rapier keeps some 40 bytes for every body that it ever held, so it is rebuilt after this many have left."""
_STALE = -1
_ADD, _ADD_GROUNDED, _MOVE, _SET_PREDICTION, _REMOVE = map(int, ChangeKind)
_ELSEWHERE = 0.0, -1e9, 0.0
_unpack_vectors = struct.Struct("3d").iter_unpack
_unpack_changes = struct.Struct("3q8d").iter_unpack
_unpack_pairs = struct.Struct("2q").iter_unpack
"""These read the rows of `Velocity`, `ProxyChange` and `WatchedPair` far faster than their attributes do."""


class _HeldBody(NamedTuple):
    region: Region
    handle: rp.RigidBodyHandle
    collider: rp.ColliderHandle


class Solver:
    def __init__(self, bodies: Bodies, step: StepView, readback: Ref[Readback], dt: float) -> None:
        self._bodies, self._table, self._step, self._dt = bodies, bodies.table, step, dt
        self._status, self._velocities, self._reader = step.status, step.velocities, BodyReader(readback)
        self._changes, self._watched, self._points = step.changes, step.watched, step.points
        self._sceneries = RegionSceneries(bodies)
        self._cache: bytes | None = None
        """Its state, until the next step. After a restore it is decoded only when it is needed."""
        self._clear(_STALE)

    def solve(self) -> None:
        """Make the changes that the kernel listed, step, and copy the bodies back."""
        status = self._status
        if self._revision != self._bodies.scenery_revision or status.interrupted:
            self._catch_up()
        elif status.change_count:
            self._apply_changes()
        if self._bodies.mesh is not None:
            self._cover()
        self._cache, views = None, self._views
        # One tuple at a time: a list of thousands would set off the garbage collector on every tick.
        vectors: Iterator[Any] = _unpack_vectors(self._velocities.memory)
        for view, velocity, spin in zip(views, vectors, vectors):  # noqa: B905, as the keyword is slow
            view.linvel = velocity
            view.angvel = spin
        for region in self._regions.values():
            if region.bodies:
                if region.passes != status.passes:
                    region.set_passes(status.passes)
                step = POOL.step if region.bodies <= MAX_INLINE_BODIES else POOL.step_on_worker
                step(region.world)
        self._reader.read(views)

    def copy_watched_points(self) -> None:
        held, watched = self._held, self._watched
        packed: list[bytes] = []
        for index, (first, second) in enumerate(islice(_unpack_pairs(watched.memory), len(watched))):
            region, _, own = held[first]
            for other in (held[second].collider,) if second in held else region.scenery.get(second, ()):
                pair = region.contact_pair(own, other)
                if pair is not None and pair.has_any_active_contact:
                    merged = len(region.rows[other.index]) > 1
                    pack_points(packed, index, pair, pair.collider1.index == own.index, merged)
        store_points(packed, self._points)

    def copy_points_of(self, row: int) -> None:
        """Watch every pair that a row had in the last step, and copy their points."""
        step, packed = self._step, list[bytes]()
        step.watched.clear()
        if self._status.solved and self._is_intact() and self._load():
            for region, pair in self._pairs_with(row):
                sides = region.rows[pair.collider1.index], region.rows[pair.collider2.index]
                moving = [side[0] for side in sides if side[0] in self._held]
                if all(self._is_current(one) for one in moving):
                    watched = step.watched.add()
                    watched.first = row if row in moving else moving[0]
                    is_first = sides[0] == (watched.first,)
                    watched.second = sides[is_first][0]
                    pack_points(packed, len(step.watched) - 1, pair, is_first, len(sides[is_first]) > 1)
        store_points(packed, step.points)

    def cache(self) -> bytes | None:
        if not self._is_intact():
            return None
        if self._cache is None and self._revision != _STALE:
            bodies = [(row, region.key, handle) for row, (region, handle, _) in sorted(self._held.items())]
            image = SolverImage(self._revision, self._removals, list(self._regions.values()), bodies)
            self._cache = encode(image)
        return join_cache(self._step, self._cache or b"")

    def restore(self, cache: bytes | None) -> None:
        self._clear(_STALE)
        self._cache = split_cache(cache, self._step)

    def audit(self) -> None:
        if self._load() and list(self._held) != [proxy.row for proxy in self._step.proxies]:
            raise CorruptState("the solver holds other bodies than it lists")

    def _is_intact(self) -> bool:
        return not (self._status.waiting or self._status.interrupted)

    def _clear(self, revision: int) -> None:
        self._revision, self._removals = revision, 0
        self._regions: dict[RegionKey, Region] = {}
        self._held: dict[int, _HeldBody] = {}
        self._views: list[rp.RigidBody] = []
        """One for each proxy."""

    def _load(self) -> bool:
        """Decode the cache if that is still to do. Returns whether the solver has today's scenery."""
        revision = self._bodies.scenery_revision
        if self._revision == _STALE and self._cache is not None:
            image = decode(self._cache, revision, self._sceneries.at)
            if image is not None:
                self._revision, self._removals = revision, image.removals
                self._regions = {region.key: region for region in image.regions}
                for index, (row, key, handle) in enumerate(image.bodies):
                    self._adopt(index, row, self._regions[key], handle)
        return self._revision == revision

    def _catch_up(self) -> None:
        if not self._status.interrupted and self._load():
            self._apply_changes()
        else:
            self._rebuild()

    def _rebuild(self) -> None:
        self._clear(self._bodies.scenery_revision)
        self._step.changes.clear()
        for index, proxy in enumerate(self._step.proxies):
            change = self._step.changes.add()
            change.kind = _ADD_GROUNDED if proxy.grounded else _ADD
            change.index, change.row = index, proxy.row
            describe_pose(change, self._table.at(proxy.row), proxy.predicting)
        self._status.change_count = len(self._step.changes)
        self._apply_changes()
        self._status.interrupted = False

    def _apply_changes(self) -> None:
        views: list[Any] = self._views
        changes = islice(_unpack_changes(self._changes.memory), self._status.change_count)
        for kind, index, row, prediction_m, x, y, z, i, j, k, w in changes:
            if kind == _REMOVE:
                self._remove(index, row)
                continue
            if kind < _MOVE:
                self._add(index, row, kind == _ADD_GROUNDED)
            view = views[index]
            view.soft_ccd_prediction = prediction_m
            if kind == _MOVE:
                view.translation = _ELSEWHERE  # Rapier ignores a pose that it has already
            if kind != _SET_PREDICTION:
                view.translation, view.rotation = (x, y, z), (i, j, k, w)
        if self._removals > _MIN_REMOVALS and self._is_bloated():
            self._rebuild()

    def _is_bloated(self) -> bool:
        allowed = _REMOVALS_PER_BODY * len(self._views) + _REMOVALS_PER_SOLID * len(self._sceneries.solids)
        return self._removals > _MIN_REMOVALS + allowed

    def _add(self, index: int, row: int, grounded: bool) -> None:
        body = self._table.at(row)
        key = body.region_x, body.region_z
        region = self._regions.get(key) or self._build_region(key)
        self._adopt(index, row, region, region.world.add_body(DYNAMIC, hull_colliders(body, grounded)))

    def _adopt(self, index: int, row: int, region: Region, handle: rp.RigidBodyHandle) -> None:
        view = region.world.rigid_bodies[handle]
        collider = view.colliders[0]
        self._held[row] = _HeldBody(region, handle, collider)
        self._views.insert(index, view)
        region.rows[collider.index] = (row,)
        region.bodies += 1
        self._reader.reserve(len(self._views))

    def _remove(self, index: int, row: int) -> None:
        region, handle, _ = self._held.pop(row)
        region.world.remove_body(handle)
        region.bodies -= 1
        del self._views[index]
        self._removals += 1

    def _build_region(self, key: RegionKey) -> Region:
        idle = [other for other, region in self._regions.items() if not region.bodies]
        for other in idle[:-_MAX_IDLE_REGIONS]:
            del self._regions[other]
        self._sceneries.keep([key, *self._regions])
        region = self._regions[key] = Region.build(self._sceneries.at(key), self._bodies.ground, self._dt)
        return region

    def _cover(self) -> None:
        """See that the triangles round the bodies that may touch the mesh are in their regions."""
        table, dt, wanting = self._table, self._dt, dict[Region, dict[int, Body]]()
        for pair in self._step.pairs:
            if pair.on_mesh and pair.engaged:
                wanting.setdefault(self._held[pair.first].region, {})[pair.first] = table.at(pair.first)
        for region, bodies in wanting.items():
            if not all(is_covered(body, region.covers.get(row), dt) for row, body in bodies.items()):
                # A body that bounces along the mesh is near it only now and then, so it keeps its cover.
                kept = {row: cover for row, cover in region.covers.items() if table.at(row).solver_s > 0.0}
                covers = kept | patch_bounds_for(bodies, dt)
                region.cover(covers, self._bodies.triangles_within(covers.values()))

    def _pairs_with(self, row: int) -> Iterator[tuple[Region, rp.ContactPair]]:
        held = self._held.get(row)
        for region in [held.region] if held else self._regions.values():
            for collider in [held.collider] if held else region.scenery.get(row, []):
                for pair in region.world.narrow_phase.contact_pairs_with(collider) if region.bodies else ():
                    if pair.has_any_active_contact:
                        yield region, pair

    def _is_current(self, row: int) -> bool:
        proxies = self._step.proxies
        index = bisect_left(range(len(proxies)), row, key=lambda at: proxies[at].row)
        return stands_for(proxies[index], self._table.at(row))
