"""A world without authority shows all of the host's damage, from `vehicle.changed` alone."""

import json

import pytest
from scenes import heard, run

import crumple

CAR = ("vehicle.driveable", "vehicle.damage", "vehicle.components", "vehicle.condition")
SHIP = ("vehicle.spaceship", "ship.internals", "vehicle.components", "vehicle.condition")


class Pair:
    """The copy has another id than the original, as it may in a real client."""

    def __init__(self, kits, kind, **options):
        self.host, self.client = crumple.World(kits), crumple.World(kits, authority=False)
        self.client.despawn(self.client.spawn("player"))
        self.records = heard(self.host, "vehicle.changed")
        self.one, self.copy = self.host.spawn(kind, **options), self.client.spawn(kind)
        self.mirror = self.client.service("vehicle.components")

    def same(self, service, query):
        if self.records:
            self.mirror.replicate(json.loads(json.dumps(self.records[-1].to_json())), self.copy)
        ours = getattr(self.host.service(service), query)(self.one)
        assert getattr(self.client.service(service), query)(self.copy) == ours
        return ours


def test_dents_and_zone_totals_follow_hits_and_repairs():
    pair = Pair(CAR, "car")
    health = pair.host.service("vehicle.damage")
    health.damage(pair.one, 20, zone="front")
    health.damage(pair.one, 10, zone="left")
    assert len(pair.same("vehicle.damage", "dents")) == 2
    assert pair.same("vehicle.damage", "model").zones == {"front": 20, "left": 10}
    health.repair(pair.one, 15)
    assert pair.same("vehicle.damage", "model").zones == {"front": 10, "left": 5}
    health.repair(pair.one)
    assert pair.same("vehicle.damage", "dents") == []


def test_a_copy_burns_as_long_and_has_the_same_maximum():
    pair = Pair(CAR, "car", components={"vehicle": {"health": 400}})
    pair.host.service("vehicle.damage").damage(pair.one, 320)
    run(pair.host, 1.0)
    model = pair.same("vehicle.damage", "model")
    assert (model.stage, model.burn, pair.same("vehicle.damage", "max_health")) == ("burning", 1.0, 400)


def test_wear_arrives_without_a_hit_and_slows_the_copy():
    pair = Pair(CAR, "car")
    pair.host.service("vehicle.condition").set_wear(f"{pair.one}:engine", 0.9)
    assert pair.same("vehicle.condition", "factors")["acceleration"] < 1
    assert pair.client.service("vehicle.condition").wear(f"{pair.copy}:engine") == 0.9
    pair.host.service("vehicle.condition").restore(f"{pair.one}:engine")
    assert pair.same("vehicle.condition", "factors")["acceleration"] == 1


def test_a_hit_that_the_shield_stops_arrives_and_both_recharge_alike():
    pair = Pair(SHIP, "spaceship")
    run(pair.host, 2.0)
    full = pair.same("combat.core", "shield")
    assert pair.records == []
    pair.host.service("combat.core").damage(pair.one, 20)
    assert pair.same("combat.core", "shield") == full - 20
    for _ in range(8):
        for world in (pair.host, pair.client):
            run(world, 1.0)
        assert pair.same("combat.core", "shield") >= full - 20
    assert pair.same("combat.core", "shield") > full - 20


def test_broken_rooms_fires_and_power_arrive_and_weaken_the_copy():
    pair = Pair(SHIP, "spaceship")
    inside, broke = pair.host.service("ship.internals"), heard(pair.client, "ship.node.damaged")
    node = inside.role("engine", pair.one)[0]
    inside.damage_node(node)
    inside.hit(pair.one, inside.deck(pair.one).corridors[0])
    inside.set_power(pair.one, "shield", 0.5)
    assert pair.same("ship.internals", "system_damage")["engine"] == 1
    assert len(pair.same("ship.internals", "fires")) == len(broke) == 1
    assert min(pair.same("ship.internals", "effectiveness").values()) < 1
    pair.same("combat.core", "max_shield")
    pair.same("vehicle.capability", "hazards")
    inside.repair_node(node)
    assert pair.same("ship.internals", "system_damage")["engine"] == 0


def test_a_copy_neither_burns_nor_mends_rooms_by_itself():
    pair = Pair(SHIP, "spaceship")
    inside = pair.host.service("ship.internals")
    inside.damage_node(inside.role("engine", pair.one)[0])
    inside.hit(pair.one, inside.deck(pair.one).corridors[0])
    before = pair.same("ship.internals", "fires"), pair.same("ship.internals", "system_damage")
    run(pair.client, 90)
    assert (pair.same("ship.internals", "fires"), pair.same("ship.internals", "system_damage")) == before


def test_rooms_that_a_hull_hit_breaks_arrive_and_a_new_life_clears_them():
    pair = Pair(SHIP, "spaceship")
    health, inside = pair.host.service("vehicle.damage"), pair.host.service("ship.internals")
    while not any(inside.system_damage(pair.one).values()):
        health.damage(pair.one, 1)
    pair.same("ship.internals", "system_damage")
    health.wreck(pair.one)
    assert pair.same("vehicle.damage", "destroyed")
    health.renew(pair.one)
    assert not any(pair.same("ship.internals", "system_damage").values())
    assert pair.same("combat.core", "shield") > 0


def test_a_boat_floods_with_the_hosts():
    pair = Pair(("vehicle.boat", "vehicle.components"), "boat")
    pair.host.service("vehicle.components").inject(pair.one, "hull_bow")
    while pair.host.service("vehicle.boat").state(pair.one).stage == "dry":
        pair.host.step()
    assert pair.same("vehicle.boat", "flooding") >= 0.1


def test_a_bad_record_is_refused_whole_and_one_without_state_still_applies():
    pair = Pair(SHIP, "spaceship")
    pair.host.service("vehicle.damage").damage(pair.one, 5)
    record, digest = pair.records[-1].to_json(), pair.client.digest()
    record["state"]["ship.internals"]["broken"] = [[900, 900]]
    with pytest.raises(crumple.CrumpleError, match="does not fit this world's layout"):
        pair.mirror.replicate(record, pair.copy)
    assert pair.client.digest() == digest
    del record["state"], record["maxHealth"]
    assert pair.mirror.replicate(record, pair.copy)
    pair.same("vehicle.damage", "health")


def test_listening_for_records_changes_nothing():
    worlds = [crumple.World(SHIP), crumple.World(SHIP)]
    heard(worlds[0], "vehicle.changed")
    for world in worlds:
        world.service("combat.core").damage(world.spawn("spaceship"), 150)
    assert worlds[0].digest() == worlds[1].digest()
