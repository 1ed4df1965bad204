"""A user's own bot: a Python class, named on the command line."""

from __future__ import annotations

import inspect
import random
import runpy
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from rulespec.errors import Error, UsageError
from rulespec.interface.game import Game
from rulespec.interface.state import Choice, State
from rulespec_interpreter.backends.streams import Stream

Policy = Callable[[list[State], int], int]  # of (samples, a number for the moment): a ticket


@contextmanager
def _blaming(spec: str) -> Iterator[None]:
    try:
        yield
    except Error:
        raise
    except (Exception, SystemExit) as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        is_theirs = not place.filename.startswith("<") and place.filename != __file__
        where = f" ({place.filename}, line {place.lineno})" if is_theirs else ""
        raise UsageError(f"The bot `{spec}` failed with {type(error).__name__}: {error}{where}") from error


def source_of(spec: str) -> bytes:
    """The text of the file that holds a bot."""
    with _blaming(spec):
        source = spec.rpartition(":")[0]
        return Path(source if source.endswith(".py") else inspect.getfile(import_module(source))).read_bytes()


@cache
def own_class(spec: str) -> Any:
    source, _, name = spec.rpartition(":")
    with _blaming(spec):
        found = runpy.run_path(source) if source.endswith(".py") else vars(import_module(source))
    if not callable(getattr(found.get(name), "choose", None)):
        raise UsageError(f"`{source}` has no class `{name}` with a method `choose`.")
    return found[name]


def own_policy(spec: str, game: Game, seat: int, seed: int, number: int) -> Policy:
    rng = random.Random(Stream(seed, number, seat).word)
    with _blaming(spec):
        bot = own_class(spec)(game, seat, rng)

    def choose(samples: list[State], moment: int) -> int:
        rng.seed(Stream(seed, number, seat).word + moment)
        with _blaming(spec):
            choice = bot.choose(samples)
        if not isinstance(choice, Choice) or choice.state not in samples:
            raise UsageError(f"The bot `{spec}` gave {choice!r}, which is not a choice of one of its samples.")
        return choice.ticket

    return choose
