"""Settings and records of `vehicle.aircraft`."""

from typing import Annotated

from pydantic import Field

from crumple.core.record import Record
from crumple.core.schema import Settings
from crumple.kits.vehicle.components import Ladder

Share = Annotated[float, Field(ge=0, le=1)]
Gust = Annotated[float, Field(ge=-60, le=60)]


class AirframeSettings(Ladder):
    states = ("damaged", "detached")
    fragility: float = Field(2.0, ge=0, le=100, description="Health lost to a hit for all of the vehicle's")
    damaged: Share = Field(0.6, description="A wing, tail, propeller, rotor or leg does less of its work")
    detached: Share = Field(0.1, description="It is gone")


class EnvelopeSettings(Ladder):
    states = ("leaking", "torn")
    fragility: float = Field(1.5, ge=0, le=100, description="Health lost to a hit for all of the vehicle's")
    leaking: Share = Field(0.75, description="It loses gas slowly")
    torn: Share = Field(0.15, description="It loses gas fast")
    leak_seconds: float = Field(400.0, ge=1, le=1e6, description="Until a leak empties it")
    tear_seconds: float = Field(40.0, ge=1, le=1e6, description="Until a tear empties it")


class AircraftSettings(Settings):
    assist: bool = Field(True, description="Keep aircraft stable, so that keys are enough to fly them")
    wind: tuple[Gust, Gust, Gust] = Field((0.0, 0.0, 0.0), description="The air's velocity [x, y, z], m/s")
    health: float = Field(100.0, gt=0, le=1e6, description="Full health")
    crash_scale: float = Field(3.5, ge=0, le=100, description="Multiplies an aircraft's crash damage")
    cruise_height: float = Field(
        60.0, ge=5, le=5000, description="How far a pilot flies above a point that has no height, m"
    )
    descent_seconds: float = Field(
        600.0,
        gt=0,
        le=3600,
        description="The longest that a failed pilot's descent or a forced landing lasts",
    )
    airframe: AirframeSettings = Field(default_factory=AirframeSettings)
    envelope: EnvelopeSettings = Field(default_factory=EnvelopeSettings)


class Flight(Record):
    """An aircraft's instruments, as of the last tick."""

    airspeed: float
    """m/s."""
    altitude: float
    """Above the ground, water or fixed thing under it, or with none, above the ground's `height`, m."""
    climb: float
    """m/s."""
    stall_warning: bool
    """A wing is near its stall, a rotor is slow, or an envelope is short of gas."""
    stalled: bool
    rotor_speed: float
    """Of its rotor or propellers, as a share of normal."""
    power: float
    gas: float
    on_ground: bool
    assisted: bool
