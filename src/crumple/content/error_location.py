"""Maps an error message to the file, line and JSON path that caused it.

Kits, third-party ones included, raise a plain message that names a document, a key or a value. Opening a
project and checking one both find the location from those names, so they agree.
"""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from crumple.content.json5_scanner import JsonPath
from crumple.content.json_reader import JsonSource, read_text
from crumple.content.problems import ContentError, Problem
from crumple.core.errors import CrumpleError, quote
from crumple.core.record import camel

_PART = re.compile(r"(?P<name>[\w.]+)(?:\[(?P<index>\d+)\](?: \([^)]*\))?)?(?:: |(?=[ .]))")
_TAP = re.compile(r"tap(?: '([^']*)')?: ")
_CONTEXT = re.compile(r"(?:spawn|tap)(?: '[^']*')?(?:, component (\S+))?: ")
_KEY = re.compile(r"([^\s:']+)(?::| must | is missing| is given twice)")
_QUOTED = re.compile(r"(?<!\w)'([^']+)'")
_GOT = re.compile(r"\(got (.*)\)")
_NEXT_ERROR = re.compile(r"(?:(?<=\))|(?<=is missing)); ")
_NEXT_SENTENCE = re.compile(r"(?<=\.) (?=[A-Z])(?![^()]*'\))")
_CODES = (
    ("duplicate", r" twice|already a tap|both at the top", "Keep one."),
    ("misplaced", r"does not belong", "Move it."),
    ("limit", r"the limit|holds at most|the most is|levels deep", "Use fewer."),
    (
        "file",
        r"project's (models )?folder|Cannot read|plain path|no project|not a project",
        "Check the path.",
    ),
    ("unknown-name", r"[Uu]nknown ", "Correct the name."),
    ("missing", r" is missing| needs an? ", "Add it."),
    ("value", r" must ", "Change the value."),
    ("invalid", r"", "Change or remove it."),
)
"""A code, the pattern that identifies it, and the default fix."""


@contextmanager
def errors_prefixed(path: object) -> Iterator[None]:
    """Prefix errors with the file's name."""
    try:
        yield
    except CrumpleError as error:
        raise CrumpleError(f"{path}: {error}") from None


@contextmanager
def errors_located(path: Path, source: JsonSource | None = None) -> Iterator[None]:
    """Add the file, line and JSON path of the cause to errors. The file is read if needed."""
    try:
        yield
    except ContentError:
        raise
    except CrumpleError as error:
        try:
            source = source or JsonSource(read_text(path), path)
        except CrumpleError:
            raise CrumpleError(f"{path}: {error}") from None
        raise ContentError(*source.with_locations(locate_errors(str(error), source.data))) from None


def locate_errors(message: str, data: Any, part: JsonPath | None = None) -> list[tuple[JsonPath, Problem]]:
    """Each fault that a message lists, with its place in `data`. `part` is where to look, if known."""
    named, message = _named_part(message, data)
    part = named if part is None else part
    context = _CONTEXT.match(message)
    inside = (context[1],) if context and context[1] else ()
    faults = _NEXT_ERROR.split(message[context.end() if context else 0 :])
    return [(_locate(fault, data, part, inside), problem_from_message(fault)) for fault in faults]


def with_line(problem: Problem) -> Problem:
    """A problem of a mod, with the line and the exact path of its cause, and its fix set apart."""
    start, _, why = problem.message.partition(": ")
    if why and not problem.fix:
        described = problem_from_message(why)
        problem = replace(problem, message=f"{start}: {described.message}", fix=described.fix)
    try:
        if problem.code in ("too-many", "outside-project") or not Path(problem.file).is_file():
            return problem
        source = JsonSource(read_text(Path(problem.file)), problem.file)
    except ContentError as error:
        return replace(problem, line=error.problems[0].line)
    except CrumpleError:
        return problem
    if source.problems:
        return replace(problem, line=source.problems[0].line, path=source.problems[0].path)
    part = _find(source.data, (), ".".join(re.findall(r"[^.\[\]\"]+", problem.path)), None) or ()
    steps = locate_errors(why, source.data, part)[0][0]
    return source.with_locations([(steps, problem)])[0] if steps else problem


def problem_from_message(message: str) -> Problem:
    """A message's first sentence is what is wrong, and the rest is the fix."""
    wrong, *fix = _NEXT_SENTENCE.split(message, maxsplit=1)
    code, usual = next((code, usual) for code, words, usual in _CODES if re.search(words, wrong))
    return Problem(code, wrong if wrong.endswith((".", "?")) else f"{wrong}.", fix=fix[0] if fix else usual)


