"""Values at fixed addresses, so that a kernel can be bound to them once and still see them change."""

import ctypes
import inspect
import struct
from typing import Any, Generic, TypeVar

import numba
import numpy as np

from crumple.core.errors import CrumpleError, quote
from crumple.core.lowering import ViewType
from crumple.core.memo import memo
from crumple.core.random import STREAM_TYPE

T = TypeVar("T")

_FLOAT, _INT = struct.Struct("d"), struct.Struct("q")
_SCALARS = {bool: numba.types.boolean, int: numba.types.int64, float: numba.types.float64}


class Ref(Generic[T]):
    """A number, a C-contiguous array, a row, a view, or a tuple of them. It keeps its first value's type."""

    lazy = False
    """Its first word is 0, or the handle of a `Call` that must be made before the rest are read."""
    keeps: object = None
    """The owner of an address that the value stands for."""

    def __init__(self, value: T) -> None:
        self._describe(value, [])
        self.value = value
        """What Python code reads. Holding it also keeps its memory alive."""

    def _describe(self, value: T, prefix: list[int]) -> None:
        self.type = type_of(value)
        words = [*prefix, *to_words(value)]
        self.words: Any = (ctypes.c_int64 * len(words))(*words)

    def set(self, value: T) -> None:
        self.words[:] = to_words(value)
        self.value = value


class Addressed:
    """Something that a kernel holds by its address, which never changes."""

    address: int
    type: Any


class View(Addressed):
    """Named tables and values, passed to a kernel as one pointer. A subclass annotates its fields.

    A field is given as a table, a pool, a `Ref`, another view or a constant, and always reads as it is now,
    in kernels and in Python.
    """

    def __init__(self, **fields: Any) -> None:
        self._refs = {name: as_ref(value) for name, value in fields.items()}
        self._slots = (ctypes.c_int64 * len(fields))(
            *(ctypes.addressof(one.words) for one in self._refs.values())
        )
        self.address = ctypes.addressof(self._slots)
        self.type = _view_type(
            type(self).__name__, *((name, one.type, one.lazy) for name, one in self._refs.items())
        )

    def __init_subclass__(cls) -> None:
        for name in inspect.get_annotations(cls):
            setattr(cls, name, property(lambda view, name=name: view._refs[name].value))  # type: ignore[misc]


def as_ref(value: Any) -> Ref[Any]:
    """The ref that follows a table or the like, or else a new one that holds a constant."""
    ref = value if isinstance(value, Ref) else getattr(value, "ref", None)
    return ref if isinstance(ref, Ref) else Ref(value)


def to_words(value: Any) -> list[int]:
    if isinstance(value, tuple):
        return [word for item in value for word in to_words(item)]
    if isinstance(value, Addressed):
        return [value.address]
    if isinstance(value, ctypes.Structure):
        return [ctypes.addressof(value)]
    if isinstance(value, np.random.Generator):
        bits = value.bit_generator.ctypes
        return [ctypes.cast(bits.next_double, ctypes.c_void_p).value or 0, bits.state_address]
    if isinstance(value, np.ndarray):
        if not value.flags.c_contiguous:
            raise CrumpleError("An array for a kernel must be contiguous. Pass a copy.")
        return [value.ctypes.data, *value.shape]
    return list(_INT.unpack(_FLOAT.pack(value))) if isinstance(value, float) else [int(value)]


def type_of(value: Any) -> Any:
    if isinstance(value, tuple):
        return numba.types.BaseTuple.from_types([type_of(item) for item in value], type(value))
    if isinstance(value, Addressed):
        return value.type
    if isinstance(value, ctypes.Structure):
        return row_type(type(value))
    if isinstance(value, np.ndarray):
        return _array_type(value.dtype, value.ndim)
    if isinstance(value, np.random.Generator):
        return STREAM_TYPE
    for kind, numba_type in _SCALARS.items():
        if isinstance(value, kind):
            return numba_type
    raise CrumpleError(
        f"A kernel cannot be given {quote(value)}. "
        "It takes tables, pools, event buffers, views, random streams, arrays and numbers."
    )


@memo
def row_type(layout: type) -> Any:
    return numba.from_dtype(np.dtype(layout))


@memo
def _array_type(dtype: np.dtype[Any], dimensions: int) -> Any:
    return numba.types.Array(numba.from_dtype(dtype), dimensions, "C")


@memo
def _view_type(name: str, *fields: tuple[str, Any, bool]) -> ViewType:
    return ViewType(name, {key: kind for key, kind, _ in fields}, [key for key, _, lazy in fields if lazy])
