"""Axes and quaternion helpers on Panda3D's types. Values stay in Crumple's axes."""

import math
from collections.abc import Sequence
from typing import Any

from panda3d.core import Quat, Vec3

UP, AHEAD, LEFT = Vec3(0, 1, 0), Vec3(0, 0, 1), Vec3(1, 0, 0)


def attitude(rotation: Sequence[float]) -> Any:
    x, y, z, w = rotation
    turn = Quat(w, x, y, z)
    turn.normalize()
    return turn


def about(axis: Sequence[float], angle_rad: float) -> Any:
    turn = Quat()
    turn.set_from_axis_angle_rad(angle_rad, Vec3(*axis).normalized())
    return turn


def part_way(start: Any, end: Any, share: float) -> Any:
    """Normalised linear interpolation, along the shortest arc."""
    turn = Quat(start * (1 - share) + end * math.copysign(share, start.dot(end)))
    turn.normalize()
    return turn
