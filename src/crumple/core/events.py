"""The event bus. Events are queued, and delivered to listeners in order."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

from crumple.core.dispatch import Dispatcher
from crumple.core.errors import CrumpleError
from crumple.core.memo import memo
from crumple.core.record import Record, attribute_names

Remover = Callable[[], None]

MAX_CHAIN_DEPTH = 8
"""How many times listeners may set off further events before the chain is stopped."""
_MAX_KIT_CHAIN_DEPTH = 32
"""Kits hear more of a chain than users do, so that a stopped chain leaves their state consistent."""
WILDCARD = "*"
_REFUSED = "_refused"


class Event(Record):
    """A fact. A subclass sets `topic` and declares its fields."""

    topic: ClassVar[str]


class ChainStopped(Event):
    """Listeners kept setting each other off, and `event` was not passed to them."""

    topic = "engine.chain.stopped"
    event: str
    depth: int


ROLES = {"source": ("source", "other"), "target": ("target", "entity", "vehicle")}
"""The fields that may say an event's source and target. The first that it has counts."""


@memo
def role_field(kind: type[Event], role: str) -> str | None:
    own = attribute_names(kind).values()
    return next((name for name in ROLES[role] if name in own), None)


def _entity_in_role(event: Event, role: str) -> object:
    name = role_field(type(event), role)
    return None if name is None else getattr(event, name)


@dataclass(eq=False)
class Listener:
    topic: str
    callback: Callable[[Any], object]
    of_kit: bool = False
    removed: bool = False
    source: str | None = None
    target: str | None = None
    on_behalf: bool = False
    """A kit's listener that runs a user's rules, so the users' limit on chain depth applies."""


class EventBus:
    def __init__(self, calls: Dispatcher) -> None:
        self._calls = calls
        self._of_kits: list[Listener] = []
        self.of_users: list[Listener] = []
        self._routes: dict[str, list[Listener]] = {}
        self._narrow: dict[str, dict[tuple[str, object], list[Listener]]] = {}
        """Those that listen for one source or target: by topic, then by role and entity."""
        self.queue: deque[tuple[Event, int]] = deque()
        self.depth = 0
        """The chain depth of whatever is emitted now."""

    def set_kit_listeners(self, listeners: Iterable[Listener]) -> None:
        self._of_kits = list(listeners)
        self._routes.clear()

    def listen(
        self,
        topic: str,
        callback: Callable[[Any], object],
        source: str | None = None,
        target: str | None = None,
    ) -> Remover:
        listener = Listener(topic, callback, source=source, target=target)
        key = ("target", target) if target else ("source", source) if source else None
        self.of_users.append(listener)
        if key:
            self._narrow.setdefault(topic, {}).setdefault(key, []).append(listener)
        self._users_changed(catch_all=not key)

        def remove() -> None:
            if not listener.removed:
                listener.removed = True
                self.of_users.remove(listener)
                if key:
                    self._remove_narrow(listener, key)
                self._users_changed(catch_all=not key)

        return remove

    def _remove_narrow(self, listener: Listener, key: tuple[str, object]) -> None:
        filed = self._narrow[listener.topic]
        filed[key].remove(listener)
        if not filed[key]:
            del filed[key]
        if not filed:
            del self._narrow[listener.topic]

    def _users_changed(self, *, catch_all: bool) -> None:
        if catch_all:
            self._routes.clear()
        if self._calls.journal is not None:
            self._calls.journal.note_callbacks()

    def heard(self, topic: str, *, by_name: bool = False) -> bool:
        """Whether anyone listens. With `by_name`, those who listen to everything do not count."""
        if by_name:
            return topic in self._narrow or any(one.topic == topic for one in self._catch_alls(topic))
        return bool(self._catch_alls(topic)) or topic in self._narrow or WILDCARD in self._narrow

    def _catch_alls(self, topic: str) -> list[Listener]:
        """Kits in schedule order, then users in the order that they asked."""
        route = self._routes.get(topic)
        if route is None:
            route = self._routes[topic] = [
                one
                for one in self._of_kits + self.of_users
                if one.topic in (topic, WILDCARD) and not (one.source or one.target)
            ]
        return route

    def _listeners_for(self, event: Event) -> list[Listener]:
        """Catch-all listeners, then the source's, then the target's."""
        listeners = self._catch_alls(event.topic)
        if event.topic not in self._narrow and WILDCARD not in self._narrow:
            return listeners
        source = _entity_in_role(event, "source")
        return listeners + [
            one
            for key in (("source", source), ("target", _entity_in_role(event, "target")))
            if isinstance(key[1], str)
            for topic in (event.topic, WILDCARD)
            for one in self._narrow.get(topic, {}).get(key, ())
            if one.source in (None, source)
        ]

    def emit(self, event: Event) -> None:
        self.queue.append((event, self.depth))

    def emit_request(self, event: Event, refused: Callable[[CrumpleError], object]) -> None:
        """If a kit cannot act on it, `refused` gets the error, which would otherwise end the call."""
        event.__dict__[_REFUSED] = refused
        self.emit(event)

    def deliver(self) -> None:
        try:
            cut_short = self._drain()
            if cut_short is not None:
                # What listeners do about a stopped chain must not start it again.
                self.depth = MAX_CHAIN_DEPTH
                self._dispatch(ChainStopped(event=cut_short, depth=MAX_CHAIN_DEPTH), 0)
                self._drain()
        finally:
            self.depth = 0

    def _drain(self) -> str | None:
        """Empty the queue. Returns the first topic that a listener was kept from hearing."""
        cut_short = None
        while self.queue:
            event, depth = self.queue.popleft()
            self.depth = depth + 1
            if not self._dispatch(event, depth):
                cut_short = cut_short or event.topic
        return cut_short

    def _dispatch(self, event: Event, depth: int) -> bool:
        """Pass an event on, and say whether every listener was allowed to hear it."""
        heard_by_all, refused = True, event.__dict__.get(_REFUSED)
        for listener in self._listeners_for(event):
            if depth >= (
                _MAX_KIT_CHAIN_DEPTH if listener.of_kit and not listener.on_behalf else MAX_CHAIN_DEPTH
            ):
                heard_by_all = False
            elif not listener.removed:
                callback = listener.callback
                if refused and listener.of_kit:
                    callback = partial(_attempt, callback, refused)
                self._calls.call_back(callback, event, listener.of_kit)
        return heard_by_all


def _attempt(
    callback: Callable[[Any], object], refused: Callable[[CrumpleError], object], event: Event
) -> None:
    try:
        callback(event)
    except CrumpleError as error:
        refused(error)
