"""Where the bodywork has been pushed in. Players draw dents, and the simulation never reads them."""

import math

from crumple.core.vectors import ZERO, along, length, scale, sub, to_local, unit, vec
from crumple.kits.vehicle.core import SIDES, Dent, Hit
from crumple.physics import Body, axes, nearest_point

MAX_DENTS = 16
_SAME_DENT_M = 0.6
_FULL_DEPTH_SHARE = 0.3
"""Losing this share of its health in one place makes the deepest dent."""
BARRIER_TEST_MPS, _BARRIER_CRUSH_M = 15.86, 0.47
"""NHTSA's test 10146: a saloon into a rigid barrier, and the crush that it kept."""
_BARRIER_SHARE = BARRIER_TEST_MPS / 100.0
"""The share of a car's health that this test costs, with the default settings."""


def add_dent(dents: list[Dent], body: Body, hit: Hit, max_health: float, *, by_energy: bool) -> None:
    """`by_energy`: the hit's amount is an energy, and the bodywork is a spring that takes it up for good."""
    outward = SIDES.get(hit.zone, ZERO)
    if hit.point is not None:
        point = to_local(axes(body), sub(nearest_point(body, hit.point), vec(body.position)))
    elif outward != ZERO:
        point = along(
            vec(body.box_offset),
            outward,
            sum(abs(a) * b for a, b in zip(outward, vec(body.half), strict=True)),
        )
    else:
        return
    inward = unit(sub(vec(body.box_offset), point)) if outward == ZERO else scale(outward, -1.0)
    share = hit.amount / max_health
    depth = _BARRIER_CRUSH_M * math.sqrt(share / _BARRIER_SHARE) if by_energy else share / _FULL_DEPTH_SHARE
    nearest = min(dents, key=lambda dent: length(sub(dent.point, point)), default=None)
    if nearest is not None and (len(dents) >= MAX_DENTS or length(sub(nearest.point, point)) < _SAME_DENT_M):
        nearest.depth = min(1.0, math.hypot(nearest.depth, depth) if by_energy else nearest.depth + depth)
    else:
        dents.append(Dent(point=point, direction=inward, depth=min(1.0, depth)))
