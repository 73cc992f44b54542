import math

import numpy as np
import pytest

import crumple

LANE_X = -1.75
"""The middle of the lane that leads along +z through the middle of the grid."""
VILLAGE = {
    "junctions": [
        {"id": "mill", "at": [0, 0]},
        {"id": "church", "at": [160, 20]},
        {"id": "green", "at": [90, 130]},
        {"id": "farm", "at": [-60, 150]},
        {"id": "quay", "at": [260, -40], "turnaround": True},
    ],
    "roads": [
        {"ends": ["mill", "church"], "priority": 1, "lanes": 2},
        {"ends": ["church", "green"]},
        {"ends": ["green", "mill"], "oneWay": True},
        {"ends": ["green", "farm"], "via": [[40, 200]]},
        {"ends": ["farm", "mill"], "via": [[-120, 60], [-80, -20]], "speed": 20},
        {"ends": ["church", "quay"], "priority": 1},
    ],
}


def streets(cars=0, across=3, seed=1, kits=None, **settings):
    world = crumple.World(
        {
            "vehicle.driveable": {"maxVehicles": cars + 20},
            "world.roads": {"grid": {"columns": across, "rows": across}},
            "vehicle.traffic": {"cars": cars, **settings},
            "vehicle.damage": {},
            **(kits or {}),
        },
        seed=seed,
    )
    return world, world.service("vehicle.traffic")


def cruiser(world, at=(LANE_X, -85), yaw=0.0):
    car = world.spawn("car", at=at, yaw=yaw)
    world.service("vehicle.traffic").join(car)
    return car


def heard(world, topic):
    events = []
    world.on(topic, events.append)
    return events


def until(world, done, seconds):
    for _ in range(4 * seconds):
        world.step(15)
        if done():
            return True
    return False


def z_of(world, car):
    return world.motion(car).position[2]


def off_lane(world, car):
    motion = world.motion(car)
    return world.service("world.roads").nearest_lane(motion.position, motion.yaw).distance


def flow(world, minutes):
    """The cars that crashed, and the least distance that any car covered in any two minutes."""
    cars, crashes = world.service("vehicle.traffic").cars(), heard(world, "vehicle.collided")
    track = [world.motions(cars).position]
    for _ in range(12 * minutes):
        world.step(300)
        track.append(world.motions(cars).position)
    steps = np.linalg.norm(np.diff(track, axis=0), axis=2)
    return {crash.entity for crash in crashes}, steps.reshape(-1, 24, len(cars)).sum(axis=1).min()


def test_two_hundred_cars_drive_for_ten_minutes_without_gridlock_or_crashes():
    world, traffic = streets(200, across=6)
    crashed, least_m = flow(world, 10)
    assert len(crashed) < 0.02 * 200
    assert least_m > 50
    assert len(traffic.cars()) == 200


@pytest.mark.parametrize("side", ["right", "left"])
def test_traffic_flows_through_an_irregular_village(side):
    world = crumple.World(
        {"world.roads": {"side": side}, "vehicle.traffic": {"cars": 25}}, collections=VILLAGE
    )
    crashed, least_m = flow(world, 2)
    assert not crashed
    assert least_m > 150


def test_the_minor_road_gives_way_and_explains_itself():
    world, traffic = streets(kits={"world.roads": {"grid": {"columns": 3, "rows": 3, "mainEvery": 1}}})
    minor, main = cruiser(world, (LANE_X, -45)), cruiser(world, (-62, 1.75), math.pi / 2)
    traffic.send(minor, (LANE_X, 70))
    traffic.send(main, (70, 1.75))
    assert until(world, lambda: traffic.state(minor).waiting == "give_way", 12)
    assert "gives way at junction 1_1" in str(world.explain(minor))
    assert world.motion(main).position[0] > -15
    assert until(world, lambda: z_of(world, minor) > 20, 12)


def test_a_wreck_is_passed_once_the_other_lane_is_clear():
    world, _ = streets()
    wreck, crashes = world.spawn("car", at=(LANE_X, -55), yaw=0.3), heard(world, "vehicle.collided")
    world.service("vehicle.damage").wreck(wreck)
    world.step(60)
    car, oncoming = cruiser(world), cruiser(world, (-LANE_X, -12), math.pi)
    assert until(world, lambda: z_of(world, car) > -55, 30)
    assert z_of(world, oncoming) < -60
    assert until(world, lambda: z_of(world, car) > -30, 15)
    assert off_lane(world, car) < 0.5
    assert not crashes


