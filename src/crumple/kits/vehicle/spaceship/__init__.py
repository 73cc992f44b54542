"""The kit `vehicle.spaceship`: ships with guns, hull and shields, and bots that fly them."""

from crumple.kits.vehicle.spaceship.contract import (
    COEFFICIENTS as COEFFICIENTS,
    Boarded,
    BoardHook,
    BoardingRefused,
    Coefficients,
    CollideHook,
    Fired,
    FireHook,
    LeaveHook,
    Left,
    ShipBoostHook,
    ShipCollided,
    ShipDestroyed,
    ShipOptions,
    ShipSpawned,
    ShipState,
    SpaceshipSettings,
    WarpChanged,
)
from crumple.kits.vehicle.spaceship.documents import Gun, ShipDocument, Torpedoes, WarpDrive
from crumple.kits.vehicle.spaceship.service import Spaceships

__all__ = [
    "BoardHook",
    "Boarded",
    "BoardingRefused",
    "Coefficients",
    "CollideHook",
    "FireHook",
    "Fired",
    "Gun",
    "LeaveHook",
    "Left",
    "ShipBoostHook",
    "ShipCollided",
    "ShipDestroyed",
    "ShipDocument",
    "ShipOptions",
    "ShipSpawned",
    "ShipState",
    "SpaceshipSettings",
    "Spaceships",
    "Torpedoes",
    "WarpChanged",
    "WarpDrive",
]
