"""The messages as C++17 types: `python -m crumple.frontends.wire.cpp > PATH/CrumpleClient/Wire.h`."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from crumple.frontends.wire.messages import PROTOCOL
from crumple.frontends.wire.schema import (
    Choice,
    Fixed,
    ListOf,
    MapOf,
    Member,
    Named,
    Nullable,
    OneOf,
    RecordLayout,
    Scalar,
    WireType,
    wire,
)

_SCALARS = {"string": "std::string", "float": "double", "int": "std::int64_t", "bool": "bool", "any": "FJson"}
_OPENING = f"""\
// Generated from the Python declarations by crumple.frontends.wire.cpp. Do not edit.
#pragma once

#include "CrumpleClient/Fields.h"

namespace Crumple
{{
inline constexpr const char* WireProtocol = {json.dumps(PROTOCOL)};"""


def cpp() -> str:
    declared = wire()
    records = declared.records
    written, read = _reachable(declared.client, records), _reachable(declared.server, records)
    blocks = [_OPENING]
    for name, layout in (written | read).items():
        blocks.append(_struct(layout))
        if name in written:
            blocks.append(_writer(layout))
        if name in read:
            blocks.append(_reader(layout))
    return "\n\n".join(blocks) + "\n}\n"


def _reachable(names: Iterable[str], records: dict[str, RecordLayout]) -> dict[str, RecordLayout]:
    """Each record comes after those that it holds, as C++ needs."""
    found: dict[str, RecordLayout] = {}
    for name in names:
        held = (inner for member in records[name].members for inner in _mentions(member.shape))
        found |= _reachable(held, records) | {name: records[name]}
    return found


def _mentions(shape: WireType) -> Iterator[str]:
    match shape:
        case Named(name):
            yield name
        case ListOf(inner) | MapOf(inner) | Nullable(inner):
            yield from _mentions(inner)
        case Fixed(parts) | OneOf(parts):
            for part in parts:
                yield from _mentions(part)


def _type_name(shape: WireType) -> str:
    match shape:
        case Scalar(kind):
            return _SCALARS[kind]
        case Choice():
            # Not an enum: a newer server may send a value that this client does not know.
            return "std::string"
        case Fixed(items) if all(item == items[0] for item in items):
            return f"std::array<{_type_name(items[0])}, {len(items)}>"
        case ListOf(item):
            return f"std::vector<{_type_name(item)}>"
        case MapOf(value):
            return f"TByName<{_type_name(value)}>"
        case Named(name):
            return f"F{name}"
        case Nullable(inner):
            return f"std::optional<{_type_name(inner)}>"
        case _:
            return "FJson"


def _name(member: Member) -> str:
    """In Unreal's style, which also keeps clear of C++'s keywords and of macros such as `check` and `far`."""
    prefix = "b" if member.shape in (Scalar("bool"), Nullable(Scalar("bool"))) else ""
    return prefix + member.key[0].upper() + member.key[1:]


def _initialiser(shape: WireType, default: Any) -> str:
    match shape:
        case Choice((only,)):
            return f" = {json.dumps(only)}"
        case _ if not default and (default is None or not isinstance(shape, Nullable)):
            return "{}"
        case Nullable(Named(name)):
            return f" = F{name}()"
        case Named():
            return "{}"
        case _:
            return " = " + _literal(default)


def _literal(value: Any) -> str:
    if isinstance(value, dict):
        value = list(value.items())
    return (
        "{" + ", ".join(map(_literal, value)) + "}" if isinstance(value, list | tuple) else json.dumps(value)
    )


def _struct(layout: RecordLayout) -> str:
    doc = [f"/** {layout.doc} */"] if layout.doc else []
    fields = [
        f"\t{_type_name(member.shape)} {_name(member)}{_initialiser(member.shape, member.default)};"
        for member in layout.members
    ]
    return "\n".join([*doc, f"struct F{layout.name}", "{", *fields, "};"])


def _writer(layout: RecordLayout) -> str:
    lines = []
    for member in layout.members:
        may_be_left_out = (
            isinstance(member.shape, Nullable) and not member.required and member.default is None
        )
        guard = f"if (In.{_name(member)}) " if may_be_left_out else ""
        lines.append(f'\t{guard}Json.Set("{member.key}", Write(In.{_name(member)}));')
    opening = [f"inline FJson Write(const F{layout.name}& In)", "{", "\tFJson Json = FJson::Object();"]
    return "\n".join([*opening, *lines, "\treturn Json;", "}"])


def _reader(layout: RecordLayout) -> str:
    fields = "".join(
        f'\n\t\t&& ReadField(Json, "{member.key}", Out.{_name(member)}, {json.dumps(member.required)})'
        for member in layout.members
    )
    signature = f"inline bool Read(const FJson& Json, F{layout.name}& Out)"
    return f"{signature}\n{{\n\treturn Json.Is(FJson::EKind::Object){fields};\n}}"


if __name__ == "__main__":
    print(cpp(), end="")
