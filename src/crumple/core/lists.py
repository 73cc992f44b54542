"""A list of any length for each row of a table, as linked nodes in one pool.

    for dent in dents.linked_from(car.dents.first): ...

Node 0 is in no list. It heads the free list, so that 0 can mean "none".
"""

from typing import TypeVar

from crumple.core.jit import helper
from crumple.core.pool import Pool
from crumple.core.tables import Group


class Node(Group):
    """The base of a list's rows."""

    index: int
    next: int


class List(Group):
    """A column that holds a list."""

    first: int
    last: int


N = TypeVar("N", bound=Node)


@helper
def append(nodes: Pool[N], owner: List) -> N:
    """A blank node at the end of a list. Like `Pool.add`, it may move the other nodes."""
    if len(nodes) == 0:
        nodes.add()
    index = nodes[0].next
    if index:
        nodes[0].next = nodes[index].next
    else:
        index = len(nodes)
        nodes.add()
    if owner.last:
        nodes[owner.last].next = index
    else:
        owner.first = index
    owner.last = index
    node = nodes.reset(index)
    node.index = index
    return node


@helper
def remove(nodes: Pool[N], owner: List, index: int) -> None:
    previous, at = 0, owner.first
    while at != index:
        previous, at = at, nodes[at].next
    if previous:
        nodes[previous].next = nodes[index].next
    else:
        owner.first = nodes[index].next
    if owner.last == index:
        owner.last = previous
    nodes.reset(index).next = nodes[0].next
    nodes[0].next = index


@helper
def clear(nodes: Pool[N], owner: List) -> None:
    while owner.first:
        remove(nodes, owner, owner.first)
