"""Random numbers inside a kernel: from a kit's stream, or from an integer that each row keeps."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

from crumple.core.jit import helper
from crumple.core.lowering import WORD

RNG_MODULUS = 2**31 - 1
_RNG_MULTIPLIER = 48271

STREAM_TYPE = types.UniTuple(types.int64, 2)
"""As `refs` gives a generator to a kernel: the address of NumPy's `next_double`, and that of its state."""


@helper
def next_random(state: int) -> int:
    """Park and Miller's generator. A state is at least 1 and less than `RNG_MODULUS`."""
    return state * _RNG_MULTIPLIER % RNG_MODULUS


def uniform(stream: np.random.Generator) -> float:
    """From 0 up to 1, from a `ctx.random()`. A kernel gets the number that Python would have."""
    return stream.random()


@type_callable(uniform)  # type: ignore[untyped-decorator]
def _type_uniform(context: Any) -> Any:
    return lambda stream: types.float64 if stream == STREAM_TYPE else None


@lower_builtin(uniform, STREAM_TYPE)  # type: ignore[untyped-decorator]
def _lower_uniform(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    function, state = (builder.extract_value(arguments[0], index) for index in range(2))
    pointer = ir.FunctionType(ir.DoubleType(), [WORD]).as_pointer()
    return builder.call(builder.inttoptr(function, pointer), [state])
