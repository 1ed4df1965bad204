"""Makes the files for virtual tables: a picture of each card, sheets of them, and a Tabletop Simulator object."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Sized
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any

from rulespec.cards.drawing import WIDTH, Element, view_of
from rulespec.cards.tile_drawing import CELL
from rulespec.interface.game import Game
from rulespec.printing.fronts import fronts, inked
from rulespec.printing.imposition import Page, Placed, Rectangle
from rulespec.printing.kit import board_name, printed_boards
from rulespec.printing.options import CARD_SIZES, PrintOptions, Size
from rulespec.printing.press import Press
from rulespec.printing.stacks import Design, Stack, component_stacks, marker_stacks
from rulespec.printing.tiles import cell_size
from rulespec.rulebook.board_drawing import draw_board

_MOST_COLUMNS, _MOST_ROWS, _FEWEST = 10, 7, 2
_LONGEST_SIDE = 4096  # pixels
_IDS_PER_SHEET = 100
_PRINT_RESOLUTION = 300
_INCH = 25.4
_BOARD_CELL = 25  # millimetres
_TILE_SPAN = 2  # a tile's shorter side at scale 1, in the table's units
_CARD_SPAN = 3  # and a card's height
_DECK_SPACING = 4
_LONGEST_FILE_NAME = 40


def tabletop_files(game: Game, options: PrintOptions, press: Press, folder: Path) -> dict[str, bytes]:
    """By their paths within the folder. The saved object comes last, as it names the others."""
    export = _Export(press, options, folder.resolve())
    for stack in (*component_stacks(game, options.card), *marker_stacks(game)):
        export.add_stack(stack)
    boards = printed_boards(game)
    for board in boards:
        export.add_board(
            board_name(board, boards),
            inked(draw_board(board, with_pieces=False), options),
            cell_size(game.rules) or _BOARD_CELL,
        )
    saved = {"SaveName": game.name, "GameMode": "", "Note": "", "ObjectStates": export.objects}
    notes = {"screentop/grids.txt": "\n".join(export.grids).encode(errors="replace")} if export.grids else {}
    return export.files | notes | {f"{_file_name(game.name)}.tabletop.json": json.dumps(saved, indent=1).encode()}


def _file_name(name: str) -> str:
    return "-".join(re.findall(r"\w+", name.lower()))[:_LONGEST_FILE_NAME] or "unnamed"


@dataclass
class _Export:
    press: Press
    options: PrintOptions
    folder: Path
    files: dict[str, bytes] = field(default_factory=dict)
    objects: list[dict[str, Any]] = field(default_factory=list)
    grids: list[str] = field(default_factory=list)
    sheets: int = 0

    def add_stack(self, stack: Stack) -> None:
        name = f"{len(self.objects) + 1}-{_file_name(stack.name)}"
        self._add_pictures(stack, name)
        (back,) = self.press.pictures(
            [_alone(inked(stack.back(), self.options), stack)], _PRINT_RESOLUTION, is_rgb=True
        )
        self.files[f"screentop/{name}-back.png"] = back
        back_address = self._for_the_simulator(f"{name}-back", back)
        drawn = fronts(stack, self.press, self.options, 0)
        per_sheet = _MOST_COLUMNS * _MOST_ROWS
        sheets = [list(drawn)[start : start + per_sheet] for start in range(0, len(drawn), per_sheet)]
        columns, rows = _grid(sheets[0])
        longest = max(columns * stack.size.width, rows * stack.size.height)
        resolution = min(_PRINT_RESOLUTION, _LONGEST_SIDE * _INCH / longest)
        # Whole pixels, so that every card is sliced at its edge.
        slot = Size(*(int(side * resolution / _INCH) * _INCH / resolution for side in stack.size))
        pages = [_side_by_side([drawn[design] for design in sheet], slot) for sheet in sheets]
        cards = []
        for number, picture in enumerate(self.press.pictures(pages, resolution, is_rgb=True)):
            cards += self._add_sheet(stack, f"{name}-{number + 1}", sheets[number], picture, back_address)
        self.objects.append(_deck(stack, cards, len(self.objects)))

    def _add_pictures(self, stack: Stack, name: str) -> None:
        drawn = fronts(stack, self.press, self.options, self.options.bleed)
        drawings = [*drawn.values(), inked(stack.back(self.options.bleed), self.options)]
        names = [*(f"{number:03}-{_file_name(design.name)}" for number, design in enumerate(drawn, 1)), "back"]
        pictures = self.press.pictures([_alone(drawing, stack) for drawing in drawings], _PRINT_RESOLUTION)
        self.files |= {f"cards/{name}/{one}.png": picture for one, picture in zip(names, pictures, strict=True)}

    def add_board(self, name: str, drawing: Element, cell: float) -> None:
        view = Rectangle(*view_of(drawing))
        size = Size(view.width * cell / CELL, view.height * cell / CELL)
        resolution = min(_PRINT_RESOLUTION, (_LONGEST_SIDE - 1) * _INCH / max(size))
        page = Page([Placed(drawing, Rectangle(0, 0, *size), view)])
        (picture,) = self.press.pictures([(page, size)], resolution, is_rgb=True)
        stem = f"{len(self.objects) + 1}-{_file_name(name)}"
        self.files[f"screentop/{stem}.png"] = picture
        tile = {"Type": 0, "Thickness": 0.1, "Stackable": False, "Stretch": True}
        image = {"ImageURL": self._for_the_simulator(stem, picture), "ImageSecondaryURL": "", "CustomTile": tile}
        scale = _scale(min(size)) * _CARD_SPAN / _TILE_SPAN
        place = _transform(len(self.objects), scale) | {"posZ": scale + _DECK_SPACING, "rotZ": 0}
        self.objects.append({"Name": "Custom_Tile", "Nickname": name, "Transform": place, "CustomImage": image})

    def _add_sheet(
        self, stack: Stack, name: str, designs: list[Design], picture: bytes, back: str
    ) -> list[dict[str, Any]]:
        """One grid serves both tables. It gives the simulator's card for each copy."""
        columns, rows = _grid(designs)
        grid = f"{name}-{columns}x{rows}.png"
        self.files[f"screentop/{grid}"] = picture
        listing = (f"  {slot}. {design.name} × {stack.copies[design]}" for slot, design in enumerate(designs, 1))
        self.grids += [f"{grid}: {columns} columns and {rows} rows", *listing, ""]
        self.sheets += 1
        addresses = {"FaceURL": self._for_the_simulator(name, picture), "BackURL": back}
        shape = {"NumWidth": columns, "NumHeight": rows, "BackIsHidden": True, "UniqueBack": False, "Type": 0}
        return [
            {
                "Name": "Card",
                "Nickname": design.name,
                "Description": design.face.summary if design.face else "",
                "Transform": _transform(len(self.objects), _scale(stack.size.height)),
                "CardID": self.sheets * _IDS_PER_SHEET + slot,
                "CustomDeck": {str(self.sheets): addresses | shape},
                "Hands": True,
                "HideWhenFaceDown": True,
            }
            for slot, design in enumerate(designs)
            for _ in range(stack.copies[design])
        ]

    def _for_the_simulator(self, name: str, picture: bytes) -> str:
        """Its address. The simulator keeps a picture by its address for ever, so a changed one needs a new name."""
        path = f"simulator/{name}-{sha256(picture).hexdigest()[:8]}.png"
        self.files[path] = picture
        return (self.folder / path).as_uri()


