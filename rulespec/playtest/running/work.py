"""How much a quick report plays. Work is counted in steps, not seconds, so that a seed gives the same report."""

from __future__ import annotations

from dataclasses import dataclass

from rulespec.interface.game import Game, once_per_game
from rulespec_interpreter.running.metering import operations_a_step, typical_steps

MAIN_WORK = 220_000_000
WORK_A_GAME = 3_000  # what Python adds
_SECONDS_A_STEP = 17e-9  # of a typical game, on one core
_PATIENCE = 3
_STRETCH = 4
_USUAL_CORES = 2
_GRACE_SECONDS = 1


@dataclass(frozen=True)
class Quota:
    """So many games or, with `work`, fewer once they have taken as long as that many typical steps."""

    games: int
    work: int | None = None
    hoped_games: int = 0  # until there are so many, the work may run to several times that

    @property
    def most_work(self) -> int:
        return (self.work or 0) * (_STRETCH if self.hoped_games else 1)

    def part_done(self, games: int, work: int) -> float:
        if not self.work:
            return games / self.games
        usual = min(work / self.work, games / self.hoped_games) if self.hoped_games else 0
        return max(games / self.games, work / self.most_work, usual)

    def is_overdue(self, seconds: float, processor_seconds: float) -> bool:
        """The last resort, for a single game that goes on and on."""
        if not self.work:
            return False
        spent = min(_USUAL_CORES * seconds, processor_seconds)
        return spent > _GRACE_SECONDS + _PATIENCE * self.most_work * _SECONDS_A_STEP


def quota_for(game: Game, games: int | None, most: int, work: int) -> Quota:
    """The `games` that were asked for or else as many as the work allows, in whole rotations of the seats."""
    return Quota(games) if games else Quota(most - most % game.players, work)


@once_per_game
def step_weight(game: Game) -> float:
    """How many typical steps one of this game's is worth."""
    return typical_steps(operations_a_step(game.machine))
