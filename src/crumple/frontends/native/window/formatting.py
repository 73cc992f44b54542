"""Formats names and numbers for display."""

import math
import re

from crumple.kits.vehicle.components import fault_label, part_label


def humanize(name: str) -> str:
    """`burst_tyre` and `burstTyre` become `Burst tyre`."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", name).strip().capitalize()


def part_name(node: str) -> str:
    return part_label(node).capitalize()


def fault_name(node: str, state: str) -> str:
    return fault_label(node, state).capitalize()


def ordinal(place: int) -> str:
    return (
        f"{place}{'th' if place % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(place % 10, 'th')}"
    )


def clock_time(seconds: float) -> str:
    minutes, rest = divmod(math.ceil(seconds), 60)
    return f"{minutes}:{rest:02}"
