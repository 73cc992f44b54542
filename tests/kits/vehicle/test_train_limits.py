"""What a train's driver is told of its speed, and putting a whole train back after a crash."""

import pytest

import crumple
from crumple.core.errors import Refused

BEND = {"id": "bend", "points": [[0, -1200], [0, 300], [700, 300]], "buffers": True, "radius": 100}
KITS = ["vehicle.rail", "vehicle.damage", "vehicle.components", "vehicle.driveable"]


def railway():
    return crumple.World(KITS, collections={"tracks": [BEND | {"speedLimit": 35}]}, hz=30)


def test_a_driver_who_brakes_at_the_warning_rounds_the_bend_and_stays_on_at_the_buffers():
    world = railway()
    train = world.spawn("train", at=(0, -900), wagons=3, speed=30)
    drive, derailed, limits = world.service("vehicle.drive"), [], []
    world.on("rail.derailed", derailed.append)
    for _ in range(700):
        limits.append(world.var("rail.permittedSpeed", train))
        warned = world.var("rail.overspeed", train) or limits[-1] < 10
        drive.drive(train, throttle=0 if warned else 1, brake=1 if warned else 0)
        world.step(8)
    assert not derailed
    assert limits[0] == pytest.approx(126)
    assert any(limit == pytest.approx(0.92 * 20 * 3.6, abs=1.5) for limit in limits)
    assert world.motion(train).position[0] > 650


def test_a_bent_bogie_on_a_wagon_lowers_the_limit_in_a_bend():
    world = railway()
    train = world.spawn("train", at=(0, 200), wagons=1)
    world.step()
    sound = world.var("rail.permittedSpeed", train)
    world.service("vehicle.components").inject(world.entities(kind="wagon")[0], "bogie_f", "bent")
    assert world.var("rail.permittedSpeed", train) < 0.85 * sound


def crashed():
    world = railway()
    train = world.spawn("train", at=(0, 100), wagons=4, speed=40)
    trains = world.service("vehicle.trains")
    formation = trains.consist(train)
    world.step(20 * world.hz)
    world.service("vehicle.components").inject(formation[2], "coupler_r", "broken")
    world.service("vehicle.drive").teleport(formation[4], (60, 0))
    assert trains.state(train).derailed
    assert trains.consist(train) != formation
    return world, train, formation


def test_recovery_brings_back_every_wagon_coupled_and_on_the_rails_even_from_a_save(tmp_path):
    world, train, formation = crashed()
    world.save(tmp_path / "crash.save")
    world = crumple.World.load(tmp_path / "crash.save")
    drive, trains = world.service("vehicle.drive"), world.service("vehicle.trains")
    world.service("vehicle.damage").renew(train)
    drive.recover(train, (40, -500), 0)
    drive.drive(train, throttle=1)
    world.step(15 * world.hz)
    assert trains.consist(train) == formation
    for one in formation:
        assert trains.state(one).derailed is None
        assert trains.state(one).speed > 5
        assert not world.service("vehicle.damage").destroyed(one)


def test_recovery_leaves_a_wagon_that_was_uncoupled_on_purpose_and_keeps_clear_of_a_car():
    world = railway()
    train = world.spawn("train", at=(0, 0), wagons=2)
    trains = world.service("vehicle.trains")
    _, first, last = trains.consist(train)
    trains.uncouple(first)
    car, before = world.spawn("car", at=(0, -515)), trains.state(last).mark
    world.service("vehicle.drive").recover(train, (0, -500), 0)
    world.step(world.hz)
    assert trains.consist(train) == [train, first]
    assert trains.state(last).mark == pytest.approx(before)
    assert world.motion(car).position[::2] == pytest.approx((0, -515), abs=0.05)


def test_a_recovery_with_no_room_is_refused_and_changes_nothing():
    track = {"id": "stub", "points": [[0, 0], [0, 60]], "buffers": True}
    world = crumple.World(KITS, collections={"tracks": [track]})
    train = world.spawn("train", wagons=2)
    world.service("vehicle.drive").teleport(train, (50, 0))
    world.spawn("car", at=(0, 45))
    before = world.digest()
    with pytest.raises(Refused, match="no room"):
        world.service("vehicle.drive").recover(train, (0, 30))
    assert world.digest() == before
