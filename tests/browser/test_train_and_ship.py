"""What the driver of a train and the pilot of a ship are told, in Chromium."""

import pytest
from playwright.sync_api import expect
from serving import serving

from crumple import World

pytestmark = pytest.mark.xdist_group("browser")
RING = {
    "id": "ring",
    "points": [[0, 0], [0, 400], [400, 400], [400, -400], [0, -400], [0, 0]],
    "loop": True,
    "radius": 120,
    "speedLimit": 20,
}


def test_a_train_driver_is_warned_and_gets_the_whole_train_back_after_derailing(visit):
    world = World(["vehicle.rail", "vehicle.damage", "vehicle.components"], collections={"tracks": [RING]})
    train, trains = world.spawn("train", at=(0, -100), wagons=2), world.service("vehicle.trains")
    formation = trains.consist(train)

    def crash(_):
        world.service("vehicle.drive").teleport(train, (0, 250), 0, (0, 0, 35))
        world.step(15 * world.hz)
        world.service("vehicle.drive").teleport(formation[-1], (40, 300))

    with serving(world) as server:
        tab = visit(server.link).playing()
        expect(tab.find(".instruments")).to_contain_text("Limit72 km/h")
        server.call(lambda _: world.service("vehicle.drive").teleport(train, (0, -200), 0, (0, 0, 21)))
        tab.keys.down("w")
        expect(tab.find(".instruments .hazard")).to_have_text("Too fast: brake")
        tab.keys.up("w")
        server.call(crash)
        expect(tab.find(".alerts")).to_contain_text("Derailed")
        tab.keys.press("Backspace")
        server.until(lambda _: not trains.state(train).derailed)
        assert server.call(lambda _: trains.consist(train)) == formation
        assert not server.call(lambda _: any(trains.state(one).derailed for one in formation))
        tab.page.close()


def test_a_pilot_whose_last_system_overheats_is_told_so(visit):
    world = World(
        {"world.ground": {"space": True}, "vehicle.spaceship": {"hulkSeconds": None}, "ship.internals": {}}
    )
    ship, internals = world.spawn("spaceship", at=(0, 0, 0)), world.service("ship.internals")
    *others, last = [node for node in map(internals.node, internals.nodes(ship)) if node.system]
    with serving(world) as server:
        tab = visit(server.link).playing()
        expect(tab.find(".instruments")).to_contain_text(f"Systems left{len(others) + 1}")
        server.call(lambda _: [internals.damage_node(node.id) for node in others])
        server.call(lambda _: internals.set_heat(ship, last.system, 1))
        expect(tab.find(".banner")).to_contain_text("Exploded when its last system overheated")
        tab.page.close()
