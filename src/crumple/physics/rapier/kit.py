"""The kit `physics.rapier`."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from crumple.core.schema import Settings
from crumple.core.symbols import symbol
from crumple.core.tables import Block
from crumple.core.vectors import clamp
from crumple.physics.body import GROUND
from crumple.physics.contacts import IMPACT_MPS, Contact, mirror_contact
from crumple.physics.provider import PhysicsProvider
from crumple.physics.rapier.box_merge import FixedCollider, merge_fixed
from crumple.physics.rapier.broad_phase import MAX_CELLS_PER_BODY, BodyPair, find_pairs
from crumple.physics.rapier.kernels import SolverBatch, accelerate, copy_results, partition_bodies, rebound
from crumple.physics.spatial_hash import new_grid

if TYPE_CHECKING:
    from crumple.physics.rapier.solver import Solver

_MIN_CAPACITY, _MAX_SPARE_FACTOR = 8, 8
_WALL_NORMAL_Y = 0.5
"""A face of the mesh whose normal rises less than this is a wall."""
_BUMP_MPS, _CRUSHING_MPS, _BUMP_GAIN = 2.0, 5.0, 1.0
"""A low-speed bump is more elastic, so it rebounds this much more than a crash does."""


class RapierSettings(Settings):
    wall_rebound: float = Field(
        0.17, ge=0, le=1, description="Share of its speed that a body gets back from a wall"
    )
    body_rebound: float = Field(0.12, ge=0, le=1, description="The same between two moving bodies")
    ground_rebound: float = Field(0.05, ge=0, le=1, description="The same from the ground")


@dataclass
class OngoingImpacts:
    closing: dict[str, tuple[float, float]] = field(default_factory=dict)
    """Top closing speed and total impulse of each crash that the last tick did not finish."""


class RapierKit(PhysicsProvider):
    """Rigid bodies on rapier3d."""

    id = "physics.rapier"
    settings: RapierSettings

    def wire(self) -> None:
        # Not at the top: a search of the catalogue imports every kit, even for a host engine.
        from crumple.physics.rapier.manifolds import read_contact
        from crumple.physics.rapier.solver import Solver

        super().wire()
        self._solver_class, self._read_contact = Solver, read_contact
        self._crashes = self.ctx.state(OngoingImpacts)
        self._solver: Solver | None = None
        self._merged: tuple[bytes, list[FixedCollider]] = (b"", [])
        self._allocate(16, 64)
        self._make_grid(2 * _MIN_CAPACITY)

    def step(self) -> None:
        table, scenery, dt = self.bodies.table, self.bodies.scenery, self.ctx.dt
        rows, solver = table.rows, self._current_solver()
        last_contacts = {(row.entity, row.other) for row in self.contacts.rows}
        self.contacts.begin_tick()
        in_play = self.bodies.in_play()
        if len(rows) > len(self._handover.array):
            self._allocate(2 * len(rows), max(4 * len(in_play), len(self._watched)))
        # The grid is emptied on every tick, so it is kept to the size of what is in play.
        if not len(in_play) <= self._grid_capacity <= _MAX_SPARE_FACTOR * max(len(in_play), _MIN_CAPACITY):
            self._make_grid(2 * max(len(in_play), _MIN_CAPACITY))
        solver.reserve(len(rows))

        accelerate(rows, in_play, self.bodies.ground.gravity, dt)
        while (count := find_pairs(rows, in_play, scenery, self._grid, self._pairs.rows, dt)) > len(
            self._watched
        ):
            self._allocate(len(self._handover.array), 2 * count)
        handover = self._handover.rows
        solved, changed, watched = partition_bodies(
            rows,
            in_play,
            solver.proxies.rows,
            self._pairs.rows,
            count,
            handover,
            self._velocities,
            self._watched,
            dt,
        )
        if changed:
            solver.update(table, self.bodies.ground, self._handover.array["changed"][:changed].tolist())
        if solved and self.bodies.mesh is not None:
            pairs = self._pairs.array[:count]
            solver.cover(table, self.bodies.mesh, pairs["first"][pairs["on_mesh"]].tolist())
        if (solved or changed) and (readout := solver.step(self._velocities[: 2 * solved])):
            copy_results(rows, handover, *readout, dt)
        if watched or self._crashes.closing:
            self._record_impacts(solver, self._watched[:watched].tolist(), last_contacts)

    def resting_contacts(self, entity: str) -> Iterable[Contact]:
        solver, table = self._solver, self.bodies.table
        if solver is None or solver.scenery_revision != self.bodies.scenery_revision:
            return
        row = table.index(entity)
        for touch in solver.around(row):
            sides = [touch.first[0], touch.second[0]]
            moving = [side for side in sides if side != GROUND and not table.at(side).fixed]
            if all(solver.holds(side, table.at(side)) for side in moving):
                contact = self._read_contact(self.bodies, row if row in moving else moving[0], [touch])
                if contact is not None and entity in (contact.entity, contact.other):
                    yield contact if contact.entity == entity else mirror_contact(contact, self.bodies)

    def cache(self) -> bytes | None:
        current = self._solver is not None and self._solver.scenery_revision == self.bodies.scenery_revision
        return self._solver.cache() if self._solver is not None and current else None

    def restored(self, cache: bytes | None) -> None:
        super().restored(cache)
        self._solver = self._solver_class.from_cache(cache, self._solids(), self.ctx.dt) if cache else None

    def _current_solver(self) -> "Solver":
        revision = self.bodies.scenery_revision
        if self._solver is None or self._solver.scenery_revision != revision:
            self._solver = self._solver_class(revision, self._solids(), self.ctx.dt)
        return self._solver

    def _solids(self) -> list[FixedCollider]:
        """The fixed bodies, merged. Resets and restores mostly bring back the same ones."""
        table = self.bodies.table
        rows = np.flatnonzero(table.column("fixed"))
        shapes = [table.column(name)[rows].tobytes() for name in ("box_centre", "rotation", "half", "shape")]
        key = b"".join([rows.tobytes(), *shapes])
        if key != self._merged[0]:
            self._merged = key, merge_fixed(table, rows.tolist())
        return self._merged[1]

    def _make_grid(self, bodies: int) -> None:
        self._grid, self._grid_capacity = new_grid(bodies, MAX_CELLS_PER_BODY * bodies), bodies

    def _allocate(self, bodies: int, pairs: int) -> None:
        self._handover = Block(SolverBatch, bodies)
        self._velocities = np.zeros((2 * bodies, 3))
        self._pairs = Block(BodyPair, pairs)
        self._watched = np.zeros(pairs, np.int64)

    def _record_impacts(
        self, solver: "Solver", watched: list[int], last_contacts: set[tuple[int, int]]
    ) -> None:
        found: dict[tuple[str, str | None], Contact] = {}
        for index in watched:
            pair = self._pairs.items[index]
            touching = list(solver.between(pair.first, pair.second))
            if touching and (contact := self._read_contact(self.bodies, pair.first, touching)):
                found[contact.entity, contact.other] = contact
        unfinished, self._crashes.closing = self._crashes.closing, {}
        for key, contact in found.items():
            contact.new = contact.new and (symbol(key[0]), symbol(key[1])) not in last_contacts
            self.contacts.add(contact)
            name = f"{contact.entity} {contact.other}"
            speed, impulse = unfinished.get(name, (0.0, 0.0))
            speed, impulse = max(speed, contact.closing_speed), impulse + contact.impulse
            if speed >= IMPACT_MPS and not self._rebound(contact, speed, impulse):
                self._crashes.closing[name] = (speed, impulse)

    def _rebound(self, contact: Contact, speed: float, impulse: float) -> bool:
        """Finish a crash, if the bodies have stopped closing. Rapier's own restitution varies too much."""
        table, settings = self.bodies.table, self.settings
        other = GROUND if contact.other is None else table.index(contact.other)
        if other != GROUND:
            share = settings.wall_rebound if table.at(other).fixed else settings.body_rebound
        else:
            is_wall = self.bodies.mesh is not None and abs(contact.normal[1]) < _WALL_NORMAL_Y
            share = settings.wall_rebound if is_wall else settings.ground_rebound
        gentleness = clamp((_CRUSHING_MPS - speed) / (_CRUSHING_MPS - _BUMP_MPS), 0.0, 1.0)
        share = min(1.0, share * (1.0 + _BUMP_GAIN * gentleness))
        rows = table.index(contact.entity), other
        return rebound(table.rows, *rows, contact.point, contact.normal, share * speed, 2.0 * share * impulse)
