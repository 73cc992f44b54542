"""The car's executor: command and capability in, forces and an outcome out."""

import math
from typing import NamedTuple

from crumple.core.jit import helper, inlined
from crumple.core.state import Clock
from crumple.core.tables import Group, Rows, Vector
from crumple.core.vectors import (
    UP,
    ZERO,
    add,
    along,
    clamp,
    cross,
    dot,
    length,
    put,
    scale,
    to_world,
    unit,
    vec,
    wrap_angle,
)
from crumple.kits.vehicle.core import Vehicle, is_out_of_play, use_boost
from crumple.kits.vehicle.driveable.outcome import UPRIGHT, report_outcome
from crumple.kits.vehicle.driveable.rows import Car, CarWheel
from crumple.kits.vehicle.driveable.tyres import (
    NOMINAL_GRAVITY,
    TyreDemand,
    droop_m,
    is_slipping,
    slip_angle,
    spring_load,
    tyre_forces,
)
from crumple.physics import (
    Body,
    BodyView,
    Scenery,
    apply_force_at,
    axes,
    query_fixed,
    ray_scenery,
    surface_at_hit,
    update_sleep,
    velocity_at,
)

_HALF_AIR_DENSITY = 0.6
_REVERSE_BELOW_MPS = 0.5
WRECK_BRAKE = 0.5
"""How hard a wreck's brakes are on."""
_MIN_SUPPORT_COS = 0.35
"""A wheel gets no support from a face whose normal is further than this cosine from the car's up."""
_SPARE_LOCK_RAD = 0.025
"""Steering assist allows this much beyond the grip limit, to cover the tyres' slip."""
_SLIDE_START_MPS, _SLIDE_END_MPS, _SLIDE_STEER = 8.0, 5.0, 0.1
_SLIDE_GRIP, _SLIDE_AIM_PER_S, _SLIDE_SPIN_PER_S = 0.8, 4.0, 10.0
_RIGHTING_AFTER_S, _RIGHTING_RAD_S, _RIGHTING_PER_S, _RIGHTING_LIFT = 1.2, 2.4, 14.0, 0.7
_RIGHTING_STEER = 0.5


class WheelInputs(NamedTuple):
    """The drive, brake and steering inputs for all wheels."""

    drive_n: float
    brake_per_load: float
    handbrake: bool
    steer_rad: float


class ContactPatch(Group):
    """Scratch: where a wheel stands, and how it moves there."""

    point: Vector
    normal: Vector
    heading: Vector
    across: Vector
    along_mps: float
    across_mps: float
    grip: float


@helper
def lock_rad(car: Car, vehicle: Vehicle, speed: float) -> float:
    """How far full steering turns the wheels at a speed."""
    setup = car.setup
    lock = setup.steering_lock
    if setup.steering_assist and speed > 1.0:
        cornering = setup.grip * vehicle.modifiers.grip * NOMINAL_GRAVITY
        by_grip = math.atan(setup.wheelbase * cornering / (speed * speed)) + _SPARE_LOCK_RAD
        lock = min(lock, by_grip, math.atan(setup.wheelbase * setup.yaw_rate / speed))
    return min(1.2, lock * vehicle.modifiers.steer) * vehicle.capability.steer


@helper
def _steer(car: Car, vehicle: Vehicle, speed: float, dt: float) -> float:
    step = car.setup.steering_rate * dt
    if not vehicle.vitals.wrecked:
        car.steering += clamp(vehicle.control.command.steer - car.steering, -step, step)
    return car.steering * lock_rad(car, vehicle, speed)


@inlined
def compute_wheel_inputs(car: Car, vehicle: Vehicle, body: Body, dt: float) -> tuple[WheelInputs, bool]:
    """The wheels' inputs, and whether the car is at its top speed."""
    setup, command, modifiers = car.setup, vehicle.control.command, vehicle.modifiers
    speed, forward_mps = length(vec(body.velocity)), dot(vec(body.velocity), vec(body.forward))
    steer_rad = _steer(car, vehicle, speed, dt)
    full_brake = setup.braking / NOMINAL_GRAVITY
    if vehicle.vitals.wrecked:
        car.sliding = vehicle.execution.boosting = False
        return WheelInputs(0.0, WRECK_BRAKE * full_brake, False, steer_rad), False

    starts = speed > _SLIDE_START_MPS and abs(command.steer) > _SLIDE_STEER and forward_mps > 0.0
    goes_on = car.sliding and speed > _SLIDE_END_MPS and abs(command.steer) > _SLIDE_STEER
    car.sliding = setup.slide_angle > 0.0 and command.handbrake and (starts or goes_on)

    throttle, brake, top = command.throttle, command.brake, setup.max_speed * modifiers.top_speed
    if throttle < 0.0 and forward_mps > _REVERSE_BELOW_MPS:
        throttle, brake = 0.0, max(brake, -throttle)
    if use_boost(vehicle, dt):
        top *= setup.boost_top_speed
        thrust = setup.boost_acceleration * clamp(10.0 * (1.0 - forward_mps / top), 0.0, 1.0)
        put(
            body.force,
            along(vec(body.force), vec(body.forward), thrust * body.mass * vehicle.capability.propel),
        )
    share = max(
        0.0, forward_mps / top if throttle >= 0.0 else -forward_mps / max(min(top, setup.reverse_speed), 1e-3)
    )
    # The engine also covers what slows the car, so that `maxSpeed` is the speed that it really reaches.
    losses = (
        _HALF_AIR_DENSITY * setup.drag_area * speed * speed
        + setup.rolling_resistance * body.mass * NOMINAL_GRAVITY
    )
    pull = max(0.0, body.mass * setup.acceleration * modifiers.acceleration * (1.0 - share * share) + losses)
    drive_n = pull * throttle * (1.0 - brake) * vehicle.capability.propel
    braking = brake * full_brake * modifiers.brake
    return WheelInputs(drive_n, braking, command.handbrake and not car.sliding, steer_rad), share > 0.99


