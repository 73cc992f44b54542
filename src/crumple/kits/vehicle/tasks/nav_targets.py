"""Navigation targets: the point that each vehicle with a goal is heading for, and progress tracking."""

import math
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Any

from crumple.core.jit import helper
from crumple.core.pool import Pool
from crumple.core.tables import Group, Indexes, Row, Rows, Table
from crumple.core.vectors import clamp, dot, length, sub, vec
from crumple.kits.vehicle.core import MIN_USABLE_SHARE, ControlSource, OwnVehicle, Vehicle
from crumple.physics import Body, Presence, move_toward

NO_BODY = -1
_AT_REST_MPS = 0.2
_PROGRESS_M = 0.5
_ON_ITS_SIDE = 0.3
"""The cosine of a tilt."""
_LEAD_S, _FULL_LEAD_M = 0.6, 20.0
"""A pursuer aims ahead of a distant target, and straight at a near one so as not to ram it."""
_FLEEING_MPS = 1.0
_TOO_CLOSE = 0.9
"""Within this share of its gap, a pursuer brakes instead of matching its target's speed."""
_ONCOMING_S = 2.5
"""A pursuer stops for a target that comes at it and would be within its gap this soon."""
_CRAWLING_MPS, _MAX_CRAWL_M = 3.5, 12.0
"""One that is pulling over, and has been slowed to a crawl further than this from its spot, stays there."""
_OVERRUN_M = 1.0
"""It has not arrived if it comes to rest further than this outside the radius."""


class NavTarget(Row):
    vehicle: OwnVehicle
    pilot: int
    unit: int
    """Its row in its type's own table."""
    x: float
    y: float
    """Only if `has_height`."""
    z: float
    radius: float
    speed: float
    exit_speed: float
    """The maximum speed on arrival."""
    corner_rad: float
    """How sharply the route turns there."""
    quarry: Annotated[int, Indexes("body", NO_BODY)] = NO_BODY
    """The row of a body that the point follows."""
    nearest_m: float = math.inf
    """The closest that it has been, and for how long it has got no closer."""
    fruitless_s: float
    has_height: bool
    glides: bool = True
    flies: bool
    stop: bool
    anywhere: bool
    halting: bool
    """It is there, and only has to come to rest."""

    throttle: float
    """Written by the pilot, as is the rest."""
    steer: float
    brake: float
    pitch: float
    roll: float
    trim: float
    stuck_s: float
    backing_s: float
    extra_m: float
    """Added to the distance on the map: height still to be gained or lost, or less for a wide pass."""
    detour_s: float
    """Added to the setting `patience`, for a way there that must first lead away."""


@dataclass(frozen=True)
class Pilot:
    """An extension point: how one type of vehicle steers toward navigation targets."""

    type_name: str
    unit: Callable[[str], int]
    steer: Callable[..., None]
    """Given the navigation targets and a number, fill in the controls of those whose `pilot` it is."""
    can_reach: Callable[[str, float, float], bool] | None = None
    """Whether a vehicle could get to an x and z. By default, it can wherever there is ground."""
    glides: bool = True
    """When distant, it is moved straight toward its point. Otherwise its type moves it."""
    flies: bool = False
    """Being over a point is not being there, so nothing arrives until the pilot has set `extra_m`."""
    units: Table[Any] | None = None
    """The table that `unit` gives a row of, against which a save is checked."""
    tables: tuple[Any, ...] = ()
    """If there are any, `steer` is a kernel that takes the number, the navigation targets and then these."""

    @property
    def number(self) -> int:
        return zlib.crc32(self.type_name.encode())


class NavEvent(IntEnum):
    ARRIVED = 0
    NO_PROGRESS = 1
    STRANDED = 2
    """It has rolled to a stop with no power."""


class NavReport(Group):
    row: int
    event: int


@helper
def track(
    nav_targets: Rows[NavTarget],
    vehicles: Rows[Vehicle],
    bodies: Rows[Body],
    patience_s: float,
    dt: float,
    reports: Pool[NavReport],
) -> None:
    """Move each pursuit's point, and report the targets that are reached or given up."""
    for row in range(len(nav_targets)):
        nav = nav_targets[row]
        if nav.id == 0:
            continue
        vehicle = vehicles[nav.vehicle]
        body, pursuing = bodies[vehicle.body], nav.quarry != NO_BODY
        if body.frozen and body.presence != Presence.DISTANT:
            continue
        lying = body.up[1] < _ON_ITS_SIDE and length(vec(body.velocity)) < _CRAWLING_MPS
        if body.frozen and lying:  # distant travel must not right it
            continue
        receding_mps = 0.0
        if pursuing:
            quarry = bodies[nav.quarry]
            toward = sub(vec(quarry.position), vec(body.position))
            apart = length(toward)
            lead_s = _LEAD_S * clamp((apart - 2.0 * nav.radius) / _FULL_LEAD_M, 0.0, 1.0)
            nav.x = quarry.position[0] + lead_s * quarry.velocity[0]
            nav.y, nav.has_height = quarry.position[1], True
            nav.z = quarry.position[2] + lead_s * quarry.velocity[2]
            receding_mps = dot(vec(quarry.velocity), toward) / max(apart, 1e-6)
            nav.exit_speed = max(0.0, receding_mps)
        if body.frozen and nav.glides and vehicle.control.source == ControlSource.AI:
            able = vehicle.capability.propel >= MIN_USABLE_SHARE and not nav.halting
            move_toward(body, (nav.x, body.position[1], nav.z), nav.speed if able else 0.0, dt)
        distance = math.hypot(nav.x - body.position[0], nav.z - body.position[2])
        distance = max(0.0, distance + nav.extra_m)
        crawling = length(vec(body.velocity)) < _CRAWLING_MPS and nav.extra_m <= 0.0
        if nav.anywhere and distance > _MAX_CRAWL_M and crawling:
            nav.radius = math.inf
        there, at_rest = distance <= nav.radius, length(vec(body.velocity)) < _AT_REST_MPS
        in_charge = vehicle.control.source == ControlSource.AI
        # A fleeing target may keep gaining ground without being unreachable.
        fleeing = pursuing and nav.exit_speed > _FLEEING_MPS
        if pursuing:
            oncoming = receding_mps < -_FLEEING_MPS
            closing_mps = length(vec(body.velocity)) - receding_mps if oncoming else 0.0
            soon_m = distance - _ONCOMING_S * closing_mps
            nav.halting = soon_m <= nav.radius * (_TOO_CLOSE if fleeing else 1.0)
        elif distance > nav.radius + _OVERRUN_M and (at_rest or not in_charge):
            nav.halting, nav.nearest_m = False, math.inf if nav.halting else nav.nearest_m
        elif there and nav.stop:
            nav.halting = True
        if distance < nav.nearest_m - _PROGRESS_M or there or fleeing or not in_charge:
            nav.nearest_m, nav.fruitless_s = distance, 0.0
        nav.fruitless_s += dt

        caught = pursuing and there and nav.stop
        if caught or (not pursuing and (nav.halting and at_rest if nav.stop else there)):
            event = NavEvent.ARRIVED
        elif at_rest and vehicle.capability.propel < MIN_USABLE_SHARE:
            event = NavEvent.STRANDED
        elif nav.fruitless_s > patience_s + nav.detour_s:
            event = NavEvent.NO_PROGRESS
        else:
            continue
        report = reports.add()
        report.row, report.event = row, event.value
