"""What one entry of the state looks like for one owner: pieces with what they show, backs, or a value."""

from __future__ import annotations

from dataclasses import replace

from rulespec.interface.game import Game
from rulespec.interface.views import Held, View, type_of
from rulespec.language.naming import name_value, spaced
from rulespec.table.board_plan import (
    is_blank,
)
from rulespec.table.evaluator import copies_of
from rulespec.table.looks import lies_on_a_board, looks_of
from rulespec.table.scene import Area, Heap, Piece, Scene, number_id, piece_id, place_id, thing_id
from rulespec_interpreter.graph.stores import Holder, Store, Variable
from rulespec_interpreter.graph.things import NONE, Form, Kind, Type

HIDDEN = "?"


class HeapBuilder:
    """`stores` are the entries that are drawn."""

    def __init__(self, game: Game, stores: list[Store]) -> None:
        self.game = game
        self.looks = looks_of(game)
        self._stores = stores

    def heap(self, store: Store, owner: int, view: View) -> Heap:
        seen = view.seen(store)[owner]
        heap = Heap(spaced(store.name), shape="value", about=store.about, is_private=store.seen_by is not None)
        if isinstance(store, Holder) and isinstance(seen, Held):
            self._fill_place(heap, store, owner, seen, view)
        elif not isinstance(seen, int):
            heap.value = HIDDEN
        elif (type := type_of(store)).is_set:
            seat = owner if store.owner is self.game.rules.graph.players else None
            values = type.members(seen, self.game.machine.program.floor)
            heap.shape = "set"
            heap.pieces = [self._member(type, value, seat) for value in values]
        elif type.form is Form.THING and seen == NONE:
            pass
        elif piece := self._piece_for(store, seen):
            heap.pieces = [piece]
        else:
            heap.value = self.name(type, seen)
        return heap

    def _fill_place(self, heap: Heap, holder: Holder, owner: int, seen: Held, view: View) -> None:
        kind = holder.kind
        pieces = self.looks.pieces(kind)
        place = holder.first_place + owner
        heap.shape = "row" if holder.is_row else holder.shape
        heap.id = place_id(kind, place)
        heap.back = pieces[0].shape if pieces else "card"
        for one in seen.components or ():
            piece = replace(pieces[one], id=piece_id(kind, one, place))
            heap.pieces.append(self._with_face_value(piece, kind, one, view))
        heap.face_down = (seen.count or 0) - len(heap.pieces)
        is_shuffled = seen.shuffled > 1
        if is_shuffled and seen.buried + seen.shuffled == len(heap.pieces):
            heap.shape = "bag"
            lowest = ", ".join(piece.name for piece in reversed(heap.pieces[: seen.buried]))
            heap.value = lowest and f"at the bottom: {lowest}"
        elif seen.count is None:
            heap.value = HIDDEN
        elif is_shuffled:
            heap.value = f"{seen.shuffled} shuffled"

    def _piece_for(self, store: Store, value: int) -> Piece | None:
        """For a value that is drawn, and not written: a die, a coin, a card or a tile."""
        type = type_of(store)
        names = (store.name, store.owner.name) if store.owner else (store.name,)
        shape = self.looks.of(*names).shape or ("die" if "die" in names else "")
        if shape in ("die", "coin"):
            name = self.name(type, value)
            return Piece(name, name, shape)
        if _can_be_drawn(type) and ((piece := self.looks.pieces(type.of)[value]).card or piece.tile):
            return replace(piece, id="")
        return None

    def _member(self, type: Type, value: int, seat: int | None) -> Piece:
        if type.kind:
            return self.looks.pieces(type.kind)[value]
        return Piece(str(value), str(value), "square", id=number_id(value, seat))

    def is_face_value(self, store: Store) -> bool:
        """Whether it is the one value that a component shows wherever it lies, as a die does its face."""
        kind = store.owner
        if not isinstance(store, Variable) or not kind or not kind.holders or kind.first_copies != (*range(kind.size),):
            return False
        if self.has_counters(kind):
            return False
        return store.type.form is Form.NUMBER and [other for other in self._stores if other.owner is kind] == [store]

    def _with_face_value(self, piece: Piece, kind: Kind, component: int, view: View) -> Piece:
        store = next((store for store in self._stores if store.owner is kind), None)
        if store and self.has_counters(kind):
            return self._with_counters(piece, kind, component, view)
        if store is None or not self.is_face_value(store):
            return piece
        value = view.seen(store)[component]
        shown = HIDDEN if value is None else str(value)
        mark = f"{piece.mark}={shown}"
        if "die" not in (kind.name, piece.shape, self.looks.of_store(store).shape):
            needs_caption = piece.needs_caption or piece.shape == "pyramid"
            return replace(piece, name=f"{piece.name} ({shown})", mark=mark, needs_caption=needs_caption)
        if kind.size == 1:
            return replace(piece, name=shown, mark=shown, shape="die")
        name = f"{shown} ({piece.name})"
        return replace(piece, name=name, mark=mark, shape="die", face=shown, caption=piece.mark, needs_caption=True)

    def name(self, type: Type, value: int) -> str:
        if type.form is Form.THING and type.of.has_copies:
            return self.looks.pieces(type.of)[value].name
        return name_value(type, value)

    def has_counters(self, kind: Kind) -> bool:
        """On a board, a card is only a mark, with no room for them."""
        pieces = self.looks.pieces(kind) if kind.holders and not lies_on_a_board(kind) else []
        return any(piece.card and piece.shape == "card" for piece in pieces[:1])

    def _counters(self, kind: Kind, component: int, view: View) -> dict[str, str]:
        """What lies on a card, by the title of its entry. If copies look alike, it must be the same on them all."""
        copies = copies_of(kind, component)
        counters = {}
        for store in self._stores:
            if store.owner is not kind or isinstance(store, Holder):
                continue
            seen = view.seen(store)
            value, *others = {seen[copy] for copy in copies}
            type = type_of(store)
            title = spaced(store.name)
            if not others and isinstance(value, int) and not type.is_set and not is_blank(store, value):
                counters[title] = title if type.form is Form.TRUTH else f"{title} {self.name(type, value)}"
        return counters

    def _with_counters(self, piece: Piece, kind: Kind, component: int, view: View) -> Piece:
        counters = tuple(self._counters(kind, component, view).values())
        return replace(piece, counters=counters, name=f"{piece.name} ({', '.join(counters)})") if counters else piece

    def leave_out_counters(self, scene: Scene, kind: Kind, area: Area, view: View) -> None:
        """What is drawn on a card is not listed again."""
        in_sight = {piece.id.partition("@")[0] for piece in scene.pieces() if piece.counters}
        things = [thing for thing, first in enumerate(kind.first_copies) if thing_id(kind, first) in in_sight]
        drawn = {(title, thing_id(kind, thing)) for thing in things for title in self._counters(kind, thing, view)}
        for heap in area.heaps:
            heap.parts = [part for part in heap.parts if (heap.title, part.id) not in drawn]
        area.heaps = [heap for heap in area.heaps if heap.parts]


def _can_be_drawn(type: Type) -> bool:
    return type.is_component or (type.form is Form.THING and type.of.poses is not None)
