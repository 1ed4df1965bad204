"""Makes a scene from what a seat sees and the rules, and from nothing else."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from rulespec.interface.game import Game
from rulespec.interface.narration import Listener, view_for
from rulespec.interface.scores import score_seen
from rulespec.interface.state import State
from rulespec.interface.views import Seen, View
from rulespec.language.naming import name_value, spaced
from rulespec.language.switched_off import switched_off
from rulespec.table import maps
from rulespec.table.board_builder import BoardBuilder
from rulespec.table.board_plan import (
    BoardPlan,
    first_owner,
    halves,
    is_blank,
)
from rulespec.table.heap_builder import HIDDEN, HeapBuilder
from rulespec.table.looks import looks_of
from rulespec.table.scene import Area, Board, Heap, Scene, thing_id
from rulespec_interpreter.graph.stores import Fact, Store
from rulespec_interpreter.graph.things import Kind
from rulespec_interpreter.graph.things import thing as thing_type

_MOST_PARTS = 20


class SceneBuilder:
    def __init__(self, game: Game) -> None:
        self.game = game
        self.graph = game.rules.graph
        self.looks = looks_of(game)
        self.tokens = self.looks.pieces(self.graph.players)
        # Whose turn it is, and who is next, are told in words.
        unused = switched_off(game.rules).stores

        def is_drawn(store: Store) -> bool:
            is_hidden = self.looks.of_store(store).shape == "hidden"
            return store.at != self.graph.active.at and not is_hidden and store not in unused

        self._stores = list(filter(is_drawn, self.graph.stores))
        self._scores = list(filter(is_drawn, game.rules.scores))
        self._plan = BoardPlan(self.graph, self.looks, self._stores)
        self._heaps = HeapBuilder(game, self._stores)

    def scene(self, view: View, earlier: View | None = None) -> Scene:
        """What differs from the earlier view is marked as changed."""
        scene = self._build(view)
        if earlier:
            _mark_changes(scene, self._build(earlier))
        for board in scene.boards:
            if board.is_endless:
                maps.crop(board, next(kind for kind in self.graph.kinds if kind.name == board.name))
        return scene

    def scene_of(self, state: State, earlier: State | None, listener: int | Listener | None) -> Scene:
        scene = self.scene(view_for(state, listener), view_for(earlier, listener) if earlier else None)
        for score in self._scores:
            for seat, area in enumerate(scene.players):
                value = score_seen(state, score, seat, listener)
                heap = Heap(spaced(score.name), shape="value", about=score.about)
                heap.value = HIDDEN if value is None else str(value)
                heap.changed = earlier is not None and score_seen(earlier, score, seat, listener) != value
                area.heaps.append(heap)
        return scene

    def _build(self, view: View) -> Scene:
        boards = BoardBuilder(self._heaps, self._plan, view)
        main_board = next(iter(boards.declared.values()), None)
        players = [Area(token.name, [], token, seat == view.seat) for seat, token in enumerate(self.tokens)]
        shared: dict[Kind | None, Area] = {None: Area("Table")}
        for store in self._stores:
            owner = store.owner
            if boards.draw(store):
                continue
            if owner is None:
                shared[None].heaps.append(self._heaps.heap(store, 0, view))
            elif owner is self.graph.players:
                for seat, area in enumerate(players):
                    self._lay_before(area, seat, store, main_board, view)
            elif first_owner(store) is self.graph.players:
                self._lay_pairs_before(players, store, owner, view)
            elif not self._heaps.is_face_value(store):
                area = shared.setdefault(owner, Area(spaced(owner.plural).capitalize()))
                area.heaps.append(self._for_each_thing(store, owner, view))
        for kind, board in boards.declared.items():
            maps.lay_tiles(board, kind, self.graph)
        shared[None].heaps += _named_values(view)
        scene = Scene([*boards.declared.values(), *boards.extra], players, list(shared.values()))
        for owner, area in shared.items():
            if owner and self._heaps.has_counters(owner):
                self._heaps.leave_out_counters(scene, owner, area, view)
        scene.shared = [area for area in scene.shared if area.heaps]
        return scene

    def _lay_before(self, area: Area, seat: int, store: Store, board: Board | None, view: View) -> None:
        """Or beside the board, which the first seat faces from below, and the second from above."""
        heap = self._heaps.heap(store, seat, view)
        heap.pieces = maps.tinted(heap.pieces, self.tokens[seat].colour)
        if heap.shape == "set" and not area.is_mine:  # every player may have a piece of that id
            heap.pieces = [replace(piece, id="") if piece.tile else piece for piece in heap.pieces]
        side = self.looks.of_store(store).side
        if side and board:
            heap.title = f"{area.title}'s {heap.title}"
            is_below = (side == "near") == (seat % 2 == 0)
            (board.below if is_below else board.above).append(heap)
        else:
            area.heaps.append(heap)

    def _lay_pairs_before(self, players: list[Area], store: Store, pairs: Kind, view: View) -> None:
        """For an entry such as `player.stock(resource)`."""
        first, second = halves(pairs)
        for area in players:
            area.heaps.append(Heap(spaced(store.name), about=store.about))
        for pair, (seat, other) in enumerate(zip(first.values, second.values, strict=True)):
            area = players[seat]
            part = self._heaps.heap(store, pair, view)
            part.title = name_value(second.type, other)
            part.about = ""
            part.id = thing_id(second.type.kind, other) if second.type.kind and area.is_mine else ""
            area.heaps[-1].parts.append(part)

    def _for_each_thing(self, store: Store, kind: Kind, view: View) -> Heap:
        """Of many things, only those that have a value are listed."""
        seen = view.seen(store)
        things = list(range(len(seen)))
        is_on_cards = not isinstance(store, Fact) and self._heaps.has_counters(kind)
        if kind.size > _MOST_PARTS or is_on_cards:
            things = [thing for thing in things if seen[thing] is not None and not is_blank(store, seen[thing])]
        if isinstance(store, Fact):
            things = _one_of_each_sort(kind, things, seen)
        whole = Heap(spaced(store.name), about=store.about)
        for thing in things:
            title = self._heaps.name(thing_type(kind), thing)
            part = self._heaps.heap(store, thing, view)
            whole.parts.append(replace(part, title=title, id=thing_id(kind, thing), about=""))
        return whole


def _mark_changes(scene: Scene, before: Scene) -> None:
    old_boards = {(board.name, board.title): board for board in before.boards}
    for board in scene.boards:
        old_board = old_boards.get((board.name, board.title), board)
        for cell, old in zip(board.cells, old_board.cells, strict=True):
            cell.changed = (cell.heaps, cell.tiles) != (old.heaps, old.tiles)
    for area, old_area in zip(scene.players, before.players, strict=True):
        for heap in area.heaps:
            heap.changed = heap not in old_area.heaps


def _named_values(view: View) -> Iterator[Heap]:
    """The numbers that the rule in hand is working with, such as the size of the climb being attempted."""
    for name, value in view.locals:
        if len(name) > 2 and value.lstrip("-").isdigit():
            yield Heap(spaced(name), value=value, shape="value")


def _one_of_each_sort(kind: Kind, things: list[int], seen: tuple[Seen, ...]) -> list[int]:
    """Copies are listed apart only where their values differ."""
    firsts: dict[tuple[int, Seen], int] = {}
    for thing in things:
        firsts.setdefault((kind.first_copies[thing], seen[thing]), thing)
    return list(firsts.values())
