"""Checks the columns that hold code: each cell stands in for a rule or a definition, for the things of its row."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable

from rulespec.errors import UsageError
from rulespec.language import cells, tree
from rulespec.language.checker.coercion import coerce, common_type, settled
from rulespec.language.checker.context import Context
from rulespec.language.checker.names import CodeColumn, Rule
from rulespec.language.checker.scope import Scope
from rulespec.language.document import Entry, Mapping, Scalar, is_blank
from rulespec.language.parser import parse_expression
from rulespec.language.report import AlreadyReported
from rulespec.language.rows import GivenCell, Rows, SheetCell
from rulespec.language.templates import Template, independent_steps
from rulespec_interpreter.graph.expressions import Expr, Local, Op, choose, const, test
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import NUMBER, TRUTH, Kind, Type, set_of, things

# Up to so many different cells are each built, so that a fault in play points at its very row.
MOST_KEPT_APART = 64
_WORDS_FOR_A_ROW = 200  # with code in it, on top of what any game may have


def declare_code_columns(context: Context, rows: Rows, kind: Kind, sources: list[int]) -> None:
    """`sources` has the row of each thing."""
    context.most_phrases += _WORDS_FOR_A_ROW * sum(not rows.code.keys().isdisjoint(row.cells) for row in rows.rows)
    for column, entry in rows.code_entries.items():
        numbers: dict[Scalar, int] = {}
        cases = []
        for row in rows.rows:
            cell = row.cells.get(column)
            if cell is None or cells.is_nothing(cell.words):
                cases.append(0)
                continue
            cell = rows.code[column].get(cell.text, cell)
            cases.append(numbers.setdefault(cell, len(numbers) + 1))
            if isinstance(cell, SheetCell) and cell.where and not isinstance(cell, GivenCell):
                context.report.cells[cell.at] = f"{cell.where} ({rows.headings[column].words})"
        if numbers:
            context.names.code[entry] = CodeColumn(kind, column, list(numbers), tuple(cases[row] for row in sources))


def is_blank_rule(entry: Entry) -> bool:
    if isinstance(entry.value, Mapping):
        return all(one.name == "about" or is_blank(one.value) for one in entry.value)
    return is_blank(entry.value)


def with_own_code(context: Context, rule: Rule) -> Expr:
    """The things whose cell for a rule is filled."""
    column = context.names.code.get(rule.entry)
    return const(set_of(one for one, case in enumerate(column.cases if column else ()) if case), things(rule.owner))


def _looked_up(column: CodeColumn, scope: Scope, type: Type, values: tuple[int, ...], at: Span) -> Expr:
    return Expr(Op.LOOKUP, type, scope.given[column.kind.name], data=(column.name, values), at=at)


def _typed(cell: Scalar) -> Scalar:
    if isinstance(cell, GivenCell):
        raise UsageError(f"`{cell.where}` cannot be set to `{cell.words}` for one run. Change its code in a variant.")
    return cell


def own_statements(
    column: CodeColumn, usual: tree.Block, check: Callable[[Scalar, Scope], tree.Block], scope: Scope, at: Span
) -> tree.Block:
    """The lines of a row with no copies are checked, and then left out.

    Many cells are mostly the same few steps in different orders, so there each step is chosen by itself.
    """
    bodies = [usual, *(check(_typed(cell), scope) for cell in column.cells)]
    if len(set(column.cases)) <= MOST_KEPT_APART:
        return _dispatch(column, bodies, scope, at)
    steps = [independent_steps(body, _parameters(scope)) for body in bodies]
    block: tree.Block = []
    # Counting from the end keeps a call in last place there.
    for position in range(-max(map(len, steps)), 0):
        bodies = [own[position] if len(own) >= -position else [] for own in steps]
        block += _dispatch(*_with_similar_ones_merged(column, bodies, scope, at), scope, at)
    return block


def _parameters(scope: Scope) -> list[Local]:
    return [value.data for value in scope.given.values()]


def _dispatch(column: CodeColumn, bodies: list[tree.Block], scope: Scope, at: Span) -> tree.Block:
    """Finds a thing's lines by halving, so that a thousand cases take ten tests."""
    case = _looked_up(column, scope, NUMBER, column.cases, at)

    def among(cases: list[int]) -> tree.Block:
        half = len(cases) // 2
        if not half:
            return bodies[cases[0]]
        is_early = tree.Deferred([], test(Op.LESS, case, const(cases[half])))
        return [tree.If([tree.Arm(is_early, among(cases[:half])), tree.Arm(None, among(cases[half:]))])]

    return among(sorted(set(column.cases)))


def _with_similar_ones_merged(
    column: CodeColumn, bodies: list[tree.Block], scope: Scope, at: Span
) -> tuple[CodeColumn, list[tree.Block]]:
    """Of the cells that differ only in their numbers, the first stands for all, and looks those numbers up."""
    parameters = _parameters(scope)
    templates = {case: Template(bodies[case], parameters) for case in sorted(set(column.cases))}
    groups: dict[Hashable, list[int]] = defaultdict(list)
    for case, template in templates.items():
        groups[template.shape].append(case)

    def table(numbers: dict[int, int]) -> Expr | None:
        lowest = min(numbers.values())
        if lowest == max(numbers.values()):
            return None
        return _looked_up(column, scope, NUMBER, tuple(numbers.get(case, lowest) for case in column.cases), at)

    merged = []
    for group in groups.values():
        first = templates[group[0]]
        numbers = (
            {case: templates[case].numbers[position] for case in group} for position in range(len(first.numbers))
        )
        merged.append(first.filled(map(table, numbers)))
    renumbered = {case: number for number, group in enumerate(groups.values()) for case in group}
    return column._replace(cases=tuple(renumbered[case] for case in column.cases)), merged


def own_value(context: Context, column: CodeColumn, usual: Expr, scope: Scope, at: Span) -> Expr:
    """Plain values make one table, and only the formulas are tested for."""
    values = [settled(usual)]
    errors = context.report.errors
    for cell in column.cells:
        with context.report.catching():
            values.append(_value_in(context, cell, values[0].type, scope))
    if context.report.errors > errors:
        raise AlreadyReported
    type = values[0].type
    for value in values:
        type = common_type(type, value.type)
    spans = [at, *(cell.at for cell in column.cells)]
    values = [coerce(value, type, span) for value, span in zip(values, spans, strict=True)]
    plain = tuple(values[case].data if values[case].op is Op.CONST else 0 for case in column.cases)
    formulas = [case for case in sorted(set(column.cases)) if values[case].op is not Op.CONST]
    ranks = {case: rank for rank, case in enumerate(formulas, 1)}
    rank = _looked_up(column, scope, NUMBER, tuple(ranks.get(case, 0) for case in column.cases), at)
    return _by_rank(rank, [_looked_up(column, scope, type, plain, at), *(values[case] for case in formulas)], 0)


def _value_in(context: Context, cell: Scalar, type: Type, scope: Scope) -> Expr:
    read = {NUMBER: cells.number_in, TRUTH: cells.truth_in}.get(type)
    if read and (plain := read(cell.words)) is not None:
        return const(plain, type, cell.at)
    return context.expressions.value(parse_expression(_typed(cell)), scope, type)


def _by_rank(rank: Expr, values: list[Expr], first: int) -> Expr:
    half = len(values) // 2
    if not half:
        return values[0]
    is_early = test(Op.LESS, rank, const(first + half))
    return choose(is_early, _by_rank(rank, values[:half], first), _by_rank(rank, values[half:], first + half))
