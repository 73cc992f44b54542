"""Who answers each hook of a world: Python callbacks and data taps, in one order."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, get_args

from crumple.core.binding import Call
from crumple.core.dispatch import Dispatcher
from crumple.core.errors import CrumpleError
from crumple.core.events import EventBus, Remover
from crumple.core.hook_chain import HookChain
from crumple.core.hooks import MAX_TAPS, H, Hook, HookHandler, StoredTap, TapFired, TapStore, Tier, name_of
from crumple.core.taps import Tap, WorldQueries

_TIERS = get_args(Tier)


class _Probe(Hook):
    topic = "engine.probe"


class Hooks:
    def __init__(self, store: TapStore, calls: Dispatcher, events: EventBus, facts: WorldQueries) -> None:
        self._store = store
        self._calls = calls
        self._events = events
        self._facts = facts
        self._of_kits: list[HookHandler] = []
        self.of_users: list[HookHandler] = []
        self._handlers: dict[str, list[HookHandler]] | None = None
        self._chains: dict[str, HookChain] = {}
        events.on_change = self._mark_reported

    def set_kit_callbacks(self, callbacks: Iterable[HookHandler]) -> None:
        self._of_kits = list(callbacks)
        self._invalidate()

    def taps_replaced(self) -> None:
        self._invalidate()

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
        self._invalidate()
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
        self._invalidate()
        return tap_id

    def serial_of(self, tap_id: str) -> int:
        return self._store.taps[tap_id].serial

    def remove_tap(self, tap_id: str, serial: int | None = None) -> None:
        """With a serial, a later tap that took the same id is left alone."""
        if tap_id in self._store.taps and serial in (None, self.serial_of(tap_id)):
            del self._store.taps[tap_id]
            self._invalidate()

    def is_tapped(self, topic: str) -> bool:
        return bool(self._handlers_of(topic))

    def chain(self, kind: type[Hook]) -> HookChain:
        if (chain := self._chains.get(kind.topic)) is None:
            handlers = partial(self._handlers_of, kind.topic)
            chain = self._chains[kind.topic] = HookChain(
                kind, handlers, self._calls, self._events, self._facts
            )
            chain.state.tapped, chain.state.reported = True, self._events.heard(TapFired.topic)
        return chain

    def matcher(self) -> Call:
        """The kernel that every hook asked from Python runs."""
        return self.chain(_Probe).next_handler

    def answerer(self) -> Call:
        """The kernel that every hook asked from a kernel runs."""
        return self.chain(_Probe).answer_row

    def ask(self, hook: H) -> H:
        """Put the question to every handler in turn, and return it with their changes."""
        if self._handlers_of(hook.topic):
            self.chain(type(hook)).ask(hook)
        return hook

    def _invalidate(self) -> None:
        """Each chain finds out whether it is tapped when it is next asked."""
        self._handlers = None
        for chain in self._chains.values():
            chain.state.stale = chain.state.tapped = True

    def _mark_reported(self) -> None:
        reported = self._events.heard(TapFired.topic)
        for chain in self._chains.values():
            chain.state.reported = reported

    def _handlers_of(self, topic: str) -> Sequence[HookHandler]:
        if self._handlers is None:
            handlers, self._handlers = self._of_kits + self.of_users, {}
            for tap_id, stored in self._store.taps.items():
                tap = Tap.model_validate(stored.data)
                if tap.enabled:
                    handlers.append(
                        HookHandler(tap.hook, tap_id, tap, tap.priority, stored.tier, stored.serial)
                    )
            for handler in sorted(
                handlers, key=lambda one: (-one.priority, _TIERS.index(one.tier), one.serial)
            ):
                self._handlers.setdefault(handler.topic, []).append(handler)
        return self._handlers.get(topic, ())
