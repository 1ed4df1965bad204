"""Follows the links of any graph."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

_Part = TypeVar("_Part", bound=Hashable)


def reachable(starts: Iterable[_Part], following: Callable[[_Part], Iterable[_Part]]) -> list[_Part]:
    """The starts and all that they lead to, each once, and always in the same order."""
    found = dict.fromkeys(starts)
    waiting = list(reversed(found))
    while waiting:
        for part in reversed(list(following(waiting.pop()))):
            if part not in found:
                found[part] = None
                waiting.append(part)
    return list(found)
