"""Command dispatch: every tick and command runs through here, under the rules for callbacks."""

import threading
from collections.abc import Callable, Mapping
from functools import partial, wraps
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from crumple.core.errors import CrumpleError

P = ParamSpec("P")
T = TypeVar("T")


class CallRecorder(Protocol):
    """The journal, as dispatch sees it."""

    outside: bool

    def call(self, action: Callable[..., T], args: tuple[Any, ...], kwargs: Mapping[str, Any]) -> T: ...
    def call_back(self, callback: Callable[[Any], object], payload: Any) -> None: ...
    def note_callbacks(self) -> None: ...


class CallbackGuard:
    """While a batch steps, users' callbacks run one at a time, and each may change only its own world."""

    def __init__(self) -> None:
        self.active = False
        self._lock = threading.RLock()
        self._holder: tuple[int, object] | None = None
        """The thread that is in a callback, and the world's dispatcher."""

    def call(self, calls: object, callback: Callable[[Any], object], payload: Any) -> None:
        with self._lock:
            outer, self._holder = self._holder, (threading.get_ident(), calls)
            try:
                callback(payload)
            finally:
                self._holder = outer

    def check(self, calls: object) -> None:
        holder = self._holder
        if holder is not None and holder[0] == threading.get_ident() and holder[1] is not calls:
            raise CrumpleError("A callback cannot change another world of its batch. Do it after step().")


class Dispatcher:
    """Runs calls and ticks so that their events are complete, and callbacks' errors raised, at the end."""

    def __init__(
        self, flush_events: Callable[[], None], on_failure: Callable[[], None], clean_up: Callable[[], None]
    ) -> None:
        """`on_failure` is told of a callback's exception at once, and `clean_up` of any that ends a call."""
        self._flush_events, self._on_failure = flush_events, on_failure
        self._clean_up = clean_up
        self.busy = False
        """A tick or a command is running."""
        self.in_hook = False
        self.journal: CallRecorder | None = None
        """Set while someone records."""
        self.failure: Exception | None = None
        """The first that a callback raised in this call."""
        self.guard: CallbackGuard | None = None
        """That of the last batch to step this world."""

    def run(self, action: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        if self.guard is not None:
            self.guard.check(self)
        if self.journal is not None and self.journal.outside:
            return self.journal.call(action, args, kwargs)
        if self.busy:
            if self.in_hook:
                raise CrumpleError(
                    f"A hook changes only its payload, so it cannot call {action.__name__}(). "
                    "Make the call from an event listener instead."
                )
            return action(*args, **kwargs)
        self.busy = True
        try:
            try:
                result = action(*args, **kwargs)
            except BaseException:
                self._clean_up()
                raise
            finally:
                self._flush_events()
        finally:
            self.busy = False
            failure, self.failure = self.failure, None
        if failure is not None:
            self._clean_up()
            raise failure
        return result

    def recover(self, error: BaseException | None) -> BaseException:
        """Clean up as `run` does, after a batch's ticks ended in an error or a callback's. Returns that."""
        self.busy = True
        try:
            self._clean_up()
            self._flush_events()
        finally:
            self.busy = False
            failure, self.failure = error or self.failure, None
        assert failure is not None
        return failure

    def require_idle(self, what: str) -> None:
        if self.busy:
            raise CrumpleError(f"A callback cannot {what}. Do it after step() or the current call returns.")

    def call_back(self, callback: Callable[[Any], object], payload: Any, of_kit: bool) -> bool:
        """Run a listener or a hook, and say whether it finished. The first error is kept for later."""
        if not of_kit and self.guard is not None and self.guard.active:
            callback = partial(self.guard.call, self, callback)
        try:
            if self.journal is None or of_kit:
                callback(payload)
            else:
                self.journal.call_back(callback, payload)
        except Exception as error:
            if self.failure is None:
                error.add_note(f"Raised by a callback for {payload.topic!r}, which was skipped.")
                self.failure = error
                self._on_failure()
            return False
        return True


class CommandOwner(Protocol):
    def _calls(self) -> Dispatcher: ...


C = TypeVar("C", bound=CommandOwner)


def command(method: Callable[Concatenate[C, P], T]) -> Callable[Concatenate[C, P], T]:
    """Mark a service method that changes the world. Its events are complete when it returns."""

    @wraps(method)
    def run(self: C, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return self._calls().run(method, self, *args, **kwargs)

    run.__dict__["is_command"] = True
    return run
