"""A vehicle that a player owns, or has damaged, stays where it is left."""

import math

import pytest
from scenes import heard, run

import crumple

LANE = (-1.75, -80)
ROUTE = {"route": {"points": [[0, 0], [0, 300]]}}
RACK = {"id": "rack", "slot": "storage", "storage": 2}


class Street:
    def __init__(self, *kits, **car):
        self.world = world = crumple.World(
            {
                "world.roads": {"grid": {"columns": 3, "rows": 3}},
                "vehicle.traffic": {"cars": 0},
                "vehicle.damage": {},
                "vehicle.components": {},
                "inventory.core": {"start": [{"item": "scrap", "count": 10}]},
                "vehicle.upgrades": {"stations": [], "repairCost": ["scrap"]},
                **{kit: {} for kit in kits},
            },
            collections={"vehicle_modules": [RACK]},
        )
        self.drive, self.health, self.parts, self.traffic, self.tasks, self.garage, self.upgrades = (
            world.service(f"vehicle.{name}")
            for name in ("drive", "damage", "components", "traffic", "tasks", "garage", "upgrades")
        )
        self.car, self.player = world.spawn("car", at=LANE, **car), world.spawn("player")

    def get_in(self):
        self.drive.set_driver(self.car, self.player)

    def get_out(self):
        self.drive.set_driver(self.car, None)


def moves(world, vehicle, seconds=8):
    start = world.motion(vehicle).position
    run(world, seconds)
    return math.dist(start, world.motion(vehicle).position) > 0.5


DOINGS = {
    "dents it": lambda s: s.health.damage(s.car, 3),
    "bursts a tyre": lambda s: s.parts.burst(s.car, 0),
    "fits a module": lambda s: s.upgrades.fit(s.car, "rack"),
    "pays for a repair": lambda s: (s.health.damage(s.car, 3), s.garage.repair(s.car)),
    "comes to own it": lambda s: s.world.tag(s.car, "player_owned"),
}


@pytest.mark.parametrize("doing", [*DOINGS, None])
def test_traffic_takes_back_only_its_own_untouched_car_even_after_a_load(doing, tmp_path):
    s = Street()
    s.traffic.join(s.car)
    s.get_in()
    if doing:
        DOINGS[doing](s)
    s.get_out()
    s.world.save(tmp_path / "left.save")
    for world in (s.world, crumple.World.load(tmp_path / "left.save")):
        assert moves(world, s.car) == (doing is None)


@pytest.mark.parametrize("harm", [70, 100])
def test_a_broken_down_car_that_a_player_takes_on_is_not_fetched_once_it_is_repaired(harm):
    s = Street()
    s.traffic.join(s.car)
    s.health.damage(s.car, harm)
    if not s.health.destroyed(s.car):
        s.get_in()
        s.drive.teleport(s.car, (20, 0, -60), 0)
        s.get_out()
        assert not moves(s.world, s.car, 4)
    assert s.garage.repair(s.car)
    assert not moves(s.world, s.car)


@pytest.mark.parametrize(
    ("tags", "harm", "goes_on"), [([], 0, True), ([], 5, False), (["player_car"], 0, False)]
)
def test_an_interrupted_route_goes_on_unless_the_vehicle_is_kept(tags, harm, goes_on):
    s = Street(tags=tags, components=ROUTE)
    kept = heard(s.world, "vehicle.kept")
    s.get_in()
    s.health.damage(s.car, harm)
    s.get_out()
    assert (moves(s.world, s.car, 3), not kept) == (goes_on, goes_on)


def test_a_goal_given_with_the_player_at_the_wheel_is_for_the_next_time_they_leave():
    s = Street(tags=["player_car"])
    s.get_in()
    s.tasks.go_to(s.car, (0, 300))
    s.get_out()
    assert moves(s.world, s.car, 2)
    s.get_in()
    s.get_out()
    assert s.tasks.goal(s.car).status == "cancelled"


def test_a_players_car_does_not_roll_away_down_a_slope():
    world = crumple.World(["vehicle.driveable"])
    world.spawn("ramp", at=(0, 0), size=(12, 4, 20))
    car, drive = world.spawn("car", at=(0, 2.3, 0), tags=["player_car"]), world.service("vehicle.drive")
    drive.set_driver(car, world.spawn("player"))
    drive.drive(car, brake=1, handbrake=True, source="player")
    run(world, 2)
    drive.set_driver(car, None)
    assert not moves(world, car)
    assert world.motion(car).position[1] > 1


def test_a_fire_does_not_send_a_players_car_off_to_park():
    s = Street(components=ROUTE)
    s.get_in()
    s.parts.inject(s.car, "fuel", "burning")
    s.drive.teleport(s.car, (30, 0, -40), 0)
    s.get_out()
    assert not moves(s.world, s.car, 3)


@pytest.mark.parametrize("harm", [0, 5])
def test_a_train_goes_back_into_service_unless_its_player_damaged_it(harm):
    line = {"id": "line", "points": [[0, -100], [0, 2000]], "buffers": True}
    world = crumple.World(["vehicle.rail", "vehicle.tasks", "vehicle.damage"], collections={"tracks": [line]})
    train, drive = world.spawn("train", service=True), world.service("vehicle.drive")
    drive.set_driver(train, world.spawn("player"))
    run(world, 1)
    world.service("vehicle.damage").damage(train, harm)
    drive.set_driver(train, None)
    assert moves(world, train) == (harm == 0)


def test_a_players_parked_vehicle_is_not_cleared_away_when_it_is_destroyed():
    world = crumple.World({"vehicle.spaceship": {"hulkSeconds": 1}, "world.wrecks": {"lifetime": 1}})
    drive, health = world.service("vehicle.drive"), world.service("vehicle.damage")
    own = world.spawn("spaceship", at=(0, 500, 0), tags=["player_owned"])
    dented, other = (world.spawn("spaceship", at=(x, 500, 0)) for x in (500, 1000))
    drive.set_driver(dented, world.spawn("player"))
    health.damage(dented, 0.9 * health.max_health(dented))
    drive.set_driver(dented, None)
    for ship in (own, dented, other):
        health.wreck(ship)
    run(world, 3)
    assert [ship in world.entities() for ship in (own, dented, other)] == [True, True, False]
