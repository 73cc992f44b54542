"""The picture from below the surface."""

import io

import numpy as np
import pytest
from PIL import Image
from serving import serving

from crumple import World

pytestmark = pytest.mark.xdist_group("browser")


def test_under_water_the_picture_is_blue_from_top_to_bottom(visit):
    world = World(
        {"vehicle.driveable": {}, "world.ground": {"material": "sand"}, "world.water": {"level": 30}}
    )
    with serving(world) as server:
        tab = visit(server.link).playing()
        tab.wait_ticks(10)
        pixels = np.asarray(Image.open(io.BytesIO(tab.page.screenshot())).convert("RGB"))
        for band in np.array_split(pixels, 4):
            red, _, blue = np.median(band, axis=(0, 1))
            assert blue > red + 20
