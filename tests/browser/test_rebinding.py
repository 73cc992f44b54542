"""Changing keys and gamepad buttons on the Controls page."""

import pytest
from playwright.sync_api import expect
from scenes import car_world
from serving import serving

from crumple.kits.play.actions import Actions

pytestmark = pytest.mark.xdist_group("browser")

# Its pedals are axes that rest at -1, and its button 7 is no trigger.
WHEEL = """
const buttons = Array.from({ length: 12 }, () => ({ value: 0 }));
window.pad = { connected: true, id: "Wheel", index: 0, mapping: "", axes: [0, 0, -1, -1], buttons };
navigator.getGamepads = () => [window.pad];
"""


@pytest.fixture
def yard():
    with serving(car_world()) as server:
        yield server


def box(tab, name):
    return tab.page.get_by_role("button", name=name, exact=True)


def bind(tab, name, key):
    tab.click(name)
    tab.keys.press(key)


def until_held(server, **wanted):
    def holds(world):
        value = world.service(Actions).value
        return all(value(f"vehicle.{name}") == pytest.approx(one, abs=0.03) for name, one in wanted.items())

    server.until(holds)


def test_any_key_can_be_bound_and_one_that_is_taken_is_announced(yard, visit):
    tab = visit(yard.link).playing()
    said = tab.find(".controls-bar p")
    tab.keys.press("h")
    bind(tab, "Boost: key", "Escape")
    expect(said).to_contain_text("Esc is the menu's only key")
    expect(box(tab, "Boost: key")).to_have_text("Shift")

    for name, key, shown in [("Menu", "Escape", "Esc"), ("Repair and return", "Backspace", "Backspace")]:
        bind(tab, f"{name}: key", "u")
        expect(box(tab, f"{name}: key")).to_have_text("U")
        bind(tab, f"{name}: key", key)
        expect(box(tab, f"{name}: key")).to_have_text(shown)

    bind(tab, "Boost: key", "c")
    expect(said).to_have_text("C was taken from “Camera”, which now has no key.")
    tab.click("Undo")
    expect(box(tab, "Camera: key")).to_have_text("C")
    expect(box(tab, "Boost: key")).to_have_text("Shift")

    tab.click("Boost: key")
    tab.click("Clear")
    box(tab, "Boost: second key").press("Delete")
    for name in ("Boost: key", "Boost: second key"):
        expect(box(tab, name)).to_have_text("\N{EN DASH}")
    tab.keys.press("Escape")
    expect(tab.find(".menu")).to_be_hidden()


def test_two_tabs_keep_each_others_keys(yard, visit):
    first = visit(yard.link).playing()
    page = first.page.context.new_page()
    page.goto(yard.guest_link)
    second = type(first)(page).playing()
    for tab, name, key in [(first, "Boost: key", "u"), (second, "Handbrake: key", "y")]:
        tab.keys.press("h")
        bind(tab, name, key)
    expect(box(first, "Handbrake: key")).to_have_text("Y")
    page.close()
    first.page.reload()
    first.playing().keys.press("h")
    expect(box(first, "Boost: key")).to_have_text("U")
    expect(box(first, "Handbrake: key")).to_have_text("Y")


def test_a_pad_of_unknown_layout_only_steers_until_it_is_bound(yard, visit):
    tab = visit(yard.link, script=WHEEL).playing()
    tab.read("{ pad.axes[0] = 1; pad.buttons[7].value = 1 }")
    until_held(yard, steer=1, throttle=0, roll=0)

    tab.read("{ pad.axes[0] = 0; pad.buttons[7].value = 0 }")
    tab.keys.press("h")
    expect(tab.find(".controls-bar")).to_contain_text("does not know this gamepad's layout")
    tab.click("Accelerate: gamepad")
    tab.read("pad.axes[2] = 1")
    expect(box(tab, "Accelerate: gamepad")).to_have_text("Axis 2+")
    tab.read("pad.axes[2] = -1")
    tab.click("Resume")
    tab.wait_ticks(20)
    until_held(yard, throttle=0)
    tab.read("pad.axes[2] = 0.15")
    until_held(yard, throttle=0.5)
