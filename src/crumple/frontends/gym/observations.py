"""`Observer`: builds the observations of the drivers in one world."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from crumple.frontends.gym import observation_kernel
from crumple.frontends.gym.options import AgentInterface
from crumple.kits.play.zone import Storm
from crumple.kits.vehicle.components import Parts
from crumple.kits.vehicle.core import Fleet
from crumple.physics import Bodies
from crumple.world import World

Observations = NDArray[np.float32]
_ENDLESS_M = 1e9


def layout_of(interface: AgentInterface, parts: int) -> dict[str, slice]:
    """Where each group of values is in an observation."""
    sizes = {
        "motion": observation_kernel.MOTION,
        "goal": observation_kernel.GOAL,
        "capability": observation_kernel.CAPABILITY,
        "rays": interface.rays,
        "edges": observation_kernel.EDGES,
        "rivals": interface.rivals * observation_kernel.RIVAL,
        "parts": parts,
    }
    return {
        name: slice(end - sizes[name], end)
        for name, end in zip(sizes, accumulate(sizes.values()), strict=True)
    }


def safe_ground(world: World) -> tuple[float, float, float]:
    """The middle and radius of the closing ring, or else of the ground."""
    ground = world.service(Bodies).ground
    if world.has_service(Storm) and (ring := world.service(Storm).ring()).radius <= ground.radius:
        return float(ring.center[0]), float(ring.center[1]), float(ring.radius)
    return float(ground.centre[0]), float(ground.centre[1]), min(float(ground.radius), _ENDLESS_M)


class Observer:
    def __init__(
        self, world: World, interface: AgentInterface, parts: Sequence[str], goal: tuple[float, float] | None
    ) -> None:
        """With no `goal`, the middle of the safe ground stands in. A missing part reads as sound."""
        self._world, self._interface, self._parts, self._goal = world, interface, parts, goal
        self.layout = layout_of(interface, len(parts))
        self.size = self.layout["parts"].stop
        self._ways = np.zeros((interface.rays, 2))

    def observe(self, vehicles: list[str]) -> Observations:
        """A line for each. That of one that has left the world is all zeros."""
        world, interface = self._world, self._interface
        bodies, fleet = world.service(Bodies), world.service(Fleet).table
        if not all(vehicle in fleet for vehicle in vehicles):
            blank = np.zeros((1, self.size), np.float32)
            return np.vstack([self.observe([one]) if one in fleet else blank for one in vehicles])
        ring, table = safe_ground(world), np.zeros((len(vehicles), self.size), np.float32)
        around = observation_kernel.ObservationInputs(
            interface.sight, interface.rays, interface.rivals, *(self._goal or ring[:2]), *ring
        )
        observation_kernel.sense(
            bodies.scenery, bodies.table.rows, fleet.rows, fleet.indices(vehicles), around, self._ways, table
        )
        if self._parts:
            table[:, self.layout["parts"]] = [self._health_of_parts(vehicle) for vehicle in vehicles]
        return table

    def _health_of_parts(self, vehicle: str) -> list[float]:
        health = self._world.service(Parts).healths(vehicle) if self._world.has_service(Parts) else {}
        return [health.get(name, 1.0) for name in self._parts]
