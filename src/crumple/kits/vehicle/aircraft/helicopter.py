"""A light helicopter. Its rotor is a store of energy, which the engine or a descent must keep filled."""

import math

from crumple.core.jit import helper
from crumple.core.vectors import along, clamp, dot, scale, vec
from crumple.kits.vehicle.aircraft.airflow import (
    HALF_DENSITY,
    FlightInputs,
    apply_angular_acceleration,
    apply_force,
    attitude,
    body_rates,
    deflection,
    level_axes,
)
from crumple.kits.vehicle.aircraft.rows import Craft
from crumple.physics import Body

_DISC_M2, _INDUCED_LOSS = 78.5, 1.15
_MAX_THRUST_N, _HEAVE_N_PER_MPS = 27_000.0, 330.0
_ENGINE_W, _PROFILE_W, _ROTOR_J = 260_000.0, 35_000.0, 900_000.0
_GOVERNOR_PER_S, _ROTOR_BRAKE_PER_S, _OVERSPEED = 2.0, 0.2, 1.15
_READY_ROTOR, _LOW_ROTOR, _STALLED_ROTOR = 0.95, 0.85, 0.55
_BLADE_BREAK, _BLADE_STALL_W = 0.1, 300_000.0
_DRAG_M2 = 1.4

_CYCLIC, _DISC_DAMPING, _TAIL_ROTOR, _TORQUE, _YAW_DAMPING, _FIN_PER_MPS = 4.0, 3.0, 4.0, 2.5, 0.5, 0.02
"""rad/s² at full deflection, at full power, or for each rad/s."""
_PEDAL_SHARE = 0.25

FORWARD_MPS, BACKWARD_MPS, SIDEWAYS_MPS, CLIMB_MPS = 40.0, 10.0, 10.0, 7.0
_TURN_RAD_S, _TURN_MPS2 = 1.2, 4.0
_SPEED_PER_S, _CLIMB_PER_S, _ATTITUDE_PER_S, _MAX_DROP_MPS2 = 0.9, 3.0, 3.0, 6.0
_MAX_TILT_RAD, _SKID_TILT_RAD, _TILT_RAD_PER_M = 0.45, 0.04, 0.12
_LEVELLING_S = 0.6
"""It starts to level this long before its tail would reach the ground."""
_SKIM_MPS, _SKIM_PER_S, _GLIDE_PER_S = 3.0, 4.0, 0.3
_TOUCHDOWN_MPS, _FLARE_MPS2, _FLARE_ENDS_M = 0.8, 3.0, 0.4
_DROOP_MPS = 40.0
"""The climb that the assist gives up for the whole of the rotor's speed."""
_LIFT_OFF_M = 4.0


@helper
def _induced_mps(thrust_n: float, edgewise_mps: float) -> float:
    """Momentum theory: the speed of the air that the rotor drives down, which falls in forward flight."""
    hover = max(thrust_n, 1.0) / (4.0 * HALF_DENSITY * _DISC_M2)
    return _INDUCED_LOSS * hover / math.sqrt(hover + edgewise_mps * edgewise_mps)


@helper
def _wanted_thrust(craft: Craft, body: Body, now: FlightInputs, edgewise_mps: float) -> float:
    """The assist's collective: hold a rate of climb, descend to keep the rotor turning, and flare."""
    sticks, weight_n = craft.sticks, body.mass * now.gravity
    climb = CLIMB_MPS * sticks.pitch
    if sticks.throttle > 0.1 and sticks.pitch >= 0.0:
        climb = max(climb, _LIFT_OFF_M - craft.altitude)
    if craft.on_ground and (climb < 0.1 or craft.rotor < _READY_ROTOR or now.power == 0.0):
        return 0.0
    sustained = (now.power * _ENGINE_W - _PROFILE_W) / weight_n - _induced_mps(weight_n, edgewise_mps)
    climb = min(climb, sustained + _DROOP_MPS * (craft.rotor - 1.0))
    room_m = max(0.0, craft.altitude - _FLARE_ENDS_M)
    floor = -math.sqrt(_TOUCHDOWN_MPS * _TOUCHDOWN_MPS + 2.0 * _FLARE_MPS2 * room_m)
    flare = _FLARE_MPS2 * clamp(body.velocity[1] / floor, 0.0, 1.0) if room_m > 0.0 else 0.0
    rise = max(_CLIMB_PER_S * (climb - body.velocity[1]), _CLIMB_PER_S * (floor - body.velocity[1]) + flare)
    return body.mass * (now.gravity + max(rise, -_MAX_DROP_MPS2)) / max(body.up[1], 0.5)


