"""The answers to `rules`, `why` and `look NAME`."""

from __future__ import annotations

from rich.text import Text

from rulespec.cards.faces import Face
from rulespec.interface.game import Game
from rulespec.language.report import did_you_mean
from rulespec.table.looks import looks_of
from rulespec.table.menu import Menu
from rulespec.table.why import why_not
from rulespec.table.wording import rules_in_words
from rulespec.terminal.screen import draw_faces, draw_refusals
from rulespec.terminal.typed_words import words

_LONGEST_ECHO = 60
_MOST_WORDS_ASKED_ABOUT = 6


def echo(typed: str) -> str:
    """For a complaint about it."""
    return f"`{typed[:_LONGEST_ECHO]}`"


def rules(game: Game) -> list[Text]:
    lines = []
    for heading, entries in rules_in_words(game):
        lines.append(Text(heading, "bold underline"))
        lines += [Text.assemble((f"{name}: " if name else "", "cyan"), about) for name, about in entries]
        lines.append(Text())
    return lines


def why(menu: Menu, asked: str, width: int) -> list[Text]:
    """Of `why not buy Gold`, it is about the longest ending that names something."""
    typed = asked.split()
    first_words = typed[:_MOST_WORDS_ASKED_ABOUT]
    endings = [" ".join(typed[start:]) for start in range(len(first_words))]
    names = [one for one in (*endings, *first_words) if one != "not"] or [""]
    for name in names:
        if refusals := why_not(menu, _as_the_game_spells(name, menu.state.game)):
            return draw_refusals(refusals, width)
    if asked:
        return [Text(f"Nothing called {echo(asked)} is picked in this decision.")]
    return [Text("Every action is on offer. To ask about a cell, card or piece, type `why` and its name.")]


def _as_the_game_spells(typed: str, game: Game) -> str:
    names = (name for kind in game.rules.graph.kinds for name in kind.names)
    return next((name for name in names if words(name) == words(typed)), typed)


def every_face(game: Game) -> list[Face]:
    """Any card can be looked up by its name, as it can in the rulebook."""
    pieces = (piece for kind in game.rules.graph.kinds for piece in looks_of(game).pieces(kind))
    return [piece.card for piece in pieces if piece.card]


def faces_called(name: str, faces: list[Face], width: int) -> list[Text]:
    if named := [face for face in faces if name.casefold() in face.name.casefold()]:
        return draw_faces(named, width)
    hint = did_you_mean(name, (face.name for face in faces))
    return [Text(f"No card is called {echo(name)}. {hint}".strip())]
