"""The menu: other games, other vehicles, and the keys. The game is paused while it is open."""

from collections.abc import Callable
from functools import partial

from crumple.frontends.native.window.bindings import Role, key_name
from crumple.frontends.native.window.canvas import ACCENT, DARK, DIM, FAINT, WHITE, ellipsize
from crumple.frontends.native.window.client import LocalClient
from crumple.frontends.native.window.formatting import humanize
from crumple.frontends.native.window.hud.hints import KeyHint, draw_key, keys_for
from crumple.frontends.native.window.screens.buttons import Buttons
from crumple.frontends.wire.messages import ClientMessage, Pause, Restart, Switch

_WIDTH, _HEIGHT = 1020, 620
_COMMANDS: list[KeyHint] = [("Camera", ["camera"]), ("Pause", ["pause"]), ("Mute", ["mute"])]


class Menu:
    def __init__(self, client: LocalClient, on_quit: Callable[[], object]) -> None:
        self._client, self._on_quit = client, on_quit
        self.shown = False
        self._was_paused = False

    def toggle(self) -> None:
        self.shown = not self.shown
        if self.shown:
            self._was_paused = self._client.game.paused
        self._client.send(Pause(type="pause", paused=self.shown or self._was_paused))

    def _resume(self) -> None:
        self._was_paused = False
        self.toggle()

    def _choose(self, message: ClientMessage) -> None:
        self._resume()
        self._client.send(message)

    def draw(self, buttons: Buttons, subject: str, role: Role) -> None:
        canvas, client = buttons.canvas, self._client
        x, y = buttons.dialog(_WIDTH, _HEIGHT)
        canvas.text(x + 32, y + 50, "CRUMPLE", 46, ACCENT)
        canvas.text(x + 32, y + 88, ellipsize(client.scene.name, 18, 200), 18, DIM)
        again = partial(self._choose, Restart(type="restart"))
        choices: dict[str, Callable[[], object]] = {
            "Resume": self._resume,
            "Restart": again,
            "Quit": self._on_quit,
        }
        for row, (label, action) in enumerate(choices.items()):
            buttons.button(label, (x + 32, y + 120 + 52 * row, 200, 44), label, action, 20)
        if client.roaming:
            canvas.text(x + 32, y + 304, "CHANGE VEHICLE", 14, DIM)
            for row, kind in enumerate(buttons.page("types", client.status.types, 7, x + 232, y + 578)):
                change = partial(self._choose, Switch(type="switch", to=kind))
                buttons.button(f"type {kind}", (x + 32, y + 322 + 36 * row, 200, 31), humanize(kind), change)
        self._draw_games(buttons, x + 264, y)
        canvas.text(x + 756, y + 42, "KEYS", 14, DIM)
        keys = keys_for(client, subject, role) + _COMMANDS
        keys += [("Look back", ["lookBack"])] * (role != "walk") + [("Repair", ["recover"])] * client.roaming
        for row, (label, controls) in enumerate(keys):
            left, middle = x + 756, y + 78 + 34 * row
            for control in controls:
                left = draw_key(canvas, left, middle, key_name(role, control), 16)
            canvas.text(left + 6, middle, ellipsize(label, 16, round(x + _WIDTH - 20 - left)))

    def _draw_games(self, buttons: Buttons, x: float, y: float) -> None:
        canvas = buttons.canvas
        canvas.text(x, y + 42, "PLAY", 14, DIM)
        for row, game in enumerate(buttons.page("games", self._client.game.templates(), 6, x + 460, y + 28)):
            box = (x, y + 62 + 90 * row, 460, 82)
            start = partial(self._choose, Restart(type="restart", template=game.id))
            focused = buttons.area(f"game {game.id}", box, start)
            canvas.box(*box, ACCENT if focused else FAINT, 9)
            canvas.text(x + 16, box[1] + 21, ellipsize(game.name, 22, 428), 22, DARK if focused else WHITE)
            about = ellipsize(game.description, 15, 780)
            canvas.text(x + 16, box[1] + 46, about, 15, DARK if focused else DIM, wrap=428)
