"""Opens the window, or raises an error that gives the reason."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from direct.showbase.ShowBase import ShowBase
from panda3d.core import AntialiasAttrib, GraphicsPipeSelection, load_prc_file_data, unload_prc_file

from crumple.core.errors import CrumpleError

_SETTINGS = """
window-title Crumple
win-size {width} {height}
framebuffer-multisample true
multisamples 4
depth-bits 24
background-color 0.06 0.07 0.09
textures-power-2 none
model-cache-dir
print-pipe-types false
notify-level-device fatal
notify-level-audio fatal
notify-level-text error
notify-level-x11display error
"""
_BROWSER_HINT = "Leave out --native to play in a browser."


class Window:
    def __init__(self, base: Any) -> None:
        self.base, self._is_open = base, True
        base.disable_mouse()
        if "llvmpipe" not in base.win.get_gsg().driver_renderer:
            base.render.set_antialias(AntialiasAttrib.M_multisample)
        # By default Panda3D exits the process, before a recording could be finished.
        base.win.set_close_request_event("window-closing")
        base.accept("window-closing", self._close)
        base.userExit = self._close

    def render(self) -> bool:
        """Processes the window's events and draws. Returns False once it has been closed."""
        # The task manager's own `step` would take over Ctrl-C.
        self.base.task_mgr.mgr.poll()
        return self._is_open

    def _close(self) -> None:
        self._is_open = False


@contextmanager
def open_window(size: tuple[int, int]) -> Iterator[Window]:
    page = load_prc_file_data("crumple", _SETTINGS.format(width=size[0], height=size[1]))
    with _suppress_stderr():
        base = ShowBase(windowType="none")
    try:
        with _suppress_stderr():
            _open(base)
        yield Window(base)
    finally:
        base.destroy()
        unload_prc_file(page)


def _open(base: Any) -> None:
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        raise CrumpleError(f"There is no display to open a window on: DISPLAY is not set. {_BROWSER_HINT}")
    base.pipe = GraphicsPipeSelection.get_global_ptr().make_module_pipe("pandagl")
    if base.pipe is not None and not base.pipe.is_valid():
        raise CrumpleError(f"Cannot open the display {os.environ.get('DISPLAY', '')!r}. {_BROWSER_HINT}")
    base.windowType = "onscreen"
    if base.pipe is None or not base.open_main_window() or not base.win.get_gsg().supports_glsl:
        raise CrumpleError(f"Cannot open a window with OpenGL. Install a graphics driver. {_BROWSER_HINT}")


@contextmanager
def _suppress_stderr() -> Iterator[None]:
    """Drivers write straight to stderr about each sound card and visual that they try."""
    sys.stderr.flush()
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as devnull:
            os.dup2(devnull.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
