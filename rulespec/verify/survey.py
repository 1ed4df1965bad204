"""Compiles a rules file in every way that it can be played, and reports what is wrong without playing it."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeVar

from rulespec.errors import UsageError
from rulespec.interface.game import Game, warn_of_idle_settings
from rulespec.language.compile import (
    check_rules,
    compile_game,
    example_settings,
    machine_for,
    open_rules,
    player_counts,
    variant_names,
    with_variants,
)
from rulespec.language.document import Entry
from rulespec.language.files import Source
from rulespec.language.model import Rules, Settings, as_typed
from rulespec.language.naming import counted
from rulespec.language.report import AlreadyReported, Problem, Report
from rulespec.verify.deadline import Deadline

_Task = TypeVar("_Task")


@dataclass
class Survey:
    """`games` has one for each variant and player count; those in `with_examples` have further starts."""

    source: Source
    report: Report
    games: list[Game]
    with_examples: list[Game]
    left_out: int = 0  # for lack of time: ways to play, and settings of examples


def circumstances(variants: tuple[str, ...], players: int) -> str:
    return "with " + ", ".join([*(f"variant {name}" for name in variants), counted(players, "player")])


def survey(
    file: str | os.PathLike[str], asked: Settings, to_play: bool = True, deadline: Deadline | None = None
) -> Survey:
    """Takes every player count and every variant, unless `asked` names some. Errors are left in the report.

    Unless the games are wanted `to_play`, only the first is lowered, and only if none of its examples already has it.
    """
    source, report = open_rules(file)
    found = Survey(source, report, [], [])
    checked = []

    def in_time(tasks: Iterable[_Task]) -> Iterator[_Task]:
        """The first is always done."""
        for position, task in enumerate(tasks):
            if position and deadline and deadline.is_too_late_to_begin:
                found.left_out += 1
            else:
                yield task

    for position, settings in enumerate(in_time(_ways_to_play(source, asked, report))):
        report.circumstances = circumstances(settings.variants, settings.players or 0) if position else ""
        if rules := check_rules(source, settings, report, []):
            checked.append((settings, rules))
            if to_play and (machine := machine_for(source, rules, report)):
                found.games.append(Game(source, settings, rules, machine))
    report.circumstances = ""
    if checked:
        warn_of_idle_settings(checked[0][1])
    plain = checked[0][1] if checked and asked == Settings() and not checked[0][0].variants else None
    for settings, entries in in_time(_examples_by_settings(source, plain, report)):
        try:
            if compiled := compile_game(source, settings, report, entries):
                found.with_examples.append(Game(source, settings, *compiled))
                if not to_play and plain and settings == checked[0][0]:
                    found.games.append(found.with_examples[-1])
        except UsageError as error:
            report.add(Problem("example-settings", entries[0].key.at, what=error))
    if not to_play and checked and not found.games and (machine := machine_for(source, checked[0][1], report)):
        found.games.append(Game(source, *checked[0], machine))
    if found.left_out:
        report.add(
            Problem("out-of-time", source.top, ways=counted(found.left_out, "way to play was", "ways to play were"))
        )
    elif not report.errors and asked == Settings():
        _warn_of_unused(found, [rules for _, rules in checked])
    return found


def _ways_to_play(source: Source, asked: Settings, report: Report) -> Iterator[Settings]:
    combinations = [asked.variants] if asked.variants else [(), *((name,) for name in variant_names(source))]
    ways: list[Settings] = []
    for variants in combinations:
        with report.catching():
            counts = player_counts(with_variants(source, variants, report), source.top)
            ways += [Settings(count, variants, asked.options) for count in counts if asked.players in (None, count)]
    # With no way at all, compiling what was asked for says why.
    yield from ways or [asked]


def _examples_by_settings(source: Source, plain: Rules | None, report: Report) -> list[tuple[Settings, list[Entry]]]:
    groups = defaultdict(list)
    for entry in source.document.mapping("examples"):
        with report.catching(), suppress(AlreadyReported):
            settings = example_settings(entry)
            count = settings.players
            variants = settings.variants
            options = set(settings.options.items())
            if plain and not variants:
                # An example that pins an option at its default can share a game with the others.
                count = count or plain.graph.players.size
                options -= {(option.name, as_typed(option.value)) for option in plain.options}
            groups[count, variants, tuple(sorted(options))].append(entry)
    return [
        (Settings(count, variants, dict(options)), entries) for (count, variants, options), entries in groups.items()
    ]


def _warn_of_unused(found: Survey, checked: list[Rules]) -> None:
    every_rules = checked + [game.rules for game in found.with_examples]
    used = {at for rules in every_rules for at in rules.used}
    for at, (what, name) in {at: named for rules in every_rules for at, named in rules.unused.items()}.items():
        if at not in used and at.file == found.source.file:
            found.report.add(Problem("unused", at, what=what, name=name))
