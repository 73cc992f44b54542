"""Capability as rows: what each kit has found of a vehicle, and the abilities that follow from all of it.

A kit adds its findings to the draft, and then submits them in place of its last ones.
"""

import math
from enum import IntEnum
from typing import Annotated

from crumple.core import lists
from crumple.core.binding import invoke
from crumple.core.event_buffers import EventBuffer, is_heard, is_heard_in_python, post
from crumple.core.jit import helper
from crumple.core.pool import Pool
from crumple.core.refs import View
from crumple.core.symbols import NONE, Symbol
from crumple.core.tables import Group, Indexes, Rows
from crumple.kits.vehicle.core.rows import Capability, Vehicle

_MIN_REPORTED_CHANGE = 0.05


class About(IntEnum):
    """The first four are abilities, and a finding's value is the share that is left. Shares multiply."""

    PROPEL = 0
    STEER = 1
    BRAKE = 2
    LANE = 3
    HAZARD = 4
    SAFE_SPEED = 5
    WORSENING = 6
    RAISED_HAZARD = 7
    """The last event named this hazard."""


class Finding(lists.Node):
    kit: Symbol
    about: Annotated[int, Indexes(About)]
    value: float
    reason: Symbol
    """Why an ability is reduced, or the name of a hazard."""


class FaultRow(Group):
    """A part that is not sound, as the kernel of a type's `Anatomy` is given it."""

    name: Symbol
    state: Symbol
    reason: Symbol
    """The two together, as in "engine dead"."""
    health: float


class Pending(Group):
    vehicle: int


class Batch(Group):
    depth: int
    """While it is above 0, abilities are not derived, so that one hit raises one event."""
    kit: Symbol
    """Whose the draft is."""


class Reports(View):
    """What any kit's kernel needs to report on a vehicle."""

    draft: Pool[Finding]
    faults: Pool[FaultRow]
    batch: Batch
    replace: int
    derive: int


class CapabilityTables(View):
    vehicles: Rows[Vehicle]
    findings: Pool[Finding]
    draft: Pool[Finding]
    pending: Pool[Pending]
    batch: Batch
    changed: EventBuffer
    hazard: EventBuffer
    passenger_hazard: EventBuffer
    emit_changed: int
    warn_occupants: int
    """Two calls into Python, for a vehicle's row. The second is about the last hazard to be raised."""


@helper
def add_finding(reports: Reports, about: About, value: float, reason: int) -> None:
    finding = reports.draft.add()
    finding.about, finding.value, finding.reason = about.value, value, reason


@helper
def submit_findings(reports: Reports, vehicle: int, kit: int) -> None:
    """Replace a kit's findings of the vehicle in a row by the draft, which is then empty."""
    reports.batch.kit = kit
    invoke(reports.replace, vehicle)
    if reports.batch.depth == 0:
        invoke(reports.derive, 0)


@helper
def begin_batch(reports: Reports) -> None:
    reports.batch.depth += 1


@helper
def end_batch(reports: Reports) -> None:
    reports.batch.depth -= 1
    if reports.batch.depth == 0:
        invoke(reports.derive, 0)


@helper
def replace_findings(vehicle: int, tables: CapabilityTables) -> None:
    findings, owner, pending = tables.findings, tables.vehicles[vehicle].capability.findings, tables.pending
    for old in findings.linked_from(owner.first):
        if old.kit == tables.batch.kit:
            lists.remove(findings, owner, old.index)
    for at in range(len(tables.draft)):
        new, drafted = lists.append(findings, owner), tables.draft[at]
        new.kit, new.about, new.value, new.reason = (
            tables.batch.kit,
            drafted.about,
            drafted.value,
            drafted.reason,
        )
    tables.draft.truncate(0)
    if len(pending) == 0 or pending[len(pending) - 1].vehicle != vehicle:
        pending.add().vehicle = vehicle


@helper
def derive_capability(tables: CapabilityTables) -> None:
    """The capability pass: for each vehicle with new findings, its abilities and any event."""
    for at in range(len(tables.pending) if tables.batch.depth <= 1 else 0):
        row = tables.pending[at].vehicle
        vehicle = tables.vehicles[row]
        able = vehicle.capability
        _multiply(tables.findings, able)
        drift = max(
            max(abs(able.propel - able.reported_propel), abs(able.steer - able.reported_steer)),
            max(abs(able.brake - able.reported_brake), abs(able.lane - able.reported_lane)),
        )
        reasons = hash_of_reasons(tables.findings, able)
        if drift >= _MIN_REPORTED_CHANGE or reasons != able.reported_reasons:
            able.reported_propel, able.reported_steer = able.propel, able.steer
            able.reported_brake, able.reported_lane, able.reported_reasons = able.brake, able.lane, reasons
            _post_changed(tables, row)
            _raise_hazards(tables, row)
    if tables.batch.depth <= 1:
        tables.pending.truncate(0)


@helper
def _multiply(findings: Pool[Finding], able: Capability) -> None:
    able.propel = able.steer = able.brake = able.lane = 1.0
    able.safe_speed = math.inf
    for finding in findings.linked_from(able.findings.first):
        if finding.about == About.PROPEL:
            able.propel *= finding.value
        elif finding.about == About.STEER:
            able.steer *= finding.value
        elif finding.about == About.BRAKE:
            able.brake *= finding.value
        elif finding.about == About.LANE:
            able.lane *= finding.value
        elif finding.about == About.SAFE_SPEED:
            able.safe_speed = min(able.safe_speed, finding.value)


@helper
def hash_of_reasons(findings: Pool[Finding], able: Capability) -> int:
    """It changes with the set of reasons and hazards, whatever their order."""
    total = 0
    for finding in findings.linked_from(able.findings.first):
        if finding.about <= About.LANE and not _find(
            findings, finding.next, 0, About.LANE.value, finding.reason
        ):
            total ^= finding.reason
        elif finding.about == About.HAZARD and not _has(findings, finding.next, About.HAZARD, finding.reason):
            total ^= finding.reason >> 1
    return total


@helper
def _find(findings: Pool[Finding], first: int, low: int, high: int, reason: int) -> bool:
    for finding in findings.linked_from(first):
        if low <= finding.about <= high and finding.reason == reason:
            return True
    return False


@helper
def _has(findings: Pool[Finding], first: int, about: About, reason: int) -> bool:
    return _find(findings, first, about.value, about.value, reason)


@helper
def _post_changed(tables: CapabilityTables, row: int) -> None:
    if is_heard_in_python(tables.changed):
        invoke(tables.emit_changed, row)
        return
    event, vehicle = post(tables.changed), tables.vehicles[row]
    event.entity, event.propel, event.steer = vehicle.id, vehicle.capability.propel, vehicle.capability.steer
    event.brake, event.lane = vehicle.capability.brake, vehicle.capability.lane


@helper
def _raise_hazards(tables: CapabilityTables, row: int) -> None:
    findings, owner = tables.findings, tables.vehicles[row].capability.findings
    for finding in findings.linked_from(owner.first):
        about, hazard = finding.about, finding.reason
        if about == About.RAISED_HAZARD and not _has(findings, owner.first, About.HAZARD, hazard):
            lists.remove(findings, owner, finding.index)
        elif about == About.HAZARD and not _has(findings, owner.first, About.RAISED_HAZARD, hazard):
            raised = lists.append(findings, owner)
            raised.kit, raised.about, raised.reason = NONE, About.RAISED_HAZARD.value, hazard
            event = post(tables.hazard)
            event.entity, event.hazard = tables.vehicles[row].id, hazard
            if is_heard(tables.passenger_hazard):
                invoke(tables.warn_occupants, row)
