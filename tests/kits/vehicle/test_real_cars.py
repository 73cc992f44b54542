import runpy
from pathlib import Path

import pytest
from scenes import car_world, heard, run

import crumple
from crumple import CrumpleError

REAL = runpy.run_path(Path(__file__).parents[3] / "benchmarks/real_cars.py")
YAW_RATES = {
    "Ford Escort": (0.1200, 0.2962, 0.1832),
    "BMW 320i": (0.1173, 0.2903, 0.1969),
    "VW Vanagon": (0.1204, 0.2981, 0.1961),
}
"""From the multi-body model of commonroad-vehicle-models 3.0.2."""
EACH_CAR = pytest.mark.parametrize("name", YAW_RATES)


@EACH_CAR
@pytest.mark.parametrize("hz", [30, 60, 120])
def test_it_corners_like_the_multi_body_model(name, hz):
    ours = [REAL["yaw_rates"](REAL["tuning"](name), *bend, hz)[-1] for bend in REAL["BENDS"]]
    assert ours == pytest.approx(YAW_RATES[name], rel=0.03)


@EACH_CAR
def test_it_stands_level_on_its_own_springs_and_brakes_in_a_real_distance(name):
    world, options = car_world(hz=30), REAL["tuning"](name)
    car = world.spawn("car", velocity=(0, 0, 100 / 3.6), **options)
    world.service(crumple.Drive).drive(car, brake=1)
    run(world, 10)
    assert 34 < world.motion(car).position[2] < 60
    assert world.motion(car).rotation == pytest.approx([0, 0, 0, 1], abs=0.003)
    front, _, rear, _ = world.service("vehicle.car").wheels(car)
    assert front.load / (front.load + rear.load) == pytest.approx(options["chassis"]["frontWeight"], abs=0.01)


def test_a_spring_gives_way_by_its_rate():
    """Stronger gravity adds 2,000 N: 550 on each front wheel, and 450 on each rear one."""
    springs = {"frontSpring": 40_000, "rearSpring": 20_000}
    world = car_world(handling="sim", chassis=springs, ground={"gravity": 9.81 + 2000 / 1200})
    car = world.spawn("car")
    run(world, 5)
    front, _, rear, _ = world.service("vehicle.car").wheels(car)
    assert [front.compression, rear.compression] == pytest.approx([550 / 40_000, 450 / 20_000], rel=0.05)


@pytest.mark.parametrize(
    ("chassis", "message"),
    [
        ({"frontSpring": 22}, "frontSpring is 22 N/m, but this car of 1200 kg needs 3,"),
        ({"rearDamper": 90_000}, "rearDamper is 90000 N s/m"),
        ({"rollInertia": 3}, "rollInertia is 3 kg m²"),
    ],
)
def test_a_figure_in_the_wrong_unit_is_refused_wherever_it_is_given(chassis, message):
    world = car_world()
    car, before = world.spawn("car"), world.digest()
    for attempt in (
        lambda: car_world(chassis=chassis),
        lambda: world.spawn("car", at=(9, 0), chassis=chassis),
        lambda: world.service("vehicle.car").tune(car, chassis=chassis),
        lambda: world.configure("vehicle.driveable", {"chassis": chassis}),
    ):
        with pytest.raises(CrumpleError, match=message):
            attempt()
    assert world.digest() == before


@pytest.mark.parametrize(("speed", "hits", "crush_m"), [(15.86, 1, 0.47), (7.93, 1, 0.235), (7.93, 4, 0.47)])
def test_on_the_energy_curve_a_dent_is_as_deep_as_the_barrier_tests_crush(speed, hits, crush_m):
    world = car_world({"curve": "energy"}, handling="sim", mass=1719)
    car = world.spawn("car")
    world.spawn("wall", at=(0, 0, 3), size=(20, 3, 1))
    for _ in range(hits):
        world.service("physics.bodies").place(car, (0, 0, 0), (0, 0, 0, 1), velocity=(0, 0, speed))
        run(world, 0.5)
    (dent,) = world.service(crumple.Health).dents(car)
    assert dent.depth == pytest.approx(crush_m, rel=0.02)


@pytest.mark.parametrize("other", ["wall", "car"])
def test_a_parking_bump_gives_back_more_than_a_crash(other):
    world = car_world(handling="sim")
    crashes = heard(world, "vehicle.collided")
    car = world.spawn("car", velocity=(0, 0, 1.8))
    struck = world.spawn(other, at=(0, 0, 4.3), size=(1.8, 1.1, 4.2))
    while not crashes:
        world.step()
    parting = world.motion(struck).velocity[2] - world.motion(car).velocity[2]
    assert 0.2 < parting / crashes[0].speed < 0.4
