"""`Reporter`: watches a world, and then writes its report."""

from contextlib import ExitStack
from typing import Self

from crumple.core.errors import CrumpleError, quote
from crumple.core.files import PathLike
from crumple.core.outputs import Output
from crumple.frontends.common.match import scorer
from crumple.frontends.report.log import IncidentLog
from crumple.frontends.report.page import REPORT, page
from crumple.world import World, engine_of


class Reporter:
    """Watches from now until it is closed, and then writes the page. Use it in a `with` block."""

    def __init__(self, world: World, path: PathLike, *, force: bool = False) -> None:
        """It replaces only an earlier report, unless `force` is given."""
        if not isinstance(world, World):
            raise CrumpleError(f"Reporter takes a world and then a path (got {quote(world)}).")
        self._world, self._output = world, Output(path, REPORT, force=force)
        self._log, self._score = IncidentLog(world), scorer(world)
        self._listening = ExitStack()
        self._listening.enter_context(self._score.watching())
        self._listening.callback(world.on("*", self._log.on_event))
        self._closed = False
        self._unwritten: bytes | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *error: object) -> None:
        if kind is None or issubclass(kind, Exception):
            self.close()
        else:  # an interrupt may have cut a tick short
            self._stop()

    def close(self) -> None:
        """Stop, and write the file. If that fails, closing again tries again."""
        if not self._closed:
            engine_of(self._world).calls.require_idle("close a reporter")
            self._stop()
            self._log.finish()
            title = str(self._world.about.get("name") or "World")
            text = page(title, self._world.seed, self._log, self._score.standings(), self._score.winner())
            self._unwritten = text.encode(errors="replace")
        if self._unwritten is not None:
            self._output.write(self._unwritten)
            self._unwritten = None

    def _stop(self) -> None:
        self._closed = True
        self._listening.close()
