"""Ship layouts from files: Crumple's own, and the `grid_data.json` of Artemis Cosmos."""

from crumple.content.ships.files import LayoutFile, ShipEntry, read_layouts
from crumple.content.ships.sources import LayoutSource, add_layouts

__all__ = ["LayoutFile", "LayoutSource", "ShipEntry", "add_layouts", "read_layouts"]
