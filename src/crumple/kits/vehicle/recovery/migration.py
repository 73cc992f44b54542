"""Moves the state of a format-1 save, which was JSON by vehicle, into the tables."""

from collections.abc import Callable, Mapping
from typing import Any

from crumple.core import lists
from crumple.core.symbols import symbol, word_of
from crumple.kits.vehicle.core import ControlSource
from crumple.kits.vehicle.recovery.criteria import CRITERIA
from crumple.kits.vehicle.recovery.laws import Laws
from crumple.kits.vehicle.recovery.rows import NO_GOAL, Loss, RecoveryView, Request
from crumple.kits.vehicle.recovery.service import set_expectation

Json = Mapping[str, Any]


def migrate(state: Json, view: RecoveryView, laws: Laws, row_of: Callable[[str], int]) -> None:
    for entity, by_source in state.get("reactions", {}).items():
        for source, reaction in by_source.items():
            _add_reaction(view, laws, row_of(entity), ControlSource[source.upper()], reaction)
    for entity, loss in state.get("losses", {}).items():
        _fill_loss(view.rows[row_of(entity)].loss, loss)
    for entity, request in state.get("requests", {}).items():
        _fill_request(view.rows[row_of(entity)].request, request)
    for entity, tick in state.get("due_tick", {}).items():
        view.rows[row_of(entity)].due_tick = tick


def _add_reaction(view: RecoveryView, laws: Laws, row: int, source: int, old: Json) -> None:
    node, memory = lists.append(view.reactions, view.rows[row].reactions), old["memory"]
    node.source, node.name, node.detail = source, symbol(old["name"]), symbol(old["detail"])
    node.strength, node.started_tick = old["strength"], old["started_tick"]
    if ticket := old["ticket"]:
        node.commands, node.serial, node.goal_version = True, ticket["serial"], ticket["goal_version"]
    if laws.is_compiled(word_of(view.rows[row].type)):
        kept = node.memory
        kept.throttle, kept.steer = memory.get("throttle", 0.0), memory.get("steer", 0.0)
        kept.bias, kept.braking = memory.get("wrench", memory.get("dice", 0.0)), "braking" in memory
    else:
        laws.store_memory(row, source, memory)


def _fill_loss(loss: Loss, old: Json) -> None:
    loss.trigger, loss.source = symbol(old["trigger"]), symbol(old["source"])
    loss.started_tick, loss.tries = old["started_tick"], old["tries"]
    loss.goal_version = NO_GOAL if old["goal_version"] is None else old["goal_version"]
    loss.needs_driver, loss.failed_driver = old["needs_driver"], symbol(old.get("failed_driver"))


def _fill_request(request: Request, old: Json) -> None:
    request.status, request.version, request.cause = (
        symbol(old["status"]),
        old["version"],
        symbol(old["cause"]),
    )
    request.source, request.epoch = ControlSource[(old["source"] or "none").upper()], old["epoch"]
    request.goal_version, request.had_goal = old["goal_version"], old["had_goal"]
    request.requested, request.ended = old["requested"], old["ended"] or 0.0
    request.waiting_for = sum(1 << CRITERIA.index(name) for name in old["waiting_for"])
    set_expectation(request, old["expected"], old["fallbacks"])
