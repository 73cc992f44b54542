"""Mods as a world loads them."""

import json
import random
from dataclasses import fields

import pytest
from scenes import heard, run

from crumple import CrumpleError, Drive, Health, World
from crumple.content import mods
from crumple.core.catalogue import Catalogue
from crumple.kits import BUILT_IN

YARD = {
    "kits": {
        "vehicle.driveable": {"boost": {"tank": 50, "drain": 10}},
        "vehicle.damage": {"health": 200},
        "vehicle.boostpads": {"big": [0, 3]},
    },
    "archetypes": [{"id": "crate", "kind": "prop", "tags": ["old"], "set": {"size": [1, 1, 1], "mass": 30}}],
    "scene": [
        {"id": "car", "kind": "car", "at": [0, 0]},
        {"id": "box", "archetype": "crate", "at": [9, 9]},
    ],
    "hooks": [{"id": "own", "hook": "vehicle.damage", "match": {"zone": "left"}, "add": {"amount": 1}}],
}


def project(folder, *documents, base=YARD):
    (folder / "mods").mkdir(parents=True, exist_ok=True)
    (folder / "crumple.json").write_text(json.dumps(base))
    for document in documents:
        (folder / "mods" / f"{document['id']}.json").write_text(json.dumps(document))
    return folder


def modded(folder, *documents, base=YARD, **options):
    return World.from_project(project(folder, *documents, base=base), **options)


def health(mod_id, points, **rest):
    return {"id": mod_id, "config": {"vehicle.damage": {"health": points}}, **rest}


def taps(mod_id, *added):
    return {"id": mod_id, "data": {"hooks": {"add": list(added)}}}


def loaded(world):
    return [mod.id for mod in world.mods()]


def codes(world):
    return [problem.code for problem in world.mod_problems()]


def charge(world, zone="left"):
    return world.service(Health).damage(world.entities(kind="car")[0], 10, zone=zone)


def test_objects_merge_by_key_and_arrays_are_replaced(tmp_path):
    config = {
        "vehicle.driveable": {"boost": {"top_speed": 2, "tank": "70"}},
        "vehicle.boostpads": {"big": [1]},
    }
    world = modded(tmp_path, {"id": "a", "config": config})
    boost = world.settings("vehicle.driveable")["boost"]
    assert (boost["tank"], boost["drain"], boost["topSpeed"]) == (70, 10, 2)
    assert world.settings("vehicle.boostpads")["big"] == [1]


def test_the_callers_config_wins_over_a_mod(tmp_path):
    world = modded(tmp_path, health("a", 5), config={"vehicle.damage": {"health": 7}})
    assert world.settings("vehicle.damage")["health"] == 7


def test_a_collection_is_changed_by_remove_then_patch_then_add(tmp_path):
    data = {
        "scene": {"add": [{"id": "box", "archetype": "crate", "at": [-7, 5]}], "remove": ["box"]},
        "archetypes": {"patch": [{"id": "crate", "tags": ["new"], "set": {"size": [1, 3, 1]}}]},
    }
    world = modded(tmp_path, {"id": "a", "data": data})
    (box,) = world.entities(kind="prop")
    top = world.raycast([-7, 10, 5], [0, -1, 0], 20)
    assert (world.tags(box), top.entity, top.point[1]) == (["new"], box, pytest.approx(3, abs=0.1))


def test_taps_tie_project_first_then_mods_in_load_order(tmp_path):
    double, plus = (
        {"hook": "vehicle.damage", **edit} for edit in ({"mul": {"amount": 2}}, {"add": {"amount": 5}})
    )
    world = modded(tmp_path, taps("b", plus), taps("a", double))
    assert charge(world) == (10 + 1) * 2 + 5
    world.tap(plus)
    assert charge(world) == (10 + 1 + 5) * 2 + 5
    assert charge(modded(tmp_path, taps("b", plus | {"priority": 1}))) == (10 + 5 + 1) * 2


