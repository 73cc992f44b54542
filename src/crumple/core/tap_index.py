"""An index of taps by condition. It finds those that apply to a payload, at a cost independent of the rest.

Conditions are grouped by what they read. The constants that a group compares with cut each value's range
into a few classes, and all values of a class get the same verdicts. So a group is worked out once for each
class, and remembered as one bit for each tap.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, Literal

from crumple.core.taps import Predicate, Tap, WorldQueries

_MAX_CACHED = 4096
_OTHER_TEXT = object()

Subject = tuple[Literal["field", "var", "tags"], str]


class TapIndex:
    def __init__(self, taps: Sequence[Tap | None]) -> None:
        """None stands for a callback, which is always asked."""
        self._everyone = (1 << len(taps)) - 1
        groups: dict[tuple[Subject, ...], list[tuple[int, Predicate]]] = {}
        for place, tap in enumerate(taps):
            for condition in tap.requirements() if tap else ():
                subjects = tuple(sorted({subject for subject, _ in _comparisons(condition)}))
                groups.setdefault(subjects, []).append((1 << place, condition))
        self._groups = [_Group(subjects, members) for subjects, members in groups.items()]

    def passing(self, payload: Mapping[str, Any], facts: WorldQueries) -> int:
        """Bit n is set if tap n applies."""
        left = self._everyone
        for group in self._groups:
            if left & group.concerns:
                left &= ~group.failing(payload, facts)
        return left


class _Group:
    def __init__(self, subjects: tuple[Subject, ...], members: list[tuple[int, Predicate]]) -> None:
        self._members = members
        self.concerns = sum({bit for bit, _ in members})
        compared = [pair for _, condition in members for pair in _comparisons(condition)]
        self._scales = [
            _Partition(subject, [value for about, values in compared if about == subject for value in values])
            for subject in subjects
        ]
        self._verdicts: dict[tuple[Hashable, ...], int] = {}

    def failing(self, payload: Mapping[str, Any], facts: WorldQueries) -> int:
        classes = tuple([scale.class_of(payload, facts) for scale in self._scales])
        failing = self._verdicts.get(classes)
        if failing is None:
            failing = sum({bit for bit, condition in self._members if not condition.holds(payload, facts)})
            if len(self._verdicts) >= _MAX_CACHED:
                self._verdicts.clear()
            if None not in classes:
                self._verdicts[classes] = failing
        return failing


class _Partition:
    def __init__(self, subject: Subject, constants: list[Any]) -> None:
        self._sort, self._name = subject
        self._texts = {value for value in constants if isinstance(value, str)}
        self._numbers = sorted({value for value in constants if isinstance(value, int | float)})

    def class_of(self, payload: Mapping[str, Any], facts: WorldQueries) -> Hashable:
        """None for a value, such as a list, whose verdicts have to be worked out each time."""
        name = self._name
        value = facts.variable(name) if self._sort == "var" else payload[name or next(iter(payload))]
        if self._sort == "tags":
            return facts.tags_of(value)
        if isinstance(value, str):
            return value if value in self._texts else _OTHER_TEXT
        if isinstance(value, (int, float)) and value == value:
            return bisect_left(self._numbers, value) + bisect_right(self._numbers, value)
        return () if value is None else None


def _comparisons(condition: Predicate) -> Iterator[tuple[Subject, list[Any]]]:
    """What a condition reads, each with the constants that it is compared with."""
    for leaf in condition.leaves():
        constants = leaf.value if isinstance(leaf.value, list) else [leaf.value]
        if leaf.has_tag:
            yield ("tags", leaf.field or ""), []
        elif leaf.var:
            yield ("var", leaf.var), constants
        elif leaf.field:
            yield ("field", leaf.field), constants
