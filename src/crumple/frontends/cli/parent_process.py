"""Watches the parent process, so that a server does not outlive the game that started it."""

import os
import select
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from crumple.core.errors import CrumpleError

_POLL_S = 0.2


def on_process_exit(pid: int, then: Callable[[], object]) -> None:
    """Calls `then` on a thread of its own."""
    try:
        wait = _waiter(pid)
    except (OSError, OverflowError):
        raise CrumpleError(f"--parent: there is no process {pid}.") from None

    def watch() -> None:
        wait()
        then()

    threading.Thread(target=watch, daemon=True).start()


def _waiter(pid: int) -> Callable[[], object]:
    if sys.platform == "win32":
        import _winapi

        handle = _winapi.OpenProcess(_winapi.SYNCHRONIZE, False, pid)
        return lambda: _winapi.WaitForSingleObject(handle, _winapi.INFINITE)
    if not _exists(pid):
        raise ProcessLookupError
    # A pidfd and getppid() also detect a zombie process.
    with suppress(AttributeError, OSError):
        descriptor = os.pidfd_open(pid)
        return lambda: select.select([descriptor], [], [])
    is_ours = os.getppid() == pid

    def poll() -> None:
        while os.getppid() == pid if is_ours else _exists(pid):
            time.sleep(_POLL_S)

    return poll


def _exists(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except PermissionError:
        return True
    except ProcessLookupError:
        return False
    return True
