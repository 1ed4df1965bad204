"""The path from a rules file to a game that runs."""

from __future__ import annotations

import gc
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from rulespec.errors import RulesError, UsageError
from rulespec.language.builder.game import build_graph
from rulespec.language.checker.game import check_game
from rulespec.language.document import Entry, Mapping, expanded, scalar, whole_number
from rulespec.language.files import Source, locate, read_source, source_from_texts
from rulespec.language.model import CheckedRules, Rules, Settings
from rulespec.language.naming import counted
from rulespec.language.overlay import overlay
from rulespec.language.pictures import check_picture, pictures_in
from rulespec.language.report import Problem, Report, did_you_mean, past_limit
from rulespec.language.resolver.code import CodeResolver
from rulespec.language.resolver.sections import resolve_names
from rulespec.language.strategy_graph import apply_strategies
from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.running.machine import Machine
from rulespec_interpreter.secrecy.guarding import guard_secrets
from rulespec_interpreter.secrecy.together import make_simultaneous


def compile_game(
    source: Source, settings: Settings, report: Report, examples: list[Entry]
) -> tuple[Rules, Machine] | None:
    """None if the rules have errors, which are then in the report."""
    rules = check_rules(source, settings, report, examples)
    if rules and (machine := machine_for(source, rules, report)):
        return rules, machine
    return None


def machine_for(source: Source, rules: Rules, report: Report) -> Machine | None:
    """The second half of compiling."""
    with report.catching(), _compiling(source.top):
        guard_secrets(rules.graph)
        make_simultaneous(rules.graph)
        machine = Machine(rules.graph)
        errors = report.errors
        if rules.strategies:
            apply_strategies(rules.strategies, rules.graph, machine.lowering.liveness, report)
        return machine if report.errors == errors else None
    return None


def check_rules(source: Source, settings: Settings, report: Report, examples: list[Entry]) -> Rules | None:
    """The first half of compiling, which finds every error but a game too large to lower and a strategy that peeks."""
    errors = report.errors
    checked = analyse(source, settings, report, examples)
    with report.catching(), _compiling(source.top):
        if checked and report.errors == errors and not source.has_errors:
            return Rules(
                **vars(checked), graph=replace(build_graph(checked.tree), merges_copies=settings.merges_copies)
            )
    return None


def analyse(source: Source, settings: Settings, report: Report, examples: list[Entry]) -> CheckedRules | None:
    """Resolves names and checks types. Mistakes go in the report, and the result has all that they leave standing."""
    with report.catching(), _compiling(source.top):
        document = with_variants(source, settings.variants, report)
        seats = _seats(player_counts(document, source.top), settings.players)
        index = resolve_names(document, examples)
        checked = check_game(
            document, index, CodeResolver(index).expression, seats, settings, examples, source.top, report
        )
        for picture in pictures_in(checked) if source.is_on_disk else ():
            with report.catching():
                check_picture(picture, source)
        return checked
    return None


def open_rules(name: str | os.PathLike[str]) -> tuple[Source, Report]:
    report = Report({})
    return read_source(locate(name), report), report


def reopen_rules(texts: dict[str, str]) -> tuple[Source, Report]:
    report = Report({})
    return source_from_texts(texts, report), report


def compile_or_raise(source: Source, settings: Settings, report: Report) -> tuple[Rules, Machine]:
    compiled = compile_game(source, settings, report, [])
    if compiled is None:
        raise RulesError(report.diagnostics())
    return compiled


@contextmanager
def _compiling(top: Span) -> Iterator[None]:
    """Words a limit that is passed. Garbage waits, as a pass makes many objects and keeps nearly all of them."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    except limits.TooLarge as error:
        raise past_limit(error, top) from None
    except RecursionError:
        raise Problem("past-limit", top, what="rules or definitions nested too deeply") from None
    finally:
        if was_collecting:
            gc.enable()


def variant_names(source: Source) -> list[str]:
    return [entry.name for entry in source.document.mapping("variants")]


def with_variants(source: Source, variants: tuple[str, ...], report: Report) -> Mapping:
    document = source.document
    for name in variants:
        if name not in source.document.mapping("variants"):
            hint = did_you_mean(name, variant_names(source), True) or "This game has no variants."
            raise UsageError(f"There is no variant `{name}`. {hint}")
        changes = source.document.mapping("variants").mapping(name)
        document = overlay(
            document, changes.with_entries([entry for entry in changes if entry.name != "about"]), report
        )
    return document


def example_settings(example: Entry) -> Settings:
    keys = expanded(example, "given")
    players = keys.scalar("players")
    count = whole_number(players.words) if players else None
    if players and count is None:
        raise Problem("players", players.at, "An example is for one number of players.")
    variants = tuple(variant.words for variant in keys.scalars("variants"))
    return Settings(count, variants, {one.name: scalar(one.value).words for one in keys.mapping("options")})


def player_counts(document: Mapping, top: Span) -> range:
    players = document.scalar("players")
    if players is None:
        raise Problem("missing-section", top, key="players", example="players: 2")
    ends = re.fullmatch(r"([0-9]{1,9})(?: ?(?:\.\.|…|-|–|to) ?([0-9]{1,9}))?", players.words)
    if not ends or not 1 <= int(ends[1]) <= int(ends[2] or ends[1]):
        raise Problem("players", players.at)
    if int(ends[2] or ends[1]) > limits.PLAYERS:
        raise past_limit(limits.TooLarge("players", limits.PLAYERS, players.at), top)
    return range(int(ends[1]), int(ends[2] or ends[1]) + 1)


def _seats(allowed: range, wanted: int | None) -> int:
    if wanted is not None and wanted not in allowed:
        span = f"{allowed[0]} to " if len(allowed) > 1 else ""
        raise UsageError(f"This game is for {span}{counted(allowed[-1], 'player')}, not {wanted}.")
    return wanted or allowed[0]
