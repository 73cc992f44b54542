"""What the page calls a vehicle's parts."""

import pytest
from playwright.sync_api import expect
from serving import serving

pytestmark = pytest.mark.xdist_group("browser")


def test_a_trains_rear_bogie_is_called_so_in_the_alerts_and_the_inspector(visit):
    with serving("city", config={"vehicle.traffic": {"cars": 0}}) as server:
        tab = visit(server.link).playing()
        tab.keys.press("Escape")
        tab.click("Train")
        tab.until("crumple.vehicle && crumple.frame(crumple.vehicle)")
        tab.keys.press("i")
        tab.click("Parts")
        expect(tab.find(".part-row", has_text="Rear bogie")).to_be_visible()
        tab.page.get_by_label("Break bogie_r").select_option("bent")
        expect(tab.find(".alerts")).to_contain_text("Rear bogie bent")
