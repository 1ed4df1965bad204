"""Hypothesis strategies that draw ways to play a game, and plays of it, for property tests of its rules."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

from rulespec.errors import RulesError, UsageError
from rulespec.interface.game import Game
from rulespec.interface.state import Choice, State
from rulespec.language.compile import compile_or_raise, open_rules, player_counts, variant_names, with_variants
from rulespec.language.files import Source
from rulespec.language.model import Option, OptionValue, Settings
from rulespec.language.report import Report

try:
    from hypothesis import strategies as st
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        'rulespec.testing needs Hypothesis. Install it with: pip install "rulespec[testing]"', name=error.name
    ) from None

__all__ = ["Play", "choices", "games", "plays", "states"]


@dataclass(frozen=True, repr=False)
class Play:
    """The start of a game, or all of it. `choices[n]` leads from `states[n]` to `states[n + 1]`."""

    game: Game
    states: tuple[State, ...]
    choices: tuple[Choice, ...]

    @property
    def last(self) -> State:
        return self.states[-1]

    def steps(self) -> Iterator[tuple[State, Choice, State]]:
        """Each choice, between the states before and after it."""
        return zip(self.states, self.choices, self.states[1:], strict=False)

    def __repr__(self) -> str:
        """Code that reaches the last state again, to paste into a test of its own."""
        game = self.game
        loading = (
            f"rulespec.load({game.source.file!r}, players={game.players}, "
            f"variants={list(game.variants)}, options={game.options})"
        )
        return f"{loading}.start()" + "".join(f".after({str(choice)!r})" for choice in self.choices)

    def _repr_pretty_(self, printer: object, cycle: bool) -> None:
        # Hypothesis would otherwise list the fields of a dataclass.
        printer.text(repr(self))  # type: ignore[attr-defined]


def games(
    file: str | os.PathLike[str],
    *,
    players: int | None = None,
    variants: Iterable[str] | None = None,
    options: Mapping[str, OptionValue | st.SearchStrategy[OptionValue]] | None = None,
) -> st.SearchStrategy[Game]:
    """Draws a variant or none, a number of players and option values. Whatever is given is not drawn.

    An option with no stated range keeps its default, unless it is given a strategy.
    """
    source, report = open_rules(file)
    report.stop_on_errors()
    if variants is None:
        candidates = [(), *((name,) for name in variant_names(source))]
    else:
        candidates = [(variants,) if isinstance(variants, str) else tuple(variants)]
    counts: dict[tuple[str, ...], list[int]] = {}
    for candidate in candidates:
        with report.catching():
            allowed = player_counts(with_variants(source, candidate, report), source.top)
            counts[candidate] = [count for count in allowed if players in (None, count)]
    report.stop_on_errors()
    ways = [(candidate, count) for candidate in candidates for count in counts[candidate]]
    if not ways:
        raise UsageError(f"This game cannot be played by {players}.")
    given = dict(options or {})

    @st.composite
    def ways_to_play(draw: st.DrawFn) -> Game:
        chosen, count = draw(st.sampled_from(ways))
        values = {name: draw(one) if isinstance(one, st.SearchStrategy) else one for name, one in given.items()}
        for option in _compiled(source, count, chosen, ()).rules.options:
            if option.name not in given and (value := draw(_values(option))) != option.value:
                values[option.name] = value
        return _compiled(source, count, chosen, tuple(values.items()))

    return ways_to_play()


def _values(option: Option) -> st.SearchStrategy[OptionValue]:
    """The default comes first, so that a failure shrinks toward it."""
    default = st.just(option.value)
    if isinstance(option.allowed, range):
        return default | st.integers(option.allowed[0], option.allowed[-1])
    return default | st.sampled_from(option.allowed) if option.allowed else default


@lru_cache(maxsize=256)
def _compiled(
    source: Source, players: int, variants: tuple[str, ...], options: tuple[tuple[str, OptionValue], ...]
) -> Game:
    settings = Settings(players, variants, dict(options))
    return Game(source, settings, *compile_or_raise(source, settings, Report(source.texts)))


def choices(state: State) -> st.SearchStrategy[Choice]:
    """One of a state's choices or chance outcomes. Odds are ignored, so that rare outcomes are tried too."""
    offered = state.choices()
    return st.integers(0, len(offered) - 1).map(offered.__getitem__) if offered else st.nothing()


@st.composite
def plays(draw: st.DrawFn, game: Game | st.SearchStrategy[Game], *, max_choices: int = 300) -> Play:
    """A play from the start. If the rules break on the way, the test fails with a `RulesError` and the choices."""
    game = game if isinstance(game, Game) else draw(game)
    visited, made = [game.start()], []
    try:
        for _ in range(draw(st.integers(0, max_choices))):
            offered = visited[-1].choices()
            if not offered:
                break
            made.append(offered[draw(st.integers(0, len(offered) - 1))])
            visited.append(visited[-1].after(made[-1]))
        visited[-1].choices()  # a player may be left without one
    except RulesError as broken:
        broken.add_note(f"Reached by: {Play(game, tuple(visited), tuple(made))!r}")
        raise
    return Play(game, tuple(visited), tuple(made))


def states(game: Game | st.SearchStrategy[Game], *, max_choices: int = 300) -> st.SearchStrategy[State]:
    """A state that play can reach."""
    return plays(game, max_choices=max_choices).map(lambda play: play.last)
