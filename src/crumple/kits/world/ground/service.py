"""The service `world.ground`."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from crumple.core import checks
from crumple.core.audit import CorruptState
from crumple.core.context import Context
from crumple.core.kit import KitView, Service
from crumple.kits.world.ground.contract import GroundSettings, Paving
from crumple.physics import GRIP, Bodies, Ground, GroundSurface

_SPACE = Ground(gravity=0.0, centre=(1e8, 1e8), radius=0.0)
"""A disc of no size, beyond any place that can be named."""


@dataclass
class Edge:
    centre: tuple[float, float] = (0.0, 0.0)
    radius: float | None = None


class GroundService(Service):
    """The ground's shape."""

    name = "world.ground"

    def __init__(self, ctx: Context, kit: KitView[GroundSettings]) -> None:
        super().__init__(ctx)
        self._kit = kit
        self._bodies = ctx.service(Bodies)
        self._edge = ctx.state(Edge)
        self._pavings = ctx.contributions(Paving)
        self._shape: tuple[object, Ground] = None, _SPACE

    def height(self, x: float, z: float) -> float | None:
        """The ground's height, or None past its edge."""
        found = self._bodies.ground_at(x, z)
        return None if found is None else found[0]

    def material(self, x: float, z: float) -> str:
        spot = checks.number(x, "x"), self.height(x, z) or 0.0, checks.number(z, "z")
        return self._bodies.made_of(None, spot)

    def is_space(self) -> bool:
        return self._kit.settings.space

    def is_level(self) -> bool:
        return self._kit.settings.relief() is None and self._kit.settings.slope == (0.0, 0.0)

    def end_at(self, centre: tuple[float, float], radius: float | None) -> None:
        """For kits: cut level ground down to a disc, or with no radius make it endless again."""
        if radius != self._edge.radius or (radius is not None and centre != self._edge.centre):
            self._edge.centre, self._edge.radius = centre, radius
            self._bodies.set_ground(self.shape())

    def repave(self) -> None:
        """For kits: a `Paving` has other pieces now."""
        self._bodies.set_ground(self.shape())

    def audit(self) -> None:
        radius = self._edge.radius
        if radius is not None and not (
            radius > 0.0 and all(map(math.isfinite, (radius, *self._edge.centre)))
        ):
            raise CorruptState("the edge of the ground is no circle")

    def shape(self) -> Ground:
        settings, edge = self._kit.settings, self._edge
        if settings.space:
            return _SPACE
        is_asphalt = settings.tyre_grip() == GRIP["asphalt"]
        paved = [] if is_asphalt else [piece for paving in self._pavings for piece in paving.pieces()]
        source = settings, edge.centre, edge.radius, paved
        if source != self._shape[0]:  # a restore mostly brings back the same ground
            self._shape = source, self._build(paved)
        return self._shape[1]

    def _build(self, paved: Sequence[GroundSurface]) -> Ground:
        settings, edge, heightmap = self._kit.settings, self._edge, self._kit.settings.relief()
        return Ground(
            gravity=settings.gravity,
            material=settings.material,
            grip=settings.tyre_grip(),
            height=settings.height,
            slope=settings.slope,
            heights=heightmap.sample() if heightmap else np.zeros((0, 0)),
            cell_m=heightmap.cell if heightmap else 1.0,
            centre=heightmap.center if heightmap else edge.centre,
            radius=math.inf if edge.radius is None else edge.radius,
            surfaces=(*paved, *(patch.surface() for patch in settings.surfaces)),
        )
