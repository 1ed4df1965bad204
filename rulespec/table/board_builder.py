"""Makes a scene's boards, and puts on them the entries of the state that belong there."""

from __future__ import annotations

from dataclasses import replace

from rulespec.interface.views import Seen, View, type_of
from rulespec.language.naming import spaced
from rulespec.table import layouts
from rulespec.table.board_plan import (
    BoardPlan,
    first_owner,
    halves,
    is_blank,
    leads_on,
    numbered_boards,
    stands_on_cells,
)
from rulespec.table.cell_layers import Layer
from rulespec.table.heap_builder import HeapBuilder
from rulespec.table.scene import Board, Cell, Heap, Piece
from rulespec_interpreter.graph.expressions import Op
from rulespec_interpreter.graph.stores import Holder, Store, Variable
from rulespec_interpreter.graph.things import NONE, Form, Kind, Type, members

_LONGEST_GUESSED_TRACK = 40
_LONGEST_TRACK = 400


class BoardBuilder:
    """For one view. `extra` are boards that the rules do not declare: tracks, and each player's own."""

    def __init__(self, heaps: HeapBuilder, plan: BoardPlan, view: View) -> None:
        self.graph = plan.graph
        self.looks = plan.looks
        self.tokens = self.looks.pieces(self.graph.players)
        self._heaps = heaps
        self._plan = plan
        self._view = view
        self.declared = {kind: self._empty(kind) for kind in self.graph.kinds if kind.board}
        self.extra: list[Board] = []

    def _empty(self, kind: Kind) -> Board:
        look = self.looks.of(kind.name)
        board = layouts.empty_board(kind, look.layout)
        board.shape = look.shape
        board.has_long_marks = self._plan.has_long_marks[kind]
        board.numbers_columns = kind in numbered_boards(self._heaps.game)
        return board

    def draw(self, store: Store) -> bool:
        """True if that says it all."""
        seen = self._view.seen(store)
        owner = store.owner
        if numbers := self._track(store):
            self.extra.append(self._track_board(store, numbers, seen))
            return all(value in numbers for value in seen)
        if owner and self._plan.has_own_boards(store):
            self.extra += self._own_boards(store, owner, seen)
            return True
        if self._tint_regions(store, seen) or self._stand_on_cells(store, seen):
            return True
        if owner in self.declared:
            self._lay_on_cells(store, self.declared[owner], seen)
            return True
        if owner and (cells := first_owner(store)) in self.declared:
            self._lay_pairs_on_cells(store, owner, self.declared[cells], seen)
            return True
        return False

    def _lay_on_cells(self, store: Store, board: Board, seen: tuple[Seen, ...]) -> None:
        board.has_components |= isinstance(store, Holder)
        for number, (cell, value) in enumerate(zip(board.cells, seen, strict=True)):
            if not is_blank(store, value):
                heap = self._heaps.heap(store, number, self._view)
                cell.heaps.append(self._on_a_cell(store, self._plan.layers[store][0], heap, value))

    def _lay_pairs_on_cells(self, store: Store, pairs: Kind, board: Board, seen: tuple[Seen, ...]) -> None:
        """For an entry such as `cell.troops(player)`."""
        first, second = halves(pairs)
        seconds = list(dict.fromkeys(second.values))
        for pair, value in enumerate(seen):
            if not is_blank(store, value):
                board.has_components = True
                layer = self._plan.layers[store][seconds.index(second.values[pair])]
                heap = replace(self._heaps.heap(store, pair, self._view), title=layer.title, about="")
                board.cells[first.values[pair]].heaps.append(self._on_a_cell(store, layer, heap, value))

    def _own_boards(self, store: Store, pairs: Kind, seen: tuple[Seen, ...]) -> list[Board]:
        """A board for each player. It is blank where hidden."""
        first, second = halves(pairs)
        type = type_of(store)
        (layer,) = self._plan.layers[store]
        boards = [layouts.empty_board(type.of, self.looks.of(type.of.name).layout) for _ in self.tokens]
        for value, seat, thing in zip(seen, first.values, second.values, strict=True):
            if isinstance(value, int):
                boards[seat].title = f"{self.tokens[seat].name}'s {spaced(store.name)}"
                boards[seat].has_long_marks = layer.has_long_marks
                piece = replace(layer.pieces[thing], colour=self.tokens[seat].colour)
                for cell in _cells_in(type, value):
                    _stand(boards[seat].cells[cell], layer, piece)
        return [board for board in boards if board.title]

    def _on_a_cell(self, store: Store, layer: Layer, heap: Heap, seen: Seen) -> Heap:
        """On a cell, a player, a value or a yes is a piece. Clicking it means the cell."""
        is_number = heap.value.lstrip("-").isdigit()
        if isinstance(seen, int) and not is_number and type_of(store).form in (Form.THING, Form.TRUTH):
            heap.pieces = [layer.pieces[0 if layer.is_marker else seen]]
            heap.value = ""
        if not isinstance(store, Holder):
            heap.pieces = [replace(piece, id="") for piece in heap.pieces]
        return layer.finish(heap)

    def _tint_regions(self, store: Store, seen: tuple[Seen, ...]) -> bool:
        if store not in self._plan.regions:
            return False
        for seat, cells in enumerate(seen):
            region = self.looks.region(store, self._plan.regions.index(store))
            if store.owner:
                token = self.tokens[seat]
                region = replace(region, name=f"{token.name}'s {region.name}", colour=token.colour)
            for cell in members(cells) if isinstance(cells, int) else ():
                self.declared[type_of(store).of].cells[cell].regions.append(region)
        return True

    def _stand_on_cells(self, store: Store, seen: tuple[Seen, ...]) -> bool:
        """Draws an entry whose value is a cell, or a set of them, on the board. True if that says it all."""
        if not stands_on_cells(store) and not leads_on(store):
            return False
        type = type_of(store)
        board = self.declared[type.of]
        places = [(thing, cell) for thing, value in enumerate(seen) for cell in _cells_in(type, value)]
        if leads_on(store):
            board.arrows += [(start, end) for start, end in places if start != end]
            return store not in self._plan.layers
        (layer,) = self._plan.layers[store]
        for thing, cell in places:
            _stand(board.cells[cell], layer, layer.pieces[thing])
        return type.is_set and None not in seen

    def _track(self, store: Store) -> range | None:
        """The squares of a player's number that the file draws as a track, or that is all there is to a race."""
        if isinstance(store, Holder) or store.owner is not self.graph.players or type_of(store).form is not Form.NUMBER:
            return None
        if ends := self.looks.of_store(store).track:
            return range(ends[0], ends[1] + 1) if 0 < ends[1] - ends[0] < _LONGEST_TRACK else None
        progress = self.graph.progress
        is_the_race = progress and progress.body.op is Op.READ and progress.body.data is store
        if not is_the_race or not isinstance(store, Variable) or any(kind.board for kind in self.graph.kinds):
            return None
        return range(store.lowest, store.highest + 1) if store.highest - store.lowest < _LONGEST_GUESSED_TRACK else None

    def _track_board(self, store: Store, numbers: range, seen: tuple[Seen, ...]) -> Board:
        cells = [
            Cell(f"{store.title}={number}", str(number), *spot)
            for number, spot in zip(numbers, layouts.track(numbers), strict=True)
        ]
        shape = self.looks.of_store(store).shape
        layer = Layer(spaced(store.name), self.tokens)
        for token, value in zip(self.tokens, seen, strict=True):
            if isinstance(value, int) and value in numbers:
                pawn = replace(token, shape="pawn" if shape in ("", "mountain") else shape, id="")
                _stand(cells[value - numbers[0]], layer, pawn)
        return Board(layer.title, "track", cells, shape, has_long_marks=layer.has_long_marks)


def _stand(cell: Cell, layer: Layer, piece: Piece) -> None:
    heap = layer.finish(Heap(layer.title, [piece], shape="set"))
    if cell.heaps and (cell.heaps[-1].title, cell.heaps[-1].tag) == (heap.title, heap.tag):
        cell.heaps[-1].pieces += heap.pieces
    else:
        cell.heaps.append(heap)


def _cells_in(type: Type, seen: Seen) -> list[int]:
    if not isinstance(seen, int):
        return []
    if type.is_set:
        return list(members(seen))
    return [] if seen == NONE else [seen]
