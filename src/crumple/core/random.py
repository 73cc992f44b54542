"""A kit's random stream, drawn from inside a kernel."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, type_callable

from crumple.core.lowering import WORD

STREAM_TYPE = types.UniTuple(types.int64, 2)
"""As `refs` gives a generator to a kernel: the address of NumPy's `next_double`, and that of its state."""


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
