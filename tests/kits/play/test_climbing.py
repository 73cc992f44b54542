"""Getting from the water, or from a boat, on to a quay."""

import math

import pytest

import crumple
from crumple.present import Presenter

KITS = {
    "world.ground": {"height": -8},
    "world.water": {"level": 0},
    "vehicle.boat": {},
    "vehicle.enter_exit": {},
}


def harbour(top=1.8, thickness=None):
    """The quay's face is at x = 0, and the water is toward +x."""
    world, thick = crumple.World(KITS), thickness or top + 8
    world.spawn("wall", at=(-10, top - thick, 0), size=(20, thick, 100))
    return world


def swim_at_the_quay(world, heading=-0.5):
    player, actions = world.spawn("player", at=(3, -1.3, 0)), world.service("input.actions")
    actions.set("character.heading", heading, player)
    actions.set("character.moveZ", 1, player)
    stances = set()
    for _ in range(50):
        world.step(6)
        stances.add(world.service("character.control").stance(player))
    return world.motion(player).position, stances


@pytest.mark.parametrize(
    ("top", "thickness", "heading"),
    [(1.8, None, -0.5), (1.8, None, -0.25), (0.3, None, -0.5), (2.4, None, -0.5), (0.4, 0.2, -0.5)],
)
def test_a_swimmer_climbs_a_quay_or_a_pier(top, thickness, heading):
    (x, y, _), stances = swim_at_the_quay(harbour(top, thickness), heading)
    assert x < -0.3
    assert y == pytest.approx(top, abs=0.01)
    assert stances <= {"swimming", "climbing", "standing", "walking"}


def test_a_swimmer_climbs_neither_a_high_wall_nor_a_ledge_with_no_room():
    walled = harbour()
    walled.spawn("wall", at=(-0.25, 1.8, 0), size=(0.5, 3, 100))
    for world in (harbour(top=3), walled):
        (x, _, _), stances = swim_at_the_quay(world)
        assert x > 0
        assert stances == {"swimming"}


def test_a_scripted_walk_climbs_out_and_arrives():
    world, arrived = harbour(), []
    person = world.spawn("npc", at=(3, -1.3, 0))
    world.on("character.arrived", arrived.append)
    world.service("character.control").walk_to(person, (-6, 1.8, 0))
    world.step(8 * world.hz)
    assert arrived


@pytest.mark.parametrize(
    ("x", "yaw", "dry"),
    [(4, math.pi / 2, True), (4, -math.pi / 2, True), (1.3, 0, True), (3.5, math.pi, True), (12, 0, False)],
)
def test_getting_out_of_a_boat_goes_to_a_quay_in_reach(x, yaw, dry):
    world = harbour()
    boat, player = world.spawn("boat", at=(x, 0), yaw=yaw), world.spawn("player")
    world.service("vehicle.drive").set_driver(boat, player)
    world.step(30)
    assert world.service("vehicle.enter").exit(player)
    world.step(3 * world.hz)
    assert world.service("character.control").stance(player) == ("standing" if dry else "swimming")
    assert world.motion(player).position[1] == pytest.approx(1.8 if dry else -1.3, abs=0.05)
    assert not dry or world.service("vehicle.enter").enter(boat, player)


def test_someone_thrown_into_the_water_is_drawn_at_its_surface():
    world = harbour()
    person = world.spawn("npc", at=(10, -1.3, 0))
    world.service("character.control").knock_down(person)
    world.step(5)
    with Presenter(world) as presenter:
        assert presenter.frame().people[0].clip == "swim"
