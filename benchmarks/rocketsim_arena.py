"""RocketSim as a peer: cars that drive on its floor and bump inside a round wall, with observations."""

import math
import tempfile
from pathlib import Path

import numpy as np
import RocketSim

HZ, TICKS_PER_STEP, RIVALS = 60, 6, 4
WALL_RADIUS_CM, WALL_HEIGHT_CM, WALL_SIDES, MESH_UNIT_CM = 1500, 2100, 32, 50
START_RADIUS_CM, RIDE_HEIGHT_CM = 900, 17
FIRST_CAR = 3
"""In RocketSim's exported state, after the game, the pads and the ball."""
FLAGS, POSITION, VELOCITY, SPIN, AXES = (
    slice(7, 11),
    slice(11, 14),
    slice(18, 21),
    slice(21, 24),
    slice(24, 33),
)


def install_wall() -> None:
    """RocketSim has a floor only when it is given a mesh, so it gets this one in place of the game's."""
    vertices, triangles = [], []
    for side in range(WALL_SIDES):
        angle, here, ahead = math.tau * side / WALL_SIDES, 2 * side, 2 * ((side + 1) % WALL_SIDES)
        x, y = WALL_RADIUS_CM * math.cos(angle), WALL_RADIUS_CM * math.sin(angle)
        vertices += [(x, y, 0), (x, y, WALL_HEIGHT_CM)]
        triangles += [(here, here + 1, ahead), (ahead, here + 1, ahead + 1)]
    with tempfile.TemporaryDirectory() as folder:
        mesh = Path(folder, "soccar", "wall.cmf")
        mesh.parent.mkdir()
        with mesh.open("wb") as file:
            np.array([len(triangles), len(vertices)], "<i4").tofile(file)
            np.array(triangles, "<i4").tofile(file)
            np.divide(vertices, MESH_UNIT_CM).astype("<f4").tofile(file)
        RocketSim.init(folder)


class Arena:
    """All cars are of one team, so none is demolished. The ball rests outside the wall."""

    def __init__(self, cars: int) -> None:
        self._arena = RocketSim.Arena(RocketSim.GameMode.SOCCAR, tick_rate=HZ)
        self._arena.ball.set_state(RocketSim.BallState(pos=RocketSim.Vec(3000, 3000, 93)))
        self._cars = [self._arena.add_car(RocketSim.Team.BLUE) for _ in range(cars)]
        for car, angle in zip(self._cars, np.linspace(0, math.tau, cars, endpoint=False), strict=True):
            start = car.get_state()
            x, y = START_RADIUS_CM * math.cos(angle), START_RADIUS_CM * math.sin(angle)
            start.pos = RocketSim.Vec(x, y, RIDE_HEIGHT_CM)
            start.rot_mat = RocketSim.Angle(angle + math.pi, 0, 0).as_rot_mat()
            car.set_state(start)

    def step(self, actions: list[list[float]]) -> np.ndarray:
        """Takes each car's throttle and steer. Observes its motion and nearest rivals, but casts no rays."""
        for car, action in zip(self._cars, actions, strict=True):
            car.set_controls(RocketSim.CarControls(*action))
        self._arena.step(TICKS_PER_STEP)
        state = np.array(self._arena.get_gym_state()[FIRST_CAR:])[:, 0]
        position, velocity, axes = state[:, POSITION], state[:, VELOCITY], state[:, AXES].reshape(-1, 3, 3)
        offsets = position - position[:, None]
        rivals = np.argsort(np.square(offsets).sum(2), 1)[:, 1 : 1 + RIVALS]
        in_world = np.concatenate(
            [
                np.stack([velocity, state[:, SPIN], -position], 1),
                position[rivals] - position[:, None],
                velocity[rivals] - velocity[:, None],
                axes[rivals, 0],
            ],
            1,
        )
        in_own_axes = in_world @ axes.swapaxes(1, 2)
        return np.hstack([in_own_axes.reshape(len(state), -1), axes[..., 2], state[:, FLAGS]])
