"""On foot in the city: where one's own car is, and getting it back."""

import math

import pytest

from crumple import World
from crumple.frontends.server.live import LiveGame
from crumple.frontends.server.session import Viewer
from crumple.frontends.wire.messages import Recover, Switch

HOST = Viewer(host=True)


@pytest.fixture
def game():
    with LiveGame(World.from_project("city", config={"vehicle.traffic": {"cars": 0}})) as game:
        game.join(HOST)
        yield game


def play(game, seconds):
    for _ in range(round(seconds * game.world.hz)):
        game.step()


@pytest.mark.parametrize("loss", ["wrecked", "wrecked_before_it_was_driven", "died_in_it", "sunk"])
def test_backspace_on_foot_brings_a_lost_car_back_with_its_driver(game, loss):
    world, (car,), person = game.world, game.world.entities("player_car"), game.status(HOST).player
    drive, health, home = world.service("vehicle.drive"), world.service("vehicle.damage"), world.motion(car)
    if loss != "wrecked_before_it_was_driven":
        game.handle(HOST, Switch(type="switch", to="car"))
    drive.teleport(car, (520, -1, -100) if loss == "sunk" else (55, 0, 0))
    if loss == "sunk":
        play(game, 8)
        world.service("vehicle.enter").eject(person)
    else:
        health.wreck(car)
    if loss == "died_in_it":
        world.service("combat.core").kill(person)
    play(game, 1)
    assert (game.status(HOST).vehicle, game.status(HOST).recoverable) == (None, "car")
    game.handle(HOST, Recover(type="recover"))
    play(game, 1)
    assert (game.status(HOST).vehicle, drive.driver_of(car)) == (car, person)
    assert world.service("vehicle.capability").of(car).can_navigate
    assert math.dist(world.motion(car).position, home.position) < 0.5


def test_backspace_on_foot_leaves_a_sound_car_where_it_is(game):
    world, (car,) = game.world, game.world.entities("player_car")
    world.service("vehicle.drive").teleport(car, (55, 0, 0))
    play(game, 0.5)
    game.handle(HOST, Recover(type="recover"))
    assert game.status(HOST).vehicle is None
    assert world.motion(car).position[0] == pytest.approx(55, abs=0.5)


def test_status_says_where_the_own_car_is_however_far_away(game):
    world, (car,) = game.world, game.world.entities("player_car")
    world.service("vehicle.drive").teleport(car, (-370, 0, 470))
    play(game, 1)
    own = game.status(HOST).own_vehicle
    assert car not in [one.id for one in game.frame().vehicles]
    assert (own.id, own.type, own.at[::2]) == (car, "car", pytest.approx((-370, 470), abs=10))
    assert game.status(HOST).recoverable is None
    game.handle(HOST, Switch(type="switch", to="car"))
    assert game.status(HOST).own_vehicle is None
