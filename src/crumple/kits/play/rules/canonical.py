"""Canonical form of a rule's untyped parts, so that "100" matches 100 and equal rules have one digest."""

from contextlib import suppress
from typing import Any

from crumple.core.context import Context
from crumple.core.errors import CrumpleError
from crumple.core.record import camel
from crumple.core.schema import canonical, parse
from crumple.kits.play.rules.compiled import CompiledRule
from crumple.kits.play.rules.contract import Rule, RuleAction
from crumple.kits.world.spawn import Instance, Spawner, SpawnRequest


def canonical_rule(rule: Rule, ctx: Context) -> Rule:
    """A rule with a mistake is left as it is, for the kit's check to explain."""
    with suppress(CrumpleError):
        values, compiled = rule.given(), CompiledRule(rule, 0)
        if compiled.topic:
            conditions = compiled.filter.normalised_for(ctx.event_type(compiled.topic)).given()
            values |= {key: conditions[key] for key in ("match", "if") if key in conditions}
        actions = [
            one.given() | ({"with": _arguments(one, ctx)} if one.with_ else {}) for one in rule.actions()
        ]
        return parse(Rule, values | {"do": actions if isinstance(rule.do, list) else actions[0]}, "rule")
    return rule


def _arguments(action: RuleAction, ctx: Context) -> dict[str, Any]:
    given: dict[str, Any] = action.with_
    if action.verb == "spawn" or action.emit == SpawnRequest.topic:
        given = canonical(Instance, given)
        what = {key: given[key] for key in ("archetype", "kind", "set") if key in given}
        with suppress(CrumpleError):
            given |= ctx.service(Spawner).canonical(parse(Instance, what, "spawn"))
    elif action.emit:
        given = canonical(ctx.event_type(action.emit), given)
    elif verb := ctx.verbs().get(action.verb or ""):
        verb.bind(given)
        types = {key: parameter.annotation for key, parameter in verb.parameters().items()}
        given = {camel(key): canonical(types[camel(key)], value) for key, value in given.items()}
    return given
