"""Says in sentences what a sweep shows."""

from __future__ import annotations

import math
from collections.abc import Iterator

from rulespec.interface.game import Game
from rulespec.language.naming import counted, joined
from rulespec.playtest.comparing.ranking import goes_by_worth, rank
from rulespec.playtest.comparing.sweep_results import Question
from rulespec.playtest.figures import (
    FAIRNESS,
    FIRST_PAYOFF,
    Json,
    judged_figures,
    shares,
)
from rulespec.playtest.presentation.wording import Advice, Caveat, setting_in_words, some_of, written
from rulespec.playtest.report.caveats import ONLY_RANDOM_BOTS
from rulespec.playtest.statistics.intervals import Estimate, gap
from rulespec.playtest.statistics.tally import is_nearly_all_finished
from rulespec.playtest.worth.prices import fair_values_in_words, is_playable


def _named(rows: list[Json]) -> list[str]:
    return [setting_in_words(row["setting"]) for row in rows]


def sweep_findings(
    rows: list[Json], varied: dict[str, list[str]], cards: dict[str, str], question: Question
) -> Iterator[str]:
    """The `rows` are in rank order, and the `cards` are by axis."""
    wanted = math.prod(map(len, varied.values()))
    if len(rows) < wanted:
        done = f"{len(rows)} of {counted(wanted, 'setting')}"
        yield Caveat(f"Interrupted after {done}. The same command goes on from there.")
    if not rows:
        return
    weakness = list(_weakness_in_words(rows, question))
    prices = [one for axis, card in cards.items() for one in fair_values_in_words(rows, axis, card, varied[axis])]
    choices = [*prices, *_best_in_words(rows, question.game, prices)]
    yield from weakness
    yield from map(str, choices) if weakness else choices  # as plain facts, and not as advice
    yield from _close_rivals(rows)
    if any(row["best_play"] for row in rows):
        unsolved = _named([row for row in rows if not row["best_play"]])
        rest = f" It is not known for {some_of(unsolved, 'setting')}, where the bots decide." if unsolved else ""
        yield f"Best play decides `{FAIRNESS}` (solved exactly; a draw counts as half).{rest}"
    if stalled := _named([row for row in rows if not is_nearly_all_finished(row["games"], row["unfinished"])]):
        yield (
            f"Games were stopped unfinished with {some_of(stalled, 'setting')}. Each counts as at least that long, "
            "and as open to any result. `--max-turns` moves that limit."
        )
    if cut_short := _named([row for row in rows if row["games"] < (question.games or 0)]):
        yield (
            f"The run was ended early with {some_of(cut_short, 'setting')}, as nearly all its time went on games that "
            "do not end. Name a `--max-turns` to have every game played."
        )
    if unplayed := _named([row for row in rows if not row["games"]]):
        yield f"No game ended in time with {some_of(unplayed, 'setting')}. Name a number of `--games` to wait for them."
    verdicts = [(row, set(row["targets"].values())) for row in rows[1:]]
    if met := _named([row for row, found in verdicts if found == {"met"}]):
        yield f"Every target is also met by {some_of(met, 'setting')}."
    if unclear := [row for row, found in verdicts if "unclear" in found and found <= {"met", "unclear"}]:
        more = "`--games` or `--max-turns`" if any(row["unfinished"] for row in unclear) else "`--games`"
        yield f"It takes more {more} to tell whether every target is met by {some_of(_named(unclear), 'setting')}."


def _weakness_in_words(rows: list[Json], question: Question) -> Iterator[Caveat]:
    if question.has_default_bots and question.bots == "random":
        yield ONLY_RANDOM_BOTS
    if outplayed := [row for row in rows if row.get("outplayed_by")]:
        rivals = dict.fromkeys(f"`{rival}`" for row in outplayed for rival in row["outplayed_by"])
        more = "more `--training`" if question.training else "other `--bots`"
        yield Caveat(
            f"`{question.bots}` plays this game badly: it does worse than {joined(rivals)} with "
            f"{some_of(_named(outplayed), 'setting')}. So change no card on this sweep alone. Try {more}."
        )


def _close_rivals(rows: list[Json]) -> Iterator[str]:
    """Where settings are ranked by one figure alone, the best may only have been lucky."""
    best, *others = rows
    name = FIRST_PAYOFF if FIRST_PAYOFF in best["figures"] else FAIRNESS
    if best["targets"] or "things" in best or best["best_play"] or name not in best["figures"]:
        return
    own = Estimate(**best["figures"][name])
    measured = [row for row in others if name in row["figures"] and not row["best_play"]]
    if close := [row for row in measured if not gap(Estimate(**row["figures"][name]), own).differs_from(0)]:
        yield Caveat(f"These games cannot tell the best setting from {some_of(_named(close), 'setting')}.")


def _best_in_words(rows: list[Json], game: Game, prices: list[str]) -> Iterator[str]:
    """A sweep that goes by a card's worth has no best setting unless some price can be advised."""
    best = rows[0]
    if not goes_by_worth(best):
        yield Advice(_best_by_its_figures(best, game))
    elif all(map(is_playable, best["things"])) and any(isinstance(price, Advice) for price in prices):
        cards = joined(thing["name"] for thing in best["things"])
        yield Advice(f"The best setting is {setting_in_words(best['setting'])}, going by the worth of {cards}.")


def _best_by_its_figures(best: Json, game: Game) -> str:
    opening = f"The best setting is {setting_in_words(best['setting'])}"
    if not best["targets"] and game.rules.graph.has_payoffs:
        figure = written(best["figures"].get(FIRST_PAYOFF))
        fairest = f"the first mover's payoff is nearest the average of all, at {figure}"
        return f"{opening}: the file has no `targets`, and there {fairest}."
    if not best["targets"]:
        figure = written(judged_figures(best).get(FAIRNESS), True)
        return f"{opening}: the file has no `targets`, and there the first mover is nearest a fair share, at {figure}."
    failings = []
    for words, verdicts in (("misses", ("missed", "not measured")), ("may or may not meet", ("unclear",))):
        if names := [name for name, found in best["targets"].items() if found in verdicts]:
            figures = [f"`{name}`, at {written(judged_figures(best).get(name), shares(game)[name])}" for name in names]
            failings.append(f"{words} the target for {some_of(figures, 'figure')}")
    if not failings:
        return f"{opening}, which meets every target."
    none_meets_all = " No setting meets every target." if rank(best)[0] else ""
    return f"{opening}, which {'; and '.join(failings)}.{none_meets_all}"
