"""Says how far a report can be trusted, where its games were few, cut short or unfinished."""

from __future__ import annotations

from collections.abc import Iterator

from rulespec.interface.game import Game
from rulespec.language.naming import counted, joined
from rulespec.playtest.experiments.playtest import Playtest
from rulespec.playtest.presentation.wording import Advice, Caveat, number
from rulespec.playtest.running.runs import Run
from rulespec.playtest.statistics import intervals
from rulespec.playtest.worth.cells import cards_absent

_MANY_GUESSES = 0.01
SOLVER_OVERDUE = Caveat("The clock stopped the search for best play. `rulespec solve` allows it more time.")
ONLY_RANDOM_BOTS = Caveat(
    "This game is too slow for a quick run with bots that try to win, and random play can mislead. "
    "For a longer look, try `--bots mcts:50 --games 100`."
)
_ENOUGH_GAMES = 400  # to know a share within 5 percentage points
_FEW_GAMES = 300


def few_games_in_words(run: Run) -> Iterator[Caveat]:
    """Of a run that its work cut short, and not the user."""
    games = run.tally.games
    if run.work and 0 < games < _FEW_GAMES and run.tally.is_nearly_all_finished:
        margin = (intervals.share(games / 2, games).high or 1) - 1 / 2
        yield Caveat(
            f"Bots are slow at this game, so this rests on only {counted(games, 'game')}. A share of wins can be "
            f"{100 * margin:.0f} percentage points out, and what is not mentioned may still be wrong with the game. "
            f"`--games {_ENOUGH_GAMES}` brings that down to 5, and takes longer."
        )


def absent_cards_in_words(game: Game) -> Iterator[Caveat]:
    if absent := cards_absent(game, game.given_options):
        names = joined(f"`{card}`" for card in absent)
        yield Caveat(f"With these options, the game has no copies of {names}, so `--set` changes nothing there.")


def caveats(playtest: Playtest) -> Iterator[str]:
    run = playtest.main
    yield from absent_cards_in_words(run.game)
    if playtest.is_interrupted:
        yield Caveat(f"Interrupted: this covers the {counted(run.tally.games, 'game')} played so far.")
    elif not playtest.is_weak:
        yield from few_games_in_words(run)
    if run.tally.games and any(one.is_overdue for one in playtest.runs):
        yield Caveat(
            "The clock cut this report short, so its seed may not repeat it exactly. With `--games`, it would."
        )
    if playtest.best_play.is_overdue:
        yield SOLVER_OVERDUE
    guesses = run.ratios["guesses"].estimate()
    if guesses and guesses.value > _MANY_GUESSES:
        yield Caveat(
            f"At {number(guesses.value, True)} of their decisions, the bots found no position that fitted all they "
            "knew, and chose at random. A larger budget makes that rarer."
        )


def unfinished_findings(run: Run, opening: str, is_interrupted: bool) -> Iterator[str]:
    tally = run.tally
    kind = str if tally.is_nearly_all_finished else Advice
    if tally.unfinished:
        yield kind(
            f"{opening}, {tally.unfinished:,} of {counted(tally.games, 'game')} were stopped unfinished at "
            f"{counted(run.plan.max_turns, 'turn')}. They are not draws: each counts as at least that long, and as "
            "open to any result. `--max-turns` moves that limit."
        )
    if run.is_abandoned:
        yield kind(
            f"{opening}, the run was ended early, as nearly all its time went on games that do not end. "
            "Name a `--max-turns` to have every game played."
        )
    if not tally.games and not is_interrupted:
        yield Caveat(
            f"{opening}, no game ended in the time for a quick report. "
            "Name a number of `--games` to wait for them, or a `--max-turns` to stop them sooner."
        )
