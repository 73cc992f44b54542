"""The replay file: a save's header line, the index's length in four bytes, the index, then the chunks.

The index and each chunk are deflated JSON. A chunk is a run of journal entries, a scene, or a reel of frames.
"""

import platform
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import version
from itertools import accumulate
from typing import Annotated, Any

from pydantic import Field

from crumple import __version__
from crumple.core import saves
from crumple.core.errors import CrumpleError, quote
from crumple.core.files import PathLike, read_whole, write_whole
from crumple.core.journal import Entry
from crumple.core.record import Record
from crumple.core.schema import adapter
from crumple.kits.world.level import model_name, unpack
from crumple.present import Frame, Scene, merged

FAMILY, VERSION = "crumple.replay", 1
MOST_BYTES = 512 * 2**20
_LENGTH_BYTES = 4


class Reel(Record):
    """A key frame and those that follow it, all in one scene. `scene` and `frames` are chunks' numbers."""

    tick: int
    scene: int
    frames: int


class Index(Record):
    name: str
    hz: Annotated[int, Field(gt=0)]
    span: tuple[int, int]
    build: dict[str, str]
    journal: list[int]
    reels: Annotated[list[Reel], Field(min_length=1)]
    sizes: list[int]
    """Of each chunk, in bytes."""


def this_build() -> dict[str, str]:
    """What must be the same for a simulation to be the same to the last bit."""
    return {
        "platform": f"{platform.system()} {platform.machine()}",
        "crumple": __version__,
        "python": ".".join(platform.python_version_tuple()[:2]),
        **{library: version(library) for library in ("numpy", "numba", "rapier3d")},
    }


def as_data(record: Record) -> Any:
    return adapter(type(record)).dump_python(record, mode="json", by_alias=True, exclude_defaults=True)


def write_replay(path: PathLike, index: Index, chunks: list[bytes]) -> None:
    write_whole(path, packed(as_data(index), chunks))


def packed(index: Any, chunks: list[bytes]) -> bytes:
    head = saves.deflate(index)
    body = b"".join([len(head).to_bytes(_LENGTH_BYTES), head, *chunks])
    return saves.with_header(f"{FAMILY}/{VERSION}", body)


class Replay:
    """An open replay. Its scenes and frames need no simulation and no kits."""

    def __init__(self, path: PathLike) -> None:
        self.path = path
        self._body = saves.checked_body(read_whole(path, MOST_BYTES), FAMILY, VERSION, path)
        start = _LENGTH_BYTES + int.from_bytes(self._body[:_LENGTH_BYTES])
        with self.reading():
            data = saves.inflate(self._body[_LENGTH_BYTES:start], path)
            self.index: Index = adapter(Index).validate_python(data)
        self._offsets = list(accumulate(self.index.sizes, initial=start))
        self._scene: tuple[int, Scene] | None = None
        self._reel: tuple[int, list[Frame]] | None = None

    @property
    def hz(self) -> int:
        return self.index.hz

    @property
    def span(self) -> tuple[int, int]:
        """The first and the last tick of its timeline, which runs on through resets and rewinds."""
        return self.index.span

    def scene(self, tick: int) -> Scene:
        """The same object for as long as the scene stays the same."""
        number = self.index.reels[self._reel_at(tick)].scene
        if self._scene is None or self._scene[0] != number:
            with self.reading():
                self._scene = number, adapter(Scene).validate_python(self._chunk(number))
        return self._scene[1]

    def key_frame(self, tick: int) -> Frame:
        """The whole of the last frame at or before a tick, without effects."""
        whole, *rest = self._frames(self._reel_at(tick))
        for frame in rest:
            if frame.tick <= tick:
                whole = merged(whole, frame)
        return replace(whole, effects=[], jumped=[])

    def frames(self, after: int = -1, until: int | None = None) -> Iterator[Frame]:
        """The frames later than one tick and no later than another, as they were recorded."""
        last = self.span[1] if until is None else until
        for reel in range(self._reel_at(after + 1), self._reel_at(last) + 1):
            yield from (frame for frame in self._frames(reel) if after < frame.tick <= last)

    def entries(self) -> Iterator[Entry]:
        for number in self.index.journal:
            yield from self._chunk(number)

    def level_model(self, name: str) -> bytes | None:
        """The GLB that a scene names. It is in the state that the journal began with, or later restored."""
        with self.reading():
            for state in (part for entry in self.entries() for part in entry if isinstance(part, dict)):
                for level in state.get("collections", {}).get("levels", ()):
                    if model_name(level.get("model", "")) == name:
                        return unpack(level["model"])
        return None

    @contextmanager
    def reading(self) -> Iterator[None]:
        """Contents of the wrong shape get a plain error."""
        try:
            yield
        except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
            raise CrumpleError(
                f"{self.path} is damaged: its contents are not those of a replay ({quote(error)})."
            ) from None

    def _reel_at(self, tick: int) -> int:
        return max(0, bisect_right(self.index.reels, tick, key=lambda reel: reel.tick) - 1)

    def _frames(self, reel: int) -> list[Frame]:
        if self._reel is None or self._reel[0] != reel:
            with self.reading():
                first, *rest = map(adapter(Frame).validate_python, self._chunk(self.index.reels[reel].frames))
            self._reel = reel, [first, *rest]
        return self._reel[1]

    def _chunk(self, number: int) -> Any:
        return saves.inflate(self._body[self._offsets[number] : self._offsets[number + 1]], self.path)


def moving(frame: Frame) -> list[str]:
    """All that has a pose in a frame."""
    return [vehicle.id for vehicle in frame.vehicles] + [prop.id for prop in frame.props]
