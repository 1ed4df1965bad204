"""Checks the section `options`, and the values given for them."""

from __future__ import annotations

from collections.abc import Mapping as Values

from rulespec.errors import UsageError
from rulespec.language.checker.context import Context
from rulespec.language.checker.kinds import number_range
from rulespec.language.checker.names import Declared
from rulespec.language.checker.prose import TRUTHS
from rulespec.language.checker.scope import Scope
from rulespec.language.document import Entry, expanded, whole_number
from rulespec.language.index import Category
from rulespec.language.model import Option, OptionValue, as_typed
from rulespec.language.naming import counted, joined, plural_of
from rulespec.language.outline import UNPRINTABLE
from rulespec.language.parser import parse_expression
from rulespec.language.report import Problem, did_you_mean, listed
from rulespec.language.rows import GivenCell
from rulespec.language.tokens import raw_tokens
from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.expressions import const
from rulespec_interpreter.graph.span import NOWHERE
from rulespec_interpreter.graph.things import NUMBER, TRUTH, Kind, Role, thing

Allowed = range | tuple[OptionValue, ...] | None


def declare_options(context: Context, given: Values[str, OptionValue]) -> list[Option]:
    entries = context.document.mapping("options")
    options = []
    cells = []
    for name in given:
        if name not in entries and "." in name and context.rows:
            cells.append(_set_cell(context, name, given[name]))
        elif name not in entries and not ("." in name and context.report.errors):
            hint = did_you_mean(name, (entry.name for entry in entries), True) or "This game has no options."
            raise UsageError(f"There is no option `{name}`. {hint}")
    for entry in entries:
        with context.report.catching():
            declared = context.names.declare(entry.name, Declared(Category.OPTION, entry.key, broken=True))
            option = _option(context, entry, given.get(entry.name))
            options.append(option)
            if isinstance(option.value, str) and option.allowed:
                kind = Kind(entry.name, plural_of(entry.name), Role.VALUE, tuple(map(str, option.allowed)))
                context.kinds.append(kind)
                context.names.add_kind(kind, named_things=True)
                declared.meaning = const(kind.names.index(option.value), thing(kind))
            else:
                declared.meaning = const(int(option.value), TRUTH if isinstance(option.value, bool) else NUMBER)
    return options + cells


def require_conditions(context: Context, options: list[Option]) -> None:
    """Where the file's own defaults fail a `requires`, the file is at fault, and otherwise whoever set them."""
    entries = context.document.mapping("options")
    are_defaults = all(_is_default(option, entries.entry(option.name)) for option in options)
    for entry in entries:
        with context.report.catching():
            code = expanded(entry, "default").scalar("requires")
            if code is None or context.fixed(context.expressions.read(code, Scope(), TRUTH), code.at):
                continue
            named = {entry.name, *(token[0] for token in raw_tokens(code))}
            values = [f"`{one.name}` is {as_typed(one.value)}" for one in options if one.name in named]
            players = [f"there are {counted(context.players.size, 'player')}"] if "players" in named else []
            what = f"The option `{entry.name}` requires `{code.words}`, but {joined(values + players)}."
            if not are_defaults:
                raise UsageError(what)
            raise Problem("misplaced", code.at, "Change a default, or the number of players.", what=what)


def _is_default(option: Option, entry: Entry | None) -> bool:
    default = expanded(entry, "default").scalar("default") if entry else None
    return default is not None and _read(default.words, option.allowed) == option.value


def _set_cell(context: Context, name: str, given: OptionValue) -> Option:
    """`Academy.cost=5`. The change counts as an option from here on, so that saves and workers carry it."""
    row_name, _, heading = name.rpartition(".")
    component, _, rest = row_name.partition(".")
    among = list(context.rows.values())
    if component in context.rows and rest:
        among = [context.rows[component]]
        row_name = rest
    having = [rows for rows in among if row_name and rows.named(row_name)]
    if not having:
        hint = did_you_mean(row_name, (rows.name_of(row) for rows in among for row in rows.rows), True)
        raise UsageError(f"No {among[0].component} is called `{row_name}`. {hint}".strip())
    rows, *others = having
    if others:
        raise UsageError(f"Several components have a row `{row_name}`. Say which, as in `{rows.component}.{name}`.")
    column = rows.column_for(heading)
    if column is None:
        raise UsageError(f"No column is headed `{heading}`. {did_you_mean(heading, rows.headings, True)}".strip())
    text = " ".join(as_typed(given).split())
    if UNPRINTABLE.search(text):
        raise UsageError(f"The value for `{name}` has a character that cannot be shown.")
    for row in rows.named(row_name):
        rows.put(row, column, _given(heading, name), _given(text, name))
    number = whole_number(text)
    return Option(name, text if number is None else number, None)


def _given(text: str, setting: str) -> GivenCell:
    return GivenCell(text, NOWHERE, range(len(text) + 1), where=setting)


def _option(context: Context, entry: Entry, given: OptionValue | None) -> Option:
    keys = expanded(entry, "default")
    default = keys.scalar("default")
    bounds = keys.scalar("range")
    choices = [one.words for one in keys.scalars("choices")]
    if default is None:
        raise Problem("missing-key", entry.key.at, name=entry.name, key="default")
    allowed: Allowed = None
    if choices:
        numbers = tuple(number for number in map(whole_number, choices) if number is not None)
        allowed = numbers if len(numbers) == len(choices) else tuple(choices)
    elif bounds:
        allowed = number_range(context, parse_expression(bounds))
    elif default.words.lower() in TRUTHS:
        allowed = (False, True)
    value = _read(default.words, allowed)
    if value is None:
        raise Problem("option-value", default.at, name=entry.name, value=default.words, allowed=describe(allowed))
    if given is not None:
        value = _read(str(given), allowed)
        if value is None:
            raise UsageError(f"The option `{entry.name}` cannot be `{given}`. It can be {describe(allowed)}.")
    return Option(entry.name, value, allowed)


def _read(text: str, allowed: Allowed) -> OptionValue | None:
    sample = allowed[0] if allowed else 0
    if isinstance(sample, bool):
        return TRUTHS.get(text.strip().lower())
    value = text.strip() if isinstance(sample, str) else whole_number(text.strip())
    return value if value is not None and (allowed is None or value in allowed) else None


def describe(allowed: Allowed) -> str:
    if allowed is None:
        return f"a whole number below {limits.LARGEST_NUMBER:,}"
    if isinstance(allowed, range):
        return f"a whole number from {allowed[0]} to {allowed[-1]}"
    return "`yes` or `no`" if isinstance(allowed[0], bool) else listed(allowed, "or")
