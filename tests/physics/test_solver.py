"""What the hand-over to Rapier must keep true, and what it may cost."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np
import pytest
from scenes import car_world, heard, run

import crumple

SAMPLES = Path(__file__).parents[1] / "samples"
HEAP = """
import os, sys, crumple

def heap(side):
    world = crumple.World()
    for index in range(side * side):
        world.spawn("prop", at=(index % side, 0.2 + index % 3, index // side))
    return world

def digests():
    worlds = [heap(side) for side in (1, 12, 20, 4)]
    for _ in range(30):
        for world in worlds:
            world.step()
    return [world.digest() for world in worlds]
"""


def python(script):
    done = subprocess.run(
        [sys.executable, "-c", HEAP + textwrap.dedent(script)], capture_output=True, text=True, timeout=240
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.split()


def states(world, entities):
    return {world.explain(entity)["physics"]["state"] for entity in entities}


def cache_size(world):
    return len(world.snapshot().caches["physics.rapier"])


@pytest.mark.skipif(not Path("/proc/self/task").is_dir(), reason="counts threads as Linux lists them")
def test_worlds_start_no_thread_and_leave_the_environment_alone():
    script = """
        given, worlds = os.getenv("RAYON_NUM_THREADS"), [heap(2) for _ in range(20)]
        worlds[0].step(20)
        before = len(os.listdir("/proc/self/task"))
        for world in worlds:
            world.step(20)
        print(len(os.listdir("/proc/self/task")) - before, os.getenv("RAYON_NUM_THREADS") == given)
        print(sys.modules["rapier3d"].PhysicsWorld().num_threads)
    """
    assert python(script) == ["0", "True", "1"]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_forked_child_and_its_own_child_make_large_steps_with_the_same_result():
    script = """
        import signal
        expected, inherited = digests(), heap(12)
        inherited.step(20)
        for generation in range(2):
            if os.fork():
                os._exit(os.waitstatus_to_exitcode(os.wait()[1]) != 0)
            signal.alarm(100)
            inherited.step(5)
            print(digests() == expected, flush=True)
    """
    assert python(script) == ["True", "True"]


def test_the_saved_state_does_not_grow_with_every_body_that_ever_touched():
    world = crumple.World()
    crates, sizes = [world.spawn("prop", at=(3 * index, 0, 0)) for index in range(4)], []
    for _ in range(1000):
        for index, crate in enumerate(crates):
            world.service("physics.bodies").place(crate, (3 * index, 0, 0))
        world.step()
        sizes.append(cache_size(world))
    assert max(sizes[500:]) < 1.1 * max(sizes[:200]) < 50_000


def test_a_crowd_that_has_come_to_rest_leaves_the_solver():
    world = crumple.World()
    for index in range(400):
        world.spawn("prop", at=(index % 20 * 2, 0, index // 20 * 2))
    world.step()
    busy = cache_size(world)
    run(world, 1)
    assert cache_size(world) < busy / 100


def test_a_snapshot_of_any_tick_has_the_same_future():
    world = car_world({"health": 1000})
    world.spawn("wall", at=(0, 0, 6), size=(40, 3, 1))
    for index in range(6):
        world.spawn("prop", at=(10 + 2 * index, 0, 0))
    world.spawn("car", at=(0, 0, -3), velocity=(0, 0, 12))
    far = world.spawn("car", at=(5000, 0, 0), velocity=(0, 0, 8))
    world.spawn("car", at=(5000, 0, 9))
    world.service(crumple.Drive).drive_many(["e8", far], throttle=np.ones(2))
    marks = []
    for _ in range(120):
        marks.append(world.snapshot())
        world.step()
    world.step(30)
    future = world.digest()
    for mark in marks:
        world.restore(mark)
        world.restore(world.snapshot())
        world.step(150 - mark.tick)
        assert world.digest() == future


@pytest.mark.parametrize("offset", range(8))
def test_a_car_that_is_being_pushed_does_not_sink_into_a_wall(offset):
    world = car_world({"health": 1000})
    world.service(crumple.Drive).drive(world.spawn("car", velocity=(0, 0, 25)), throttle=1)
    pushed = world.spawn("car", at=(0, 0, 4.2), velocity=(0, 0, 25))
    face = 10 + 0.05 * offset
    world.spawn("wall", at=(0, 0, face + 0.5), size=(20, 3, 1))
    for _ in range(20):
        world.step()
        assert world.motion(pushed).position[2] + 2.1 < face + 0.02


def test_every_impact_of_a_brawl_is_recorded():
    world = crumple.World({"world.arena": {"radius": 14}, "vehicle.driveable": {}})
    cars = [
        world.spawn("car", at=(8 * np.sin(turn), 8 * np.cos(turn)), yaw=turn) for turn in np.arange(8) * 0.78
    ]
    contacts, random, count = world.service(crumple.Contacts), np.random.default_rng(0), 0
    for tick in range(900):
        if tick % 60 == 0:
            throttle, steer = random.choice([-1.0, 1.0], 8), random.uniform(-1, 1, 8)
            world.service(crumple.Drive).drive_many(cars, throttle=throttle, steer=steer)
        world.step()
        hits = [contact for car in cars for contact in contacts.of(car) if contact.closing_speed >= 2]
        assert all(hit in contacts.impacts() for hit in hits)
        count += len(hits)
    assert count > 30


def test_a_motionless_heap_of_cars_sleeps_until_one_is_hit():
    world = car_world({"health": 1000}, maxVehicles=16)
    cars = [world.spawn("car", at=(1.8 * (index % 3), 0, 4.2 * (index // 3))) for index in range(9)]
    heap = [*cars, world.spawn("car", at=(1, 1.6, 3), yaw=0.5), world.spawn("prop", at=(3.6, 1.6, 8.4))]
    run(world, 8)
    assert states(world, heap) == {"asleep"}
    crashes = heard(world, "vehicle.collided")
    world.spawn("car", at=(0, 0, -6), velocity=(0, 0, 20))
    run(world, 1)
    assert crashes[0].speed == pytest.approx(20, rel=0.02)
    assert world.motion(cars[6]).position[2] > 8.6


def test_a_car_sleeps_on_its_roof_and_can_still_be_rocked_back():
    world = car_world()
    car = world.spawn("car")
    world.service("physics.bodies").place(car, (0, 1.5, 0), (0, 0, 1, 0))
    run(world, 3)
    assert states(world, [car]) == {"asleep"}
    world.service(crumple.Drive).drive(car, steer=1)
    run(world, 3)
    assert world.service("physics.bodies").table[car].up[1] > 0.9


@pytest.mark.parametrize("how", ["despawn", "place", "freeze"])
def test_a_body_that_goes_wakes_what_stood_on_it_and_nothing_far_away(how):
    world = crumple.World()
    under, over, far = (world.spawn("prop", at=at) for at in [(0, 0, 0), (0, 1, 0), (30, 0, 0)])
    run(world, 3)
    bodies = world.service("physics.bodies")
    {
        "despawn": world.despawn,
        "place": lambda crate: bodies.place(crate, (9, 0, 0)),
        "freeze": bodies.freeze,
    }[how](under)
    world.step()
    assert states(world, [far]) == {"asleep"}
    run(world, 2)
    assert world.motion(over).position[1] == pytest.approx(0, abs=0.02)


def test_a_crate_that_a_crash_sends_flying_stays_on_its_side_of_a_thin_wall():
    world = car_world({"health": 1000})
    crate = world.spawn("prop", at=(0, 0, 10), size=(0.6, 0.8, 0.6), mass=10)
    world.spawn("wall", at=(0, 0, 10.6), size=(20, 3, 0.05))
    run(world, 1)
    world.spawn("car", at=(0, 0, 7.4), velocity=(0, 0, 60))
    world.step()
    assert 10 < world.motion(crate).position[2] < 10.6


def test_a_step_that_is_interrupted_leaves_the_world_sound(monkeypatch):
    from crumple.physics.rapier.solver import Solver

    def interrupt(*arguments):
        raise KeyboardInterrupt

    world = crumple.World()
    crates = [world.spawn("prop", at=(3 * index, 0, 0)) for index in range(2)]
    world.step()
    crates.append(world.spawn("prop", at=(6, 0, 0)))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):  # noqa: PT012
        patch.setattr(Solver, "_add", interrupt)
        world.step()
    run(world, 1)
    assert world.motions(crates).position == pytest.approx(
        np.array([[0, 0, 0], [3, 0, 0], [6, 0, 0]]), abs=0.01
    )


def test_no_crash_or_query_compiles_a_kernel_after_the_first_tick():
    script = """
        from crumple.core import binding
        world, bodies = (world := crumple.World()), world.service("physics.bodies")
        world.step()
        linked = binding._entry.cache_info().misses
        crate = world.spawn("prop", at=(0, 0.1, 0), velocity=(0, -5, 0))
        world.step(5)
        world.raycast((0, 5, 0), (0, -1, 0), 9), world.overlap((0, 0, 0), 1), world.explain(crate)
        bodies.ground_at(0, 0), bodies.penetrating_body(crate, 0.1)
        print(binding._entry.cache_info().misses - linked)
    """
    assert python(script) == ["0"]


def test_a_format_1_save_in_mid_crash_keeps_its_contacts_and_its_rebound():
    world = crumple.World.load(SAMPLES / "impact-1.crumple")
    contacts = world.service(crumple.Contacts)
    (plank,), (wall,) = contacts.of("e1"), contacts.of("e2")
    assert (plank.other, plank.material, plank.consumed, wall.consumed) == ("e2", "wood", False, True)
    assert (plank.closing_speed, plank.impulse) == pytest.approx((63.2947, 1248.9346))
    world.step()
    assert not contacts.of("e1")[0].new
    # Without the rebound that it was still owed, it would go on toward the wall far faster.
    assert world.motion("e1").velocity == pytest.approx([-3.30, -0.57, 2.95], abs=0.3)
