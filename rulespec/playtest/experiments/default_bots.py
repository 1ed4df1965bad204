"""Chooses the bot of a report that names none: the strongest that plays enough games in seconds."""

from __future__ import annotations

import math
from collections.abc import Iterable

from rulespec.bots.learning import Training, Unlearnable, common_start
from rulespec.interface.game import Game
from rulespec.playtest.experiments.best_play import quick_best_play
from rulespec.playtest.running.contest import PILOT_TURNS, Contest, Match, pilot, play_match, stalls
from rulespec.playtest.running.plan import SEARCH_MAX_TURNS
from rulespec.playtest.running.runs import Runner
from rulespec.playtest.running.work import MAIN_WORK

_MATCH_WORK = 60_000_000
_LEARNED = "learned"
_SEARCHING_LEARNERS = tuple(f"{_LEARNED}:{simulations}" for simulations in (640, 320, 160, 80, 40, 20))
_SEARCHERS = ("mcts:200", "mcts:50", "mcts:20")
_LARGER_SEARCHERS = ("mcts:1000", "mcts:500")
# How many games the main run must have room for
_PLENTY_OF_GAMES = 1_000
_ENOUGH_GAMES = 150
_FEWEST_GAMES = 15
# By how many standard errors a slower bot must lead, to be preferred
_SURE = 2
_LIKELY = 1
_ROUND_NUMBER = 100  # of turns


def _has_luck(game: Game) -> bool:
    return any(not offer.actor for offer in game.rules.graph.offers())


def default_bot(games: list[Game], training: Training, runner: Runner) -> tuple[Contest, int | None]:
    """Also gives a cap on turns that keeps a stalemate short. Of several games, only one is tried."""
    # Without luck or secrets, perfect bots would repeat one game.
    can_vary = all(_has_luck(game) or game.rules.graph.has_secrets for game in games)
    if can_vary and all(quick_best_play(game, for_bots=True).payoff_by_seat for game in games):
        return Contest("perfect"), None
    trials = _Trials(common_start(games), Training(training.amount), runner)
    winner = trials.winner()
    cap = int(MAIN_WORK / _FEWEST_GAMES / trials.work_of_a_turn(winner)) // _ROUND_NUMBER * _ROUND_NUMBER
    cap = SEARCH_MAX_TURNS if winner == "random" else min(max(cap, PILOT_TURNS), SEARCH_MAX_TURNS)
    return Contest(winner, tuple(trials.matches), trials.learner_stalls(winner)), cap


class _Trials:
    def __init__(self, game: Game, training: Training, runner: Runner) -> None:
        self._game = game
        self._training = training
        self._runner = runner
        self.matches: list[Match] = []

    def winner(self) -> str:
        """The learned bot, unless another does better."""
        if not self._can_learn():
            return self._first_affordable([*_SEARCHERS, "greedy"], _FEWEST_GAMES) or "random"
        best = _LEARNED
        searching = None if self._game.rules.graph.has_secrets else self._searching_learner(_PLENTY_OF_GAMES)
        if searching and (match := self._match(searching, [best])) and match.leads_by(_SURE):
            best = searching
        for rivals in (["greedy"], _SEARCHERS):
            match = self._match(best, rivals)
            if match and match.trails_by(_LIKELY):
                best = self._answer_to(match.rival, best)
        return best

    def learner_stalls(self, winner: str) -> bool:
        """Another bot's report would hide that. Matches are played only if the game could be learned."""
        has_lost = bool(self.matches) and not winner.startswith(_LEARNED)
        return has_lost and stalls(self._game, _LEARNED, _MATCH_WORK, self._training)

    def _can_learn(self) -> bool:
        try:
            self._runner.learn(self._game, self._training)
        except Unlearnable:
            return False
        return self._first_affordable([_LEARNED], _FEWEST_GAMES) is not None

    def _answer_to(self, rival: str, beaten: str) -> str:
        """A longer search by the learned bot, if that holds its own. Otherwise, the rival at its best."""
        searching = self._searching_learner(_ENOUGH_GAMES)
        match = self._match(searching, [rival]) if searching and searching != beaten else None
        if match and not match.trails_by(0):
            return match.bot
        larger = self._first_affordable(_LARGER_SEARCHERS, _ENOUGH_GAMES) if rival == _SEARCHERS[0] else None
        return larger or self._first_affordable([rival], _FEWEST_GAMES) or beaten

    def _searching_learner(self, games: int) -> str | None:
        return self._first_affordable(_SEARCHING_LEARNERS, games)

    def _first_affordable(self, bots: Iterable[str], games: int) -> str | None:
        most = MAIN_WORK / games
        works = ((bot, pilot(self._game, [bot] * self._game.players, most, self._training)[0]) for bot in bots)
        return next((bot for bot, work in works if work <= most), None)

    def work_of_a_turn(self, bot: str) -> float:
        if bot == "random":
            return math.inf
        return pilot(self._game, [bot] * self._game.players, MAIN_WORK / _FEWEST_GAMES, self._training)[1]

    def _match(self, bot: str, rivals: Iterable[str]) -> Match | None:
        """Against the first of the rivals that is quick enough."""
        for rival in rivals:
            self._runner.show_progress(f"Trying {bot} against {rival}", 0)
            if match := play_match(self._game, bot, rival, _MATCH_WORK, self._training):
                self.matches.append(match)
                return match
        return None
