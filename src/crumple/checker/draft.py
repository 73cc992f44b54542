"""A project's data with its faulty entries taken out, so that checking can go on to the next fault."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

from crumple.content.error_location import (
    locate_errors,
    value_at,
)
from crumple.content.json5_scanner import JsonPath
from crumple.content.problems import MAX_PROBLEMS, Problem
from crumple.core.errors import CrumpleError

T = TypeVar("T")

_SUGGESTED = re.compile(r"Did you mean ('[^']+')")


class Draft:
    """A project's data, from which invalid values are removed as they are found."""

    def __init__(self, data: Any) -> None:
        self.data = data
        self.faults: list[tuple[JsonPath, Problem]] = []
        self._indexes: dict[JsonPath, list[int]] = {}
        """For a list that lost items: the original index of each remaining one."""
        self._touched: set[JsonPath] = set()
        self._removed_names: set[str] = set()

    def retry(self, part: JsonPath, attempt: Callable[[Any], T], *, warn: bool = False) -> T | None:
        """Retry a part, removing what fails. None if nothing is left of it, or the error is elsewhere."""
        while len(self.faults) < MAX_PROBLEMS:
            try:
                return attempt(value_at(self.data, part))
            except CrumpleError as error:
                if not self.remove_cause(error, part, warn=warn):
                    break
        return None

    def remove_cause(self, error: CrumpleError, part: JsonPath, *, warn: bool = False) -> bool:
        """Record and remove an error's cause. Returns whether the part is worth another try."""
        faults = locate_errors(str(error), self.data, part or None)
        if any(steps[: len(part)] != part for steps, _ in faults):
            return False
        for steps, problem in faults:
            # Skip follow-on errors from whatever contains or refers to a removed value.
            follow_on = problem.code != "duplicate" and any(
                name in problem.message for name in self._removed_names
            )
            follow_on |= "Install" in problem.fix and any(name in problem.fix for name in self._removed_names)
            if not follow_on and (self._original_path(steps) not in self._touched or not (steps or part)):
                self.note(steps, replace(problem, severity="warning" if warn else "error"))
            if steps[:-1] == ("kits",):
                self._removed_names.update(_SUGGESTED.findall(problem.fix))
        places = [steps if steps == part else self._removable(steps) for steps, _ in faults]
        for steps in sorted(set(places), reverse=True):
            self.remove(steps)
        return part not in places

    def note(self, steps: JsonPath, problem: Problem) -> None:
        self.faults.append((self._original_path(steps), problem))

    def remove(self, steps: JsonPath) -> None:
        if not steps:
            return
        holder, in_file = value_at(self.data, steps[:-1]), self._original_path(steps)
        self._touched.update(in_file[:count] for count in range(len(in_file)))
        if isinstance(holder, list):
            del self._indexes.setdefault(in_file[:-1], list(range(len(holder))))[int(steps[-1])]
        lost = holder.pop(steps[-1])
        if isinstance(name := value_at(lost, ("id",)), str):
            self._removed_names.add(repr(name))

    def each(self, steps: JsonPath) -> Iterator[JsonPath]:
        """The items of a list or an object, which may be removed on the way."""
        holder = value_at(self.data, steps)
        if isinstance(holder, dict):
            yield from [(*steps, key) for key in holder]
        index = 0
        while isinstance(holder, list) and index < len(holder):
            before = len(holder)
            yield (*steps, index)
            index += len(holder) == before

    def _removable(self, steps: JsonPath) -> JsonPath:
        """A vector that lost one number would only be wrong again, so all of it goes."""
        in_options = len(steps) > 3 and isinstance(steps[-1], int)
        return steps[:-1] if in_options and not isinstance(value_at(self.data, steps), dict) else steps

    def _original_path(self, steps: JsonPath) -> JsonPath:
        found: JsonPath = ()
        for step in steps:
            found += (self._indexes[found][int(step)] if found in self._indexes else step,)
        return found
