"""The compiled loop that each thread of a batch runs, without the GIL.

A thread advances worlds until they need Python, and then takes the Python lock to serve them. While another
thread has the lock it starts more worlds instead of waiting. Threads therefore never compete for the GIL,
which Rapier releases on every step, and which takes longer to hand over than that step does.
"""

from crumple.core.atomics import exchange, fetch_add
from crumple.core.binding import invoke
from crumple.core.jit import helper
from crumple.core.tables import Group, Ints, Rows

NEXT_JOB, PYTHON_LOCK = SHARED_WORDS = range(2)
"""The words that the threads share."""
FINISHED, SERVE, LOCK_IS_BUSY = range(3)
"""Why the loop returned."""
WHOLE_STEP = -1
"""In place of a system's number: Python runs all of the world's ticks."""

MIN_WAITING, MAX_WAITING = 4, 12
"""Worlds in progress on one thread: enough to share the cost of a call, and few enough to stay in cache."""
_MAX_SPINS = 50_000
"""About a quarter of a millisecond."""


class Job(Group):
    """One world's part in a step. `advance`, `before` and `after` are handles, and the last two may be 0."""

    advance: int
    before: int
    after: int
    skipped: bool
    in_python: bool


class Worker(Group):
    """One thread's progress. Its list has a line for each world in progress: the job and the system."""

    current: int
    """The job that is running, to which an exception belongs."""
    waiting: int
    """The first lines of the list wait for Python."""
    next_served: int
    served: int
    """The lines from `next_served` up to here have had it."""
    has_lock: bool


@helper
def run_jobs(ticks: int, jobs: Rows[Job], shared: Ints, worker: Worker, lines: Ints) -> int:
    """After an exception, calling it again goes on with the other worlds."""
    if worker.has_lock:
        worker.next_served, worker.served, worker.waiting, worker.has_lock = 0, worker.waiting, 0, False
        exchange(shared, PYTHON_LOCK, 0)
    while worker.next_served < worker.served:
        worker.next_served += 1
        _advance(jobs, worker, lines, lines[worker.next_served - 1, 0], 0)
    while worker.waiting < MAX_WAITING:
        if worker.waiting >= MIN_WAITING and _try_lock(shared, worker):
            return SERVE
        index = fetch_add(shared, NEXT_JOB, 1)
        if index >= len(jobs):
            break
        _advance(jobs, worker, lines, index, ticks)
    if worker.waiting == 0:
        return FINISHED
    for _ in range(_MAX_SPINS):
        if _try_lock(shared, worker):
            return SERVE
    return LOCK_IS_BUSY


@helper
def _try_lock(shared: Ints, worker: Worker) -> bool:
    worker.has_lock = exchange(shared, PYTHON_LOCK, 1) == 0
    return worker.has_lock


@helper
def _advance(jobs: Rows[Job], worker: Worker, lines: Ints, index: int, ticks: int) -> None:
    """Begin a job's ticks, or with 0 go on with them."""
    job, worker.current = jobs[index], index
    if job.skipped:
        return
    if ticks and job.before:
        invoke(job.before, 0)
    system = (WHOLE_STEP if ticks else 0) if job.in_python else invoke(job.advance, ticks)
    if system:
        lines[worker.waiting, 0], lines[worker.waiting, 1] = index, system
        worker.waiting += 1
    elif job.after:
        invoke(job.after, 0)
