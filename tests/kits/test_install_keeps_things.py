"""Installing or removing a kit leaves what exists where and as it was."""

import pytest

import crumple
from crumple.world import engine_of

BASE = ["vehicle.driveable"]
_BARE = crumple.World(BASE)
KITS = [kit.id for kit in engine_of(_BARE).kits.catalogue if kit.id not in (*_BARE.kits(), "physics.host")]


def pose(world, entity):
    return *world.motion(entity).position, world.motion(entity).yaw


@pytest.mark.parametrize("kit", KITS)
def test_a_kit_comes_and_goes_without_moving_or_mending_anything(kit):
    world = crumple.World(BASE)
    car, crate = world.spawn("car", at=(20, 5), yaw=1), world.spawn("prop", at=(9, 9))
    health = world.service("vehicle.damage")
    health.damage(car, 30)

    def facts():
        return *pose(world, car), *pose(world, crate), health.health(car) / health.max_health(car)

    before = facts()
    for change in (world.install, world.remove, world.install):
        change(kit)
        assert facts() == pytest.approx(before)


@pytest.mark.parametrize("kit", ["character.control", "vehicle.enter_exit"])
def test_people_get_their_bodies_where_they_were_spawned(kit, tmp_path):
    world = crumple.World(BASE)
    player, npc = world.spawn("player", at=(5, 30), yaw=1), world.spawn("npc", at=(-8, 2, 4))
    world.save(tmp_path / "game.save")
    world = crumple.World.load(tmp_path / "game.save")
    world.install(kit)
    assert pose(world, player) == pytest.approx((5, 0, 30, 1))
    assert pose(world, npc) == pytest.approx((-8, 2, 4, 0))


def test_people_are_where_they_walked_to_when_character_control_comes_back():
    world = crumple.World([*BASE, "character.control"])
    player = world.spawn("player", at=(5, 30))
    world.service("character.control").walk_to(player, (9, 27))
    world.step(3 * world.hz)
    before = pose(world, player)
    world.remove("character.control")
    world.install("character.control")
    assert pose(world, player) == pytest.approx(before)
    assert before[::2] == pytest.approx((9, 27), abs=0.1)


def test_stations_are_still_stations_when_the_inventory_comes_back():
    world = crumple.World([*BASE, "inventory.core"])
    world.spawn("wall", at=(4, 4), components={"craft_station": {"station": "garage"}})
    world.spawn("station", at=(30, -7))
    before = world.service("inventory.stations").stations()
    world.remove("inventory.core")
    world.install("inventory.core")
    assert world.service("inventory.stations").stations() == before
    assert len(before) == 2
