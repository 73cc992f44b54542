"""File editing under an inter-process lock."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from crumple.content.json_editor.document import JsonDocument
from crumple.content.json_reader import MAX_BYTES, decode, parse_json
from crumple.core.errors import CrumpleError
from crumple.core.files import PathLike, as_path, read_file, write_atomic

LOCK_NAME = ".crumple.lock"
_LOCK_TIMEOUT_S = 300
"""The holder may be checking its edit, which on a new machine compiles the simulation."""
_CODECS = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be")


@contextmanager
def lock_folder(folder: PathLike) -> Iterator[None]:
    """A reentrant lock across threads and processes. It is released if its holder is killed."""
    from filelock import FileLock, Timeout

    place = as_path(folder).resolve()
    if not place.is_dir():
        raise CrumpleError(f"There is no folder {folder}.")
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(place / LOCK_NAME, timeout=_LOCK_TIMEOUT_S, is_singleton=True))
        except Timeout:
            raise CrumpleError(f"Another command is still editing {folder}. Try again later.") from None
        except OSError as error:
            raise CrumpleError(f"Cannot write in {folder}: {error.strerror}.") from None
        yield


@contextmanager
def edit_file(path: PathLike, check: Callable[[Any], object] | None = None) -> Iterator[JsonDocument]:
    """Write the document back if the block changes it and succeeds. `check` gets the data, and may raise."""
    file = as_path(path)
    with lock_folder(file.resolve().parent):
        stored = read_file(file, MAX_BYTES)
        before = decode(stored, file)
        document = JsonDocument(before, file)
        yield document
        if document.text == before:
            return
        data = parse_json(document.text, file)
        if check is not None:
            check(data)
        encoded = _encode_like(document.text, before, stored)
        if len(encoded) > MAX_BYTES:
            raise CrumpleError(f"{file} would be larger than the limit of {MAX_BYTES // 2**20} MB.")
        # A text editor takes no lock.
        if read_file(file, MAX_BYTES) != stored:
            raise CrumpleError(f"{file} was saved by another program during this edit. Try again.")
        write_atomic(file, encoded)


def _encode_like(text: str, before: str, stored: bytes) -> bytes:
    """`text` in the encoding, and with the BOM, that turned `before` into `stored`."""
    for codec in _CODECS:
        for mark in ("", "\ufeff"):
            if (mark + before).encode(codec) == stored:
                return (mark + text).encode(codec)
    return text.encode()
