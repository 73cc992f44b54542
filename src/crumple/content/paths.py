"""Finds the project that contains a file."""

from pathlib import Path

FILE_NAME = "crumple.json"


def enclosing_project(path: Path) -> Path | None:
    """The nearest folder above a file that holds a project file."""
    folder = path.parent.resolve()
    return next((one for one in (folder, *folder.parents) if (one / FILE_NAME).is_file()), None)
