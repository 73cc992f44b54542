"""Vehicle import from glTF: detects a model's parts, and rewrites it in Crumple's convention."""

from crumple.content.models.findings import ImportReport
from crumple.content.models.importer import ImportedVehicle, import_vehicle
from crumple.content.models.overrides import ModelOverrides

__all__ = ["ImportReport", "ImportedVehicle", "ModelOverrides", "import_vehicle"]
