"""What is to be played: the bots, the seed and the cap on turns."""

from __future__ import annotations

from dataclasses import dataclass, field

from rulespec.bots import check
from rulespec.bots.learning import Training
from rulespec.bots.names import BUILT_IN, read_name
from rulespec.bots.pickables import Lots
from rulespec.bots.strategies import fallback_of
from rulespec.errors import UsageError
from rulespec.interface.game import Game
from rulespec.language.naming import counted
from rulespec.playtest.running.contest import Contest

# Random play can wander for a very long time, and costs little. Bots that think this long have reached a stalemate.
RANDOM_MAX_TURNS = 10_000_000
MEASURED_RANDOM_MAX_TURNS = 1_000_000  # each turn of a measured game takes memory
SEARCH_MAX_TURNS = 5_000
PERFECT_MAX_TURNS = 100_000
MOST_TURNS = 2_000_000_000
PHASES = ("opening", "middle", "end")  # the thirds of each game, by its turns


@dataclass(frozen=True)
class Plan:
    """In game n, counted from 0, bot b sits in seat b + n, going round."""

    bots: tuple[str, ...]
    seed: int
    max_turns: int
    is_measured: bool = False  # whether each game's metrics are read, and not just its outcome
    forbidden: int | None = None  # an action that the first bot takes only when it has no other
    lots: Lots | None = None  # with these, the things that are picked are noted, and perhaps withheld or forced
    first_game: int = 0  # what is added to each game's number, so that a second run has other luck than the first
    has_default_cap: bool = False  # whether `max_turns` was left to us
    training: Training = field(default_factory=Training)  # of any bot that learns
    contest: Contest | None = None  # by which the bots were chosen

    @property
    def has_default_bots(self) -> bool:
        return self.contest is not None

    @property
    def is_random(self) -> bool:
        return set(self.bots) == {"random"}

    @property
    def has_one_built_in_bot(self) -> bool:
        """Only such a table can be experimented on."""
        return len(set(self.bots)) == 1 and read_name(self.bots[0]).kind in BUILT_IN

    @property
    def is_plain(self) -> bool:
        """Whether nothing interferes with the games, and only their outcomes are noted."""
        return not self.is_measured and self.forbidden is None and self.lots is None

    @property
    def is_experiment(self) -> bool:
        """Whether some bot is not free to choose."""
        return self.forbidden is not None or self.lots not in (None, Lots())

    @property
    def is_random_playout(self) -> bool:
        """Whether the games need no game loop: all is random, and only outcomes are noted."""
        return self.is_random and not self.is_measured

    def needs_learning(self, game: Game) -> bool:
        return any(read_name(fallback_of(bot, game)).kind == "learned" for bot in self.bots)

    def seating(self, number: int) -> list[int]:
        """For each seat, the bot that has it."""
        return [(seat - number) % len(self.bots) for seat in range(len(self.bots))]


def line_up(names: str, game: Game) -> tuple[str, ...]:
    bots = tuple(name.strip() for name in names.split(","))
    if len(bots) not in (1, game.players):
        raise UsageError(
            f"`--bots` names {len(bots)} bots, but the game has {counted(game.players, 'player')}. "
            "Name one bot for every seat, or one for each."
        )
    for name in bots:
        check(name, game)
    return bots * game.players if len(bots) == 1 else bots


def default_max_turns(bots: tuple[str, ...], is_measured: bool = False) -> int:
    if set(bots) == {"random"}:
        return MEASURED_RANDOM_MAX_TURNS if is_measured else RANDOM_MAX_TURNS
    return PERFECT_MAX_TURNS if set(bots) <= {"perfect", "random"} else SEARCH_MAX_TURNS
