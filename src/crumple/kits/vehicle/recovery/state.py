"""The saved state of reactions, losses of control and recovery requests."""

from dataclasses import dataclass, field

from crumple.kits.vehicle.recovery.contract import RecoveryRequest
from crumple.kits.vehicle.recovery.extension import Reaction


@dataclass
class Loss:
    trigger: str
    source: str | None
    started_tick: int
    goal_version: int | None
    """None if it had no goal."""
    tries: int = 0
    """At righting it."""
    needs_driver: bool = False
    failed_driver: str | None = None
    """Who was at the wheel, as they may get out."""


@dataclass
class RecoveryState:
    reactions: dict[str, dict[str, Reaction]] = field(default_factory=dict)
    """By vehicle, then by control source: each source runs one at a time."""
    losses: dict[str, Loss] = field(default_factory=dict)
    requests: dict[str, RecoveryRequest] = field(default_factory=dict)
    """Each vehicle's latest."""
    due_tick: dict[str, int] = field(default_factory=dict)
    """When each vehicle with a loss or an active request is next checked."""
