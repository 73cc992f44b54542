"""Rows derived from the declarations of events, hooks and settings, so that kernels can read and write them.

Numbers and flags are themselves, text and entities are symbols, and a missing number or point is NaN. Lists
and other fields that have no such form are left out.
"""

import math
import struct
from collections.abc import Callable
from dataclasses import MISSING, fields, is_dataclass
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from crumple.core.memo import memo
from crumple.core.record import attribute_names
from crumple.core.schema import Settings, field_types
from crumple.core.symbols import Symbol, symbol, text_of
from crumple.core.tables import Group, Vector

Sort = Literal["number", "whole", "flag", "text", "point", "settings"]
_SORTS: dict[Any, Sort] = {float: "number", int: "whole", bool: "flag", str: "text"}
_HINTS: dict[Sort, Any] = {"number": float, "whole": int, "flag": int, "text": Symbol, "point": Vector}
_FORMATS: dict[Sort, str] = {"number": "d", "whole": "q", "flag": "q", "text": "q", "point": "3d"}
_NO_POINT = (math.nan,) * 3
_ENCODE: dict[Sort, Callable[[Any], Any]] = {
    "number": lambda value: math.nan if value is None else value,
    "whole": int,
    "flag": int,
    "text": symbol,
    "point": lambda value: _NO_POINT if value is None else tuple(value),
}


class Column(NamedTuple):
    name: str
    sort: Sort
    annotation: Any


@memo
def columns_of(kind: type) -> list[Column]:
    if issubclass(kind, Settings):
        declared = {name: one.annotation for name, one in kind.model_fields.items()}
    else:
        declared = {name: field_types(kind)[key] for key, name in attribute_names(kind).items()}
    found = ((name, _sort_of(hint), hint) for name, hint in declared.items())
    return [Column(name, sort, hint) for name, sort, hint in found if sort]


@memo
def is_complete(kind: type) -> bool:
    """Whether a record can be made from its row."""
    needed = {one.name for one in fields(kind) if one.default is one.default_factory is MISSING}
    return needed <= {column.name for column in columns_of(kind)}


@memo
def row_class(kind: type) -> type[Group]:
    """Every column is 64 bits wide. A record's defaults are the row's."""
    columns = columns_of(kind)
    hints = {name: _HINTS.get(sort) or row_class(hint) for name, sort, hint in columns}
    defaults = {one.name: one.default for one in fields(kind)} if is_dataclass(kind) else {}
    body = {
        name: _ENCODE[sort](defaults[name])
        for name, sort, _ in columns
        if defaults.get(name, MISSING) is not MISSING
    }
    return type(kind.__name__, (Group,), {"__annotations__": hints or {"unused": int}, **body})


def fill(row: Any, value: Any) -> None:
    """Write an event, a hook or settings into a row of its `row_class`."""
    for name, sort, _ in columns_of(type(value)):
        if sort == "settings":
            fill(getattr(row, name), getattr(value, name))
        else:
            setattr(row, name, _ENCODE[sort](getattr(value, name)))


@memo
def reader(kind: type) -> Callable[[Any, int], Any]:
    """A function that makes an event or a hook from row n of a buffer."""
    columns = columns_of(kind)
    layout = struct.Struct("".join(_FORMATS[sort] for _, sort, _ in columns))
    plan, at = [], 0
    for name, sort, _ in columns:
        plan.append((name, sort, at))
        at += 3 if sort == "point" else 1

    def read(memory: Any, index: int) -> Any:
        words, values = layout.unpack_from(memory, index * layout.size), {}
        for name, sort, at in plan:
            word = words[at]
            if sort == "text":
                word = text_of(word)
            elif word != word:
                word = None
            elif sort == "point":
                word = words[at : at + 3]
            elif sort == "flag":
                word = bool(word)
            values[name] = word
        return kind(**values)

    return read


def _sort_of(hint: Any) -> Sort | None:
    origin, inner = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _sort_of(inner[0])
    if origin in (Union, UnionType):
        sorts = {_sort_of(one) for one in inner if one is not NoneType}
        sort = sorts.pop() if len(sorts) == 1 else None
        return "number" if sort == "whole" else sort if sort in ("number", "text", "point") else None
    if origin is Literal:
        return _SORTS.get(type(inner[0]))
    if origin is tuple:
        return "point" if [_sort_of(one) for one in inner] == ["number"] * 3 else None
    if origin is None and isinstance(hint, type) and issubclass(hint, Settings):
        return "settings"
    return _SORTS.get(hint) if origin is None else None
