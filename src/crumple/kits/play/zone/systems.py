"""Kernels that move the ring, and hurt or expel the vehicles outside it."""

from crumple.core.binding import invoke
from crumple.core.event_buffers import EventBuffer, post
from crumple.core.jit import helper
from crumple.core.pool import Pool
from crumple.core.refs import View
from crumple.core.state import Clock
from crumple.core.symbols import NONE, symbol
from crumple.core.tables import Ints, Rows
from crumple.kits.play.zone.contract import ZoneSettings
from crumple.kits.play.zone.rows import SHRINKING, STILL, WAITING, Expulsion, PhaseRow, Ring, RingProgress
from crumple.kits.vehicle.core import Pipeline, Vehicle, add_hit, resolve
from crumple.physics import Body

_DAMAGE_INTERVAL_S = 0.2
_DAMAGE, _OUT, _RING = symbol("damage"), symbol("out"), symbol("ring")


class ZoneTables(View):
    ring: Ring
    progress: RingProgress
    phases: Pool[PhaseRow]
    expulsions: Pool[Expulsion]
    pauses: Ints
    """The handle of each `PauseCondition`."""
    settings: ZoneSettings
    clock: Clock
    vehicles: Rows[Vehicle]
    bodies: Rows[Body]
    phase_changed: EventBuffer
    expelled: EventBuffer
    pipeline: Pipeline


@helper
def close_in(zone: ZoneTables) -> None:
    for index in range(len(zone.pauses)):
        if invoke(zone.pauses[index], 0):
            return
    zone.progress.ticks += 1
    locate_ring(zone.ring, zone.phases, zone.progress.ticks)
    _announce_stage(zone)
    outside: object = zone.settings.outside  # a symbol, in a settings row
    if outside == _OUT:
        _expel(zone)
    elif outside == _DAMAGE:
        _hurt(zone)


@helper
def locate_ring(ring: Ring, phases: Pool[PhaseRow], ticks: int) -> None:
    """Set the ring to where it is this many ticks after the start."""
    start = end = phases[0]
    ring.stage, ring.ticks_left, share = STILL, 0, 0.0
    for index in range(1, len(phases)):
        end = phases[index]
        if ticks < end.wait_ticks:
            ring.stage, ring.ticks_left = WAITING, end.wait_ticks - ticks
            break
        ticks -= end.wait_ticks
        if ticks < end.shrink_ticks:
            ring.stage, ring.ticks_left, share = SHRINKING, end.shrink_ticks - ticks, ticks / end.shrink_ticks
            break
        start, ticks = end, ticks - end.shrink_ticks
    ring.x, ring.z = start.x + (end.x - start.x) * share, start.z + (end.z - start.z) * share
    ring.radius = start.radius + (end.radius - start.radius) * share
    ring.phase, ring.damage = end.name, end.damage
    ring.next_x, ring.next_z, ring.next_radius = end.x, end.z, end.radius


@helper
def _announce_stage(zone: ZoneTables) -> None:
    ring, progress = zone.ring, zone.progress
    is_new = ring.phase != progress.announced_phase or ring.stage != progress.announced_stage
    if ring.phase != NONE and is_new:
        progress.announced_phase, progress.announced_stage = ring.phase, ring.stage
        event = post(zone.phase_changed)
        event.phase, event.stage = ring.phase, ring.stage
        event.radius, event.seconds = ring.next_radius, ring.ticks_left / zone.clock.hz


@helper
def _is_exposed(zone: ZoneTables, vehicle: Vehicle) -> bool:
    """Whether a vehicle is in play and outside the ring."""
    if vehicle.id == 0 or vehicle.vitals.wrecked:
        return False
    ring, body = zone.ring, zone.bodies[vehicle.body]
    across, along = body.position[0] - ring.x, body.position[2] - ring.z
    return not body.frozen and across * across + along * along > ring.radius * ring.radius


@helper
def _expel(zone: ZoneTables) -> None:
    vehicles, expulsions = zone.vehicles, zone.expulsions
    while len(expulsions) < len(vehicles):
        expulsions.add()
    for row in range(len(vehicles)):
        vehicle, last = vehicles[row], expulsions[row]
        if not _is_exposed(zone, vehicle):
            last.vehicle = last.revision = 0
        elif last.vehicle != vehicle.id or last.revision != zone.bodies[vehicle.body].revision:
            last.vehicle, last.revision = vehicle.id, zone.bodies[vehicle.body].revision
            post(zone.expelled).entity = vehicle.id


@helper
def _hurt(zone: ZoneTables) -> None:
    interval = max(1, round(_DAMAGE_INTERVAL_S * zone.clock.hz))
    if zone.progress.ticks % interval or zone.ring.damage == 0.0:
        return
    for row in range(len(zone.vehicles)):
        if _is_exposed(zone, zone.vehicles[row]):
            add_hit(zone.pipeline, row, zone.ring.damage * interval / zone.clock.hz, _RING)
    resolve(zone.pipeline)
