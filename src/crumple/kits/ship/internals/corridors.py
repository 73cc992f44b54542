"""Grid path finding, and corridor inference for a layout that gives none."""

from collections import deque
from collections.abc import Collection, Iterable
from itertools import pairwise

from crumple.kits.ship.internals.layout import Cell


def neighbours(cell: Cell) -> tuple[Cell, ...]:
    x, y = cell
    return (x, y - 1), (x - 1, y), (x + 1, y), (x, y + 1)


def manhattan(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def in_reading_order(cells: Iterable[Cell]) -> list[Cell]:
    return sorted(cells, key=lambda cell: (cell[1], cell[0]))


def steps_from(start: Cell, floor: Collection[Cell]) -> dict[Cell, int]:
    steps, queue = {start: 0}, deque([start])
    while queue:
        cell = queue.popleft()
        for other in neighbours(cell):
            if other in floor and other not in steps:
                steps[other] = steps[cell] + 1
                queue.append(other)
    return steps


def islands(floor: Collection[Cell]) -> list[list[Cell]]:
    """The parts of a floor that cannot be reached from each other, the largest first."""
    found: list[list[Cell]] = []
    seen: set[Cell] = set()
    for cell in in_reading_order(floor):
        if cell not in seen:
            found.append(list(steps_from(cell, floor)))
            seen.update(found[-1])
    return sorted(found, key=len, reverse=True)


def infer(rooms: Collection[Cell]) -> list[Cell]:
    """Floor between the rooms of each row, and gangways to whatever that leaves apart."""
    spans: dict[int, tuple[int, int]] = {}
    for x, y in rooms:
        low, high = spans.get(y, (x, x))
        spans[y] = min(low, x), max(high, x)
    floor = {(x, y) for y, (low, high) in spans.items() for x in range(low, high + 1)}
    rows = sorted(spans)
    for fore, aft in pairwise(rows):
        # The gangway is as wide as what the two rows share, which keeps a symmetric ship symmetric.
        low, high = max(spans[fore][0], spans[aft][0]), min(spans[fore][1], spans[aft][1])
        if low <= high:
            floor.update((x, y) for y in range(fore + 1, aft) for x in range(low, high + 1))
        else:
            landing = high if spans[aft][1] == high else low
            floor.update((x, fore) for x in range(high, low + 1))
            floor.update((landing, y) for y in range(fore, aft))
    return in_reading_order(floor.difference(rooms))
