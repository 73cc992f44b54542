"""Ties: no seat or spawn order is favoured."""

import math

import pytest
from scenes import heard, run

import crumple
from crumple.kits.play.knockout import Knockout


def head_on(first_side, health, explode=True, **settings):
    """Two mirrored cars about to meet, by the side that each comes from. `first_side` is spawned first."""
    kits = {
        "match.knockout": {"countdown": 0, "lives": 1, **settings},
        "vehicle.damage": {"explode": explode},
    }
    world, cars = crumple.World(kits), {}
    for side in (first_side, -first_side):
        car = cars[side] = world.spawn(
            "car", tags=["contestant"], components={"vehicle": {"health": health[side]}}
        )
        world.service("vehicle.drive").teleport(
            car, (0, 0, 4 * side), math.pi * (side > 0), (0, 0, -20 * side)
        )
    return world, world.service(Knockout), cars


@pytest.mark.parametrize("explode", [True, False])
@pytest.mark.parametrize("first_side", [1, -1])
def test_the_last_two_cars_wreck_each_other_and_draw(first_side, explode):
    """Case L2."""
    world, knockout, cars = head_on(first_side, {1: 10, -1: 10}, explode)
    fell, finished = heard(world, "knockout.fell"), heard(world, "knockout.finished")
    run(world, 0.5)
    assert {one.entity: one.by for one in fell} == {cars[1]: cars[-1], cars[-1]: cars[1]}
    assert finished == [{"winner": None, "reason": "last_standing"}]
    assert [(line.place, line.dealt, line.wrecks) for line in knockout.standings()] == [(1, 10, 1)] * 2


@pytest.mark.parametrize("first_side", [1, -1])
def test_of_two_that_wreck_each_other_the_one_that_dealt_more_wins(first_side):
    world, knockout, cars = head_on(first_side, {1: 8, -1: 10})
    run(world, 0.5)
    assert (knockout.alive(), knockout.winner()) == ([], cars[1])


@pytest.mark.parametrize(("teams", "is_draw"), [(("red", "blue"), True), (("red", "red"), False)])
def test_equal_scores_at_the_time_limit_draw_unless_they_are_of_one_team(teams, is_draw):
    world = crumple.World(
        {"vehicle.driveable": {}, "combat.core": {}, "match.knockout": {"countdown": 0, "timeLimit": 0.1}}
    )
    for index, team in enumerate(teams):
        world.spawn("car", at=(9 * index, 0), tags=["contestant"], components={"combatant": {"team": team}})
    run(world, 0.2)
    knockout = world.service(Knockout)
    assert (knockout.reason(), knockout.winner() is None) == ("time", is_draw)
    assert [contestant.won for contestant in knockout.view.contestants] == [not is_draw] * 2
