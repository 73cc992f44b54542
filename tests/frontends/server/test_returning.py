"""A player who comes back with their session finds what they left."""

import pytest
from scenes import car_world
from serving import serving

from crumple import World
from crumple.frontends.server.live import LiveGame
from crumple.frontends.server.on_foot import RESERVATION_S
from crumple.frontends.server.seats import MAX_AWAY
from crumple.frontends.server.session import Viewer
from crumple.frontends.wire.messages import PROTOCOL, Restart, Switch

ANN, BOB, HOST = (name * 16 for name in "abh")
ON_FOOT = ("vehicle.driveable", "vehicle.damage", "vehicle.enter_exit")


def derby(cars, **match):
    config = {"vehicle.rivals": {"cars": cars}, "match.knockout": {"countdown": 1000, **match}}
    return World.from_project("derby", config=config)


def join(game, session=None, host=False):
    game.join(viewer := Viewer(host=host, session=session))
    return viewer


def play(game, seconds):
    for _ in range(round(seconds * game.world.hz)):
        game.step()


def car_of(game, viewer):
    return game.status(viewer).vehicle


def test_two_guests_get_their_own_cars_and_names_back_in_any_order():
    with LiveGame(derby(6)) as game:
        host, ann, bob = join(game, HOST, host=True), join(game, ANN), join(game, BOB)
        cars, names = {one.session: car_of(game, one) for one in (ann, bob)}, game.status(host).names
        game.world.service("vehicle.damage").damage(cars[ANN], 40)
        game.leave(ann)
        game.leave(bob)
        play(game, 0.1)
        assert game.world.component(cars[ANN], "rivals.car")["bot"]
        for session in (BOB, ANN):
            status = game.status(join(game, session))
            assert status.vehicle == cars[session]
            assert game.world.service("vehicle.drive").driver_of(status.vehicle) == status.player
        assert game.status(host).names == names


def test_a_guest_who_is_out_stays_out_until_the_next_match():
    with LiveGame(derby(4, lives=1)) as game:
        host, ann = join(game, HOST, host=True), join(game, ANN)
        car = car_of(game, ann)
        game.world.service("vehicle.damage").wreck(car)
        game.leave(ann)
        play(game, 0.1)
        ann = join(game, ANN)
        play(game, 0.1)
        assert (car_of(game, ann), game.status(ann).player) == (car, None)
        game.handle(host, Restart(type="restart"))
        assert game.status(ann).player is not None


def test_a_pilot_whose_ship_is_destroyed_while_away_gets_no_other():
    with LiveGame(World.from_project("dogfight")) as game:
        _, ann = join(game, HOST, host=True), join(game, ANN)
        ship = car_of(game, ann)
        game.leave(ann)
        play(game, 4)
        game.world.service("vehicle.damage").wreck(ship)
        play(game, 1)
        assert ship not in game.world.entities()
        ann = join(game, ANN)
        play(game, 0.1)
        assert (car_of(game, ann), game.status(ann).player) == (ship, None)


def test_a_reload_by_the_last_human_still_in_does_not_end_the_match():
    with LiveGame(derby(4, lives=1, countdown=0)) as game:
        host, ann = join(game, HOST, host=True), join(game, ANN)
        play(game, 0.1)
        game.world.service("vehicle.damage").wreck(car_of(game, host))
        game.leave(ann)
        play(game, 0.5)
        join(game, ANN)
        play(game, 0.1)
        assert not game.world.service("objective.knockout").finished()


def test_a_watcher_gets_an_absent_guests_car_only_after_a_while():
    with LiveGame(derby(2)) as game:
        _, ann, bob = join(game, HOST, host=True), join(game, ANN), join(game, BOB)
        car = car_of(game, ann)
        game.leave(ann)
        play(game, RESERVATION_S - 1)
        assert car_of(game, bob) is None
        play(game, 2)
        assert (car_of(game, bob), car_of(game, join(game, ANN))) == (car, None)


def test_a_host_in_a_new_tab_takes_over_the_hosts_car():
    with LiveGame(derby(3)) as game:
        host = join(game, HOST, host=True)
        car = car_of(game, host)
        game.leave(host)
        play(game, 0.1)
        assert car_of(game, join(game, ANN, host=True)) == car


def test_the_oldest_of_too_many_absent_sessions_is_forgotten():
    with LiveGame(derby(2, lives=1)) as game:
        _, ann = join(game, HOST, host=True), join(game, ANN)
        game.world.service("vehicle.damage").wreck(car_of(game, ann))
        game.leave(ann)
        for number in range(MAX_AWAY):
            game.leave(join(game, f"{number:16}"))
        assert car_of(game, join(game, ANN)) is None


