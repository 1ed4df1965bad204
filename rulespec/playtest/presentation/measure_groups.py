"""Gathers the measures that are taken for each thing of a kind, so that 90 cards make one sentence and not 90."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from rulespec.interface.game import Game


def groups_of(*games: Game) -> dict[str, str]:
    """By the name of each such measure."""
    return {measure.name: measure.group for game in games for measure in game.rules.measures.declared if measure.group}


def grouped(names: Iterable[str], groups: Mapping[str, str]) -> dict[str, list[str]]:
    """By their group. Any other figure stands alone, under its own name."""
    found: dict[str, list[str]] = {}
    for name in names:
        found.setdefault(groups.get(name, name), []).append(name)
    return found


def thing_of(name: str, groups: Mapping[str, str]) -> str:
    return name.removeprefix(f"{groups[name]}: ")
