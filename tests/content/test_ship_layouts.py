"""Layout files as people save them, in projects and at the command line."""

import json
import shutil

import pytest
from layouts import SKIFF, public_layouts

from crumple import CrumpleError, World
from crumple.content.ships import read_layouts
from crumple.frontends.cli import main

GUN = {"x": 1.0, "y": 0.0, "name": "gun", "scale": 1.0, "roles": "system,WEAPON,beam"}
DRIVE = {"x": 1.0, "y": 3.0, "name": "drive", "roles": "system,ENGINE,impulse"}
SCOUT = {"grid_objects": [GUN, DRIVE]}
CLEAN = json.dumps({"scout": SCOUT}, indent=1)


@pytest.fixture
def saved(tmp_path):
    def save(contents, name="grid_data.json"):
        text = contents if isinstance(contents, str | bytes) else json.dumps(contents)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    return save


@pytest.fixture
def inspect(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main(["ship", "inspect", *map(str, arguments)])
        return ending.value.code, *capsys.readouterr()

    return run


def rooms(ship):
    return {cell: room.name for cell, room in ship.deck.nodes.items()}


def yard(folder, layouts, **internals):
    project = {"kits": {"ship.internals": internals}, "layouts": layouts}
    (folder / "crumple.json").write_text(json.dumps(project))
    return World.from_project(folder)


def hull(world, layout):
    return world.spawn("wall", size=(4, 2, 8), components={"interior": {"layout": layout}})


def test_the_public_fleet_loads_with_its_known_counts():
    ships = read_layouts(public_layouts()).ships
    decks = [ship.deck for ship in ships.values() if ship.deck]
    assert (len(ships), len(decks), sum(len(deck.nodes) for deck in decks)) == (161, 40, 3171)
    assert not any(ship.problem or ship.notes for ship in ships.values())
    cruiser = ships["tsn_light_cruiser"].deck
    counts = [len(cruiser.with_roles(system)) for system in ("weapon", "engine", "sensor", "shield")]
    assert (len(cruiser.nodes), counts) == (69, [4, 14, 2, 4])
    for key, written in json.loads(public_layouts().read_text()).items():
        nodes = ships[key].deck.nodes if ships[key].deck else {}
        assert {cell: (room.name, set(room.roles)) for cell, room in nodes.items()} == {
            (one["x"], one["y"]): (one["name"], set(one["roles"].lower().split(",")))
            for one in written["grid_objects"]
        }


@pytest.mark.parametrize(
    "contents",
    [
        b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-16"),
        CLEAN.replace("[", '[ # it\'s a "note"\n // another\n /* and\n a third */'),
        CLEAN.replace("}\n  ]", "}, # last\n  ],"),
        CLEAN.replace("},", "}"),
        CLEAN.replace('"x"', "x").replace('"gun"', "'gun'"),
        CLEAN.replace("3.0", '" 3 "').replace('"y"', '"Y"').replace("1.0", "0.9999999"),
        CLEAN.replace('"system,ENGINE,impulse"', '["system", " Engine ", "impulse,"]'),
        {
            "version": 2,
            "scout": {"theme": "old", "grid_objects": [GUN | {"icon": 36, "color": "#fff"}, DRIVE]},
        },
    ],
    ids=lambda _: "",
)
def test_a_file_as_modders_save_it_reads_like_a_clean_one(saved, contents):
    clean, found = read_layouts(saved(CLEAN, "clean.json")), read_layouts(saved(contents))
    assert (list(found.ships), found.problem, found.ship("scout").notes) == (["scout"], None, [])
    assert found.layout("scout") == clean.layout("scout")


def test_comment_marks_inside_a_name_are_part_of_it(saved):
    text = CLEAN.replace('"gun"', '"gun #1 // a, ]"') + " # done"
    assert rooms(read_layouts(saved(text)).ship("scout"))[1, 0] == "gun #1 // a, ]"


def test_a_lone_ship_takes_the_name_of_its_file(saved):
    assert list(read_layouts(saved(SCOUT, "raider.json")).ships) == ["raider"]


def test_older_spellings_of_roles_still_count(saved):
    objects = [GUN | {"roles": "sensors"}, DRIVE | {"roles": "cabin,medical"}]
    deck = read_layouts(saved({"old": {"grid_objects": objects}})).ship("old").deck
    assert (list(deck.with_roles("sensor")), list(deck.sickbay)) == ([(1, 0)], [(1, 3)])


@pytest.mark.parametrize(
    ("extra", "place", "note"),
    [
        (
            {"x": 1, "y": 0, "roles": "room"},
            (0, 0),
            "'mess' overlaps 'gun' at (1, 0), and was moved to (0, 0)",
        ),
        ({"x": 2.5, "y": 1, "roles": "room"}, (2, 1), "'mess' (object 1): x is 2.5"),
        ({"x": -2, "y": 1, "roles": "room"}, (0, 1), "moved by (2, 0)"),
        ({"x": 2, "y": 1, "roles": ""}, (2, 1), "'mess' (object 1) has no roles"),
        ({"x": 2, "y": 1}, (2, 1), "'mess' (object 1) has no roles"),
        ({"x": 2, "y": 1, "roles": "system,wepon"}, (2, 1), "'mess' (object 1) is a system, but none of"),
    ],
)
def test_whatever_is_not_read_as_written_is_noted_and_no_node_is_lost(saved, extra, place, note):
    ship = read_layouts(saved({"odd": {"grid_objects": [{"name": "mess"} | extra, GUN, DRIVE]}})).ship("odd")
    assert (len(rooms(ship)), rooms(ship)[place]) == (3, "mess")
    assert note in " ".join(ship.notes)


@pytest.mark.parametrize(
    ("bad", "problem"),
    [
        ([GUN | {"x": "left"}], r"'gun' \(object 1\): x must be a number"),
        ([GUN | {"y": float("nan")}], "'gun'.*y must be a number"),
        ([GUN | {"y": True}], "'gun'.*y must be a number"),
        ([{"name": "gun", "x": 1}], "'gun'.*y is missing"),
        ([GUN | {"roles": 7}], "'gun'.*roles must be text"),
        ([GUN, DRIVE | {"x": 1e9}], "'gun'.*'drive'.*too far apart"),
        ([GUN, "drive"], "Object 2 must have"),
        ([GUN] * 5000, "5,000 nodes, and the limit"),
        ("none", "must be a list"),
        ([], "has no nodes"),
    ],
    ids=lambda _: "",
)
def test_a_bad_ship_is_named_and_does_not_hide_the_others(saved, bad, problem):
    found = read_layouts(saved({"bad": {"grid_objects": bad}, "scout": SCOUT}))
    assert len(rooms(found.ship("scout"))) == 2
    with pytest.raises(CrumpleError, match=f"ship 'bad'.*{problem}"):
        found.ship("bad")


def test_broken_json_costs_only_the_ship_that_it_is_in(saved):
    good = json.dumps(SCOUT)
    found = read_layouts(saved(f'{{"a": {good},\n"b": {good.replace("3.0", "3..0")},\n"c": {good[:-9]}'))
    assert found.ship("a").deck
    assert "line 2" in found.ships["b"].problem
    assert "line 3" in found.ships["c"].problem


def test_the_last_of_two_ships_with_one_key_counts(saved):
    ship = read_layouts(saved(f'{{"a": {{"grid_objects": []}}, "a": {json.dumps(SCOUT)}}}')).ship("a")
    assert "more than once" in ship.notes[0]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (" ", "is empty"),
        ([1, 2], "holds no ship layouts"),
        ("[" * 100_000, "nested too deeply"),
        (" " * 5_000_000, "limit of 4 MB"),
        (b"\x89PNG\xff", "not UTF-8"),
        ({f"s{number}": {"grid_objects": []} for number in range(2001)}, "limit is 2,000"),
        (SKIFF | {"schema": "crumple.ship/2"}, "newer Crumple"),
    ],
    ids=lambda _: "",
)
def test_a_file_that_cannot_be_read_says_why(saved, contents, message):
    with pytest.raises(CrumpleError, match=message):
        read_layouts(saved(contents))


