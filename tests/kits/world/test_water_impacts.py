"""Flying over the sea, hitting it and sinking in it."""

import pytest

import crumple

KITS = ["vehicle.driveable", "vehicle.aircraft", "vehicle.boat", "vehicle.damage", "vehicle.components"]
EDGE_M = 1500
PAST_THE_EDGE = 2000


def sea(depth=30, *more):
    """Its surface is at 0."""
    ground = {"height": -depth, "landform": {"size": [2 * EDGE_M, 2 * EDGE_M], "features": []}}
    kits = {kit: {} for kit in (*KITS, *more)}
    return crumple.World(kits | {"world.ground": ground, "world.water": {"level": 0}}, hz=30)


def health(world, vehicle):
    return world.service("vehicle.damage").health(vehicle)


@pytest.mark.parametrize("x", [0, PAST_THE_EDGE])
@pytest.mark.parametrize("kind", ["plane", "helicopter", "airship", "spaceship"])
def test_the_altimeter_reads_from_the_surface(kind, x):
    world = sea(30, "vehicle.spaceship")
    craft = world.spawn(kind, at=(x, 50, 0))
    world.step()
    name = "spaceship.altitude" if kind == "spaceship" else "aircraft.altitude"
    assert world.var(name, craft) == pytest.approx(50, abs=1)


def test_with_nothing_below_the_altimeter_reads_from_the_grounds_height():
    world = crumple.World(
        {"vehicle.aircraft": {}, "world.ground": {"landform": {"size": [99, 99], "features": []}}}
    )
    plane = world.spawn("plane", at=(PAST_THE_EDGE, 80, 0))
    world.step()
    assert world.var("aircraft.altitude", plane) == pytest.approx(80, abs=1)


def test_a_pilot_cruises_above_the_surface_of_deep_water():
    world = sea(200, "vehicle.tasks")
    plane = world.spawn("plane", at=(0, 60, 0), velocity=(0, 0, 42))
    world.service("vehicle.tasks").follow(plane, [(0, 1000), (900, 1400)], speed=42)
    world.step(20 * world.hz)
    assert world.motion(plane).position[1] == pytest.approx(60, abs=10)


@pytest.mark.parametrize(
    ("kind", "velocity", "least", "most"),
    [
        ("plane", (0, -8, 55), 0, 0),
        ("plane", (0, -1, 27), 30, 80),
        ("helicopter", (0, -40, 0), 0, 0),
        ("helicopter", (0, -3, 0), 100, 100),
        ("airship", (0, -20, 0), 30, 80),
        ("car", (0, -40, 0), 20, 80),
        ("car", (0, -3, 5), 100, 100),
        ("boat", (0, -40, 0), 20, 80),
        ("boat", (0, -3, 25), 100, 100),
    ],
)
def test_hitting_the_water_costs_by_speed(kind, velocity, least, most):
    world = sea()
    vehicle = world.spawn(kind, at=(0, 0.3, 0), velocity=velocity)
    world.step(world.hz)
    assert world.motion(vehicle).position[1] < 0.3
    assert least <= health(world, vehicle) <= most


def test_a_plane_that_grazes_the_sea_at_speed_does_not_fly_on():
    world = sea()
    plane = world.spawn("plane", at=(0, -0.5, 0), velocity=(0, -3, 60))
    world.step(6 * world.hz)
    assert health(world, plane) == 0
    assert world.motion(plane).position[1] < 0
    assert world.motion(plane).position[2] < 100


def test_a_spaceship_pays_for_a_dive_into_the_sea():
    world = sea(200, "vehicle.spaceship")
    ship, crashes = world.spawn("spaceship", at=(0, 3, 0), velocity=(0, -60, 0)), []
    world.on("vehicle.collided", crashes.append)
    world.step(10)
    assert [crash.material for crash in crashes] == ["water"]
    assert health(world, ship) < world.service("vehicle.damage").max_health(ship)


def test_a_ford_and_a_rising_tide_are_no_crash():
    world = crumple.World({"vehicle.driveable": {}, "vehicle.damage": {}, "world.water": {"level": -1}})
    car = world.spawn("car", velocity=(0, 0, 35))
    for level in (0.35, -1, 4):
        world.configure("world.water", {"level": level})
        world.step(5)
    assert health(world, car) == 100


@pytest.mark.parametrize("kind", ["plane", "helicopter", "airship", "car", "boat"])
def test_past_the_grounds_edge_a_sinking_vehicle_is_wrecked_and_stops_and_its_driver_swims(kind):
    world = sea(30, "character.control")
    vehicle, player = world.spawn(kind, at=(PAST_THE_EDGE, 0.2, 0)), world.spawn("player")
    world.service("vehicle.drive").set_driver(vehicle, player)
    for part, owner in world.service("vehicle.components").owners(vehicle).items():
        if owner in ("boat_hull", "envelope") or part == "rotor_main":
            world.service("vehicle.components").damage_part(vehicle, part, 1.0)
    world.step(70 * world.hz)
    assert world.service("vehicle.damage").wreck_reason(vehicle) == "sank"
    assert -25 < world.motion(vehicle).position[1] < -14
    assert abs(world.motion(vehicle).velocity[1]) < 0.05
    assert world.service("character.control").stance(player) == "swimming"
    assert world.motion(player).position[1] == pytest.approx(-1.3, abs=0.1)


def test_over_a_bed_a_vehicle_sinks_all_the_way_and_is_no_wreck():
    world = sea(30)
    car = world.spawn("car", at=(0, 0.2, 0))
    world.step(40 * world.hz)
    assert world.motion(car).position[1] == pytest.approx(-30, abs=0.5)
    assert not world.service("vehicle.damage").destroyed(car)
