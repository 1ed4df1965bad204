"""The entries of a rules file as text, for quoting."""

from __future__ import annotations

import textwrap

from rulespec.language.document import Item, Mapping, Scalar, Sequence


def one_line(item: Item) -> str:
    """A value as it would be typed on one line, without its outermost brackets."""
    if isinstance(item, Sequence):
        return ", ".join(map(one_line, item.items))
    if isinstance(item, Mapping):
        pairs = ", ".join(f"{entry.key.words}: {one_line(entry.value)}" for entry in item)
        return item.as_typed.words if item.as_typed else pairs
    return item.words if isinstance(item, Scalar) else ""


def statements(code: Scalar) -> str:
    return textwrap.dedent(" " * code.margin + code.text).strip()
