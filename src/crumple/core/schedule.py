"""The phases of a tick, the systems that run in them, and the compiled loop that runs those."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import IntEnum
from time import perf_counter
from typing import Any

from crumple.core.binding import Call, invoke
from crumple.core.jit import helper
from crumple.core.pool import Pool
from crumple.core.state import Clock
from crumple.core.tables import Group, new_row


class Phase(IntEnum):
    INTEND = 0
    """Players, bots, tasks and reactions submit commands."""
    ARBITRATE = 1
    """One source's command is picked."""
    EXECUTE = 2
    """Each vehicle type turns command and capability into forces."""
    PHYSICS = 3
    """Bodies move and contacts are recorded. No gameplay is called."""
    DAMAGE = 4
    """Hits are admitted, priced and routed."""
    ASSESS = 5
    """What each vehicle can do is derived."""
    RULES = 6
    """Matches, pads, zones and crews."""
    PUBLISH = 7
    """Listeners hear the tick's events, and queued removals happen."""


@dataclass(frozen=True)
class System:
    phase: Phase
    kit: str
    name: str
    kernel: Call | None
    then: Callable[[], object] | None
    """Python, which runs if there is no kernel or the kernel returned true."""

    @property
    def label(self) -> str:
        return f"{self.phase.name.lower()}: {self.kit} {self.name}".rstrip()


class Step(Group):
    kernel: int
    has_python: bool


class Progress(Group):
    next_step: int
    ticks_left: int
    """Those that have not begun."""


@helper
def advance(ticks: int, steps: Pool[Step], progress: Progress, clock: Clock) -> int:
    """Begin some ticks, or with 0 go on. Returns n when step n - 1 needs Python, and 0 when they are done."""
    if ticks:
        progress.next_step, progress.ticks_left = len(steps), ticks
    while True:
        if progress.next_step == len(steps):
            if progress.ticks_left == 0:
                return 0
            progress.next_step, progress.ticks_left, clock.tick = 0, progress.ticks_left - 1, clock.tick + 1
        step = steps[progress.next_step]
        progress.next_step += 1
        if step.kernel == 0 or (invoke(step.kernel, 0) != 0 and step.has_python):
            return progress.next_step


class Schedule:
    def __init__(self, clock: Clock) -> None:
        self.systems: list[System] = []
        self.python: list[Any] = []
        """The `then` of each system, at the number that `advance` returns for it."""
        self._clock, self._steps, self.progress = clock, Pool(Step), new_row(Progress)
        self.advance = Call(advance, self._steps, self.progress, clock)
        self.seconds: dict[str, float] | None = None
        """Time spent in each system, while someone is measuring."""

    def arrange(self, systems: Iterable[System]) -> None:
        """`systems` come in kit order, which each phase keeps."""
        self.systems = sorted(systems, key=lambda system: system.phase)
        self.python[:] = [None, *(system.then for system in self.systems)]
        self._steps.clear()
        for system in self.systems:
            step = self._steps.add()
            step.kernel, step.has_python = (
                system.kernel.handle if system.kernel else 0,
                system.then is not None,
            )

    def stop(self) -> None:
        """Finish the tick that is running, and begin no other."""
        self.progress.ticks_left = 0

    def run(self, ticks: int) -> None:
        if self.seconds is not None:
            self.progress.ticks_left = ticks
            self._run_timed(self.seconds)
            return
        advance, python = self.advance, self.python
        step = advance(ticks)
        while step:
            python[step]()
            step = advance()

    def _run_timed(self, seconds: dict[str, float]) -> None:
        while self.progress.ticks_left:
            self.progress.ticks_left -= 1
            self._clock.tick += 1
            for system in self.systems:
                started = perf_counter()
                if (system.kernel is None or system.kernel()) and system.then:
                    system.then()
                seconds[system.label] = seconds.get(system.label, 0.0) + perf_counter() - started
