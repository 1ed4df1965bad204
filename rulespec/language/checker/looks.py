"""Checks the section `look`."""

from __future__ import annotations

from collections.abc import Iterator

from rulespec.language.checker.context import Context
from rulespec.language.checker.kinds import number_range
from rulespec.language.document import Mapping, Scalar, expanded
from rulespec.language.model import Look
from rulespec.language.parser import parse_expression
from rulespec.language.report import Problem, did_you_mean


def check_looks(context: Context) -> Iterator[tuple[str, Look]]:
    known = [name for kind in context.kinds for name in (kind.name, *kind.names)]
    known += [store.name for store in context.stores]
    known += [seat.words for seat in context.document.scalars("seats") if isinstance(seat, Scalar)]
    for entry in context.document.mapping("look"):
        with context.report.catching():
            if entry.key.words not in known and not context.report.errors:
                raise Problem("unknown-name", entry.key.at, did_you_mean(entry.key.words, known), name=entry.key.words)
            yield entry.key.words, _look(context, expanded(entry, "symbol"))


def _look(context: Context, keys: Mapping) -> Look:
    symbol, colour, shape, side = (
        code.words if (code := keys.scalar(key)) else "" for key in ("symbol", "colour", "shape", "side")
    )
    track = number_range(context, parse_expression(code)) if (code := keys.scalar("track")) else None
    return Look(symbol, colour, shape, (track[0], track[-1]) if track else None, side)
