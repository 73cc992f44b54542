"""Shots, hulls, shields and rooms in the one damage pipeline."""

import sys
from pathlib import Path

import pytest

from crumple import CrumpleError, Kit, World
from crumple.core import saves
from crumple.kits.ship.internals import Foreman
from crumple.kits.vehicle.condition import WorkOrders

SAMPLE = Path(__file__).parents[2] / "samples/fleet-1.crumple"
SPACE = {"vehicle.spaceship": {}, "world.ground": {"space": True}, "combat.projectiles": {}}


def cruiser(*kits):
    world = World(SPACE | {kit: {} for kit in kits})
    return world, world.spawn("spaceship", ship="cruiser")


def volley(world, shots, damage):
    """They all land on the bow on the next tick."""
    for _ in range(shots):
        world.service("combat.projectiles").fire(None, (0, 2, 20), (0, 0, -1), damage=damage, speed=1000)


def python_calls(function):
    calls = []
    sys.setprofile(lambda frame, event, _: calls.append(event))
    try:
        function()
    finally:
        sys.setprofile(None)
    return calls.count("call")


def test_more_hits_on_a_hull_run_no_more_python():
    world, ship = cruiser("vehicle.condition")
    counts = []
    for shots in (60, 60, 1):  # the first volley grows the pools
        world.service("combat.core").recharge(ship)
        volley(world, shots, 3)
        counts.append(python_calls(world.step))
    assert world.var("combat.health", ship) == 400 - 2 * (180 - 100)
    assert counts[1] == counts[2]


def test_all_of_a_ticks_shots_land_before_any_does_harm():
    world, _ = cruiser()
    heard = []
    for topic in ("weapon.hit", "combat.damaged", "combat.killed"):
        world.on(topic, heard.append)
    volley(world, 3, 300)
    world.step()
    assert [event.topic for event in heard] == [*["weapon.hit"] * 3, *["combat.damaged"] * 2, "combat.killed"]
    assert [(event.origin, event.health) for event in heard[3:5]] == [("s1", 200), ("s2", 0)]


def test_a_volley_breaks_a_node_for_each_hit_and_the_ship_explodes_once():
    world, ship = cruiser("ship.internals")
    inside, heard = world.service("ship.internals"), []
    world.on("ship.node.damaged", heard.append)
    world.on("ship.exploded", heard.append)
    world.service("combat.core").set_shield_factors(ship, fore=0)
    volley(world, 200, 1)
    world.step()
    *broken, exploded = heard
    assert sorted(event.node for event in broken) == sorted(inside.nodes(ship))
    assert (exploded.topic, inside.explosion_cause(ship)) == ("ship.exploded", "hit")
    assert world.service("vehicle.damage").wreck_reason(ship) == "internal"


def test_a_foreman_may_hit_a_ship_while_it_hears_of_a_hit():
    class Spiteful(Foreman):
        def broken(self, node):
            if node == f"{ship}:4,0":
                world.service("vehicle.damage").damage(ship, 1, point=(0, 0, -10))

    class Spite(Kit):
        id, requires = "mygame.spite", ("ship.internals",)

        def wire(self):
            self.ctx.contribute(Foreman, Spiteful())

    (world, ship), heard = cruiser(Spite), []
    world.on("damage.internal", heard.append)
    assert world.service("ship.internals").hit(ship, (4, 0)) == f"{ship}:4,0"
    assert [route.amount for route in heard] == [0, 1]


def test_hooks_and_listeners_that_change_nothing_leave_the_digest():
    digests = []
    for watched in (False, True):
        world, _ = cruiser("ship.internals", "vehicle.condition")
        world.configure("vehicle.condition", {"sources": True})
        if watched:
            world.on("*", lambda _: None)
            for hook in ("weapon.impact", "combat.damage", "ship.interior.hit", "ship.node.damage"):
                world.hook(hook, lambda _: None)
        volley(world, 20, 10)
        world.step(5)
        digests.append(world.digest())
    assert digests[0] == digests[1]


def test_a_format_1_save_keeps_rooms_fires_orders_teams_and_shields():
    world = World.load(SAMPLE)
    inside, combat = world.service("ship.internals"), world.service("combat.core")
    assert (inside.role("__damaged__"), inside.fires("e1")) == (["e1:4,0", "e1:1,5", "e1:6,9"], [(5, 6)])
    assert [(team.hp, team.target) for team in inside.teams("e1")] == [(6, (1, 5)), (4, (5, 6)), (6, (6, 9))]
    assert [(one.node, one.teams) for one in world.service(WorkOrders).work_order_list()] == [
        ("e1:1,5", ["e1:dc1"])
    ]
    assert [combat.team(one) for one in ("e1", "e2", "e4", "e5")] == ["red", "blue", None, "blue"]
    assert (combat.shield("e1", "fore"), combat.shield("e1", "aft")) == (85, 80)
    assert inside.hit("e4", (2, 0)) is None, "nothing happens inside a wreck"


def test_a_format_1_save_plays_on_as_it_did():
    world, heard = World.load(SAMPLE), []
    world.on("weapon.hit", lambda hit: heard.append((world.tick, hit.shot, hit.source, hit.kind, hit.damage)))
    world.on("combat.revived", lambda revived: heard.append((world.tick, revived.target)))
    world.on("ship.node.repaired", lambda repaired: heard.append((world.tick, repaired.node)))
    world.step(800)
    assert heard == [
        (175, "s1", "e1", "slug", 7),
        (240, "e5"),
        (265, "s2", None, "bullet", 9),
        (780, "e1:6,9"),
    ]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"broken": [[99, 99]]}, "is in no room"),
        ({"layout": "barge"}, "barge"),
        (None, "half of its interior"),
    ],
)
def test_a_save_whose_interior_does_not_fit_is_refused(tmp_path, change, words):
    contents = saves.unseal(SAMPLE.read_bytes(), saves.FAMILY, saves.VERSION, "fleet")
    ships = contents["state"]["ship.internals"]["state"]["fields"]["ships"]
    if change:
        ships["e1"] |= change
    else:
        del ships["e1"]
    (tmp_path / "forged.crumple").write_bytes(saves.seal("crumple.save/1", contents))
    with pytest.raises(CrumpleError, match=words):
        World.load(tmp_path / "forged.crumple")
