"""Data taps as rows, and the one rule that matches and applies them, for kernels and for Python.

A payload is a run of cells: its fields, and then the variables and tags that the taps ask about. A condition
is a chain of tests, each of which names the next for either outcome.
"""

import math
from enum import IntEnum

from crumple.core.binding import invoke
from crumple.core.jit import helper
from crumple.core.pool import Pool
from crumple.core.refs import View
from crumple.core.tables import Floats, Group, Ints, Rows

NUMBER = -1
"""The `text` of a cell that holds a number."""
PASS, FAIL = -1, -2
NO_HANDLER = -1


class Compare(IntEnum):
    EQUAL = 0
    LESS = 1
    AT_MOST = 2
    MORE = 3
    AT_LEAST = 4


class Operation(IntEnum):
    """In the order that they apply. `min` is a floor and `max` a ceiling."""

    SET = 0
    ADD = 1
    MUL = 2
    MIN = 3
    MAX = 4


class Cell(Group):
    number: float
    """NaN for anything but a number, which is then neither above nor below one."""
    text: int
    draft: float
    """What the matching tap would make of the number."""


class Test(Group):
    cell: int
    compare: int
    number: float
    text: int
    if_true: int
    if_false: int


class Edit(Group):
    cell: int
    operation: int
    operand: float
    low: float
    high: float
    """The range that the field allows."""


class Handler(Group):
    first_test: int
    first_edit: int
    edit_count: int
    cancels: bool
    in_python: bool
    """It is a callback, or a tap that writes something other than a plain number."""


class Word(Group):
    """What a column of the payload's row holds. Column n is cell n."""

    is_float: bool
    is_text: bool


class ChainState(Group):
    tapped: bool
    """Something would answer."""
    stale: bool = True
    """Taps have come or gone since the rows were made."""
    has_facts: bool
    reported: bool
    """Someone listens for the taps that fire."""


class Chain(View):
    """The handlers of one hook, in order."""

    state: ChainState
    handlers: Pool[Handler]
    tests: Pool[Test]
    edits: Pool[Edit]
    cells: Pool[Cell]
    words: Pool[Word]
    floats: Floats
    ints: Ints
    """These two are the memory of the payload's row."""
    rebuild: int
    read_facts: int
    answer: int
    """These three are calls into Python. `answer` lets a handler act there, and says if it cancelled."""


@helper
def passes(tests: Rows[Test], cells: Rows[Cell], at: int) -> bool:
    while at >= 0:
        test = tests[at]
        cell = cells[test.cell]
        if test.compare == Compare.EQUAL:
            holds = cell.text == test.text and (cell.text != NUMBER or cell.number == test.number)
        elif test.compare == Compare.LESS:
            holds = cell.number < test.number
        elif test.compare == Compare.AT_MOST:
            holds = cell.number <= test.number
        elif test.compare == Compare.MORE:
            holds = cell.number > test.number
        else:
            holds = cell.number >= test.number
        at = test.if_true if holds else test.if_false
    return at == PASS


@helper
def next_handler(start: int, chain: Chain) -> int:
    """The first handler from `start` that applies, with its edits worked out in the cells' drafts."""
    cells, edits = chain.cells, chain.edits
    for index in range(start, len(chain.handlers)):
        handler = chain.handlers[index]
        if not passes(chain.tests, cells, handler.first_test):
            continue
        for at in range(handler.first_edit, handler.first_edit + handler.edit_count):
            cells[edits[at].cell].draft = cells[edits[at].cell].number
        for at in range(handler.first_edit, handler.first_edit + handler.edit_count):
            cell, operation, operand = cells[edits[at].cell], edits[at].operation, edits[at].operand
            if operation == Operation.ADD:
                cell.draft += operand
            elif operation == Operation.MUL:
                cell.draft *= operand
            elif operation == Operation.SET or (
                cell.draft < operand if operation == Operation.MIN else cell.draft > operand
            ):
                cell.draft = operand
        return index
    return NO_HANDLER


@helper
def answer_row(chain: Chain) -> bool:
    """Put the payload's row to each handler in turn. Says whether one cancelled."""
    if chain.state.stale:
        invoke(chain.rebuild, 0)
    for at in range(len(chain.words)):
        word, cell = chain.words[at], chain.cells[at]
        cell.number = math.nan if word.is_text else chain.floats[at] if word.is_float else chain.ints[at]
        cell.text = chain.ints[at] if word.is_text else NUMBER if cell.number == cell.number else 0
    if chain.state.has_facts:
        invoke(chain.read_facts, 0)
    index = next_handler(0, chain)
    while index != NO_HANDLER:
        handler = chain.handlers[index]
        if handler.in_python or chain.state.reported or not _commit(chain, handler):
            if invoke(chain.answer, index):
                return True
        elif handler.cancels:
            return True
        index = next_handler(index + 1, chain)
    return False


@helper
def _commit(chain: Chain, handler: Handler) -> bool:
    """Write a tap's drafts, unless one is out of range. Python words the refusal."""
    for at in range(handler.first_edit, handler.first_edit + handler.edit_count):
        edit = chain.edits[at]
        if not edit.low <= chain.cells[edit.cell].draft <= edit.high:
            return False
    for at in range(handler.first_edit, handler.first_edit + handler.edit_count):
        index = chain.edits[at].cell
        cell = chain.cells[index]
        chain.floats[index] = cell.number = cell.draft
        cell.text = NUMBER
    return True
