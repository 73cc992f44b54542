"""Hooks ask before something happens. Python callbacks and data taps answer, in one order."""

import copy
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any, ClassVar, Literal, TypeVar, get_args

from pydantic import ValidationError

from crumple.core.dispatch import Dispatcher
from crumple.core.errors import CrumpleError, quote
from crumple.core.events import Event, EventBus, Remover
from crumple.core.record import Record, attribute_names, camel
from crumple.core.schema import adapter, field_types
from crumple.core.tap_index import TapIndex
from crumple.core.taps import Tap, WorldQueries

MAX_TAPS = 4096

Tier = Literal["kit", "project", "mod"]
_TIERS = get_args(Tier)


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


class HookChain:
    """The handlers of one hook, in order."""

    def __init__(self, handlers: list[HookHandler]) -> None:
        self.handlers = handlers
        self.index = TapIndex([one.answer if isinstance(one.answer, Tap) else None for one in handlers])


class Hooks:
    def __init__(self, store: TapStore, calls: Dispatcher, events: EventBus, facts: WorldQueries) -> None:
        self._store = store
        self._calls = calls
        self._events = events
        self._facts = facts
        self._of_kits: list[HookHandler] = []
        self.of_users: list[HookHandler] = []
        self._chains: dict[str, HookChain] | None = None

    def set_kit_callbacks(self, callbacks: Iterable[HookHandler]) -> None:
        self._of_kits = list(callbacks)
        self._chains = None

    def add_callback(self, topic: str, callback: Callable[[Any], object], priority: int) -> Remover:
        # Callbacks are not state, so they take a place between serials rather than a serial of their own.
        serial = self._store.last_serial + 0.5
        return self.add_handler(HookHandler(topic, name_of(callback), callback, priority, serial=serial))

    def add_handler(self, handler: HookHandler) -> Remover:
        self.of_users.append(handler)
        self._users_changed()

        def remove() -> None:
            if handler in self.of_users:
                self.of_users.remove(handler)
                self._users_changed()

        return remove

    def _users_changed(self) -> None:
        self._chains = None
        if self._calls.journal is not None:
            self._calls.journal.note_callbacks()

    def add_tap(self, tap: Tap, tier: Tier) -> str:
        """Store a checked tap and return its id."""
        store = self._store
        tap_id = tap.id or f"tap#{store.last_serial + 1}"
        if tap_id in store.taps:
            raise CrumpleError(f"There is already a tap with the id {tap_id!r}. Remove it or use another id.")
        if len(store.taps) >= MAX_TAPS:
            raise CrumpleError(f"A world holds at most {MAX_TAPS} taps. Remove some first.")
        store.last_serial += 1
        store.taps[tap_id] = StoredTap(store.last_serial, tier, tap.given())
        self._chains = None
        return tap_id

    def serial_of(self, tap_id: str) -> int:
        return self._store.taps[tap_id].serial

    def remove_tap(self, tap_id: str, serial: int | None = None) -> None:
        """With a serial, a later tap that took the same id is left alone."""
        if tap_id in self._store.taps and serial in (None, self.serial_of(tap_id)):
            del self._store.taps[tap_id]
            self._chains = None

    def chain(self, topic: str) -> HookChain | None:
        """Who answers a hook, in order, or None if nobody does."""
        if self._chains is None:
            self._chains = self._build_chains()
        return self._chains.get(topic)

    def ask(self, hook: H) -> H:
        """Put the question to every tap in turn, and return it with their changes."""
        chain = self.chain(hook.topic)
        asked = 0
        # Each sees earlier changes, so the rest are matched again after every answer.
        while chain and (waiting := chain.index.passing(hook, self._facts) >> asked):
            asked += (waiting & -waiting).bit_length()
            handler = chain.handlers[asked - 1]
            answer = handler.answer
            if isinstance(answer, Tap):
                reason = (answer.reason or handler.name) if answer.cancel else ""
                self._apply(hook, handler.name, answer.edits(hook), reason)
            else:
                self._ask_callback(hook, handler.name, answer, handler.tier == "kit")
            if hook.cancelled or asked == len(chain.handlers):
                break
        return hook

    def _build_chains(self) -> dict[str, HookChain]:
        handlers = self._of_kits + self.of_users
        for tap_id, stored in self._store.taps.items():
            tap = Tap.model_validate(stored.data)
            if tap.enabled:
                handlers.append(HookHandler(tap.hook, tap_id, tap, tap.priority, stored.tier, stored.serial))
        chains: dict[str, list[HookHandler]] = {}
        for handler in sorted(handlers, key=lambda one: (-one.priority, _TIERS.index(one.tier), one.serial)):
            chains.setdefault(handler.topic, []).append(handler)
        return {topic: HookChain(chain) for topic, chain in chains.items()}

    def _ask_callback(self, hook: Hook, name: str, callback: Callable[[Any], object], of_kit: bool) -> None:
        draft = copy.copy(hook)
        self._calls.in_hook = True
        try:
            finished = self._calls.call_back(callback, draft, of_kit)
        finally:
            self._calls.in_hook = False
        if finished:
            before = vars(hook)
            edits = {
                camel(attribute): value
                for attribute, value in vars(draft).items()
                if not attribute.startswith("_")
                and (attribute not in before or value is not before[attribute])
            }
            self._apply(hook, name, edits, draft.cancelled)

    def _apply(self, hook: Hook, name: str, edits: Mapping[str, Any], cancel_reason: str) -> None:
        changes = {}
        for key, value in edits.items():
            try:
                changes[key] = _checked_write(type(hook), key, value)
            except ValueError as refusal:
                self._events.emit(HookRefused(hook=hook.topic, tap=name, field=key, reason=str(refusal)))
            else:
                setattr(hook, attribute_names(type(hook))[key], changes[key])
        if cancel_reason and hook.cancellable:
            hook.cancel(cancel_reason)
        elif cancel_reason:
            self._events.emit(
                HookRefused(hook=hook.topic, tap=name, field="cancel", reason="not cancellable")
            )
        if changes or hook.cancelled:
            self._events.emit(TapFired(hook=hook.topic, tap=name, changes=changes, cancelled=hook.cancelled))


def name_of(callback: Callable[..., object]) -> str:
    return str(getattr(callback, "__name__", type(callback).__name__))


@cache
def mutable_fields(hook: type[Hook]) -> dict[str, Any]:
    """The annotation of each field that taps may change, by JSON key."""
    return {
        key: kind for key, kind in field_types(hook).items() if Mutable in getattr(kind, "__metadata__", ())
    }


def _checked_write(hook: type[Hook], key: str, value: Any) -> Any:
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
