"""Thresholds and rates. Wear runs from 0 to 1."""

from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from crumple.core.schema import Name, Settings

Share = Annotated[float, Field(ge=0, le=1)]
Stat = Literal["topSpeed", "acceleration", "grip", "steer", "brake"]

_EFFECTS: dict[str, list[Stat]] = {
    "engine": ["acceleration"],
    "wheel": ["grip"],
    "suspension": ["steer", "brake"],
    "boat_propeller": ["topSpeed"],
    "boat_rudder": ["steer"],
    "bogie": ["grip"],
    "brakes": ["brake"],
}


class WearTuning(Settings):
    worn_factor: Share = Field(0.75, description="What a worn node weighs")
    tuned_bonus: Share = Field(0.1, description="What a tuned node weighs above 1")
    worn_min: Share = Field(0.6, description="With this much wear or more, a node is worn")
    tuned_max: Share = Field(0.1, description="With this much wear or less, a node is tuned")
    upkeep_rate: Share = Field(0.005, description="Wear on every node, each minute")
    beam_hit: Share = Field(0.002, description="On a beam node, for each shot of the guns")
    tube_shot: Share = Field(0.01, description="On a torpedo node, for each torpedo")
    shield_hit: Share = Field(0.004, description="On a shield node, for each hit on the shield")
    impulse_minute: Share = Field(0.004, description="On an impulse node each minute, times the throttle")
    warp_minute: Share = Field(0.02, description="On a warp node each minute, times the throttle above 1")
    engine_minute: Share = Field(0.01, description="On a vehicle's engine each minute, times the throttle")
    brake_minute: Share = Field(0.1, description="On one of its braking parts, for a minute of full braking")
    wheel_km: Share = Field(0.02, description="On one of its wheels, for each kilometre")
    part_hit: Share = Field(0.02, description="On any one of its parts, for each hit but those of a fire")

    @model_validator(mode="after")
    def _leaves_room_for_nominal(self) -> Self:
        if self.tuned_max >= self.worn_min:
            raise ValueError(f"tuned_max ({self.tuned_max:g}) must be below worn_min ({self.worn_min:g})")
        return self


class ConditionSettings(Settings):
    sources: bool = Field(False, description="Firing, hits, travel and time cause wear")
    tuning: WearTuning = Field(default_factory=WearTuning)
    effects: dict[Name, list[Stat]] = Field(
        _EFFECTS, description="By owner of parts, what their weight multiplies. Other parts do not wear"
    )

    @field_validator("effects")
    @classmethod
    def _keep_other_owners(cls, given: dict[str, list[Stat]]) -> dict[str, list[Stat]]:
        return {**_EFFECTS, **given}
