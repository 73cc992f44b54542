"""The kit `world.ground`: gravity, and flat, sloped or hilly ground with surfaces."""

from crumple.kits.world.ground.contract import (
    GroundChanged,
    GroundSettings,
    Heightmap,
    Material,
    Paved,
    Paving,
    SurfacePatch,
)
from crumple.kits.world.ground.landform import Feature, Landform
from crumple.kits.world.ground.service import GroundService

__all__ = [
    "Feature",
    "GroundChanged",
    "GroundService",
    "GroundSettings",
    "Heightmap",
    "Landform",
    "Material",
    "Paved",
    "Paving",
    "SurfacePatch",
]
