"""A replay over a real server, and on the command line."""

import json
import signal
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest
from scenes import car_world
from serving import Client, showing

from crumple import Drive, World
from crumple.frontends.replay import Recorder, Replay, verify
from crumple.frontends.replay.session import ReplaySession
from crumple.frontends.wire.messages import Pace, Pause, Seek

CRUMPLE = (sys.executable, "-m", "crumple")


@pytest.fixture(scope="module")
def crash(tmp_path_factory):
    """Five seconds in which two cars meet head on."""
    path, world = tmp_path_factory.mktemp("replays") / "crash.replay", car_world()
    cars = world.spawn("car", at=(0, -8)), world.spawn("car", at=(0, 8), yaw=np.pi)
    with Recorder(world, path):
        world.service(Drive).drive_many(cars, throttle=1)
        world.step(300)
    return path


def seek(client, tick, lands=None):
    client.send("seek", tick=tick)
    wanted = tick if lands is None else lands
    update = client.next("frame", lambda update: update["frame"]["tick"] == wanted and update["frame"]["key"])
    return update["frame"]


def test_the_host_scrubs_back_and_forth_and_guests_follow(crash):
    with showing(ReplaySession(Replay(crash))) as server:
        host, guest = server.join(), server.join(guest=True)
        assert (host.latest["welcome"]["mode"], host.status["span"]) == ("replay", [0, 300])
        host.send("pause", paused=True)
        after = seek(host, 251, lands=250)
        assert all(car["dents"] and car["health"] < 100 for car in after["conditions"])
        guest.next("frame", lambda update: update["frame"]["tick"] == 250)
        before = seek(host, 10)
        assert not any(car["dents"] for car in before["conditions"])
        assert before["jumped"] == [car["id"] for car in before["vehicles"]]
        guest.send("seek", tick=0)
        assert guest.next("error")["code"] == "forbidden"
        host.send("configure", kit="vehicle.damage", settings={})
        assert "this is a replay" in host.next("error")["message"]
        seek(host, 10**30, lands=300)
        host.send("pause", paused=False)
        host.next("frame", lambda update: 0 < update["frame"]["tick"] < 300)


@pytest.mark.parametrize("speed", [0.25, 1, 8])
def test_at_any_pace_each_effect_is_shown_once_and_it_pauses_at_the_end(crash, speed):
    show, effects, steps = ReplaySession(Replay(crash)), [], 0
    show.handle(None, Pace(type="pace", speed=speed))
    while not show.paused:
        show.step()
        effects += show.frame().effects
        steps += 1
    assert steps == np.ceil(300 / speed)
    assert effects == [effect for frame in Replay(crash).frames() for effect in frame.effects] != []
    assert show.key_frame() == Replay(crash).key_frame(300)


def test_scrubbing_past_a_crash_does_not_sound_it(crash):
    show = ReplaySession(Replay(crash))
    show.handle(None, Pause(type="pause", paused=True))
    for tick in range(0, 300, 2):
        show.handle(None, Seek(type="seek", tick=tick))
        assert show.frame().effects == []


def test_a_run_is_recorded_and_verified(cli):
    plain = cli("run", "sumo", "--seconds", "5", "--json")
    recorded = cli("run", "sumo", "--seconds", "5", "--json", "--record", "sumo.replay")
    assert json.loads(recorded.out) == json.loads(plain.out)
    checked = cli("replay", "sumo.replay", "--verify")
    assert (checked.status, checked.out) == (0, "Verified: all 300 ticks (5.0 s) are as recorded.\n")
    assert "is a replay, not a save" in cli("run", "sumo.replay").err


def test_a_difference_fails_the_command_and_names_the_tick(cli):
    world = car_world()
    car = world.spawn("car")
    with Recorder(world, "odd.replay"):
        world.step(29)
        world.service(Drive)._table[car].tank.units = 1
        world.step(10)
    checked = cli("replay", "odd.replay", "--verify")
    assert checked.status == 1
    assert checked.out.startswith("Tick 30 (0.50 s) is the first that differs: the state of vehicle.core")
    as_json = cli("replay", "odd.replay", "--verify", "--json")
    assert (as_json.status, json.loads(as_json.out)["difference"]["tick"]) == (1, 30)


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (("run", "derby", "--record", "nowhere/match.replay"), "Cannot write"),
        (("run", "derby", "--record", "both", "--save", "both"), "it is the save"),
        (("run", "game.crumple", "--record", "game.crumple"), "it is the save"),
        (("replay", "game.crumple"), "is a save, not a replay"),
        (("replay", "missing.replay", "--verify"), "Cannot read"),
        (("replay", "game.crumple", "--json"), "result of --verify"),
    ],
)
def test_mistakes_are_refused_before_any_work(cli, words, complaint):
    World().save("game.crumple")
    done = cli(*words)
    assert (done.status, complaint in done.err) == (1, True), done.err


@pytest.mark.skipif(sys.platform == "win32", reason="Needs POSIX signals")
def test_ctrl_c_stops_a_run_and_keeps_its_replay(cli, monkeypatch):
    step = World.step

    def step_and_press(world):
        step(world)
        if world.tick == 45:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(World, "step", step_and_press)
    done = cli("run", "derby", "--record", "cut.replay")
    assert (done.status, "Recorded to cut.replay." in done.err) == (130, True)
    assert (Replay("cut.replay").span, verify("cut.replay").same) == ((0, 45), True)


def test_the_command_serves_a_replay(crash):
    command = [*CRUMPLE, "replay", str(crash), "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            url, token = process.stdout.readline().strip().split("/#token=")
            with closing(Client(url)) as client:
                assert len(seek(client.hello(token), 200)["vehicles"]) == 2
        finally:
            process.terminate()
