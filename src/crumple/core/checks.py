"""Quick checks of arguments, for calls that are made too often to go through a schema."""

import math
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

import numpy as np

from crumple.core.errors import CrumpleError, quote, unknown
from crumple.core.schema import MAX_COORDINATE_M, MAX_NAME_LENGTH


def number(value: Any, name: str, low: float = -math.inf, high: float = math.inf) -> float:
    """`value` as a finite float from `low` to `high`."""
    if type(value) is not float:
        if isinstance(value, np.ndarray) and value.ndim == 0:
            value = value.item()
        if not isinstance(value, Real) or isinstance(value, bool):
            raise CrumpleError(f"{name} must be a number (got {quote(value)}).")
        try:
            value = float(value)
        except OverflowError:
            raise CrumpleError(f"{name} is too large a number.") from None
    if not math.isfinite(value):
        raise CrumpleError(f"{name} must be a finite number, not NaN or infinity (got {value}).")
    if not low <= value <= high:
        raise CrumpleError(f"{name} must be {_span(low, high)} (got {value:g}).")
    return float(value)


def whole(value: Any, name: str, low: float = 0, high: float = math.inf) -> int:
    """`value` as an int from `low` to `high`."""
    if type(value) is not int:
        if isinstance(value, bool) or not (isinstance(value, Integral) or number(value, name).is_integer()):
            raise CrumpleError(f"{name} must be a whole number (got {quote(value)}).")
        value = int(value)
    if not low <= value <= high:
        raise CrumpleError(f"{name} must be {_span(low, high)} (got {quote(value)}).")
    return int(value)


def flag(value: Any, name: str) -> bool:
    """`value` as a bool. 0 and 1 count."""
    if not isinstance(value, Real | np.bool_) or value not in (0, 1):
        raise CrumpleError(f"{name} must be true or false (got {quote(value)}).")
    return bool(value)


def vector(value: Any, name: str, limit: float = MAX_COORDINATE_M) -> tuple[float, float, float]:
    """`value` as three finite floats, none larger than `limit`."""
    try:
        x, y, z = value
    except (TypeError, ValueError):
        raise CrumpleError(f"{name} must be three numbers, (x, y, z) (got {quote(value)}).") from None
    return number(x, name, -limit, limit), number(y, name, -limit, limit), number(z, name, -limit, limit)


def word(value: Any, name: str, example: str) -> str:
    """`value`, if it is text that can serve as a name."""
    if not isinstance(value, str) or not 0 < len(value) <= MAX_NAME_LENGTH:
        raise CrumpleError(f"{name} must be a short name, such as {example!r} (got {quote(value)}).")
    return str(value)


def place(value: Any, name: str) -> tuple[float, ...]:
    """[x, z] or [x, y, z]."""
    numbers = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else []
    if len(numbers) not in (2, 3):
        raise CrumpleError(f"{name} must be [x, z] or [x, y, z] (got {quote(value)}).")
    return tuple(number(part, name, -MAX_COORDINATE_M, MAX_COORDINATE_M) for part in numbers)


def spot(value: Any, name: str) -> tuple[float, float]:
    """The x and z of a place."""
    x, *_, z = place(value, name)
    return x, z


def choice(value: Any, what: str, known: Iterable[str]) -> str:
    """`value`, if it is one of the `known` names."""
    if not isinstance(value, str) or value not in known:
        raise unknown(what, value, known)
    return value


def _span(low: float, high: float) -> str:
    least, most = (str(end) if isinstance(end, int) else f"{end:g}" for end in (low, high))
    if math.isinf(high):
        return f"at least {least}"
    return f"at most {most}" if math.isinf(low) else f"from {least} to {most}"


def named(value: object, attribute: str, what: str) -> str:
    """The name of a service, event or hook that was given by name or by class."""
    name = value if isinstance(value, str) else getattr(value, attribute, None)
    if not isinstance(name, str):
        raise CrumpleError(f"Name the {what} by a string or by its class (got {quote(value)}).")
    return name
