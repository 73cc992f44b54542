"""The kernel that fills observations. Each value is from -1 to 1, and in the vehicle's own axes."""

import math
from typing import NamedTuple

from crumple.core.jit import helper, kernel
from crumple.core.tables import Floats, Ints, Rows
from crumple.core.vectors import UP, Vec, clamp, dot, length, scale, sub, to_local, vec, yaw_of
from crumple.kits.vehicle.core import ControlSource, Vehicle
from crumple.physics import Body, Scenery, axes, ray_body, ray_scenery

MOTION, GOAL, CAPABILITY, RIVAL, EDGES = 13, 3, 5, 8, 8
"""How many values each has."""
FULL_MPS, FULL_RAD_PER_S = 40.0, 5.0


class ObservationInputs(NamedTuple):
    sight_m: float
    rays: int
    rivals: int
    goal_x: float
    goal_z: float
    ring_x: float
    ring_z: float
    ring_m: float
    """The radius of the ground that is safe to be on."""


@helper
def _write(line: Floats, start: int, values: Vec) -> int:
    line[start], line[start + 1], line[start + 2] = values
    return start + 3


@helper
def _level(way: Vec, yaw: float) -> tuple[float, float]:
    """To the left, and ahead."""
    sin, cos = math.sin(yaw), math.cos(yaw)
    return way[0] * cos - way[2] * sin, way[0] * sin + way[2] * cos


@helper
def _health(vehicle: Vehicle) -> float:
    return vehicle.vitals.health / max(vehicle.vitals.max_health, 1e-9)


@helper
def _feel(line: Floats, vehicle: Vehicle, body: Body, around: ObservationInputs) -> int:
    command, able = vehicle.control.command, vehicle.capability
    at = _write(line, 0, scale(to_local(axes(body), vec(body.velocity)), 1 / FULL_MPS))
    at = _write(line, at, scale(to_local(axes(body), vec(body.spin)), 1 / FULL_RAD_PER_S))
    at = _write(line, at, to_local(axes(body), UP))
    line[at] = _health(vehicle)
    at = _write(
        line, at + 1, (vehicle.tank.units / max(vehicle.tank.capacity, 1e-9), command.throttle, command.steer)
    )
    way = around.goal_x - body.position[0], 0.0, around.goal_z - body.position[2]
    (left, ahead), far = _level(way, yaw_of(body.rotation)), max(length(way), 1e-6)
    at = _write(line, at, (left / far, ahead / far, far / (far + around.sight_m)))
    at = _write(line, at, (able.propel, able.steer, able.brake))
    line[at], line[at + 1] = able.lane, min(able.safe_speed / FULL_MPS, 1.0)
    return at + 2


@helper
def _look(
    line: Floats, start: int, bodies: Rows[Body], own: int, around: ObservationInputs, ways: Floats
) -> None:
    """Shortens the rays that meet a body."""
    eye = vec(bodies[own].box_centre)
    for row in range(len(bodies)):
        body = bodies[row]
        gap, radius = sub(vec(body.box_centre), eye), length(vec(body.half))
        if body.id == 0 or body.frozen or row == own or length(gap) > around.sight_m + radius:
            continue
        for ray in range(around.rays):
            way = ways[ray, 0], 0.0, ways[ray, 1]
            if abs(gap[0] * way[2] - gap[2] * way[0]) < radius and dot(gap, way) > -radius:
                line[start + ray] = min(
                    line[start + ray], ray_body(body, eye, way, around.sight_m)[0] / around.sight_m
                )


@helper
def _find_edges(line: Floats, start: int, body: Body, around: ObservationInputs) -> None:
    x, z = body.position[0] - around.ring_x, body.position[2] - around.ring_z
    room = around.ring_m * around.ring_m - x * x - z * z
    for ray in range(EDGES):
        bearing = yaw_of(body.rotation) + math.tau * ray / EDGES
        outward = x * math.sin(bearing) + z * math.cos(bearing)
        line[start + ray] = (
            (math.sqrt(outward * outward + room) - outward) / around.sight_m if room > 0 else 0.0
        )


@helper
def _find_rivals(
    line: Floats, start: int, vehicles: Rows[Vehicle], bodies: Rows[Body], own: int, around: ObservationInputs
) -> None:
    """The nearest that are in play, nearest first."""
    body, last_m, last_row = bodies[vehicles[own].body], -1.0, -1
    yaw = yaw_of(body.rotation)
    for rank in range(around.rivals):
        best_m, best = math.inf, -1
        for row in range(len(vehicles)):
            other = vehicles[row]
            if (
                other.id == 0
                or row == own
                or other.vitals.wrecked
                or other.requests[ControlSource.MATCH.value].claimed
            ):
                continue
            far = length(sub(vec(bodies[other.body].position), vec(body.position)))
            if (
                (far > last_m or (far == last_m and row > last_row))
                and far < best_m
                and not bodies[other.body].frozen
            ):
                best_m, best = far, row
        if best < 0:
            return
        rival, last_m, last_row = bodies[vehicles[best].body], best_m, best
        left, ahead = _level(scale(sub(vec(rival.position), vec(body.position)), 1 / max(best_m, 1e-6)), yaw)
        drift, closing = _level(scale(sub(vec(rival.velocity), vec(body.velocity)), 1 / FULL_MPS), yaw)
        at = _write(line, start + rank * RIVAL, (left, ahead, around.sight_m / (best_m + around.sight_m)))
        at = _write(line, at, (drift, closing, _health(vehicles[best])))
        line[at], line[at + 1] = _level(vec(rival.forward), yaw)


@kernel
def sense(
    scenery: Scenery,
    bodies: Rows[Body],
    vehicles: Rows[Vehicle],
    rows: Ints,
    around: ObservationInputs,
    ways: Floats,
    table: Floats,
) -> None:
    """Fills a line of `table` for each of `rows`, up to its parts. `ways` is scratch space for the rays."""
    for index in range(len(rows)):
        line, vehicle = table[index], vehicles[rows[index]]
        body = bodies[vehicle.body]
        start = _feel(line, vehicle, body, around)
        for ray in range(around.rays):
            bearing = yaw_of(body.rotation) + math.tau * ray / around.rays
            way = math.sin(bearing), 0.0, math.cos(bearing)
            ways[ray, 0], ways[ray, 1] = way[0], way[2]
            line[start + ray] = (
                ray_scenery(scenery, bodies, 0, vec(body.box_centre), way, around.sight_m)[0] / around.sight_m
            )
        _look(line, start, bodies, vehicle.body, around, ways)
        _find_edges(line, start + around.rays, body, around)
        _find_rivals(line, start + around.rays + EDGES, vehicles, bodies, rows[index], around)
        for column in range(len(line)):
            line[column] = clamp(line[column], -1.0, 1.0)
