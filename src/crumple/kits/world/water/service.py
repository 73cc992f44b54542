"""The service `world.water`."""

from collections.abc import Callable

from crumple.core import checks
from crumple.core.context import Context
from crumple.core.derived import Derived
from crumple.core.kit import Service
from crumple.kits.world.water.contract import Area, WaterSettings
from crumple.kits.world.water.immersion import Immersion
from crumple.kits.world.water.sea import DRY, NO_SEA, Sea, area_at, build_sea, current_in
from crumple.physics import Bodies


class Water(Service):
    """Where the water is, how deep, and which way it runs."""

    name = "world.water"

    def __init__(self, ctx: Context, settings: Callable[[], WaterSettings]) -> None:
        super().__init__(ctx)
        self._settings, self._bodies = settings, ctx.service(Bodies)
        self.table = ctx.table("body in water", Immersion)
        self._sea_settings: WaterSettings | None = None

    def level(self) -> float:
        return self._settings().level

    def areas(self) -> list[Area]:
        """Empty if the water has no limit."""
        return list(self._settings().areas)

    def depth(self, x: float, z: float) -> float:
        """Metres down to the ground: 0 on land, and infinite past the ground's edge."""
        ground = self._bodies.ground_at(x, z)
        if area_at(self.sea, x, z) == DRY:
            return 0.0
        return float("inf") if ground is None else max(0.0, self.level() - ground[0])

    def current(self, x: float, z: float) -> tuple[float, float]:
        """m/s along x and z."""
        area = area_at(self.sea, checks.number(x, "x"), checks.number(z, "z"))
        east, _, north = current_in(self.sea, area if self.depth(x, z) else DRY)
        return float(east), float(north)

    # For kits.

    def leave_to_float(self, entity: str) -> None:
        """Put no force on a new body, because its own kit will. It still splashes and drowns."""
        row = self.table.add(entity)
        row.body, row.self_floating = self._bodies.table.index(entity), True

    @property
    def sea(self) -> Sea:
        """The water, for kernels."""
        settings, gravity = self._settings(), self._bodies.ground.gravity
        if settings is not self._sea_settings or gravity != self._sea.gravity:
            self._sea: Sea = build_sea(settings, gravity)
            self._sea_settings = settings
        return self._sea


def sea_of(ctx: Context) -> Sea:
    """For the kernels of a kit that works with or without `world.water`."""
    water = ctx.find(Water)
    return NO_SEA if water is None else water.sea


def derived_sea(ctx: Context) -> Derived[Sea]:
    """For systems. Invalidate it in `Kit.prepare`, and read it through `under_gravity`."""

    def compute() -> Sea:
        level, density, gravity, areas = sea_of(ctx)
        return Sea(float(level), float(density), float(gravity), areas)

    return Derived(compute, NO_SEA)
