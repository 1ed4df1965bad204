"""Draws what has no face of its own: a card that is only a name, a card's back, and a token."""

from __future__ import annotations

from rulespec.cards.drawing import FILLS, INK, PAPER, WIDTH, CardShape, Element, box, ink_on, label

_BACK = "#35506e"
_INSET = 18
_LONGEST_INDEX = 4  # letters of a name that is repeated in the corner, to be read in a fanned hand
_PALE = ("white", "yellow")


def draw_named_card(name: str, colour: str, outline: CardShape) -> Element:
    ink = INK if colour in _PALE else FILLS.get(colour, INK)
    room = WIDTH - 2 * _INSET
    parts = [outline.ground(), *label(name, WIDTH / 2, outline.height / 2, (room, outline.height / 2), 84, ink)]
    if len(name) <= _LONGEST_INDEX:
        parts += label(name, 48, 36, (72, 44), 32, ink)
        parts += label(name, WIDTH - 48, outline.height - 36, (72, 44), 32, ink)
    else:
        parts += label(name, WIDTH / 2, 32, (room, 30), 20, ink)
    return outline.around(parts, name)


def draw_back(title: str, subtitle: str, outline: CardShape) -> Element:
    room = WIDTH - 4 * _INSET
    middle = outline.height / 2
    white = FILLS["white"]
    parts = [
        outline.ground(_BACK),
        box(_INSET, _INSET, WIDTH - 2 * _INSET, outline.height - 2 * _INSET, 10, "none", white),
        *label(title, WIDTH / 2, middle - 20, (room, 100), 32, white),
        *label(subtitle, WIDTH / 2, middle + 55, (room, 44), 20, white),
    ]
    return outline.around(parts, title)


def draw_token(words: str, shape: str, colour: str, x: float, y: float, size: float, largest: int = 0) -> list[Element]:
    """Around a point. Any shape but a pyramid, a square, a card and a die is a disc."""
    paint: dict[str, str | float] = {"fill": FILLS.get(colour, PAPER), "stroke": INK, "stroke-width": 1.5}
    half = size / 2
    room = (0.72 * size, 0.62 * size)
    if shape == "pyramid":
        figure = Element("path", {"d": f"M{x} {y - half}L{x + half} {y + half}H{x - half}Z", **paint})
        y, room = y + size / 4, (0.52 * size, 0.42 * size)
    elif shape in ("square", "card", "die"):
        figure = box(x - half, y - half, size, size, size / 12, FILLS.get(colour, PAPER), INK)
        room = (0.88 * size, 0.88 * size)
    else:
        figure = Element("circle", {"cx": x, "cy": y, "r": half, **paint})
    return [figure, *label(words, x, y, room, largest or round(half), ink_on(colour))]
