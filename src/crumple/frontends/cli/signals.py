"""Signal handling for commands: Ctrl-C, SIGTERM and the closing of the terminal."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from types import FrameType

from crumple.frontends.cli import terminal

_STOP_SIGNALS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]


def exit_status(number: int) -> int:
    return 128 + number


class Interrupted(SystemExit):
    """Unless it is caught, the command ends with the signal's exit status."""


class StopRequest:
    def __init__(self) -> None:
        self.signal: int | None = None
        """The first signal received."""
        self._callback: Callable[[], object] = lambda: None

    def __call__(self) -> bool:
        return self.signal is not None

    def on_stop(self, callback: Callable[[], object]) -> None:
        """`callback` is called at once if a signal has already arrived."""
        self._callback = callback
        if self():
            callback()

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        # Shells and launchers resend the other signals, so only a second Ctrl-C forces an exit.
        if self() and number == signal.SIGINT:
            _exit_now(number, frame)
        if not self():
            self.signal = number
            self._callback()


@contextmanager
def exit_on_signal() -> Iterator[None]:
    """For work that needs no clean-up. The compiler would swallow or garble a KeyboardInterrupt."""
    with _install_handler(_exit_now):
        yield


@contextmanager
def defer_signals() -> Iterator[StopRequest]:
    """For work that has files to finish, and polls the request. A second Ctrl-C stops it at once."""
    request = StopRequest()
    with _install_handler(request._on_signal):
        yield request


@contextmanager
def raise_on_signal() -> Iterator[None]:
    """For work that cleans up as it unwinds. The first signal raises `Interrupted`."""
    with defer_signals() as request:

        def interrupt() -> None:
            assert request.signal is not None
            raise Interrupted(exit_status(request.signal))

        request.on_stop(interrupt)
        yield


def _exit_now(number: int, frame: FrameType | None) -> None:
    console = terminal.messages
    show_cursor = "\x1b[?25h\n" if console.is_terminal and not console.legacy_windows else ""
    with suppress(OSError):
        os.write(2, f"{show_cursor}Interrupted.\n".encode())
    os._exit(exit_status(number))


@contextmanager
def _install_handler(handler: Callable[[int, FrameType | None], None]) -> Iterator[None]:
    with ExitStack() as stack:
        for number in _STOP_SIGNALS:
            # Respect nohup's SIG_IGN, but not for SIGINT, which a shell ignores in every background job.
            if number == signal.SIGINT or signal.getsignal(number) is not signal.SIG_IGN:
                stack.callback(signal.signal, number, signal.signal(number, handler))
        yield
