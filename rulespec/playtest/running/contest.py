"""Short matches between bots, which are the same on every run. Their length is counted in work."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from statistics import fmean, variance
from typing import TYPE_CHECKING

from rulespec.bots.learning import Training
from rulespec.interface.game import Game
from rulespec.playtest.running.work import WORK_A_GAME, step_weight
from rulespec.playtest.statistics.intervals import Estimate, around
from rulespec_interpreter.backends.native.playouts import CAPPED

if TYPE_CHECKING:
    from rulespec.bots.runner import GameRunner

PILOT_TURNS = 200
FEWEST_GAMES = 12
_MOST_GAMES = 1_000
_MATCH_TURNS = 1_000
STALLED_TURNS = 1_000
STALLED_GAMES = 6
_PILOT_GAMES = 2
_LONGEST_TURN = 10_000  # steps
_DECISIVE = 3  # standard errors, at which a match is stopped early


@dataclass(frozen=True)
class Match:
    """A win scores 1, a loss 0, and a draw 0.5. Payoffs score in proportion, and an unfinished game by `progress`."""

    bot: str
    rival: str
    games: int
    score: Estimate  # of one such bot among rivals or, where all win or lose together, of a table of them
    fair_share: float  # what the rival scored
    error: float  # the standard error of the difference

    def leads_by(self, errors: float) -> bool:
        return self.score.value - self.fair_share > errors * self.error

    def trails_by(self, errors: float) -> bool:
        return self.fair_share - self.score.value > errors * self.error


@dataclass(frozen=True)
class Contest:
    winner: str
    matches: tuple[Match, ...] = ()
    learner_stalls: bool = False  # it lost the contest, and does not finish games against itself

    @property
    def is_weak(self) -> bool:
        """Whether a bot beat the winner, but is too slow for a report."""
        return any(match.bot == self.winner and match.trails_by(_DECISIVE) for match in self.matches)


def pilot(game: Game, bots: list[str], most: float, training: Training | None = None) -> tuple[float, float]:
    """The work of a game and of a turn, or infinity if the first game takes more than the `most`."""
    from rulespec.bots.game_loop import ADVISED
    from rulespec.bots.runner import GameRunner

    runner = GameRunner(game, bots, 0, PILOT_TURNS, training=training)
    weight = step_weight(game)
    found = (math.inf, math.inf)
    turns = 1
    for number in range(_PILOT_GAMES):
        runner.begin(number, range(game.players))
        while runner.run(advising=True) == ADVISED:
            if runner.context.work * weight > most * (number + 1) or runner.loop.steps > _LONGEST_TURN:
                return found
            runner.follow([runner.loop.ticket])
        work = max(runner.context.work, 1) * weight
        turns = turns + runner.loop.turn
        found = work / (number + 1), work / turns
    return found


def stalls(game: Game, bot: str, work: float, training: Training | None = None) -> bool:
    """Whether a table of such bots ends none of a few long games. False too if those take more than the `work`."""
    from rulespec.bots.runner import GameRunner

    bots = [bot] * game.players
    if pilot(game, bots, work / STALLED_GAMES, training)[1] * STALLED_TURNS * STALLED_GAMES > work:
        return False
    runner = GameRunner(game, bots, 0, STALLED_TURNS, training=training)
    for number in range(STALLED_GAMES):
        runner.begin(number, range(game.players))
        if runner.run() != CAPPED:
            return False
    return True


def play_match(game: Game, bot: str, rival: str, work: float, training: Training, seed: int = 0) -> Match | None:
    """None if too few games can be played with so much work."""
    line_up = [bot, *[rival] * (game.players - 1)]
    a_game, a_turn = pilot(game, line_up if game.players > 1 else [rival], work / FEWEST_GAMES, training)
    if a_game == math.inf:
        return None
    table = _Table(game, int(min(max(work / FEWEST_GAMES / a_turn, PILOT_TURNS), _MATCH_TURNS)), training, seed)

    def until_settled(rounds: Iterator[tuple[float, float]], is_mixed: bool) -> Match | None:
        for match in _running_totals(bot, rival, rounds, game.players):
            if is_mixed and table.is_cooperative:
                return None
            is_clear = match.leads_by(_DECISIVE) or match.trails_by(_DECISIVE)
            if is_clear or match.games >= _MOST_GAMES or table.work >= work:
                return match
        return None

    own, theirs = (table.rounds([one] * game.players) for one in (bot, rival))
    apart = ((one[0], other[0]) for one, other in zip(own, theirs, strict=True))
    return until_settled(table.rounds(line_up), is_mixed=True) or until_settled(apart, is_mixed=False)


def _running_totals(bot: str, rival: str, rounds: Iterator[tuple[float, float]], games_a_round: int) -> Iterator[Match]:
    """After more and more rounds. The largest difference is added once each way, so that a streak stays unsure."""
    own: list[float] = []
    theirs: list[float] = []
    due = max(FEWEST_GAMES // games_a_round, 2)
    for one, other in rounds:
        own.append(one)
        theirs.append(other)
        if len(own) >= due:
            due += due // 4 + 1
            differences = [one - other for one, other in zip(own, theirs, strict=True)]
            largest = max(map(abs, differences))
            score = around(fmean(own), variance(own) * (len(own) - 1), len(own), 1)
            error = math.sqrt(variance([*differences, largest, -largest]) / len(own))
            yield Match(bot, rival, len(own) * games_a_round, score, fmean(theirs), error)


class _Table:
    def __init__(self, game: Game, max_turns: int, training: Training, seed: int) -> None:
        self._game = game
        self._seed = seed
        self._max_turns = max_turns
        self._training = training
        self.work = 0.0
        self.is_cooperative = True  # so far, all have fared alike in every game

    def rounds(self, bots: list[str]) -> Iterator[tuple[float, float]]:
        """The mean scores of the first bot and of the others, each time that it has had every seat."""
        from rulespec.bots.runner import GameRunner

        players = self._game.players
        runner = GameRunner(self._game, bots, self._seed, self._max_turns, training=self._training)
        for first in count(0, players):
            games = [self._play(runner, first + seat, seat) for seat in range(players)]
            yield fmean(own for own, *_ in games), fmean(fmean(others or [own]) for own, *others in games)

    def _play(self, runner: GameRunner, number: int, seat: int) -> list[float]:
        """The scores, beginning with that of the first bot, which has this seat."""
        players = self._game.players
        runner.context.work = 0
        runner.begin(number, [(one - seat) % players for one in range(players)])
        scores = runner.scores(runner.run())
        self.work += runner.context.work * step_weight(self._game) + WORK_A_GAME
        self.is_cooperative &= len(set(scores)) == 1
        return scores[seat:] + scores[:seat]
