"""Vehicle import from glTF: detects a model's parts, and rewrites it in Crumple's convention."""

from crumple.content.models.findings import Findings
from crumple.content.models.importing import Vehicle, import_vehicle
from crumple.content.models.overrides import Overrides

__all__ = ["Findings", "Overrides", "Vehicle", "import_vehicle"]