def _grid(cards: Sized) -> tuple[int, int]:
    """The columns and rows of their sheet."""
    columns = min(max(len(cards), _FEWEST), _MOST_COLUMNS)
    return columns, max(math.ceil(len(cards) / columns), _FEWEST)


def _alone(drawing: Element, stack: Stack) -> tuple[Page, Size]:
    view = Rectangle(*view_of(drawing))
    size = Size(*(side * stack.size.width / WIDTH for side in (view.width, view.height)))
    return Page([Placed(drawing, Rectangle(0, 0, *size), view)]), size


def _side_by_side(drawings: list[Element], slot: Size) -> tuple[Page, Size]:
    columns, rows = _grid(drawings)
    page = Page()
    for position, drawing in enumerate(drawings):
        row, column = divmod(position, columns)
        frame = Rectangle(column * slot.width, row * slot.height, *slot)
        page.placed.append(Placed(drawing, frame, Rectangle(*view_of(drawing))))
    return page, Size(columns * slot.width, rows * slot.height)


def _deck(stack: Stack, cards: list[dict[str, Any]], position: int) -> dict[str, Any]:
    if len(cards) == 1:  # a deck has two cards at least
        return cards[0]
    return {
        "Name": "DeckCustom",
        "Nickname": stack.name,
        "Transform": _transform(position, _scale(stack.size.height)),
        "DeckIDs": [card["CardID"] for card in cards],
        "CustomDeck": {key: sheet for card in cards for key, sheet in card["CustomDeck"].items()},
        "ContainedObjects": cards,
        "HideWhenFaceDown": True,
    }


def _scale(height: float) -> float:
    return round(height / CARD_SIZES["poker"].height, 3)


def _transform(position: int, scale: float) -> dict[str, float]:
    """Face down, in a row."""
    place = {"posX": position * _DECK_SPACING, "posY": 1, "posZ": 0}
    return {**place, "rotX": 0, "rotY": 180, "rotZ": 180, "scaleX": scale, "scaleY": 1, "scaleZ": scale}
