"""The file in which a sweep keeps each finished setting. Several sweeps may add to one at the same time."""

from __future__ import annotations

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from pathlib import Path
from typing import TextIO

from rulespec.bots.names import read_name
from rulespec.bots.own import source_of
from rulespec.disk import locked, replacing
from rulespec.errors import UsageError
from rulespec.interface.game import Game
from rulespec.language.naming import joined
from rulespec.playtest.comparing.ranking import rank
from rulespec.playtest.figures import Json, of_finished_games
from rulespec.playtest.presentation.wording import setting_in_words, written
from rulespec.playtest.spare_files import write_elsewhere
from rulespec.playtest.statistics import intervals
from rulespec.playtest.statistics.intervals import Estimate
from rulespec.playtest.worth.prices import distance_from_fair
from rulespec.playtest.worth.table import cells_of

# A row of format 1 has no `best_play`, and its figures leave out the unfinished games. It stays in the file as it is.
FORMAT = 2
_LOCK_SECONDS = 30
_DIGITS_IN_A_NAME = 6


@dataclass(frozen=True)
class Question:
    """All that a setting's figures depend on, but the seed."""

    game: Game
    bots: str
    games: int | None
    max_turns: int | None
    training: float | None = None  # the amount, if any bot learns
    has_default_bots: bool = False

    @cached_property
    def digest(self) -> str:
        own = [source_of(name) for name in map(str.strip, self.bots.split(",")) if read_name(name).kind == "own"]
        parts = self.game.identity, self.bots, self.games, self.max_turns, *own, *filter(None, [self.training])
        return blake2b(repr(parts).encode(), digest_size=8).hexdigest()

    def is_asked_in(self, path: Path) -> bool:
        with suppress(OSError, ValueError, LookupError, TypeError):
            return bool(json.loads(path.read_text("utf-8-sig"))["question"] == self.digest)
        return False

    def file_name(self, stem: str, seed: int | None) -> Path:
        seeded = "" if seed is None else f"-{seed}"
        return Path(f"{stem}-{self.digest[:_DIGITS_IN_A_NAME]}{seeded}.sweep.json")


class SweepResults:
    """`path` is where all the `rows` are kept. It changes if that file fails, and is None if no other would do."""

    def __init__(
        self, path: Path, question: Question, seed: int | None, fresh_seed: int, warn: Callable[[str], None]
    ) -> None:
        self.path: Path | None = path
        self.question = question
        self.seed = fresh_seed
        self._warn = warn
        self.rows: list[Json] = []
        # The file is begun at once, so that a second sweep takes the same seed, or is refused before it plays.
        self._is_new = not path.exists()
        if self._is_new:
            with suppress(UsageError), locked(path, _LOCK_SECONDS):
                if not path.exists():
                    self._write(path)
        if stored := self._read(path, seed):
            self.seed, self.rows = stored["seed"], stored["settings"]

    def row(self, setting: dict[str, str]) -> Json | None:
        return next((row for row in self.rows if row["setting"] == setting), None)

    def keep(self, row: Json) -> None:
        """Also takes in what other sweeps have added."""
        self.rows.append(row)
        if not self.path:
            return
        try:
            with locked(self.path, _LOCK_SECONDS):
                self._merge(self.path)
                self._write(self.path)
        except UsageError as error:
            self.path = write_elsewhere(self.path, self._dump)
            place = f"go to `{self.path}` instead; `--results` opens that" if self.path else "can be kept nowhere"
            self._warn(f"{error} The results {place}.")

    def close(self) -> None:
        """Leaves no file that holds nothing."""
        if self._is_new and self.path and not self.rows:
            with suppress(UsageError, OSError), locked(self.path, _LOCK_SECONDS):
                self._merge(self.path)
                if not self.rows:
                    self.path.unlink()

    def _merge(self, path: Path) -> None:
        stored = self._read(path, self.seed)
        theirs = stored["settings"] if stored else []
        known = {frozenset(row["setting"].items()) for row in theirs}
        self.rows = theirs + [row for row in self.rows if frozenset(row["setting"].items()) not in known]

    def _read(self, path: Path, seed: int | None) -> Json | None:
        try:
            stored: Json = json.loads(path.read_text("utf-8-sig"))
            if stored["rulespec_sweep"] > FORMAT:
                raise UsageError(f"`{path}` was written by a later version of rulespec.")
            if stored["question"] != self.question.digest or seed not in (None, int(stored["seed"])):
                raise UsageError(
                    f"`{path}` holds a sweep of other rules, bots, games or seed. Name another with `--results`."
                )
            for row in stored["settings"]:
                _try_out(row)
        except FileNotFoundError:
            return None
        except UsageError:
            raise
        except (OSError, ValueError, LookupError, TypeError, AttributeError):
            raise UsageError(f"`{path}` is not the results of a sweep. Name another with `--results`.") from None
        return stored

    def _write(self, path: Path) -> None:
        with replacing(path) as file:
            self._dump(file)

    def _dump(self, file: TextIO) -> None:
        question = self.question
        stored = {
            "rulespec_sweep": FORMAT,
            "question": question.digest,
            "seed": self.seed,
            "game": question.game.name,
            "bots": question.bots,
            "games": question.games,
            "max_turns": question.max_turns,
            "settings": self.rows,
        }
        json.dump(stored, file, indent=1)


def _try_out(row: Json) -> None:
    """Uses each part as a report would, so that a damaged row raises now."""
    rank(row)
    setting_in_words(row["setting"])
    range(row["unfinished"], row["games"])
    list(map(float, row.get("best_play") or []))
    joined(row.get("outplayed_by") or [""])
    for figure in row["figures"].values():
        written(figure)
    for thing in row.get("things", ()):
        cells_of(thing)
        distance_from_fair(thing)
        str(thing["name"])


def figures_of_all_games(row: Json, cap: int) -> dict[str, Estimate]:
    """From a row of format 1."""
    games, unfinished = row["games"], row["unfinished"]
    stored = {name: Estimate(**figure) for name, figure in row["figures"].items()}
    if not unfinished:
        return stored
    found = {name: of_finished_games(figure, games, unfinished) or figure for name, figure in stored.items()}
    stopped = found["unfinished"] = intervals.share(unfinished, games)
    surely_stopped = stopped.low or 0
    nothing = Estimate(0, 0, 0)
    for name in ("first mover wins", "draws"):
        count = round(stored.get(name, nothing).value * (games - unfinished))
        found[name] = intervals.share_at_least(count, games, unfinished)
    mean = stored.get("mean turns", nothing)
    median = stored.get("median turns", nothing)
    found["mean turns"] = Estimate(
        stopped.value * cap + (1 - stopped.value) * mean.value,
        surely_stopped * cap + (1 - surely_stopped) * max(mean.low or 0, 0),
        None,
        at_least=True,
    )
    found["median turns"] = Estimate(
        cap if stopped.value > 0.5 else median.value, cap if surely_stopped > 0.5 else median.low, None, at_least=True
    )
    return found
