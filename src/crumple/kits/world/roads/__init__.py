"""The kit `world.roads`: a lane graph as data, with routing and priority at junctions."""

from crumple.kits.world.roads.contract import (
    Itinerary,
    Junction,
    JunctionDocument,
    LanePlace,
    Road,
    RoadClosed,
    RoadDocument,
    RoadsChanged,
    RoadsSettings,
    StreetGrid,
)
from crumple.kits.world.roads.paths import (
    NO_BARRIER as NO_BARRIER,
    NO_PATH as NO_PATH,
    LaneGraph as LaneGraph,
    Path,
    offsets_from as offsets_from,
    point_on as point_on,
    segment_at as segment_at,
)
from crumple.kits.world.roads.routing import quickest as quickest
from crumple.kits.world.roads.service import Roads

__all__ = [
    "Itinerary",
    "Junction",
    "JunctionDocument",
    "LanePlace",
    "Path",
    "Road",
    "RoadClosed",
    "RoadDocument",
    "Roads",
    "RoadsChanged",
    "RoadsSettings",
    "StreetGrid",
]
