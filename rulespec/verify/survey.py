"""Compiles a rules file in every way that it can be played, and reports what is wrong without playing it."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from rulespec.errors import UsageError
from rulespec.game import Game
from rulespec.language.checker.prose import whole_number
from rulespec.language.compile import compile_game, open_rules, player_counts, variant_names, with_variants
from rulespec.language.document import Entry, expanded, scalar
from rulespec.language.files import Source
from rulespec.language.model import Settings
from rulespec.language.naming import counted
from rulespec.language.report import AlreadyReported, Problem, Report


@dataclass
class Survey:
    """`games` has one for each variant and player count; those in `with_examples` have further starts."""

    source: Source
    report: Report
    games: list[Game]
    with_examples: list[Game]


def circumstances(variants: tuple[str, ...], players: int) -> str:
    return "with " + ", ".join([*(f"variant {name}" for name in variants), counted(players, "player")])


def survey(file: str | os.PathLike[str], asked: Settings) -> Survey:
    """Takes every player count and every variant, unless `asked` names some. Errors are left in the report."""
    source, report = open_rules(file)
    found = Survey(source, report, [], [])
    for position, settings in enumerate(_ways_to_play(source, asked, report)):
        report.circumstances = circumstances(settings.variants, settings.players or 0) if position else ""
        if compiled := compile_game(source, settings, report, []):
            found.games.append(Game(source, settings, *compiled))
    report.circumstances = ""
    for settings, entries in _examples_by_settings(source, report):
        try:
            if compiled := compile_game(source, settings, report, entries):
                found.with_examples.append(Game(source, settings, *compiled))
        except UsageError as error:
            report.add(Problem("example-settings", entries[0].key.at, what=error))
    if not report.errors and asked == Settings():
        _warn_of_unused(found)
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


def _examples_by_settings(source: Source, report: Report) -> list[tuple[Settings, list[Entry]]]:
    groups = defaultdict(list)
    for entry in source.document.mapping("examples"):
        with report.catching(), suppress(AlreadyReported):
            keys = expanded(entry, "given")
            players = keys.scalar("players")
            count = whole_number(players.words) if players else None
            if players and count is None:
                raise Problem("players", players.at, "An example is for one number of players.")
            variants = tuple(variant.words for variant in keys.scalars("variants"))
            groups[
                count, variants, tuple((one.name, scalar(one.value).words) for one in keys.mapping("options"))
            ].append(entry)
    return [
        (Settings(count, variants, dict(options)), entries) for (count, variants, options), entries in groups.items()
    ]


def _warn_of_unused(found: Survey) -> None:
    every_rules = [game.rules for game in found.games + found.with_examples]
    used = {at for rules in every_rules for at in rules.used}
    for at, (what, name) in {at: named for rules in every_rules for at, named in rules.unused.items()}.items():
        if at not in used and at.file == found.source.file:
            found.report.add(Problem("unused", at, what=what, name=name))
