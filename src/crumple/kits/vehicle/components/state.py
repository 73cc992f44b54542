"""The saved state of each vehicle's parts. A part that was never touched has no entry."""

from dataclasses import dataclass, field
from typing import Any

from crumple.kits.vehicle.components.contract import Lifecycle

SOUND = "sound"


@dataclass
class PartBlame:
    cause: str
    source: str | None = None
    instigator: str | None = None


@dataclass
class Part:
    health: float = 1.0
    state: str = SOUND
    progress: float = 0.0
    """From 0 to 1, toward the next state by escalation."""
    blame: PartBlame | None = None
    lifecycle: Lifecycle | None = None
    since_tick: int = 0
    changed_tick: int = 0


@dataclass
class PartStates:
    parts: dict[str, Part] = field(default_factory=dict)
    fuel: float = 1.0
    revision: int = 0
    wreck_recorded: bool = False
    """Its last change record said that it had no health left."""
    shed_tick: int | None = None
    """When a part last fell off."""


@dataclass
class ComponentsState:
    vehicles: dict[str, PartStates] = field(default_factory=dict)
    worsening: list[str] = field(default_factory=list)
    """The vehicles with a fault that time or use makes worse."""
    guards: dict[str, dict[str, Any]] = field(default_factory=dict)
