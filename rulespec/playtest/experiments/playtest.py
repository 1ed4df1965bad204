"""Decides which games to play: the main run, and the experiments on skill, on balance and on each action."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from rulespec.bots.names import read_name
from rulespec.bots.strategies import needs_no_thought
from rulespec.interface.game import Game
from rulespec.playtest.experiments.actions import action_names
from rulespec.playtest.experiments.best_play import BestPlay, solved
from rulespec.playtest.experiments.challenge import Challenge, can_be_challenged, challenge
from rulespec.playtest.experiments.planning import main_quota
from rulespec.playtest.experiments.rivals import (
    STRENGTH_RATIO,
    is_outplayed,
    simpler_bots,
    stronger_searcher,
    weaker_searchers,
)
from rulespec.playtest.running.contest import pilot
from rulespec.playtest.running.plan import Plan, default_max_turns
from rulespec.playtest.running.runs import Listener, Run, Runner
from rulespec.playtest.running.work import MAIN_WORK, Quota, quota_for
from rulespec.playtest.worth.experiment import Worth, measure_worth, usage_of, watching_picks

_SKILL_WORK = 90_000_000
_ACTION_WORK = 150_000_000
_WEAKER_TABLE_WORK = 6_000_000
_STRONGER_TABLE_WORK = 35_000_000
_SPARE_WORK = 80_000_000  # for the main run, and again for the stronger table, where no action needs an experiment
_LONE_SEARCHER = "mcts:20"
_LEARNED_GAMES = 2_000  # are worth a wait, after the wait for the bot to learn
_MOST_IN_AN_EXPERIMENT = 2_000
_MOST_IN_A_WALKOVER = 500
_FEWEST_IN_AN_EXPERIMENT = 10  # fewer could show nothing


@dataclass
class Playtest:
    main: Run
    best_play: BestPlay = field(default_factory=BestPlay)
    weaker: list[Run] = field(default_factory=list)  # whole tables of weaker bots, the weakest first
    stronger: Run | None = None
    skill: list[Run] = field(default_factory=list)  # the first bot against weaker ones
    challenge: Challenge | None = None
    forbidding: dict[int, Run] = field(default_factory=dict)  # by action
    untested: list[int] = field(default_factory=list)  # actions for whose experiments there was no time
    worth: Worth = field(default_factory=Worth)
    is_interrupted: bool = False

    @property
    def is_weak(self) -> bool:
        """Whether the bot plays too badly for its games to be grounds for advice."""
        plan = self.main.plan
        lost_the_contest = plan.contest is not None and (plan.contest.is_weak or plan.is_random)
        return lost_the_contest or any(is_outplayed(trial) for trial in self.skill if trial.tally.games)

    @property
    def tables_by_strength(self) -> list[Run]:
        return [run for run in (*self.weaker, self.main, self.stronger) if run and run.tally.games]

    @property
    def runs(self) -> list[Run]:
        return [*self.tables_by_strength, *self.skill, *self.forbidding.values(), *self.worth.rounds]


def run_playtest(
    game: Game, plan: Plan, games: int | None, is_full: bool, runner: Runner, listener: Listener | None
) -> Playtest:
    has_time_to_spare = is_full and not plan.is_random and not action_names(game)
    spare_work = _SPARE_WORK if has_time_to_spare else 0
    plan = watching_picks(game, plan) if is_full else plan
    wanted = main_quota(game, plan, games, MAIN_WORK + spare_work)
    if wanted.work and plan.needs_learning(game):
        wanted = replace(wanted, hoped_games=_LEARNED_GAMES)
    main = runner.run(game, plan, wanted, f"Playing {plan.bots[0]}", listener)
    playtest = Playtest(main, solved(game, plan, is_full, runner), worth=usage_of(main))
    # Where most games do not end, no experiment could show anything.
    if is_full and main.tally.finished > main.tally.unfinished and not runner.is_interrupted:
        experiments = _Experiments(playtest, games, runner)
        try:
            experiments.on_skill()
            experiments.on_balance(_STRONGER_TABLE_WORK + spare_work)
            experiments.on_habits()
            experiments.on_actions()
            if not playtest.is_weak:
                measure_worth(playtest.worth, main, games, runner)
        except KeyboardInterrupt:
            runner.is_interrupted = True
    playtest.is_interrupted = runner.is_interrupted
    return playtest


def bots_that_outplay(main: Run, runner: Runner) -> list[str]:
    """The simpler ones that show the bot of this run to be too weak for advice."""
    playtest = Playtest(main)
    _Experiments(playtest, None, runner).on_skill()
    return [trial.plan.bots[1] for trial in playtest.skill if trial.tally.games and is_outplayed(trial)]


class _Experiments:
    """Each adds its runs to the playtest. With a number of `games`, that is how many each run has."""

    def __init__(self, playtest: Playtest, games: int | None, runner: Runner) -> None:
        self._playtest = playtest
        self._games = games
        self._runner = runner
        self._main = playtest.main
        self._game = playtest.main.game
        self._bot = playtest.main.plan.bots[0]
        self._is_one_built_in_bot = playtest.main.plan.has_one_built_in_bot

    def on_skill(self) -> None:
        """One bot among weaker ones."""
        game, bot = self._game, self._bot
        if game.players == 1:
            return
        if bot != "random":
            rivals = simpler_bots(game, self._main.plan)
            work = _SKILL_WORK // len(rivals)
            for rival in rivals:
                # A bot that has learned is quick, and one that searches may be a thousand times slower.
                may_be_slow = read_name(bot).kind == "learned" and not needs_no_thought(rival, game)
                if not may_be_slow or self._affordable_games(bot, rival, work) >= _FEWEST_IN_AN_EXPERIMENT:
                    self._playtest.skill.append(self._run(bot, rival, work, f"Against {rival}"))
        elif self._main.plan.has_default_bots and not self._games:
            # A table of bots that think was too slow, but one of them among random bots may not be.
            work = _SKILL_WORK + _ACTION_WORK
            if self._affordable_games(_LONE_SEARCHER, bot, work) >= _FEWEST_IN_AN_EXPERIMENT:
                self._playtest.skill.append(self._run(_LONE_SEARCHER, bot, work, "Against random"))

    def on_balance(self, work: int) -> None:
        """Whole tables of weaker and of stronger bots. A solved game needs none."""
        playtest, bot = self._playtest, self._bot
        is_about_wins = not self._main.is_cooperative and not self._main.tally.payoffs
        if playtest.best_play.payoff_by_seat or not is_about_wins or not self._is_one_built_in_bot:
            return
        for weaker in ["random", *weaker_searchers(bot)] if bot != "random" else ():
            table = self._run(weaker, weaker, _WEAKER_TABLE_WORK, f"Playing {weaker}")
            if self._games or table.tally.games >= _FEWEST_IN_AN_EXPERIMENT:
                playtest.weaker.append(table)
        if not (stronger := stronger_searcher(self._game, bot)):
            return
        if read_name(bot).simulations:
            games = (self._games or self._main.tally.games * work // self._main.work) // STRENGTH_RATIO
        else:
            games = min(self._affordable_games(stronger, stronger, work), self._games or _MOST_IN_AN_EXPERIMENT)
        if games >= _FEWEST_IN_AN_EXPERIMENT:
            wanted = Quota(games) if self._games else Quota(min(games, _MOST_IN_AN_EXPERIMENT), work)
            playtest.stronger = self._runner.run(
                self._game, self._plan(stronger, stronger), wanted, f"Playing {stronger}"
            )

    def on_habits(self) -> None:
        """One bot that has been trained against the others. A solved game needs none."""
        playtest = self._playtest
        is_settled = playtest.best_play.payoff_by_seat or playtest.is_weak
        if can_be_challenged(self._main, playtest.skill) and not is_settled and not self._runner.is_interrupted:
            playtest.challenge = challenge(self._main, self._runner)

    def on_actions(self) -> None:
        """One bot does without an action, for as many actions as there is time for, the most taken first."""
        main = self._main
        bot = self._bot
        names = action_names(self._game)
        if bot == "random" or not self._is_one_built_in_bot:
            return
        uses = {number: main.ratios[f"taken/{number}"].numerator for number in names}
        by_use = sorted((number for number in names if uses[number]), key=lambda number: -uses[number])
        affordable = len(by_use)
        if not self._games:
            affordable = _ACTION_WORK * main.tally.games // main.work // _FEWEST_IN_AN_EXPERIMENT
        tested = sorted(by_use[:affordable])
        self._playtest.untested = by_use[affordable:]
        for number in tested:
            doing = f"Without `{names[number]}`"
            self._playtest.forbidding[number] = self._run(bot, bot, _ACTION_WORK // len(tested), doing, number)

    def _plan(self, first: str, others: str, forbidden: int | None = None) -> Plan:
        plan = self._main.plan
        bots = (first, *[others] * (self._game.players - 1))
        max_turns = plan.max_turns
        if plan.has_default_cap:
            max_turns = min(default_max_turns(bots), max_turns)
        return replace(plan, bots=bots, is_measured=False, forbidden=forbidden, lots=None, max_turns=max_turns)

    def _run(self, first: str, others: str, work: int, doing: str, forbidden: int | None = None) -> Run:
        is_foregone = first != others == "random" and read_name(first).kind == "learned"
        most = _MOST_IN_A_WALKOVER if is_foregone else _MOST_IN_AN_EXPERIMENT
        wanted = quota_for(self._game, self._games, most, work)
        return self._runner.run(self._game, self._plan(first, others, forbidden), wanted, doing)

    def _affordable_games(self, first: str, others: str, work: int) -> int:
        bots = list(self._plan(first, others).bots)
        a_game, _ = pilot(self._game, bots, work / _FEWEST_IN_AN_EXPERIMENT, self._main.plan.training)
        return int(work / a_game)
