"""All that `rulespec check` does with one file: read it, run its examples, and search for holes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from rulespec.errors import Diagnostic, RulesError
from rulespec.interface.game import Game
from rulespec.language.model import Settings
from rulespec.language.report import Problem, Report, diagnose
from rulespec.verify.asking import askings_that_give_secrets_away
from rulespec.verify.coverage import Unreached, unreached
from rulespec.verify.deadline import Deadline
from rulespec.verify.examples import run_examples
from rulespec.verify.giveaways import effects_that_give_secrets_away
from rulespec.verify.holes import Hole
from rulespec.verify.secrets import choices_that_give_secrets_away, picks_made_blindly
from rulespec.verify.survey import circumstances, survey
from rulespec.verify.unread import sayings_that_nobody_can_read
from rulespec.verify.verdicts import Budget, Findings

if TYPE_CHECKING:
    from rulespec.verify.schedule import Listener

_SIGNIFICANT_STEPS = 100_000  # fewer sampled steps without an ending say nothing about a game
_LEAST_SEARCH_SECONDS = 1.0  # however long the file took to read


@dataclass
class Checkup:
    """`games` is empty if the file has mistakes that keep it from being played. `findings` has one for each game."""

    file: str
    diagnostics: list[Diagnostic]
    games: list[Game] = field(default_factory=list)
    examples: int = 0
    left_out: int = 0  # ways to play that there was no time to read
    findings: list[Findings] = field(default_factory=list)
    stories: dict[Diagnostic, Hole] = field(default_factory=dict)
    unreached: list[tuple[Unreached, Diagnostic]] = field(default_factory=list)

    @property
    def is_exhaustive(self) -> bool:
        are_proved = all(findings.effort.limit is None for findings in self.findings)
        return bool(self.findings) and are_proved and not self.left_out


def check_file(
    file: str | os.PathLike[str],
    asked: Settings,
    budget: Budget | None,
    listener: Callable[[list[Game]], Listener] | None = None,
) -> Checkup:
    """Without a budget there is no search, and no native code."""
    deadline = Deadline(budget.seconds) if budget else None
    try:
        found = survey(file, asked, to_play=budget is not None, deadline=deadline)
        report = found.report
        is_playable = not found.report.errors
        for game in found.with_examples:
            run_examples(game, report)
        for game in {game.variants: game for game in reversed(found.games)}.values():  # each with its fewest players
            for problem in _leaks(game, briefly=budget is None):
                report.add(problem)
            if deadline and deadline.is_too_late_to_begin:
                break
        examples = sum(len(game.rules.examples) for game in found.with_examples)
        checkup = Checkup(found.source.file, [], found.games if is_playable else [], examples, found.left_out)
        if budget and deadline and is_playable:
            from rulespec.verify.schedule import search

            deadline.allow_at_least(min(budget.seconds, _LEAST_SEARCH_SECONDS))
            checkup.findings = search(found.games, budget, deadline, listener(found.games) if listener else None)
            _report_holes(checkup, report)
            _report_unreached(checkup, report, is_whole_game=asked == Settings())
    except RulesError as error:
        return Checkup(os.fspath(file), error.diagnostics)
    checkup.diagnostics = report.diagnostics()
    return checkup


def _leaks(game: Game, briefly: bool) -> Iterator[Problem]:
    yield from choices_that_give_secrets_away(game, briefly)
    yield from picks_made_blindly(game)
    yield from askings_that_give_secrets_away(game, briefly)
    yield from effects_that_give_secrets_away(game)
    yield from sayings_that_nobody_can_read(game)


def _report_holes(checkup: Checkup, report: Report) -> None:
    """A hole is reported once, for the first way to play that has it."""
    reported = set()
    for position, findings in enumerate(checkup.findings):
        game, effort = findings.game, findings.effort
        report.circumstances = circumstances(game.variants, game.players) if position else ""
        for hole in findings.holes:
            if (hole.problem.code, hole.problem.at) not in reported:
                reported.add((hole.problem.code, hole.problem.at))
                report.add(hole.problem)
                checkup.stories[diagnose(hole.problem, report.texts, report.circumstances)] = hole
        if effort.steps >= _SIGNIFICANT_STEPS and not findings.holes and not findings.has_ended:
            report.add(Problem("none-ended", game.rules.graph.endings[0].at, steps=effort.steps))
    report.circumstances = ""


def _report_unreached(checkup: Checkup, report: Report, is_whole_game: bool) -> None:
    for part in unreached(checkup.findings):
        problem = Problem("never-occurs", part.at, what=part)
        checkup.unreached.append((part, diagnose(problem, report.texts)))
        if is_whole_game and checkup.is_exhaustive:
            report.add(problem)
