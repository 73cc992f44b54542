"""What the city's garage charges, and where its prompt shows."""

import pytest
from scenes import run

import crumple


@pytest.fixture(scope="module")
def loaded():
    world = crumple.World.from_project("city", config={"vehicle.traffic": {"cars": 0}})
    return world, world.snapshot()


@pytest.fixture
def city(loaded):
    world, start = loaded
    world.restore(start)
    return world


def named(world, *names):
    return [world.service("spawn.entities").named(name) for name in names]


@pytest.mark.parametrize(("kmh", "scrap"), [(10, 1), (25, 2), (60, 4), (115, 8)])
def test_a_repair_costs_in_proportion_to_the_crash(city, kmh, scrap):
    (car,) = named(city, "car")
    city.service("vehicle.drive").teleport(car, (-135, 0, 381), 0, (0, 0, kmh / 3.6))
    run(city, 1.5)
    assert city.service("vehicle.garage").repair_cost(car) == {"scrap": scrap}


@pytest.mark.parametrize(
    "name", ["car", "train", "moored_boat", "parked_plane", "helicopter", "moored_airship"]
)
def test_with_an_empty_bag_any_vehicle_is_rescued_fit_to_drive_but_not_as_new(city, name):
    vehicle, player = named(city, name, "player")
    parts, garage = city.service("vehicle.components"), city.service("vehicle.garage")
    city.service("inventory.core").take("scrap", 10, player)
    for part in parts.parts(vehicle):
        parts.damage_part(vehicle, part.name, 1.0)
    city.service("vehicle.damage").wreck(vehicle)
    assert garage.rescue(vehicle, player) == {}
    city.service("vehicle.drive").recover(vehicle, city.motion(vehicle).position, city.motion(vehicle).yaw)
    run(city, 3)
    able = city.service("vehicle.capability").of(vehicle)
    assert (min(able.propel, able.steer) >= 0.5, able.hazards) == (True, [])
    assert garage.repair_cost(vehicle)["scrap"] >= 3


@pytest.mark.parametrize("name", ["moored_boat", "parked_plane", "helicopter", "moored_airship"])
def test_in_a_craft_parked_by_a_workbench_the_use_key_gets_out(city, name):
    craft, player = named(city, name, "player")
    city.service("vehicle.drive").set_driver(craft, player)
    run(city, 1)
    assert city.service("vehicle.garage").check_open(player)
    assert city.service("interaction.use").prompt(player).id == "vehicle.exit"
