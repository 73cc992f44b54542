"""Runs a sweep's matches on a Dask cluster."""

from collections.abc import Generator, Iterator
from itertools import islice

from distributed import Client, KilledWorker, as_completed

from crumple import __version__
from crumple.core.errors import CrumpleError
from crumple.frontends.sweep.job import MatchJob, MatchOutcome, failure, play
from crumple.frontends.sweep.plan import PackedProject

_CONNECT_S, _WORKERS_S = 10, 120
_JOBS_PER_THREAD = 3
_VERSION_HINT = "The scheduler and every worker need this release of Crumple, with the project's kits."


def play_on_cluster(
    packed: PackedProject, jobs: Iterator[MatchJob], address: str
) -> Generator[MatchOutcome, None, None]:
    try:
        client = Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CrumpleError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            yield from _play(client, packed, jobs)
        except CrumpleError:
            raise
        except Exception as error:
            raise CrumpleError(
                f"The cluster at {address} failed: {type(error).__name__}: {error}. {_VERSION_HINT} "
                "Run the sweep again to resume."
            ) from None


def _play(client: Client, packed: PackedProject, jobs: Iterator[MatchJob]) -> Iterator[MatchOutcome]:
    client.wait_for_workers(1, timeout=_WORKERS_S)
    # A task, unlike scattered data, is recomputed if the worker that holds it dies.
    sent = client.submit(_identity, packed, key=f"project-{packed.key}")
    running, done = dict[str, MatchJob](), as_completed(loop=client.loop)

    def top_up() -> None:
        capacity = _JOBS_PER_THREAD * max(1, sum(client.nthreads().values())) - len(running)
        for job in islice(jobs, max(0, capacity)):
            future = client.submit(_play_checked, __version__, sent, job, pure=False)
            running[future.key] = job
            done.add(future)

    top_up()
    for future in done:
        job = running.pop(future.key)
        try:
            yield future.result()
        except KilledWorker:
            yield failure(job, "Every worker that tried it died.")
        future.release()
        top_up()


def _identity(packed: PackedProject) -> PackedProject:
    return packed


def _play_checked(version: str, packed: PackedProject, job: MatchJob) -> MatchOutcome:
    if version != __version__:
        raise CrumpleError(f"A worker has Crumple {__version__}, and this is {version}. {_VERSION_HINT}")
    return play(packed, job)
