"""Events as typed buffers: how kernels post them, and how they reach kernels that listen.

hit = post(damaged)
hit.entity, hit.amount = vehicle.id, amount
"""

from typing import Any

from crumple.core.binding import invoke
from crumple.core.jit import helper
from crumple.core.pool import Pool
from crumple.core.refs import View
from crumple.core.tables import Group, Ints

MAX_CHAIN_DEPTH = 8
"""How many times listeners may set off further events before the chain is stopped."""
MAX_KIT_CHAIN_DEPTH = 32
"""Kits hear more of a chain than users do, so that a stopped chain leaves their state consistent."""
NO_LIMIT = 1 << 62


class Topic(Group):
    heard: bool
    """Someone listens, in a kernel or in Python."""
    in_python: bool
    first_listener: int
    listener_count: int
    round: int
    """The round in which its buffer was last written. Rows of an earlier one are spent."""


class Posted(Group):
    topic: int
    row: int
    depth: int


class Cursor(Group):
    next: int
    limit: int = NO_LIMIT
    """Python has something waiting that comes before this entry of the log."""
    depth: int
    """The chain depth of whatever is emitted now."""
    round: int = 1
    """Counts the times that the log was emptied."""
    stopped_at: int = -1
    """The entry that Python must now deliver, if any."""


class EventLog(View):
    """What kernels have posted and listeners have yet to get, in order."""

    entries: Pool[Posted]
    cursor: Cursor
    topics: Pool[Topic]
    listeners: Ints
    """The handles of the kernels that listen, by topic."""


class EventBuffer(View):
    """The rows of one type of event. Their columns are derived from its declaration."""

    rows: Pool[Any]
    topic: int
    log: EventLog


@helper
def is_heard(buffer: EventBuffer) -> bool:
    return buffer.log.topics[buffer.topic].heard


@helper
def is_heard_in_python(buffer: EventBuffer) -> bool:
    """An event with lists has no full row. Post it only if this is false, and else have Python emit it."""
    return buffer.log.topics[buffer.topic].in_python


@helper
def post(buffer: EventBuffer) -> Any:
    """Emit an event from a kernel. Fill the row that it returns before posting another."""
    buffer.rows.truncate(_log(buffer.log, buffer.topic, len(buffer.rows)))
    return buffer.rows.add()


@helper
def _log(log: EventLog, number: int, used: int) -> int:
    topic, cursor = log.topics[number], log.cursor
    row = used if topic.round == cursor.round else 0
    if topic.heard:
        topic.round, entry = cursor.round, log.entries.add()
        entry.topic, entry.row, entry.depth = number, row, cursor.depth
    return row


@helper
def run_listeners(log: EventLog) -> bool:
    """Deliver to kernels until the log is empty, or until Python must act, in which case it says True."""
    cursor = log.cursor
    while cursor.stopped_at < 0 and cursor.next < min(len(log.entries), cursor.limit):
        entry = log.entries[cursor.next]
        topic, too_deep = log.topics[entry.topic], entry.depth >= MAX_KIT_CHAIN_DEPTH
        cursor.next, cursor.depth = cursor.next + 1, entry.depth + 1
        for listener in range(0 if too_deep else topic.listener_count):
            invoke(log.listeners[topic.first_listener + listener], entry.row)
        if topic.in_python or too_deep:
            cursor.stopped_at = cursor.next - 1
    if cursor.stopped_at >= 0 or cursor.limit != NO_LIMIT:
        return True
    log.entries.truncate(0)
    cursor.next, cursor.depth, cursor.round = 0, 0, cursor.round + 1
    return False
