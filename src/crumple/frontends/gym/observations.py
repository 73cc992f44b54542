"""`Observer`: binds the observation kernel to one world."""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from crumple.core.context import Context
from crumple.core.pool import Pool
from crumple.core.symbols import symbol
from crumple.core.tables import new_row
from crumple.frontends.gym import observation_kernel
from crumple.frontends.gym.observation_kernel import Circle, Rival, Sensors, SensorSettings
from crumple.frontends.gym.options import AgentInterface
from crumple.frontends.gym.rays import fan
from crumple.frontends.gym.world_view import view_world

Observations = NDArray[np.float32]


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


class Observer:
    def __init__(
        self,
        ctx: Context,
        interface: AgentInterface,
        parts: Sequence[str],
        goal: tuple[float, float] | None,
        observations: Observations,
    ) -> None:
        """`observations` has a line for each vehicle. With no `goal`, the middle of the safe ground is it."""
        settings = new_row(SensorSettings)
        settings.sight_m, settings.has_goal = interface.sight, goal is not None
        settings.goal_x, settings.goal_z = goal or (0.0, 0.0)
        columns = sorted((symbol(name), column) for column, name in enumerate(parts))
        self.world, self.safe_ground = view_world(ctx), new_row(Circle)
        sensors = Sensors(
            world=self.world,
            settings=settings,
            ray_headings=fan(interface.rays),
            edge_headings=fan(observation_kernel.EDGES),
            part_columns=np.array(columns, np.int64).reshape(-1, 2),
            safe_ground=self.safe_ground,
            in_play=Pool(Rival),
            nearest=np.zeros((interface.rivals, 2)),
            line=np.zeros(observations.shape[1]),
        )
        self.entities, self._observations = np.zeros(len(observations), np.int64), observations
        self.fill = ctx.bind(observation_kernel.observe, sensors, self.entities, observations)
        """Observes for the vehicles whose numbers are in `entities`."""

    def observe(self, vehicles: Sequence[str]) -> Observations:
        """A line for each. That of one that has left the world is all zeros."""
        self.entities[:] = [symbol(vehicle) for vehicle in vehicles]
        self.fill()
        return self._observations.copy()
