"""Has any number of bots and strategies meet. In each meeting, one of them plays at a table of another."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, permutations
from statistics import fmean
from typing import NamedTuple

from rulespec.bots import check
from rulespec.bots.learning import training_for
from rulespec.bots.strategies import needs_no_thought, strategy_names
from rulespec.errors import UsageError
from rulespec.interface.game import Game
from rulespec.language.naming import joined
from rulespec.playtest.figures import Json, as_json, lead_of_first_bot, mean_payoffs
from rulespec.playtest.presentation.headings import setup_of
from rulespec.playtest.presentation.wording import Caveat, in_order, some_of, written
from rulespec.playtest.running.contest import pilot
from rulespec.playtest.running.plan import Plan, default_max_turns
from rulespec.playtest.running.runs import Run, Runner, is_cooperative
from rulespec.playtest.running.work import MAIN_WORK, quota_for
from rulespec.playtest.statistics.intervals import COMPARISONS, CONFIDENCE, Estimate

MOST_ENTRANTS = 24
_WORK = 4 * MAIN_WORK  # for the meetings between them
_MOST_GAMES = 2_000  # in a meeting, unless told
_MOST_PLAYOUTS = 50_000
_FEWEST_GAMES = 50  # that a built-in bot must have time for in each meeting, to be entered unasked
_QUICK_SEARCH = "mcts:50"
_DRAW = 0.5


class Meeting(NamedTuple):
    """A run, as the bot at one `place` in its line-up fared."""

    run: Run
    place: int

    def score(self, comparisons: int = 1) -> Estimate:
        """The average payoff if the game has any, and otherwise the share of wins."""
        tally = self.run.tally
        if not self.run.game.rules.graph.has_payoffs:
            return tally.share(tally.wins_by_bot(_DRAW)[self.place], comparisons)
        payoffs = mean_payoffs(tally, "bot", comparisons)
        return payoffs[self.place] if payoffs else Estimate(0, None, None, finished_only=True)

    def score_in_words(self) -> str:
        return written(self.score(), is_share=not self.run.game.rules.graph.has_payoffs)

    def is_won(self, comparisons: int) -> bool:
        lead = lead_of_first_bot(self.run, comparisons)
        return lead.is_below(0) if self.place else lead.is_above(0)


Meetings = dict[tuple[str, str], Meeting]  # by the bot, and the one that it played against


def entrants(game: Game, names: str | None) -> list[str]:
    bots = list(dict.fromkeys(name.strip() for name in names.split(","))) if names is not None else _usual(game)
    if len(bots) > MOST_ENTRANTS:
        raise UsageError(f"A tournament is for at most {MOST_ENTRANTS} bots, not {len(bots)}. Name some with `--bots`.")
    for bot in bots:
        check(bot, game)
    if len(bots) < 2:
        raise UsageError(
            f"`{bots[0]}` has nobody to meet. Name two or more with `--bots`, or add `strategies` to the rules file."
        )
    return bots


def _usual(game: Game) -> list[str]:
    """The file's strategies, and the built-in bots that are quick at this game."""
    bots = [*strategy_names(game), "random"]
    for bot in ("greedy", _QUICK_SEARCH) if game.rules.graph.progress else (_QUICK_SEARCH,):
        allowed = _WORK / _count_of_meetings(game, len(bots) + 1) / _FEWEST_GAMES
        if pilot(game, [bot] * game.players, allowed)[0] <= allowed:
            bots.append(bot)
    return bots


