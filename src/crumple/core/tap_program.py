"""Translates taps' conditions into the tests of `tap_rows`, and payloads into its cells."""

import json
import math
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple, cast

from crumple.core.record import plain
from crumple.core.schema import canonical
from crumple.core.symbols import NONE, code_of
from crumple.core.tap_rows import FAIL, NUMBER, PASS, Compare, passes
from crumple.core.taps import Predicate, Tap, WorldQueries

_ORDERS = {"<": Compare.LESS, "<=": Compare.AT_MOST, ">": Compare.MORE, ">=": Compare.AT_LEAST}


class Value(NamedTuple):
    """What a `Cell` holds."""

    number: float
    text: int


class TestValues(NamedTuple):
    """What a `Test` holds."""

    cell: int
    compare: int
    number: float
    text: int
    if_true: int
    if_false: int


YES, NO = Value(1.0, NUMBER), Value(0.0, NUMBER)


def encode(value: Any) -> Value:
    if isinstance(value, str):
        return Value(math.nan, code_of(value))
    if isinstance(value, (float, int, Real)):
        return Value(float(max(-math.inf, min(value, 1e308)) if type(value) is int else value), NUMBER)
    if value is None:
        return Value(math.nan, NONE)
    return Value(math.nan, code_of("\0" + json.dumps(canonical(Any, plain(value)), default=repr)))


class TapProgram:
    """The tests of any number of taps about one type of payload. Its first cells are the payload's fields."""

    def __init__(self, keys: Iterable[str]) -> None:
        self.fields = {key: index for index, key in enumerate(keys)}
        self.cell_count = len(self.fields)
        self.tests: list[TestValues] = []
        self.variables: dict[str, int] = {}
        self.tags: dict[str, dict[str, int]] = {}
        """The cell for each tag, by the field that names the entity."""

    def add(self, tap: Tap) -> int:
        """Returns the first of its tests."""
        matches = [Predicate.model_construct(field=key, value=value) for key, value in tap.match.items()]
        return self._all([*matches, *tap.conditions()], PASS, FAIL)

    def facts(self, payload: Mapping[str, Any], world: WorldQueries) -> dict[int, Value]:
        """The cells of the variables, and of the tags that hold. Those of the other tags are `NO`."""
        found = {cell: encode(world.variable(name)) for name, cell in self.variables.items()}
        for key, cells in self.tags.items():
            found |= {cells[tag]: YES for tag in world.tags_of(payload[key]) if tag in cells}
        return found

    def _all(self, conditions: Sequence[Predicate], if_true: int, if_false: int) -> int:
        for condition in reversed(conditions):
            if_true = self._condition(condition, if_true, if_false)
        return if_true

    def _condition(self, condition: Predicate, if_true: int, if_false: int) -> int:
        if condition.all is not None:
            return self._all(condition.all, if_true, if_false)
        if condition.any is not None:
            for option in reversed(condition.any):
                if_false = self._condition(option, if_true, if_false)
            return if_false
        if condition.not_ is not None:
            return self._condition(condition.not_, if_false, if_true)
        cell, op = self._cell(condition), condition.op
        if condition.has_tag:
            return self._test(cell, Compare.EQUAL, YES, if_true, if_false)
        if op in _ORDERS:
            return self._test(cell, _ORDERS[op], encode(condition.value), if_true, if_false)
        if op in ("!=", "nin"):
            if_true, if_false = if_false, if_true
        for value in cast(list[Any], condition.value) if op in ("in", "nin") else [condition.value]:
            if_false = self._test(cell, Compare.EQUAL, encode(value), if_true, if_false)
        return if_false

    def _cell(self, condition: Predicate) -> int:
        if condition.var:
            cells, name = self.variables, condition.var
        elif condition.has_tag:
            cells, name = (
                self.tags.setdefault(condition.field or next(iter(self.fields)), {}),
                condition.has_tag,
            )
        else:
            return self.fields[str(condition.field)]
        if name not in cells:
            cells[name] = self.cell_count
            self.cell_count += 1
        return cells[name]

    def _test(self, cell: int, compare: Compare, value: Value, if_true: int, if_false: int) -> int:
        self.tests.append(TestValues(cell, compare, *value, if_true, if_false))
        return len(self.tests) - 1


class Filter:
    """The `match` and `if` of one tap, for a payload that is no hook."""

    def __init__(self, tap: Tap, keys: Iterable[str]) -> None:
        self._program = program = TapProgram(keys)
        self._first = program.add(tap)
        tested = {test.cell for test in program.tests}
        self._read = {key: cell for key, cell in program.fields.items() if cell in tested}

    def applies(self, payload: Mapping[str, Any], world: WorldQueries) -> bool:
        program, cells = self._program, [NO] * self._program.cell_count
        for key, cell in self._read.items():
            cells[cell] = encode(payload[key])
        for cell, value in program.facts(payload, world).items():
            cells[cell] = value
        return passes(cast(Any, program.tests), cast(Any, cells), self._first)