def test_a_driver_stops_at_a_wall_across_the_road_and_turns_back():
    world, traffic = streets()
    wall, crashes = world.spawn("wall", at=(0, 0, -40), size=(30, 2, 1)), heard(world, "vehicle.collided")
    car = cruiser(world)
    assert until(world, lambda: traffic.state(car).waiting_for == wall, 15)
    assert until(world, lambda: z_of(world, car) < -75, 45)
    assert not crashes


@pytest.mark.parametrize("at", [(LANE_X, 0), (LANE_X, 14), (LANE_X, -12)])
def test_a_car_left_at_a_junction_does_not_stop_the_town(at):
    world, _ = streets()
    world.spawn("car", at=at, yaw=0.5)
    world.configure("vehicle.traffic", {"cars": 20})
    _, least_m = flow(world, 2)
    assert least_m > 50


def test_a_driver_yields_to_a_car_that_cuts_across():
    world, traffic = streets()
    car, drive, crashes = cruiser(world), world.service("vehicle.drive"), heard(world, "vehicle.collided")
    assert until(world, lambda: z_of(world, car) > -62, 10)
    world.spawn("car", at=(-14, z_of(world, car) + 22), yaw=math.pi / 2, velocity=(6, 0, 0))
    assert until(world, lambda: drive.speed(car) < 6, 2)
    assert until(world, lambda: z_of(world, car) > -20, 10)
    assert not crashes
    assert traffic.cars() == [car]


def test_a_closed_barrier_holds_traffic_until_it_opens():
    world, traffic = streets()
    roads, car = world.service("world.roads"), cruiser(world)
    roads.set_barrier("gate", (0, -40))
    world.step(15 * 60)
    assert traffic.state(car).waiting == "barrier"
    assert -51 < z_of(world, car) < -47
    roads.set_barrier("gate", (0, -40), closed=False)
    assert until(world, lambda: z_of(world, car) > -30, 8)


def test_traffic_waits_for_trains_at_level_crossings():
    crossings = [{"id": f"at{x}", "at": [x, 50]} for x in (-100, 0, 100)]
    points = [[-300, 50], [300, 50], [300, 300], [-300, 300], [-300, 50]]
    world = crumple.World(
        {
            "world.roads": {"grid": {"columns": 3, "rows": 3}},
            "vehicle.traffic": {"cars": 30},
            "vehicle.rail": {},
        },
        collections={
            "tracks": [{"id": "ring", "points": points, "loop": True, "radius": 60, "crossings": crossings}]
        },
    )
    traffic, crashes, waits = world.service("vehicle.traffic"), heard(world, "vehicle.collided"), set()
    train = world.spawn("train", at=(-200, 300), yaw=-math.pi / 2, wagons=3)
    world.service("vehicle.tasks").go_to(train, (220, 50))
    for _ in range(90):
        world.step(60)
        waits |= {traffic.state(car).waiting for car in traffic.cars()}
    assert world.motion(train).position[0] > 150
    assert "barrier" in waits
    assert not crashes
    world.remove("vehicle.rail")
    world.step(60)
    assert not world.service("world.roads").barriers()


def test_a_car_that_is_sent_arrives_by_road():
    world, traffic = streets(30, across=9)
    car, strayed = world.spawn("car", at=(-380, -405), yaw=math.pi / 2), []
    done = heard(world, "task.completed")
    traffic.send(car, (350, 408))
    assert until(world, lambda: strayed.append(off_lane(world, car)) or done, 240)
    assert math.dist(world.motion(car).position[::2], (350, 408)) < 4.1
    assert max(strayed) < 9
    assert traffic.state(car) is None


def test_a_place_that_no_road_reaches_fails_the_goal_and_is_named():
    world, traffic = streets(1)
    failures = heard(world, "task.failed")
    traffic.send(traffic.cars()[0], (900, 900))
    world.step(30)
    assert [(failure.reason, failure.place) for failure in failures] == [("unreachable", (900, 900))]
    with pytest.raises(crumple.CrumpleError, match="junction 'nowhere'"):
        traffic.send(failures[0].entity, "nowhere")


@pytest.mark.parametrize(("at", "yaw"), [((-7, -60), 1.5), ((LANE_X, -60), 3.0), ((-40, -50), 0.0)])
def test_a_shoved_car_finds_the_road_again(at, yaw):
    world, traffic = streets()
    car = cruiser(world)
    world.step(180)
    drive = world.service("vehicle.drive")
    drive.teleport(car, (at[0], 0, at[1]), yaw)
    assert until(world, lambda: drive.speed(car) > 8 and off_lane(world, car) < 0.4, 40)
    assert traffic.cars() == [car]


