"""Simulate a replay again, and compare every tick with the recording."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from crumple.core.catalogue import Catalogue
from crumple.core.errors import CrumpleError
from crumple.core.files import PathLike
from crumple.core.kit import Kit
from crumple.core.playback import Difference, Playback
from crumple.core.record import Record
from crumple.frontends.replay.file import Replay
from crumple.frontends.replay.index import this_build
from crumple.kits import BUILT_IN

ANOTHER_BUILD = "another build made this replay"
"""The reason for any difference in such a replay, since it says nothing about the game."""


class VerifyResult(Record):
    same: bool
    ticks: int
    """How many were simulated."""
    difference: Difference | None
    """The first one."""
    notes: list[str]
    """Reasons why a difference is to be expected."""


def verify(
    source: PathLike | Replay,
    *,
    kits: Iterable[type[Kit]] = (),
    on_progress: Callable[[float], object] | None = None,
) -> VerifyResult:
    """`kits` supplies the classes of your own kits. `on_progress` receives the fraction done, from 0 to 1."""
    replay, catalogue = source if isinstance(source, Replay) else Replay(source), Catalogue(BUILT_IN, kits)
    first, last = replay.span

    def report(tick: int) -> None:
        if on_progress and tick % replay.hz == 0:
            on_progress((tick - first) / max(1, last - first))

    notes = _build_notes(replay.index.about.build)
    with replay.reading():
        try:
            playback = Playback(replay.entries(), catalogue)
            difference = playback.run(report)
        except CrumpleError as error:
            advice = " ".join([str(error).replace("load(path,", "verify(path,"), *notes])
            raise CrumpleError(f"{replay.path} cannot be verified here, only watched. {advice}") from None
    if on_progress and difference is None:
        on_progress(1.0)
    if difference is not None and notes:
        difference = replace(difference, reason=ANOTHER_BUILD)
    if difference is not None:
        kinds = dict.fromkeys(playback.decoder.unrecorded)
        notes += [f"A call was given a {kind}, which a replay cannot hold." for kind in kinds]
    return VerifyResult(
        same=difference is None, ticks=playback.tick - first, difference=difference, notes=notes
    )


def _build_notes(recorded: dict[str, str]) -> list[str]:
    changes = [
        f"{part} {recorded.get(part, 'unknown')} then, {here} now"
        for part, here in this_build().items()
        if recorded.get(part) != here
    ]
    if not changes:
        return []
    return [
        f"It was recorded on another platform or build ({'; '.join(changes)}). "
        "Only the same one is sure to simulate it exactly, but any can show it."
    ]
