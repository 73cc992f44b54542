"""What the page shows of rules and of saves."""

import json

import pytest
from playwright.sync_api import expect
from serving import showing

from crumple import World
from crumple.frontends.server.file_watcher import FileWatcher
from crumple.frontends.server.live import LiveGame
from crumple.frontends.server.reloader import Reloader
from crumple.frontends.server.warmup import warm_up

pytestmark = pytest.mark.xdist_group("browser")


def saying(text, verb="show_message"):
    rule = {"on": "rules.started", "do": {"verb": verb, "with": {"text": text, "seconds": 600}}}
    return json.dumps({"name": "Yard", "kits": ["vehicle.driveable"], "rules": [rule]})


def test_messages_and_a_wrong_save_are_shown_as_text(visit, tmp_path):
    file = tmp_path / "crumple.json"
    file.write_text(saying("<i>First</i> to three takedowns"))
    world = World.from_project(file)
    with (
        Reloader(FileWatcher(file), lambda: World.from_project(file), warm_up, print) as reloader,
        LiveGame(world, tmp_path, reloader=reloader) as game,
        showing(game) as server,
    ):
        reloader.start(world)
        tab = visit(server.link).playing()
        expect(tab.find(".banner")).to_have_text("<i>First</i> to three takedowns")

        file.write_text(saying("Again", verb="<b>show_mesage"))
        expect(tab.find(".bulletin")).to_contain_text("'<b>show_mesage'. Did you mean 'show_message'?")
        assert not server.join(guest=True).status.get("problem")
        notice = tab.find(".bulletin").bounding_box()
        assert notice["y"] + notice["height"] < tab.page.viewport_size["height"] / 3
        tab.click("Close this message")
        expect(tab.find(".bulletin")).to_be_hidden()
        file.write_text(saying("Again", verb="shout"))
        expect(tab.find(".bulletin")).to_be_visible()

        file.write_text(saying("Again"))
        expect(tab.find(".banner")).to_have_text("Again")
        expect(tab.find(".bulletin")).to_be_hidden()
