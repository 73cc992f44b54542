"""The event bus. Events are queued, and delivered to listeners in order."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, NamedTuple

import numpy as np

from crumple.core import columns
from crumple.core.binding import Call
from crumple.core.dispatch import Dispatcher
from crumple.core.errors import CrumpleError
from crumple.core.event_buffers import (
    MAX_CHAIN_DEPTH,
    MAX_KIT_CHAIN_DEPTH,
    NO_LIMIT,
    Cursor,
    EventBuffer,
    EventLog,
    Posted,
    Topic,
    post,
    run_listeners,
)
from crumple.core.memo import memo
from crumple.core.pool import Pool
from crumple.core.record import Record, attribute_names
from crumple.core.refs import Ref
from crumple.core.tables import new_row

Remover = Callable[[], None]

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


class _Queued(NamedTuple):
    event: Event
    depth: int
    position: int
    """It comes before this entry of the log."""


class EventBus:
    def __init__(self, calls: Dispatcher) -> None:
        self._calls = calls
        self._of_kits: list[Listener] = []
        self.of_users: list[Listener] = []
        self._routes: dict[str, list[Listener]] = {}
        self._narrow: dict[str, dict[tuple[str, object], list[Listener]]] = {}
        """Those that listen for one source or target: by topic, then by role and entity."""
        self._queue: deque[_Queued] = deque()
        """Events from Python. Those from kernels are in the log, and the two are delivered in one order."""
        self._entries, self._topics, self.cursor = Pool(Posted), Pool(Topic), new_row(Cursor)
        self._handles = Ref(np.zeros(0, np.int64))
        self._log = EventLog(
            entries=self._entries, cursor=self.cursor, topics=self._topics, listeners=self._handles
        )
        self._buffers: dict[type[Event], EventBuffer] = {}
        self._kinds: list[type[Event]] = []
        self._kernels: dict[str, list[Call]] = {}
        self.run_listeners = Call(run_listeners, self._log)
        self.on_change: Callable[[], None] = lambda: None
        """Called when listeners come or go."""

    @property
    def depth(self) -> int:
        """The chain depth of whatever is emitted now."""
        return self.cursor.depth

    @depth.setter
    def depth(self, depth: int) -> None:
        self.cursor.depth = depth

    def buffer(self, kind: type[Event]) -> EventBuffer:
        if kind not in self._buffers:
            self._buffers[kind] = EventBuffer(
                rows=Pool(columns.row_class(kind)), topic=len(self._kinds), log=self._log
            )
            self._kinds.append(kind)
            self._topics.add()
        return self._buffers[kind]

    def set_kit_listeners(self, listeners: Iterable[Listener], kernels: Iterable[tuple[str, Call]]) -> None:
        self._of_kits, self._kernels = list(listeners), {}
        for topic, call in kernels:
            self._kernels.setdefault(topic, []).append(call)
        handles: list[int] = []
        for kind, row in zip(self._kinds, self._topics, strict=True):
            row.first_listener, row.listener_count = len(handles), len(self._kernels.get(kind.topic, ()))
            handles += [call.handle for call in self._kernels.get(kind.topic, ())]
        self._handles.set(np.array(handles, np.int64))
        self._routes.clear()
        self._mark_heard()

    def _mark_heard(self) -> None:
        for kind, row in zip(self._kinds, self._topics, strict=True):
            row.in_python = self._heard_in_python(kind.topic)
            row.heard = row.in_python or row.listener_count > 0
        self.on_change()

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
        self._mark_heard()
        if self._calls.journal is not None:
            self._calls.journal.note_callbacks()

    def heard(self, topic: str, *, by_name: bool = False) -> bool:
        """Whether anyone listens. With `by_name`, those who listen to everything do not count."""
        if topic in self._kernels:
            return True
        if by_name:
            return topic in self._narrow or any(one.topic == topic for one in self._catch_alls(topic))
        return self._heard_in_python(topic)

    def _heard_in_python(self, topic: str) -> bool:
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
        self._queue.append(_Queued(event, self.cursor.depth, len(self._entries)))
        self.wake()

    def wake(self) -> None:
        """Have Python called when delivery reaches this point, for it has something waiting."""
        if self.cursor.limit == NO_LIMIT:
            self.cursor.limit = len(self._entries)

    def is_idle(self) -> bool:
        return self.cursor.limit == NO_LIMIT and not len(self._entries)

    def mark(self) -> Callable[[], None]:
        """Returns a function that takes back every event that is emitted from now on."""
        queue, logged, round_ = list(self._queue), len(self._entries), self.cursor.round

        def rewind() -> None:
            same_round = self.cursor.round == round_
            self._entries.truncate(logged if same_round else 0)
            self._queue = deque(queue if same_round else ())
            self.cursor.limit = min(self.cursor.limit, len(self._entries))

        return rewind

    def clear(self) -> None:
        self._queue.clear()
        self._entries.clear()
        cursor = self.cursor
        cursor.next, cursor.limit, cursor.stopped_at, cursor.round = 0, NO_LIMIT, -1, cursor.round + 1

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
        cut_short, cursor = None, self.cursor
        while True:
            cursor.limit = self._queue[0].position if self._queue else NO_LIMIT
            if cursor.stopped_at < 0 and cursor.next < min(len(self._entries), cursor.limit):
                self.run_listeners()
            if cursor.stopped_at >= 0:
                entry, cursor.stopped_at = self._entries[cursor.stopped_at], -1
                kind, depth = self._kinds[entry.topic], entry.depth
                if not columns.is_complete(kind):  # the listener came after it was posted
                    continue
                event = columns.reader(kind)(self._buffers[kind].rows.memory, entry.row)
            elif self._queue:
                event, depth, _ = self._queue.popleft()
                cursor.depth = depth + 1
                if event.topic in self._kernels and depth < MAX_KIT_CHAIN_DEPTH:
                    self._send_to_kernels(event)
            else:
                self.clear()
                return cut_short
            if not self._dispatch(event, depth) or depth >= MAX_KIT_CHAIN_DEPTH:
                cut_short = cut_short or event.topic

    def _send_to_kernels(self, event: Event) -> None:
        buffer, logged = self._buffers[type(event)], len(self._entries)
        columns.fill(post(buffer), event)
        self._entries.truncate(logged)
        row = len(buffer.rows) - 1
        for call in self._kernels[event.topic]:
            call(row)

    def _dispatch(self, event: Event, depth: int) -> bool:
        """Pass an event on, and say whether every listener was allowed to hear it."""
        heard_by_all, refused = True, event.__dict__.get(_REFUSED)
        for listener in self._listeners_for(event):
            if depth >= (
                MAX_KIT_CHAIN_DEPTH if listener.of_kit and not listener.on_behalf else MAX_CHAIN_DEPTH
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
