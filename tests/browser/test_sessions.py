"""Reloads, second tabs, short presses and one's own car, in Chromium."""

import time

import pytest
from playwright.sync_api import expect
from scenes import car_world
from serving import serving

from crumple import Kit, Phase, World
from crumple.kits.play.actions import Actions

pytestmark = pytest.mark.xdist_group("browser")

WAITING = {"vehicle.rivals": {"cars": 4}, "match.knockout": {"countdown": 1000, "lives": 1}}
EMPTY_CITY = {"vehicle.traffic": {"cars": 0}}
PHONE = {"has_touch": True, "is_mobile": True}
# Each reading of the pad takes the next of `pad.script`, so a press can be one reading long.
GAMEPAD = """
window.pad = { connected: true, mapping: "standard", axes: [0, 0, 0, 0], script: [] };
navigator.getGamepads = () => {
  const down = pad.script.shift();
  pad.buttons = Array.from({ length: 16 }, (_, index) => ({ value: Number(index === down) }));
  return [pad];
};
"""
SOCKET = "WebSocket = class extends WebSocket { send(text) { window.socket = this; super.send(text) } };"
A, RIGHT_TRIGGER, START, PAD_UP = 0, 7, 9, 12
# Pixels of the own car's yellow on the map, away from the player's arrow in the middle.
MARKED = """(() => {
  const { data } = document.querySelector('.minimap canvas').getContext('2d').getImageData(0, 0, 320, 320);
  let count = 0;
  for (let at = 0; at < 320 * 320; at++) {
    const outside = Math.hypot(at % 320 - 160, at / 320 - 160) > 110;
    if (outside && String(data.subarray(4 * at, 4 * at + 3)) === '255,194,31') count++;
  }
  return count;
})()"""


def reload(tab):
    tab.page.reload()
    return tab.playing()


def paused(server):
    return server.call(lambda _: server.game.paused)


def test_a_guest_keeps_their_car_over_a_reload_and_a_dropped_link_and_stays_out(visit):
    with serving("derby", config=WAITING) as server:
        server.join()
        earlier = server.join(guest=True)
        tab = visit(f"{server.guest_link}&name=Ann", script=SOCKET).playing()
        car = tab.read("crumple.vehicle")
        server.call(lambda world: world.service("vehicle.damage").damage(car, 30))
        earlier.close()
        assert reload(tab).read("crumple.vehicle") == car
        expect(tab.find(".health")).to_have_text("70")

        server.call(lambda world: world.service("vehicle.damage").wreck(car))
        tab.read("{ window.dropped = socket; socket.close() }")
        tab.until("socket !== dropped")
        expect(tab.find(".notice")).to_be_hidden()
        assert tab.read("crumple.vehicle") == car
        expect(tab.find(".standings .out")).to_contain_text("Ann")


def test_a_guest_keeps_their_person_and_bag(visit):
    with serving("city", config=EMPTY_CITY) as server:
        other = server.join(guest=True)
        tab = visit(server.guest_link).playing()
        person = tab.read("crumple.person.id")
        server.call(lambda world: world.service("inventory.core").give("chip", 3, person))
        tab.page.goto("about:blank")
        other.close()
        server.join(guest=True)
        tab.page.go_back()
        assert tab.playing().read("crumple.person.id") == person
        assert server.call(lambda world: world.service("inventory.core").count("chip", person)) == 3


def test_a_guest_is_not_handed_the_burning_car(visit):
    with serving("derby", config=WAITING) as server:
        server.join().send("pause", paused=True)
        *burning, sound = server.call(lambda world: world.entities("rival"))
        server.call(lambda world: [world.service("vehicle.damage").damage(car, 95) for car in burning])
        assert visit(server.guest_link).playing().read("crumple.vehicle") == sound


def test_each_tab_keeps_its_name_and_a_second_is_told_when_it_is_host(visit):
    with serving(car_world(), host_grace_s=0) as server:
        first = visit(f"{server.link}&name=Ann").playing()
        second = type(first)(first.page.context.new_page())
        second.page.goto(server.link)
        second.playing()
        first.keys.press("Escape")
        first.click("Options")
        first.page.get_by_label("Your name").fill("Bob")
        first.keys.press("Enter")
        first.page.goto("about:blank")
        expect(second.find(".toast")).to_contain_text("You are now the host")
        reload(second).keys.press("Escape")
        second.click("Options")
        expect(second.page.get_by_label("Your name")).to_have_value("")
        first.page.go_back()
        expect(second.find(".toast")).to_contain_text("Another tab is the host")


