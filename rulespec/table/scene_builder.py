"""Makes a scene from a seat's view and the rules, and from nothing else."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from interpreter.expressions import Op
from interpreter.graph import blanks
from interpreter.stores import Fact, Holder, Store, Variable
from interpreter.things import NONE, Form, Kind, Role, Type, members
from rulespec.game import Game
from rulespec.language.naming import name_value, spaced
from rulespec.narration import Listener, view_for
from rulespec.state import State
from rulespec.table import layouts
from rulespec.table.looks import Looks
from rulespec.table.scene import Area, Board, Cell, Heap, Piece, Scene, number_id, piece_id, thing_id
from rulespec.views import Held, Seen, View, type_of

HIDDEN = "?"
_LONGEST_GUESSED_TRACK = 40
_LONGEST_TRACK = 400
_MOST_PARTS = 20


class SceneBuilder:
    def __init__(self, game: Game) -> None:
        self.game, self.graph, self.looks = game, game.rules.graph, Looks(game.rules)
        self.tokens = self.looks.pieces(self.graph.players)
        labels = (action.label.text for offer in self.graph.offers() for action in offer.actions)
        quoted = (game.quote(blank.at) for label in labels for blank in blanks(label) if blank.at.file)
        self._fields_in_labels = {words.rpartition(".")[2] for words in quoted}
        # Whose turn it is, and who is next, are told in words.
        self._stores = [
            store
            for store in self.graph.stores
            if store.at != self.graph.active.at and self.looks.of_store(store).shape != "hidden"
        ]

    def scene(self, view: View, earlier: View | None = None) -> Scene:
        """What differs from the earlier view is marked as changed."""
        scene = self._build(view)
        if earlier:
            before = self._build(earlier)
            old_boards = {(board.name, board.title): board for board in before.boards}
            for board in scene.boards:
                for cell, old in zip(board.cells, old_boards.get((board.name, board.title), board).cells, strict=True):
                    cell.changed = cell.heaps != old.heaps
            for area, old_area in zip(scene.players, before.players, strict=True):
                for heap in [heap for heap in area.heaps if heap not in old_area.heaps]:
                    heap.changed = True
        return scene

    def scene_of(self, state: State, earlier: State | None, listener: int | Listener | None) -> Scene:
        return self.scene(view_for(state, listener), view_for(earlier, listener) if earlier else None)

    def _build(self, view: View) -> Scene:
        boards = {
            kind: layouts.empty_board(kind, self.looks.of(kind.name).layout) for kind in self.graph.kinds if kind.board
        }
        for kind, board in boards.items():
            board.shape = self.looks.of(kind.name).shape
            board.numbers_columns = next(iter(kind.attributes), None) in self._fields_in_labels
        players = [Area(token.name, [], token, seat == view.seat) for seat, token in enumerate(self.tokens)]
        shared: dict[Kind | None, Area] = {None: Area("Table")}
        tracks = []
        for store in self._stores:
            seen, owner = view.seen(store), store.owner
            if numbers := self._track(store):
                tracks.append(self._track_board(store, numbers, seen))
                if all(value in numbers for value in seen):
                    continue
            if owner and _is_pairs(owner) and (own := self._own_boards(store, owner, seen)) is not None:
                tracks += own
                continue
            if self._tint_regions(store, seen, boards) or self._stand_on_cells(store, seen, boards):
                continue
            heaps = [self._heap(store, thing, value, view) for thing, value in enumerate(seen)]
            if owner is None:
                shared[None].heaps += heaps
            elif owner is self.graph.players:
                for seat, heap in enumerate(heaps):
                    self._edge(store, seat, heap, boards, players[seat]).append(heap)
            elif owner in boards:
                boards[owner].has_components |= isinstance(store, Holder)
                for cell, heap, value in zip(boards[owner].cells, heaps, seen, strict=True):
                    cell.heaps += [] if _is_blank(store, value) else [self._on_a_cell(store, heap, value)]
            elif not self._by_pairs(store, owner, heaps, seen, boards, players) and not self._is_face_value(store):
                shown = [
                    n
                    for n, value in enumerate(seen)
                    if owner.size <= _MOST_PARTS or (value is not None and not _is_blank(store, value))
                ]
                parts = [replace(heaps[n], title=owner.names[n], id=thing_id(owner, n), about="") for n in shown]
                area = shared.setdefault(owner, Area(spaced(owner.plural).capitalize()))
                area.heaps.append(Heap(spaced(store.name), about=store.about, parts=parts))
        shared[None].heaps += self._named_values(view)
        return Scene([*boards.values(), *tracks], players, [area for area in shared.values() if area.heaps])

    def _by_pairs(
        self,
        store: Store,
        pairs: Kind,
        heaps: list[Heap],
        seen: tuple[Seen, ...],
        boards: dict[Kind, Board],
        players: list[Area],
    ) -> bool:
        """An entry such as `player.stock(resource)` lies with its player, or on its cell."""
        if not _is_pairs(pairs):
            return False
        first, second = pairs.attributes.values()
        if first.type.kind is self.graph.players:
            for area in players:
                area.heaps.append(Heap(spaced(store.name), about=store.about))
        elif first.type.kind not in boards:
            return False
        for heap, value, one, other in zip(heaps, seen, first.values, second.values, strict=True):
            heap.title, heap.about = name_value(second.type, other), ""
            if first.type.kind is self.graph.players:
                heap.id = thing_id(second.type.kind, other) if second.type.kind and players[one].is_mine else ""
                players[one].heaps[-1].parts.append(heap)
            elif not _is_blank(store, value):
                boards[first.type.of].has_components = True
                boards[first.type.of].cells[one].heaps.append(heap)
        return True

    def _own_boards(self, store: Store, pairs: Kind, seen: tuple[Seen, ...]) -> list[Board] | None:
        """For an entry such as `player.hull(ship): set of cells`, a board for each player. It is blank where hidden."""
        first, second = pairs.attributes.values()
        if isinstance(store, Holder) or first.type.kind is not self.graph.players or not second.type.kind:
            return None
        if not (type := type_of(store)).kind or not type.kind.board:
            return None
        boards = [layouts.empty_board(type.kind, self.looks.of(type.kind.name).layout) for _ in self.tokens]
        for value, seat, thing in zip(seen, first.values, second.values, strict=True):
            if isinstance(value, int):
                boards[seat].title = f"{self.tokens[seat].name}'s {spaced(store.name)}"
                piece = replace(self.looks.pieces(second.type.kind)[thing], colour=self.tokens[seat].colour, id="")
                for cell in members(value) if type.is_set else [value] * (value != NONE):
                    self._stand(boards[seat].cells[cell], store, piece, "square")
        return [board for board in boards if board.title]

    def _is_face_value(self, store: Store) -> bool:
        """Whether it is the one value that a component shows wherever it lies, as a die does its face."""
        kind = store.owner
        if not isinstance(store, Variable) or not kind or not kind.holders or kind.first_copies != (*range(kind.size),):
            return False
        return store.type.form is Form.NUMBER and [other for other in self._stores if other.owner is kind] == [store]

    def _with_face_value(self, piece: Piece, kind: Kind, component: int, view: View) -> Piece:
        store = next((store for store in self._stores if store.owner is kind), None)
        if store is None or not self._is_face_value(store):
            return piece
        value = view.seen(store)[component]
        shown = HIDDEN if value is None else str(value)
        if "die" in (kind.name, piece.shape, self.looks.of_store(store).shape):
            return replace(piece, name=shown, mark=shown, shape="die")
        return replace(piece, name=f"{piece.name} ({shown})", mark=piece.mark + shown)

    def _named_values(self, view: View) -> Iterator[Heap]:
        """The numbers that the rule in hand is working with, such as the size of the climb being attempted."""
        for name, value in view.locals:
            if len(name) > 2 and value.lstrip("-").isdigit():
                yield Heap(spaced(name), value=value, shape="value")

    def _edge(self, store: Store, seat: int, heap: Heap, boards: dict[Kind, Board], area: Area) -> list[Heap]:
        """Where a player's heap lies. The first seat faces the board from below, and the second from above."""
        side = self.looks.of_store(store).side
        if not side or not boards:
            return area.heaps
        board, heap.title = next(iter(boards.values())), f"{area.title}'s {heap.title}"
        return board.below if (side == "near") == (seat % 2 == 0) else board.above

    def _heap(self, store: Store, owner: int, seen: Seen, view: View) -> Heap:
        heap = Heap(spaced(store.name), shape="value", about=store.about)
        if isinstance(store, Holder) and isinstance(seen, Held):
            pieces, place = self.looks.pieces(store.kind), store.first_place + owner
            heap.shape, heap.back = store.shape, pieces[0].shape if pieces else "card"
            for one in seen.components or ():
                piece = replace(pieces[one], id=piece_id(store.kind, one, place))
                heap.pieces.append(self._with_face_value(piece, store.kind, one, view))
            heap.face_down = (seen.count or 0) - len(heap.pieces)
            heap.value = HIDDEN if seen.count is None else f"{seen.shuffled} shuffled" if seen.shuffled > 1 else ""
            if seen.shuffled == len(heap.pieces) > 1:
                heap.shape, heap.value = "bag", ""
        elif not isinstance(seen, int):
            heap.value = HIDDEN
        elif (type := type_of(store)).is_set:
            seat = owner if store.owner is self.graph.players else None
            values = type.members(seen, self.game.machine.program.floor)
            heap.shape, heap.pieces = "set", [self._member(type, value, seat) for value in values]
        elif not (type.form is Form.THING and seen == NONE):
            heap.value = name_value(type, seen)
            names = (store.name, store.owner.name) if store.owner else (store.name,)
            if (shape := self.looks.of(*names).shape or "die" * ("die" in names)) in ("die", "coin"):
                heap.pieces, heap.value = [Piece(heap.value, heap.value, shape)], ""
        return heap

    def _member(self, type: Type, value: int, seat: int | None) -> Piece:
        if type.kind:
            return self.looks.pieces(type.kind)[value]
        return Piece(str(value), str(value), "square", id=number_id(value, seat))

    def _on_a_cell(self, store: Store, heap: Heap, seen: Seen) -> Heap:
        """On a cell, a player, a value or a yes is a piece. Clicking it means the cell."""
        if isinstance(seen, int) and (type := type_of(store)).form in (Form.THING, Form.TRUTH):
            if heap.value.lstrip("-").isdigit():
                return heap
            piece = self.looks.pieces(type.kind)[seen] if type.kind else self.looks.marker(store)
            heap.pieces, heap.value = [replace(piece, shape=self.looks.of_store(store).shape or piece.shape)], ""
        if not isinstance(store, Holder):
            heap.pieces = [replace(piece, id="") for piece in heap.pieces]
        return heap

    def _tint_regions(self, store: Store, seen: tuple[Seen, ...], boards: dict[Kind, Board]) -> bool:
        """A shown set of cells that never changes, such as a player's home row, is part of the board itself."""
        if not isinstance(store, Fact) or store.value.body.reads_state or store.owner not in (None, self.graph.players):
            return False
        if (type := type_of(store)).form is not Form.SET or type.kind not in boards:
            return False
        for seat, cells in enumerate(seen):
            region = self.looks.marker(store)
            if store.owner:
                region = replace(
                    region, name=f"{self.tokens[seat].name}'s {region.name}", colour=self.tokens[seat].colour
                )
            for cell in members(cells) if isinstance(cells, int) else ():
                boards[type.of].cells[cell].regions.append(replace(region, colour=region.colour or "green"))
        return True

    def _stand_on_cells(self, store: Store, seen: tuple[Seen, ...], boards: dict[Kind, Board]) -> bool:
        """Draws an entry whose value is a cell, or a set of them, on the board. True if that says it all."""
        if isinstance(store, Holder) or (type := type_of(store)).kind not in boards or type.form is Form.PLACE:
            return False
        board, owner = boards[type.of], store.owner
        if owner and owner.board and owner is not type.kind:
            return False
        for thing, value in enumerate(seen):
            if not isinstance(value, int) or (value == NONE and not type.is_set):
                continue
            for cell in members(value) if type.is_set else [value]:
                if owner is type.kind:
                    board.arrows += [(thing, cell)] * (thing != cell)
                    continue
                piece = self.looks.pieces(owner)[thing] if owner else self.looks.marker(store)
                if owner and sum(self._stands_on(other) == (owner, type.kind) for other in self._stores) > 1:
                    # One player's hits and misses must not look alike.
                    marker = self.looks.marker(store)
                    mark, name = (piece.owner or piece.mark) + marker.mark, f"{piece.name}'s {marker.name}"
                    piece = replace(piece, mark=mark, name=name)
                usual = "pawn" if owner is self.graph.players and not type.is_set else piece.shape
                self._stand(board.cells[cell], store, piece, usual)
        return owner is type.kind or (type.is_set and None not in seen)

    def _stands_on(self, store: Store) -> tuple[Kind | None, Kind | None]:
        return store.owner, None if isinstance(store, Holder) else type_of(store).kind

    def _stand(self, cell: Cell, store: Store, piece: Piece, usual: str) -> None:
        shape, title = self.looks.of_store(store).shape, spaced(store.name)
        if not cell.heaps or cell.heaps[-1].title != title:
            cell.heaps.append(Heap(title, shape="set"))
        keeps_id = store.owner is not None and store.owner.role is not Role.PLAYER
        shape = usual if shape in ("", "mountain") else shape
        cell.heaps[-1].pieces.append(replace(piece, shape=shape, id=piece.id * keeps_id))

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
        for token, value in zip(self.tokens, seen, strict=True):
            if isinstance(value, int) and value in numbers:
                self._stand(cells[value - numbers[0]], store, token, "pawn")
        return Board(spaced(store.name), "track", cells, self.looks.of_store(store).shape)


def _is_pairs(kind: Kind) -> bool:
    return kind.role is Role.VALUE and len(kind.attributes) == 2


def _is_blank(store: Store, seen: Seen) -> bool:
    if isinstance(seen, Held):
        return seen.count == 0
    return seen == (NONE if not isinstance(store, Holder) and type_of(store).form is Form.THING else 0)
