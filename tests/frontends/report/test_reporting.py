"""Incident reports, from Python and from the command line."""

import json
import re
from html import unescape

import pytest
from scenes import car_world, run

import crumple
from crumple.frontends.cli import main
from crumple.frontends.replay import verify
from crumple.frontends.report import Reporter, page

KITS = ("vehicle.driveable", "vehicle.damage", "vehicle.components", "vehicle.recovery", "vehicle.tasks")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "report.html"


def read(path):
    return path.read_text(encoding="utf-8")


def incidents(path):
    return [unescape(text) for text in re.findall(r"<article.*?</article>", read(path))]


def lane(incident, name):
    return re.search(rf'<g class="{name}">.*?</g>', incident)[0]


def cli(*words):
    with pytest.raises(SystemExit) as stopped:
        main(["run", *map(str, words)])
    return stopped.value.code


def test_a_crash_on_an_errand_is_drawn_on_all_four_timelines(path):
    world = crumple.World(KITS)
    car = world.spawn("car")
    world.spawn("wall", at=(0, 8))
    with Reporter(world, path):
        world.service("vehicle.tasks").go_to(car, (0, 80))
        world.service(crumple.Drive).teleport(car, (0, 0, 3), velocity=(0, 0, 18))
        run(world, 1)
        world.service(crumple.Health).wreck(car)
        run(world, 1)
    (crash,) = incidents(path)
    assert "km/h impact with wall" in lane(crash, "physics")
    assert "wrecked" in lane(crash, "damage")
    assert "→" in lane(crash, "control")
    assert "go to failed: wrecked" in lane(crash, "task")
    assert "was wrecked." in crash


def test_quiet_separates_incidents_even_across_a_restore_and_a_despawn(path):
    world = car_world()
    car = world.spawn("car")
    health, start = world.service(crumple.Health), world.snapshot()
    with Reporter(world, path):
        for pause in (1, 3):
            health.damage(car, 10)
            run(world, pause)
        world.restore(start)
        run(world, 0.5)
        health.damage(car, 7)
        world.despawn(car)
    first, second = incidents(path)
    assert "lost 20 health" in first
    assert "lost 7 health" in second


def test_an_empty_world_has_a_report(path):
    world = crumple.World()
    with Reporter(world, path):
        world.step(5)
    assert "No incidents" in read(path)


def test_names_stay_text(path, tmp_path):
    name = "<img src=x>"
    project = {"schema": "crumple.project/1", "name": name, "kits": ["vehicle.driveable", "vehicle.damage"]}
    project["kits"].append("vehicle.rivals")
    (tmp_path / "crumple.json").write_text(json.dumps(project))
    world = crumple.World.from_project(tmp_path)
    car = world.spawn("car", at=(100, 0), components={"rivals.car": {"name": name}})
    with Reporter(world, path):
        world.service(crumple.Health).damage(car, 10)
    assert "<img" not in read(path)
    assert f"{name} took" in incidents(path)[0]


def test_only_the_worst_are_drawn_and_every_link_leads_somewhere(path, monkeypatch):
    monkeypatch.setattr(page, "MAX_DRAWN", 1)
    monkeypatch.setattr(page, "MAX_LISTED", 2)
    world = car_world()
    with Reporter(world, path):
        for amount in (5, 30, 10):
            world.service(crumple.Health).damage(world.spawn("car", at=(amount, 0)), amount)
    worst, lesser = incidents(path)
    assert "lost 30 health" in worst
    assert "<svg" in worst
    assert "lost 10 health" in lesser
    assert "<svg" not in lesser
    assert "worst of 3 incidents" in read(path)
    assert set(re.findall(r'href="#?(.*?)"', read(path))) <= set(re.findall(r' id="(.*?)"', read(path)))


def test_a_report_leaves_the_match_its_save_and_its_replay_alone(path, tmp_path, capsys):
    match = ("derby", "--seconds", 8, "--set", "vehicle.rivals.cars=4", "--json")
    assert cli(*match) == 0
    plain = json.loads(capsys.readouterr().out)
    assert cli(*match, "--report", path, "--save", tmp_path / "save", "--record", tmp_path / "replay") == 0
    assert json.loads(capsys.readouterr().out) == plain
    assert crumple.World.load(tmp_path / "save").digest() == plain["digest"]
    assert verify(tmp_path / "replay").same
    assert all(row["name"] in read(path) for row in plain["standings"])


def test_a_bad_place_is_refused_before_the_match(path, tmp_path):
    assert cli("derby", "--report", tmp_path / "missing" / "report.html", "--save", tmp_path / "save") == 1
    assert cli("derby", "--report", path, "--save", path) == 1
    assert not list(tmp_path.iterdir())
