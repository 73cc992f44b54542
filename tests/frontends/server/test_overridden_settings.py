"""A setting that something else overrides says so, in the inspector and in `crumple check`."""

import json

import pytest

import crumple
from crumple.checker import check
from crumple.frontends.server.live import LiveGame

PADS = {"collections": {"boost_pads": [{"id": "one", "at": [5, 5]}]}}


@pytest.mark.parametrize(
    ("kit", "settings", "others", "rest", "by"),
    [
        ("vehicle.driveable", {"damage": {"health": 7}}, {"vehicle.damage": {}}, {}, "vehicle.damage.health"),
        ("vehicle.boat", {"health": 7}, {"vehicle.damage": {}}, {}, "vehicle.damage.health"),
        ("vehicle.aircraft", {"health": 7}, {"vehicle.damage": {}}, {}, "vehicle.damage.health"),
        ("vehicle.rail", {"health": 7}, {"vehicle.damage": {}}, {}, "vehicle.damage.health"),
        ("vehicle.rivals", {"ringRadius": 7}, {"zone.shrink": {}}, {}, "zone.shrink"),
        ("vehicle.boostpads", {"count": 7}, {}, PADS, "boost_pads"),
        ("world.ground", {"gravity": 7}, {"world.ground": {"space": True}}, {}, "world.ground.space"),
    ],
)
def test_an_edit_is_refused_and_a_project_is_warned(tmp_path, kit, settings, others, rest, by):
    def save(kits):
        (tmp_path / "crumple.json").write_text(json.dumps({"name": "Yard", "kits": kits, **rest}))

    save({kit: {}} | others)
    assert check(tmp_path) == []
    with LiveGame(crumple.World.from_project(tmp_path)) as game:
        before = game.world.settings(kit)
        with pytest.raises(crumple.CrumpleError, match=f"no effect.*{by}"):
            game.configure(kit, settings)
        assert game.world.settings(kit) == before

    save(others | {kit: others.get(kit, {}) | settings})
    (warning,) = check(tmp_path)
    assert (warning.code, warning.severity) == ("no-effect", "warning")
    assert by in warning.message


def test_the_same_setting_is_taken_when_nothing_overrides_it():
    world = crumple.World(["vehicle.driveable"])
    car = world.spawn("car")
    with LiveGame(world) as game:
        game.configure("vehicle.driveable", {"damage": {"health": 7}})
    assert world.service("vehicle.damage").max_health(car) == 7
