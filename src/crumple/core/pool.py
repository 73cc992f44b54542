"""A dense array of short-lived rows that belong to no entity."""

import zlib
from typing import Generic, cast

import numpy as np
from numpy.typing import NDArray

from crumple.core.tables import Block, G, Rows, TableImage, _copy_by_name

_MIN_CAPACITY = 16


class Pool(Generic[G]):
    """Rows with no gaps between them. Whoever removes some moves the rest up, and calls `truncate`."""

    def __init__(self, kind: type[G]) -> None:
        self.kind = kind
        self._count: int
        self._block: Block[G]
        self.clear()

    def __len__(self) -> int:
        return self._count

    @property
    def array(self) -> NDArray[np.void]:
        return self._block.array[: self._count]

    @property
    def rows(self) -> Rows[G]:
        """For kernels."""
        return cast(Rows[G], self.array)

    def at(self, index: int) -> G:
        """Do not keep a row: the memory moves when the pool grows."""
        return self._block.items[index]

    def add(self) -> G:
        """A blank row, after all the others."""
        index, size = self._count, len(self.kind.blank)
        if index == len(self._block.array):
            self._block = Block(self.kind, 2 * index, bytes(self._block.memory))
        self._block.memory[index * size : (index + 1) * size] = self.kind.blank
        self._count += 1
        return self._block.items[index]

    def truncate(self, count: int) -> None:
        self._count = count

    def dump(self) -> TableImage:
        return TableImage(self.kind.dtype, bytes(self._in_use()))

    def checksum(self) -> int:
        return zlib.crc32(self._in_use())

    def load(self, image: TableImage) -> None:
        self._count = len(image.memory) // image.dtype.itemsize
        same = image.dtype == self.kind.dtype
        self._block = Block(self.kind, max(_MIN_CAPACITY, self._count), image.memory if same else b"")
        if not same:
            _copy_by_name(np.frombuffer(image.memory, image.dtype), self.array)

    def clear(self) -> None:
        self.load(TableImage(self.kind.dtype, b""))

    def _in_use(self) -> memoryview:
        return memoryview(self._block.memory)[: self._count * len(self.kind.blank)]
