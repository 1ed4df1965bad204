"""Puts the print-and-play PDF together: a cover, the sheets to cut, a score sheet and the rulebook."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rulespec.cards.album import Album
from rulespec.cards.drawing import PictureLocator
from rulespec.interface.game import Game
from rulespec.language.naming import counted, spaced
from rulespec.printing.fronts import fronts, inked
from rulespec.printing.imposition import Page, board_pages, stack_pages
from rulespec.printing.options import PrintOptions
from rulespec.printing.press import Press, TypstNode
from rulespec.printing.prose import flowing
from rulespec.printing.score_sheet import score_sheet
from rulespec.printing.stacks import TILE, TOKEN, Stack, beyond, component_stacks, marker_stacks
from rulespec.printing.tiles import cell_size
from rulespec.rulebook.board_drawing import draw_board
from rulespec.rulebook.book import blocks
from rulespec.rulebook.equipment import equipment
from rulespec.rulebook.markup import bullets, inline
from rulespec.rulebook.opening import opening
from rulespec.table.scene import Board

_RULER = 50
_ELBOW_ROOM = 2  # by which a cell is wider than what lies on it


class Kit(NamedTuple):
    pdf: bytes
    contents: list[str]


def whole_kit(game: Game, options: PrintOptions, press: Press) -> Kit:
    stacks = [*component_stacks(game, options.card), *marker_stacks(game)]
    boards = printed_boards(game)
    needed = equipment(game)
    pages = [page for stack in stacks for page in _pages(stack, press, options)]
    contents = list(map(_described, stacks))
    cell = (TILE if any(stack.size == TILE for stack in stacks) else TOKEN).width + _ELBOW_ROOM
    exact = cell_size(game.rules)
    for board in boards:
        name = board_name(board, boards)
        drawing = inked(draw_board(board, with_pieces=False), options)
        own = list(board_pages(drawing, name, exact or cell, options, is_exact=bool(exact)))
        own *= game.players if board.name in needed.private_boards else 1
        contents.append(f"{name}, on {counted(sum(bool(page.placed) for page in own), 'page')}")
        pages += own
    sheet = score_sheet(game, needed.on_paper)
    contents += ["A score sheet", "The rules"] if sheet else ["The rules"]
    extras = [
        counted(one.size, spaced(one.name), spaced(one.plural)) for one in game.rules.graph.kinds if one in needed.dice
    ]
    extras += [f"{need.name}. {need.purpose}" for need in needed.needs if not need.is_printed]
    lists = {"In this kit": contents, "You also need": extras}
    texts = [flowing(sheet, press, options)] if sheet else []
    texts.append(flowing(blocks(game), press, options))
    return Kit(_bound(game, lists, pages, texts, press, options), contents)


def changed_cards(game: Game, earlier: Game, options: PrintOptions, press: Press) -> Kit:
    """Only the components that a kit of the earlier version lacks."""
    new, old = (component_stacks(one, options.card) for one in (game, earlier))
    addresses = [_identifying(one, earlier.source.is_on_disk) for one in (game, earlier)]
    added, dropped = beyond(new, addresses[0], old, addresses[1]), beyond(old, addresses[1], new, addresses[0])
    pages = [page for stack in added for page in _pages(stack, press, options)]
    lists = {"New or changed": _listed(added) or ["Nothing"], "Take out of your old kit": _listed(dropped)}
    return Kit(_bound(game, lists, pages, [], press, options), list(map(_described, added)))


def printed_boards(game: Game) -> list[Board]:
    """An endless map is the table itself."""
    return [board for board in opening(game).scene.boards if not board.is_endless]


def board_name(board: Board, boards: list[Board]) -> str:
    return f"The {spaced(board.title or board.name)} board" if boards[1:] else "The board"


def _identifying(game: Game, by_contents: bool) -> PictureLocator:
    """A saved game holds no pictures, but only their names."""
    return Album(game.source).key if by_contents else lambda picture: picture.path


def _described(stack: Stack) -> str:
    return f"{stack.name}: {stack.count}, each {stack.size.width:g} by {stack.size.height:g} mm"


def _listed(stacks: list[Stack]) -> list[str]:
    return [f"{copies} × {design.name}" for stack in stacks for design, copies in stack.copies.items()]


def _pages(stack: Stack, press: Press, options: PrintOptions) -> Iterator[Page]:
    bleed = 0 if stack.has_tokens else options.bleed
    drawn = fronts(stack, press, options, bleed)
    copies = [drawn[design] for design, number in stack.copies.items() for _ in range(number)]
    return stack_pages(copies, inked(stack.back(bleed, overhangs=True), options), stack.size, bleed, options)


def _bound(
    game: Game,
    lists: dict[str, list[str]],
    pages: list[Page],
    texts: list[TypstNode],
    press: Press,
    options: PrintOptions,
) -> bytes:
    version = [counted(game.players, "player"), *map(spaced, game.variants)]
    version += [f"{name} = {value}" for name, value in game.given_options.items()]
    cover: list[str | TypstNode] = [
        f"# {inline(game.name)}",
        inline(game.credit),
        inline(f"A kit for {', '.join(version)}."),
    ]
    for heading, items in lists.items():
        cover += [f"## {heading}", bullets(map(inline, items))] if items else []
    sides = "on both sides, flipped on the long edge" if options.has_backs else "on one side"
    cover += [
        "## Printing",
        f"Print {sides}, at actual size and not “fit to page”. This line is then {_RULER} mm long:",
        {"kind": "ruler", "length": _RULER},
    ]
    sheets = [press.sheet(page, options.paper) for page in pages]
    return press.pdf(game.name, [flowing(cover, press, options), *sheets, *texts])
