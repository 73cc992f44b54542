"""The loading screen and the main loop."""

import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import closing

from crumple.frontends.native.rotations import FORWARD, UP
from crumple.frontends.native.window.camera import clear_fraction
from crumple.frontends.native.window.canvas import ACCENT, DIM, Canvas
from crumple.frontends.native.window.display import Window
from crumple.frontends.native.window.player import DesktopPlayer
from crumple.frontends.server.background import in_background
from crumple.frontends.server.live import LiveGame

_LOADING_FRAME_S = 0.1
_MIN_FRAME_S = 1 / 250
"""Caps the frame rate where there is no vsync, as in a minimised window."""


def wait_for_game(window: Window, open_game: Callable[[], LiveGame]) -> LiveGame | None:
    """Keeps the window responsive while the game compiles. None if it is closed first."""

    def load() -> LiveGame:
        game = open_game()
        clear_fraction(game.world, UP, FORWARD)  # Compiles the camera's raycast kernel too.
        return game

    loading, canvas = in_background(load), Canvas(window.base.render2d, 0)
    while not wait([loading], _LOADING_FRAME_S).done:
        canvas.begin(window.base.get_size())
        canvas.text(canvas.width / 2, canvas.height / 2 - 24, "CRUMPLE", 84, ACCENT, "centre")
        canvas.text(canvas.width / 2, canvas.height / 2 + 40, "Starting the engines", 22, DIM, "centre")
        canvas.end()
        if not window.render():
            return None
    canvas.root.remove_node()
    return loading.result()


def play(window: Window, game: LiveGame, stopped: Callable[[], bool]) -> None:
    """Runs until the player quits, the window is closed, or `stopped()`."""
    with closing(DesktopPlayer(window.base, game)) as player:
        before = time.perf_counter()
        while not (player.quit_requested or stopped()):
            time.sleep(max(0, before + _MIN_FRAME_S - time.perf_counter()))
            now = time.perf_counter()
            player.update(now - before)
            before = now
            if not window.render():
                return