def test_a_fleet_too_large_to_list_is_still_read_one_ship_at_a_time(saved):
    corners = {"grid_objects": [GUN | {"x": x, "y": y} for x in (0, 127) for y in (0, 127)]}
    found = read_layouts(saved({f"s{number}": corners for number in range(500)}))
    with pytest.raises(CrumpleError, match="250,000 cells"):
        found.decks()
    assert found.ship("s499").deck


def test_our_own_files_name_overlaps_and_rooms_out_of_reach(saved):
    overlapping = SKIFF | {"id": "crowded", "rooms": [{"name": "brig", "roles": "room", "cells": [[1, 0]]}]}
    apart = SKIFF | {"id": "apart", "map": ["B.S  Q", "FME"]}
    ships = read_layouts(saved({"schema": "crumple.ship/1", "ships": [overlapping, apart, SKIFF]})).ships
    assert all(name in ships["crowded"].problem for name in ("brig", "gun"))
    assert "bunks" in ships["apart"].problem
    assert rooms(ships["skiff"])[1, 3] == "drive"


def test_a_project_names_a_file_and_a_ship_and_its_save_needs_neither(saved, tmp_path):
    file = saved({"scout": SCOUT, "bad": {"grid_objects": 1}})
    assert "'bad': Left out" in yard(tmp_path, [{"file": file.name}]).about["layoutNotes"][0]
    with pytest.raises(CrumpleError, match="Did you mean 'scout'"):
        yard(tmp_path, [{"file": file.name, "ship": "scuot"}])
    with pytest.raises(CrumpleError, match="plain path"):
        yard(tmp_path, [{"file": "../grid_data.json"}])
    yard(tmp_path, [{"file": file.name, "ship": "scout", "id": "mine"}]).save(tmp_path / "game.crumple")
    file.unlink()
    world = World.load(tmp_path / "game.crumple")
    assert len(world.service("ship.internals").nodes(hull(world, "mine"))) == 2


