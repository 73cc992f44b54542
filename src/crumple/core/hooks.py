"""Hooks ask before something happens. These are their declarations, and the handlers that answer them."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any, ClassVar, Literal, TypeVar

from pydantic import ValidationError

from crumple.core.errors import quote
from crumple.core.events import Event
from crumple.core.record import Record
from crumple.core.schema import adapter, field_types
from crumple.core.taps import Tap

MAX_TAPS = 4096

Tier = Literal["kit", "project", "mod"]


class Mutable:
    """Marks a payload field that taps may change: `amount: Annotated[float, Mutable, Field(ge=0)]`."""


class Hook(Record):
    """A question. A subclass sets `topic` and declares its payload."""

    topic: ClassVar[str]
    cancellable: ClassVar[bool] = True

    def cancel(self, reason: str = "") -> None:
        """Stop what was about to happen. No later tap is asked."""
        self.__dict__["_cancelled"] = str(reason) or "cancelled"

    @property
    def cancelled(self) -> str:
        """Why it was cancelled, or an empty string if it was not."""
        return str(self.__dict__.get("_cancelled", ""))


H = TypeVar("H", bound=Hook)


class HookRefused(Event):
    """A tap wrote to a field that is not mutable, or wrote a value out of range. The write was dropped."""

    topic = "engine.hook.refused"
    hook: str
    tap: str
    field: str
    reason: str


class TapFired(Event):
    """A tap or a callback changed or cancelled a hook."""

    topic = "engine.hook.fired"
    hook: str
    tap: str
    changes: dict[str, Any]
    cancelled: str


@dataclass
class StoredTap:
    serial: int
    tier: Tier
    data: dict[str, Any]


@dataclass
class TapStore:
    last_serial: int = 0
    taps: dict[str, StoredTap] = field(default_factory=dict)


@dataclass(eq=False)
class HookHandler:
    """A data tap or a Python callback, with its place in the chain."""

    topic: str
    name: str
    answer: Tap | Callable[[Any], object]
    priority: int = 0
    tier: Tier = "project"
    serial: float = 0


def name_of(callback: Callable[..., object]) -> str:
    return str(getattr(callback, "__name__", type(callback).__name__))


@cache
def mutable_fields(hook: type[Hook]) -> dict[str, Any]:
    """The annotation of each field that taps may change, by JSON key."""
    return {
        key: kind for key, kind in field_types(hook).items() if Mutable in getattr(kind, "__metadata__", ())
    }


def checked_write(hook: type[Hook], key: str, value: Any) -> Any:
    kind = mutable_fields(hook).get(key)
    if kind is None:
        raise ValueError("not mutable" if key in field_types(hook) else "no such field")
    try:
        checked = adapter(kind).validate_python(value)
    except ValidationError as error:
        raise ValueError(f"out of range: {error.errors()[0]['msg'].lower()} (got {quote(value)})") from None
    if isinstance(checked, float) and not math.isfinite(checked):
        raise ValueError(f"out of range: not a finite number (got {checked})")
    return checked
