"""One hook's handlers as the rows of `tap_rows`, and the part of answering that needs Python."""

import copy
import sys
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, cast

import numpy as np
from pydantic.fields import FieldInfo

from crumple.core import columns
from crumple.core.binding import Call, invoke
from crumple.core.dispatch import Dispatcher
from crumple.core.errors import CrumpleError
from crumple.core.events import EventBus
from crumple.core.hooks import (
    Hook,
    HookHandler,
    HookRefused,
    Mutable,
    TapFired,
    checked_write,
    mutable_fields,
)
from crumple.core.jit import helper
from crumple.core.memo import memo
from crumple.core.pool import Pool
from crumple.core.record import attribute_names, camel
from crumple.core.refs import Ref, View
from crumple.core.tables import new_row
from crumple.core.tap_program import NO, TapProgram, Value, encode
from crumple.core.tap_rows import (
    NO_HANDLER,
    PASS,
    Cell,
    Chain,
    ChainState,
    Edit,
    Handler,
    Test,
    Word,
    answer_row,
    next_handler,
)
from crumple.core.taps import EDITS, Tap, WorldQueries


class Question(View):
    """A hook, for a kernel to ask: fill `row`, call `is_cancelled`, and read the answer from `row`."""

    row: Any
    """Its columns are derived from the hook's declaration."""
    state: ChainState
    answer: int


@helper
def is_cancelled(question: Question) -> bool:
    """Ask a hook. A Python handler pauses the kernel here, and sees the world as it is now."""
    return question.state.tapped and invoke(question.answer, 0) != 0


