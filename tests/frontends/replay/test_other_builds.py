"""A replay from another build cannot be verified, and that is not reported as a fault in the game."""

import subprocess
import sys
from pathlib import Path

import pytest
from replays import rewrite

from crumple import CrumpleError, World
from crumple.frontends.replay import Recorder, index, verify

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.mark.parametrize("version", [1, 2])
def test_a_replay_of_the_last_release_is_said_to_come_from_another_build(version):
    result = verify(SAMPLES / f"yard-{version}.replay")
    assert (result.same, result.difference.reason) == (False, "another build made this replay")
    assert "simulation code unknown then" in result.notes[0]


def test_the_command_names_no_tick_for_another_builds_replay():
    command = [sys.executable, "-m", "crumple", "replay", SAMPLES / "yard-2.replay", "--verify"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stdout.splitlines()[0]) == (
        1,
        "Not verified: another build made this replay. You can still watch it, without --verify.",
    )


def test_a_call_that_only_another_build_has_is_put_down_to_that(tmp_path):
    path = tmp_path / "game.replay"
    with Recorder(World(), path):
        pass
    build = index.this_build() | {"simulation code": "0badc0de"}
    rewrite(path, lambda entries: entries.append([0, "call", None, "warp", [], {}]), build=build)
    with pytest.raises(CrumpleError, match=r"not a command in this release.*another platform or build"):
        verify(path)
