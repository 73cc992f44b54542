"""Re-runs a journal, with stubs for users' callbacks, and reports the first divergence."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any

from crumple.core import saves
from crumple.core.arguments import Decoder
from crumple.core.catalogue import Catalogue
from crumple.core.engine import Engine
from crumple.core.errors import CrumpleError, quote
from crumple.core.events import Remover
from crumple.core.hooks import Hook, HookHandler
from crumple.core.journal import Entry, checksums
from crumple.core.record import Record
from crumple.core.state import new_clock


class Difference(Record):
    tick: int
    """On the replay's timeline, which runs on through resets and rewinds."""
    world_tick: int
    kits: list[str]
    """Those whose state differs, if that can be told."""
    reason: str


class Playback:
    def __init__(self, entries: Iterable[Entry], catalogue: Catalogue) -> None:
        self._entries, self._catalogue = iter(entries), catalogue
        self._next = next(self._entries, None)
        self.decoder = Decoder(catalogue)
        self.tick = 0
        self._engine: Engine
        self._removers: dict[int, Remover] = {}
        self._sums: dict[str, int] = {}
        self._callbacks_run = 0
        self._fault: Exception | None = None
        """Caught inside a stub, from where it cannot be raised."""

    def run(self, on_tick: Callable[[int], object]) -> Difference | None:
        while self._next is not None:
            if self._next[0]:
                return self._differs("a callback that ran in the recording was not called")
            match self._take():
                case ["begin", save, bool(authority)]:
                    self._begin(save, authority)
                case ["check", dict(changed)]:
                    self._sums |= changed
                    sums = checksums(self._engine)
                    if kits := [kit for kit, total in sums.items() if self._sums.get(kit) != total]:
                        return self._differs(f"the state of {', '.join(kits)} is not as recorded", kits)
                    on_tick(self.tick)
                case ["digest", str(digest)]:
                    if digest != self._engine.snapshot(caches=False).digest():
                        return self._differs("the world's digest is not as recorded")
                case entry:
                    self._callbacks_run = 0
                    self.tick += entry[:3] == ["call", None, "tick"]
                    self._do(entry)
            if self._fault is not None:
                raise self._fault
        return None

    def _take(self) -> Entry:
        assert self._next is not None
        entry, self._next = self._next, next(self._entries, None)
        return entry[1:]

    def _differs(self, reason: str, kits: Iterable[str] = ()) -> Difference:
        return Difference(tick=self.tick, world_tick=self._engine.clock.tick, kits=list(kits), reason=reason)

    def _begin(self, save: Any, authority: bool) -> None:
        snapshot = saves.from_json(save, self._catalogue)
        if not hasattr(self, "_engine"):
            self.tick = snapshot.tick
        self._engine = Engine(self._catalogue, new_clock(snapshot.hz, snapshot.seed, authority))
        self._engine.restore(snapshot)

    def _do(self, entry: Entry, payload: object = None) -> None:
        engine = self._engine
        match entry:
            case ["call", service, str(name), list(args), dict(kwargs)]:
                self._call(service, name, self.decoder.decode(args), self.decoder.named(kwargs))
            case ["verdict", dict(edits)]:
                if isinstance(payload, Hook):
                    vars(payload).update(self.decoder.named(edits))
            case ["listen", int(number), str(topic)]:
                self._removers[number] = engine.events.listen(topic, self._replay_callback)
            case ["listen", int(number), str(topic), str() | None as source, str() | None as target]:
                self._removers[number] = engine.events.listen(topic, self._replay_callback, source, target)
            case ["answer", int(number), str(topic), str(name), int(priority), float(serial)]:
                handler = HookHandler(topic, name, self._replay_callback, priority, serial=serial)
                self._removers[number] = engine.hooks.add_handler(handler)
            case ["stop", int(number)]:
                self._removers.pop(number)()
            case _:
                raise ValueError(f"unknown entry {quote(entry)}")

    def _call(self, service: str | None, name: str, args: list[Any], kwargs: dict[str, Any]) -> None:
        engine = self._engine
        if service is None:
            action = engine.operations().get(name)
        else:
            provider = engine.kits.service(service)
            is_command = getattr(getattr(type(provider), name, None), "is_command", False)
            action = getattr(provider, name) if is_command else None
        if action is None:
            whole_name = quote(f"{service or 'world'}.{name}")
            raise CrumpleError(f"It calls {whole_name}, which is not a command in this release.")
        # A call that failed in the recording fails again. Any other failure shows as a difference.
        with suppress(Exception):
            if service is None:
                engine.calls.run(action, *args, **kwargs)
            else:
                action(*args, **kwargs)

    def _replay_callback(self, payload: object) -> None:
        number = self._callbacks_run = self._callbacks_run + 1
        try:
            while self._next is not None and self._next[0] == number:
                self._do(self._take(), payload)
        except Exception as error:
            self._fault = self._fault or error
