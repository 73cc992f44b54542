"""An atomic counter, for kernels that run on several threads at once."""

from typing import Any

from numba import types
from numba.extending import intrinsic

from crumple.core.lowering import WORD


@intrinsic  # type: ignore[untyped-decorator]
def fetch_increment(typing: Any, counter: Any) -> Any:
    """Add 1 to the first integer of an array, and return what it was."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = context.make_array(counter)(context, builder, arguments[0]).data
        return builder.atomic_rmw("add", first, WORD(1), "seq_cst")

    return types.int64(counter), generate
