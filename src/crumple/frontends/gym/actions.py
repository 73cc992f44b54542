"""From a policy's actions to a vehicle's commands."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np

from crumple.core.errors import CrumpleError, quote
from crumple.core.tables import Floats
from crumple.frontends.gym.options import AgentInterface
from crumple.kits.vehicle.core import Drive

_SWITCHES, _TRIGGER = ("handbrake", "boost"), "brake"
_ON_ABOVE = 0.5
"""So that a policy which has yet to learn, and gives about 0, leaves a switch off."""


class ActionMapper:
    def __init__(self, interface: AgentInterface) -> None:
        self.channels, self.discrete = interface.controls, interface.actions == "discrete"
        choices = [(0, 1) if name in (*_SWITCHES, _TRIGGER) else (0, 1, -1) for name in self.channels]
        self.table: Floats = np.array(list(product(*choices)), float)
        """What each discrete action stands for. The first does nothing."""

    def read(self, action: Any, whose: str = "The action") -> Floats:
        """One value for each channel. A continuous one past its bounds is clipped."""
        try:
            given = np.asarray(action)
        except (TypeError, ValueError):
            given = np.asarray(None)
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
        return np.array([min(1.0, max(-1.0, value)) for value in values])

    def press(self, drive: Drive, vehicles: Sequence[str], values: Floats) -> None:
        """`values` has a row for each vehicle."""
        channels: dict[str, Any] = {
            name: column > _ON_ABOVE if name in _SWITCHES else column.clip(0) if name == _TRIGGER else column
            for name, column in zip(self.channels, values.T, strict=True)
        }
        drive.drive_many(vehicles, **channels)
