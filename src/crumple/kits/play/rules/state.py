"""The saved state of `game.rules`."""

from dataclasses import dataclass, field
from typing import Any

EVERYONE = ""
"""In place of an entity, for what belongs to the game as a whole."""


@dataclass
class DelayedRule:
    due_tick: int
    rule: str
    fields: dict[str, Any]


@dataclass
class Message:
    text: str
    until_tick: int


@dataclass
class RulesState:
    fired_tick: dict[str, int] = field(default_factory=dict)
    """When each rule with `once` or a cooldown last fired."""
    delayed: list[DelayedRule] = field(default_factory=list)
    """Soonest first."""
    chained_tick: int = 0
    chained: int = 0
    """How many times rules fired deep in a chain during `chained_tick`."""
    failures: dict[str, str] = field(default_factory=dict)
    counters: dict[str, dict[str, float]] = field(default_factory=dict)
    """By entity, then by name."""
    messages: dict[str, Message] = field(default_factory=dict)
    """By the entity that each is for."""