@inlined
def _find_contact(
    scenery: Scenery,
    bodies: Rows[Body],
    nearby: int,
    car: Car,
    vehicle: Vehicle,
    wheel: CarWheel,
    steering: tuple[float, float, float],
    patch: ContactPatch,
) -> None:
    setup, body = car.setup, bodies[vehicle.body]
    left, up, forward = axes(body)
    steer_rad, sine, cosine = steering
    wheel.steer_rad = (steer_rad if wheel.front else 0.0) + wheel.condition.toe_rad
    top_m, hang_m = setup.wheel_radius + setup.clearance, droop_m(setup, wheel)
    mount = add(vec(body.position), to_world((left, up, forward), (wheel.x, top_m, wheel.z)))
    rest_m = top_m - wheel.condition.sag_m
    distance, normal, row = ray_scenery(scenery, bodies, nearby, mount, scale(up, -1.0), rest_m + hang_m)
    wheel.contact = distance < math.inf and dot(normal, up) > _MIN_SUPPORT_COS
    if not wheel.contact:
        wheel.compression_m = -hang_m
        wheel.load_n = wheel.slip_angle_rad = wheel.slip_ratio = wheel.skid = 0.0
        wheel.anchor_along_m = wheel.anchor_across_m = 0.0
        return

    point = along(mount, up, -distance)
    moving = velocity_at(body, point)
    wheel.compression_m = rest_m - distance
    wheel.load_n = spring_load(setup, wheel, -dot(moving, normal))
    patch.grip, wheel.material = surface_at_hit(scenery, bodies, row, point)
    pointing = forward
    if wheel.steer_rad != 0.0:
        if wheel.steer_rad != steer_rad:  # it is bent
            sine, cosine = math.sin(wheel.steer_rad), math.cos(wheel.steer_rad)
        pointing = along(scale(forward, cosine), left, -sine)
    across = unit(cross(normal, pointing))
    heading = cross(across, normal)
    patch.along_mps, patch.across_mps = dot(moving, heading), dot(moving, across)
    put(patch.point, point)
    put(patch.normal, normal)
    put(patch.heading, heading)
    put(patch.across, across)


@inlined
def _apply_tyre(
    car: Car,
    vehicle: Vehicle,
    body: Body,
    wheel: CarWheel,
    patch: ContactPatch,
    inputs: WheelInputs,
    dt: float,
) -> None:
    setup, up, point, across = car.setup, vec(body.up), vec(patch.point), vec(patch.across)
    share = wheel.grip * wheel.condition.grip * vehicle.modifiers.grip * (_SLIDE_GRIP if car.sliding else 1.0)
    brake_n = inputs.brake_per_load * wheel.load_n * wheel.condition.brake
    locked = inputs.handbrake and not wheel.front
    lean = dot(up, across) + wheel.camber_gain * wheel.compression_m
    demand = TyreDemand(inputs.drive_n * wheel.drive_share, brake_n, locked, patch.grip * share, lean)
    along_n, across_n = tyre_forces(setup, wheel, demand, patch.along_mps, patch.across_mps, dt)
    if not demand.locked:
        wheel.roll_rad = wrap_angle(wheel.roll_rad + patch.along_mps * dt / setup.wheel_radius)
    apply_force_at(body, scale(vec(patch.normal), wheel.load_n), point)
    apply_force_at(
        body,
        along(scale(vec(patch.heading), along_n), across, across_n),
        along(point, up, setup.roll_centre * setup.mass_height),
    )


@helper
def _hold_slide(car: Car, body: Body) -> None:
    """Replace the tyres' yaw with what keeps the tail out at an angle that follows the steering."""
    up, velocity = vec(body.up), vec(body.velocity)
    sideslip = math.atan2(dot(velocity, vec(body.left)), dot(velocity, vec(body.forward)))
    path_rate = dot(cross(velocity, vec(body.force)), up) / (body.mass * dot(velocity, velocity))
    wanted = path_rate + _SLIDE_AIM_PER_S * (sideslip - car.steering * car.setup.slide_angle)
    torque = body.inertia[1] * _SLIDE_SPIN_PER_S * (wanted - dot(vec(body.spin), up))
    put(body.torque, along(vec(body.torque), up, torque - dot(vec(body.torque), up)))


