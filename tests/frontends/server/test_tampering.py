import pytest
from scenes import run
from serving import serving

from crumple import World
from crumple.frontends.replay import Recorder, verify
from crumple.frontends.server.live import LiveGame
from crumple.frontends.server.session import Viewer
from crumple.frontends.wire.messages import Input, Tamper
from crumple.kits.vehicle.core import Drive


def faults(report):
    return {part["name"]: part["state"] for part in report["parts"] if part["state"] != "sound"}


def test_the_host_breaks_and_repairs_parts_and_sees_them_listed():
    with serving("proving_ground") as server:
        host = server.join()
        car = host.status["vehicle"]
        host.send("inspect", entity=car)
        host.send("tamper", entity=car, action="break", part="wheel_rl", state="rim")
        host.send("tamper", entity=car, action="break", part="bonnet")
        host.next("inspection", lambda report: faults(report) == {"wheel_rl": "rim", "bonnet": "detached"})
        host.send("tamper", entity=car, action="repair", part="bonnet")
        host.next("inspection", lambda report: faults(report) == {"wheel_rl": "rim"})
        host.send("tamper", entity=car, action="repair")
        report = host.next("inspection", lambda report: not faults(report))
        assert report["driverModes"] == ["hold", "brake", "swerve", "exit"]


def test_a_guest_or_a_mistake_changes_nothing():
    with serving("proving_ground") as server:
        host, guest = server.join(), server.join(guest=True)
        car = host.status["vehicle"]
        guest.send("tamper", entity=car, action="break", part="engine")
        assert guest.next("error")["code"] == "forbidden"
        for fields, complaint in [
            ({"part": "wheel_xx"}, "Unknown part"),
            ({"part": "engine", "state": "flat"}, "damaged"),
            ({}, "name its part"),
            ({"part": "engine", "entity": "e9999"}, "e9999"),
        ]:
            host.send("tamper", **{"entity": car, "action": "break"} | fields)
            assert complaint in host.next("error")["message"]
        assert server.call(lambda world: world.service("vehicle.components").faults(car)) == {}
        host.send("tamper", entity=car, action="fail_driver", mode="nap")
        assert host.next("error")["code"] == "malformed"


@pytest.mark.parametrize("mode", ["hold", "brake", "swerve", "exit"])
def test_a_failed_player_is_ignored_until_control_is_given_back_and_a_replay_agrees(mode, tmp_path):
    world, host = World.from_project("proving_ground"), Viewer(host=True)
    drive = world.service(Drive)

    def play(seconds):
        for _ in range(seconds * world.hz):
            game.step()

    with Recorder(world, tmp_path / "run.replay"), LiveGame(world) as game:
        game.join(host)
        car = game.status(host).vehicle
        game.handle(host, Tamper(type="tamper", entity=car, action="break", part="wheel_fl"))
        game.handle(host, Tamper(type="tamper", entity=car, action="fail_driver", mode=mode))
        game.handle(host, Input(type="input", actions={"vehicle.throttle": 1}))
        play(4)
        assert drive.speed(car) < 0.5
        assert drive.source(car) != "player"
        assert drive.has_player(car) == (mode != "exit")
        game.handle(host, Tamper(type="tamper", entity=car, action="give_back"))
        play(1)
        assert (drive.source(car), drive.speed(car) > 3) == ("player", True)
    assert verify(tmp_path / "run.replay").same


def test_a_bot_is_given_control_back():
    world, host = World.from_project("derby", config={"match.knockout": {"countdown": 0}}), Viewer(host=True)
    bot = world.service(Drive).vehicles()[1]
    with LiveGame(world) as game:
        for action, source in [("fail_driver", False), ("give_back", True)]:
            game.handle(host, Tamper(type="tamper", entity=bot, action=action))
            run(world, 0.5)
            assert (world.service(Drive).source(bot) == "ai") == source
