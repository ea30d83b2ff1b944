"""Finding which few of many demands cannot hold together."""

from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def minimal_conflict(demands: Sequence[T], impossible: Callable[[list[T]], bool]) -> list[T]:
    """A conflict from which nothing can be left out, by Junker's (2004) QuickXplain.

    All of `demands` together must be impossible. `impossible` answers True only on proof, so that the
    result is always a real conflict. Earlier demands are preferred, and the order is kept.
    """

    def needed(held: list[T], grown: bool, rest: list[T]) -> list[T]:
        if grown and impossible(held):
            return []
        if len(rest) <= 1:
            return rest
        first, second = rest[: len(rest) // 2], rest[len(rest) // 2 :]
        second = needed(held + first, True, second)
        return needed(held + second, bool(second), first) + second

    return needed([], True, list(demands))
