"""The proving ground, in Chromium."""

import pytest
from browser.hands import HANDS
from playwright.sync_api import expect
from serving import serving

pytestmark = pytest.mark.xdist_group("browser")


def test_a_flat_from_the_inspector_shows_in_the_diagram_until_it_is_repaired(visit):
    with serving("proving_ground") as server:
        tab = visit(server.link).playing()
        tab.keys.press("i")
        tab.click("Parts")
        tab.page.get_by_label("Break wheel_fl").select_option("flat")
        tyre = tab.find(".diagram [data-part=Wheel_FL]")
        expect(tab.find(".alerts")).to_contain_text("Front left tyre flat")
        expect(tyre).to_have_attribute("data-state", "flat")
        tab.click("Repair wheel_fl")
        expect(tyre).to_have_attribute("data-state", "sound")
        tab.page.close()


@pytest.mark.parametrize("kind", HANDS)
def test_the_test_car_stays_when_it_is_left_and_a_failed_driver_shows_until_taken_over(visit, kind):
    with serving("proving_ground") as server:
        hands = kind(visit, server.link)
        tab, car = hands.tab, hands.tab.read("crumple.vehicle")
        hands.switch()
        tab.until(f"crumple.vehicle != '{car}'")
        tab.wait_ticks(60)
        assert tab.read(f"crumple.frame('{car}').at[2]") == pytest.approx(0, abs=0.1)

        van = tab.read("crumple.vehicle")
        server.call(lambda world: world.service("vehicle.recovery").fail_driver(van, "exit"))
        server.until(lambda world: not world.service("vehicle.recovery").reactions(van))
        expect(tab.find(".alerts")).to_contain_text("The driver has failed")
        expect(tab.find(".alerts")).to_contain_text("to drive again")
        hands.recover()
        expect(tab.find(".alerts")).to_be_empty()
        assert server.call(lambda world: world.service("vehicle.drive").has_player(van))
