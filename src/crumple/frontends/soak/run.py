"""The soak loop: four random actions a second, invariant checks every 2 s, and a save every minute."""

import tempfile
import traceback
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

from crumple.core.errors import Refused
from crumple.core.jit import on_compile
from crumple.core.record import Record
from crumple.frontends.match import scorer
from crumple.frontends.soak import memory
from crumple.frontends.soak.mischief import Mischief
from crumple.frontends.soak.watch import Finding, Watch
from crumple.present import Presenter
from crumple.world import World

SOAK_KITS = ("vehicle.components", "vehicle.tasks", "vehicle.recovery", "world.streaming")
"""Kits that the random actions need. They are installed if missing."""
_BEATS_PER_S, _BEATS_PER_LOOK, _BEATS_PER_SAVE, _BEATS_PER_REWIND = 4, 8, 240, 1000
_SETTLING_SHARE = 0.25
"""Memory is compared from this fraction of the run, once caches have filled."""
_MOST_FINDINGS = 20


class SoakResult(Record):
    project: str
    seed: int
    seconds: float
    """Game time completed."""
    counts: dict[str, int]
    """Of each action, and of refusals, matches, saves and rewinds."""
    settled_memory: memory.Memory
    last_memory: memory.Memory
    findings: list[Finding]


def soak_world(
    world: World, seconds: float, on_progress: Callable[[float], object] | None = None
) -> SoakResult:
    """The world's seed decides the actions, so a finding reproduces at the same second."""
    for kit in SOAK_KITS:
        if kit not in world.kits():
            world.install(kit)
    with tempfile.TemporaryDirectory() as folder, Presenter(world) as presenter:
        return _Soak(world, presenter, Path(folder) / "soak.crumple").run(seconds, on_progress)


class _Soak:
    def __init__(self, world: World, presenter: Presenter, save: Path) -> None:
        self._world, self._presenter, self._save = world, presenter, save
        self._random = Random(world.seed)
        self._mischief, self._watch = Mischief(world, self._random), Watch(world)
        self._counts: Counter[str] = Counter()
        self._findings: list[Finding] = []
        self._beat, self._mark = 0, world.snapshot()

    def run(self, seconds: float, on_progress: Callable[[float], object] | None) -> SoakResult:
        seed, beats, compiled = self._world.seed, max(1, round(seconds * _BEATS_PER_S)), list[str]()
        settled = memory.measure()
        with on_compile(compiled.append):
            while self._beat < beats and len(self._findings) < _MOST_FINDINGS:
                self._beat += 1
                try:
                    self._play_beat()
                except Exception:
                    self._find("exception", traceback.format_exc())
                    break
                # The compiler keeps what it loads, which is no leak.
                if compiled or self._beat == round(_SETTLING_SHARE * beats):
                    settled = memory.measure()
                    compiled.clear()
                if on_progress and self._beat % _BEATS_PER_LOOK == 0:
                    on_progress(self._beat / beats)
        last = memory.measure()
        if self._beat * _SETTLING_SHARE >= _BEATS_PER_SAVE and (grown := memory.growth(settled, last)):
            self._find("memory", grown)
        return SoakResult(
            project=self._world.about.get("name", ""),
            seed=seed,
            seconds=self._beat / _BEATS_PER_S,
            counts=dict(sorted(self._counts.items())),
            settled_memory=settled,
            last_memory=last,
            findings=self._findings,
        )

    def _play_beat(self) -> None:
        world, beat = self._world, self._beat
        if picked := self._mischief.pick():
            act, vehicle = picked
            self._counts[act.__name__] += 1
            try:
                act(vehicle)
            except Refused:
                self._counts["refusals"] += 1
        ticks = beat * world.hz // _BEATS_PER_S - (beat - 1) * world.hz // _BEATS_PER_S
        if beat % _BEATS_PER_SAVE == 0:
            self._step_beside_a_save(ticks)
        else:
            world.step(ticks)
        self._presenter.frame()
        if beat % _BEATS_PER_LOOK == 0:
            for kind, detail in self._watch.look(_BEATS_PER_LOOK / _BEATS_PER_S):
                self._find(kind, detail)
        if scorer(world).finished():
            self._start_over("matches", lambda: world.reset(self._random.randrange(2**31)))
        elif beat % _BEATS_PER_REWIND == 0:
            self._start_over("rewinds", lambda: world.restore(self._mark))

    def _step_beside_a_save(self, ticks: int) -> None:
        self._counts["saves"] += 1
        self._mark = self._world.snapshot()
        self._world.save(self._save)
        twin = World.load(self._save, kits=self._mark.kits)
        for world in (self._world, twin):
            world.step(ticks)
        if twin.digest() != self._world.digest():
            self._find("diverged", "a world that was saved and loaded did not go on as the first did")

    def _start_over(self, count: str, how: Callable[[], None]) -> None:
        self._counts[count] += 1
        how()
        self._watch.start_over()

    def _find(self, kind: str, detail: str) -> None:
        self._findings.append(Finding(kind=kind, seconds=self._beat / _BEATS_PER_S, detail=detail))
