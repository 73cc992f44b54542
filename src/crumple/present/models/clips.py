"""Animation clips, each a function from normalised time to a pose."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from crumple.core.vectors import Quat, Vec


class JointPose(NamedTuple):
    angles: dict[str, Vec]
    """By joint, radians about x, y and z, of which z is applied first. Any other joint is at rest."""
    shift: Vec = (0.0, 0.0, 0.0)
    """The root joint's offset from its rest position."""

    def rotation(self, joint: str) -> Quat:
        halves = [angle / 2 for angle in self.angles.get(joint, (0.0, 0.0, 0.0))]
        (sx, sy, sz), (cx, cy, cz) = map(math.sin, halves), map(math.cos, halves)
        return (
            sx * cy * cz + cx * sy * sz,
            cx * sy * cz - sx * cy * sz,
            cx * cy * sz + sx * sy * cz,
            cx * cy * cz - sx * sy * sz,
        )


class Clip(NamedTuple):
    name: str
    seconds: float
    pose: Callable[[float], JointPose]
    extras: dict[str, Any]
