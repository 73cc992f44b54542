"""Water inside the hull. It is counted as buoyancy lost, most of it on the side where it came in."""

import math

from crumple.core.jit import helper
from crumple.core.vectors import clamp
from crumple.kits.vehicle.boat.rows import Boat, FloodStage
from crumple.kits.world.water import FloatShape, Sea
from crumple.physics import Body

_HOLE_DEPTH = 0.6
"""How far below the waterline a hole is at rest, as a share of the draught."""
_OVER_THE_SIDE_PER_S, _WRECK_LEAK_PER_S = 0.05, 0.12
_MIN_RESERVE, _MAX_FILL = 0.05, 0.9
"""Shares of the hull's volume."""
_LIST, _MAX_LEAN = 0.8, 0.6
_FLOODING_FROM, _SWAMPED_FROM, _HYSTERESIS = 0.1, 0.6, 0.05


@helper
def laden_share(boat: Boat, body: Body, sea: Sea) -> float:
    """The share of a dry boat's hull that is under water at rest."""
    return body.mass / (sea.density * boat.hull_m3)


@helper
def draught_of(boat: Boat, body: Body, sea: Sea) -> float:
    """Of a dry boat at rest, m."""
    return min(1.0, laden_share(boat, body, sea)) * boat.hull_height_m


@helper
def _reserve(boat: Boat, body: Body, sea: Sea) -> float:
    return max(_MIN_RESERVE, 1.0 - laden_share(boat, body, sea))


@helper
def displacement(boat: Boat, body: Body, sea: Sea, lift: float) -> FloatShape:
    """What is left to float on. `lift` multiplies it, for the pressure under a planing hull."""
    lost, high = boat.flooding * _reserve(boat, body, sea), 0.5 * boat.hull_height_m
    lean = -min(_MAX_LEAN, _LIST * lost / (1.0 - lost))
    volume = boat.hull_m3 * (1.0 - lost) * lift
    half = body.half[0], high, body.half[2]
    return FloatShape((0.0, high, 0.0), half, volume, lean * boat.flood_x, lean * boat.flood_z)


@helper
def is_watertight(boat: Boat) -> bool:
    leak = 0.0
    for index in range(len(boat.plates)):
        leak += boat.plates[index].leak_per_s
    return leak == 0.0


@helper
def flood(boat: Boat, body: Body, sea: Sea, wrecked: bool, in_water: bool, dt: float) -> None:
    draught = draught_of(boat, body, sea)
    inflow = toward_x = toward_z = 0.0
    for index in range(len(boat.plates) if in_water else 0):
        plate = boat.plates[index]
        keel = body.position[1] + plate.x * body.half[0] * body.left[1]
        keel += plate.z * body.half[2] * body.forward[1]
        head = sea.level - keel - (1.0 - _HOLE_DEPTH) * draught * body.up[1]
        # Flow through a hole goes with the root of its depth, so a bow that planing lifts clear takes none.
        rate = plate.leak_per_s * math.sqrt(clamp(head / (_HOLE_DEPTH * draught), 0.0, 4.0))
        if keel + boat.hull_height_m * body.up[1] < sea.level:
            rate += _OVER_THE_SIDE_PER_S / len(boat.plates)
        inflow, toward_x, toward_z = inflow + rate, toward_x + rate * plate.x, toward_z + rate * plate.z
    if inflow > 0.0:
        fresh = inflow * dt / (boat.flooding + inflow * dt)
        boat.flood_x += fresh * (toward_x / inflow - boat.flood_x)
        boat.flood_z += fresh * (toward_z / inflow - boat.flood_z)
    if in_water and (wrecked or boat.flooding >= 1.0):
        inflow += _WRECK_LEAK_PER_S
    elif not boat.now.capsized:
        inflow -= boat.pump_per_s
    reserve = _reserve(boat, body, sea)
    fullest = max(_MAX_FILL, 0.5 * (1.0 + reserve)) / reserve
    boat.flooding = clamp(boat.flooding + inflow * dt, 0.0, fullest)
    boat.now.stage = max(_stage(boat.flooding), min(boat.now.stage, _stage(boat.flooding + _HYSTERESIS)))


@helper
def _stage(flooding: float) -> int:
    if flooding >= _SWAMPED_FROM:
        return FloodStage.SUNK.value if flooding >= 1.0 else FloodStage.SWAMPED.value
    return FloodStage.FLOODING.value if flooding >= _FLOODING_FROM else FloodStage.DRY.value
