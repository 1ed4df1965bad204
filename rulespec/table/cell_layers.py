"""Tells apart the entries of the state that are drawn on the cells of one board."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rulespec.table.looks import RESERVED_MARKS, abbreviations, told_apart
from rulespec.table.scene import Heap, Piece

_SHORTEST_TAG = 2


@dataclass(eq=False)
class Layer:
    """What one entry can put on a cell. A tag goes before whatever of it could be taken for another entry's."""

    title: str
    pieces: list[Piece] = field(default_factory=list)
    symbol: str = ""
    is_marker: bool = False  # its one piece stands for the entry itself
    is_slot: bool = False
    has_numbers: bool = False
    can_be_hidden: bool = False
    tag: str = ""
    is_ground: bool = False

    @property
    def has_long_marks(self) -> bool:
        return bool(self.tag) or self.can_be_hidden or any(len(self._drawn(one).mark) > 1 for one in self.pieces)

    def finish(self, heap: Heap) -> Heap:
        heap.tag = self.tag
        heap.is_ground = self.is_ground
        if self.tag or self.is_ground:
            heap.pieces = list(map(self._drawn, heap.pieces))
        return heap

    def _drawn(self, piece: Piece) -> Piece:
        if self.tag:
            return replace(
                piece,
                name=f"{piece.name} ({self.title})",
                mark=f"{self.tag}:{piece.mark}",
                caption=f"{self.tag}:{piece.caption or piece.mark}",
                needs_caption=True,
            )
        return replace(piece, mark=f"△{piece.mark}") if self._is_terrain(piece) else piece

    def _is_terrain(self, piece: Piece) -> bool:
        """Both faces draw a pyramid that is the ground unlike one that stands on it."""
        return self.is_ground and piece.shape == "pyramid"

    def appearances(self) -> set[object]:
        """Every way in which one of its pieces is drawn, on either face."""
        found: set[object] = {self._drawn(piece).mark for piece in self.pieces}
        for piece in self.pieces:
            if not self._is_terrain(piece):
                found |= {piece.name, piece.figure}
        return found


def tell_apart(layers: Sequence[Layer]) -> None:
    """Gives the layers of one board their tags, and their markers marks that nothing else has."""
    if layers[1:]:
        layers[0].is_ground = layers[0].is_slot
    for layer in layers:
        layer.pieces = told_apart(layer.pieces)
        layer.has_numbers |= any(piece.mark.lstrip("-").isdigit() for piece in layer.pieces)
    with_numbers = [layer for layer in layers if layer.has_numbers]
    hidden = [layer for layer in layers if layer.can_be_hidden]
    taken: set[object] = set(RESERVED_MARKS)
    for layer, tag in sorted(zip(layers, _tags(layers), strict=True), key=lambda pair: pair[0].is_marker):
        if layer.is_marker:
            layer.pieces = [_free_marker(layer.pieces[0], taken)]
        is_one_of_several = any(len(group) > 1 and layer in group for group in (with_numbers, hidden))
        if is_one_of_several or not taken.isdisjoint(layer.appearances()):
            layer.tag = tag
        else:
            taken |= layer.appearances()


def _tags(layers: Sequence[Layer]) -> list[str]:
    short = abbreviations([layer.title for layer in layers], _SHORTEST_TAG)
    wished = [layer.symbol or tag for layer, tag in zip(layers, short, strict=True)]
    numbered = [f"{tag}{number}" for number, tag in enumerate(short, 1)]
    return next(tags for tags in (wished, short, numbered) if len(set(tags)) == len(tags))


def _free_marker(marker: Piece, taken: set[object]) -> Piece:
    starts = (marker.name[:length].rstrip() for length in range(_SHORTEST_TAG, len(marker.name) + 1))
    candidates = (
        replace(marker, mark=mark, needs_caption=marker.shape == "pyramid") for mark in (marker.mark, *starts)
    )
    return next((one for one in candidates if taken.isdisjoint({one.mark, one.figure})), marker)
