"""Says in sentences who is favoured: at best play, among the bots that played, and as the bots get stronger."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from rulespec.bots.names import read_name
from rulespec.interface.game import Game
from rulespec.language.measures import Target
from rulespec.language.naming import counted, joined
from rulespec.playtest.experiments.best_play import BestPlay
from rulespec.playtest.experiments.playtest import Playtest
from rulespec.playtest.figures import EVEN, FAIRNESS, deciding_figures, exactly, figures, lead, mean_payoffs, verdict
from rulespec.playtest.presentation.wording import Advice, number, ordinal, written
from rulespec.playtest.running.runs import Run
from rulespec.playtest.statistics import intervals
from rulespec.playtest.statistics.intervals import COMPARISONS
from rulespec.playtest.statistics.tally import Tally

_SURE_RESULTS = {0.0: " The other side can always win.", 1.0: " That side can always win."}
_MANY_SHARED_WINS = 0.02
_UNFAIR = 1.2  # times the wins of the least favoured player; an edge that is smaller calls for no change


class Player(NamedTuple):
    by: str  # "turn order" or "seat"
    place: int

    def name(self, game: Game) -> str:
        return game.seats[self.place] if self.by == "seat" else f"whoever moves {ordinal(self.place)}"


def _fairness_targets(game: Game) -> list[Target]:
    return [target for target in game.rules.measures.targets if target.name == FAIRNESS]


def best_play_in_words(game: Game, best: BestPlay) -> Iterator[str]:
    solved = "solved exactly" if best.exploitability is None else "mixed play, which `rulespec solve` tells"
    if best.payoff_by_seat and game.rules.graph.has_payoffs:
        payoffs = (f"{payoff:+z,.3f} for {name}" for name, payoff in zip(game.seats, best.payoff_by_seat, strict=True))
        yield f"With best play, the average payoff is {joined(payoffs)} ({solved})."
    if not best.by_seat:
        return
    how = f"({solved}; a draw or endless play counts as half)"
    if not best.is_cooperative and not (best.by_turn_order and game.rules.graph.has_turn_order):
        yield f"With best play, {game.seats[0]} scores {number(exactly(best.by_seat[0]).value, True)} {how}."
        return
    first = exactly((best.by_turn_order or best.by_seat)[0]).value
    if best.is_cooperative:
        scorer = "the player scores" if game.players == 1 else "the team scores"
        yield f"With best play, {scorer} {number(first, True)} {how}."
        return
    meaning = _SURE_RESULTS.get(first, "")
    words = f"With best play, the first mover scores {number(first, True)} {how}.{meaning}"
    is_uneven = max(first, 1 - first) > _UNFAIR * min(first, 1 - first)
    is_wanted = any(verdict(target, exactly(first)) == "met" for target in _fairness_targets(game))
    yield Advice(words) if is_uneven and not is_wanted else words
    by_seat = [exactly(value).value for value in best.by_seat]
    if best.by_seat != best.by_turn_order and max(by_seat) > EVEN:
        seat = by_seat.index(max(by_seat))
        yield f"With best play, {game.seats[seat]} scores {number(by_seat[seat], True)}."


def fairness_in_words(playtest: Playtest) -> Iterator[str]:
    run = playtest.main
    tally = playtest.main.tally
    if not tally.finished:
        return
    if tally.payoffs:
        yield from _payoffs_in_words(run)
        return
    if tally.do_all_fare_alike:
        if tally.wins_by_seat()[0] or not tally.draws():
            yield f"The bots win {_won(tally, tally.wins_by_seat()[0])} of games."
        return
    may_be_habit = playtest.challenge is not None and playtest.challenge.is_large
    advantages = list(_advantages(run, calls_for_change=not (playtest.best_play.payoff_by_seat or may_be_habit)))
    shifts = list(_shift_in_words(playtest))
    yield from advantages or [f"Among these bots, {_no_advantage_found(playtest, has_shift=bool(shifts))}"]
    if advantages and _may_be_an_untested_habit(playtest):
        yield (
            f"With secrets, a seat may do well only because of the habits of `{run.plan.bots[0]}`. "
            "`--bots learned --full` tests that, by training one bot to outwit the others."
        )
    yield from shifts
    shared = tally.count(lambda result: result.winners.bit_count() > 1)
    # Where every win is shared, that is the rules' own doing.
    if _MANY_SHARED_WINS * tally.games < shared < tally.count(lambda result: result.winners > 0):
        yield f"{_won(tally, shared)} of games have several winners. Each of them counts as winning."
    bot = _favoured(tally, "bot") if len(set(run.plan.bots)) > 1 else None
    if bot is not None:
        wins = _won(tally, tally.wins_by_bot()[bot])
        yield f"Of these bots, `{run.plan.bots[bot]}` wins most: {wins}."


def _may_be_an_untested_habit(playtest: Playtest) -> bool:
    """No challenger can be trained against a bot that has no network."""
    run = playtest.main
    has_other_default = run.plan.has_default_bots and read_name(run.plan.bots[0]).kind in ("mcts", "greedy")
    return has_other_default and run.game.rules.graph.has_secrets and not playtest.best_play.payoff_by_seat


def _payoffs_in_words(run: Run) -> Iterator[str]:
    """Bots that play for a payoff give up wins for it, so their wins say nothing of fairness."""
    tally = run.tally
    by_seat = mean_payoffs(tally, "seat")
    if tally.do_all_fare_alike and len(set(by_seat)) == 1:
        yield f"The bots' average payoff is {written(by_seat[0])}."
        return
    names = {
        "seat": list(run.game.seats),
        "turn order": [Player("turn order", place).name(run.game) for place in range(tally.players)],
        "bot": [f"`{bot}`" for bot in run.plan.bots],
    }
    for by in [*_orders(run), "bot"] if len(set(run.plan.bots)) > 1 else _orders(run):
        means = zip(mean_payoffs(tally, by), names[by], strict=True)
        yield f"Among these bots, the average payoff is {joined(f'{written(mean)} for {who}' for mean, who in means)}."


def judged(playtest: Playtest, target: Target, comparisons: int = 1) -> str:
    """Best play decides the fairness target. Without it, that target is not met while stronger bots say otherwise."""
    found = deciding_figures(figures(playtest.main, comparisons), playtest.best_play.by_turn_order)
    judgement = verdict(target, found.get(target.name))
    if target.name != FAIRNESS or judgement != "met" or not playtest.stronger:
        return judgement
    is_missed = verdict(target, figures(playtest.stronger, COMPARISONS).get(FAIRNESS)) == "missed"
    is_shifting = _shift(playtest.main, playtest.stronger, Player("turn order", 0), COMPARISONS) > 0
    is_met_anyway = verdict(target, figures(playtest.stronger).get(FAIRNESS)) == "met"
    return "unclear" if is_missed or (is_shifting and not is_met_anyway) else "met"


def _won(tally: Tally, count: float) -> str:
    return written(tally.share(count), True)


def _orders(run: Run) -> list[str]:
    """The ways to tell players apart, leaving out one that says nothing new."""
    if not run.game.rules.graph.has_turn_order:
        return ["seat"]
    return ["turn order"] if run.tally.wins_by_seat() == run.tally.wins_by_turn_order() else ["turn order", "seat"]


def _favoured(tally: Tally, by: str) -> int | None:
    """The one who wins most, if that is surely more than the one who wins least, even given every unfinished game.

    Wins that they share tell nothing.
    """
    wins = tally.wins(by)
    pairs = tally.players * (tally.players - 1) // 2
    best = wins.index(max(wins))
    worst = wins.index(min(wins))
    ahead = tally.wins(by, without=worst)[best]
    behind = tally.wins(by, without=best)[worst] + tally.unfinished
    is_sure = ahead > behind and intervals.share(ahead, int(ahead + behind), COMPARISONS * pairs).is_above(EVEN)
    return best if is_sure else None


def _extremes(run: Run, by: str) -> str:
    wins = run.tally.wins(by)
    best, worst = (Player(by, wins.index(end(wins))).name(run.game) for end in (max, min))
    return f"{best} wins {_won(run.tally, max(wins))}, and {worst} {_won(run.tally, min(wins))}"


def _advantages(run: Run, calls_for_change: bool) -> Iterator[str]:
    for by in _orders(run):
        wins = run.tally.wins(by)
        if _favoured(run.tally, by) is not None:
            words = f"Among these bots, {'the seat' if by == 'seat' else by} matters: {_extremes(run, by)}."
            # What the first mover should win is for the designer's target to say, if there is one.
            is_left_to_target = by == "turn order" and wins[0] in (max(wins), min(wins)) and _fairness_targets(run.game)
            is_unfair = max(wins) > _UNFAIR * min(wins) and not is_left_to_target
            yield Advice(words) if calls_for_change and is_unfair else words


def _looks_uneven(tally: Tally, by: str) -> bool:
    """Whether a reader of the table would think so: some interval leaves out an even share."""
    wins = tally.wins(by)
    return any(tally.share(count).differs_from(sum(wins) / len(wins) / tally.games) for count in wins)


def _spread(tally: Tally, by: str) -> str:
    least, most = (_won(tally, end(tally.wins(by))) for end in (min, max))
    who = "seat" if by == "seat" else "place in the turn order"
    return f"each {who} wins {most}" if least == most else f"wins by {by} run from {least} to {most}"


def _no_advantage_found(playtest: Playtest, has_shift: bool) -> str:
    run = playtest.main
    tally = playtest.main.tally
    best = playtest.best_play
    if not tally.is_nearly_all_finished:
        return "too many games are unfinished to tell whether a seat is favoured."
    if best.by_turn_order and exactly(best.by_turn_order[0]).value != EVEN:
        score = tally.share(tally.wins("turn order", draw=EVEN)[0])
        if not score.differs_from(best.by_turn_order[0]):
            return f"the first mover scores {written(score, True)}, which fits best play."
    if hinted := [by for by in _orders(run) if _looks_uneven(tally, by)]:
        return (
            f"{'the seat' if hinted[0] == 'seat' else hinted[0]} may matter: {_extremes(run, hinted[0])}. "
            "Among all the figures of a report, one or two stray that far by luck; more `--games` would settle it."
        )
    spread = _spread(tally, "seat")
    if len(_orders(run)) > 1:
        spread += f", and {_spread(tally, 'turn order')}"
    if best.by_turn_order and best.by_seat:
        if any(exactly(value).value != EVEN for value in (*best.by_turn_order, *best.by_seat)):
            return f"{spread}: these games do not show the advantage that best play has."
    elif has_shift:
        return f"{spread}."
    found = f"no seat is clearly favoured in {counted(tally.games, 'game')}: {spread}."
    if best.payoff_by_seat:
        return found
    if best.was_tried:
        return f"{found} The game was not solved, and stronger players may find an advantage."
    return f"{found} Stronger players may find an advantage; `--full` looks for one."


def _shift(one: Run, other: Run, player: Player, comparisons: int) -> float:
    """How far a player's lead differs between two tables, or 0 if that may be luck."""
    if not one.tally.games or not other.tally.games:
        return 0
    change = intervals.gap(lead(other.tally, *player, comparisons), lead(one.tally, *player, comparisons))
    return abs(change.value) if change.differs_from(0) else 0


def _shift_in_words(playtest: Playtest) -> Iterator[str]:
    tables = playtest.tables_by_strength
    game = playtest.main.game
    places = range(game.players) if game.players > 2 else [0]  # of two, each gains what the other loses
    players = [Player(by, place) for by in _orders(playtest.main) for place in places]
    pairs = list(combinations(tables, 2))
    comparisons = max(COMPARISONS, len(players) * len(pairs))
    shifts = {player: max((_shift(*pair, player, comparisons) for pair in pairs), default=0) for player in players}
    player = max(players, key=lambda one: shifts[one])
    if not shifts[player]:
        return
    shares = joined(
        f"{_won(run.tally, run.tally.wins(player.by)[player.place])} among {run.plan.bots[0]}" for run in tables
    )
    thinking = [pair for pair in pairs if not any(run.plan.is_random for run in pair)]
    is_settled = thinking and not any(_shift(*pair, player, comparisons) for pair in thinking)
    further = "" if is_settled else " Stronger players may shift it further."
    yield f"The balance shifts with stronger bots: {player.name(game)} wins {shares} bots.{further}"
