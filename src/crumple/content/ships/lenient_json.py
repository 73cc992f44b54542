"""Lenient JSON parser for ship files. It recovers the intact ships from a damaged file."""

import json
import re
from itertools import pairwise
from typing import Any

from crumple.content.json5_scanner import as_json
from crumple.core.errors import CrumpleError, quote

_SHIP = re.compile(r'"([^"\\\n]{1,200})"\s*+:\s*+(?=\{\s*+"grid_objects")')


class JsonObject(dict[str, Any]):
    """An object in which the last of a repeated key counts, as it does in Artemis Cosmos."""

    def __init__(self, pairs: list[tuple[str, Any]]) -> None:
        super().__init__()
        self.repeated: list[str] = []
        for key, value in pairs:
            if key in self:
                self.repeated.append(key)
            self[key] = value


def parse_lenient(text: str, where: object) -> tuple[Any, str | None]:
    """The data, and what is wrong with the text if only some ships could be read.

    In that case each of the others is a `CrumpleError` in the data.
    """
    if not text.strip():
        raise CrumpleError(f"{where} is empty.")
    decoder = json.JSONDecoder(object_pairs_hook=JsonObject)
    try:
        return decoder.decode(text), None
    except (ValueError, RecursionError):
        text = as_json(text.replace("\r\n", "\n").replace("\r", "\n"), lenient=True)
    try:
        return decoder.decode(text), None
    except (ValueError, RecursionError) as error:
        fault = _describe_error(error, 0)
    if not (ships := _salvage(text, decoder)):
        raise CrumpleError(f"{where} is not valid JSON: {fault}.")
    return ships, f"The file is not valid JSON ({fault}), so it was read ship by ship, and may hold others."


def _salvage(text: str, decoder: json.JSONDecoder) -> JsonObject:
    starts, ships, line = list(_SHIP.finditer(text)), list[tuple[str, Any]](), 0
    counted = 0
    for start, following in pairwise([*starts, None]):
        assert start is not None
        line, counted = line + text.count("\n", counted, start.end()), start.end()
        try:
            ship = decoder.raw_decode(text[start.end() : following.start() if following else None])[0]
        except (ValueError, RecursionError) as error:
            ship = CrumpleError(f"It is not valid JSON: {_describe_error(error, line)}.")
        ships.append((start[1], ship))
    return JsonObject(ships)


def _describe_error(error: Exception, lines_before: int) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return "it is nested too deeply" if isinstance(error, RecursionError) else "a number is too long"
    rest = error.doc[error.pos : error.pos + 30].partition("\n")[0]
    place = quote(rest) if rest else "its end"
    return f"line {lines_before + error.lineno}: {error.msg.removesuffix(' at').lower()} at {place}"
