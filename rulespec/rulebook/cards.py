"""The rulebook's lists of cards: a table of their values, and their faces."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape

from rulespec.cards.album import Album
from rulespec.cards.drawing import Element, as_markup, draw_face
from rulespec.cards.faces import Catalogue, catalogue
from rulespec.cards.tile_drawing import CELL, bounds, draw_tile
from rulespec.cards.tiles import Tile, poses_of, tiles_of
from rulespec.interface.game import Game
from rulespec.language.naming import spaced
from rulespec.rulebook.descriptions import Descriptions
from rulespec.rulebook.effects import Effects
from rulespec.rulebook.english.names import rule_title
from rulespec.rulebook.equipment import equipment
from rulespec.rulebook.markup import bullets, inline, named, table, with_steps
from rulespec_interpreter.graph.things import Kind

_MOST_COLUMNS = 7
_MOST_COLUMNS_WITH_PROSE = 3
_SIDES = "A dot or dash is a plain side. Sides with one word are joined across the tile, unless their numbers differ."
_HOW_TO_READ = {
    "square": f"Sides are listed clockwise from the top. {_SIDES}",
    "hex": f"Sides are listed clockwise from the upper right. {_SIDES}",
    "shape": "A shape is given row by row from the top, with a dot for a gap.",
}
_PIXELS = {True: 110, False: 26}  # to a cell, by whether the tile has sides


def catalogues(game: Game) -> dict[Kind, Catalogue]:
    kinds = (kind for kind in game.rules.graph.kinds if kind not in equipment(game).unused)
    return {kind: cards for kind in kinds if (cards := catalogue(game.rules, kind))}


def card_lists(game: Game, described: Descriptions) -> Iterator[str]:
    for kind, cards in catalogues(game).items():
        yield f"### {inline(spaced(kind.plural).capitalize())}"
        fits = len(cards.headings) <= (_MOST_COLUMNS_WITH_PROSE if cards.has_prose else _MOST_COLUMNS)
        rows = (
            [sort.face.name, str(sort.copies), *(sort.values if fits else [sort.face.summary])]
            for sort in cards.sorts.values()
        )
        yield table(["Name", "Copies", *(cards.headings if fits else ["What it says"])], rows)
        yield bullets(_effects(described, kind, cards))
        if (poses := poses_of(kind)) and poses.poses:
            yield _HOW_TO_READ[poses.poses.lattice if poses.poses.has_sides else "shape"]


def _effects(described: Descriptions, kind: Kind, cards: Catalogue) -> Iterator[str]:
    """The code of each card that has no text to say what it does."""
    if (rows := described.rules.rows.get(kind.name)) is None:
        return
    for row, sort in cards.sorts.items():
        if not sort.face.has_rules_text:
            for name, steps in described.own_code(rows, row):
                yield with_steps(named(f"{inline(sort.face.name)}: {rule_title(name).lower()}", ""), steps)


def gallery(game: Game) -> str:
    """HTML. A picture is written once, however many faces have it."""
    album = Album(game.source)
    effects = Effects(game)
    page = ""
    for kind, cards in catalogues(game).items():
        if tiles := tiles_of(game.rules, kind):
            drawn = (_tile_figure(tiles[cards.rows.index(row)], sort.copies) for row, sort in cards.sorts.items())
            page += f'<h2>The {escape(spaced(kind.plural))}</h2>\n<div class="faces">\n{"".join(drawn)}</div>\n'
        elif cards.has_faces:
            page += f'<h2>The {escape(spaced(kind.plural))}</h2>\n<div class="faces">\n'
            for sort in cards.sorts.values():
                drawing = as_markup(_sharing_pictures(draw_face(effects.on(sort.face), album.key)))
                page += f"<figure>{drawing}<figcaption>× {sort.copies}</figcaption></figure>\n"
            page += "</div>\n"
    symbols = [_symbol(key, album.data_address(key)) for key in album.images]
    return page + as_markup(Element("svg", {"width": 0, "height": 0}, symbols)) if symbols else page


def _tile_figure(tile: Tile, copies: int) -> str:
    drawing = draw_tile(tile)
    width = round(bounds(tile)[2] / CELL * _PIXELS[tile.has_sides])
    sized = drawing._replace(attributes={**drawing.attributes, "style": f"width: {width}px; margin: auto"})
    return f"<figure>{as_markup(sized)}<figcaption>{escape(tile.name)} × {copies}</figcaption></figure>\n"


def _symbol(key: str, address: str) -> Element:
    return Element("symbol", {"id": key}, [Element("image", {"href": address, "width": "100%", "height": "100%"})])


def _sharing_pictures(element: Element) -> Element:
    if element.tag == "image":
        return Element("use", {**element.attributes, "href": f"#{element.attributes['href']}"})
    children = [one if isinstance(one, str) else _sharing_pictures(one) for one in element.children]
    return element._replace(children=children)
