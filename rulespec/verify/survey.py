"""Compiles a rules file in every way that it can be played, and reports what is wrong without playing it."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from rulespec.errors import UsageError
from rulespec.game import Game
from rulespec.language.compile import check_rules, compile_game, open_rules, player_counts, variant_names, with_variants
from rulespec.language.document import Entry, expanded, scalar, whole_number
from rulespec.language.files import Source
from rulespec.language.model import Rules, Settings, as_typed
from rulespec.language.naming import counted
from rulespec.language.report import AlreadyReported, Problem, Report


@dataclass
class Survey:
    """`games` has one for each variant and player count; those in `with_examples` have further starts."""

    source: Source
    report: Report
    games: list[Game]
    with_examples: list[Game]
    rules: list[Rules]  # for each variant and player count, even those that were not lowered


def circumstances(variants: tuple[str, ...], players: int) -> str:
    return "with " + ", ".join([*(f"variant {name}" for name in variants), counted(players, "player")])


def survey(file: str | os.PathLike[str], asked: Settings, to_play: bool = True) -> Survey:
    """Takes every player count and every variant, unless `asked` names some. Errors are left in the report.

    Unless the games are wanted `to_play`, only the first is lowered, which halves the time.
    """
    source, report = open_rules(file)
    found = Survey(source, report, [], [], [])
    for position, settings in enumerate(_ways_to_play(source, asked, report)):
        report.circumstances = circumstances(settings.variants, settings.players or 0) if position else ""
        if position and not to_play:
            found.rules += filter(None, [check_rules(source, settings, report, [])])
        elif compiled := compile_game(source, settings, report, []):
            found.games.append(Game(source, settings, *compiled))
            found.rules.append(compiled[0])
    report.circumstances = ""
    plain = found.games[0] if found.games and asked == Settings() and not found.games[0].variants else None
    for settings, entries in _examples_by_settings(source, plain, report):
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


def _examples_by_settings(source: Source, plain: Game | None, report: Report) -> list[tuple[Settings, list[Entry]]]:
    groups = defaultdict(list)
    for entry in source.document.mapping("examples"):
        with report.catching(), suppress(AlreadyReported):
            keys = expanded(entry, "given")
            players = keys.scalar("players")
            count = whole_number(players.words) if players else None
            if players and count is None:
                raise Problem("players", players.at, "An example is for one number of players.")
            variants = tuple(variant.words for variant in keys.scalars("variants"))
            options = {(one.name, scalar(one.value).words) for one in keys.mapping("options")}
            if plain and not variants:
                # An example that pins an option at its default can share a game with the others.
                count = count or plain.players
                options -= {(name, as_typed(value)) for name, value in plain.options.items()}
            groups[count, variants, tuple(sorted(options))].append(entry)
    return [
        (Settings(count, variants, dict(options)), entries) for (count, variants, options), entries in groups.items()
    ]


def _warn_of_unused(found: Survey) -> None:
    every_rules = found.rules + [game.rules for game in found.with_examples]
    used = {at for rules in every_rules for at in rules.used}
    for at, (what, name) in {at: named for rules in every_rules for at, named in rules.unused.items()}.items():
        if at not in used and at.file == found.source.file:
            found.report.add(Problem("unused", at, what=what, name=name))
