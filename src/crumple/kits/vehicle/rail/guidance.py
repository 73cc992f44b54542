"""The track constraint: holds a body on the rails, and absorbs external impulses."""

import math

from crumple.core.jit import helper
from crumple.core.tables import Rows
from crumple.core.vectors import (
    UP,
    ZERO,
    Quat,
    Vec,
    add,
    along,
    axes_of,
    compose,
    dot,
    length,
    put,
    put_quat,
    quat,
    scale,
    sub,
    to_local,
    to_world,
    turn,
    unit,
    vec,
)
from crumple.kits.vehicle.rail.network import TrackLine, TrackSample, point_at
from crumple.kits.vehicle.rail.rows import BOGIE_SHARE, DerailCause, Railcar, RailParams
from crumple.physics import Body, axes
from crumple.physics.body import update_derived

_MOVED_M = 1.0


@helper
def pose_on(samples: Rows[TrackSample], line: TrackLine, car: Railcar) -> tuple[Vec, Quat, Vec]:
    """Position, rotation and the track's direction, for a vehicle with both bogies on the centre line."""
    reach = BOGIE_SHARE * car.build.half_m
    low, high = point_at(samples, line, car.mark_m - reach), point_at(samples, line, car.mark_m + reach)
    tangent = unit(sub(high, low))
    x, y, z = scale(tangent, car.facing)
    rotation = compose(turn(UP, math.atan2(x, z)), turn((1.0, 0.0, 0.0), -math.asin(y)))
    return scale(add(low, high), 0.5), rotation, tangent


@helper
def absorb_impulses(car: Railcar, body: Body, params: RailParams) -> None:
    """Absorb what contacts and impulses did along the track, and derail if it exceeds the limits."""
    tangent, knock = vec(car.tangent), sub(vec(body.velocity), vec(car.aimed_velocity))
    shift, shove = sub(vec(body.position), vec(car.aimed_position)), dot(knock, tangent)
    if body.revision != car.revision:  # it was placed, frozen or streamed in, which is no impact
        car.revision = body.revision
        car.speed += shove
        if car.streamed_out:  # streaming shifts a vehicle to find it room, but this one has only one place
            put(body.position, vec(car.aimed_position))
            update_derived(body)
        elif math.hypot(shift[0], shift[2]) > _MOVED_M:
            car.mishap = DerailCause.MOVED.value
        return
    car.speed += shove * body.mass / car.build.inertial_kg
    car.mark_m += dot(shift, tangent)
    if abs(shove) > params.end_hit_mps or length(along(knock, tangent, -shove)) > params.side_hit_mps:
        car.mishap = DerailCause.IMPACT.value


@helper
def constrain_to_track(car: Railcar, body: Body, position: Vec, rotation: Quat, dt: float) -> None:
    """Apply the force and the torque that take the body to a pose in one step."""
    centre = add(position, to_world(axes_of(rotation), vec(body.mass_offset)))  # type: ignore[arg-type]
    velocity = scale(sub(centre, vec(body.mass_centre)), 1.0 / dt)
    put(body.force, along(vec(body.force), sub(velocity, vec(body.velocity)), body.mass / dt))
    x, y, z, w = quat(body.rotation)
    x, y, z, w = compose(rotation, (-x, -y, -z, w))
    spin = scale((x, y, z), math.copysign(2.0, w) / dt)
    x, y, z = to_local(axes(body), sub(spin, vec(body.spin)))
    moment = to_world(axes(body), (x * body.inertia[0], y * body.inertia[1], z * body.inertia[2]))
    put(body.torque, along(vec(body.torque), moment, 1.0 / dt))
    put(car.aimed_position, position)
    put(car.aimed_velocity, velocity)


@helper
def move_distant(car: Railcar, body: Body, position: Vec, rotation: Quat) -> None:
    """Move a distant body, which physics leaves alone."""
    velocity = scale(vec(car.tangent), car.speed)
    put(body.previous_position, position)
    put_quat(body.previous_rotation, rotation)
    put(body.position, position)
    put_quat(body.rotation, rotation)
    put(body.velocity, velocity)
    put(body.spin, ZERO)
    put(car.aimed_position, position)
    put(car.aimed_velocity, velocity)
    body.travelled |= car.speed != 0.0
    update_derived(body)
