"""The answers to `rules`, `why` and `look NAME`."""

from __future__ import annotations

from collections.abc import Iterable

from rich.text import Text

from rulespec.interface.game import Game
from rulespec.language.report import did_you_mean
from rulespec.rulebook.effects import Effects
from rulespec.table.looks import looks_of
from rulespec.table.menu import Menu
from rulespec.table.scene import Piece
from rulespec.table.why import why_not
from rulespec.table.wording import rules_in_words
from rulespec.terminal.screen import draw_faces, draw_refusals
from rulespec.terminal.tiles import draw_gallery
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


def every_drawn_piece(game: Game) -> list[Piece]:
    """Any card or tile can be looked up by its name, as it can in the rulebook."""
    kinds = (kind for kind in game.rules.graph.kinds if not kind.poses)
    return [piece for kind in kinds for piece in looks_of(game).pieces(kind) if piece.card or piece.tile]


def pieces_called(name: str, pieces: list[Piece], effects: Effects, width: int) -> list[Text]:
    if named := [piece for piece in pieces if name.casefold() in _name_of(piece).casefold()]:
        faces = (effects.on(piece.card) for piece in named if piece.card)
        return [*draw_faces(faces, width), *draw_tiles(named, width)]
    hint = did_you_mean(name, map(_name_of, pieces))
    return [Text(f"Nothing is called {echo(name)}. {hint}".strip())]


def draw_tiles(pieces: Iterable[Piece], width: int) -> list[Text]:
    """One of each sort, of those that are tiles or shapes."""
    return draw_gallery({piece.tile.name: piece for piece in pieces if piece.tile}.values(), width)


def _name_of(piece: Piece) -> str:
    return piece.card.name if piece.card else piece.name
