"""Static validation of rules, before they fire."""

from collections.abc import Iterable, Mapping
from dataclasses import MISSING, fields
from typing import Any

from crumple.core import checks
from crumple.core.context import Context
from crumple.core.errors import CrumpleError, unknown
from crumple.core.record import attribute_names, camel
from crumple.core.schema import normalise_keys, parse
from crumple.kits.play.rules.compiled import EACH, CompiledRule
from crumple.kits.play.rules.contract import PREFIX, RuleAction
from crumple.kits.play.rules.references import PLACES, PLAYER, field_of, references_in
from crumple.kits.play.rules.service import instance_of
from crumple.kits.world.spawn import Instance, Spawner, SpawnRequest

_COUNTING = ("set_counter", "add_to_counter")


class RuleValidator:
    def __init__(self, ctx: Context, counters: Iterable[str]) -> None:
        self._ctx, self._verbs, self._counters = ctx, ctx.verbs(), list(counters)
        self._variables = dict.fromkeys([*ctx.variables(), *(PREFIX + name for name in self._counters)])
        self._scene_ids = dict.fromkeys(
            f"@{instance.id}"
            for collection in ("scene", "spawns")
            for instance in ctx.documents(collection, Instance)
            if instance.id
        )

    def check(self, rule: CompiledRule) -> None:
        known = list(attribute_names(self._ctx.event_type(rule.topic))) if rule.topic else []
        known += [EACH] if rule.document.for_each else []
        for key in rule.filter.fields():
            if key not in known:
                raise unknown(f"{rule.topic or 'timer'} field", key, known)
        for condition in rule.filter.comparisons():
            if condition.var and condition.var not in self._variables:
                raise unknown("variable", condition.var, self._variables)
            if condition.has_tag and not known:
                raise CrumpleError("hasTag has no entity to test here. Use forEach, or another event.")
        actions = rule.document.actions()
        for reference in references_in([rule.filter.given(), *(action.with_ for action in actions)]):
            self._check_reference(reference, known)
        for action in actions:
            self._check_action(action)

    def _check_reference(self, reference: str, known: list[str]) -> None:
        if (key := field_of(reference)) is None:
            if reference not in self._scene_ids:
                raise unknown("scene id", reference, self._scene_ids)
        elif key not in known and reference != PLAYER and reference[1:] not in self._variables:
            names = self._variables if "." in reference else [*known, PLAYER[1:]]
            raise unknown("field or variable", reference, [f"${name}" for name in names])

    def _check_action(self, action: RuleAction) -> None:
        fixed = {key: value for key, value in action.with_.items() if not references_in(value)}
        for key in PLACES:
            if isinstance(fixed.get(key), str):
                raise CrumpleError(f'{key} must be a place, or a reference such as "@{fixed[key]}".')
        if action.emit:
            self._check_event(action.emit, action.with_, fixed)
        elif action.verb in self._verbs:
            self._verbs[action.verb].bind(action.with_)
        else:
            error = unknown("verb", action.verb, self._verbs)
            raise CrumpleError(f"{error} If it belongs to another kit, install that kit.")
        if f"@{fixed.get('entity')}" in self._scene_ids:
            raise CrumpleError(f'A scene id is written with an @, as in "@{fixed["entity"]}".')
        if action.verb in _COUNTING and "name" in fixed:
            try:
                checks.choice(fixed["name"], "counter", self._counters)
            except CrumpleError as error:
                raise CrumpleError(f"{error} Declare it under counters, in game.rules's settings.") from None
        if action.verb == "spawn" or action.emit == SpawnRequest.topic:
            self._check_spawn(action.with_, fixed)

    def _check_event(self, topic: str, given: Mapping[str, Any], fixed: Mapping[str, Any]) -> None:
        kind = self._ctx.event_type(topic)
        if len(fixed) == len(given):
            parse(kind, given, topic, "field")
        spelt = normalise_keys(kind, dict.fromkeys(given), topic, "field")
        for one in fields(kind):
            if one.default is one.default_factory is MISSING and camel(one.name) not in spelt:
                raise CrumpleError(f"{topic}: {camel(one.name)} is missing.")

    def _check_spawn(self, given: Mapping[str, Any], fixed: Mapping[str, Any]) -> None:
        if all(key in fixed for key in ("archetype", "kind") if key in given):
            instance = instance_of(
                {key: fixed[key] for key in ("archetype", "kind", "at", "yaw", "set") if key in fixed}
            )
            spawner = self._ctx.service(Spawner)
            spawner.check(*spawner.request_of(instance, instance.at))
