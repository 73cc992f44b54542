"""Edits a project's top-level properties: name, description, slots, models and layouts."""

from collections.abc import Iterable, Mapping
from typing import Any

from crumple.content.json_editor import JsonDocument, KeyPath
from crumple.core.errors import CrumpleError, quote, suggest, unknown
from crumple.core.files import PathLike
from crumple.frontends.workshop.edits import Data, edit, match_key_spelling

_KEYS = ("name", "description", "slots", "models", "layouts")


def configure_project(
    project: PathLike, changes: Mapping[str, Any], *, unset: Iterable[str] = (), dry_run: bool = False
) -> Data:
    """Merge `changes` into the project. `unset` has dotted keys to delete."""
    unset = list(unset)
    for key in (*changes, *(path.partition(".")[0] for path in unset)):
        if key not in _KEYS:
            raise CrumpleError(f"{quote(key)} is not a key that can be set here. {suggest(key, _KEYS)}")

    def change(file: JsonDocument) -> Data:
        for path in unset:
            file.remove(_keys_of(file, path))
        file.merge((), match_key_spelling(file.data, changes))
        return {}

    return edit(project, change, dry_run)


def _keys_of(file: JsonDocument, path: str) -> KeyPath:
    """A file's name under `models` has dots of its own, so the longest matching key wins."""
    keys: KeyPath = ()
    while path:
        holder = file.get(keys)
        known = holder if isinstance(holder, dict) else {}
        fitting = [key for key in known if path == key or path.startswith(f"{key}.")]
        if not fitting:
            raise unknown("key", path, known, "Nothing to unset")
        key = max(fitting, key=len)
        keys, path = (*keys, key), path[len(key) + 1 :]
    return keys
