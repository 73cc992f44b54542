"""Maps device input to the world's named actions."""

import math

from crumple.frontends.native.window.bindings import BY_ROLE, Role
from crumple.frontends.native.window.devices import PRESS_THRESHOLD, Devices
from crumple.frontends.native.window.director import LookAngles
from crumple.frontends.wire.messages import ActionInfo

_HEADING = "character.heading"
_TURN_RAD_PER_S = (2.6, 1.4)
_DRAG_RAD_PER_HEIGHT = 4.3
_MOUSE_DEAD_ZONE, _MOUSE_FULL = 0.015, 0.3
"""Pointer distances from the centre, as fractions of the window's height."""
_AIMING = ("vehicle.steer+", "vehicle.steer-", "vehicle.pitch+", "vehicle.pitch-")


class InputMapper:
    def __init__(self, devices: Devices, look: LookAngles) -> None:
        self._devices, self._look = devices, look
        self.role: Role = "drive"
        self._captured = False
        self._pointer: tuple[float, float] | None = None
        self._mouse_steering = False
        """True from a click until a key steers."""

    def amount(self, control: str) -> float:
        return 0.0 if self._captured else self._devices.amount(BY_ROLE[self.role].get(control, ()))

    def update(self, role: Role, captured: bool, aspect: float, seconds: float) -> None:
        """While `captured`, input goes to a screen and not to the game."""
        self.role, self._captured = role, captured
        before, at = self._pointer, self._devices.pointer()
        self._pointer = now = at and ((at[0] - 0.5) * aspect, at[1] - 0.5)
        clicking = self._devices.amount(("mouse1", "mouse3")) > 0
        if role != "pilot" or captured or now is None or any(map(self.amount, _AIMING)):
            self._mouse_steering = False
        elif clicking:
            self._mouse_steering = True
        if role == "walk":
            self._look.turn(
                _TURN_RAD_PER_S[0] * seconds * (self.amount("look.right") - self.amount("look.left")),
                _TURN_RAD_PER_S[1] * seconds * (self.amount("look.down") - self.amount("look.up")),
            )
            if clicking and before and now and not captured:
                self._look.turn(*(_DRAG_RAD_PER_HEIGHT * (now[axis] - before[axis]) for axis in (0, 1)))

    def values(self, actions: list[ActionInfo]) -> dict[str, float]:
        values = {action.name: self._value(action) for action in actions}
        if _HEADING in values and self.role == "walk":
            values[_HEADING] = round(math.remainder(self._look.heading, math.tau) / math.pi, 3)
        if self._mouse_steering and self._pointer:
            values["vehicle.steer"], values["vehicle.pitch"] = (
                _mouse_axis(self._pointer[0]),
                -_mouse_axis(self._pointer[1]),
            )
        return values

    def _value(self, action: ActionInfo) -> float:
        forward = self.amount(f"{action.name}+")
        if action.kind == "button":
            return float(forward > PRESS_THRESHOLD)
        return round(forward - (self.amount(f"{action.name}-") if action.kind == "axis" else 0), 2)


def _mouse_axis(offset: float) -> float:
    return round(math.copysign(min(1, max(0, abs(offset) - _MOUSE_DEAD_ZONE) / _MOUSE_FULL), offset), 2)