class HookChain:
    def __init__(
        self,
        kind: type[Hook],
        find_handlers: Callable[[], Sequence[HookHandler]],
        calls: Dispatcher,
        events: EventBus,
        facts: WorldQueries,
    ) -> None:
        self._kind, self._find_handlers = kind, find_handlers
        self._calls, self._events, self._facts = calls, events, facts
        self._handlers: Sequence[HookHandler] = ()
        self._program: TapProgram
        self._read: dict[str, int] = {}
        """The cells of the fields that some tap names."""
        self._set_facts: list[int] = []
        self.state, self._row = new_row(ChainState), new_row(columns.row_class(kind))
        self._first_answer = Call(self._answer_first)
        self._answer_handle = Ref(self._first_answer.handle)

    @cached_property
    def _rows(self) -> Chain:
        """Most hooks are never tapped, and so never need these."""
        memory, words = cast(Any, self._row), Pool(Word)
        for column in columns.columns_of(self._kind):
            word = words.add()
            word.is_float, word.is_text = column.sort == "number", column.sort == "text"
        return Chain(
            state=self.state,
            handlers=Pool(Handler),
            tests=Pool(Test),
            edits=Pool(Edit),
            cells=Pool(Cell),
            words=words,
            floats=np.frombuffer(memory, np.float64),
            ints=np.frombuffer(memory, np.int64),
            rebuild=Call(self._rebuild),
            read_facts=Call(lambda _: self._encode_facts(self._payload())),
            answer=Call(self._answer_row),
        )

    @cached_property
    def next_handler(self) -> Call:
        return Call(next_handler, self._rows)

    @cached_property
    def answer_row(self) -> Call:
        return Call(answer_row, self._rows)

    def question(self) -> Question:
        found = columns.columns_of(self._kind)
        if len(found) < len(attribute_names(self._kind)) or any(column.sort == "point" for column in found):
            raise CrumpleError(
                f"A kernel can ask {self._kind.topic} only if its fields are numbers, flags and text."
            )
        return Question(row=self._row, state=self.state, answer=self._answer_handle)

    def _answer_first(self, _: int) -> int:
        """Stands in for `answer_row` until the hook has a handler."""
        if not self._find_handlers():
            self.state.tapped = False
            return 0
        self._answer_handle.set(self.answer_row.handle)
        return self.answer_row()

    def ask(self, hook: Hook) -> None:
        if self.state.stale:
            self._rebuild(0)
        self._encode(hook)
        index = self.next_handler(0)
        while index != NO_HANDLER and not self._answer(hook, index):
            index = self.next_handler(index + 1)

    def _rebuild(self, _: int) -> None:
        rows, self._handlers = self._rows, self._find_handlers()
        program = self._program = TapProgram(attribute_names(self._kind))
        for pool in (rows.handlers, rows.tests, rows.edits, rows.cells):
            pool.clear()
        self._read, self._set_facts = {}, []
        for handler in self._handlers:
            row, tap = rows.handlers.add(), handler.answer
            row.first_test, row.in_python = PASS, True
            if isinstance(tap, Tap):
                self._add_tap(row, tap)
        for values in program.tests:
            test = rows.tests.add()
            test.cell, test.compare, test.number, test.text, test.if_true, test.if_false = values
        for _ in range(program.cell_count):
            cell = rows.cells.add()
            cell.number, cell.text = NO
        state = self.state
        state.stale, state.tapped = False, bool(self._handlers)
        state.has_facts = bool(program.variables or program.tags)

    def _add_tap(self, row: Handler, tap: Tap) -> None:
        program, edits, ranges = self._program, self._rows.edits, _plain_ranges(self._kind)
        row.first_test, row.first_edit, row.cancels = program.add(tap), len(edits), tap.cancel
        row.in_python = not set(tap.written()) <= set(ranges) or (tap.cancel and not self._kind.cancellable)
        for operation, name in enumerate(EDITS):
            for key, operand in getattr(tap, name).items():
                edit = edits.add()
                edit.cell, edit.operation, edit.operand = (
                    program.fields[key],
                    operation,
                    encode(operand).number,
                )
                edit.low, edit.high = ranges.get(key, (0.0, 0.0))
        row.edit_count = len(edits) - row.first_edit
        self._read |= {key: program.fields[key] for key in tap.fields()}

    def _payload(self) -> Hook:
        return cast(Hook, columns.reader(self._kind)(self._row, 0))

    def _encode(self, hook: Hook) -> None:
        for key, index in self._read.items():
            self._set_cell(index, encode(hook[key]))
        if self.state.has_facts:
            self._encode_facts(hook)

    def _encode_facts(self, hook: Hook) -> None:
        found = self._program.facts(hook, self._facts)
        for index, value in (dict.fromkeys(self._set_facts, NO) | found).items():
            self._set_cell(index, value)
        self._set_facts = list(found)

    def _set_cell(self, index: int, value: Value) -> None:
        cell = self._rows.cells[index]
        cell.number, cell.text = value

    def _answer_row(self, index: int) -> bool:
        hook = self._payload()
        cancelled = self._answer(hook, index)
        columns.fill(self._row, hook)
        return cancelled

    def _answer(self, hook: Hook, index: int) -> bool:
        """Let one handler act. Says whether it cancelled."""
        handler = self._handlers[index]
        if isinstance(tap := handler.answer, Tap):
            cells, computed = self._rows.cells, (*tap.add, *tap.mul, *tap.min, *tap.max)
            edits = tap.set | {key: cells[self._read[key]].draft for key in computed}
            self._apply(hook, handler.name, edits, (tap.reason or handler.name) if tap.cancel else "")
        else:
            self._ask_callback(hook, handler.name, tap, handler.tier == "kit")
        self._encode(hook)
        return bool(hook.cancelled)

    def _ask_callback(self, hook: Hook, name: str, callback: Callable[[Any], object], of_kit: bool) -> None:
        draft = copy.copy(hook)
        self._calls.in_hook = True
        try:
            finished = self._calls.call_back(callback, draft, of_kit)
        finally:
            self._calls.in_hook = False
        if finished:
            before = vars(hook)
            edits = {
                camel(attribute): value
                for attribute, value in vars(draft).items()
                if not attribute.startswith("_")
                and (attribute not in before or value is not before[attribute])
            }
            self._apply(hook, name, edits, draft.cancelled)

    def _apply(self, hook: Hook, name: str, edits: Mapping[str, Any], cancel_reason: str) -> None:
        changes = {}
        for key, value in edits.items():
            try:
                changes[key] = checked_write(type(hook), key, value)
            except ValueError as refusal:
                self._events.emit(HookRefused(hook=hook.topic, tap=name, field=key, reason=str(refusal)))
            else:
                setattr(hook, attribute_names(type(hook))[key], changes[key])
        if cancel_reason and hook.cancellable:
            hook.cancel(cancel_reason)
        elif cancel_reason:
            self._events.emit(
                HookRefused(hook=hook.topic, tap=name, field="cancel", reason="not cancellable")
            )
        if changes or hook.cancelled:
            self._events.emit(TapFired(hook=hook.topic, tap=name, changes=changes, cancelled=hook.cancelled))


@memo
def _plain_ranges(kind: type[Hook]) -> dict[str, tuple[float, float]]:
    """The mutable fields that are floats with no rule but a range, which a kernel can check by itself."""
    ranges = {}
    for key, annotation in mutable_fields(kind).items():
        field = FieldInfo.from_annotation(annotation)
        rules = [rule for rule in field.metadata if rule is not Mutable]
        lows, highs = ([getattr(rule, end) for rule in rules if hasattr(rule, end)] for end in ("ge", "le"))
        if field.annotation is float and len(lows) + len(highs) == len(rules):
            ranges[key] = max([-sys.float_info.max, *lows]), min([sys.float_info.max, *highs])
    return ranges
