"""Checks the section `look`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rulespec.language.checker.context import Context
from rulespec.language.checker.kinds import number_range
from rulespec.language.document import Mapping, Scalar, expanded
from rulespec.language.model import Look
from rulespec.language.parser import parse_expression
from rulespec.language.report import Problem, did_you_mean
from rulespec_interpreter.graph.limits import TooLarge
from rulespec_interpreter.graph.things import Kind

WIDEST_LAYOUT = 100


def check_looks(context: Context) -> Iterator[tuple[str, Look]]:
    known = [name for kind in context.kinds for name in (kind.name, *kind.names)]
    known += [store.name for store in context.stores]
    known += [seat.words for seat in context.document.scalars("seats") if isinstance(seat, Scalar)]
    for entry in context.document.mapping("look"):
        with context.report.catching():
            is_inherited = entry.key.at.file != context.document.at.file
            if entry.key.words not in known and is_inherited:
                continue  # house rules may do away with the thing
            if entry.key.words not in known and not context.report.errors:
                raise Problem("unknown-name", entry.key.at, did_you_mean(entry.key.words, known), name=entry.key.words)
            yield entry.key.words, _look(context, entry.key.words, expanded(entry, "symbol"))


def _look(context: Context, name: str, keys: Mapping) -> Look:
    symbol, colour, shape, side = (
        code.words if (code := keys.scalar(key)) else "" for key in ("symbol", "colour", "shape", "side")
    )
    track = number_range(context, parse_expression(code)) if (code := keys.scalar("track")) else None
    picture = None if name in context.names.broken else keys.scalar("layout")
    layout = _layout(context.names.kinds.get(name), picture) if picture else ()
    return Look(symbol, colour, shape, (track[0], track[-1]) if track else None, side, layout)


def _layout(kind: Kind | None, picture: Scalar) -> tuple[tuple[int, int], ...]:
    """Each line of the picture is a row of the table, and each word a cell or, as a dot, a gap."""
    if kind is None or kind.board is None or kind.board.shape not in ("track", "graph"):
        raise Problem("misplaced", picture.at, what="`layout` is for a `track`, a `ring` or a `graph`, by its name.")
    spots: dict[str, tuple[int, int]] = {}
    for y, line in enumerate(re.finditer(r"\S.*", picture.text)):
        for x, word in enumerate(re.finditer(r'["“]([^"“”]+)["”]|\S+', line[0])):
            name = word[1] or word[0]
            at = picture.span(line.start() + word.start(), line.start() + word.end())
            if max(x, y) >= WIDEST_LAYOUT:
                raise TooLarge("rows or columns in a layout", WIDEST_LAYOUT, at)
            if name in spots:
                raise Problem("layout", at, name=name, what="twice")
            if name in kind.names:
                spots[name] = x, y
            elif name != ".":
                raise Problem("unknown-name", at, did_you_mean(name, kind.names), name=name)
    if missing := [name for name in kind.names if name not in spots]:
        raise Problem("layout", picture.span(0, len(picture.text.partition("\n")[0])), name=missing[0], what="nowhere")
    return tuple(spots[name] for name in kind.names)
