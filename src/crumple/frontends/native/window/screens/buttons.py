"""Immediate-mode buttons, operated by the mouse, the arrow keys or a gamepad."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from crumple.frontends.native.window.canvas import (
    ACCENT,
    DARK,
    DIALOG_BACKGROUND,
    FAINT,
    WHITE,
    Canvas,
    Point,
    ellipsize,
    parse_colour,
)

Box = tuple[float, float, float, float]
Item = TypeVar("Item")

_DIRECTIONS = {
    (0, -1): ("ArrowUp", "button12", "axis1-"),
    (0, 1): ("ArrowDown", "button13", "axis1+"),
    (-1, 0): ("ArrowLeft", "button14", "axis0-"),
    (1, 0): ("ArrowRight", "button15", "axis0+"),
}
_PAGER = "page "
_CONFIRM = ("Enter", "button0")
_SIDEWAYS_COST = 2.5
"""The weight of sideways distance, relative to forward distance, when moving the focus."""
_DISABLED = parse_colour("#6b7280")


@dataclass
class _Button:
    box: Box
    action: Callable[[], object] | None

    @property
    def middle(self) -> Point:
        return self.box[0] + self.box[2] / 2, self.box[1] + self.box[3] / 2


class Buttons:
    def __init__(self, canvas: Canvas) -> None:
        self.canvas = canvas
        self.focus: str | None = None
        self._buttons: dict[str, _Button] = {}
        self._pages: dict[str, int] = {}
        self._pointer: Point | None = None
        self._listed: dict[str, list[str]] = {}
        self._listed_before: dict[str, list[str]] = {}

    def begin(self, pointer: Point | None) -> None:
        """`pointer` is as `Devices` gives it."""
        if self.focus not in self._buttons:
            self.focus = next((key for key in self._buttons if not key.startswith(_PAGER)), None)
        if pointer != self._pointer:
            self._pointer = pointer
            self.focus = self._hit_test(pointer) or self.focus
        self._buttons = {}
        self._listed_before, self._listed = self._listed, {}

    def dialog(self, width: float, height: float) -> Point:
        """Dims the game, and draws a centred dialog box. Returns its top left corner."""
        canvas = self.canvas
        x, y = (canvas.width - width) / 2, (canvas.height - height) / 2
        canvas.box(0, 0, canvas.width, canvas.height, (0, 0, 0, 0.4))
        canvas.box(x, y, width, height, DIALOG_BACKGROUND, 16)
        return x, y

    def area(self, key: str, box: Box, action: Callable[[], object] | None) -> bool:
        """A button that its caller draws. Returns whether it has the focus."""
        self._buttons[key] = _Button(box, action)
        if self.focus is None and not key.startswith(_PAGER):
            self.focus = key
        return self.focus == key

    def button(
        self, key: str, box: Box, label: str, action: Callable[[], object] | None, size: float = 17
    ) -> None:
        """Without `action` it is greyed out."""
        focused = self.area(key, box, action)
        self.canvas.box(*box, (ACCENT if action else parse_colour("#ffffff", 0.25)) if focused else FAINT, 7)
        colour = (WHITE if focused else _DISABLED) if action is None else DARK if focused else WHITE
        self.canvas.text(
            *self._buttons[key].middle, ellipsize(label, size, box[2] - 6), size, colour, "centre"
        )

    def stable_names(self, key: str, names: Iterable[str]) -> list[str]:
        """Every name that a list has had since it came on screen, so that no row moves under the pointer."""
        self._listed[key] = list(dict.fromkeys([*self._listed_before.get(key, ()), *names]))
        return self._listed[key]

    def page(
        self, key: str, items: Sequence[Item], per_page: int, right: float, top: float
    ) -> Sequence[Item]:
        """The items to draw now. If there are more, a button in the corner turns the page."""
        pages = max(1, -(-len(items) // per_page))
        page = self._pages.get(key, 0) % pages
        if pages > 1:
            turn = partial(self._pages.__setitem__, key, page + 1)
            self.button(_PAGER + key, (right - 96, top, 96, 24), f"More  {page + 1}/{pages}", turn, 14)
        return items[page * per_page : (page + 1) * per_page]

    def press(self, source: str, pointer: Point | None) -> bool:
        """Returns whether the buttons consumed the press."""
        if source == "mouse1":
            if (key := self._hit_test(pointer)) is None:
                return False
            self.focus = key
        if (button := self._buttons.get(self.focus or "")) is None:
            return False
        if source == "mouse1" or source in _CONFIRM:
            if button.action:
                button.action()
            return True
        for direction, sources in _DIRECTIONS.items():
            if source in sources:
                self._move_focus(button.middle, direction)
                return True
        return False

    def _move_focus(self, start: Point, direction: Point) -> None:
        costs = {}
        for key, button in self._buttons.items():
            x, y = button.middle[0] - start[0], button.middle[1] - start[1]
            if (onward := x * direction[0] + y * direction[1]) > 1:
                costs[key] = onward + _SIDEWAYS_COST * abs(x * direction[1] - y * direction[0])
        self.focus = min(costs, key=costs.__getitem__, default=self.focus)

    def _hit_test(self, pointer: Point | None) -> str | None:
        if pointer is None:
            return None
        x, y = pointer[0] * self.canvas.width, pointer[1] * self.canvas.height
        for key, button in self._buttons.items():
            left, top, width, height = button.box
            if 0 <= x - left <= width and 0 <= y - top <= height:
                return key
        return None
