"""An editable JSON5 document that keeps its text and its parsed data in sync."""

import re
from collections.abc import Mapping
from typing import Any

from crumple.content.json_editor.formatter import JsonFormatter, as_data, inline
from crumple.content.json_editor.spans import (
    ContainerSpan,
    EntrySpan,
    container_at,
    first_value,
    indent_at,
    line_start,
)
from crumple.content.json_reader import parse_json
from crumple.core.errors import CrumpleError, quote

KeyPath = tuple[str | int, ...]
"""The path to a value: object keys and list indexes."""

_ABSENT = object()
_BREAK = re.compile("[\r\n\u2028\u2029]")
_SPACES = re.compile(r"[ \t]*")
_REST_OF_LINE = re.compile(r"[ \t]*(\r\n|\r|\n)")


class JsonDocument:
    """A comment is lost only with a value that it lies inside. Change `data` through the methods alone."""

    def __init__(self, text: str, where: object = "the document") -> None:
        self.text = text
        self.data = parse_json(text, where)
        self._where = where
        self._formatter = JsonFormatter.of(text)
        if not isinstance(self.data, dict):
            raise CrumpleError(f"{where} must hold one object, in braces.")

    def get(self, keys: KeyPath, default: Any = None) -> Any:
        value = self.data
        for key in keys:
            if not _holds(value, key):
                return default
            value = value[key]
        return value

    def set(self, keys: KeyPath, value: Any) -> None:
        """Creates missing parent objects. Unchanged parts of the old value keep their formatting."""
        value, old = as_data(value), self.get(keys, _ABSENT)
        if old is _ABSENT:
            self._add(keys, value)
        elif isinstance(old, dict) and isinstance(value, dict) and old:
            for key, item in value.items():
                self.set((*keys, key), item)
            for key in [key for key in old if key not in value]:
                self.remove((*keys, key))
        elif inline(old) == inline(value):
            return
        elif type(old) is type(value) and isinstance(old, dict | list) and self._container(keys).commented:
            self._update_items(keys, value)
        else:
            self._replace(keys, value)

    def merge(self, keys: KeyPath, changes: Mapping[str, Any]) -> None:
        """Objects merge by key. Everything else, lists included, is replaced."""
        changes = as_data(changes)
        if not isinstance(self.get(keys), dict):
            self.set(keys, changes)
            return
        for key, value in changes.items():
            (self.merge if isinstance(value, dict) else self.set)((*keys, key), value)

    def append(self, keys: KeyPath, value: Any) -> None:
        items = self.get(keys)
        if items is None:
            self.set(keys, [])
        elif not isinstance(items, list):
            raise self._type_error(keys, "a list")
        self._insert(keys, None, as_data(value))

    def prepend(self, keys: KeyPath, key: str, value: Any) -> None:
        """Like `set`, but a new key goes first in its object."""
        parent, value = self.get(keys), as_data(value)
        if not isinstance(parent, dict) or not parent or key in parent:
            self.set((*keys, key), value)
            return
        box = self._container(keys)
        first, row = box.entries[0].start, f"{inline(key)}: {inline(value)},"
        own_line = line_start(self.text, first) > box.start
        gap = self._formatter.newline + indent_at(self.text, first) if own_line else " "
        self._splice(box.start + 1, box.start + 1, gap + row)
        members = {key: value, **parent}
        parent.clear()
        parent.update(members)

    def remove(self, keys: KeyPath) -> None:
        if not keys or self.get(keys, _ABSENT) is _ABSENT:
            raise CrumpleError(f"{self._where} has no {_dotted(keys)} to remove.")
        parent, box = self.get(keys[:-1]), self._container(keys[:-1])
        index = _position(parent, keys[-1])
        entry = box.entries[index]
        del parent[keys[-1]]
        if not parent and not box.commented:
            self._splice(box.start + 1, box.close, "")
            return
        if entry.comma is not None:
            self._cut(entry.comma, entry.comma + 1)
        self._cut(entry.start, entry.end, onward=entry.comma is not None)
        if entry.comma is None and index and (comma := box.entries[index - 1].comma) is not None:
            self._splice(comma, comma + 1, "")

    def make_keys(self, keys: KeyPath) -> None:
        """Turn a list of different names into an object with those keys, each holding `{}`."""
        names, box = self.get(keys), self._container(keys)
        if not all(isinstance(name, str) for name in names) or len(set(names)) < len(names):
            raise self._type_error(keys, "a list of different names")
        self._splice(box.close, box.close + 1, "}")
        for entry in reversed(box.entries):
            self._splice(entry.end, entry.end, ": {}")
        self._splice(box.start, box.start + 1, "{")
        self.get(keys[:-1])[keys[-1]] = {name: {} for name in names}

    def _add(self, keys: KeyPath, value: Any) -> None:
        above, key = keys[:-1], keys[-1]
        parent = self.get(above)
        if not isinstance(key, str):
            raise CrumpleError(f"{self._where} has no {_dotted(keys)}.")
        if parent is None:
            self.set(above, {})
        elif not isinstance(parent, dict):
            raise self._type_error(above, "an object")
        self._insert(above, key, value)

    def _update_items(self, keys: KeyPath, value: Any) -> None:
        """Change a list or an empty object item by item, to keep the comments inside it."""
        if isinstance(value, dict):
            self.merge(keys, value)
            return
        for index in reversed(range(len(value), len(self.get(keys)))):
            self.remove((*keys, index))
        for index, item in enumerate(value):
            if index < len(self.get(keys)):
                self.set((*keys, index), item)
            else:
                self.append(keys, item)

    def _replace(self, keys: KeyPath, value: Any) -> None:
        if not keys:
            if not isinstance(value, dict):
                raise CrumpleError(f"{self._where} must hold one object, in braces.")
            self.merge(keys, value)
            return
        entry = self._entry(keys)
        self._splice(entry.value, entry.end, self._formatter.write(value, indent_at(self.text, entry.value)))
        self.get(keys[:-1])[keys[-1]] = value

    def _insert(self, keys: KeyPath, key: str | None, value: Any) -> None:
        box, layout, text = self._container(keys), self._formatter, self.text
        label = "" if key is None else f"{inline(key)}: "
        last, outer = box.entries[-1] if box.entries else None, indent_at(text, box.start)
        comma = "," if last and last.comma is not None else ""
        if last is None and not box.commented:
            alone = [value] if key is None else {key: value}
            spread = len(keys) <= 1 or isinstance(value, dict) or (key is not None and type(value) is list)
            self._splice(box.start, box.close + 1, layout.write(alone, outer, spread))
        elif _BREAK.search(text, box.tail, box.close):
            own_line = last and line_start(text, last.start) > box.start
            indent = indent_at(text, last.start) if last and own_line else outer + layout.step
            row = label + layout.write(value, indent) + comma
            self._splice(box.tail, box.tail, layout.newline + indent + row)
        else:
            self._splice(box.tail, box.tail, f" {label}{inline(value)}{comma}")
        if last and not comma:
            self._splice(last.end, last.end, ",")
        if key is None:
            self.get(keys).append(value)
        else:
            self.get(keys)[key] = value

    def _cut(self, start: int, end: int, onward: bool | None = None) -> None:
        """Delete text, and its line if nothing else is on it. `onward` says on which side spaces go too."""
        line = line_start(self.text, start)
        before, rest = self.text[line:start], _REST_OF_LINE.match(self.text, end)
        if rest and not before.strip():
            start, end = line, rest.end()
        elif not before.strip() or (onward and not rest):
            end = spaces.end() if (spaces := _SPACES.match(self.text, end)) else end
        elif onward is not None:
            start = line + len(before.rstrip(" \t"))
        self._splice(start, end, "")

    def _splice(self, start: int, end: int, text: str) -> None:
        self.text = self.text[:start] + text + self.text[end:]

    def _container(self, keys: KeyPath) -> ContainerSpan:
        return container_at(self.text, self._entry(keys).value if keys else first_value(self.text))

    def _entry(self, keys: KeyPath) -> EntrySpan:
        return self._container(keys[:-1]).entries[_position(self.get(keys[:-1]), keys[-1])]

    def _type_error(self, keys: KeyPath, wanted: str) -> CrumpleError:
        return CrumpleError(f"{self._where}: {_dotted(keys)} must be {wanted} (got {quote(self.get(keys))}).")


def _holds(value: Any, key: str | int) -> bool:
    if isinstance(value, list):
        return isinstance(key, int) and 0 <= key < len(value)
    return isinstance(value, dict) and key in value


def _position(parent: Any, key: str | int) -> int:
    """The data keeps the order of the text, so keys never have to be read from the text."""
    return key if isinstance(key, int) else list(parent).index(key)


def _dotted(keys: KeyPath) -> str:
    return ".".join(map(str, keys))
