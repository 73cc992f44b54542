"""Batch readback of Rapier's bodies.

Rapier's binding has no batch getters, and its per-field ones cost more than the step. A body's serialised
form is four times cheaper to get. Its layout is private, so we find it by looking for known numbers in a
probe, and fall back on the getters if they are not there.
"""

import struct
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import rapier3d as rp
from numpy.typing import NDArray

_WORD = 4


class Readback(NamedTuple):
    words: NDArray[np.float32]
    """One row per body."""
    pose_at: int
    """The column where rotation (4) and position (3) start."""
    speeds_at: int
    """The column where velocity (3) and spin (3) start."""


class _BodyLayout(NamedTuple):
    size: int
    pose_at: int
    speeds_at: int


def read_bodies(bodies: Sequence[rp.RigidBody]) -> Readback:
    layout = _layout()
    if layout is not None:
        # Each record is padded to whole words, which keeps the array contiguous.
        padding = b"\0" * (-layout.size % _WORD)
        data = padding.join(map(rp.RigidBody.to_bytes, bodies)) + padding
        if len(data) == len(bodies) * (layout.size + len(padding)):
            words = np.frombuffer(data, np.float32).reshape(len(bodies), -1)
            return Readback(words, layout.pose_at, layout.speeds_at)
    data = b"".join(b"".join(_fields(body)) for body in bodies)
    return Readback(np.frombuffer(data, np.float32).reshape(len(bodies), -1), 0, 7)


def _fields(body: rp.RigidBody) -> tuple[bytes, bytes]:
    pose = struct.pack("7f", *body.rotation.to_tuple(), *body.translation.to_tuple())
    return pose, struct.pack("6f", *body.linvel.to_tuple(), *body.angvel.to_tuple())


@cache
def _layout() -> _BodyLayout | None:
    world = rp.PhysicsWorld(gravity=(0, 0, 0))
    world.set_num_threads(1)
    probe = rp.RigidBody.dynamic().translation((1, 2, 3)).rotation((0.1, 0.2, 0.3)).linvel((4, 5, 6))
    body = world.rigid_bodies[world.add_body(probe.angvel((0.7, 0.8, 0.9)), [rp.Collider.cuboid(1, 1, 1)])]
    world.step()
    data = body.to_bytes()
    pose, speeds = _fields(body)
    # The getter renormalises the rotation, so its bits may differ: find the position that follows it.
    pose_at, speeds_at = data.find(pose[4 * _WORD :]) - 4 * _WORD, data.find(speeds)
    if any(place < 0 or place % _WORD for place in (pose_at, speeds_at)):
        return None
    if not np.allclose(struct.unpack_from("7f", data, pose_at), struct.unpack("7f", pose)):
        return None
    return _BodyLayout(len(data), pose_at // _WORD, speeds_at // _WORD)
