"""The forces in couplers: stiff springs along the track, and a slack chain once a vehicle is off it."""

from crumple.core.jit import helper
from crumple.core.tables import Rows
from crumple.core.vectors import Vec, along, clamp, dot, length, scale, sub, unit, vec
from crumple.kits.vehicle.rail.network import TrackLine, signed_distance
from crumple.kits.vehicle.rail.rows import FRONT, GAP_M, DerailCause, Railcar, RailParams
from crumple.physics import Body, apply_force_at, velocity_at

_STIFFNESS_PER_S2, _DAMPING_PER_S = 196.0, 7.0
"""For each kilogram of the lighter vehicle. They are as firm as a 30 Hz step can bear."""
_CHAIN_SHARE = 0.2
"""A free body gives way more easily at its end than at its middle, so its spring must be softer."""
_SCREW_MPS = 0.25
_HEIGHT_M = 1.0
_TWISTED = 0.75
"""The cosine of the angle between two vehicles' up directions that wrenches their coupler apart."""
_DRAGGED_OFF = 0.5
"""The sideways pull that drags a vehicle off, as a share of its weight."""


@helper
def side_of(end: int) -> float:
    return 1.0 if end == FRONT else -1.0


@helper
def _coupler_position(car: Railcar, body: Body, end: int) -> Vec:
    middle = along(vec(body.position), vec(body.up), _HEIGHT_M)
    return along(middle, vec(body.forward), side_of(end) * car.build.half_m)


@helper
def _apply_pull(car: Railcar, body: Body, force: Vec, point: Vec, gravity: float) -> None:
    if not car.derailed:
        car.coupling_n += dot(force, vec(car.tangent))
        if abs(dot(force, vec(body.left))) > _DRAGGED_OFF * body.mass * gravity and not body.frozen:
            car.mishap = DerailCause.DRAGGED.value
    elif not body.frozen:
        apply_force_at(body, force, point)


@helper
def apply_coupler_force(
    car: Railcar, end: int, other: Railcar, bodies: Rows[Body], line: TrackLine, params: RailParams
) -> bool:
    """Load one coupling, and say whether it snapped."""
    coupler, body, other_body = car.couplers[end], bodies[car.body], bodies[other.body]
    mate, kg = other.couplers[coupler.other_end], min(body.mass, other_body.mass)
    coupler.gap_m += clamp(GAP_M - coupler.gap_m, -_SCREW_MPS * params.dt, _SCREW_MPS * params.dt)
    strength = min(coupler.strength * car.build.coupler_n, mate.strength * other.build.coupler_n)
    if car.derailed or other.derailed:
        here, there = (
            _coupler_position(car, body, end),
            _coupler_position(other, other_body, coupler.other_end),
        )
        way, stretch = unit(sub(there, here)), length(sub(there, here)) - coupler.gap_m
        parting = dot(sub(velocity_at(other_body, there), velocity_at(body, here)), way)
        tension = _CHAIN_SHARE * kg * (_STIFFNESS_PER_S2 * stretch + _DAMPING_PER_S * parting)
        tension = clamp(tension, 0.0, strength) if stretch > 0.0 else 0.0
        _apply_pull(car, body, scale(way, tension), here, params.gravity)
        _apply_pull(other, other_body, scale(way, -tension), there, params.gravity)
        coupler.snapped = dot(vec(body.up), vec(other_body.up)) < _TWISTED
    else:
        toward = car.facing * side_of(end)
        gap = toward * signed_distance(line, car.mark_m, other.mark_m) - car.build.half_m - other.build.half_m
        parting = toward * (other.speed - car.speed)
        tension = min(strength, kg * (_STIFFNESS_PER_S2 * (gap - coupler.gap_m) + _DAMPING_PER_S * parting))
        car.coupling_n += toward * tension
        other.coupling_n -= toward * tension
    coupler.tension_n = mate.tension_n = tension
    coupler.snapped |= tension >= strength or strength == 0.0
    return coupler.snapped
