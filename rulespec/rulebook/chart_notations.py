"""Writes a chart for other programs to draw: Mermaid and Graphviz."""

from __future__ import annotations

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator

from rulespec.rulebook.chart import ChartNode

_MERMAID_BRACKETS = {"decision": ("[", "]"), "chance": ("{{", "}}"), "test": ("{", "}"), "end": ("[[", "]]")}
_DOT_SHAPES = {"decision": "box", "chance": "hexagon", "test": "diamond", "end": "box, peripheries=2"}


def as_mermaid(steps: list[ChartNode]) -> str:
    def quoted(lines: list[str]) -> str:
        return '"' + "<br>".join(re.sub(r"[^\w ,.?()+-]", lambda sign: f"#{ord(sign[0])};", one) for one in lines) + '"'

    lines = ["flowchart TD"]
    for position, step in enumerate(steps):
        opening, closing = _MERMAID_BRACKETS.get(step.sort, ("([", "])"))
        lines.append(f"  s{position}{opening}{quoted(_caption(step))}{closing}")
    for origin, target, labels in _arrows(steps):
        lines.append(f"  s{origin} -->{f'|{quoted(labels)}|' if labels else ''} s{target}")
    return "\n".join(lines) + "\n"


def as_dot(steps: list[ChartNode]) -> str:
    def quoted(lines: list[str]) -> str:
        return '"' + "\\n".join(re.sub(r'[\\"]', r"\\\g<0>", one).replace("&", "&amp;") for one in lines) + '"'

    lines = ["digraph game {", '  node [fontname="sans-serif"];', '  edge [fontname="sans-serif", fontsize=11];']
    for position, step in enumerate(steps):
        lines.append(f"  s{position} [shape={_DOT_SHAPES.get(step.sort, 'oval')}, label={quoted(_caption(step))}];")
    for origin, target, labels in _arrows(steps):
        lines.append(f"  s{origin} -> s{target}{f' [label={quoted(labels)}]' if labels else ''};")
    return "\n".join([*lines, "}"]) + "\n"


def _caption(step: ChartNode) -> list[str]:
    return [step.title, *textwrap.wrap(step.detail, 32, max_lines=3, placeholder=" …")]


def _arrows(steps: list[ChartNode]) -> Iterator[tuple[int, int, list[str]]]:
    """One arrow for each pair of steps, with the names of all the ways between them."""
    for origin, step in enumerate(steps):
        labels = defaultdict[int, list[str]](list)
        for way in step.ways:
            for target in way.to:
                labels[target] += [way.label] if way.label else []
        yield from ((origin, target, names) for target, names in labels.items())
