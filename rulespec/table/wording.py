"""What both faces say of a game: its title, its rules in the designer's words, and how a match ended."""

from __future__ import annotations

from typing import NamedTuple

from rulespec.interface.game import Game, once_per_game
from rulespec.interface.state import State
from rulespec.language.model import Passage, as_typed
from rulespec.language.naming import joined, spaced
from rulespec.language.switched_off import switched_off
from rulespec.table.standings import final_scores

_WIN, _DRAW = 1, 0.5
_SECTIONS = {
    "The pieces": ("board", "components", "state", "define"),
    "Play": ("rules",),
    "The end": ("end",),
}


class RulesSection(NamedTuple):
    heading: str
    entries: list[tuple[str, str]]


def title(game: Game) -> str:
    return f"{game.name} ({', '.join(map(spaced, game.variants))})" if game.variants else game.name


def outcome(state: State) -> str:
    if not state.game.rules.graph.has_payoffs:
        scores = [f"{score:,} for {state.game.seats[seat]}" for seat, score in final_scores(state).items()]
        return f"{_result(state)} Final scores: {joined(scores)}." if scores[1:] else _result(state)
    assert state.payoffs
    paid = ", ".join(f"{name} {payoff:+,}" for name, payoff in zip(state.game.seats, state.payoffs, strict=True))
    return f"{_result(state)} Payoffs: {paid}."


def _result(state: State) -> str:
    assert state.result
    winners, drawn = (
        [name for name, score in zip(state.game.seats, state.result, strict=True) if score == wanted]
        for wanted in (_WIN, _DRAW)
    )
    said = [f"{joined(winners)} {'wins' if len(winners) == 1 else 'win'}."] if winners else []
    if len(drawn) == state.game.players:
        return "It is a draw."
    said += [f"{joined(drawn)} {'draws' if len(drawn) == 1 else 'draw'}."] if drawn else []
    return " ".join(said) or "Nobody wins."


@once_per_game
def rules_in_words(game: Game) -> list[RulesSection]:
    """The file's `about` texts, with the options as they are in this game."""

    unused = switched_off(game.rules).entries

    def entries(passage: Passage) -> list[tuple[str, str]]:
        if passage.at in unused:
            return []
        own = [(spaced(passage.name.rpartition(".")[2]), passage.about)] if passage.about else []
        return own + [entry for action in passage.actions for entry in entries(action)]

    sections = [RulesSection(title(game), [("", text) for text in (game.about, game.credit) if text])]
    for heading, parts in _SECTIONS.items():
        passages = [passage for passage in game.rules.passages if passage.section in parts]
        sections.append(RulesSection(heading, [entry for passage in passages for entry in entries(passage)]))
    options = [(f"{spaced(one.name)} = {as_typed(one.value)}", one.about) for one in game.rules.options]
    return [section for section in (*sections, RulesSection("Options", options)) if section.entries]
