"""Sorts everything that can be cut out into stacks: cards, tiles and tokens."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rulespec.cards.drawing import WIDTH, CardShape, Element, PictureLocator, as_markup, draw_face, picture
from rulespec.cards.faces import Face
from rulespec.cards.plain import draw_back, draw_named_card, draw_token
from rulespec.cards.tiles import Tile
from rulespec.interface.game import Game
from rulespec.language.naming import spaced
from rulespec.printing import tiles
from rulespec.printing.marker_counts import marker_counts
from rulespec.printing.options import Size
from rulespec.rulebook.effects import Effects
from rulespec.rulebook.equipment import equipment
from rulespec.table.looks import lies_on_a_board, looks_of
from rulespec.table.maps import tinted
from rulespec.table.scene import Piece
from rulespec_interpreter.graph.things import Kind, Role

TILE = Size(42, 42)
TOKEN = Size(20, 20)  # for a board
_LOOSE_TOKEN = Size(30, 30)
_TOKEN_SHARE = 0.92  # of the square that it is cut from
_BACK_OVERHANG = 8  # units of a drawing, so that a slight drift of the paper leaves no white edge


@dataclass(frozen=True)
class Design:
    """What all the copies of one card or token show."""

    name: str
    face: Face | None = None
    colour: str = ""
    shape: str = "card"
    tile: Tile | None = None


@dataclass(frozen=True)
class Stack:
    name: str
    size: Size
    copies: dict[Design, int]
    back_title: str
    cell: float = 0  # the millimetres across one square of a tile

    @property
    def count(self) -> int:
        return sum(self.copies.values())

    @property
    def has_tokens(self) -> bool:
        return any(design.shape != "card" for design in self.copies)

    def _outline(self, bleed: float) -> CardShape:
        scale = WIDTH / self.size.width
        return CardShape(round(self.size.height * scale, 2), round(bleed * scale, 2))

    def front(self, design: Design, address: PictureLocator, bleed: float = 0) -> Element:
        outline = self._outline(bleed)
        if design.tile:
            return tiles.front(design.tile, design.colour, self.size, self.cell)
        if design.face:
            return draw_face(design.face, address, outline)
        if design.shape == "card":
            return draw_named_card(design.name, design.colour, outline)
        token = draw_token(design.name, design.shape, design.colour, WIDTH / 2, WIDTH / 2, WIDTH * _TOKEN_SHARE)
        return picture(token, (0, 0, WIDTH, WIDTH), design.name)

    def back(self, bleed: float = 0, overhangs: bool = False) -> Element:
        """One for the whole stack, so that it tells nothing of the front."""
        outline = self._outline(bleed)
        if overhangs:
            outline = outline._replace(bleed=max(outline.bleed, _BACK_OVERHANG))
        return draw_back(self.back_title, self.name, outline)


def component_stacks(game: Game, card: Size) -> list[Stack]:
    """Dice are not made of paper."""
    looks = looks_of(game)
    needed = equipment(game)
    left_out = needed.dice | needed.sorts | needed.unused
    kinds = (kind for kind in game.rules.graph.kinds if kind.role is Role.COMPONENT and kind not in left_out)
    return [_stack(game, kind, looks.pieces(kind), card) for kind in kinds if kind.size]


def _stack(game: Game, kind: Kind, pieces: list[Piece], card: Size) -> Stack:
    is_on_a_board = lies_on_a_board(kind)
    if pieces[0].tile:
        return _tile_stack(game, kind, pieces)
    if pieces[0].card:
        size = card if pieces[0].shape == "card" and not is_on_a_board else TILE
        faces = _with_effects(game, kind, [piece.card for piece in pieces if piece.card])
        designs = [Design(face.name, face) for face in faces]
    elif pieces[0].shape == "card" and not is_on_a_board:
        size, designs = card, [Design(piece.name, None, piece.colour) for piece in pieces]
    else:
        size, designs = TOKEN if is_on_a_board else _LOOSE_TOKEN, list(map(_token, pieces))
    return Stack(spaced(kind.plural).capitalize(), size, Counter(designs), game.name)


def _tile_stack(game: Game, kind: Kind, pieces: list[Piece]) -> Stack:
    if kind in equipment(game).one_set_each:
        players = looks_of(game).pieces(game.rules.graph.players)
        pieces = [piece for player in players for piece in tinted(pieces, player.colour)]
    drawn = [(piece.tile, piece.colour) for piece in pieces if piece.tile]
    cell = tiles.cell_size(game.rules) or 0
    size = tiles.slot_size([tile for tile, _ in drawn], cell)
    designs = Counter(Design(tile.name, None, colour, "tile", tile) for tile, colour in drawn)
    return Stack(spaced(kind.plural).capitalize(), size, designs, game.name, cell)


def _with_effects(game: Game, kind: Kind, faces: list[Face]) -> list[Face]:
    if (rows := game.rules.rows.get(kind.name)) is None:
        return faces
    effects = Effects(game)
    return [effects.on_row(face, kind, row) for face, row in zip(faces, rows.sources, strict=True)]


def _token(piece: Piece) -> Design:
    return Design(piece.name, None, piece.colour, "square" if piece.shape == "card" else piece.shape)


def marker_stacks(game: Game) -> Iterator[Stack]:
    """The pawns, markers and counters, which the rules imply but do not declare."""
    copies = Counter[Design]()
    for need in equipment(game).needs:
        numbers = [number for _, number in need.pieces]
        if need.marks:
            numbers = marker_counts(game, need.marks, numbers)
        for (piece, _), number in zip(need.pieces, numbers, strict=True):
            copies[_token(piece)] += number
    if copies:
        yield Stack("Markers", TOKEN, copies, game.name)


def beyond(
    stacks: list[Stack], address: PictureLocator, others: list[Stack], other_address: PictureLocator
) -> list[Stack]:
    """The copies that the other stacks have no equal for. Two are equal if they are drawn alike."""
    available = Counter[tuple[str, str]]()
    for stack in others:
        for design, copies in stack.copies.items():
            available[stack.name, as_markup(stack.front(design, other_address))] += copies
    left = []
    for stack in stacks:
        missing = {}
        for design, copies in stack.copies.items():
            look = stack.name, as_markup(stack.front(design, address))
            if copies > available[look]:
                missing[design] = copies - available[look]
            available[look] = max(available[look] - copies, 0)
        left += [replace(stack, copies=missing)] if missing else []
    return left
