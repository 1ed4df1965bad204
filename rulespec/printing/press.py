"""Turns drawings and text into a PDF or pictures, with Typst. All that a designer wrote reaches it only as data."""

from __future__ import annotations

import io
import json
import math
import unicodedata
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import typst
from PIL import Image, ImageOps

from rulespec.cards.album import Album
from rulespec.cards.drawing import Element, as_markup, view_of
from rulespec.cards.lettering import width
from rulespec.language.files import Source
from rulespec.language.model import Picture
from rulespec.printing.fonts import gather_fonts, missing_glyphs
from rulespec.printing.imposition import Page, Rectangle
from rulespec.printing.options import Size
from rulespec_interpreter.running.cores import usable_cores

TypstNode = dict[str, Any]  # as `kit.typ` reads it

_LONGEST_SIDE = 1200  # pixels of a picture, which is more than a card needs at 300 dpi
_MOST_GLYPHS_NAMED = 20


class Press:
    """`folder` is its own, and is all that Typst can read."""

    def __init__(self, source: Source, folder: Path) -> None:
        self._folder = folder
        self._fonts = gather_fonts(folder)
        self._album = Album(source)
        self._files: dict[str, str] = {}
        self._drawings: list[TypstNode] = []
        self._numbers: dict[tuple[int, Rectangle, float], tuple[int, Element]] = {}
        self.warnings: dict[str, None] = {}

    def warn(self, words: str) -> None:
        self.warnings[words] = None

    def address(self, picture: Picture) -> str:
        key = self._album.key(picture)
        if key and key not in self._files:
            self._files[key] = self._copied(key)
        if not self._files.get(key):
            self.warn(f"The picture `{picture.path}` cannot be read, so it is left off.")
        return self._files.get(key, "")

    def _copied(self, key: str) -> str:
        """Empty if it is damaged."""
        try:
            with Image.open(io.BytesIO(self._album.images[key].data)) as original:
                original.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
                image = ImageOps.exif_transpose(original)
                is_photograph = original.format == "JPEG"
        except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
            return ""
        name = f"{key}.{'jpg' if is_photograph else 'png'}"
        image.convert("RGB" if is_photograph else "RGBA").save(self._folder / name, quality=92, compress_level=1)
        return name

    def drawing(self, element: Element, view: Rectangle, across: float) -> int:
        """Its number. It is set once, however many copies are placed."""
        key = id(element), view, round(across, 3)
        if key not in self._numbers:
            self._numbers[key] = len(self._drawings), element
            self._drawings.append(_flattened(element, view, across / view.width))
        return self._numbers[key][0]

    def sheet(self, page: Page, paper: Size) -> TypstNode:
        placed = [[self.drawing(one.drawing, one.view, one.frame.width), *one.frame[:2]] for one in page.placed]
        return {"kind": "sheet", "size": paper, "placed": placed, "lines": page.cut_lines, "caption": page.caption}

    def pdf(self, title: str, parts: list[TypstNode]) -> bytes:
        made = self._compile(self._data(title, parts), format="pdf", pdf_tags=False)
        assert isinstance(made, bytes)
        return made

    def pictures(self, pages: list[tuple[Page, Size]], pixels_per_inch: float, is_rgb: bool = False) -> list[bytes]:
        """A PNG of each, made on all the cores."""

        def render(data: str) -> list[bytes]:
            made = self._compile(data, format="png", ppi=pixels_per_inch)
            pictures = made if isinstance(made, list) else [made]
            return list(map(_without_alpha, pictures)) if is_rgb else pictures

        share = math.ceil(len(pages) / usable_cores())
        batches = (pages[start : start + share] for start in range(0, len(pages), share))
        data = [self._data("", [self.sheet(*page) for page in batch]) for batch in batches]
        with ThreadPoolExecutor() as threads:
            return [picture for batch in threads.map(render, data) for picture in batch]

    def _compile(self, data: str, **how: Any) -> Any:
        template = Path(__file__).with_name("kit.typ").read_bytes()
        return typst.Compiler(template, self._folder, self._fonts, sys_inputs={"kit": data}).compile(**how)

    def _data(self, title: str, parts: list[TypstNode]) -> str:
        """The parts, with the drawings that have been numbered since the last call."""
        data = json.dumps({"title": title, "drawings": self._drawings, "parts": parts}, ensure_ascii=False)
        self._drawings, self._numbers = [], {}
        if missing := missing_glyphs(data, self._fonts):
            named = ", ".join(f"{one} (U+{ord(one):04X})" for one in missing[:_MOST_GLYPHS_NAMED])
            more = f" and {len(missing) - _MOST_GLYPHS_NAMED} more" if missing[_MOST_GLYPHS_NAMED:] else ""
            self.warn(
                f"No font on this computer has {named}{more}, so a box is printed for each. "
                "Install a font that has them, such as one of the Noto family."
            )
        return data.encode(errors="replace").decode()


def _without_alpha(picture: bytes) -> bytes:
    result = io.BytesIO()
    Image.open(io.BytesIO(picture)).convert("RGB").save(result, "PNG", compress_level=1)
    return result.getvalue()


def leaves(element: Element, down: float = 0) -> Iterator[tuple[Element, float]]:
    """Each text and picture, with how far its groups move it down."""
    if element.tag in ("text", "image"):
        yield element, down
        return
    if shift := element.attributes.get("transform"):
        down += float(str(shift).split()[-1].rstrip(")"))
    for child in element.children:
        yield from leaves(child, down) if isinstance(child, Element) else ()


def _shapes(element: Element) -> Element:
    kept = (one for one in element.children if isinstance(one, Element) and one.tag not in ("text", "image"))
    return element._replace(children=list(map(_shapes, kept)))


def _flattened(element: Element, view: Rectangle, scale: float) -> TypstNode:
    """Typst sets the words itself, as it finds a font for each letter and joins scripts such as Arabic."""
    texts, images = [], []
    for leaf, down in leaves(element):
        keys = leaf.attributes
        x, y = float(keys["x"]) - view.left, float(keys["y"]) + down - view.top
        if leaf.tag == "image":
            frame = [x, y, float(keys["width"]), float(keys["height"])]
            images.append({"file": keys["href"], "frame": [one * scale for one in frame]})
            continue
        words = str(leaf.children[0])
        size = float(keys["font-size"])
        is_bold = "font-weight" in keys
        room = width(words, size, is_bold)
        if room and -room / 2 < x < view.width + room / 2 and -size < y < view.height + size:
            lengths = {"x": x * scale, "y": y * scale, "size": size * scale, "room": room * scale}
            style = {"fill": keys["fill"], "bold": is_bold, "italic": "font-style" in keys}
            texts.append({"words": words, "leftward": _runs_leftward(words), **lengths, **style})
    window: dict[str, str | float] = {"xmlns": "http://www.w3.org/2000/svg", "viewBox": " ".join(map(str, view))}
    svg = as_markup(_shapes(element)._replace(attributes=window))
    size_on_paper = {"width": view.width * scale, "height": view.height * scale}
    return {"svg": svg, **size_on_paper, "is_part": list(view) != view_of(element), "texts": texts, "images": images}


def _runs_leftward(words: str) -> bool:
    directions = (one for one in map(unicodedata.bidirectional, words) if one in ("L", "R", "AL"))
    return next(directions, "L") != "L"
