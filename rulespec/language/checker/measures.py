"""Checks the sections `measures` and `targets`."""

from __future__ import annotations

import math
import re
from dataclasses import replace

from rulespec.language.checker.coercion import coerce
from rulespec.language.checker.context import Context
from rulespec.language.checker.prose import about
from rulespec.language.checker.scope import Scope
from rulespec.language.document import Entry, expanded, scalar, with_plain_dashes
from rulespec.language.index import Category
from rulespec.language.measures import FIGURES, WINNER, Measure, Measures, Target
from rulespec.language.parser import parse_expression
from rulespec.language.report import AlreadyReported, Problem, did_you_mean
from rulespec_interpreter.graph.expressions import Local, const, use
from rulespec_interpreter.graph.things import NUMBER, TRUTH, thing

_NUMBER = r"(-?[0-9]{1,12}(?:\.[0-9]+)?) ?(%?)"
_RANGE = re.compile(rf"{_NUMBER} ?(?:\.\.|…|to|-) ?{_NUMBER}")
_BOUND = re.compile(rf"at (least|most) {_NUMBER}")


def check_measures(context: Context) -> Measures:
    found = Measures()
    written = context.document.mapping("measures")
    rows: dict[str, list[Measure]] = {}
    for entry in written:
        with context.report.catching():
            rows[entry.key.words] = _measures(context, entry)
            found.declared.extend(rows[entry.key.words])
    is_share = FIGURES | {measure.name: measure.value.type == TRUTH for measure in found.declared}
    is_share |= {name: is_share[row[0].name] for name, row in rows.items()}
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
            target = _target(entry, is_share[name])
            names = [measure.name for measure in rows[name]] if name in rows else [name]
            found.targets.extend(replace(target, name=one) for one in names)
    return found


def _measures(context: Context, entry: Entry) -> list[Measure]:
    """One such as `card.bought` stands for a measure for each card."""
    keys = expanded(entry, "at_end")
    name = entry.key.words
    if name in FIGURES:
        raise Problem("misplaced", entry.key.at, what=f"`playtest` already measures `{name}`. Choose another name.")
    at_end, each_turn = keys.scalar("at_end"), keys.scalar("each_turn")
    code = at_end or each_turn
    if code is None or (at_end and each_turn):
        raise Problem("misplaced", entry.key.at, what="A measure has either `at_end` or `each_turn`.")
    phrase = parse_expression(code)
    symbols = {part.at: context.index.local_at(part.at) for part in phrase.walk()}
    subjects = {symbol.name: at for at, symbol in symbols.items() if symbol and symbol.category is Category.SUBJECT}
    if each_turn and WINNER in subjects:
        raise Problem("misplaced", subjects[WINNER], what="The `winner` is known only `at_end`.")
    winner = Local(WINNER, thing(context.players)) if WINNER in subjects else None
    given = {WINNER: use(winner)} if winner else {}
    words = about(context, keys)

    def measure(title: str, scope: Scope, group: str | None = None) -> Measure:
        value = context.expressions.value(phrase, scope)
        if value.type != TRUTH:
            value = coerce(value, NUMBER, phrase.at)
        return Measure(title, words, value, each_turn is not None, winner, group)

    owner, _, title = name.partition(".")
    kind = context.names.kinds.get(owner)
    if kind is None or kind.name not in subjects:
        return [measure(name, Scope(given))]
    # As where code names a card, each stands for any of its copies.
    firsts = {label: kind.names.index(label) for label in kind.names}
    group = title.strip()
    return [
        measure(f"{group}: {label}", Scope(given | {kind.name: const(first, thing(kind), phrase.at)}), group)
        for label, first in firsts.items()
    ]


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
        hint = "This is a share, so write it with `%`." if is_share else "This is not a share, so leave out the `%`."
        raise Problem("target", code.at, hint, text=code.words)
    scale = 100 if is_share else 1
    return Target(entry.key.words, code.words, low / scale, high / scale)
