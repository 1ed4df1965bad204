"""The drawings of the faces that a page shows, and the pictures on them."""

from __future__ import annotations

from functools import cache, lru_cache

from rulespec.cards.album import Album
from rulespec.cards.drawing import Element, draw_face
from rulespec.cards.faces import Face
from rulespec.interface.game import Game
from rulespec.language.files import Source
from rulespec.language.model import Picture
from rulespec.rulebook.effects import Effects
from rulespec.table.scene import Scene


class Drawings:
    def __init__(self, source: Source) -> None:
        self.album = Album(source)
        self._drawn = cache(self._draw)
        self._effects_of = lru_cache(maxsize=1)(Effects)

    def _address(self, picture: Picture) -> str:
        key = self.album.key(picture)
        return key and f"pictures/{key}"

    def _draw(self, face: Face) -> Element:
        return draw_face(face, self._address)

    def of(self, scene: Scene, game: Game) -> dict[str, Element]:
        """Only those of the pieces in the scene, which its seat may see."""
        effects = self._effects_of(game)
        return {piece.sort: self._drawn(effects.on(piece.card)) for piece in scene.pieces() if piece.card}