def value_at(data: Any, steps: JsonPath) -> Any:
    """None if there is none."""
    for step in steps:
        try:
            data = data[step]
        except (LookupError, TypeError):
            return None
    return data


def collection_at(data: Any, name: str) -> JsonPath:
    return (name,) if value_at(data, (name,)) else ("collections", name)


def _named_part(message: str, data: Any) -> tuple[JsonPath, str]:
    """The document, tap or kit that a message starts with, and the rest of the message."""
    if tap := _TAP.match(message):
        return _with_id(data, ("hooks",), tap[1]) or ("hooks",), message[tap.end() :]
    if part := _PART.match(message):
        rest = message[part.end() :] if part[0].endswith(": ") else message
        if part["index"]:
            steps = (*collection_at(data, part["name"]), int(part["index"]))
            listed = value_at(data, steps[:-1])
            held = isinstance(listed, list) and int(part["index"]) < len(listed)
            return (steps, rest) if held else ((), message)
        for steps in (("kits", part["name"]), collection_at(data, part["name"])):
            if value_at(data, steps) is not None:
                return steps, rest if steps[0] == "kits" else message
    return (), message


def _with_id(data: Any, steps: JsonPath, name: object) -> JsonPath | None:
    listed = value_at(data, steps)
    for index, document in enumerate(listed if name and isinstance(listed, list) else ()):
        if value_at(document, ("id",)) == name:
            return (*steps, index)
    return None


def _locate(fault: str, data: Any, part: JsonPath, inside: tuple[str, ...]) -> JsonPath:
    wrong = _NEXT_SENTENCE.split(fault, maxsplit=1)[0]
    key, got = _KEY.match(wrong), _GOT.search(wrong)
    names, keys = _QUOTED.findall(wrong), [*inside, *(key[1].split(".") if key else ())]
    for root in _roots(data, part):
        keyed = _find(data, root, ".".join(keys), got[1] if got else None) if key else None
        for name in () if keyed and got else names:
            within = keyed or root
            if found := _find(data, within, ".".join([*inside, name]), None) or _find_value(
                data, within, name
            ):
                return found
        if keyed:
            return keyed
    # Where one object may stand for a list of them, messages still give it an index.
    if "0" in keys[1:-1] and (found := _find(data, part, ".".join(keys).replace(".0.", ".", 1), None)):
        return found
    for count in range(len(keys) - 1, 0, -1):
        if found := _find(data, part, ".".join(keys[:count]), None):
            return found
    return part


def _roots(data: Any, part: JsonPath) -> Iterator[JsonPath]:
    """An instance's fault may lie in its archetype."""
    yield part
    if archetype := _with_id(data, collection_at(data, "archetypes"), value_at(data, (*part, "archetype"))):
        yield archetype


def _find(data: Any, root: JsonPath, dotted: str, got: str | None) -> JsonPath | None:
    """The shallowest place whose path ends in `dotted`, in either spelling. One that holds `got` is best."""
    endings, first = (f".{dotted}", f".{_in_camel(dotted)}"), None
    for steps, value in _walk(data, root):
        if steps and camel(str(steps[-1])).rpartition(".")[2] == endings[1].rpartition(".")[2]:
            written = "".join(f".{step}" for step in steps)
            if written.endswith(endings[0]) or _in_camel(written).endswith(endings[1]):
                if got is None or quote(value) == got:
                    return steps
                first = first or steps
    return first


def _find_value(data: Any, root: JsonPath, name: str) -> JsonPath | None:
    """Where a name is used. An `id` defines one, so it is the last resort."""
    holders = [steps for steps, value in _walk(data, root) if value == name]
    return min(holders, key=lambda steps: steps[-1:] in (("id",), ("name",)), default=None)


def _in_camel(dotted: str) -> str:
    return ".".join(map(camel, dotted.split(".")))


def _walk(data: Any, root: JsonPath) -> Iterator[tuple[JsonPath, Any]]:
    queue = deque([(root, value_at(data, root))])
    while queue:
        steps, value = queue.popleft()
        yield steps, value
        if isinstance(value, dict | list):
            members = value.items() if isinstance(value, dict) else enumerate(value)
            queue.extend(((*steps, step), member) for step, member in members)
