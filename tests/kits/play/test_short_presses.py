"""A press and its release between two ticks."""

import pytest
from scenes import car_world, speed

from crumple import Kit, Phase, World
from crumple.frontends.native.window.client import LocalClient
from crumple.frontends.replay import Recorder, Replay, verify
from crumple.frontends.server.live import LiveGame
from crumple.kits.play.actions import Action, Actions


class Horn(Kit):
    id = "my.horn"
    requires = ("input.actions", "spawn.entities")

    def wire(self):
        self.edges, self.polled, actions = [], [], self.ctx.service(Actions)
        Horn.latest = self
        self.ctx.contribute(Action, Action("horn", "button", "", lambda _, value: self.edges.append(value)))
        self.ctx.each_tick(Phase.RULES, lambda: self.polled.append(actions.value("horn")))


def driven():
    world = car_world()
    car = world.spawn("car")
    world.service("vehicle.drive").set_driver(car, world.spawn("player"))
    world.step(30)
    return world, car


def tap(world, action="vehicle.throttle"):
    for value in (1, 0):
        world.service(Actions).set(action, value)


@pytest.mark.parametrize(
    ("presses", "polled"),
    [([1, 0], [1, 0]), ([1, 0, 1, 0], [1, 0]), ([1, 0, 1], [1, 1])],
)
def test_a_kit_sees_it_for_one_tick_and_hears_every_edge_once(presses, polled):
    world = World([Horn])
    world.spawn("player")
    for value in presses:
        world.service(Actions).set("horn", value)
    assert world.service(Actions).value("horn") == presses[-1]
    world.step(2)
    assert (Horn.latest.edges, Horn.latest.polled) == (presses, polled)


def test_it_drives_exactly_as_a_press_of_one_tick():
    (tapped, car), (held, _) = driven(), driven()
    tap(tapped)
    tapped.step(3)
    for value, ticks in ((1, 1), (0, 2)):
        held.service(Actions).set("vehicle.throttle", value)
        held.step(ticks)
    assert speed(tapped, car) == speed(held, car) > 0.01


def test_it_is_in_saves_and_replays(tmp_path):
    world, car = driven()
    with Recorder(world, tmp_path / "tap.replay"):
        tap(world)
        world.save(tmp_path / "tap.save")
        world.step(5)
    loaded = World.load(tmp_path / "tap.save")
    loaded.step(5)
    assert speed(loaded, car) > 0.01
    assert loaded.digest() == world.digest()
    assert verify(Replay(tmp_path / "tap.replay")).same


def test_the_desktop_player_keeps_one_from_a_frame_with_no_tick():
    world, car = driven()
    with LiveGame(world) as game:
        session = LocalClient(game)
        for seconds, throttle in ((0.002, 1), (0.002, 0), (0.05, 0)):
            session.advance(seconds, {"vehicle.throttle": throttle})
    assert speed(world, car) > 0.01
