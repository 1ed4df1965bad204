"""Draws a face as SVG elements, in the proportions of a poker card. It needs no style sheet."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from html import escape
from typing import NamedTuple

from rulespec.cards.faces import Detail, Face
from rulespec.cards.lettering import fitted, line_height, width
from rulespec.language.model import Picture

WIDTH, HEIGHT = 250, 350
_MARGIN = 12
_ROOM = WIDTH - 2 * _MARGIN
_BAND = 72  # the height of the top, with the name
_BADGE = 24  # the radius of a lone number in the corner
_GAP = 5
_MOST_FOR_CHIPS = 76  # the height of one zone
_SMALLEST = 7
INK, PAPER, _CHIP = "#22262b", "#fffdf8", "#ece6d8"
FILLS = {
    "red": "#cc3329",
    "blue": "#2563c9",
    "green": "#23843f",
    "purple": "#7d45b8",
    "brown": "#7d5230",
    "black": "#24262a",
    "orange": "#f08c1e",
    "yellow": "#f5cf2e",
    "cyan": "#3cc4d6",
    "pink": "#f08cb9",
    "grey": "#a3a6aa",
    "white": "#ffffff",
}
_DARK = ("red", "blue", "green", "purple", "brown", "black")

PictureLocator = Callable[[Picture], str]  # where a picture is to be found, or nothing if it cannot be had


class Element(NamedTuple):
    tag: str
    attributes: dict[str, str | float]
    children: Sequence[Element | str] = ()


def as_markup(element: Element | str) -> str:
    if isinstance(element, str):
        return escape(element)
    attributes = "".join(f' {name}="{escape(str(value))}"' for name, value in element.attributes.items())
    return f"<{element.tag}{attributes}>{''.join(map(as_markup, element.children))}</{element.tag}>"


class CardShape(NamedTuple):
    """With `bleed`, the colours run so far past the edge, and no line marks it."""

    height: float = HEIGHT
    bleed: float = 0

    def ground(self, fill: str = PAPER) -> Element:
        if self.bleed:
            return box(-self.bleed, -self.bleed, WIDTH + 2 * self.bleed, self.height + 2 * self.bleed, 0, fill)
        return box(1, 1, WIDTH - 2, self.height - 2, 16, fill)

    def around(self, parts: list[Element], title: str) -> Element:
        edge = [] if self.bleed else [box(1, 1, WIDTH - 2, self.height - 2, 16, "none", INK)]
        view = (0 - self.bleed, 0 - self.bleed, WIDTH + 2 * self.bleed, self.height + 2 * self.bleed)
        return picture([*parts, *edge], view, title)


POKER = CardShape()


def picture(parts: Sequence[Element], view: tuple[float, float, float, float], title: str) -> Element:
    """`view` is the left, the top, the width and the height."""
    attributes: dict[str, str | float] = {
        "viewBox": " ".join(f"{one:g}" for one in view),
        "role": "img",
        "aria-label": title,
        "font-family": "Arial, Helvetica, 'Liberation Sans', sans-serif",
        "text-anchor": "middle",
    }
    return Element("svg", attributes, parts)


def view_of(drawing: Element) -> list[float]:
    """Its left, top, width and height."""
    return [float(one) for one in str(drawing.attributes["viewBox"]).split()]


def label(
    words: str, x: float, y: float, room: tuple[float, float], size: int, ink: str = INK, smallest: int = _SMALLEST
) -> list[Element]:
    """Bold words around a point, as large as fits in a room so wide and so high."""
    size, (lines,) = fitted([words], range(size, smallest - 1, -1), *room, True, keeps_words=True)
    return list(text_lines(lines, x, y - len(lines) * line_height(size) / 2, size, ink, "bold"))


def draw_face(face: Face, address: PictureLocator, outline: CardShape = POKER) -> Element:
    has_badge = len(face.corner) == 1 and len(face.corner[0].value) <= 3 and _is_bare(face.corner[0])
    parts = [outline.ground(), *_band(face, has_badge, outline.bleed)]
    top: float = _BAND + _GAP
    for details, is_boxed in (() if has_badge else face.corner, True), (face.subtitle, False):
        chips, height = _chips(details, is_boxed, address)
        parts += _moved(chips, top)
        top += height
    href = address(face.picture) if face.picture else ""
    spare = 0 if href or face.text else outline.height - _GAP - top  # the numbers are then what the card is about
    chips, height = _chips(face.footer, True, address, spare)
    bottom = outline.height - _GAP - max(height, (height + spare) / 2)
    parts += _moved(chips, bottom)
    if href:
        is_wordy = sum(len(detail.words) for detail in face.text) > 100
        height = (bottom - top - _GAP) * (0.4 if is_wordy else 0.55 if face.text else 1)
        parts.append(_image(href, _MARGIN, top, _ROOM, height))
        top += height
    parts += _text(face.text, top, bottom - _GAP)
    return outline.around(parts, f"{face.name}. {face.summary}")


def _is_bare(detail: Detail) -> bool:
    return detail.is_whole_column and not detail.look.symbol and not detail.look.picture


def _band(face: Face, has_badge: bool, bleed: float) -> Iterator[Element]:
    outline = f"M1 {_BAND}V17A16 16 0 0 1 17 1H{WIDTH - 17}A16 16 0 0 1 {WIDTH - 1} 17V{_BAND}Z"
    if bleed:
        outline = f"M{-bleed - 1} {_BAND}V{-bleed - 1}H{WIDTH + bleed + 1}V{_BAND}Z"
    yield Element("path", {"d": outline, "fill": FILLS.get(face.colour, "#ddd3bb"), "stroke": INK})
    left = 2 * _BADGE + _MARGIN if has_badge else _MARGIN
    room = WIDTH - left - _MARGIN / 2
    size, (lines,) = fitted([face.name], range(32, 9, -1), room, _BAND - 6, True)
    top = (_BAND - len(lines) * line_height(size)) / 2
    yield from text_lines(lines, left + room / 2, top, size, ink_on(face.colour), "bold")
    if has_badge:
        (detail,) = face.corner
        x, y = _BADGE + 8, _BAND / 2
        fill = FILLS.get(detail.look.colour, PAPER)
        yield Element("circle", {"cx": x, "cy": y, "r": _BADGE, "fill": fill, "stroke": INK, "stroke-width": 2})
        size = min(34, int(1.7 * _BADGE / width(detail.value, 1, True)))
        yield from text_lines([detail.value], x, y - line_height(size) / 2, size, ink_on(detail.look.colour), "bold")


def _text(details: Sequence[Detail], top: float, bottom: float) -> Iterator[Element]:
    height = bottom - top - _GAP * len(details)
    size, blocks = fitted([detail.words for detail in details], range(28, _SMALLEST - 1, -1), _ROOM, height)
    top += (height - sum(map(len, blocks)) * line_height(size)) / 2 + _GAP
    for detail, lines in zip(details, blocks, strict=True):
        yield from text_lines(lines, WIDTH / 2, top, size, INK, "italic" if detail.is_flavour else "")
        top += len(lines) * line_height(size) + _GAP


class _Chip(NamedTuple):
    words: str
    icon: str
    colour: str

    def width(self, size: int) -> float:
        return min(width(self.words, size, True) + size * (1.9 if self.icon else 0.7), _ROOM)


def _chip(detail: Detail, is_boxed: bool, address: PictureLocator) -> _Chip:
    """An icon stands in for the unit of a number, and beside a word."""
    icon = address(detail.look.picture) if detail.look.picture else ""
    symbol = "" if icon else detail.look.symbol
    words = f"{detail.value or detail.unit} {symbol}".strip() if icon or symbol else detail.words
    return _Chip(" ".join(words.split()), icon, detail.look.colour if is_boxed else "")


def _chips(
    details: Sequence[Detail], is_boxed: bool, address: PictureLocator, spare: float = 0
) -> tuple[list[Element], float]:
    """In centred rows from the top down, and their height."""
    chips = [_chip(detail, is_boxed, address) for detail in details]
    for size in range(36 if spare else 24 if is_boxed else 22, _SMALLEST - 1, -1):
        rows = _in_rows(chips, size)
        step = 1.35 * size + _GAP
        if len(rows) * step <= (spare or _MOST_FOR_CHIPS) and all(chip.width(size) < _ROOM for chip in chips):
            break
    parts: list[Element] = []
    for number, row in enumerate(rows):
        x = (WIDTH + _GAP - sum(chip.width(size) + _GAP for chip in row)) / 2
        for chip in row:
            parts += _draw_chip(chip, x, number * step, size, is_boxed)
            x += chip.width(size) + _GAP
    return parts, len(rows) * step


def _in_rows(chips: list[_Chip], size: int) -> list[list[_Chip]]:
    rows: list[list[_Chip]] = []
    for chip in chips:
        if not rows or sum(one.width(size) + _GAP for one in rows[-1]) + chip.width(size) > _ROOM:
            rows.append([])
        rows[-1].append(chip)
    return rows


def _draw_chip(chip: _Chip, x: float, y: float, size: int, is_boxed: bool) -> Iterator[Element]:
    whole = chip.width(size)
    icon = 1.2 * size if chip.icon else 0
    if is_boxed:
        yield box(x, y, whole, 1.35 * size, size / 3, FILLS.get(chip.colour, _CHIP), "#8a8372")
    _, (lines,) = fitted([chip.words], range(size, size + 1), whole - icon, line_height(size), True)
    style = "bold" if is_boxed else "italic"
    yield from text_lines(lines, x + (whole - icon) / 2, y + 0.08 * size, size, ink_on(chip.colour), style)
    if chip.icon:
        yield _image(chip.icon, x + whole - icon - 0.2 * size, y + 0.08 * size, icon, icon)


def _moved(parts: list[Element], down: float) -> list[Element]:
    return [Element("g", {"transform": f"translate(0 {down:.1f})"}, parts)] if parts else []


def ink_on(colour: str) -> str:
    return "#ffffff" if colour in _DARK else INK


def text_lines(lines: list[str], x: float, top: float, size: int, ink: str, style: str) -> Iterator[Element]:
    styles = {"bold": {"font-weight": "bold"}, "italic": {"font-style": "italic"}}.get(style, {})
    for number, line in enumerate(lines):
        baseline = top + number * line_height(size) + 0.95 * size
        place = {"x": round(x, 1), "y": round(baseline, 1), "font-size": size}
        yield Element("text", {**place, "fill": ink, "unicode-bidi": "plaintext", **styles}, [line])


def _frame(x: float, y: float, across: float, down: float) -> dict[str, float]:
    return {"x": round(x, 1), "y": round(y, 1), "width": round(across, 1), "height": round(down, 1)}


def box(x: float, y: float, across: float, down: float, radius: float, fill: str, stroke: str = "none") -> Element:
    return Element("rect", {**_frame(x, y, across, down), "rx": round(radius), "fill": fill, "stroke": stroke})


def _image(href: str, x: float, y: float, across: float, down: float) -> Element:
    return Element("image", {**_frame(x, y, across, down), "href": href})
