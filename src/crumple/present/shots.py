"""Projectiles and beams. A shot that flies straight is sent once, and clients extrapolate it."""

import numpy as np

from crumple.core.vectors import sub
from crumple.kits.play.projectiles import Projectiles
from crumple.kits.play.ranged import Ranged
from crumple.present.frame import Shot
from crumple.present.rounding import quantize_rows, quantize_vec
from crumple.world import World

_DIGITS = (1, 1, 1, 1, 1, 1)
_MAX_DRIFT_M = 0.3
"""A shot this far from its extrapolated position is sent again."""


class ShotReader:
    def __init__(self, world: World) -> None:
        self._world = world
        self._beams_until = world.tick
        self._shots: dict[int, Shot] = {}
        self._ids, self._paths = np.zeros(0, np.int64), np.zeros((0, 7))
        """The position, velocity and tick last sent for each shot, sorted by id."""

    def in_flight(self) -> list[Shot]:
        """A shot that is where it was expected stays the same object."""
        world = self._world
        if not world.has_service(Projectiles) or not len(projectiles := world.service(Projectiles)):
            self._shots, self._ids = {}, self._ids[:0]
            return []
        live = projectiles.shots()
        paths = np.column_stack([live.position, live.velocity, np.full(len(live.id), world.tick)])
        kept = np.zeros(len(paths), bool)
        if len(self._ids):
            rows = np.minimum(np.searchsorted(self._ids, live.id), len(self._ids) - 1)
            sent = self._paths[rows]
            drawn = sent[:, :3] + sent[:, 3:6] * (world.tick - sent[:, 6:]) / world.hz
            kept = (self._ids[rows] == live.id) & (abs(drawn - live.position).max(axis=1) < _MAX_DRIFT_M)
            paths[kept] = sent[kept]
        shots = {shot: self._shots[shot] for shot in live.id[kept].tolist()}
        for row, path in zip(np.flatnonzero(~kept), quantize_rows(paths[~kept, :6], _DIGITS), strict=True):
            shots[int(live.id[row])] = Shot(
                id=int(live.id[row]),
                kind="torpedo" if live.homing[row] else "bolt",
                tick=world.tick,
                by=f"e{live.source[row]}",
                at=tuple(path[:3]),
                vel=tuple(path[3:]),
            )
        order = np.argsort(live.id)
        self._shots, self._ids, self._paths = shots, live.id[order], paths[order]
        return list(shots.values())

    def take_beams(self) -> list[Shot]:
        world, since = self._world, self._beams_until
        self._beams_until = world.tick
        return [
            Shot(
                id=int(beam.shot[1:]),
                kind="beam",
                tick=beam.tick,
                by=beam.source,
                at=quantize_vec(beam.start, 1),
                vel=quantize_vec(sub(beam.end, beam.start), 1),
            )
            for beam in (world.service(Ranged).beams() if world.has_service(Ranged) else ())
            if since <= beam.tick < world.tick
        ]
