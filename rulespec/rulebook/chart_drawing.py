"""Draws a chart as SVG: one column of steps, with onward lines on the right and lines that loop back on the left.

A column fits a printed page, and no line can cross a step. All the lines into one step share a lane.
"""

from __future__ import annotations

import textwrap
from collections import defaultdict
from dataclasses import dataclass
from html import escape
from itertools import count

from rulespec.rulebook.chart import ChartNode

_WIDTH = 400
_LINE = 15
_ROW = 19
_GAP = 16
_LANE = 14
_MARGIN = 4
_LETTERS = 56  # that fit across a step
_FILLS = {"decision": "#e3edf9", "chance": "#fdf1d6", "end": "#dff0dc"}
_TAGS = {"decision": "decision", "chance": "chance"}
_INK, _FAINT = "#26303b", "#5b6673"


@dataclass
class _Box:
    """`rows` has the height at which the lines of each way leave."""

    step: ChartNode
    top: int
    details: list[str]
    rows: list[int]
    bottom: int

    @property
    def entrance(self) -> int:
        return self.top + 9

    @property
    def lists_ways(self) -> bool:
        return any(way.label for way in self.step.ways)


def as_svg(steps: list[ChartNode]) -> str:
    boxes = _stack(steps)
    onward = defaultdict[int, list[int]](list)
    back = defaultdict[int, list[int]](list)
    shapes = []
    for origin, box in enumerate(boxes):
        shapes.append(_box(origin, box))
        for way, row in zip(box.step.ways, box.rows, strict=True):
            for target in way.to:
                if target == origin + 1 and all(target in other.to for other in box.step.ways):
                    shapes.append(_line(f"M{_WIDTH // 2} {box.bottom}V{boxes[target].top}", arrow=True))
                else:
                    (onward if target > origin else back)[target].append(row)
    right, left = _lanes(onward, boxes, _WIDTH, 1, shapes), _lanes(back, boxes, 0, -1, shapes)
    width, height = left + _WIDTH + right + 2 * _MARGIN, boxes[-1].bottom + _MARGIN
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{-left - _MARGIN} 0 {width} {height}" width="{width}" '
        f'height="{height}" role="img" aria-label="The course of play" font-family="sans-serif" font-size="12">\n'
        '<marker id="arrow" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="7" markerHeight="7" orient="auto">'
        f'<path d="M0 0L8 4L0 8z" fill="{_INK}"/></marker>\n' + "\n".join(dict.fromkeys(shapes)) + "\n</svg>\n"
    )


def _stack(steps: list[ChartNode]) -> list[_Box]:
    boxes = []
    top = _MARGIN
    for step in steps:
        details = textwrap.wrap(step.detail, _LETTERS, max_lines=2, placeholder=" …")
        box = _Box(step, top, details, [], top + 26 + _LINE * len(details))
        if box.lists_ways:
            box.rows = [box.bottom + _ROW * position + _ROW // 2 for position in range(len(step.ways))]
            box.bottom += _ROW * len(step.ways) + 2
        else:
            box.rows = [box.bottom - 6] * len(step.ways)
        boxes.append(box)
        top = box.bottom + _GAP
    return boxes


def _box(position: int, box: _Box) -> str:
    step = box.step
    parts = [
        f'<rect y="{box.top}" width="{_WIDTH}" height="{box.bottom - box.top}" stroke="{_INK}" '
        f'rx="{3 if step.sort == "decision" else 9}" fill="{_FILLS.get(step.sort, "#f1f2f4")}"/>',
        _text(10, box.top + 17, _cut(f"{position + 1}. {step.title}", 36), 'font-weight="bold"'),
        *(_text(10, box.top + 17 + _LINE * row, words) for row, words in enumerate(box.details, 1)),
    ]

    def aside(y: int, words: str) -> None:
        parts.append(_text(_WIDTH - 10, y, words, 'text-anchor="end" font-size="11"', _FAINT))

    def onward(to: tuple[int, ...]) -> str:
        return _cut("to " + ", ".join(str(target + 1) for target in to), 28) if to else ""

    notes = [_TAGS.get(step.sort, ""), onward(step.ways[0].to) if step.ways and not box.lists_ways else ""]
    aside(box.top + 17, ", then ".join(filter(None, notes)))
    for way, row in zip(step.ways, box.rows, strict=True) if box.lists_ways else ():
        parts.append(f'<path d="M0 {row - _ROW // 2}H{_WIDTH}" stroke="{_FAINT}" stroke-width="0.3"/>')
        parts.append(_text(22, row + 4, _cut(way.label, 34)))
        aside(row + 4, onward(way.to))
    return "".join(parts)


def _lanes(rows_into: dict[int, list[int]], boxes: list[_Box], edge: int, side: int, shapes: list[str]) -> int:
    """Adds the lines on one side, the shortest innermost. Gives the width that they take."""
    spans = {to: (min(*rows, boxes[to].entrance), max(*rows, boxes[to].entrance)) for to, rows in rows_into.items()}
    taken: dict[int, list[tuple[int, int]]] = defaultdict(list)
    for target, (top, bottom) in sorted(spans.items(), key=lambda pair: pair[1][1] - pair[1][0]):
        lane = next(one for one in count(1) if all(end < top or bottom < start for start, end in taken[one]))
        taken[lane].append((top, bottom))
        x = edge + side * (_LANE * lane + 6)
        shapes.append(_line(f"M{x} {top if side > 0 else bottom}V{boxes[target].entrance}H{edge}", arrow=True))
        for row in rows_into[target]:
            shapes.append(_line(f"M{edge} {row}H{x}") + f'<circle cx="{x}" cy="{row}" r="2.5" fill="{_INK}"/>')
    return _LANE * len(taken) + 6


def _line(path: str, arrow: bool = False) -> str:
    ending = ' marker-end="url(#arrow)"' if arrow else ""
    return f'<path d="{path}" fill="none" stroke="{_INK}"{ending}/>'


def _text(x: int, y: int, words: str, style: str = "", colour: str = _INK) -> str:
    return f'<text x="{x}" y="{y}" fill="{colour}" {style}>{escape(words)}</text>' if words else ""


def _cut(words: str, letters: int) -> str:
    return words if len(words) <= letters else words[: letters - 1] + "…"
