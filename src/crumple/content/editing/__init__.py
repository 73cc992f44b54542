"""Format-preserving JSON5 editor: only the text of changed values is touched."""

from crumple.content.editing.document import Document, Keys
from crumple.content.editing.files import editing, locked
from crumple.content.editing.layout import as_data, pretty

__all__ = ["Document", "Keys", "as_data", "editing", "locked", "pretty"]
