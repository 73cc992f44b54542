"""Changes to a JSON document that leave it JSON. Random bytes would hardly ever get past the parser."""

import base64
import copy
import math
import struct
from collections.abc import Iterator
from random import Random
from typing import Any

Place = tuple[Any, Any]
"""A list and an index, or an object and a key."""

_WHOLE = (0, 1, -1, 2, -2, 7, 255, 1000, 10**6, 2**31, -(2**31), 2**53, 2**63 - 1, -(2**63))
_REAL = (0.0, 0.5, -0.5, 1e-3, 1e-9, 1e-300, 5e-324, 1e3, -1e3, 1e6, 1e9, -1e9, 1e18, 1e39, 1e308, -1e308)
_NOT_FINITE = (math.nan, math.inf, -math.inf)
_TEXT = ("", " ", "e1", "e0", "e99999", "*", "a.b", "../x", "\0", "\ud800", "é\n", "{0}%s", "x" * 5000)
_ODD = (None, True, False, [], {}, [[]], [None], {"": None}, [0, 0], [0, 0, 0], 10**400, *_NOT_FINITE)
_LEFT_ALONE = "caches"
"""Rapier's snapshot, in a save. Its reader is not ours."""


def mutate(document: Any, random: Random) -> Any:
    """It may be changed in place."""
    root = [document]
    # A table's layout is long, and all of its parts are read alike.
    places = list(_places(root, (_LEFT_ALONE,) if random.random() < 0.1 else (_LEFT_ALONE, "layout")))
    for _ in range(random.choice((1, 1, 1, 2, 4))):
        tables = [place for place in places if place[1] == "rows"]
        holder, key = random.choice(tables if tables and random.random() < 0.4 else places)
        if _has(holder, key):
            _change(holder, key, places, random, removable=holder is not root)
    return root[0]


def _places(holder: Any, skipped: tuple[str, ...]) -> Iterator[Place]:
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if key not in skipped:
            yield holder, key
            if isinstance(value, dict | list):
                yield from _places(value, skipped)


def _has(holder: Any, key: Any) -> bool:
    return key in holder if isinstance(holder, dict) else key < len(holder)


def _change(holder: Any, key: Any, places: list[Place], random: Random, *, removable: bool) -> None:
    value, chance = holder[key], random.random()
    if key == "rows" and isinstance(value, str) and chance < 0.95:
        holder[key] = _with_another_word(value, random)
    elif chance < 0.6:
        holder[key] = _of_its_kind(value, places, random)
    elif chance < 0.75:
        holder[key] = copy.deepcopy(random.choice(random.choice((_ODD, _ODD, _WHOLE, _REAL, _TEXT))))
    elif chance < 0.9 and removable:
        del holder[key]
    elif _has(*(other := random.choice(places))):
        holder[key] = copy.deepcopy(other[0][other[1]])


def _of_its_kind(value: Any, places: list[Place], random: Random) -> Any:
    match value:
        case bool():
            return not value
        case int() | float() if abs(value) < 1e300 and random.random() < 0.3:
            return value * random.choice((-1, 2, 10, 100, 1000, 0.1, 0.01, 0.001))
        case int() | float() | None:
            return random.choice(_WHOLE + _REAL)
        case str() if random.random() < 0.6:
            holder, key = random.choice(places)
            word = holder[key] if _has(holder, key) else ""
            return word if isinstance(word, str) else str(key)
        case str():
            cut = random.randrange(len(value) + 1)
            return random.choice(
                (random.choice(_TEXT), value[:cut], value[:cut] + value[cut + 1 :], value * 2)
            )
        case list():
            more = random.choice(
                (value[::-1], value[:1], value + value[-1:], value * (40 if len(value) < 9 else 2))
            )
            return copy.deepcopy(more)
    return {random.choice(_TEXT) if random.random() < 0.2 else key: item for key, item in value.items()}


def _with_another_word(text: str, random: Random) -> str:
    """A table's rows, with one number changed."""
    try:
        rows = bytearray(base64.b64decode(text))
    except ValueError:
        return ""
    if len(rows) >= 8:
        # Whole numbers are few, and are what a kernel uses as indices, so they get half of the changes.
        words = struct.unpack_from(f"<{len(rows) // 8}q", rows)
        whole = [index for index, word in enumerate(words) if word and abs(word) < 2**20]
        if whole and random.random() < 0.5:
            struct.pack_into("<q", rows, 8 * random.choice(whole), random.choice(_WHOLE))
        else:
            kind, number = random.choice((("<q", _WHOLE), ("<d", _REAL + _NOT_FINITE)))
            struct.pack_into(kind, rows, 8 * random.randrange(len(words)), random.choice(number))
    return base64.b64encode(rows).decode()
