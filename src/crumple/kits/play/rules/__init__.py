"""The kit `game.rules`: rules as data, with counters and messages."""

from crumple.kits.play.rules.contract import (
    Counted,
    MessageShown,
    Rule,
    RuleAction,
    RuleFailed,
    RuleFired,
    RulesStarted,
)
from crumple.kits.play.rules.service import Rules

__all__ = [
    "Counted",
    "MessageShown",
    "Rule",
    "RuleAction",
    "RuleFailed",
    "RuleFired",
    "Rules",
    "RulesStarted",
]
