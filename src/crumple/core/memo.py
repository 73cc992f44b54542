"""A typed `functools.cache`."""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])


def memo(function: F) -> F:
    """`functools.cache` that keeps the signature, as mypy does not count a class as hashable."""
    return cast(F, cache(function))