def test_a_mod_can_patch_or_remove_the_projects_taps(tmp_path):
    patch = {"patch": [{"id": "own", "add": {"amount": 4}}]}
    assert charge(modded(tmp_path, {"id": "a", "data": {"hooks": patch}})) == 14
    assert charge(modded(tmp_path, {"id": "a", "data": {"hooks": {"remove": ["own"]}}})) == 10


def test_a_mod_can_bring_rules_and_their_counters(tmp_path):
    rule = {"on": "rules.started", "do": {"verb": "add_to_counter", "with": {"name": "starts"}}}
    mod = {
        "id": "a",
        "config": {"game.rules": {"counters": {"starts": 4}}},
        "data": {"rules": {"add": [rule]}},
    }
    world = modded(tmp_path, mod)
    world.step(2)
    assert (world.var("rules.starts"), codes(world)) == (5, [])


def test_dependencies_load_first(tmp_path):
    world = modded(tmp_path, health("a", 1, depends=["z"]), health("m", 2), health("z", 3))
    assert (loaded(world), world.settings("vehicle.damage")["health"]) == (["z", "a", "m"], 2)


@pytest.mark.parametrize("first", [True, False])
def test_of_two_mods_in_conflict_the_later_is_rejected(tmp_path, first):
    pair = health("a", 1, conflicts=["b"] * first), health("b", 2, conflicts=["a"] * (not first))
    world = modded(tmp_path, *pair)
    assert (loaded(world), codes(world)) == (["a"], ["conflict"])


def test_a_circle_of_dependencies_is_rejected(tmp_path):
    world = modded(tmp_path, health("a", 1, depends=["b"]), health("b", 2, depends=["a"]), health("c", 3))
    assert (loaded(world), codes(world)) == (["c"], ["dependency-cycle", "missing-dependency"])


def test_a_requirement_names_a_capability(tmp_path):
    assert loaded(modded(tmp_path, health("a", 1, requires=["vehicle.drive", "game.engine"]))) == ["a"]


def changing(collection, **changes):
    return {"data": {collection: changes}}


def setting(kit, **values):
    return {"config": {kit: values}}


@pytest.mark.parametrize(
    ("fault", "code", "path", "words"),
    [
        ({"schema": "crumple.mod/2"}, "schema", "schema", "crumple.mod/2, from a newer Crumple"),
        ({"script": "x.py"}, "invalid", "script", "A mod is data"),
        ({"depend": []}, "invalid", "depend", "Did you mean 'depends'"),
        ({"version": 1.10}, "invalid", "version", "must be text"),
        ({"requires": ["zone.storm"]}, "missing-capability", "requires[0]", "zone.shrink"),
        ({"depends": ["gone"]}, "missing-dependency", "depends[0]", "'gone'"),
        (
            setting("vehicle.driveable", size=[1, 1, 1]),
            "not-moddable",
            "config.vehicle.driveable.size",
            "size",
        ),
        (setting("vehicle.rivals", player=False), "not-moddable", "config.vehicle.rivals.player", "player"),
        (setting("world.level", file="../x.glb"), "not-moddable", "config.world.level.file", "file"),
        (setting("vehicle.damage", helth=3), "unknown-name", "config.vehicle.damage", "'health'"),
        (setting("vehicle.damage", health=-3), "invalid", "config.vehicle.damage", "at least 1"),
        (setting("os:system"), "unknown-name", "config.os:system", "Unknown kit"),
        (changing("levels", add=[{}]), "not-moddable", "data.levels", "files"),
        (changing("scenes", add=[{}]), "unknown-name", "data.scenes", "'scene'"),
        (changing("scene", remove=["bix"]), "unknown-name", "data.scene.remove[0]", "'box'"),
        (
            changing("scene", remove=["box"], patch=[{"id": "box"}]),
            "unknown-name",
            "data.scene.patch[0]",
            "no",
        ),
        (changing("scene", patch=[{"yaw": 1}]), "invalid", "data.scene.patch[0]", "needs the id"),
        (
            changing("scene", add=[{"id": "box", "kind": "prop"}]),
            "duplicate-id",
            "data.scene.add[0].id",
            "box",
        ),
        (changing("hooks", add=[{"hook": "vehicle.damag"}]), "unknown-name", "data.hooks.add[0]", "damage"),
        ({"data": {"hooks": []}}, "invalid", "data.hooks", '{"add"'),
        (changing("scene", add=[{"archetype": "crat"}]), "build-failed", "$", "'crate'"),
        (
            changing("archetypes", add=[{"id": "x", "kind": "car", "asset": "../car.glb"}]),
            "build-failed",
            "$",
            "plain path from the project's folder",
        ),
    ],
)
def test_one_error_rejects_the_whole_mod_and_leaves_the_rest(tmp_path, caplog, fault, code, path, words):
    sound = {"config": {"vehicle.boostpads": {"count": 1}}, **changing("spawns", add=[{"kind": "prop"}])}
    bad = {"id": "bad", **fault, **{key: part | fault.get(key, {}) for key, part in sound.items()}}
    others = health("a", 50), taps("z", {"hook": "vehicle.damage", "mul": {"amount": 2}})
    world = modded(tmp_path / "with", bad, *others)
    (problem,) = world.mod_problems()
    assert (problem.code, problem.path, problem.file) == (code, path, str(tmp_path / "with/mods/bad.json"))
    assert words in problem.message
    assert "'bad' is rejected" in caplog.text
    assert loaded(world) == ["a", "z"]
    assert world.digest() == modded(tmp_path / "without", *others).digest()


