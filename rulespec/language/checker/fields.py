"""Checks `thing.field`: attributes, state and definitions, and where a component is."""

from __future__ import annotations

from collections.abc import Sequence

from rulespec.language.checker.arguments import arguments_for
from rulespec.language.checker.coercion import coerce, settled
from rulespec.language.checker.comparisons import position
from rulespec.language.checker.context import Context
from rulespec.language.checker.definitions import apply, meaning
from rulespec.language.checker.names import Amounts, Definition
from rulespec.language.checker.ordered_rows import member_at, require_row
from rulespec.language.checker.own_code import with_own_code
from rulespec.language.checker.scope import Scope
from rulespec.language.checker.tables import first_that_holds
from rulespec.language.index import OTHER
from rulespec.language.naming import name_type
from rulespec.language.plain_english import NEIGHBOURS
from rulespec.language.report import AlreadyReported, Problem, did_you_mean
from rulespec.language.syntax import Phrase, Syntax
from rulespec_interpreter.graph.expressions import Expr, Op, const, contents, place_of, test
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import NONE, NUMBER, Form, Kind, thing, things

_OTHER_WORDS = {
    (kind, word): hint
    for kind, words, hint in (
        (
            "player",
            "left right neighbours neighbors",
            "`.next` sits on the left, and `.previous` on the right.",
        ),
        ("feature", "size length tiles", "`count(feature.spaces)` is the number of its tiles."),
        ("direction", "is_closed spaces side size", "The feature on that side of a tile is `cell.feature(direction)`."),
    )
    for word in words.split()
}


def attribute(subject: Expr, name: str, at: Span) -> Expr:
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
        names.append("place")
        names += [name for holder in kind.holders if holder.owner for name in _owning(context, holder.owner)]
    if any(holder.shape == "pile" for holder in kind.holders):
        names += ["under", "above"]
    return list(dict.fromkeys(names))


def _known_fields(context: Context, kind: Kind) -> list[str]:
    return list(dict.fromkeys([*context.names.headings.get(kind, ()), *field_names(context, kind)]))


def owner_of(context: Context, subject: Expr, phrase: Phrase) -> Expr:
    """The thing before the dot, which must have the field after it."""
    subject = settled(subject)
    name = phrase.parts[1]
    having = [kind for kind in context.kinds if name.word in field_names(context, kind)]
    if subject.type == thing(None) and len(having) == 1:
        subject = coerce(subject, thing(having[0]), phrase.at)
    kind = subject.type.kind
    if subject.type.form is Form.THING and kind in having:
        context.index.link_field(name.at, subject.type.of.name, name.word)
        if bad_cells := context.names.bad_cells.get((subject.type.of, name.word)):
            for problem in bad_cells:
                context.report.add(problem)
            raise AlreadyReported
        return subject
    if name.word in context.names.broken or (context.names.broken and name.word in ("place", "under", "above")):
        raise AlreadyReported
    if subject.type == thing(None):
        raise Problem("unknown-kind", phrase.parts[0].at)
    hint = ""
    if context.names.rule_of(kind, name.word):
        hint = "That is a rule, which gives no value. Run it on a line of its own."
    elif subject.type.has_rows and name.word in ("position", "index", "left", "right"):
        hint = "`position(x)` says where it lies in its row, and `row.at(2)` what lies second."
    elif not subject.type.is_set and kind and (other := _OTHER_WORDS.get((kind.name, name.word))):
        hint = other
    elif kind and kind.board and name.word in ("neighbours", "neighbors", "adjacent"):
        hint = NEIGHBOURS
    elif subject.type.is_set and kind in having:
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
            else did_you_mean(name.word, _known_fields(context, kind), True)
        )
    raise Problem("unknown-field", name.at, hint, owner=name_type(subject.type).capitalize(), name=name.word)


def field(context: Context, subject: Expr, phrase: Phrase) -> Expr:
    name = phrase.parts[1].word
    at = phrase.at
    may_be_a_pile = subject.type.form is Form.PLACE and (subject.op is not Op.PLACE or subject.data.shape == "pile")
    if name == "top" and may_be_a_pile:
        return Expr(Op.TOP, thing(subject.type.kind), subject, at=at)
    if (rule := context.names.rule_of(subject.type.kind, name)) and not settled(subject).type.is_set:
        context.index.link(phrase.parts[1].at, context.index.rules[rule.entry.name])
        return test(Op.MEMBER, settled(subject), with_own_code(context, rule), at=at)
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


def _amount(owner: Expr, amounts: Amounts, which: Expr, at: Span) -> Expr:
    if which.op is Op.CONST and which.data != NONE:
        return attribute(owner, amounts.attributes[which.data], at)
    number = position(which, "amount", at)
    each = enumerate(attribute(owner, name, at) for name in amounts.attributes)
    return first_that_holds([(test(Op.EQUAL, number, const(one)), amount) for one, amount in each], const(0))


def field_call(context: Context, subject: Expr, phrase: Phrase, scope: Scope) -> Expr:
    """`active.stock(wood)`: a field that is about further things too."""
    _, callee, *args = phrase.parts
    call = Phrase(Syntax.CALL, (callee, *args), phrase.at)
    if callee.word == "at" and subject.type.form is Form.PLACE and not subject.type.slot:
        require_row(subject, phrase.parts[0].at)
        (arg,) = arguments_for(["position"], call).values()
        return member_at(contents(subject), context.expressions.expect(arg, scope, NUMBER), phrase.at)
    owner = owner_of(context, subject, phrase)
    if amounts := context.names.amounts.get((owner.type.of, callee.word)):
        (arg,) = arguments_for([amounts.kind.name], call).values()
        return _amount(owner, amounts, context.expressions.expect(arg, scope, thing(amounts.kind)), phrase.at)
    declared = context.names.fields[owner.type.of].get(callee.word)
    if declared and isinstance(definition := declared.meaning, Definition) and definition.parameters:
        context.names.used.add(declared.key.at)
        ordered = arguments_for(definition.parameters, call)
        values = {name: context.expressions.check(arg, scope) for name, arg in ordered.items()}
        return apply(context, definition, {owner.type.of.name: owner, **values}, phrase.at)
    if declared and declared.meaning is None:
        raise AlreadyReported if declared.broken else Problem("not-fixed", phrase.at)
    if not declared or not declared.pairs:
        raise Problem("arguments", phrase.at, name=callee.word, usage=f"{owner.type.of.name}.{callee.word}")
    _, second = declared.pairs.attributes.values()
    (arg,) = arguments_for([second.type.of.name], call).values()
    other = context.expressions.expect(arg, scope, second.type)
    pair = Expr(Op.PAIR, thing(declared.pairs), owner, other, data=callee.word, at=phrase.at)
    return meaning(context, declared, pair, phrase.at)
