"""A player in the city loses neither a car nor scrap by accident, in Chromium."""

from types import SimpleNamespace

import pytest
from browser.hands import DOWN, HANDS, UP, A, B, Gamepad, Keyboard, Touch, middle
from playwright.sync_api import expect
from serving import serving

pytestmark = pytest.mark.xdist_group("browser")
ROW_TOPS = "[...document.querySelectorAll('.job')].map((row) => row.offsetTop)"


@pytest.fixture
def city():
    config = {"vehicle.traffic": {"cars": 0, "takeOverAfter": 0.2}}
    with serving("city", config=config) as server:
        player, car = server.call(
            lambda world: [*map(world.service("spawn.entities").named, ("player", "car"))]
        )

        def ask(service, method, *args):
            return server.call(lambda world: getattr(world.service(service), method)(*args))

        def offered(offer):
            server.until(
                lambda world: (one := world.service("interaction.use").prompt(player)) and one.id == offer
            )

        def scrap():
            return ask("inventory.core", "count", "scrap", player)

        yield SimpleNamespace(server=server, player=player, car=car, ask=ask, offered=offered, scrap=scrap)


def seat(city, hands, at, harm=0):
    city.ask("vehicle.drive", "set_driver", city.car, city.player)
    city.ask("vehicle.drive", "teleport", city.car, at, 0)
    city.ask("vehicle.damage", "damage", city.car, harm, None, "front")
    hands.tab.until(f"crumple.vehicle == '{city.car}'")


def open_garage(city, hands):
    seat(city, hands, (186, 0, 46), harm=7)
    city.offered("garage")
    garage = hands.tab.page.get_by_role("dialog", name="Garage")
    hands.use(until=expect(garage).to_be_visible)
    return lambda name: garage.get_by_role("button", name=name, exact=True)


@pytest.mark.parametrize("kind", HANDS)
def test_a_dented_car_that_is_left_in_a_lane_stays_there(city, visit, kind):
    hands = kind(visit, city.server.link)
    seat(city, hands, (218, 0, 40), harm=7)
    city.offered("vehicle.exit")
    hands.use(until=lambda: hands.tab.until("crumple.vehicle === null"))
    hands.tab.wait_ticks(60)
    assert city.ask("vehicle.traffic", "cars") == []
    assert hands.tab.read(f"crumple.frame('{city.car}').at[2]") == pytest.approx(40, abs=0.1)


@pytest.mark.parametrize("kind", [Keyboard, Touch])
def test_a_double_click_or_tap_pays_once_and_moves_no_row(city, visit, kind):
    hands = kind(visit, city.server.link)
    tab, button = hands.tab, open_garage(city, hands)
    tops, repair = tab.read(ROW_TOPS), city.ask("vehicle.garage", "repair_cost", city.car)["scrap"]
    for name, then in (
        ("Repair Everything", "Sound Everything"),
        ("Fit Tuned engine", "Fitted Tuned engine"),
    ):
        spot = middle(button(name))
        if kind is Touch:
            hands.double_tap(spot)
        else:
            tab.page.mouse.dblclick(**spot)
        assert middle(button(then)) == spot
        # However slow the second click is, it finds nothing to undo.
        tab.page.mouse.click(**spot)
    tab.wait_ticks(20)
    assert city.ask("vehicle.upgrades", "fitted", city.car) == {"engine": "tuned_engine"}
    assert (city.scrap(), tab.read(ROW_TOPS)) == (10 - repair - 6, tops)
    button("Remove Tuned engine").click()
    expect(button("Fit Tuned engine")).to_be_visible()


def test_a_double_tap_that_opens_the_garage_buys_nothing(city, visit):
    hands = Touch(visit, city.server.link)
    seat(city, hands, (186, 0, 46))
    city.offered("garage")
    spot = middle(hands.tab.find(".touch-pedal.use"))

    def put_fit_under_the_thumb():
        fit = hands.tab.page.get_by_role("button", name="Fit Tuned engine")
        fit.evaluate("(button) => (button.style.cssText = 'position: fixed; inset: 0; z-index: 9')")

    hands.double_tap(spot, between=put_fit_under_the_thumb)
    hands.tab.wait_ticks(60)  # or the next tap would count as a third of the same gesture
    assert city.scrap() == 10
    hands.tab.page.touchscreen.tap(**spot)
    city.server.until(lambda world: world.service("vehicle.upgrades").fitted(city.car))


def test_a_gamepad_pressed_twice_fits_once_and_removes_once(city, visit):
    pad = Gamepad(visit, city.server.link)
    city.ask("inventory.core", "give", "scrap", 10, city.player)
    button = open_garage(city, pad)
    pad.press(DOWN, DOWN, A)
    expect(button("Fitted Tuned engine")).to_be_focused()
    pad.press(A, UP)
    expect(button("Remove Tuned engine")).to_be_focused()
    pad.press(A)
    expect(button("Removed Tuned engine")).to_be_focused()
    pad.press(A, B)
    expect(button("Done")).to_be_hidden()
    assert (city.ask("vehicle.upgrades", "fitted", city.car), city.scrap()) == ({}, 20 - 6)


def test_backspace_costs_what_the_garage_would_and_patches_up_for_an_empty_bag(city, visit):
    hands = Keyboard(visit, city.server.link)
    alerts = hands.tab.find(".alerts")
    seat(city, hands, (186, 0, 10), harm=30)
    price = city.ask("vehicle.garage", "repair_cost", city.car)["scrap"]
    hands.recover()
    expect(alerts).to_contain_text(f"Repaired for {price} Scrap")
    assert (city.ask("vehicle.damage", "health", city.car), city.scrap()) == (100, 10 - price)

    city.ask("inventory.core", "take", "scrap", city.scrap(), city.player)
    city.ask("vehicle.damage", "damage", city.car, 70, None, "front")
    hands.recover()
    expect(alerts).to_contain_text("Patched up. The rest needs")
    assert city.ask("vehicle.damage", "health", city.car) == pytest.approx(40)
