"""Reads the name of a bot: `random`, `greedy`, `mcts:2000`, `perfect`, or a Python class."""

from __future__ import annotations

import re
from typing import NamedTuple

from rulespec.errors import UsageError
from rulespec.language.report import did_you_mean

BUILT_IN = ("random", "greedy", "mcts", "perfect")
DEFAULT_SIMULATIONS = 10_000
MOST_SIMULATIONS = 2_000_000


class BotSpec(NamedTuple):
    kind: str  # one of BUILT_IN, or "own"
    simulations: int = 0


def read_name(spec: str) -> BotSpec:
    kind, colon, rest = spec.partition(":")
    if kind == "mcts":
        digits = rest.replace("_", "") if colon else str(DEFAULT_SIMULATIONS)
        if not re.fullmatch(r"[0-9]{1,9}", digits) or not 1 <= int(digits) <= MOST_SIMULATIONS:
            raise UsageError(f"`{spec}` needs from 1 to {MOST_SIMULATIONS:,} simulations, as in `mcts:2000`.")
        return BotSpec(kind, int(digits))
    if kind in BUILT_IN:
        if colon:
            raise UsageError(f"Only `mcts` takes a number of simulations. Write `{kind}`.")
        return BotSpec(kind)
    if colon and spec.rpartition(":")[2].isidentifier():
        return BotSpec("own")
    hint = did_you_mean(kind, BUILT_IN, True)
    raise UsageError(f"There is no bot called `{spec}`. {hint} A bot of your own is named as `FILE.py:CLASS`.")
