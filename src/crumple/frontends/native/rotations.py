"""Axes and quaternion helpers on Panda3D's types. Values stay in Crumple's axes."""

import math
from collections.abc import Sequence
from typing import Any

from panda3d.core import Quat, Vec3

UP, FORWARD, LEFT = Vec3(0, 1, 0), Vec3(0, 0, 1), Vec3(1, 0, 0)


def to_quat(rotation: Sequence[float]) -> Any:
    x, y, z, w = rotation
    quat = Quat(w, x, y, z)
    quat.normalize()
    return quat


def axis_angle(axis: Sequence[float], angle_rad: float) -> Any:
    quat = Quat()
    quat.set_from_axis_angle_rad(angle_rad, Vec3(*axis).normalized())
    return quat


def nlerp(start: Any, end: Any, fraction: float) -> Any:
    """Normalised linear interpolation, along the shortest arc."""
    quat = Quat(start * (1 - fraction) + end * math.copysign(fraction, start.dot(end)))
    quat.normalize()
    return quat
