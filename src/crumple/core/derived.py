"""`Derived`: a value that is computed again when it is next read, by Python or by a kernel."""

from collections.abc import Callable
from typing import TypeVar

from crumple.core.binding import Call
from crumple.core.refs import Ref, to_words

T = TypeVar("T")


class Derived(Ref[T]):
    """For indexes and other data that follow from state, and so are never saved."""

    lazy = True

    def __init__(self, compute: Callable[[], T], like: T) -> None:
        """`like` is any value of the same type, so that nothing is computed before it is wanted."""
        self._compute, self._refresh = compute, Call(self._update)
        self._describe(like, [self._refresh.handle])
        self._value = like

    @property
    def value(self) -> T:  # type: ignore[override]
        if self.words[0]:
            self._update(0)
        return self._value

    def invalidate(self) -> None:
        self.words[0] = self._refresh.handle

    def _update(self, _: int) -> None:
        before, self._value = self._value, self._compute()
        if self._value is before:
            self.words[0] = 0
        else:
            self.words[:] = [0, *to_words(self._value)]
