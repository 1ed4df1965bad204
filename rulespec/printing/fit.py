"""Notices a face whose words do not fit, or are too small to read."""

from __future__ import annotations

from rulespec.cards.drawing import WIDTH, Element, view_of
from rulespec.cards.lettering import ELLIPSIS
from rulespec.printing.press import leaves
from rulespec.printing.stacks import Design, Stack

_SMALLEST_POINTS = 4.5
_POINTS_PER_MILLIMETRE = 72 / 25.4


def misfit(stack: Stack, design: Design, drawing: Element) -> str:
    """A warning, or nothing."""
    texts = [(str(leaf.children[0]), leaf.attributes, down) for leaf, down in leaves(drawing) if leaf.tag == "text"]
    face = design.face
    details = (*face.corner, *face.subtitle, *face.text, *face.footer) if face else ()
    typed = " ".join(" ".join([design.name, *(detail.words for detail in details)]).split())
    _, top, _, height = view_of(drawing)
    is_cut = any(words.endswith(ELLIPSIS) and words not in typed for words, _, _ in texts)
    runs_over = any(not 0 < float(keys["y"]) + down < height + 2 * top for _, keys, down in texts)
    if is_cut or runs_over:
        return f"The words of “{design.name}” do not fit, and some are cut off. Shorten them."
    smallest = min((float(keys["font-size"]) for _, keys, _ in texts), default=WIDTH)
    points = smallest * stack.size.width / WIDTH * _POINTS_PER_MILLIMETRE
    if points < _SMALLEST_POINTS:
        return f"The words of “{design.name}” shrink to {points:.1f} points, which is hard to read. Shorten them."
    return ""
