"""Settles, once for a game, which entries of its state are drawn on its boards, and as what."""

from __future__ import annotations

from dataclasses import replace

from rulespec.interface.game import Game, once_per_game
from rulespec.interface.views import Held, Seen, type_of
from rulespec.language.naming import name_value, spaced
from rulespec.table.cell_layers import Layer, tell_apart
from rulespec.table.looks import Looks
from rulespec_interpreter.graph.nodes import Graph, blanks
from rulespec_interpreter.graph.stores import Fact, Holder, Store
from rulespec_interpreter.graph.things import NONE, Attribute, Form, Kind, Role, Type


class BoardPlan:
    def __init__(self, graph: Graph, looks: Looks, stores: list[Store]) -> None:
        self.graph = graph
        self.looks = looks
        self._stores = stores
        self.regions = [store for store in self._stores if self._is_region(store)]
        self.layers: dict[Store, list[Layer]] = {}  # one for each store or, for pairs on cells, each second thing
        self.has_long_marks: dict[Kind, bool] = {}
        for kind in self.graph.kinds:
            if kind.board:
                self._lay_out(kind)

    def _lay_out(self, cells: Kind) -> None:
        on_board: list[Layer] = []
        for store in self._stores:
            owner = store.owner
            if store in self.regions or self._is_arrows_alone(store):
                continue
            if self.has_own_boards(store):
                assert owner
                self.layers[store] = [self._standing_layer(store, halves(owner)[1].type.kind)]
                tell_apart(self.layers[store])
                continue
            if owner is cells:
                layers = [self._lying_layer(store, spaced(store.name))]
            elif owner and first_owner(store) is cells and not stands_on_cells(store):
                second = halves(owner)[1]
                layers = [self._pair_layer(store, second.type, value) for value in dict.fromkeys(second.values)]
            elif stands_on_cells(store) and type_of(store).kind is cells:
                layers = [self._standing_layer(store, owner)]
            else:
                continue
            self.layers[store] = layers
            on_board += layers
        tell_apart(on_board)
        self.has_long_marks[cells] = any(layer.has_long_marks for layer in on_board)

    def _lying_layer(self, store: Store, title: str) -> Layer:
        """For an entry that has a value for each cell."""
        look = self.looks.of_store(store)
        layer = Layer(title, symbol=look.symbol, can_be_hidden=store.seen_by is not None)
        if isinstance(store, Holder):
            layer.pieces = self.looks.pieces(store.kind)
            layer.is_slot = store.shape == "slot"
        elif (type := type_of(store)).form is Form.TRUTH:
            layer.pieces = [replace(self.looks.marker(store), name=title)]
            layer.is_marker = True
        elif type.kind and type.form is Form.SET:
            layer.pieces = self.looks.pieces(type.kind)
        elif type.kind and type.form is Form.THING:
            layer.pieces = [replace(piece, shape=look.shape or piece.shape) for piece in self.looks.pieces(type.kind)]
        else:
            layer.has_numbers = True
        return layer

    def _pair_layer(self, store: Store, type: Type, value: int) -> Layer:
        """For one player's part of `cell.troops(player)`, which bears that player's mark."""
        layer = self._lying_layer(store, f"{name_value(type, value)} {spaced(store.name)}")
        layer.symbol = self.looks.pieces(type.kind)[value].mark if type.kind else name_value(type, value)
        if layer.is_marker:
            layer.pieces = [replace(layer.pieces[0], mark=layer.symbol + layer.pieces[0].mark)]
        return layer

    def _standing_layer(self, store: Store, owner: Kind | None) -> Layer:
        """For an entry whose value is a cell, or a set of them."""
        look = self.looks.of_store(store)
        pieces = self.looks.pieces(owner) if owner else [self.looks.marker(store)]
        shape = "" if look.shape == "mountain" else look.shape
        if self.has_own_boards(store):
            shape = shape or "square"
        elif owner is self.graph.players and not type_of(store).is_set:
            shape = shape or "pawn"
        keeps_ids = owner is store.owner and owner is not self.graph.players
        pieces = [replace(piece, shape=shape or piece.shape, id=piece.id if keeps_ids else "") for piece in pieces]
        return Layer(spaced(store.name), pieces, look.symbol, is_marker=owner is None)

    def has_own_boards(self, store: Store) -> bool:
        """Whether it is an entry such as `player.hull(ship): set of cells`."""
        if not store.owner or not is_pairs(store.owner) or not stands_on_cells(store):
            return False
        first, second = halves(store.owner)
        return first.type.kind is self.graph.players and second.type.kind is not None

    def _is_region(self, store: Store) -> bool:
        """A shown set of cells that never changes, such as a player's home row, is part of the board itself."""
        if not isinstance(store, Fact) or store.value.body.reads_state or store.owner not in (None, self.graph.players):
            return False
        return stands_on_cells(store) and type_of(store).is_set

    def _is_arrows_alone(self, store: Store) -> bool:
        """Whether arrows say all there is to say of it, as both faces draw those of a track's one set of ladders."""
        if not leads_on(store) or not isinstance(store, Fact) or type_of(store).is_set:
            return False
        board = type_of(store).of.board
        others = (other for other in self._stores if other is not store and other.owner is store.owner)
        return board is not None and board.shape == "track" and not any(map(leads_on, others))


@once_per_game
def numbered_boards(game: Game) -> set[Kind]:
    """Those whose columns the choices name by number, so that letters would mean nothing to a player."""
    graph = game.rules.graph
    labels = (action.label.text for offer in graph.offers() for action in offer.actions)
    quoted = (game.quote(blank.at) for label in labels for blank in blanks(label) if blank.at.file)
    fields = {words.rpartition(".")[2] for words in quoted}
    return {kind for kind in graph.kinds if kind.board and next(iter(kind.attributes), None) in fields}


def _names_cells(store: Store) -> bool:
    if isinstance(store, Holder) or (type := type_of(store)).form is Form.PLACE:
        return False
    return type.kind is not None and type.kind.board is not None


def stands_on_cells(store: Store) -> bool:
    """Whether it says on which cells something stands."""
    return _names_cells(store) and not (store.owner and store.owner.board)


def leads_on(store: Store) -> bool:
    """Whether it leads from a cell to others of the same board."""
    return _names_cells(store) and store.owner is type_of(store).kind


def halves(pairs: Kind) -> tuple[Attribute, Attribute]:
    first, second = pairs.attributes.values()
    return first, second


def first_owner(store: Store) -> Kind | None:
    """The `player` of both `player.score` and `player.stock(resource)`."""
    return halves(store.owner)[0].type.kind if store.owner and is_pairs(store.owner) else store.owner


def is_blank(store: Store, seen: Seen) -> bool:
    """Whether it is empty, none, no or 0."""
    if isinstance(seen, Held):
        return seen.count == 0
    is_a_thing = not isinstance(store, Holder) and type_of(store).form is Form.THING
    return seen == (NONE if is_a_thing else 0)


def is_pairs(kind: Kind) -> bool:
    return kind.role is Role.VALUE and len(kind.attributes) == 2
