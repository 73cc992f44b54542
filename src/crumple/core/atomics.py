"""Atomic operations on an array of integers, for kernels that run on several threads at once."""

from typing import Any

from numba import types
from numba.extending import intrinsic


def _atomic(operation: str) -> Any:
    def declare(typing: Any, words: Any, index: Any, value: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            start = context.make_array(words)(context, builder, arguments[0]).data
            return builder.atomic_rmw(operation, builder.gep(start, [arguments[1]]), arguments[2], "seq_cst")

        return types.int64(words, types.int64, types.int64), generate

    return intrinsic(declare)


fetch_add = _atomic("add")
"""`fetch_add(words, index, value)` adds to a word, and returns what it was."""
exchange = _atomic("xchg")
"""`exchange(words, index, value)` sets a word, and returns what it was."""
