"""Kernels that find tyres on spikes, vehicles in a bay, and stranded vehicles."""

from crumple.core.jit import helper, kernel
from crumple.core.tables import Group, Rows
from crumple.core.vectors import Vec, add, along, length, to_world, vec
from crumple.kits.vehicle.core import Vehicle, is_stranded
from crumple.kits.vehicle.driveable import Car
from crumple.physics import Body, Scenery, axes, ground_at, velocity_at

NO_SITE = -1
_TREAD_M = 0.1
"""Half of a contact patch."""
_SPIKE_HEIGHT_M = 0.15
_BAY_HEIGHT_M = 1.0
_STANDING_MPS = 1.0


class SiteArea(Group):
    """A site as the kernels read it."""

    x: float
    z: float
    sin_yaw: float
    cos_yaw: float
    half_width: float
    half_length: float
    spikes: bool


class SiteOverlap(Group):
    row: int
    plot: int
    wheel: int


@helper
def _to_local(plot: SiteArea, point: Vec) -> tuple[float, float]:
    x, z = point[0] - plot.x, point[2] - plot.z
    return x * plot.cos_yaw - z * plot.sin_yaw, x * plot.sin_yaw + z * plot.cos_yaw


@helper
def _crosses(plot: SiteArea, start: Vec, end: Vec) -> bool:
    """A segment misses a rectangle only if a side of it, or the segment's own line, separates them."""
    (x0, z0), (x1, z1) = _to_local(plot, start), _to_local(plot, end)
    wide, long = plot.half_width + _TREAD_M, plot.half_length + _TREAD_M
    if min(x0, x1) > wide or max(x0, x1) < -wide or min(z0, z1) > long or max(z0, z1) < -long:
        return False
    return abs(x0 * z1 - z0 * x1) <= wide * abs(z1 - z0) + long * abs(x1 - x0)


@helper
def _height(scenery: Scenery, point: Vec) -> float:
    return point[1] - ground_at(scenery, point[0], point[2])[0]


@helper
def _append(overlaps: Rows[SiteOverlap], count: int, row: int, plot: int, wheel: int) -> int:
    if count < len(overlaps):
        overlap_row = overlaps[count]
        overlap_row.row, overlap_row.plot, overlap_row.wheel = row, plot, wheel
    return count + 1


@kernel
def find_spiked(
    areas: Rows[SiteArea],
    cars: Rows[Car],
    vehicles: Rows[Vehicle],
    bodies: Rows[Body],
    scenery: Scenery,
    dt: float,
    overlaps: Rows[SiteOverlap],
) -> int:
    """List the tyres whose path in this tick met spikes, up to the buffer's capacity. Returns how many."""
    count = 0
    for row in range(len(cars)):
        car = cars[row]
        if car.id == 0 or bodies[vehicles[car.vehicle].body].frozen:
            continue
        body = bodies[vehicles[car.vehicle].body]
        for index in range(len(car.wheels)):
            wheel = car.wheels[index]
            if not wheel.contact:
                continue
            lift_m = wheel.compression_m + wheel.condition.sag_m
            end = add(vec(body.position), to_world(axes(body), (wheel.x, lift_m, wheel.z)))
            start = along(end, velocity_at(body, end), -dt)
            for place in range(len(areas)):
                plot = areas[place]
                if plot.spikes and _crosses(plot, start, end) and _height(scenery, end) < _SPIKE_HEIGHT_M:
                    count = _append(overlaps, count, car.vehicle, place, index)
                    break
    return count


@kernel
def find_waiting(
    areas: Rows[SiteArea],
    vehicles: Rows[Vehicle],
    bodies: Rows[Body],
    scenery: Scenery,
    overlaps: Rows[SiteOverlap],
) -> int:
    """List the vehicles that stand in a bay, and under `NO_SITE` those whose driver is stranded."""
    count = 0
    for row in range(len(vehicles)):
        vehicle = vehicles[row]
        if vehicle.id == 0:
            continue
        body = bodies[vehicle.body]
        if body.frozen or length(vec(body.velocity)) > _STANDING_MPS:
            continue
        at, bay = vec(body.position), NO_SITE
        for place in range(len(areas) if body.up[1] > 0.5 else 0):
            plot = areas[place]
            if not plot.spikes and _crosses(plot, at, at) and _height(scenery, at) < _BAY_HEIGHT_M:
                bay = place
        if bay != NO_SITE or ((vehicle.driver != 0 or vehicle.ejected != 0) and is_stranded(vehicle)):
            count = _append(overlaps, count, row, bay, 0)
    return count