@helper
def _apply_air_control(car: Car, vehicle: Vehicle, body: Body, grounded: int, dt: float) -> None:
    """Airborne or overturned: damp its spin, level its nose, and let the driver rock it back upright."""
    settled = length(vec(body.velocity)) < 2.0 or car.overturned_s > _RIGHTING_AFTER_S
    car.overturned_s = car.overturned_s + dt if body.up[1] < UPRIGHT and grounded < 3 and settled else 0.0
    if grounded == 0:
        put(body.torque, along(vec(body.torque), vec(body.spin), -car.setup.air_damping * body.inertia[2]))
        if body.up[1] > UPRIGHT:
            rate, left = math.sqrt(car.setup.air_levelling), vec(body.left)
            lift = rate * (rate * body.forward[1] - 2.0 * dot(vec(body.spin), left))
            put(body.torque, along(vec(body.torque), left, lift * body.inertia[0]))
    steer = 0.0 if vehicle.vitals.wrecked else vehicle.control.command.steer
    if car.setup.self_righting and car.overturned_s > _RIGHTING_AFTER_S and abs(steer) > _RIGHTING_STEER:
        forward = vec(body.forward)
        axis = unit(along(cross(vec(body.up), UP), forward, 0.2 * steer))
        inertia = body.inertia[2] if abs(dot(axis, forward)) > 0.7 else body.inertia[0]
        lag = _RIGHTING_RAD_S - dot(vec(body.spin), axis)
        put(body.torque, along(vec(body.torque), axis, inertia * _RIGHTING_PER_S * lag))
        if body.velocity[1] < 1.0:
            body.force[1] += _RIGHTING_LIFT * body.mass * NOMINAL_GRAVITY


@helper
def _is_asleep(car: Car, vehicle: Vehicle, body: Body, inputs: WheelInputs, dt: float) -> bool:
    """A car at rest, with no input, skips the tyre model."""
    was = car.stance
    now = inputs.brake_per_load, inputs.steer_rad, vehicle.modifiers.grip, inputs.handbrake
    unchanged = now == (was.brake_per_load, was.steer_rad, was.grip, was.handbrake)
    was.brake_per_load, was.steer_rad, was.grip, was.handbrake = now
    idle = inputs.drive_n == 0.0 and vec(body.force) == ZERO
    rocked = not vehicle.vitals.wrecked and abs(vehicle.control.command.steer) > _RIGHTING_STEER
    return update_sleep(body, unchanged and idle and not (rocked and body.up[1] < UPRIGHT), dt)


@helper
def execute(
    cars: Rows[Car],
    vehicles: Rows[Vehicle],
    world: BodyView,
    patches: Rows[ContactPatch],
    clock: Clock,
    hosted: bool,
) -> bool:
    """Returns True, having done nothing, if a host engine runs the wheels."""
    if hosted:
        return True
    bodies, scenery, dt = world.rows, world.scenery, clock.dt
    for row in range(len(cars)):
        car = cars[row]
        if car.id == 0:
            continue
        vehicle = vehicles[car.vehicle]
        body = bodies[vehicle.body]
        if is_out_of_play(vehicle, body, dt):
            continue
        grounded, slipping = 0, False
        inputs, flat_out = compute_wheel_inputs(car, vehicle, body, dt)
        if _is_asleep(car, vehicle, body, inputs, dt):
            for index in range(len(car.wheels)):
                grounded += car.wheels[index].contact
            car.overturned_s += dt if car.overturned_s > 0.0 else 0.0
            report_outcome(car, vehicle, body, grounded, False, flat_out, dt)
            continue
        nearby = query_fixed(
            scenery, vec(body.box_centre), length(vec(body.half)) + 2.0 * car.setup.wheel_radius
        )
        steering = inputs.steer_rad, math.sin(inputs.steer_rad), math.cos(inputs.steer_rad)
        # In three passes, so that the processor can overlap the wheels' long chains of arithmetic.
        for index in range(len(car.wheels)):
            wheel = car.wheels[index]
            _find_contact(scenery, bodies, nearby, car, vehicle, wheel, steering, patches[index])
        for index in range(len(car.wheels)):
            if car.wheels[index].contact:
                patch = patches[index]
                car.wheels[index].slip_angle_rad = slip_angle(patch.along_mps, patch.across_mps)
        for index in range(len(car.wheels)):
            wheel = car.wheels[index]
            if wheel.contact:
                _apply_tyre(car, vehicle, body, wheel, patches[index], inputs, dt)
                grounded += 1
                slipping |= is_slipping(wheel)
        drag = _HALF_AIR_DENSITY * car.setup.drag_area * length(vec(body.velocity))
        put(body.force, along(vec(body.force), vec(body.velocity), -drag))
        if car.sliding and grounded > 0:
            _hold_slide(car, body)
        _apply_air_control(car, vehicle, body, grounded, dt)
        report_outcome(car, vehicle, body, grounded, slipping and not car.sliding, flat_out, dt)
    return False
