"""The choices that shape a printed kit. All lengths are in millimetres."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple


class Size(NamedTuple):
    width: float
    height: float


PAPERS = {"a4": Size(210, 297), "letter": Size(215.9, 279.4)}
CARD_SIZES = {
    "poker": Size(63, 88),
    "bridge": Size(57, 89),
    "euro": Size(59, 92),
    "mini": Size(41, 63),
    "mini-euro": Size(44, 68),
    "tarot": Size(70, 120),
    "square": Size(70, 70),
}
USUAL_BLEED = 3.175  # an eighth of an inch
MARGIN = 6.0  # that printers cannot reach


@dataclass(frozen=True)
class PrintOptions:
    paper: Size = PAPERS["a4"]
    card: Size = CARD_SIZES["poker"]
    bleed: float = 0
    has_cut_lines: bool = True
    has_backs: bool = False
    back_shift: tuple[float, float] = (0, 0)  # to the right and down, for a printer whose two sides do not meet
    is_low_ink: bool = False
