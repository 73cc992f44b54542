"""Memory leak detection for the soak test."""

import gc
import sys
from pathlib import Path

from crumple.core.record import Record

_MAX_NEW_OBJECTS, _MAX_GROWTH_MB = 20_000, 16.0
"""A fleet's faults and dents vary within these. A leak of one object per tick exceeds them."""


class MemoryUsage(Record):
    objects: int
    """Blocks that Python has allocated."""
    megabytes: float | None
    """Resident set size, which includes the physics solver's memory. Linux only."""


def measure() -> MemoryUsage:
    gc.collect()
    status = Path("/proc/self/status")
    lines = status.read_text().splitlines() if status.is_file() else []
    resident = [int(line.split()[1]) / 1024 for line in lines if line.startswith("VmRSS:")]
    return MemoryUsage(
        objects=sys.getallocatedblocks(), megabytes=round(resident[0], 1) if resident else None
    )


def growth(settled: MemoryUsage, last: MemoryUsage) -> str | None:
    """What grew too much, if anything did."""
    if last.objects - settled.objects > _MAX_NEW_OBJECTS:
        return f"Python's objects grew from {settled.objects:,} to {last.objects:,}"
    if (last.megabytes or 0.0) - (settled.megabytes or 0.0) > _MAX_GROWTH_MB:
        return f"the process grew from {settled.megabytes} MB to {last.megabytes} MB"
    return None
