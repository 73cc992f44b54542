"""Fires rules and carries out their actions."""

from bisect import insort
from collections.abc import Mapping
from functools import partial
from typing import Any

from crumple.core.context import Context
from crumple.core.errors import CrumpleError
from crumple.core.events import Event
from crumple.core.record import plain
from crumple.core.schema import parse
from crumple.core.taps import Tap
from crumple.core.verbs import Verb
from crumple.kits.play.routes import topic_of
from crumple.kits.play.rules.contract import RuleFailed, RuleFired
from crumple.kits.play.rules.prepared import EACH, Prepared
from crumple.kits.play.rules.references import Resolver
from crumple.kits.play.rules.state import Delayed, Memory

MOST_DELAYED = 4096
MOST_CHAINED = 1000
"""Deeply chained firings in one tick. A branching chain grows huge well before the depth limit."""
_DEEP = 3


class Runner:
    def __init__(self, ctx: Context, memory: Memory) -> None:
        self._ctx, self._memory, self._resolver = ctx, memory, Resolver(ctx)
        self._rules: dict[str, Prepared] = {}
        self._by_topic: dict[str, list[Prepared]] = {}
        self._by_period: dict[int, list[Prepared]] = {}
        self._verbs: dict[str, Verb] = {}

    def take_on(self, rules: list[Prepared]) -> None:
        """While the kit is being wired. Only the events that rules name are listened for."""
        self._rules = {rule.name: rule for rule in rules}
        self._by_topic, self._by_period, self._verbs = {}, {}, {}
        for rule in rules:
            if rule.topic:
                self._by_topic.setdefault(rule.topic, []).append(rule)
            else:
                period = max(1, self._ctx.ticks(rule.document.every or 0.0))
                self._by_period.setdefault(period, []).append(rule)
        for topic in self._by_topic:
            self._ctx.on_behalf(topic, self._hear)

    def run_due(self) -> None:
        tick, delayed = self._ctx.tick, self._memory.delayed
        while delayed and delayed[0].due_tick <= tick:
            due = delayed.pop(0)
            self._act(self._rules[due.rule], due.fields)
        for period, rules in self._by_period.items():
            if tick % period == 0:
                for rule in rules:
                    self._consider(rule, {})

    def _hear(self, event: Event) -> None:
        for rule in self._by_topic[event.topic]:
            self._consider(rule, event)

    def _consider(self, rule: Prepared, fields: Mapping[str, Any]) -> None:
        document, ctx = rule.document, self._ctx
        last = self._memory.fired_tick.get(rule.name)
        if last is not None and (document.once or ctx.tick - last < max(1, ctx.ticks(document.cooldown))):
            return
        if document.for_each:
            cases = [{EACH: one, **fields} for one in ctx.entities.matching(document.for_each)]
            for case in [case for case in cases if self._applies(rule, case)]:
                self._fire(rule, case)
        elif self._applies(rule, fields):
            self._fire(rule, fields)

    def _applies(self, rule: Prepared, fields: Mapping[str, Any]) -> bool:
        if not rule.refers:
            return rule.filter.applies(fields, self._ctx.facts)
        try:
            resolved = parse(Tap, self._resolver.values(rule.filter.given(), fields), rule.name)
        except CrumpleError:  # an event cannot be about someone who is not there
            return False
        return resolved.applies(fields, self._ctx.facts)

    def _fire(self, rule: Prepared, given: Mapping[str, Any]) -> None:
        document, ctx, memory = rule.document, self._ctx, self._memory
        if ctx.depth >= _DEEP and not self._has_budget(rule):
            return
        if document.once or document.cooldown:
            memory.fired_tick[rule.name] = ctx.tick
        fields = plain(given)
        if ctx.heard(RuleFired):
            ctx.emit(RuleFired(rule=rule.name, fields=fields))
        if not document.delay:
            self._act(rule, fields)
        elif len(memory.delayed) < MOST_DELAYED:
            due = Delayed(ctx.tick + max(1, ctx.ticks(document.delay)), rule.name, plain(fields))
            insort(memory.delayed, due, key=lambda one: one.due_tick)
        else:
            self._fail(rule, "delay", f"At most {MOST_DELAYED} delayed rules can wait at once.")

    def _has_budget(self, rule: Prepared) -> bool:
        memory = self._memory
        if memory.chained_tick != self._ctx.tick:
            memory.chained_tick, memory.chained = self._ctx.tick, 0
        memory.chained += 1
        if memory.chained == MOST_CHAINED + 1:
            self._fail(rule, "chain", f"Rules set each other off over {MOST_CHAINED} times in one tick.")
        return memory.chained <= MOST_CHAINED

    def _act(self, rule: Prepared, fields: Mapping[str, Any]) -> None:
        for action in rule.document.actions():
            name = action.verb or action.emit or ""
            try:
                arguments = self._resolver.arguments(action.with_, fields)
                if action.verb:
                    self._verb(name).run(arguments)
                else:
                    self._ctx.emit_data(topic_of(name), arguments, partial(self._fail, rule, name))
            except CrumpleError as error:
                self._fail(rule, name, error)

    def _verb(self, name: str) -> Verb:
        if name not in self._verbs:
            self._verbs = self._ctx.verbs()
        if name not in self._verbs:
            raise CrumpleError(f"The kit that had the verb {name} was removed.")
        return self._verbs[name]

    def _fail(self, rule: Prepared, action: str, reason: object) -> None:
        self._memory.failures[rule.name] = f"{action}: {reason}"
        self._ctx.emit(RuleFailed(rule=rule.name, action=action, reason=str(reason)))
