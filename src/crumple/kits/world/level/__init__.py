"""The kit `world.level`: a glTF level as the static world."""

from crumple.kits.world.level.contract import (
    MOST_TRIANGLES as MOST_TRIANGLES,
    Finish,
    LevelDocument,
    LevelSettings,
    Marker,
    Place,
    model_name as model_name,
    pack as pack,
    unpack as unpack,
)
from crumple.kits.world.level.service import Level

__all__ = [
    "Finish",
    "Level",
    "LevelDocument",
    "LevelSettings",
    "Marker",
    "Place",
]
