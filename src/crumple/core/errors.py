"""The errors that Crumple raises, and the wording that they share."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches

_MAX_LISTED = 12
_MAX_QUOTE_LENGTH = 60


class CrumpleError(Exception):
    """Something that the caller can put right. The message names the cause and the fix."""


class Refused(CrumpleError):
    """A well-formed request that the rules of the game turned down."""

    def __init__(self, message: str, reason: str = "") -> None:
        super().__init__(message)
        self.reason = reason


class WorldError(CrumpleError):
    """Some worlds of a batch raised. `errors` has each one's exception, by its index."""

    def __init__(self, errors: Mapping[int, BaseException]) -> None:
        super().__init__(errors)
        self.errors = dict(sorted(errors.items()))

    def __str__(self) -> str:
        (index, error), *rest = self.errors.items()
        listed = ", ".join(str(other) for other, _ in rest[:_MAX_LISTED])
        others = f" (others failed too: {listed}{', ...' * (len(rest) > _MAX_LISTED)})" if rest else ""
        return f"In world {index}{others}: {type(error).__name__}: {error}"


def quote(value: object) -> str:
    """A user's value, short enough for a message."""
    text = repr(value)
    return text if len(text) <= _MAX_QUOTE_LENGTH else text[: _MAX_QUOTE_LENGTH - 3] + "..."


def suggest(name: object, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or else lists the choices."""
    by_lower = {choice.lower(): choice for choice in sorted(known)}
    typed = str(name)[:_MAX_QUOTE_LENGTH].lower()
    near = [key for key in by_lower if key.endswith(f".{typed}")] or get_close_matches(typed, by_lower, n=1)
    if near:
        return f"Did you mean {by_lower[near[0]]!r}?"
    choices = list(by_lower.values())
    if not choices:
        return "There are none."
    more = ", ..." if len(choices) > _MAX_LISTED else "."
    return f"Choose from: {', '.join(choices[:_MAX_LISTED])}{more}"


def unknown(what: str, name: object, known: Iterable[str], where: str = "") -> CrumpleError:
    """The error for a name that does not exist."""
    start = f"{where}: unknown" if where else "Unknown"
    return CrumpleError(f"{start} {what} {quote(name)}. {suggest(name, known)}")
