import numpy as np
import pytest
from scenes import run, speed

import crumple

KITS = ["vehicle.driveable", "vehicle.damage", "vehicle.components"]


def parked(slope=0.0, **held):
    world = crumple.World({kit: {} for kit in KITS} | {"world.ground": {"slope": [0, slope]}})
    car = world.spawn("car")
    world.service(crumple.Drive).drive(car, **held)
    run(world, 5)
    assert is_asleep(world, car)
    return world, car


def is_asleep(world, car):
    return world.explain(car)["physics"]["state"] == "asleep"


def test_a_parked_car_sleeps_on_its_wheels_and_pulls_away_at_once():
    world, car = parked()
    assert all(wheel.contact and wheel.load > 0 for wheel in world.service("vehicle.car").wheels(car))
    world.service(crumple.Drive).drive(car, throttle=1)
    world.step()
    assert speed(world, car) > 0.1


@pytest.mark.parametrize("control", ["brake", "handbrake"])
def test_it_rolls_down_a_hill_when_it_is_let_go(control):
    world, car = parked(0.15, **{control: True if control == "handbrake" else 1})
    world.service(crumple.Drive).drive(car, brake=0, handbrake=False)
    run(world, 2)
    assert world.motion(car).velocity[2] < -2


def test_it_sinks_onto_a_tyre_that_bursts_and_sleeps_again():
    world, car = parked()
    world.service("vehicle.components").burst(car, 0)
    run(world, 6)
    assert world.motion(car).position[1] < -0.01
    assert is_asleep(world, car)


def test_its_wheels_turn_with_the_steering():
    world, car = parked()
    world.service(crumple.Drive).drive(car, steer=1)
    run(world, 0.5)
    assert world.service("vehicle.car").wheels(car)[0].steer > 0.5


def test_a_crash_costs_it_what_it_would_cost_it_awake():
    def struck(wait_s):
        world = crumple.World(KITS)
        car = world.spawn("car")
        run(world, wait_s)
        world.spawn("car", at=(0.5, -8), velocity=(0, 0, 20))
        run(world, 1)
        return np.array([world.var("vehicle.health", car), *world.motion(car).position])

    assert struck(5) == pytest.approx(struck(0), abs=0.02)


def test_it_falls_when_what_it_stands_on_is_taken_away():
    world = crumple.World(KITS)
    deck = world.spawn("wall", size=(10, 2, 10))
    car = world.spawn("car", at=(0, 2, 0))
    run(world, 5)
    assert is_asleep(world, car)
    world.despawn(deck)
    run(world, 3)
    assert world.motion(car).position[1] < 0.1
