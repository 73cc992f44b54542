"""The kit `vehicle.rivals`: the cars of an arena match, and bots that ram."""

from crumple.kits.vehicle.rivals.contract import Ready, RivalCar, RivalsSettings, Targeted, TargetHook
from crumple.kits.vehicle.rivals.service import Duelist

__all__ = ["Duelist", "Ready", "RivalCar", "RivalsSettings", "TargetHook", "Targeted"]
