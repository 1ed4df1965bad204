"""Checks the sections `measures` and `targets`."""

from __future__ import annotations

import math
import re

from rulespec.language.checker.context import Context
from rulespec.language.checker.prose import about
from rulespec.language.checker.scope import Scope
from rulespec.language.document import Entry, expanded, scalar, with_plain_dashes
from rulespec.language.measures import FIGURES, Measure, Measures, Target
from rulespec.language.parser import parse_expression
from rulespec.language.report import AlreadyReported, Problem, did_you_mean
from rulespec_interpreter.graph.things import NUMBER, TRUTH

_NUMBER = r"(-?[0-9]{1,12}(?:\.[0-9]+)?) ?(%?)"
_RANGE = re.compile(rf"{_NUMBER} ?(?:\.\.|…|to|-) ?{_NUMBER}")
_BOUND = re.compile(rf"at (least|most) {_NUMBER}")


def check_measures(context: Context) -> Measures:
    found = Measures()
    written = context.document.mapping("measures")
    for entry in written:
        with context.report.catching():
            found.declared.append(_measure(context, entry))
    is_share = FIGURES | {measure.name: measure.value.type == TRUTH for measure in found.declared}
    for entry in context.document.mapping("targets"):
        with context.report.catching():
            name = entry.key.words
            if name not in is_share and name in written:
                raise AlreadyReported
            if name not in is_share:
                raise Problem("unknown-name", entry.key.at, did_you_mean(name, is_share, True), name=name)
            if name in ("lead changes", "comebacks", "final progress") and not context.document.get("progress"):
                raise Problem(
                    "misplaced", entry.key.at, what=f"A target for `{name}` needs `progress`, to say who is ahead."
                )
            found.targets.append(_target(entry, is_share[name]))
    return found


def _measure(context: Context, entry: Entry) -> Measure:
    keys = expanded(entry, "at_end")
    name = entry.key.words
    if name in FIGURES:
        raise Problem("misplaced", entry.key.at, what=f"`playtest` already measures `{name}`. Choose another name.")
    at_end, each_turn = keys.scalar("at_end"), keys.scalar("each_turn")
    code = at_end or each_turn
    if code is None or (at_end and each_turn):
        raise Problem("misplaced", entry.key.at, what="A measure has either `at_end` or `each_turn`.")
    value = context.expressions.value(parse_expression(code), Scope())
    if value.type != TRUTH:
        value = context.expressions.read(code, Scope(), NUMBER)
    return Measure(name, about(context, keys), value, each_turn is not None)


def _target(entry: Entry, is_share: bool) -> Target:
    code = scalar(entry.value)
    text = with_plain_dashes(code.words)
    if ends := _RANGE.fullmatch(text):
        low = float(ends[1])
        high = float(ends[3])
        percent = ends[2] or ends[4]
    elif bound := _BOUND.fullmatch(text):
        low, high = (float(bound[2]), math.inf) if bound[1] == "least" else (-math.inf, float(bound[2]))
        percent = bound[3]
    else:
        raise Problem("target", code.at, text=code.words)
    if low > high:
        raise Problem("target", code.at, "Write the lower end first.", text=code.words)
    if is_share != bool(percent):
        cure = "This is a share, so write it with `%`." if is_share else "This is not a share, so leave out the `%`."
        raise Problem("target", code.at, cure, text=code.words)
    scale = 100 if is_share else 1
    return Target(entry.key.words, code.words, low / scale, high / scale)