def test_teams_reach_and_mend_every_node_of_every_public_ship(tmp_path):
    shutil.copy(public_layouts(), tmp_path)
    world = yard(tmp_path, [{"file": "grid_data.json"}], teams={"speed": 30, "repairSeconds": 0.6})
    internals, mended = world.service("ship.internals"), set()
    keys = [key for key, ship in read_layouts(public_layouts()).ships.items() if ship.deck]
    ships = [hull(world, key) for key in keys]
    world.on("ship.node.repaired", lambda event: event.by == "team" and mended.add(event.node))
    # In two halves, since a ship with no system left explodes.
    for half in (0, 1):
        for ship in ships:
            by_system = sorted(internals.nodes(ship), key=lambda node: internals.node(node).system or "")
            for node in by_system[half::2]:
                internals.damage_node(node)
        for _ in range(200):
            if not internals.role("__damaged__"):
                break
            world.step(60)
    assert (len(ships), len(mended)) == (40, 3171)


def test_inspect_lists_the_good_ships_beside_the_bad(saved, inspect):
    file = saved({"scout": SCOUT, "twin": SCOUT, "bare": {"grid_objects": []}, "bad": {"grid_objects": [{}]}})
    status, out, _ = inspect(file)
    assert status == 1
    assert all(text in out for text in ("scout", "twin", "2 of 4", "Problem with bad"))
    listed = json.loads(inspect(file, "--json")[1])["ships"]
    assert [(ship["nodes"], bool(ship["problem"])) for ship in listed] == [(2, 0), (2, 0), (0, 0), (0, 1)]
    status, out, _ = inspect(file, "--ship", "scout", "--json")
    assert (status, json.loads(out)["ships"][0]["systems"]["engine"]) == (0, 1)


def test_inspect_draws_a_ship_and_its_names_stay_text(saved, inspect, tmp_path):
    file = saved({"[red]$\\x$": {"grid_objects": [GUN | {"name": "[b]\x1b[2J$\\y$"}, DRIVE]}})
    for _ in range(2):
        status, out, _ = inspect(file, "--picture", tmp_path / "plan.png")
    assert (status, "\x1b" in out) == (0, False)
    assert all(text in out for text in ("[red]", "[b]\\x1b[2J", "inferred corridor"))
    assert (tmp_path / "plan.png").read_bytes().startswith(b"\x89PNG")
    assert "not an earlier picture" in inspect(file, "--picture", saved(b"mine", "photo.png"))[2]