def _count_of_meetings(game: Game, bots: int) -> int:
    return {1: bots, 2: bots * (bots - 1) // 2}.get(game.players, bots * bots)


def tournament(
    game: Game,
    bots: list[str],
    seed: int,
    games: int | None,
    max_turns: int | None,
    runner: Runner,
    training_amount: float | None = None,
) -> Json:
    training = training_for([game], training_amount)
    meetings: Meetings = {}

    def meet(bot: str, rival: str) -> None:
        line_up = (bot, *[rival] * (game.players - 1))
        plan = Plan(
            line_up, seed, max_turns or default_max_turns(line_up), has_default_cap=max_turns is None, training=training
        )
        most = _MOST_PLAYOUTS if all(needs_no_thought(one, game) for one in line_up) else _MOST_GAMES
        work = _WORK // _count_of_meetings(game, len(bots))
        quota = quota_for(game, games, most, work)
        run = runner.run(game, plan, quota, f"{bot} against {rival}" if game.players > 1 else f"Playing {bot}")
        if run.tally.games:
            meetings[bot, rival] = Meeting(run, 0)
        if run.tally.games and game.players == 2:
            meetings.setdefault((rival, bot), Meeting(run, 1))

    pairs = combinations if game.players == 2 else permutations
    for bot, rival in pairs(bots, 2) if game.players > 1 else ():
        meet(bot, rival)
    # Between two rivals, a bot that meets itself can only score half.
    for bot in bots if game.players != 2 or is_cooperative(game, _runs_of(meetings)) else ():
        meet(bot, bot)
    return _report(game, bots, seed, meetings, runner.is_interrupted)


def _runs_of(meetings: Meetings) -> list[Run]:
    return [meeting.run for meeting in meetings.values() if not meeting.place]


def _report(game: Game, bots: list[str], seed: int, meetings: Meetings, is_interrupted: bool) -> Json:
    runs = _runs_of(meetings)
    are_partners = is_cooperative(game, runs)

    def overall(bot: str) -> float | None:
        rivals = [bot] if are_partners else [rival for rival in bots if rival != bot]
        scores = [meetings[bot, rival].score().value for rival in rivals if (bot, rival) in meetings]
        return fmean(scores) if scores else None

    ranked = sorted(bots, key=lambda bot: (overall(bot) is None, -(overall(bot) or 0)))
    findings = [*_caveats(runs, is_interrupted)]
    if not is_interrupted and all((bot, bot) in meetings for bot in bots) and are_partners:
        findings += _on_whole_tables(ranked, meetings)
    elif not is_interrupted:
        findings += _on_rivals(ranked, meetings)
    return {
        "game": game.name,
        **setup_of(game),
        "bots": ranked,
        "seed": seed,
        "games": sum(run.tally.games for run in runs),
        "interrupted": is_interrupted,
        "is_cooperative": are_partners,
        "has_payoffs": game.rules.graph.has_payoffs,
        "confidence": CONFIDENCE,
        **in_order(findings),
        "about": {bot: game.rules.strategies[bot].about for bot in ranked if bot in game.rules.strategies},
        "overall": list(map(overall, ranked)),
        "grid": [[_cell(meetings.get((bot, rival))) for rival in ranked] for bot in ranked],
    }


def _cell(meeting: Meeting | None) -> Json | None:
    if meeting is None:
        return None
    tally = meeting.run.tally
    return {
        "score": as_json(meeting.score()),
        "wins": as_json(tally.share(tally.wins_by_bot()[meeting.place])),
        "games": tally.games,
        "unfinished": tally.unfinished,
    }


def _caveats(runs: list[Run], is_interrupted: bool) -> Iterator[str]:
    if is_interrupted:
        yield Caveat("The tournament was cut short, so it has no winner.")
    if unfinished := [" against ".join(run.plan.bots[:2]) for run in runs if not run.tally.is_nearly_all_finished]:
        yield Caveat(f"Many games did not end, and count for nobody: {some_of(unfinished, 'meeting')}.")
    if any(run.is_overdue for run in runs):
        yield Caveat("The clock stopped a slow meeting, so the same seed may not give the same grid.")


def _on_whole_tables(ranked: list[str], meetings: Meetings) -> Iterator[str]:
    best, *others = ranked
    lowest = meetings[best, best].score(COMPARISONS).low
    level = [
        f"`{bot}`" for bot in others if lowest is None or not meetings[bot, bot].score(COMPARISONS).is_below(lowest)
    ]
    doubt = f" These games cannot tell it from {some_of(level, 'bot')}." if level else ""
    yield f"`{best}` does best, with {meetings[best, best].score_in_words()}.{doubt}"


def _on_rivals(ranked: list[str], meetings: Meetings) -> Iterator[str]:
    comparisons = max(COMPARISONS, len(meetings))
    beaten = {pair for pair, meeting in meetings.items() if pair[0] != pair[1] and meeting.is_won(comparisons)}
    # At a larger table, each of two bots can do well as the odd one out.
    beats = {(bot, rival) for bot, rival in beaten if (rival, bot) not in beaten}
    best, *others = ranked
    unbeaten = [f"`{rival}`" for rival in others if (best, rival) not in beats]
    if unbeaten:
        yield f"`{best}` scores most overall, but does not clearly beat {some_of(unbeaten, 'bot')}."
    else:
        closest = min(others, key=lambda rival: meetings[best, rival].score().value)
        score = meetings[best, closest].score_in_words()
        yield f"`{best}` beats every other. Its hardest rival is `{closest}`, against which it scores {score}."
    for trio in permutations(ranked, 3):
        circle = list(zip(trio, (*trio[1:], trio[0]), strict=True))
        if beats.issuperset(circle):
            yield f"Some beat each other in a circle: {joined(f'`{bot}` beats `{rival}`' for bot, rival in circle)}."
            return
