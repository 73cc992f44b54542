"""The collection `spaceships`, and the two ships that need no document."""

import math
from typing import Annotated, Self

from pydantic import Field, model_validator

from crumple.core.schema import Name, Settings

MAX_GUNS = 8
MAX_WARP = 9
MAX_SPEED_MPS = 390.0
"""Just under the most that physics lets a body do."""
_KG_PER_M3 = 100.0

Offset = Annotated[float, Field(ge=-1e3, le=1e3)]
Side = Annotated[float, Field(ge=0.2, le=500)]
Points = Annotated[float, Field(ge=0, le=1e9)]
Speed = Annotated[float, Field(gt=0, le=MAX_SPEED_MPS)]
Rate = Annotated[float, Field(ge=0, le=10)]


class Gun(Settings):
    offset: tuple[Offset, Offset, Offset] = Field(
        (0.0, 0.0, 0.0), description="Its muzzle, from the middle of the hull: left, up and forward, m"
    )
    damage: Points = Field(10.0, description="Of one shot")
    speed: float = Field(90.0, ge=1, le=1e4, description="Of its shots, on top of the ship's own, m/s")
    rate: float = Field(4.0, gt=0, le=30, description="Shots in a second")
    range: float = Field(180.0, ge=1, le=1e4, description="m")


class Torpedoes(Gun):
    damage: Points = Field(40.0, description="Of one torpedo")
    speed: float = Field(45.0, ge=1, le=1e4, description="m/s")
    rate: float = Field(0.25, gt=0, le=30, description="Launches in a second")
    range: float = Field(360.0, ge=1, le=1e4, description="m")
    count: int = Field(8, ge=0, le=1_000_000, description="In a full magazine")
    blast_radius: float = Field(0.0, ge=0, le=500, description="m")
    turn_rate: Rate = Field(1.2, description="Toward the ship's target, rad/s")


class WarpDrive(Settings):
    speed: Speed = Field(90.0, description="For each level, m/s")
    levels: int = Field(4, ge=1, le=MAX_WARP, description="The highest level")
    spool: float = Field(1.0, ge=0, le=600, description="From the order until it engages, s")


class ShipDocument(Settings):
    """A class of ship."""

    id: Name
    name: str = Field("", max_length=200, description="For players to read. By default, the id")
    thrust: float = Field(18.0, gt=0, le=1000, description="m/s²")
    max_speed: Speed = Field(30.0, description="m/s")
    boost_speed: Speed = Field(55.0, description="m/s. Boost never makes it slower than `maxSpeed`")
    pitch_rate: Rate = Field(1.4, description="rad/s")
    yaw_rate: Rate = Field(1.6, description="rad/s")
    roll_rate: Rate = Field(2.0, description="rad/s")
    hull: float = Field(100.0, ge=1, le=1e9, description="Full health")
    shield: Points = Field(50.0, description="All round, or with `aftShield` the forward one")
    aft_shield: Points | None = Field(None, description="A second shield, for hits from behind")
    shield_regen: Points = Field(8.0, description="Shield that comes back in a second")
    shield_delay: float = Field(3.0, ge=0, le=1e6, description="From the last hit until it does, s")
    guns: list[Gun] = Field([Gun()], max_length=MAX_GUNS, description="They fire together")
    torpedoes: Torpedoes | None = Field(None, description="A tube and its magazine")
    warp: WarpDrive | None = Field(None, description="A warp drive")
    sensor_range: float | None = Field(None, ge=0, le=1e6, description="m. By default, `enemyRange`")
    size: tuple[Side, Side, Side] = Field((4.0, 1.5, 6.0), description="Width, height and length, m")
    mass: float | None = Field(None, ge=1, le=1e10, description="kg. By default, 100 for each m³ of `size`")
    asset: Name | None = Field(None, description="The model that players draw. By default, the id")
    layout: str | None = Field(None, max_length=200, description="The name of its interior")

    @model_validator(mode="after")
    def _warp_is_faster(self) -> Self:
        if self.warp is not None and self.warp.speed <= self.max_speed:
            raise ValueError(f"warp.speed ({self.warp.speed:g}) must be over maxSpeed ({self.max_speed:g})")
        return self

    def mass_kg(self) -> float:
        return self.mass or _KG_PER_M3 * math.prod(self.size)


BUILT_IN = (
    ShipDocument(id="fighter", name="Fighter"),
    ShipDocument(
        id="cruiser",
        name="Cruiser",
        thrust=10.0,
        max_speed=24.0,
        boost_speed=40.0,
        pitch_rate=0.8,
        yaw_rate=0.9,
        roll_rate=1.2,
        hull=400.0,
        shield=100.0,
        aft_shield=80.0,
        guns=[Gun(offset=(side, 0.0, 8.0), speed=120.0, rate=3.0) for side in (1.5, -1.5)],
        torpedoes=Torpedoes(offset=(0.0, -1.0, 10.0)),
        warp=WarpDrive(),
        sensor_range=300.0,
        size=(8.0, 4.0, 20.0),
    ),
)
