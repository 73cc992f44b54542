"""The same commands by keyboard, gamepad or touch."""

import time

GAMEPAD = """
window.pad = {
  connected: true, mapping: "standard", axes: [0, 0, 0, 0],
  buttons: Array.from({ length: 17 }, () => ({ value: 0, pressed: false })),
};
window.polls = 0;
navigator.getGamepads = () => (window.polls++, [window.pad]);
"""
A, B, RB, UP, DOWN = 0, 1, 5, 12, 13


class Keyboard:
    def __init__(self, visit, link):
        self.tab = visit(link).playing()

    def use(self, until):
        self.tab.keys.press("e")
        until()

    def switch(self):
        self.tab.keys.press("f")

    def recover(self):
        self.tab.keys.press("Backspace")


class Gamepad:
    def __init__(self, visit, link):
        self.tab = visit(link, script=GAMEPAD).playing()

    def press(self, *buttons):
        for button in buttons:
            self._set(button, 1)
            self._set(button, 0)

    def use(self, until):
        self._set(RB, 1)
        until()
        self._set(RB, 0)

    def switch(self):
        self.press(B)

    def recover(self):
        self.press(UP)

    def _set(self, button, value):
        polls = self.tab.read(f"(pad.buttons[{button}].value = {value}, polls)")
        self.tab.until(f"polls > {polls}")


class Touch:
    def __init__(self, visit, link):
        self.tab = visit(link, has_touch=True, is_mobile=True).playing()
        self._screen = self.tab.page.context.new_cdp_session(self.tab.page)

    def double_tap(self, spot, between=lambda: None):
        """The page sees the taps 0.15 s apart, however loaded the machine is."""
        start = time.time()
        for step, points in enumerate([[spot], [], [spot], []]):
            self._touch(points, start + 0.075 * step)
            if step == 0:
                between()

    def use(self, until):
        self._touch([middle(self.tab.find(".touch-pedal.use"))], time.time())
        until()
        self._touch([], time.time())

    def _touch(self, points, at):
        kind = "touchStart" if points else "touchEnd"
        self._screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points, "timestamp": at})

    def switch(self):
        self._choose("Nearest")

    def recover(self):
        self._choose("Repair and return")

    def _choose(self, name):
        for one in ("Menu", name):
            self.tab.page.get_by_role("button", name=one, exact=True).tap()


def middle(target):
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


HANDS = [Keyboard, Gamepad, Touch]
