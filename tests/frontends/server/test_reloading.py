"""`crumple play`, while its project is edited."""

import json
import time

import pytest
from serving import interrupt, playing, with_signals

from crumple.frontends.replay import verify

HALF = {"hook": "vehicle.damage", "mul": {"amount": 0.5}}


def text(damage=None, **more):
    kits = {"vehicle.driveable": {}, "vehicle.damage": damage or {}}
    return json.dumps({"name": "Yard", "kits": kits} | more)


def settings(message, kit="vehicle.damage"):
    return next(one["current"] for one in message["kits"] if one["kit"] == kit)


def tick(client):
    return client.next("frame")["frame"]["tick"]


@pytest.fixture
def file(tmp_path):
    file = tmp_path / "crumple.json"
    file.write_text(text({"explosionDamage": 11}))
    return file


@with_signals
def test_saves_reach_the_running_game_and_its_recording_verifies(file):
    replay, mods = file.with_name("game.replay"), file.with_name("mods")
    with playing(file.parent, "--set", "vehicle.damage.health=77", "--record", replay) as (process, host):
        host.send("inspect", entity=host.status["vehicle"])
        host.send("configure", kit="vehicle.damage", settings={"explosionRadius": 3})
        host.next("settings", lambda message: settings(message)["explosionRadius"] == 3)
        scene, before = host.latest["scene"], tick(host)

        draft = file.with_name("draft")
        draft.write_text(text({"collisionScale": 2, "health": 5}, hooks=[HALF]))
        draft.replace(file)
        now = settings(host.next("settings", lambda message: settings(message)["collisionScale"] == 2))
        assert (now["health"], now["explosionRadius"], now["explosionDamage"] == 11) == (77, 3, False)
        assert tick(host) > before
        assert host.latest["scene"] is scene

        file.write_text(text({"colisionScale": 3}))
        assert "collisionScale" in host.next("status", lambda status: status.get("problem"))["problem"]

        whole = text(scene=[{"kind": "wall", "at": [0, 30]}], name="Walled yard")
        with file.open("w") as slowly:
            slowly.write(whole[:20])
            slowly.flush()
            time.sleep(0.5)
            slowly.write(whole[20:])
        host.next("scene", lambda message: message["scene"]["name"] == "Walled yard")
        assert settings(host.next("settings"))["health"] == 77
        assert host.status["vehicle"]
        assert not host.status.get("problem")

        mods.mkdir()
        (mods / "hard.json").write_text("{")
        assert "hard.json" in host.next("status", lambda status: status.get("problem"))["problem"]
        (mods / "hard.json").write_text(
            json.dumps(
                {"schema": "crumple.mod/1", "id": "hard", "config": {"vehicle.damage": {"collisionScale": 4}}}
            )
        )
        host.next("settings", lambda message: settings(message)["collisionScale"] == 4)
        tick(host)
        said = interrupt(process)
    assert [said.count(words) for words in ("goes on with", "starts again", "Not reloaded")] == [2, 1, 2], (
        said
    )
    assert verify(replay).same


@with_signals
def test_no_reload_leaves_the_game_alone_and_a_failed_rule_is_told_once(file):
    rule = {
        "id": "push",
        "every": 0.1,
        "do": {"verb": "impulse", "with": {"entity": "$player", "impulse": 1}},
    }
    file.write_text(text(rules=[rule]))
    with playing(file, "--no-reload") as (process, host):
        file.write_text("{")
        host.next("frame", lambda message: message["frame"]["tick"] > 90)
        said = interrupt(process)
    assert (said.count("The rule push failed at impulse"), "eloaded" in said) == (1, False)


def test_an_edit_that_the_command_line_overrides_is_pointed_out(file):
    with playing(file, "--set", "vehicle.damage.explosionDamage=5") as (process, _):
        file.write_text(text({"explosionDamage": 12}))
        assert any("That save changes nothing" in line for line in process.stderr)
