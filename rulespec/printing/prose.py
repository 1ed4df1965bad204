"""Turns the rulebook's Markdown and figures into the tree that `kit.typ` sets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from markdown_it.tree import SyntaxTreeNode

from rulespec.cards.drawing import view_of
from rulespec.printing.imposition import Rectangle
from rulespec.printing.ink import with_low_ink
from rulespec.printing.options import PrintOptions
from rulespec.printing.press import Press, TypstNode
from rulespec.rulebook.figures import Figure
from rulespec.rulebook.pages import markdown_reader

_MILLIMETRES_PER_PIXEL = 25.4 / 96
_WIDEST_FIGURE, _HIGHEST_FIGURE = 170, 150


def flowing(blocks: Iterable[str | Figure | TypstNode], press: Press, options: PrintOptions) -> TypstNode:
    """Text that starts on a new page, and runs over as many as it needs."""
    reader = markdown_reader()
    children: list[TypstNode | str] = []
    for block in blocks:
        if isinstance(block, str):
            children.append(_node(SyntaxTreeNode(reader.parse(block))))
        else:
            children += _figure(block, press, options) if isinstance(block, Figure) else [block]
    return {"kind": "flow", "size": options.paper, "children": children, "is_two_sided": options.has_backs}


def form(rows: list[list[str]]) -> TypstNode:
    """A table with room to write in. The first row has the headings."""
    return {
        "kind": "table",
        "columns": len(rows[0]),
        "is_form": True,
        "children": [cell for row in rows for cell in row],
    }


def _figure(figure: Figure, press: Press, options: PrintOptions) -> Iterator[TypstNode]:
    view = Rectangle(*view_of(figure.drawing))
    across = min(figure.width * _MILLIMETRES_PER_PIXEL, _WIDEST_FIGURE, _HIGHEST_FIGURE * view.width / view.height)
    drawing = with_low_ink(figure.drawing) if options.is_low_ink else figure.drawing
    yield {"kind": "figure", "drawing": press.drawing(drawing, view, across)}
    yield {"kind": "paragraph", "children": [figure.caption]}


def _node(node: SyntaxTreeNode) -> TypstNode | str:
    match node.type:
        case "text":
            return node.content
        case "softbreak":
            return " "
        case "code_inline" | "fence":
            return {"kind": node.type, "text": node.content.rstrip("\n")}
        case "table":
            rows = [row for group in node.children for row in group.children]
            cells = [_node(cell) for row in rows for cell in row.children]
            return {"kind": "table", "columns": len(rows[0].children), "is_form": False, "children": cells}
    level = {"level": int(node.tag[1:])} if node.type == "heading" else {}
    is_bare = node.type == "paragraph" and node.hidden
    return {"kind": "" if is_bare else node.type, "children": list(map(_node, node.children)), **level}
