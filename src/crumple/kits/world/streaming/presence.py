"""Freezes bodies whose cell is not ready, and returns them to physics once it is."""

import math
from dataclasses import dataclass, field

import numpy as np

from crumple.core.jit import kernel
from crumple.core.kit import KitView
from crumple.core.tables import Block, Group, Ints, Rows
from crumple.core.vectors import along, dot, sub, vec
from crumple.kits.vehicle.core import Fleet, label
from crumple.kits.world.streaming.cells import Cells, Circle, cell_at, is_listed, key_of
from crumple.kits.world.streaming.contract import PresenceChanged, StreamingSettings, WaitTimedOut
from crumple.physics import Bodies, Body, Presence

MAX_ARRIVALS = 8
"""Vehicles that have travelled come back this many to a tick, nearest first, so that no tick takes long."""
_TOUCH_M = 0.15
"""Bodies that overlap by less than this only press on each other."""
_MAX_SHIFTS = 24


class PresenceChange(Group):
    row: int
    presence: int


@dataclass
class Waits:
    since_tick: dict[str, int] = field(default_factory=dict)
    """When each vehicle began to wait for its cell."""


@kernel
def _find_moves(
    bodies: Rows[Body], ready: Ints, wanted: Ints, size: float, everywhere: bool, moves: Rows[PresenceChange]
) -> int:
    """List the bodies whose presence is not the one that their cell calls for. Returns how many."""
    count = 0
    for row in range(len(bodies)):
        body = bodies[row]
        if body.id == 0 or body.fixed or (body.frozen and body.presence == Presence.NEAR):
            continue
        key = key_of(math.floor(body.position[0] / size), math.floor(body.position[2] / size))
        presence = Presence.DISTANT
        if everywhere or is_listed(ready, key):
            presence = Presence.NEAR
        elif is_listed(wanted, key) and body.presence != Presence.DISTANT:
            presence = Presence.WAITING
        if presence.value != body.presence:
            moves[count].row, moves[count].presence = row, presence.value
            count += 1
    return count


class PresenceTracker:
    def __init__(self, kit: KitView[StreamingSettings], cells: Cells) -> None:
        ctx = self._ctx = kit.ctx
        self._kit, self._cells = kit, cells
        self._bodies, self._fleet = ctx.service(Bodies), ctx.service(Fleet)
        self._waits = ctx.state(Waits, "waits")
        self._moves = Block(PresenceChange, 16)

    def update(self, circles: list[Circle]) -> None:
        """With no circles, everything comes back at once."""
        table, settings, forced = self._bodies.table, self._kit.settings, not circles
        if len(self._moves.array) < len(table.array):
            self._moves = Block(PresenceChange, 2 * len(table.array))
        count = _find_moves(table.rows, *self._cells.lists(), settings.cell, forced, self._moves.rows)
        returning = []
        for row, presence in self._moves.array[:count].tolist():
            entity = table.entity_at(row)
            if presence == Presence.NEAR and entity in self._fleet.table:
                returning.append(entity)
            else:
                self._move(entity, Presence(presence))
        if returning:
            self._bring_back(returning, circles)
        timeout = self._ctx.ticks(settings.wait_timeout)
        for entity, since in list(self._waits.since_tick.items()):
            if self._ctx.tick - since >= timeout and table[entity].presence == Presence.WAITING:
                x, _, z = self._bodies.position(entity)
                self._ctx.emit(WaitTimedOut(entity=entity, cell=cell_at(x, z, self._kit.settings.cell)))
                self._move(entity, Presence.DISTANT)

    def forget(self, entity: str) -> None:
        self._waits.since_tick.pop(entity, None)

    def _move(self, entity: str, presence: Presence) -> None:
        previous = Presence(self._bodies.table[entity].presence)
        self._bodies.set_presence(entity, presence)
        self.forget(entity)
        if entity in self._fleet.table:
            if presence == Presence.WAITING:
                self._waits.since_tick[entity] = self._ctx.tick
            self._ctx.emit(PresenceChanged(entity=entity, presence=label(presence), previous=label(previous)))

    def _bring_back(self, vehicles: list[str], circles: list[Circle]) -> None:
        table, since = self._bodies.table, self._waits.since_tick
        travellers = [entity for entity in vehicles if table[entity].travelled]
        # Whoever has been there longest keeps the place.
        for entity in sorted(vehicles, key=lambda entity: since.get(entity, -1)):
            if not table[entity].travelled:
                self._resolve_overlap(entity, everywhere=not circles)
                self._move(entity, Presence.NEAR)
        if circles and len(travellers) > MAX_ARRIVALS:
            spots = table.column("position")[table.indices(travellers)][:, None, ::2]
            apart = np.linalg.norm(spots - np.array(circles)[:, :2], axis=2).min(axis=1)
            travellers = [travellers[index] for index in apart.argsort(kind="stable")[:MAX_ARRIVALS]]
        for entity in travellers:
            self._fleet.type_of(entity).resume(entity)
            self._resolve_overlap(entity, everywhere=not circles)
            self._move(entity, Presence.NEAR)

    def _resolve_overlap(self, entity: str, *, everywhere: bool) -> None:
        """Nothing collides with a frozen vehicle, so its place may be taken. Shift it along its own line.

        Only one that travelled can have got inside scenery. If no place is free, the solver parts them.
        """
        bodies, body = self._bodies, self._bodies.table[entity]
        penetrating_body = bodies.penetrating_body(entity, _TOUCH_M)
        if penetrating_body is None or (bodies.table[penetrating_body].fixed and not body.travelled):
            return
        start, nose, half_length = vec(body.position), vec(body.forward), body.half[2]
        is_in_front = dot(sub(start, bodies.position(penetrating_body)), nose) > 0.5 * half_length
        stride_m = half_length if is_in_front else -half_length
        for strides in (*range(1, _MAX_SHIFTS + 1), *range(-1, -_MAX_SHIFTS - 1, -1), 0):
            bodies.place(
                entity, along(start, nose, strides * stride_m), None, vec(body.velocity), vec(body.spin)
            )
            if body.travelled:
                self._fleet.type_of(entity).resume(entity)
            # Shifted out of the loaded area, it would only come in and be shifted again.
            if (everywhere or self._is_on_ready_ground(entity)) and bodies.penetrating_body(
                entity, 0.0
            ) is None:
                return

    def _is_on_ready_ground(self, entity: str) -> bool:
        x, _, z = self._bodies.position(entity)
        return is_listed(self._cells.lists()[0], key_of(*cell_at(x, z, self._kit.settings.cell)))
