"""Format-preserving JSON5 editor: only the text of changed values is touched."""

from crumple.content.json_editor.document import JsonDocument, KeyPath
from crumple.content.json_editor.files import edit_file, lock_folder
from crumple.content.json_editor.formatter import as_data, pretty

__all__ = ["JsonDocument", "KeyPath", "as_data", "edit_file", "lock_folder", "pretty"]
