"""Reads each spaceship's HUD state: shields, sensors, guns and target."""

from typing import Literal

from crumple.kits.play.combat import Combat
from crumple.kits.vehicle.spaceship import Spaceships
from crumple.present.frame import WARPING, ShipState, VehicleFrame
from crumple.present.rounding import quantize
from crumple.world import World


def add_ship_states(world: World, frames: list[VehicleFrame]) -> list[VehicleFrame]:
    if not world.has_service(Spaceships):
        return frames
    ships, combat = world.service(Spaceships), world.service(Combat)

    def fraction(ship: str, side: Literal["fore", "aft"]) -> float:
        which = side if combat.has_aft_shield(ship) else None
        maximum = combat.max_shield(ship, which)
        return quantize(combat.shield(ship, which) / maximum, 2) if maximum else 0

    for frame in frames:
        if (ship := frame.id) in ships:
            state, guns = ships.state(ship), ships.document(ship).guns
            frame.flags += WARPING * bool(state.warp)
            frame.ship = ShipState(
                fore=fraction(ship, "fore"),
                aft=fraction(ship, "aft"),
                sight=round(state.sensor_range),
                gun_speed=guns[0].speed if guns else 0,
                target=state.target,
            )
    return frames
