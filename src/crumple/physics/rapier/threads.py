"""Keeps Rapier's steps on the calling thread.

A world with a pool of its own, even of one worker, starts an OS thread and hands every step to it. On the
global pool with one worker, small steps run inline, and only large ones visit its one shared thread.
A forked child has that pool but not its thread, and would hang, so there each thread steps through its own.
"""

import os
import threading
from collections.abc import Callable

import rapier3d as rp

_WORKERS = "RAYON_NUM_THREADS"
_PARTS = (
    "gravity",
    "integration_parameters",
    "islands",
    "broad_phase",
    "narrow_phase",
    "rigid_bodies",
    "colliders",
    "impulse_joints",
    "multibody_joints",
    "ccd_solver",
)


class _OwnPipeline(threading.local):
    def __init__(self) -> None:
        self.pipeline = rp.PhysicsPipeline()
        self.pipeline.set_num_threads(1)
        self.pipeline.counters.disable()


class _GlobalPool:
    def __init__(self) -> None:
        self.step: Callable[[rp.PhysicsWorld], None] = self._start_and_step
        self._lock, self._started = threading.Lock(), False
        self._own: _OwnPipeline | None = None
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._after_fork)

    def _start_and_step(self, world: rp.PhysicsWorld) -> None:
        with self._lock:
            self._started, given = True, os.environ.get(_WORKERS)
            os.environ[_WORKERS] = "1"
            try:
                rp.PhysicsWorld().step()  # the pool reads the variable once, as it starts
            finally:
                if given is None:
                    del os.environ[_WORKERS]
                else:
                    os.environ[_WORKERS] = given
        self.step = rp.PhysicsWorld.step
        world.step()

    def _after_fork(self) -> None:
        if self._started:
            self.step, self._own = self._step_in_own_pool, None

    def _step_in_own_pool(self, world: rp.PhysicsWorld) -> None:
        own = self._own = self._own or _OwnPipeline()
        own.pipeline.step(*(getattr(world, part) for part in _PARTS))


POOL = _GlobalPool()
