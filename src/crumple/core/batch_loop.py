"""The compiled loop that each thread of a batch runs, without the GIL.

A thread advances a few worlds until each needs Python, mostly for Rapier's step, and then returns to serve
them together. It takes the GIL less often that way, and each sort of code stays in cache for longer.
"""

from crumple.core.atomics import fetch_increment
from crumple.core.binding import invoke
from crumple.core.jit import helper
from crumple.core.tables import Group, Ints, Rows

WHOLE_STEP = -1
"""In place of a system's number: Python runs all of the world's ticks."""
MAX_WAITING = 4
"""Worlds in progress on one thread. More would push each other's tables out of the cache."""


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


@helper
def run_jobs(ticks: int, jobs: Rows[Job], next_job: Ints, worker: Worker, lines: Ints) -> int:
    """Returns how many lines Python must serve before the next call, or 0 when no job is left.

    After an exception, calling it again goes on with the other worlds.
    """
    while worker.next_served < worker.served:
        worker.next_served += 1
        _advance(jobs, worker, lines, lines[worker.next_served - 1, 0], 0)
    while worker.waiting < len(lines):
        index = fetch_increment(next_job)
        if index >= len(jobs):
            break
        _advance(jobs, worker, lines, index, ticks)
    worker.next_served, worker.served, worker.waiting = 0, worker.waiting, 0
    return worker.served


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
