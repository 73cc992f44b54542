"""`Worlds`: many worlds that are stepped in one call."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self, overload

import numpy as np

from crumple.core import checks
from crumple.core.batch import MAX_WORLDS, Batch, Errors, deferred_interrupt, raise_errors, thread_count
from crumple.core.engine import MAX_TICKS_PER_CALL
from crumple.core.errors import CrumpleError, quote
from crumple.core.files import PathLike
from crumple.core.garbage import collector_paused
from crumple.core.state import MAX_SEED
from crumple.world import World, engine_of, sibling_of


class Worlds(Sequence[World]):
    """Each is an ordinary `World`, and has the digest that it would have alone."""

    def __init__(self, worlds: Iterable[World], *, threads: int | None = None) -> None:
        """`threads` is the most that a step uses. None is one for each core."""
        self._worlds = list(worlds) if isinstance(worlds, Iterable) else []
        if not self._worlds or not all(isinstance(world, World) for world in self._worlds):
            raise CrumpleError(
                f"Worlds takes a list of worlds (got {quote(worlds)}). See also Worlds.from_project()."
            )
        if len(set(self._worlds)) < len(self._worlds):
            raise CrumpleError("A world is in the list twice. Use clone() for a copy.")
        self._batch = Batch([engine_of(world) for world in self._worlds], thread_count(threads))

    @classmethod
    def from_project(
        cls, project: PathLike, count: int, *, seed: int = 0, threads: int | None = None, **options: Any
    ) -> Self:
        """World i has the seed `seed + i`. The options, such as `config`, are `World.from_project`'s."""
        count, threads = checks.whole(count, "count", 1, MAX_WORLDS), thread_count(threads)
        seed = checks.whole(seed, "seed", 0, MAX_SEED - count + 1)
        first = World.from_project(project, seed=seed, **options)
        with collector_paused():
            others = [sibling_of(first, seed + index) for index in range(1, count)]
        return cls([first, *others], threads=threads)

    def __repr__(self) -> str:
        return f"<Worlds: {len(self)}, on up to {self.threads} threads>"

    def __len__(self) -> int:
        return len(self._worlds)

    def __iter__(self) -> Iterator[World]:
        return iter(self._worlds)

    @overload
    def __getitem__(self, index: int) -> World: ...
    @overload
    def __getitem__(self, index: slice) -> list[World]: ...
    def __getitem__(self, index: int | slice) -> World | list[World]:
        return self._worlds[index]

    @property
    def threads(self) -> int:
        return self._batch.threads

    def step(self, ticks: int = 1) -> None:
        """A world that raises stops there. The others finish, and then a `WorldError` names it."""
        left, failed = checks.whole(ticks, "ticks"), np.zeros(len(self), bool)
        errors: Errors = {}
        while left and not failed.all() and all(isinstance(error, Exception) for error in errors.values()):
            count = min(left, MAX_TICKS_PER_CALL)
            with deferred_interrupt():
                errors |= self._batch.step(count, failed)
            failed[list(errors)], left = True, left - count
        raise_errors(errors)
