"""Reads JSON and JSON5 in any Unicode encoding, with size limits and line numbers for errors."""

import json
import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from crumple.content import syntax
from crumple.content.problems import MOST_PROBLEMS, Faulty, Problem, json_path
from crumple.content.syntax import Steps
from crumple.core.errors import CrumpleError, quote
from crumple.core.files import read_whole
from crumple.core.schema import MOST_NESTING, simplest

MOST_BYTES = 8 * 2**20
MOST_VALUES = 500_000

_LONGEST_WHOLE_NUMBER = 300
_COMPOSED_AT_ONCE = 256
"""NFC normalisation is quadratic in the length of a run of accents."""
_HALF_A_CHARACTER = re.compile("[\ud800-\udfff]")


def read_json(path: Path) -> Any:
    """A JSON or JSON5 file: comments, trailing commas and any Unicode encoding are fine."""
    return parse_json(read_text(path), path)


def read_text(path: Path) -> str:
    return decode(read_whole(path, MOST_BYTES), path)


def decode(data: bytes, where: object) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        message, fix = "this is not UTF-8 text.", "Save the file as UTF-8."
        raise Faulty(Problem("encoding", message, str(where), line=line, fix=fix)) from None


def parse_json(text: str, where: object) -> Any:
    """Text comes out in NFC, and whole numbers as `int`, however they were written."""
    return Source(text, where).sound()


class Source:
    """Parsed JSON5 text. Fatal errors are raised, and the others are kept in `problems`."""

    def __init__(self, text: str, where: object) -> None:
        self.file = str(where)
        self._text = text.replace("\r\n", "\n").replace("\r", "\n")
        self._faults: list[tuple[Steps, Problem]] = []
        self._check_limits()
        self.data = self._settled(self._parsed(), ())
        self.problems = self.placed(self._faults)

    def sound(self) -> Any:
        """The data, if the text has no problem."""
        if self.problems:
            raise Faulty(self.problems[0])
        return self.data

    def placed(self, faults: Iterable[tuple[Steps, Problem]]) -> list[Problem]:
        """Each problem with the file, the path and the line of its value."""
        faults = list(faults)
        lines: dict[Steps, int | None] = {steps: None for steps, _ in faults if steps}
        for steps, line in syntax.places(self._text) if lines else ():
            if not str(steps).isascii():
                steps = tuple(_composed(step) if isinstance(step, str) else step for step in steps)
            if steps in lines:
                lines[steps] = line
        return [
            replace(problem, file=self.file, path=json_path(steps), line=lines.get(steps))
            for steps, problem in faults
        ]

    def _check_limits(self) -> None:
        if not self._text.strip():
            raise self._refusal("syntax", "the file is empty.", "Start with {}.")
        if len(self._text) > MOST_BYTES:
            message = f"it is larger than the limit of {MOST_BYTES // 2**20} MB."
            raise self._refusal("limit", message, "Make it smaller.")
        if syntax.count_values(self._text, MOST_VALUES) > MOST_VALUES:
            message = f"it holds more than the limit of {MOST_VALUES:,} values."
            raise self._refusal("limit", message, "Make it smaller.")
        if line := syntax.line_deeper_than(MOST_NESTING, self._text):
            message = f"it is nested more than {MOST_NESTING} levels deep."
            raise self._refusal("limit", message, "Look for brackets that are never closed.", line)

    def _parsed(self) -> Any:
        """Objects are tuples of pairs, so that a repeated key is not lost."""
        self._text = syntax.as_json(self._text)
        try:
            return json.loads(self._text, object_pairs_hook=tuple, parse_int=_whole_number)
        except json.JSONDecodeError as error:
            found, fix = syntax.explain(error)
            raise self._refusal("syntax", f"not valid JSON: {found}.", fix, error.lineno) from None

    def _settled(self, value: Any, steps: Steps) -> Any:
        if isinstance(value, tuple):
            members: dict[str, Any] = {}
            for written, member in value:
                if (key := written if written.isascii() else self._settled(written, steps)) in members:
                    message = f"the key {quote(key)} appears twice in one object."
                    self._note((*steps, key), Problem("duplicate", message, fix="Keep one."))
                members[key] = self._settled(member, (*steps, key))
            return members
        if isinstance(value, list):
            return [self._settled(item, (*steps, index)) for index, item in enumerate(value)]
        if isinstance(value, float):
            if not math.isfinite(value):
                message = f"{json_path(steps[-1:]) or 'it'} must be a finite number (got {value})."
                self._note(steps, Problem("value", message, fix="Write an ordinary number."))
            return simplest(value)
        if isinstance(value, str) and not value.isascii():
            if _HALF_A_CHARACTER.search(value):
                message = f"{quote(value)} holds half of a character."
                self._note(steps, Problem("encoding", message, fix="Type the character itself."))
            return _composed(_HALF_A_CHARACTER.sub("?", value))
        return value

    def _note(self, steps: Steps, problem: Problem) -> None:
        if len(self._faults) < MOST_PROBLEMS:
            self._faults.append((steps, problem))

    def _refusal(self, code: str, message: str, fix: str, line: int | None = None) -> CrumpleError:
        return Faulty(Problem(code, message, self.file, line=line, fix=fix))


def _whole_number(digits: str) -> float:
    return int(digits) if len(digits) <= _LONGEST_WHOLE_NUMBER else math.inf


def _composed(text: str) -> str:
    if text.isascii():
        return text
    starts = range(0, len(text), _COMPOSED_AT_ONCE)
    return "".join(unicodedata.normalize("NFC", text[at : at + _COMPOSED_AT_ONCE]) for at in starts)