@pytest.mark.parametrize("fire", ["health", "fuel"])
def test_a_guest_is_never_handed_a_burning_car(fire):
    world = derby(3)
    if "vehicle.components" not in world.kits():
        world.install("vehicle.components")
    burning, sound = world.entities("rival")
    health = world.service("vehicle.damage")
    if fire == "health":
        health.damage(burning, 95)
    else:
        world.service("vehicle.components").inject(burning, "fuel", "burning")
    with LiveGame(world) as game:
        _, ann, bob = join(game, host=True), join(game), join(game)
        assert (car_of(game, ann), car_of(game, bob)) == (sound, None)
        health.renew(burning)
        play(game, 1)
        assert car_of(game, bob) == burning


def test_a_guest_gets_the_soundest_car():
    world = derby(4)
    *dented, sound = world.entities("rival")
    for car in dented:
        world.service("vehicle.damage").damage(car, 30)
    with LiveGame(world) as game:
        assert car_of(game, join(game)) == sound


@pytest.mark.parametrize("away_s", [1, RESERVATION_S + 1])
def test_a_guest_on_foot_gets_their_place_seat_and_bag_back(away_s):
    world = World.from_project("city", config={"vehicle.traffic": {"cars": 0}})
    bags = world.service("inventory.core")
    with LiveGame(world) as game:
        _, ann = join(game, HOST, host=True), join(game, ANN)
        game.handle(ann, Switch(type="switch", to="helicopter"))
        before = game.status(ann)
        bags.take("scrap", 7, before.player)
        bags.give("chip", 2, before.player)
        bag = bags.items(before.player)
        game.leave(ann)
        play(game, away_s)
        assert game.status(join(game, BOB)).player != before.player
        after = game.status(join(game, ANN))
        assert (after.vehicle, bags.items(after.player)) == (before.vehicle, bag)


def test_a_driver_keeps_their_bag():
    config = {"vehicle.traffic": {"cars": 0}}
    world = World.from_project("city", config=config)
    world.remove("vehicle.enter_exit")
    bags = world.service("inventory.core")
    with LiveGame(world) as game:
        ann = join(game, ANN)
        before = game.status(ann).player
        bags.take("scrap", 7, before)
        bag = bags.items(before)
        game.leave(ann)
        play(game, 0.1)
        after = game.status(join(game, ANN)).player
        assert after != before
        assert bags.items(after) == bag


@pytest.mark.parametrize("guest_first", [False, True])
def test_the_host_gets_the_car_tagged_player_car(guest_first):
    world = car_world()
    first, tagged = world.spawn("car"), world.spawn("car", at=(10, 0), tags=["player_car"])
    with LiveGame(world) as game:
        viewers = {host: join(game, host=host) for host in (not guest_first, guest_first)}
        assert (car_of(game, viewers[True]), car_of(game, viewers[False])) == (tagged, first)


def test_a_host_on_foot_starts_by_the_car_tagged_player_car():
    world = World(ON_FOOT)
    world.spawn("car")
    world.spawn("car", at=(100, 0), tags=["player_car"])
    with LiveGame(world) as game:
        assert world.motion(game.status(join(game, host=True)).player).position[0] == pytest.approx(
            100, abs=6
        )


def test_a_session_takes_its_seat_over_from_a_connection_that_still_looks_open():
    with serving(derby(3)) as server:
        old = server.connect().hello(server.token, session=HOST)
        new = server.connect().hello(server.token, session=HOST)
        assert (new.status["host"], new.status["vehicle"]) == (True, old.status["vehicle"])
        assert old.next("error")["code"] == "replaced"


def test_a_session_gives_no_role_and_must_be_long():
    with serving(derby(3)) as server:
        server.connect().hello(server.token, session=HOST).close()
        assert not server.connect().hello(server.guest_token, session=HOST).status["host"]
        short = server.connect()
        short.send("hello", protocol=PROTOCOL, token=server.guest_token, session="abc")
        assert "session" in short.next("error")["message"]


def test_a_second_tab_stands_in_as_host_only_until_the_host_returns():
    with serving(derby(3), host_grace_s=0) as server:
        host, second = (server.connect().hello(server.token, session=one) for one in (HOST, ANN))
        host.close()
        second.next("status", lambda status: status["host"])
        back = server.connect().hello(server.token, session=HOST)
        assert (back.status["host"], back.status["vehicle"]) == (True, host.status["vehicle"])
        second.next("status", lambda status: not status["host"])


def test_a_second_tab_does_not_become_host_by_reloading_together_with_it():
    with serving(derby(3), host_grace_s=1000) as server:
        tabs = [server.connect().hello(server.token, session=one) for one in (HOST, ANN)]
        for tab in tabs:
            tab.close()
        again = [server.connect().hello(server.token, session=one) for one in (ANN, HOST)]
        seats = [[(tab.status["host"], tab.status["vehicle"]) for tab in both] for both in (tabs, again)]
        assert seats[0] == seats[1][::-1]
