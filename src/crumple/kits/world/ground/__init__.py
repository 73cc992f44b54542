"""The kit `world.ground`: gravity, and flat, sloped or hilly ground with surfaces."""

from crumple.kits.world.ground.contract import (
    GroundChanged,
    GroundSettings,
    Heightmap,
    Material,
    Patch,
    Paved,
    Paving,
)
from crumple.kits.world.ground.landform import Feature, Landform
from crumple.kits.world.ground.service import Land

__all__ = [
    "Feature",
    "GroundChanged",
    "GroundSettings",
    "Heightmap",
    "Land",
    "Landform",
    "Material",
    "Patch",
    "Paved",
    "Paving",
]
