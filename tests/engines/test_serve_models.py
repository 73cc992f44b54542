"""The request `model`, by which an engine gets what was not delivered to it."""

import base64
import json

import pytest
from serving import serving_engines

from crumple import World
from crumple.content.models import store
from crumple.frontends.server import request_handler
from crumple.frontends.server.assets import imported_model
from crumple.kits.world.level import Level
from crumple.present.models import model_glb
from engines import town


@pytest.fixture
def served(tmp_path):
    project = town.project(tmp_path / "town")
    world = World.from_project(project)
    with serving_engines(world, folder=project) as server:
        yield world, server.engine(), project


def test_each_model_that_a_scene_names_is_sent(served):
    world, engine, project = served
    name, _ = town.vehicle(project)
    level = world.service(Level)
    expected = {
        "saloon": model_glb("saloon"),
        level.model_name(): level.model(),
        name: (project.parent / "imported.glb").read_bytes(),
        "models/my van.glb": (project / "models/my van.glb").read_bytes(),
    }
    for name, glb in expected.items():
        assert base64.b64decode(engine.ask("model", name=name)["value"]) == glb


def test_a_model_named_by_an_older_hash_is_imported_with_the_projects_overrides(tmp_path):
    project = town.project(tmp_path / "town")
    settings = json.loads((project / "crumple.json").read_text())
    settings["models"] = {"models/my van.glb": {"length": 6}}
    (project / "crumple.json").write_text(json.dumps(settings))
    name, _ = town.vehicle(project)
    assert imported_model(f"models/my van.glb@{'0' * 16}", project) == store.fetch(name)


def test_no_other_file_is_sent(served):
    _, engine, project = served
    for name in ("crumple.json", "built-in.glb", "../town/crumple.json", str(project / "models/my van.glb")):
        answer = engine.ask("model", name=name)
        assert (answer["code"], answer["fatal"]) == ("refused", False)


def test_a_missing_or_oversized_model_is_explained(served, monkeypatch):
    _, engine, project = served
    (project / "models/my van.glb").unlink()
    assert "missing from the project" in engine.ask("model", name="models/my van.glb")["message"]
    monkeypatch.setattr(request_handler, "MAX_MODEL_BYTES", 100)
    assert "crumple deliver" in engine.ask("model", name="saloon")["message"]