@helper
def _wanted_rates(
    craft: Craft, body: Body, now: FlightInputs, drag_per_s: float
) -> tuple[float, float, float]:
    """The assist's cyclic and pedals: tilt toward a velocity over the ground, which hands off is none."""
    sticks, height, velocity = craft.sticks, max(craft.altitude, 0.0), vec(body.velocity)
    (ahead, right), (nose, bank) = level_axes(body), attitude(body)
    max_mps = (1.0 - sticks.brake) * (
        _SKIM_MPS + _SKIM_PER_S * height if now.power > 0.0 else _GLIDE_PER_S * height
    )
    forward = sticks.throttle * (FORWARD_MPS * now.top_speed if sticks.throttle > 0.0 else BACKWARD_MPS)
    speed = dot(velocity, ahead)
    turn = sticks.steer * now.steer * min(_TURN_RAD_S, _TURN_MPS2 / max(abs(speed), 0.1))
    surge = _SPEED_PER_S * (clamp(forward, -max_mps, max_mps) - speed) + drag_per_s * dot(now.air, ahead)
    sway = _SPEED_PER_S * (clamp(sticks.roll * SIDEWAYS_MPS, -max_mps, max_mps) - dot(velocity, right))
    sway += drag_per_s * dot(now.air, right) + speed * turn
    soon_m = max(0.0, height + _LEVELLING_S * min(velocity[1], 0.0))
    tilt = min(_MAX_TILT_RAD, _SKID_TILT_RAD + _TILT_RAD_PER_M * soon_m)
    pitch = _ATTITUDE_PER_S * (clamp(-math.atan(surge / now.gravity), -tilt, tilt) - nose)
    roll = _ATTITUDE_PER_S * (clamp(math.atan(sway / now.gravity), -tilt, tilt) - bank)
    return pitch + turn * body.left[1], turn * body.up[1], roll - turn * body.forward[1]


@helper
def _turn_rotor(craft: Craft, now: FlightInputs, load_w: float) -> None:
    running = now.power > 0.0 and craft.condition.rotor > 0.0 and (now.attended or not craft.on_ground)
    energy = craft.rotor * craft.rotor
    wanted_w = load_w + _GOVERNOR_PER_S * _ROTOR_J * (1.0 - energy)
    craft.power = clamp(wanted_w / _ENGINE_W, 0.0, now.power) if running else 0.0
    energy += (craft.power * _ENGINE_W - load_w) * now.dt / _ROTOR_J
    craft.rotor = min(math.sqrt(max(energy, 0.0)), _OVERSPEED)
    if craft.condition.rotor == 0.0 or (craft.on_ground and not running):
        craft.rotor = max(0.0, craft.rotor - _ROTOR_BRAKE_PER_S * now.dt)


@helper
def fly_helicopter(craft: Craft, body: Body, now: FlightInputs) -> None:
    condition, sticks, up = craft.condition, craft.sticks, vec(body.up)
    axial = dot(now.air, up)
    edgewise = math.sqrt(max(0.0, craft.airspeed * craft.airspeed - axial * axial))
    bite = condition.rotor * craft.rotor * craft.rotor
    heave_n = -_HEAVE_N_PER_MPS * condition.rotor * craft.rotor * axial
    collective = max(0.0, sticks.throttle)
    if now.assisted:
        wanted_n = _wanted_thrust(craft, body, now, edgewise) - heave_n
        collective = clamp(wanted_n / max(_MAX_THRUST_N * bite, 1.0), 0.0, 1.0)
    thrust_n = max(0.0, _MAX_THRUST_N * bite * collective + heave_n)
    drag = HALF_DENSITY * _DRAG_M2 * craft.airspeed / (now.top_speed * now.top_speed)
    apply_force(body, along(scale(up, thrust_n), now.air, -drag))
    # Air that comes up through the disc makes this negative, and drives the rotor: that is autorotation.
    load_w = thrust_n * (_induced_mps(thrust_n, edgewise) + axial) + _PROFILE_W * craft.rotor**3
    # Slow blades at a high pitch stall, and their drag slows them further.
    stalling = clamp((_STALLED_ROTOR + _BLADE_BREAK - craft.rotor) / _BLADE_BREAK, 0.0, 1.0)
    _turn_rotor(craft, now, load_w + _BLADE_STALL_W * collective * stalling * craft.rotor)
    craft.stalled = not craft.on_ground and (condition.rotor == 0.0 or craft.rotor < _STALLED_ROTOR)
    craft.stall_warning = craft.stalled or (not craft.on_ground and craft.rotor < _LOW_ROTOR)

    pitching, yawing, rolling = body_rates(body)
    pitch, roll = -_DISC_DAMPING * bite * pitching, -_DISC_DAMPING * bite * rolling
    torque = _TORQUE * craft.power * craft.rotor
    yaw = torque - _YAW_DAMPING * yawing - _FIN_PER_MPS * dot(now.air, vec(body.left))
    by_cyclic, by_pedals = _CYCLIC * bite, _TAIL_ROTOR * condition.tail * craft.rotor * craft.rotor
    back, right = sticks.pitch, sticks.roll
    pedals = clamp(_PEDAL_SHARE * sticks.steer - torque / max(by_pedals, 1e-6), -1.0, 1.0)
    if now.assisted and craft.on_ground:
        back = right = 0.0
    elif now.assisted:
        wanted = _wanted_rates(craft, body, now, drag / body.mass)
        back = deflection(wanted[0] - pitching, pitch, by_cyclic)
        pedals = deflection(wanted[1] - yawing, yaw, by_pedals)
        right = deflection(wanted[2] - rolling, roll, by_cyclic)
    apply_angular_acceleration(
        body, pitch + back * by_cyclic, yaw + pedals * by_pedals, roll + right * by_cyclic
    )
