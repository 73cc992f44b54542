"""The one path of all damage: hits are added to a table, and the passes go over it round by round.

    contacts -> impacts -> admission -> health -> zones -> parts -> rooms -> capability -> wrecks -> blasts

A blast adds hits, which make the next round. So all of a tick's impacts count before any blast does.
"""

from crumple.core.binding import invoke
from crumple.core.jit import helper
from crumple.core.pool import Pool
from crumple.core.refs import View
from crumple.core.tables import Group, Ints, Rows
from crumple.kits.vehicle.core.findings import Reports, begin_batch, end_batch
from crumple.kits.vehicle.core.hits import HitRow
from crumple.kits.vehicle.core.rows import Vehicle


class Round(Group):
    first: int
    end: int
    """A pass reads the hits from `first` up to this."""
    running: bool


class Pipeline(View):
    hits: Pool[HitRow]
    round: Round
    passes: Ints
    vehicles: Rows[Vehicle]
    lookup: Ints
    reports: Reports


@helper
def add_hit(pipeline: Pipeline, vehicle: int, amount: float, kind: int) -> HitRow:
    """Queue a hit on the vehicle in a row. Fill in its blame and its place, and then call `resolve`."""
    hit = pipeline.hits.add()
    hit.vehicle, hit.amount, hit.kind = vehicle, amount, kind
    return hit


@helper
def resolve(pipeline: Pipeline) -> None:
    """Run the passes until no hit is left. Within a pass it does nothing, for the next round will come."""
    now = pipeline.round
    if now.running or len(pipeline.hits) == 0:
        return
    now.running = True
    begin_batch(pipeline.reports)
    while now.end < len(pipeline.hits):
        now.first, now.end = now.end, len(pipeline.hits)
        for at in range(len(pipeline.passes)):
            invoke(pipeline.passes[at], 0)
    pipeline.hits.truncate(0)
    now.first, now.end, now.running = 0, 0, False
    end_batch(pipeline.reports)
