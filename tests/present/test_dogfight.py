"""The dogfight: its frames, its seats and its end."""

import math

import pytest

from crumple import World
from crumple.frontends.common.match import run_match
from crumple.frontends.server.live import LiveGame
from crumple.frontends.server.session import Viewer
from crumple.kits.play.knockout import Knockout
from crumple.kits.play.projectiles import Projectiles
from crumple.kits.vehicle.core import Health
from crumple.present import Presenter, merged


@pytest.fixture
def world():
    return World.from_project("dogfight", config={"match.knockout": {"countdown": 0}})


def test_shots_are_drawn_where_they_are_though_each_is_news_only_once(world):
    sent, effects = [], set()
    with Presenter(world) as presenter:
        whole = presenter.frame()
        for _ in range(300):
            world.step(2)
            whole = merged(whole, news := presenter.frame())
            sent += [shot.id for shot in news.shots if shot.kind == "bolt" and not news.key]
            effects |= {effect.kind for effect in news.effects}
            live = world.service(Projectiles).shots()
            places = dict(zip(live.id.tolist(), live.position.tolist(), strict=True))
            assert {shot.id for shot in whole.shots} == set(places)
            for shot in whole.shots:
                seconds = (world.tick - shot.tick) / world.hz
                drawn = [at + speed * seconds for at, speed in zip(shot.at, shot.vel, strict=True)]
                assert math.dist(drawn, places[shot.id]) < 0.7
    assert 20 < len(sent) == len(set(sent))
    assert "shield" in effects


def test_bots_fight_until_one_team_is_left(world):
    result = run_match(world, 240)
    assert result.finished
    assert len({row.team for row in result.standings if not row.out}) == 1
    assert next(row for row in result.standings if row.name == "Resolute").dealt > 0


def test_a_guest_flies_a_wingman_and_the_enemy_wins_once_both_humans_are_down(world):
    host, guest, match = Viewer(host=True), Viewer(), world.service(Knockout)
    with LiveGame(world) as game:
        game.join(host)
        game.join(guest)
        game.step()
        ships = [game.status(viewer).vehicle for viewer in (host, guest)]
        assert [match.team_of(ship) for ship in ships] == ["player", "player"]
        for ship in ships:
            assert not match.finished()
            world.service(Health).wreck(ship)
            game.step()
    assert match.team_of(match.winner()) == "enemy"


def test_a_cars_instant_shot_is_one_beam_that_ends_on_the_wall():
    world = World({"vehicle.driveable": {}, "combat.ranged": {}})
    car = world.spawn("car")
    world.spawn("wall", at=(0, 0, 21), size=(10, 5, 2))
    with Presenter(world) as presenter:
        presenter.frame()
        world.service("combat.ranged").fire(car, (0, 1, 0), (0, 0, 1))
        beams = []
        for _ in range(5):
            world.step(2)
            beams += presenter.frame().beams
    assert [(beam.by, beam.at, beam.vel) for beam in beams] == [(car, (0, 1, 0), (0, 0, 20))]