@pytest.mark.parametrize("device", ["touch", "gamepad"])
def test_resume_unpauses_after_a_reload_in_the_menu(visit, device):
    with serving(car_world()) as server:
        tab = visit(server.link, script=GAMEPAD, **(PHONE if device == "touch" else {})).playing()

        def press(name, button):
            if device == "touch":
                tab.page.get_by_role("button", name=name, exact=True).tap()
            else:
                tab.read(f"pad.script.push({button})")

        press("Menu", START)
        server.until(lambda _: server.game.paused)
        reload(tab)
        assert paused(server)
        press("Menu", START)
        expect(tab.find(".menu")).to_be_visible()
        press("Resume", A)
        server.until(lambda _: not server.game.paused)


def test_a_player_who_drives_on_while_the_server_is_suspended_stays_connected(visit):
    with serving(car_world(), messages_per_s=20) as server:
        tab = visit(server.link, script=SOCKET).playing()
        tab.keys.down("w")
        tab.read("{ window.first = socket }")
        tab.read("""{
          let left = 30;
          const timer = setInterval(() => {
            for (const type of ["keydown", "keyup"]) dispatchEvent(new KeyboardEvent(type, { code: "KeyA" }));
            if (--left === 0) clearInterval(timer);
          }, 125);
        }""")
        server.call(lambda _: time.sleep(4))
        tab.wait_ticks(60)
        assert tab.read("socket === first && socket.readyState === WebSocket.OPEN")


class Throttles(Kit):
    """Counts the ticks on which the throttle is held."""

    id = "test.throttles"
    requires = ("input.actions",)

    def wire(self):
        self.ticks, actions = 0, self.ctx.service(Actions)

        def count():
            self.ticks += bool(actions.players() and actions.value("vehicle.throttle"))

        self.ctx.each_tick(Phase.RULES, count)
        self.ctx.variable("test.throttles", lambda _: self.ticks, "")


def test_a_press_between_two_ticks_arrives_from_a_key_a_gamepad_and_a_finger(visit):
    with serving(World(["vehicle.driveable", Throttles])) as server:
        tab = visit(server.link, script=GAMEPAD + SOCKET, **PHONE).playing()
        tab.read("""{
          const { send } = socket;
          window.throttles = [];
          socket.send = (text) => {
            throttles.push(JSON.parse(text).actions?.["vehicle.throttle"]);
            send.call(socket, text);
          };
        }""")
        presses = [
            lambda: tab.find(".touch-pedal.gas").tap(),
            lambda: tab.read(f"pad.script.push({RIGHT_TRIGGER})"),
            lambda: tab.keys.press("w"),
        ]
        for count, press in enumerate(presses, 1):
            # With the clock stopped, no tick can fall between the press and the release.
            server.call(lambda _: setattr(server.game, "paused", True))
            tab.read("{ throttles.length = 0 }")
            press()
            tab.until("throttles.includes(1) && throttles.at(-1) === 0")
            server.until(lambda world: world.service(Actions).value("vehicle.throttle") == 0)
            server.call(lambda _: setattr(server.game, "paused", False))
            server.until(lambda world, count=count: world.var("test.throttles") >= count)
            tab.wait_ticks(2)


def test_the_host_drives_the_car_tagged_player_car(visit):
    world = car_world()
    world.spawn("car")
    tagged = world.spawn("car", at=(10, 0), tags=["player_car"])
    with serving(world) as server:
        assert visit(server.link).playing().read("crumple.vehicle") == tagged


def test_a_wrecked_own_car_is_on_the_map_and_comes_back_by_key_gamepad_and_touch(visit):
    with serving("city", config=EMPTY_CITY) as server:
        tab = visit(server.link, script=GAMEPAD, **PHONE).playing()
        (car,) = server.call(lambda world: world.entities("player_car"))
        assert tab.read(MARKED) == 0
        server.call(lambda world: world.service("vehicle.drive").teleport(car, (-370, 0, 470)))
        tab.until(f"{MARKED} > 100")

        def by_touch():
            for name in ("Menu", "Repair and return"):
                tab.page.get_by_role("button", name=name, exact=True).tap()

        for press in (
            by_touch,
            lambda: tab.read(f"pad.script.push({PAD_UP})"),
            lambda: tab.keys.press("Backspace"),
        ):
            server.call(lambda world: world.service("vehicle.damage").wreck(car))
            expect(tab.find(".prompt-offer")).to_contain_text("Get your car back")
            press()
            tab.until(f"crumple.vehicle === '{car}'")
            assert not server.call(lambda world: world.service("vehicle.damage").destroyed(car))
        tab.page.close()
