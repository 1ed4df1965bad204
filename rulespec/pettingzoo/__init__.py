"""Any game as a PettingZoo environment, for reinforcement learning."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any

from rulespec.errors import UsageError
from rulespec.interface.game import load
from rulespec.language.model import OptionValue

try:
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    from rulespec.pettingzoo.environment import Environment
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'rulespec.pettingzoo needs PettingZoo. Install it with: pip install "rulespec[pettingzoo]"', name=error.name
    ) from None

__all__ = ["env"]


def env(
    path: str | os.PathLike[str],
    players: int | None = None,
    variants: Iterable[str] = (),
    options: Mapping[str, OptionValue] | None = None,
    *,
    max_turns: int = 10_000,
    render_mode: str | None = None,
) -> Any:
    """An AEC environment for the game that `rulespec.load` would give. It is truncated after `max_turns`."""
    if render_mode not in (None, "ansi"):
        raise UsageError(f"There is no render mode `{render_mode}`. It can be `ansi`.")
    if max_turns < 1:
        raise UsageError("`max_turns` must be at least 1.")
    return OrderEnforcingWrapper(Environment(load(path, players, variants, options), max_turns, render_mode))
