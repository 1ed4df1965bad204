"""Pieces and heaps as styled text."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from rich.text import Text

from rulespec.table.scene import Heap, Piece

# Black and white are left as they are: one of them would be the colour of the background.
_STYLES = {
    "red": "red",
    "orange": "dark_orange",
    "yellow": "yellow",
    "green": "green",
    "cyan": "cyan",
    "blue": "dodger_blue1",
    "purple": "medium_purple",
    "pink": "hot_pink",
    "brown": "orange4",
    "grey": "grey50",
}
_LONGEST_SIGN = 3  # such as `10♥` and `7`, which need no commas between them
_MOST_NAMED = 15
_MOST_NAMED_WITH_FACES = 30  # enough for a supply
_NAMED_ON_TOP = 3  # of a pile that has more


def without_controls(text: Text) -> Text:
    """Words from a file must not steer the terminal."""
    text.plain = "".join(" " if (c < " " and c != "\n") or "\x7f" <= c <= "\x9f" else c for c in text.plain)
    return text


def styled(piece: Piece, words: str = "") -> Text:
    return Text.assemble((words or piece.name, _STYLES.get(piece.colour, "")))


def listing(pieces: Iterable[Piece]) -> Text:
    counts = Counter(pieces)
    are_signs = all(
        count == 1 and len(piece.name) <= _LONGEST_SIGN and not piece.name.isalpha() for piece, count in counts.items()
    )
    joint = " " if are_signs else ", "
    return Text(joint).join(styled(piece) + (f" ×{count}" if count > 1 else "") for piece, count in counts.items())


def contents(heap: Heap, in_full: bool = False) -> Text:
    parts = []
    pieces = heap.pieces
    if heap.shape == "pile" and len(pieces) > 1:
        shown = pieces[::-1] if in_full or len(pieces) <= _MOST_NAMED else pieces[::-1][:_NAMED_ON_TOP]
        rest = f" and {len(pieces) - len(shown)} more" if len(shown) < len(pieces) else ""
        parts.append(Text(", ").join(map(styled, shown)) + rest + Text.assemble((" (top first)", "dim")))
    elif heap.shape == "row" and pieces:
        parts.append(Text(", ").join(Text.assemble((f"{n}:", "dim"), styled(one)) for n, one in enumerate(pieces, 1)))
    elif len(set(pieces)) > (_MOST_NAMED_WITH_FACES if pieces and pieces[0].card else _MOST_NAMED) and not in_full:
        parts.append(Text(f"{len(pieces)} face up"))
    elif pieces:
        parts.append(listing(pieces))
    if heap.face_down:
        parts.append(Text("face down" if heap.shape == "slot" else f"{heap.face_down} face down"))
    for part in heap.parts:
        parts.append(
            Text.assemble(
                (part.title.replace(" ", "\N{NO-BREAK SPACE}") + "=", "dim"),
                "-" if part.is_empty else contents(part, in_full),
            )
        )
    if heap.value:
        parts.append(Text(heap.value))
    return Text(", ").join(parts) if parts else Text("none" if heap.shape == "value" else "empty")


def entry(heap: Heap, in_full: bool = False) -> Text:
    return Text.assemble((f"{heap.title}: ", "dim"), contents(heap, in_full))
