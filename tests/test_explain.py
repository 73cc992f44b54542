"""`world.explain` as a person reads it, and the names that parts go by."""

import pytest

import crumple
from crumple.kits.vehicle.components import fault_label, part_label
from crumple.kits.vehicle.driveable import CAR_NODES

KITS = {"vehicle.damage": {}, "vehicle.components": {}}


def test_it_gives_the_state_the_reason_the_history_and_a_remedy():
    world = crumple.World(KITS)
    car, health = world.spawn("car"), world.service("vehicle.damage")
    world.step(60)
    assert str(world.explain(car)).splitlines() == [
        f"Car {car} has all of its 100 health. It is not moving, because nobody commands it.",
        "What would help: Give it a driver, a goal or a drive command.",
    ]

    for _ in range(12):
        health.damage(car, 0.5, kind="bullet")
    health.damage(car, 2, kind="blast")
    world.service("vehicle.components").inject(car, "wheel_fl", "flat")
    explanation = world.explain(car)
    state, history, advice = str(explanation).splitlines()
    assert "92 of 100 health" in state
    assert "front left tyre flat" in state
    assert history == "What happened: It has lost 6 health to 12 shots and 2 to a blast."
    assert advice.endswith("Repair the front left tyre.")
    assert explanation["damage"]["hits"]["bullet"] == {"count": 12, "lost": 6}
    assert explanation["damage"]["faults"]["wheel_fl"] == "flat"

    health.repair(car)
    assert "What happened" not in str(world.explain(car))


def test_broken_trim_is_summed_up():
    world = crumple.World(KITS)
    car, parts = world.spawn("car"), world.service("vehicle.components")
    for part in ("light_fl", "light_fr", "glass_f", "glass_r", "engine"):
        parts.inject(car, part, "dead" if part == "engine" else "broken")
    assert "Faults: engine dead and damage to 4 panels, windows and lights." in str(world.explain(car))


@pytest.mark.parametrize(
    ("name", "label"),
    [
        ("bumper_f", "front bumper"),
        ("Bumper_R", "rear bumper"),
        ("Bogie_R", "rear bogie"),
        ("coupler_r", "rear coupler"),
        ("Wing_R", "right wing"),
        ("glass_f", "windscreen"),
        ("glass_door_rl", "rear left window"),
        ("Rotor_Tail", "tail rotor"),
        ("hull_bow", "bow"),
        ("crane_arm", "crane arm"),
    ],
)
def test_a_part_is_called_what_people_call_it(name, label):
    assert part_label(name) == label
    assert fault_label(name, "detached") == f"{label} gone"


def test_every_part_of_a_car_has_its_label_generated():
    world = crumple.World(KITS)
    parts = world.service("vehicle.components").parts(world.spawn("car"))
    assert sorted(part.node for part in parts) == sorted(CAR_NODES)
