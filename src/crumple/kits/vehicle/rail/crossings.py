"""Level crossings: closed while a train is on one or on its way to it."""

import numpy as np

from crumple.core.context import Context
from crumple.core.tables import Table
from crumple.kits.vehicle.rail.contract import CrossingChanged
from crumple.kits.vehicle.rail.rails import Rails
from crumple.kits.vehicle.rail.rows import AT_REST_MPS, Railcar

_CLEAR_M = 3.0
_PULLING_AWAY_M = 40.0
"""A train that is gathering speed arrives sooner than its speed says."""
_STAYS_CLOSED = 2.0
"""A closed crossing looks this many times as far, so that it does not open for a train that slows."""


def update_crossings(ctx: Context, rails: Rails, cars: Table[Railcar], warning_s: float) -> None:
    column, closed = cars.column, rails.barriers.closed
    speed, half_m = column("speed"), column("build.half_m")
    present = (column("id") != 0) & (column("astray_m") < half_m)
    for crossing in rails.crossings():
        track = rails.index(crossing.track)
        line, apart = rails.geometry.lines.items[track], crossing.mark - column("mark_m")
        ahead = apart * np.sign(speed)
        if line.loop:
            apart, ahead = (
                (apart + line.length_m / 2) % line.length_m - line.length_m / 2,
                ahead % line.length_m,
            )
        on_it_m = half_m + crossing.width / 2 + _CLEAR_M
        sight_m = (np.abs(speed) * warning_s + _PULLING_AWAY_M) * (_STAYS_CLOSED if crossing.closed else 1.0)
        coming = (np.abs(speed) > AT_REST_MPS) & (ahead >= 0.0) & (ahead < on_it_m + sight_m)
        shut = bool((present & (column("track") == track) & (coming | (np.abs(apart) < on_it_m))).any())
        if shut != crossing.closed:
            (closed.append if shut else closed.remove)(crossing.id)
            ctx.emit(CrossingChanged(crossing=crossing.id, at=crossing.at, closed=shut))
