"""Detects changes to a project's files by polling, which works on every system and shared folder."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from crumple.content.gltf import external_files
from crumple.content.json_reader import read_json
from crumple.core.errors import CrumpleError

Stamp = tuple[int, int, int] | None
"""Time, size and inode, or None for a file that is not there."""

_FOLDERS = ("mods", "models", "layouts")
_MAX_FILES = 2000
_MAX_NAME_LENGTH = 300


class FileWatcher:
    def __init__(self, project_file: Path, others: Iterable[Path] = ()) -> None:
        self._file, self._others = project_file, list(others)
        self._referenced: list[Path] = []
        self._referenced_stamp: Stamp = None
        self._model_files: dict[Path, tuple[Stamp, list[Path]]] = {}

    def scan(self) -> dict[Path, Stamp]:
        """Equal to the last result unless a file was written, added or removed."""
        own = _stamp(self._file)
        if own != self._referenced_stamp:
            self._referenced_stamp = own
            with suppress(CrumpleError):
                names = dict.fromkeys(_file_names(read_json(self._file)))
                self._referenced = [self._file.parent / name for name in islice(names, _MAX_FILES)]
        stamps = {path: _stamp(path) for path in islice(self._paths(), 2 * _MAX_FILES)}
        return {self._file: own} | {path: stamp for path, stamp in stamps.items() if stamp}

    def _paths(self) -> Iterator[Path]:
        for path in chain(self._others, self._referenced, self._in_folders()):
            yield path
            if path.suffix.lower() == ".gltf":
                yield from self._referenced_by(path)

    def _in_folders(self) -> Iterator[Path]:
        for name in _FOLDERS:
            for folder, _, files in os.walk(self._file.parent / name):
                yield from (Path(folder, file) for file in files if not file.startswith("."))

    def _referenced_by(self, model: Path) -> list[Path]:
        """Its buffers and textures. It is read again only when it has changed."""
        stamp = _stamp(model)
        read_at, files = self._model_files.get(model, (None, []))
        if stamp != read_at:
            with suppress(CrumpleError):
                files = external_files(model, self._file.parent)
            self._model_files[model] = stamp, files
        return files


def _stamp(path: Path) -> Stamp:
    try:
        found = path.stat()
    except (OSError, ValueError):
        return None
    return found.st_mtime_ns, found.st_size, found.st_ino


def _file_names(data: Any) -> Iterator[str]:
    """Whatever in a project could be the name of a file."""
    if isinstance(data, dict):
        yield from _file_names([*data, *data.values()])
    elif isinstance(data, list):
        for item in data:
            yield from _file_names(item)
    elif isinstance(data, str) and "." in data and len(data) <= _MAX_NAME_LENGTH:
        name = data.replace("\\", "/")
        if not Path(name).anchor:
            yield name