def test_a_damaged_car_limps_then_pulls_over_and_goes_on_once_repaired():
    world, traffic = streets(kits={"vehicle.components": {}})
    car, drive, damage = cruiser(world), world.service("vehicle.drive"), world.service("vehicle.damage")
    world.service("vehicle.components").burst(car, 2)
    world.step(5 * 60)
    assert 3 < drive.speed(car) < 8.2
    damage.damage(car, 0.68 * damage.max_health(car))
    world.step(10 * 60)
    assert drive.speed(car) < 0.1
    assert world.motion(car).position[0] < LANE_X - 1.5
    assert world.service("vehicle.tasks").goal(car).kind == "park"
    damage.repair(car)
    assert traffic.cars() == [car]
    assert until(world, lambda: drive.speed(car) > 4, 10)


@pytest.mark.parametrize(
    ("rule", "x", "hurt", "taken"),
    [
        ("auto", LANE_X, 0, False),
        ("auto", -8, 0, False),
        ("always", -8, 0, True),
        ("never", LANE_X, 0, False),
        ("always", LANE_X, 0.7, False),
    ],
)
def test_traffic_takes_over_a_car_that_a_player_leaves(rule, x, hurt, taken):
    world, traffic = streets(takeOver=rule)
    car, drive, damage = (
        world.spawn("car", at=(x, -80)),
        world.service("vehicle.drive"),
        world.service("vehicle.damage"),
    )
    drive.set_driver(car, world.spawn("player"))
    damage.damage(car, hurt * damage.max_health(car))
    drive.set_driver(car, None)
    world.step(8 * 60)
    assert (car in traffic.cars(), drive.speed(car) > 2) == (taken, taken)


def test_a_player_takes_a_car_out_of_traffic():
    world, traffic = streets(3)
    car, drive = traffic.cars()[0], world.service("vehicle.drive")
    drive.set_driver(car, world.spawn("player"))
    world.step(60)
    assert (drive.source(car), traffic.state(car)) == ("player", None)


def test_distant_traffic_keeps_moving_and_comes_back_in_lane():
    world, traffic = streets(100, across=5, kits={"world.streaming": {"radius": 400}})
    streaming, cars, crashes = (
        world.service("world.streaming"),
        traffic.cars(),
        heard(world, "vehicle.collided"),
    )
    streaming.set_point("eye", (5000, 0))
    before = world.motions(cars).position
    world.step(60 * 60)
    assert not streaming.near()
    assert np.median(np.linalg.norm(world.motions(cars).position - before, axis=1)) > 80
    streaming.set_point("eye", (0, 0))
    world.step(30)
    assert len(streaming.near()) == 100
    assert all(off_lane(world, car) < 0.6 for car in cars if not traffic.state(car).in_junction)
    world.step(10 * 60)
    assert not crashes


def test_traffic_is_exact_through_save_clone_and_reset(tmp_path):
    world, traffic = streets(30)
    fresh = world.digest()
    traffic.send(traffic.cars()[0], "2_2")
    world.step(601)
    world.save(tmp_path / "town.save")
    twins = [world.clone(), crumple.World.load(tmp_path / "town.save")]
    for each in (world, *twins):
        each.step(600)
    assert [twin.digest() for twin in twins] == [world.digest()] * 2
    world.reset(seed=1)
    assert world.digest() == fresh


def test_the_number_of_cars_can_change_but_must_fit():
    world = crumple.World({"world.roads": {"grid": {}}, "vehicle.traffic": {"cars": 12}})
    for cars in (30, 5):
        world.configure("vehicle.traffic", {"cars": cars})
        assert len(world.service("vehicle.drive").vehicles()) == cars
    with pytest.raises(crumple.CrumpleError, match="have room for 240"):
        world.configure("vehicle.traffic", {"cars": 241})
    world.remove("vehicle.traffic")
    assert not world.service("vehicle.drive").vehicles()


def test_traffic_leaves_room_for_the_games_own_cars():
    world = crumple.World(
        {"world.roads": {"grid": {"columns": 3, "rows": 3}}, "vehicle.traffic": {"cars": 20}}
    )
    world.spawn("car", at=(500, 500))
    assert len(world.entities(kind="car")) == 21
