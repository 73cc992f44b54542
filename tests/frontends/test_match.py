from scenes import run

import crumple
from crumple.frontends.common.match import run_match


def test_progress_climbs_to_the_whole():
    shares = []
    run_match(crumple.World.from_project("derby"), 2, shares.append)
    assert shares == [0, 0.25, 0.5, 0.75, 1]


def test_a_player_who_was_waiting_to_respawn_is_replaced_by_a_bot():
    world = crumple.World.from_project("derby", config={"match.knockout": {"countdown": 0}})
    car = world.service("ai.duelist").player_car()
    run(world, 0.1)
    world.service(crumple.Health).wreck(car)

    result = run_match(world, 3)

    assert not any(row.human for row in result.standings)
    assert world.service(crumple.Drive).source(car) == "ai"
