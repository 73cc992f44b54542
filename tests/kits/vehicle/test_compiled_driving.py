"""Goals, traffic and a car's recovery run without Python. Laws and pilots in Python run beside them."""

import sys

import pytest
from scenes import heard

import crumple
from crumple.kits.vehicle.recovery import Manoeuvre, ReactionExit, RecoveryLaw
from crumple.kits.vehicle.tasks import Pilot

KITS = ["vehicle.driveable", "vehicle.components", "vehicle.tasks", "vehicle.recovery"]


def kit_functions_called(world, ticks):
    called = set()

    def note(frame, event, _):
        if event == "call" and frame.f_globals.get("__name__", "").startswith("crumple.kits."):
            called.add(frame.f_code.co_qualname)

    sys.setprofile(note)
    try:
        world.step(ticks)
    finally:
        sys.setprofile(None)
    return called


def test_a_burst_a_jump_a_failed_driver_and_their_goals_call_no_python():
    world = crumple.World(KITS)
    recovery, tasks = world.service("vehicle.recovery"), world.service("vehicle.tasks")
    burst, failed = (world.spawn("car", at=(x, 0), velocity=(0, 0, 15)) for x in (0, 50))
    jumper = world.spawn("car", at=(100, 0), velocity=(0, 4, 15))
    tasks.go_to(burst, (0, 900))
    world.service("vehicle.components").burst(burst, 0)
    recovery.fail_driver(failed)
    world.step(5)
    assert recovery.status(jumper) is None
    assert kit_functions_called(world, 300) == set()
    assert [recovery.status(car).status for car in (burst, failed, jumper)] == [
        "succeeded",
        "failed",
        "succeeded",
    ]


def test_traffic_calls_no_python():
    world = crumple.World({"world.roads": {"grid": {}}, "vehicle.traffic": {"cars": 12}})
    world.step(5)
    assert kit_functions_called(world, 240) == set()
    assert max(world.service(crumple.Drive).speed(car) for car in world.entities(kind="car")) > 3


class Count(Manoeuvre):
    source = "post_failure"

    def limit_s(self, settings):
        return 10

    def command(self, entity, reaction, seconds, settings):
        reaction.memory["ticks"] = reaction.memory.get("ticks", 0) + 1
        return {"steer": reaction.memory["ticks"] / 10}

    def exit(self, entity, reaction, seconds):
        return ReactionExit("failure", "counted") if reaction.memory.get("ticks") == 8 else None


class CountingLaw(RecoveryLaw):
    type_name, manoeuvres = "car", {"driver_failure": Count()}


class Custom(crumple.Kit):
    id = "a.custom"

    def wire(self):
        self.ctx.contribute(RecoveryLaw, CountingLaw())
        self.ctx.contribute(Pilot, Pilot("car by luck", lambda entity: 0, self.steer))

    def steer(self, nav_targets, number):
        nav_targets["throttle"][nav_targets["pilot"] == number] = 7


def test_a_python_manoeuvre_keeps_its_memory_through_a_save(tmp_path):
    world = crumple.World([Custom, *KITS])
    car = world.spawn("car")
    world.service("vehicle.recovery").fail_driver(car)
    world.step(3)
    world.save(tmp_path / "counting.crumple")
    loaded = crumple.World.load(tmp_path / "counting.crumple", kits=[Custom])
    ended = heard(loaded, "vehicle.reaction.ended")
    loaded.step()
    assert loaded.service(crumple.Drive).state(car).steer == 0.4
    loaded.step(5)
    assert [(one.exit, one.reason) for one in ended] == [("failure", "counted")]


def test_a_python_pilot_s_bad_control_is_named():
    world = crumple.World([Custom, *KITS])
    world.service("vehicle.tasks").go_to(world.spawn("car"), (0, 100), by="luck")
    with pytest.raises(crumple.CrumpleError, match="throttle for e1"):
        world.step()
