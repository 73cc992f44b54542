"""Particle system: all billboards and streaks, in one mesh."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from panda3d.core import ColorBlendAttrib, OmniBoundingVolume

from crumple.frontends.native.lighting import SHADOW_MASK
from crumple.frontends.native.shading import Floats, Node, mesh, set_vertices, shader

Rgba = tuple[float, float, float, float]
_MAX_PARTICLES = 3000
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)])
_PARTICLE = np.dtype(
    [
        *((name, "f4", 3) for name in ("at", "velocity", "tail")),
        ("colours", "f4", (2, 4)),
        ("radii_m", "f4", 2),
        *((name, "f4") for name in ("age", "life_s", "lift_mps2", "drag_per_s", "blur_s")),
    ]
)


@dataclass(frozen=True)
class ParticleStyle:
    """A kind of particle. Each pair holds the values at the start and end of its life."""

    colours: tuple[Rgba, Rgba]
    """Premultiplied alpha, so an alpha of 0 is additive."""
    radii_m: tuple[float, float]
    life_s: float
    scatter_mps: float = 0.0
    lift_mps2: float = 0.0
    drag_per_s: float = 0.0
    blur_s: float = 0.0
    """Motion blur: it is stretched over the distance that it covers in this time."""


class Particles:
    def __init__(self, root: Node) -> None:
        three, four = np.zeros((0, 3)), np.zeros((0, 4))
        self._mesh = mesh(root, vertex=three, tail=three, color=four, corner=three)
        self._mesh.node().set_bounds(OmniBoundingVolume())
        self._mesh.node().set_final(True)
        self._mesh.set_shader(shader("particle"))
        blend = ColorBlendAttrib
        self._mesh.set_attrib(blend.make(blend.M_add, blend.O_one, blend.O_one_minus_incoming_alpha))
        self._mesh.set_bin("fixed", 0)
        self._mesh.set_depth_write(False)
        self._mesh.hide(SHADOW_MASK)
        self._live = np.zeros(0, _PARTICLE)
        self._pending: list[Floats] = []
        self._random = np.random.default_rng(0)

    def __len__(self) -> int:
        return len(self._live)

    def emit(
        self, style: ParticleStyle, count: float, at: Any, velocity: Any = (0, 0, 0), tail: Any = (0, 0, 0)
    ) -> None:
        """The fractional part of `count` is the probability of one more particle."""
        if not (whole := int(count + self._random.random())):
            return
        batch = np.zeros(whole, _PARTICLE)
        for name in ("colours", "radii_m", "lift_mps2", "drag_per_s", "blur_s"):
            batch[name] = getattr(style, name)
        batch["at"], batch["tail"] = tuple(at), tuple(tail)
        batch["velocity"] = self._random.normal(tuple(velocity), style.scatter_mps, (whole, 3))
        batch["life_s"] = style.life_s * self._random.uniform(0.7, 1.3, whole)
        self._pending.append(batch)

    def draw(self, seconds: float) -> None:
        live = self._live
        live["age"] += seconds / np.maximum(live["life_s"], 1e-9)
        live["velocity"] *= np.exp(-live["drag_per_s"] * seconds)[:, None]
        live["velocity"][:, 1] += live["lift_mps2"] * seconds
        live["at"] += live["velocity"] * seconds
        self._live = live = np.concatenate([live[live["age"] < 1], *self._pending])[-_MAX_PARTICLES:]
        self._pending.clear()
        age = live["age"][:, None]
        colour = live["colours"][:, 0] * (1 - age) + live["colours"][:, 1] * age
        radius = live["radii_m"][:, :1] * (1 - age) + live["radii_m"][:, 1:] * age
        tail = live["tail"] - live["velocity"] * live["blur_s"][:, None]
        each = np.hstack([live["at"], tail, colour * (1 - age**3)]).repeat(len(_CORNERS), axis=0)
        corners = np.tile(_CORNERS, (len(live), 1))
        set_vertices(self._mesh, np.hstack([each, corners, radius.repeat(len(_CORNERS), axis=0)]))

    def clear(self) -> None:
        self._live = self._live[:0]
