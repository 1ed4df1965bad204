"""Checks a value that may be written as a table, with a row for each case."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rulespec.language.checker.coercion import coerce, common_type, is_open, settled
from rulespec.language.checker.comparisons import matches
from rulespec.language.checker.context import Context
from rulespec.language.checker.names import Definition
from rulespec.language.checker.scope import Scope
from rulespec.language.document import Item, Mapping, Scalar, is_code, scalar
from rulespec.language.fragments import row_keys, table_in
from rulespec.language.parser import parse_expression
from rulespec.language.report import AlreadyReported, Problem
from rulespec.language.tokens import is_name
from rulespec_interpreter.graph.expressions import Expr, Formula, Op, choose, const, test
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import Form, Type, thing

_LONGEST_CHAIN = 16  # rows that are tested one after another


def code_or_table(context: Context, item: Item, scope: Scope, subject: Expr | None, name: str) -> Expr:
    expressions = context.expressions
    if is_code(item) or not isinstance(item, Mapping):
        return expressions.check(parse_expression(scalar(item)), scope)
    if subject is None:
        raise Problem("table-subject", item.at, name=name)
    rows: list[tuple[Expr | None, Expr, Span]] = []
    subject = settled(subject)
    errors = context.report.errors
    for entry in item:
        with context.report.catching():
            code = scalar(entry.value)
            hint = next((value.type for _, value, _ in rows if not is_open(value.type)), None)
            if subject.type.kind and subject.type.kind.board and not hint:
                hint = subject.type if any(scalar(e.value).words in scope.given for e in item) else None
            value = expressions.value(parse_expression(code), scope, hint)
            for key in _keys(entry.key, subject.type):
                case = None if key.words == "otherwise" else _case(context, key, scope, subject.type)
                rows.append((case and matches(subject, case, key.at), value, code.at))
    if context.report.errors > errors:
        raise AlreadyReported
    type = rows[0][1].type
    for _, value, _ in rows:
        type = common_type(type, value.type)
    sought = subject.type.kind if subject.type.form is Form.THING else None
    default = Expr(Op.FAIL, type, *[subject] * bool(sought), data=FaultSite(Trouble.NO_ENTRY, item.at, name, sought))
    cases = []
    for wanted, value, at in rows:
        if wanted is None:
            default = coerce(value, type, at)
        else:
            cases.append((wanted, coerce(value, type, at)))
    return first_that_holds(cases, default)


def fixed_tables(definitions: Iterable[Definition]) -> Iterator[tuple[str, Formula]]:
    for one in definitions:
        if one.formula and table_in(one.entry) and not one.formula.body.reads_state:
            yield one.entry.name.rpartition(".")[2], Formula(one.formula.subject, settled(one.formula.body))


def _keys(key: Scalar, type: Type) -> list[Scalar]:
    """Commas part several keys, unless they are in the name of a value, such as `Ada, the Bold`."""
    pieces = row_keys(key)
    names = type.kind.names if type.kind else ()
    most_commas = max((name.count(",") for name in names), default=0) if pieces[1:] else 0
    keys = []
    first = 0
    while first < len(pieces):
        furthest = min(first + most_commas, len(pieces) - 1)
        runs = ((last, _through(key, pieces, first, last)) for last in range(furthest, first, -1))
        last, run = next((one for one in runs if one[1].words in names), (first, pieces[first]))
        keys.append(run)
        first = last + 1
    return keys


def _through(key: Scalar, pieces: list[Scalar], first: int, last: int) -> Scalar:
    start = sum(len(piece.text) + 1 for piece in pieces[:first])
    return key.part(start, start + len(",".join(piece.text for piece in pieces[first : last + 1])))


def _case(context: Context, key: Scalar, scope: Scope, type: Type) -> Expr:
    """A value with spaces or signs needs no quotes here, where YAML would take them off anyway."""
    if type.kind and not is_name(key.words) and key.words in type.kind.names:
        return const(type.kind.names.index(key.words), thing(type.kind), key.at)
    return context.expressions.value(parse_expression(key), scope, type)


def first_that_holds(cases: list[tuple[Expr, Expr]], default: Expr) -> Expr:
    """Halves long tables, so that they do not nest deeply."""
    if len(cases) > _LONGEST_CHAIN:
        first, second = cases[: len(cases) // 2], cases[len(cases) // 2 :]
        return choose(
            _any_of([holds for holds, _ in first]),
            first_that_holds(first[:-1], first[-1][1]),
            first_that_holds(second, default),
        )
    for holds, value in reversed(cases):
        default = choose(holds, value, default)
    return default


def _any_of(conditions: list[Expr]) -> Expr:
    half = len(conditions) // 2
    return test(Op.OR, _any_of(conditions[:half]), _any_of(conditions[half:])) if half else conditions[0]
