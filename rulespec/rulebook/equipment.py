"""Works out what a game needs beside its declared components: dice, coins, tracks, pawns, markers and paper."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from rulespec.cards.tiles import poses_of
from rulespec.interface.game import Game, once_per_game
from rulespec.language import tree
from rulespec.language.naming import Numerals, joined, spaced
from rulespec.language.switched_off import reach_of, switched_off
from rulespec.rulebook.needs import Need
from rulespec.rulebook.opening import opening
from rulespec.rulebook.randomisers import randomisers, rolls_of_components
from rulespec.table.board_plan import first_owner, halves, is_pairs, stands_on_cells
from rulespec.table.grammar import beside, flag_of, is_noun
from rulespec.table.looks import Looks, looks_of
from rulespec.table.scene import Piece
from rulespec_interpreter.graph.expressions import Expr, Op
from rulespec_interpreter.graph.stores import Variable
from rulespec_interpreter.graph.things import DIRECTIONS, NONE, Form, Kind, Role

_SPARE_COUNTERS = 60
_MARKERS_FOR_A_MAP = 24


@dataclass(frozen=True)
class Equipment:
    needs: list[Need]
    on_paper: list[Variable]  # what is written down, as no piece shows it
    private_boards: set[str]  # by name: those on which each player keeps a secret, and so needs a copy
    dice: set[Kind]  # the components that are rolled
    sorts: set[Kind]  # the components that lie in no place, and only say what sort of marker is on a cell
    unused: frozenset[Kind]  # those that the options switch off
    one_set_each: set[Kind]  # the shaped pieces of which every player has all


@once_per_game
def equipment(game: Game) -> Equipment:
    boards = opening(game).scene.boards
    graph = game.rules.graph
    looks = looks_of(game)
    off = switched_off(game.rules, for_any_player_count=True)
    statements = reach_of(game.rules, for_any_player_count=True).statements
    rolled = dict(rolls_of_components(statements))
    named_dice = (one for one in graph.kinds if "die" in (one.name, looks.of(one.name).shape))
    dice = {kind for kind in (*rolled.values(), *named_dice) if kind.role is Role.COMPONENT}
    tracks = {board.name: board for board in boards if board.name not in {kind.name for kind in graph.kinds}}
    needs: list[Need] = []
    on_paper = []
    private_boards = set()
    one_set_each = set()
    shown_by_tiles = set(_shown_by_tiles(statements))
    for store in graph.stores:
        if not isinstance(store, Variable) or store.at == graph.active.at or store in off.stores:
            continue
        name = spaced(store.name)
        if looks.of_store(store).shape == "hidden" or store in shown_by_tiles:
            continue
        if store.owner is graph.players and (kind := store.type.kind) and poses_of(kind) and not kind.holders:
            one_set_each.add(kind)
        elif store.owner is graph.players and name in tracks:
            track = tracks[name].cells
            spaces = f"It has {len(track)} spaces, numbered {track[0].name} to {track[-1].name}."
            needs.append(Need("A track", spaces, is_drawn=True))
            needs.append(
                Need("A pawn for each player", f"It marks their {name}.", _each(looks.pieces(graph.players), 1))
            )
        elif stands_on_cells(store) and store.seen_by is None:
            needs.append(_standing(store, looks))
        elif stands_on_cells(store) and first_owner(store) is graph.players:
            private_boards.add(store.type.of.name)
            needs.append(Need("A copy of the board for each player", f"To mark their {name} in secret.", is_drawn=True))
        elif store.owner and is_pairs(store.owner) and (cells := first_owner(store)) and cells.board:
            needs.append(_lying_for_each(store, cells.size, looks))
        elif store.owner and store.owner.board:
            needs.append(_lying(store, _room_on(store.owner), looks))
        elif store.owner is graph.players and store.type.form is Form.NUMBERS and any(store.starts):
            needs.append(_numbered_cards(store, looks.pieces(graph.players)))
        elif store.owner not in dice:
            on_paper.append(store)
    rolls = (one for one in statements if isinstance(one, tree.Roll | tree.Chance) and one.result not in rolled)
    needs += randomisers(game, list({one.at: one for one in rolls}.values()))
    if on_paper:
        names = dict.fromkeys(map(_what_is_noted, on_paper))
        needs.append(Need("Pencil and paper, or counters", f"To keep track of: {joined(names)}."))
    on_cells = (one.type.kind for one in graph.stores if isinstance(one, Variable) and one.owner and one.owner.board)
    sorts = {
        kind
        for kind in on_cells
        if kind and kind.role is Role.COMPONENT and set(kind.holders) <= set(game.rules.tree.boxes)
    }
    return Equipment(needs, on_paper, private_boards, dice, sorts, off.components, one_set_each)


def _what_is_noted(store: Variable) -> str:
    name = spaced(store.name)
    if store.type.form is Form.TRUTH and store.owner:
        return flag_of("who" if store.owner.role is Role.PLAYER else f"which {spaced(store.owner.name)}", name, True)
    if store.type.is_set and store.type.kind and not is_noun(name):
        return beside(name, spaced(store.type.kind.plural))
    return name


def _room_on(cells: Kind) -> int:
    return _MARKERS_FOR_A_MAP if cells.board and cells.board.reach else cells.size


def _shown_by_tiles(statements: list[tree.Statement]) -> Iterator[Variable]:
    """The entries that need no markers: which tile lies where, at which of its sides, and what a shape covers."""

    def covers(value: Expr) -> bool:
        return any(part.op is Op.COVER for part in value.walk())

    loops = (one for one in statements if isinstance(one, tree.For) and covers(one.among))
    covered = {one.member for one in loops}
    writes = [one for one in statements if isinstance(one, tree.Assignment) and one.target.op is Op.READ]
    tiled = {one.target.data.owner for one in writes if one.target.type.kind and one.target.type.kind.poses} - {None}
    for write in writes:
        store, kind = write.target.data, write.target.type.kind
        is_of_a_tile = store.owner in tiled and kind is not None and (kind.poses or kind.names is DIRECTIONS)
        if is_of_a_tile or covered & write.target.free or (write.target.type.is_set and covers(write.value)):
            yield store


def _each(pieces: list[Piece], number: int) -> tuple[tuple[Piece, int], ...]:
    return tuple((piece, number) for piece in pieces)


def _numbered_cards(store: Variable, players: list[Piece]) -> Need:
    numbers = [str(number) for number in range(store.lowest, store.highest + 1)]
    pieces = [Piece(number, number, "square", player.colour) for player in players for number in numbers]
    purpose = f"Numbered {numbers[0]} to {numbers[-1]}, for their {spaced(store.name)}."
    return Need("Cards or tiles for each player", purpose, _each(pieces, 1))


def _standing(store: Variable, looks: Looks) -> Need:
    """For an entry whose value is a cell, or a set of them."""
    name, cells = spaced(store.name), store.type.of
    owner = first_owner(store)
    pieces = looks.pieces(owner) if owner else [looks.marker(store)]
    whose = f" for each {spaced(owner.name)}" if owner else ""
    if store.type.is_set:
        purpose = f"They show which {spaced(cells.plural)} are in “{name}”."
        return Need(f"Markers{whose}", purpose, _each(pieces, _room_on(cells)))
    number = store.size // len(pieces)
    purpose = f"On the board, {'it is' if number == 1 else 'they are'} the {name}."
    is_its_own_pawn = owner is not None and owner.role is Role.COMPONENT
    pawns = "A pawn" if number == 1 else f"{number} pawns"
    return Need(pawns + whose, "" if name == "pawn" else purpose, () if is_its_own_pawn else _each(pieces, number))


def _lying(store: Variable, cells: int, looks: Looks) -> Need:
    """For an entry with a value for each cell."""
    name, kind = spaced(store.name), store.type.kind
    if kind and not kind.board and not isinstance(kind, Numerals):
        return _markers_of_a_kind(store, kind, cells, looks)
    marker = replace(looks.marker(store), shape="disc", caption=name)
    if store.type.form is not Form.NUMBER:
        return Need(f"{name.capitalize()} markers", f"{cells} at most.", ((marker, cells),))
    at_first = sum(store.starts)
    number = max(at_first, min(store.highest * cells, _SPARE_COUNTERS))
    return Need(f"Counters for {name}", f"{at_first} are used at the start." if at_first else "", ((marker, number),))


def _markers_of_a_kind(store: Variable, kind: Kind, cells: int, looks: Looks) -> Need:
    """Any player may come to fill the board. With many sorts, as in chess, each has those of the start and spares."""
    at_first = Counter(value for value in store.starts if value != NONE and not store.type.is_set)
    spares = cells if kind.role is Role.PLAYER else math.ceil(cells / kind.size) * (1 if at_first else 2)
    pieces = tuple((piece, min(cells, at_first[value] + spares)) for value, piece in enumerate(looks.pieces(kind)))
    start = f" At the start, {at_first.total()} are on the board." if at_first else ""
    return Need(
        f"Markers for each {spaced(kind.name)}",
        f"As many as are needed, to show each {spaced(store.name)}.{start}",
        pieces,
        marks=store if store.owner and store.owner.board else None,
    )


def _lying_for_each(store: Variable, cells: int, looks: Looks) -> Need:
    """For an entry such as `cell.troops(player)`."""
    assert store.owner
    kind = halves(store.owner)[1].type.kind
    if kind is None:
        return _lying(store, cells, looks)
    name = spaced(store.name)
    pieces = [replace(piece, name=f"{piece.name} {name}") for piece in looks.pieces(kind)]
    number = max(sum(store.starts), min(store.highest * cells, _SPARE_COUNTERS))
    return Need(f"Counters for {name}", f"In a colour for each {spaced(kind.name)}.", _each(pieces, number))