def test_a_mod_that_fails_in_the_build_takes_its_dependants_along(tmp_path):
    bad = {"id": "bad", **changing("scene", add=[{"archetype": "none"}])}
    world = modded(tmp_path, bad, health("child", 5, depends=["bad"]), health("rival", 6, conflicts=["bad"]))
    assert (loaded(world), codes(world)) == (["rival"], ["build-failed", "missing-dependency"])


def test_a_projects_own_fault_is_not_blamed_on_a_mod(tmp_path):
    with pytest.raises(CrumpleError, match=r"crumple\.json.*helth"):
        modded(tmp_path, health("a", 5), base={"kits": {"vehicle.damage": {"helth": 1}}})


def test_what_would_do_nothing_is_a_warning(tmp_path):
    tap = {"hook": "vehicle.damage", "set": {"zone": "rear"}}
    world = modded(tmp_path, taps("a", tap) | setting("zone.shrink", radius=9))
    assert (loaded(world), codes(world)) == (["a"], ["not-mutable", "unused"])
    assert "zone.shrink" not in world.kits()


def test_at_most_64_mods_load(tmp_path):
    world = modded(tmp_path, *(health(f"m{number:02}", number + 1) for number in range(70)))
    assert (len(world.mods()), codes(world)) == (64, ["too-many"])
    with pytest.raises(CrumpleError, match="at most 64"):
        mods.add_mod(tmp_path, "nitro")


def test_too_many_taps_or_errors_are_cut_short(tmp_path):
    many, wrong = [{"hook": "vehicle.damage"}] * 4096, [{"hook": "vehicle.damag"}] * 99
    assert (
        codes(modded(tmp_path, taps("a", *many), taps("b", *wrong))) == ["too-many"] + ["unknown-name"] * 20
    )


def test_files_that_cannot_be_mods_are_rejected_alone(tmp_path):
    folder = project(tmp_path / "game", health("a", 5)) / "mods"
    (tmp_path / "outside.json").write_text('{"id": "outside"}')
    (folder / "b.json").write_text('{"id": "a"}')
    (folder / "c.json").write_text('{"id": ')
    (folder / "d.json").write_text(" " * 3 * 2**20)
    (folder / "e.json").symlink_to(tmp_path / "outside.json")
    (folder / "._a.json").write_bytes(b"\0\5")
    world = World.from_project(folder.parent)
    assert (loaded(world), codes(world)) == (
        ["a"],
        ["duplicate-id", "unreadable", "unreadable", "outside-project"],
    )


