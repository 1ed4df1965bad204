"""Checks the file's own names and `thing.field`: state, attributes and definitions."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from interpreter.expressions import Expr, Formula, Local, Op, choose, const, place_of, test, use
from interpreter.faults import FaultSite, Trouble
from interpreter.secrecy import seen_by
from interpreter.spot import Spot
from interpreter.stores import Holder, Variable
from interpreter.things import NONE, Form, Kind, Type, thing, things
from rulespec.language.checker.coercion import coerce, common_type, is_open, settled
from rulespec.language.checker.comparisons import matches
from rulespec.language.checker.context import Context
from rulespec.language.checker.scope import OTHER, Declared, Definition, Scope
from rulespec.language.document import Item, Mapping, Scalar, is_code, scalar
from rulespec.language.naming import name_type
from rulespec.language.parser import parse_expression
from rulespec.language.report import AlreadyReported, Problem, did_you_mean
from rulespec.language.syntax import Phrase
from rulespec.language.tokens import is_name


def meaning(context: Context, declared: Declared, owner: Expr | None, at: Spot) -> Expr:
    context.names.used.add(declared.key.at)
    if declared.pairs and (owner is None or owner.type.kind is not declared.pairs):
        raise Problem("arguments", at, name=declared.key.words.partition("(")[0], usage=declared.key.words)
    match declared.meaning:
        case Expr() as value:
            return const(value.data, value.type, at) if value.op is Op.CONST else value
        case Variable() | Holder() as store:
            return store.of(owner, at)
        case Definition() as definition if definition.parameters:
            name = definition.entry.name
            raise Problem("arguments", at, name=name, usage=f"{name}({', '.join(definition.parameters)})")
        case Definition() as definition:
            formula = formula_of(context, definition, owner.type.kind if owner else None, at)
            value = formula.of(owner)
            return (
                Expr(Op.LOOKUP, value.type, *value.args, data=value.data, at=at)
                if value.op is Op.LOOKUP and owner
                else value
            )
    if declared.broken:
        raise AlreadyReported
    raise Problem("not-fixed", at)


def formula_of(context: Context, definition: Definition, kind: Kind | None, at: Spot) -> Formula:
    if definition.formula is None:
        subject = Local(kind.name, thing(kind)) if kind else None
        body = apply(context, definition, {subject.name: use(subject)} if subject else {}, at)
        definition.formula = Formula(subject, _worked_out(context, body, subject, definition))
        if settled(body).reads_state and (seers := _declared_audience(context, definition, subject)):
            definition.formula = Formula(subject, seen_by(settled(body), seers))
    return definition.formula


def _declared_audience(context: Context, definition: Definition, subject: Local | None) -> Expr | None:
    """A definition with a `seen_by` is known to just those players, whatever it is made from."""
    keys = definition.entry.value
    code = keys.scalar("seen_by") if isinstance(keys, Mapping) and "value" in keys else None
    if code is None or (code.words == "everyone" and not context.hides_state):
        return None
    return context.expressions.read(code, Scope().with_local(subject) if subject else Scope(), things(context.players))


def _worked_out(context: Context, body: Expr, subject: Local | None, definition: Definition) -> Expr:
    """A definition that reads no state becomes a number or a table. One that can fault is left to do so when used."""
    if not body.reads_state and body.type.form not in (Form.NUMBERS, Form.PLACE) and body.op is not Op.CONST:
        with suppress(Problem):
            values = context.fixed_for_each(body, subject, body.at)
            if subject is None:
                return const(values[0], body.type, body.at)
            return Expr(
                Op.LOOKUP, body.type, use(subject), data=(definition.entry.name.rpartition(".")[2], tuple(values))
            )
    return body


def apply(context: Context, definition: Definition, names: dict[str, Expr], at: Spot) -> Expr:
    """The body of a definition, with its parameters or its subject standing for these values."""
    if definition.state == "checking":
        raise Problem("circular", at, name=definition.entry.name)
    if definition.state == "broken":
        raise AlreadyReported
    item: Item | None = definition.entry.value
    if isinstance(item, Mapping) and "value" in item:
        item = item.get("value")
    definition.state = "checking"
    try:
        if item is None:
            raise Problem("blank", definition.entry.key.at)
        subject = [*names.values()][-1] if names and len(definition.parameters) <= 1 else None
        body = code_or_table(context, item, Scope(dict(names)), subject, definition.entry.name)
    except (Problem, AlreadyReported):
        definition.state = "unchecked" if definition.parameters else "broken"
        raise
    definition.state = "checked"
    return body


def code_or_table(context: Context, item: Item, scope: Scope, subject: Expr | None, name: str) -> Expr:
    expressions = context.expressions
    if is_code(item) or not isinstance(item, Mapping):
        return expressions.check(parse_expression(scalar(item)), scope)
    if subject is None:
        raise Problem("table-subject", item.at, name=name)
    rows: list[tuple[Expr | None, Expr, Spot]] = []
    subject, errors = settled(subject), context.report.errors
    for entry in item:
        with context.report.catching():
            code = scalar(entry.value)
            hint = next((value.type for _, value, _ in rows if not is_open(value.type)), None)
            if subject.type.kind and subject.type.kind.board and not hint:
                hint = subject.type if any(scalar(e.value).words in scope.names for e in item) else None
            value = expressions.value(parse_expression(code), scope, hint)
            for key in _keys(entry.key):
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
    return _first_that_holds(cases, default)


def _case(context: Context, key: Scalar, scope: Scope, type: Type) -> Expr:
    """A value with spaces or signs needs no quotes here, where YAML would take them off anyway."""
    if type.kind and not is_name(key.words) and key.words in type.kind.names:
        return const(type.kind.names.index(key.words), thing(type.kind), key.at)
    return context.expressions.value(parse_expression(key), scope, type)


def _keys(key: Scalar) -> list[Scalar]:
    """`J, Q: 10` is two rows."""
    commas = (
        []
        if "(" in key.text or "{" in key.text
        else [position for position, sign in enumerate(key.text) if sign == ","]
    )
    return [key.part(start + 1, end) for start, end in zip([-1, *commas], [*commas, len(key.text)], strict=True)]


def _first_that_holds(cases: list[tuple[Expr, Expr]], default: Expr) -> Expr:
    """Halves long tables, so that they do not nest deeply."""
    if len(cases) > 16:
        first, second = cases[: len(cases) // 2], cases[len(cases) // 2 :]
        return choose(
            _any_of([holds for holds, _ in first]),
            _first_that_holds(first[:-1], first[-1][1]),
            _first_that_holds(second, default),
        )
    for holds, value in reversed(cases):
        default = choose(holds, value, default)
    return default


def _any_of(conditions: list[Expr]) -> Expr:
    half = len(conditions) // 2
    return test(Op.OR, _any_of(conditions[:half]), _any_of(conditions[half:])) if half else conditions[0]


def attribute(subject: Expr, name: str, at: Spot) -> Expr:
    found = subject.type.of.attributes[name]
    return Expr(Op.LOOKUP, found.type, subject, data=(name, found.values), at=at)


def _owning(context: Context, owner: Kind) -> dict[str, Sequence[int]]:
    """The things that a place belongs to, by the name of their kind: one, or both of a pair."""
    if owner in context.pairs.values():
        return {name: attribute.values for name, attribute in owner.attributes.items() if name != OTHER}
    return {owner.name: range(owner.size)}


def field_names(context: Context, kind: Kind) -> list[str]:
    names = [*kind.attributes, *context.names.fields[kind]]
    if kind.holders:
        names += [
            "place",
            *(name for holder in kind.holders if holder.owner for name in _owning(context, holder.owner)),
        ]
    return list(dict.fromkeys(names)) + (
        ["under", "above"] if any(holder.shape == "pile" for holder in kind.holders) else []
    )


def owner_of(context: Context, subject: Expr, phrase: Phrase) -> Expr:
    """The thing before the dot, which must have the field after it."""
    subject, name = settled(subject), phrase.parts[1]
    having = [kind for kind in context.kinds if name.word in field_names(context, kind)]
    if subject.type == thing(None) and len(having) == 1:
        subject = coerce(subject, thing(having[0]), phrase.at)
    kind = subject.type.kind
    if subject.type.form is Form.THING and kind in having:
        return subject
    if name.word in context.names.broken or (context.names.broken and name.word in ("place", "under", "above")):
        raise AlreadyReported
    if subject.type == thing(None):
        raise Problem("unknown-kind", phrase.parts[0].at)
    hint = ""
    if subject.type.is_set and kind in having:
        hint = f"Each member has one. Go through them with `for`, or write `sum(x.{name.word} for x in ...)`."
    elif subject.type.is_set:
        hint = "`count(...)` gives the size of a set. Only a pile has a `.top`."
    elif kind:
        through = [
            key for key, found in kind.attributes.items() if found.type.kind in having and found.type.form is Form.THING
        ]
        hint = (
            f"Did you mean `{through[0]}.{name.word}`?"
            if through
            else did_you_mean(name.word, field_names(context, kind), True)
        )
    raise Problem("unknown-field", name.at, hint, owner=name_type(subject.type).capitalize(), name=name.word)


def field(context: Context, subject: Expr, phrase: Phrase) -> Expr:
    name, at = phrase.parts[1].word, phrase.at
    if (
        subject.type.form is Form.PLACE
        and name == "top"
        and (subject.op is not Op.PLACE or subject.data.shape == "pile")
    ):
        return Expr(Op.TOP, thing(subject.type.kind), subject, at=at)
    subject = owner_of(context, subject, phrase)
    kind = subject.type.of
    if name in context.names.fields[kind]:
        return meaning(context, context.names.fields[kind][name], subject, at)
    if name in kind.attributes:
        return attribute(subject, name, at)
    match name:
        case "place":
            return place_of(subject, at)
        case "under":
            return Expr(Op.UNDER, thing(kind), subject, at=at)
        case "above":
            return Expr(Op.ABOVE, things(kind), subject, at=at)
    holding = context.names.kinds[name]
    owners = tuple(
        each[owner] if holder.owner and (each := _owning(context, holder.owner).get(name)) else NONE
        for holder, owner in kind.places
    )
    return Expr(Op.LOOKUP, thing(holding), place_of(subject, at), data=(name, owners), at=at)
