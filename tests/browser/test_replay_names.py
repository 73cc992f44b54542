"""A replay shows its players by name."""

import pytest
from playwright.sync_api import expect
from serving import showing

from crumple import World
from crumple.frontends.replay import Recorder, Replay
from crumple.frontends.replay.session import ReplaySession

pytestmark = pytest.mark.xdist_group("browser")


def test_a_replay_that_was_cut_off_plays_with_its_players_names(visit, tmp_path):
    world, path = World.from_project("sumo"), tmp_path / "cut.replay"
    with Recorder(world, path) as recorder:
        recorder.set_names(dict(zip(world.entities(kind="car"), ("Ada", "<b>Grace</b>"), strict=False)))
        world.step(300)
    path.write_bytes(path.read_bytes()[:-100])
    with showing(ReplaySession(Replay(path))) as server:
        tab = visit(server.link).playing()
        for name in ("Ada", "<b>Grace</b>"):
            expect(tab.find(".standings")).to_contain_text(name)
            expect(tab.page.get_by_label("Car to watch")).to_contain_text(name)