def test_a_mod_reads_as_people_save_it(tmp_path):
    text = "// Café\r\n{id: 'a', version: 2, config: {'vehicle.damage': {collision_scale: '2.0',},},}"
    (project(tmp_path) / "mods/My mod.JSON").write_text(text, encoding="utf-16")
    assert World.from_project(tmp_path).settings("vehicle.damage")["collisionScale"] == 2


def test_a_mods_tap_may_spell_a_field_either_way(tmp_path):
    hook = next(
        hook
        for kit in Catalogue(BUILT_IN)
        for hook in kit.hooks
        if any("_" in one.name for one in fields(hook))
    )
    name = next(one.name for one in fields(hook) if "_" in one.name)
    world = World.from_project(
        project(tmp_path), mods=[taps("a", {"hook": hook.topic, "match": {name: None}})]
    )
    assert (loaded(world), codes(world)) == (["a"], [])


def test_a_tried_mod_replaces_the_projects_own_of_that_id(tmp_path):
    world = modded(tmp_path, health("a", 5), mods=["low_gravity", health("a", 9)])
    assert (loaded(world), world.settings("vehicle.damage")["health"]) == (["a", "low_gravity"], 9)
    with pytest.raises(CrumpleError, match="Did you mean 'low_gravity'"):
        World.from_project(tmp_path, mods=["low-gravity"])


def test_a_save_lists_its_mods_and_reports_a_mismatch_once(tmp_path):
    world = modded(tmp_path, health("gone", 5), health("edited", 6), health("same", 7), health("bad", -1))
    world.save(save := tmp_path / "game.crumple")
    assert World.load(save).mod_problems() == []
    mods.disable_mod(tmp_path, "gone")
    resumed = World.load(project(tmp_path, health("edited", 8), health("new", 9)) / save.name)
    events = heard(resumed, "engine.mods.mismatch")
    for one in (world, resumed):
        one.step(3)
    assert events == [{"missing": ["gone"], "added": ["new"], "changed": ["edited"]}]
    assert (resumed.mods(), resumed.digest()) == (world.mods(), world.digest())


def with_tap(folder, base, tap, place):
    if place == "mod":
        return modded(folder, taps("a", tap), base=base)
    return modded(folder, base=base | {"hooks": [tap]})


CAR_PARK = {
    "kits": {"vehicle.driveable": {"maxVehicles": 12}, "vehicle.damage": {}, "vehicle.doors": {}},
    "scene": [{"kind": "car", "repeat": {"count": 12, "step": [5, 0]}}],
}


@pytest.mark.parametrize("place", ["project", "mod"])
def test_one_van_has_an_armoured_front(tmp_path, place):
    match = {"vehicle": "e12", "zone": "front"}
    tap = {"id": "armoured_van", "hook": "vehicle.damage", "match": match, "mul": {"amount": 0.5}}
    damage = with_tap(tmp_path, CAR_PARK, tap, place).service(Health).damage
    hits = ("e12", "front"), ("e12", "rear"), ("e11", "front")
    assert [damage(car, 10, zone=zone) for car, zone in hits] == [5, 10, 10]


@pytest.mark.parametrize("place", ["project", "mod"])
def test_one_car_is_locked(tmp_path, place):
    match = {"vehicle": "e12", "open": True}
    tap = {"id": "locked", "hook": "vehicle.door", "match": match, "cancel": True, "reason": "locked"}
    world = with_tap(tmp_path, CAR_PARK, tap, place)
    refusals, doors = heard(world, "vehicle.door.refused"), world.service("vehicle.doors")
    assert [doors.set(car, "Door_FL") for car in ("e11", "e12")] == [True, False]
    assert [refusal.reason for refusal in refusals] == ["locked"]


