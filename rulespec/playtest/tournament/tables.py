"""Lays out a tournament as a grid, for the terminal and the page."""

from __future__ import annotations

from collections.abc import Iterator

from rulespec.language.naming import counted
from rulespec.playtest.figures import Json
from rulespec.playtest.presentation.headings import bot_in_words, setup_in_words
from rulespec.playtest.presentation.layout import Summary, Table
from rulespec.playtest.presentation.wording import BRACKETS, number, written

_MOST_COLUMNS = 5  # of rivals, so that a terminal can hold them


def tournament_summary(report: Json) -> Summary:
    subtitle = (
        f"A tournament of {counted(report['games'], 'bot game')}; {setup_in_words(report)}; "
        f"seed {report['seed']}. {BRACKETS}"
    )
    tables = [*_grids(report), _standings(report)] if report["games"] else []
    return Summary(report["game"], subtitle, report["findings"], tables, report["to_change"])


def _score(cell: Json | None, report: Json) -> str:
    return written(cell and cell["score"], is_share=not report["has_payoffs"])


def _grids(report: Json) -> Iterator[Table]:
    bots, players = report["bots"], report["players"]
    if players == 1:
        return
    company = "with" if report["is_cooperative"] else "against"
    others = "the column's" if players == 2 else f"{players - 1} of the column's"
    counts = [cell["games"] for row in report["grid"] for cell in row if cell]
    games = " to ".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))
    meaning = f"How often the row's bot wins {company} {others}. A draw counts as half a win."
    if report["has_payoffs"]:
        meaning = f"The average payoff of the row's bot {company} {others}."
    note = f"{meaning} Each meeting has {games} games, and the bots move round the seats."
    for start in range(0, len(bots), _MOST_COLUMNS):
        shown = slice(start, start + _MOST_COLUMNS)
        rows = [
            [bot, *(_score(cell, report).replace(" (", "\n(") for cell in row[shown])]
            for bot, row in zip(bots, report["grid"], strict=True)
        ]
        is_last = shown.stop >= len(bots)
        yield Table(f"Score {company}", ["", *bots[shown]], rows, note * is_last, "" if start else "tournament")


def _standings(report: Json) -> Table:
    rows = []
    for place, (bot, overall) in enumerate(zip(report["bots"], report["overall"], strict=True)):
        score = "-" if overall is None else number(overall, is_share=not report["has_payoffs"])
        if report["is_cooperative"]:
            score = _score(report["grid"][place][place], report)
        rows.append([bot, score, report["about"].get(bot, f"It {bot_in_words(bot)}.")])
    alone = "payoff on its own" if report["has_payoffs"] else "wins on its own"
    heading = alone if report["is_cooperative"] else "mean score"
    return Table("Standings", ["", heading, ""], rows)
