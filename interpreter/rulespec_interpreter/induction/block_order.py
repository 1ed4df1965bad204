"""Orders the parts of a directed graph so that each comes after all that lead to it, cycles aside."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from rulespec_interpreter.graph.walking import reachable

Links = Mapping[int, Iterable[int]]


class BlockCycle(NamedTuple):
    """Parts that can all reach one another. Without its `head`, the others are in `order`."""

    head: int
    parts: frozenset[int]
    order: list[int | BlockCycle]


def components(parts: Sequence[int], links: Links) -> list[list[int]]:
    """The largest groups that can all reach one another, earliest first. Each keeps the order of the parts."""
    inside = set(parts)
    onward = {part: {to for to in links.get(part, ()) if to in inside} for part in parts}
    reach = {part: frozenset(reachable([part], onward.__getitem__)) for part in parts}
    groups: dict[frozenset[int], list[int]] = {}
    for part in parts:
        groups.setdefault(reach[part], []).append(part)
    return [groups[reached] for reached in sorted(groups, key=len, reverse=True)]


def in_order(parts: Sequence[int], links: Links) -> list[int | BlockCycle]:
    order: list[int | BlockCycle] = []
    for head, *others in components(parts, links):
        is_cycle = others or head in links[head]
        order.append(BlockCycle(head, frozenset([head, *others]), in_order(others, links)) if is_cycle else head)
    return order