@pytest.mark.parametrize("place", ["project", "mod"])
def test_one_bot_hunts_the_leader(tmp_path, place):
    tap = {"id": "hunt_leader", "hook": "rivals.target", "match": {"bot": "e5"}, "set": {"target": "e3"}}
    base = {"kits": {"vehicle.driveable": {}, "vehicle.rivals": {"cars": 8, "player": False}}}
    world, plain = with_tap(tmp_path, base, tap, place), World(base["kits"])
    for one in (world, plain):
        run(one, 0.5)
    assert world.service("ai.duelist").target("e5") == "e3" != plain.service("ai.duelist").target("e5")


def test_indexed_taps_answer_as_taps_asked_in_turn_would():
    chance, zones = random.Random(8), ["front", "rear", "left"]
    world = World({"vehicle.driveable": {}, "vehicle.damage": {"health": 1000}})
    car, service, chain = world.spawn("car"), world.service(Health), []

    def condition(depth=0):
        limit, zone = chance.randint(1, 12), chance.choice(zones)
        choices = [
            ({"field": "amount", "op": ">", "value": limit}, lambda hit: hit["amount"] > limit),
            ({"field": "amount", "op": "<=", "value": limit}, lambda hit: hit["amount"] <= limit),
            ({"field": "amount", "op": "in", "value": [limit, 3]}, lambda hit: hit["amount"] in (limit, 3)),
            ({"field": "zone", "op": "!=", "value": zone}, lambda hit: hit["zone"] != zone),
            ({"has_tag": "heavy"}, lambda hit: hit["heavy"]),
        ]
        if depth == 0:
            (one, first), (other, second) = condition(1), condition(1)
            choices += [
                ({"any": [one, other]}, lambda hit: first(hit) or second(hit)),
                ({"all": [one, other]}, lambda hit: first(hit) and second(hit)),
                ({"not": one}, lambda hit: not first(hit)),
            ]
        return chance.choice(choices)

    for _ in range(30):
        (data, holds), zone, amount = condition(), chance.choice(zones), chance.randint(1, 12)
        world.tap(
            {"hook": "vehicle.damage", "match": {"zone": zone}, "if": data, "add": {"amount": amount / 8}}
        )
        chain.append((zone, holds, amount / 8))
    for _ in range(300):
        hit = {
            "amount": chance.randint(1, 24) / 2,
            "zone": chance.choice(zones),
            "heavy": chance.random() < 0.5,
        }
        world.tag(car, "heavy", hit["heavy"])
        charged = service.damage(car, hit["amount"], zone=hit["zone"])
        for zone, holds, extra in chain:
            hit["amount"] += extra if zone == hit["zone"] and holds(hit) else 0
        assert charged == hit["amount"]
        service.repair(car)


def test_the_shipped_mods_load_together_on_a_template():
    world = World.from_project("derby", mods=list(mods.shipped_mod_files()))
    assert (loaded(world), codes(world)) == (list(mods.shipped_mod_files()), [])


@pytest.mark.parametrize(("name", "front", "rear"), [("glass_cannons", 30, 30), ("armoured_vans", 4, 15)])
def test_shipped_armour_changes_what_hits_cost(name, front, rear):
    world = World.from_project("derby", mods=[name])
    run(world, 3.1)
    assert (charge(world, "front"), charge(world, "rear")) == (front, rear)


def test_low_gravity_slows_a_fall_and_nitro_never_runs_out(tmp_path):
    world = modded(tmp_path, mods=["low_gravity", "nitro"])
    car, stone = world.entities(kind="car")[0], world.spawn("prop", at=[20, 50, 0])
    world.service(Drive).drive(car, throttle=1, boost=True)
    run(world, 1)
    assert world.motion(stone).velocity[1] == pytest.approx(-3.3, abs=0.2)
    assert world.service(Drive).boost(car) == 50
