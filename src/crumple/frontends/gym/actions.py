"""From a policy's actions to a vehicle's commands."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from crumple.core.errors import CrumpleError, quote
from crumple.core.jit import helper
from crumple.core.tables import Floats
from crumple.frontends.gym.options import AgentInterface
from crumple.kits.vehicle.core import CHANNELS, Drive
from crumple.kits.vehicle.core.control import BOOST, HANDBRAKE, channel_min

_ON_ABOVE = 0.5
"""So that a policy which has yet to learn, and gives about 0, leaves a switch off."""


@helper
def control_value(channel: int, action: float) -> float:
    """What an action sets a channel to."""
    if channel in (HANDBRAKE, BOOST):
        return 1.0 if action > _ON_ABOVE else 0.0
    return max(channel_min(channel), min(action, 1.0))


class ActionMapper:
    def __init__(self, interface: AgentInterface) -> None:
        self.channels, self.discrete = interface.controls, interface.actions == "discrete"
        self.channel_numbers = np.array([CHANNELS.index(name) for name in self.channels], np.int64)
        choices = [(0, 1, -1) if channel_min(channel) else (0, 1) for channel in self.channel_numbers]
        self.table: Floats = np.array(list(product(*choices)), float)
        """What each discrete action stands for. The first does nothing."""

    def read(self, action: Any, whose: str = "The action") -> Floats:
        """One value for each channel."""
        given = _as_array(action)
        if self.discrete:
            if given.shape or given.dtype.kind not in "iu" or not 0 <= given < len(self.table):
                raise CrumpleError(
                    f"{whose} must be a whole number from 0 to {len(self.table) - 1} (got {quote(action)})."
                )
            return np.asarray(self.table[given])
        if given.shape != (len(self.channels),) or given.dtype.kind not in "fiub":
            raise CrumpleError(
                f"{whose} must be numbers of shape ({len(self.channels)},): {', '.join(self.channels)} "
                f"(got {quote(action)}, of shape {given.shape})."
            )
        for name, value in zip(self.channels, values := given.tolist(), strict=True):
            if value - value:
                raise CrumpleError(f"{whose} has {value} for {name}. Each number must be finite.")
        return np.array(values, float)

    def read_many(self, actions: Any, count: int, whose: Callable[[int], str]) -> Floats:
        """`read` for a row of actions each. `whose` names a row in an error."""
        given = _as_array(actions)
        shape, kinds = ((count,), "iu") if self.discrete else ((count, len(self.channels)), "fiub")
        if given.shape != shape or given.dtype.kind not in kinds:
            raise CrumpleError(
                f"The actions must be {'whole ' * self.discrete}numbers of shape {shape} "
                f"(got {given.dtype} of shape {given.shape})."
            )
        valid = (given >= 0) & (given < len(self.table)) if self.discrete else np.isfinite(given)
        if not valid.all():
            row = int(np.argwhere(~valid)[0, 0])
            self.read(given[row].tolist(), whose(row))
        return self.table[given] if self.discrete else given

    def press(self, drive: Drive, vehicles: Sequence[str], values: Floats) -> None:
        """`values` has a row for each vehicle."""
        channels: dict[str, Any] = {
            CHANNELS[channel]: [control_value(channel, value) for value in column]
            for channel, column in zip(self.channel_numbers.tolist(), values.T.tolist(), strict=True)
        }
        drive.drive_many(vehicles, **channels)


def _as_array(value: Any) -> NDArray[Any]:
    try:
        return np.asarray(value)
    except (TypeError, ValueError):
        return np.asarray(None)
