"""Diagnostics for projects and mods, each with a location and a suggested fix."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, Literal

from crumple.core.errors import CrumpleError

MAX_PROBLEMS = 200


@dataclass(frozen=True)
class Problem:
    code: str
    """What sort of problem this is, such as `unknown-name`. docs/files.md lists the codes."""
    message: str
    file: str = ""
    path: str = ""
    """Where in the file's JSON, such as `scene[3].set.speed`."""
    line: int | None = None
    fix: str = ""
    severity: Literal["error", "warning"] = "error"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        line = f"line {self.line}" if self.line else ""
        place = ", ".join(part for part in (self.file, line, self.path) if part)
        return f"{place}{': ' if place else ''}{self.message} {self.fix}".rstrip()


class ContentError(CrumpleError):
    """An error with a known location in a file."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return " ".join(map(str, self.problems))


def json_path(steps: Iterable[str | int]) -> str:
    """Such as `scene[3].set.speed`, or `kits["vehicle.damage"].health`."""
    return "".join(
        f"[{step}]" if isinstance(step, int) else f".{step}" if step.isidentifier() else f'["{step}"]'
        for step in steps
    ).removeprefix(".")
