"""What the inspector does with settings, and with errors that are not about them."""

import pytest
from playwright.sync_api import expect
from scenes import car_world
from serving import serving

pytestmark = pytest.mark.xdist_group("browser")

SPY = "WebSocket = class extends WebSocket { send(text) { window.socket = this; super.send(text) } }"


def test_an_overridden_setting_is_locked_and_a_later_refusal_is_seen(visit):
    with serving(car_world()) as server:
        tab = visit(server.link, script=SPY).playing()
        tab.keys.press("i")
        tab.click("Settings")
        tab.find("summary", has_text="vehicle.driveable").click()
        expect(tab.page.get_by_label("vehicle.driveable.damage.health", exact=True)).to_be_disabled()
        expect(tab.find(".unused")).to_have_text("No effect: vehicle.damage.health overrides it.")
        speed = tab.page.get_by_label("vehicle.driveable.maxSpeed", exact=True)
        speed.fill("20")
        speed.press("Enter")
        server.until(lambda world: world.settings("vehicle.driveable")["maxSpeed"] == 20)

        tab.click("Close the inspector")
        tab.read("""socket.send('{"type": "switch", "to": "submarine"}')""")
        expect(tab.find(".toast")).to_contain_text("submarine")
