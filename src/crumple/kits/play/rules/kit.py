"""Registration of `game.rules`."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from crumple.core.errors import CrumpleError
from crumple.core.kit import Kit
from crumple.core.schedule import Phase
from crumple.kits.play.rules import contract
from crumple.kits.play.rules.canonical import canonical_rule
from crumple.kits.play.rules.compiled import CompiledRule
from crumple.kits.play.rules.contract import MAX_RULES, MESSAGE, OWN_MESSAGE, PREFIX, Rule, RulesSettings
from crumple.kits.play.rules.runner import RuleRunner
from crumple.kits.play.rules.service import Rules
from crumple.kits.play.rules.state import RulesState
from crumple.kits.play.rules.validation import RuleValidator
from crumple.kits.vehicle.core import Fleet


class RulesKit(Kit):
    """Rules as data: on an event or a timer, run verbs or emit events."""

    id = "game.rules"
    requires = ("game.engine", "physics.bodies", "spawn.entities")
    after = ("objective.knockout",)
    events = (
        contract.RulesStarted,
        contract.RuleFired,
        contract.RuleFailed,
        contract.Counted,
        contract.MessageShown,
    )
    collections = {"rules": Rule}
    settings: RulesSettings

    def wire(self) -> None:
        ctx = self.ctx
        self._state = ctx.state(RulesState)
        self._service = ctx.provide(Rules(self, self._state))
        self._runner = RuleRunner(ctx, self._state)
        self._documents: list[Rule] = []
        self._compiled: dict[int, CompiledRule] = {}
        ctx.each_tick(Phase.RULES, self._runner.run_due)
        self._declare_variables()

    def check(self) -> None:
        if rules := self._rules():
            validator = RuleValidator(self.ctx, self.settings.counters)
            for index, rule in rules.items():
                with _error_context(rule.document, index):
                    validator.check(rule)

    def canonical(self, document: Rule) -> dict[str, Any]:
        return canonical_rule(document, self.ctx).given()

    def start(self) -> None:
        self._rewire()

    def populate(self) -> None:
        self.ctx.emit(contract.RulesStarted())

    def configured(self, before: RulesSettings) -> None:
        self._rewire()

    def restored(self, cache: bytes | None) -> None:
        self._rewire()

    def forget(self, entity: str) -> None:
        self._state.counters.pop(entity, None)
        self._state.messages.pop(entity, None)

    def _rules(self) -> dict[int, CompiledRule]:
        """Those that are enabled, by their place in the collection."""
        documents = self.ctx.documents("rules", Rule)
        if documents is not self._documents:
            if len(documents) > MAX_RULES:
                raise CrumpleError(f"A world holds at most {MAX_RULES} rules, not {len(documents)}.")
            compiled = {}
            for index, document in enumerate(documents):
                if document.enabled:
                    with _error_context(document, index):
                        compiled[index] = CompiledRule(canonical_rule(document, self.ctx), index)
            self._documents, self._compiled = documents, compiled
        return self._compiled

    def _rewire(self) -> None:
        rules = list(self._rules().values())
        with self.ctx.rewiring():
            self._runner.set_rules(rules)
            self._declare_variables()

    def _declare_variables(self) -> None:
        ctx = self.ctx
        ctx.variable(PREFIX + MESSAGE, lambda _: self._service.message(), "The text on everyone's screen")
        ctx.variable(PREFIX + OWN_MESSAGE, self._own_message, "The text for one player", per_entity=True)
        for name in self.settings.counters:
            ctx.variable(PREFIX + name, partial(self._count, name), "A counter")

    def _count(self, name: str, entity: str | None) -> float:
        return self._service.counter(name)

    def _own_message(self, entity: str | None) -> str | None:
        entities, fleet = self.ctx.entities, self.ctx.find(Fleet)
        if not self._state.messages or not (
            who := entity or next(iter(entities.matching(kind="player")), "")
        ):
            return None
        vehicle = fleet.subject(who) if fleet and entities[who].kind == "player" else None
        return self._service.message(who) or (self._service.message(vehicle) if vehicle else None)


@contextmanager
def _error_context(rule: Rule, index: int) -> Iterator[None]:
    try:
        yield
    except CrumpleError as error:
        named = f" ({rule.id})" if rule.id else ""
        raise CrumpleError(f"rules[{index}]{named}: {error}") from None
