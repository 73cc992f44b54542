"""Which settings mods and the inspector may change: all but those marked `NotModdable`."""

from collections.abc import Mapping
from typing import Any, get_args

from pydantic import BaseModel

from crumple.core.memo import memo
from crumple.core.record import camel
from crumple.core.schema import NotModdable

SettingPath = tuple[str, ...]


def fixed_among(kind: type[BaseModel], changes: Mapping[str, Any]) -> str | None:
    """The first fixed setting that `changes`, in their JSON spelling, would touch."""
    return next((".".join(path) for path in fixed_paths(kind) if _touches(changes, path)), None)


@memo
def fixed_paths(kind: type[BaseModel]) -> list[SettingPath]:
    paths: list[SettingPath] = []
    for name, field in kind.model_fields.items():
        if NotModdable in field.metadata:
            paths.append((camel(name),))
            continue
        for option in (field.annotation, *get_args(field.annotation)):
            if isinstance(option, type) and issubclass(option, BaseModel) and option is not kind:
                paths += [(camel(name), *path) for path in fixed_paths(option)]
    return paths


def _touches(changes: Any, path: SettingPath) -> bool:
    """Anything but an object replaces all that is under it."""
    if not path or not isinstance(changes, Mapping):
        return True
    return path[0] in changes and _touches(changes[path[0]], path[1:])
