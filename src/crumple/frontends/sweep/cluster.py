"""Runs a sweep's matches on a Dask cluster."""

from collections.abc import Generator, Iterator
from itertools import islice

from distributed import Client, KilledWorker, as_completed

from crumple import __version__
from crumple.core.errors import CrumpleError
from crumple.frontends.sweep.plan import Parcel
from crumple.frontends.sweep.playing import Job, Outcome, failure, play

_CONNECT_S, _WORKERS_S = 10, 120
_JOBS_PER_THREAD = 3
_NEEDS = "The scheduler and every worker need this release of Crumple, with the project's kits."


def play_on_cluster(parcel: Parcel, jobs: Iterator[Job], address: str) -> Generator[Outcome, None, None]:
    try:
        client = Client(address, timeout=_CONNECT_S, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CrumpleError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            yield from _play(client, parcel, jobs)
        except CrumpleError:
            raise
        except Exception as error:
            raise CrumpleError(
                f"The cluster at {address} failed: {type(error).__name__}: {error}. {_NEEDS} "
                "Run the sweep again to resume."
            ) from None


def _play(client: Client, parcel: Parcel, jobs: Iterator[Job]) -> Iterator[Outcome]:
    client.wait_for_workers(1, timeout=_WORKERS_S)
    # A task, unlike scattered data, is recomputed if the worker that holds it dies.
    sent = client.submit(_arrive, parcel, key=f"project-{parcel.key}")
    running, done = dict[str, Job](), as_completed(loop=client.loop)

    def top_up() -> None:
        room = _JOBS_PER_THREAD * max(1, sum(client.nthreads().values())) - len(running)
        for job in islice(jobs, max(0, room)):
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


def _arrive(parcel: Parcel) -> Parcel:
    return parcel


def _play_checked(version: str, parcel: Parcel, job: Job) -> Outcome:
    if version != __version__:
        raise CrumpleError(f"A worker has Crumple {__version__}, and this is {version}. {_NEEDS}")
    return play(parcel, job)
