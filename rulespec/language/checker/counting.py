"""Checks what stands inside `count(...)` and `any(...)`: a set, `x in SET`, or a sort of thing in a place."""

from __future__ import annotations

from rulespec.language.checker import comparisons, fields
from rulespec.language.checker.coercion import as_members, coerce, copies_named
from rulespec.language.checker.context import Context
from rulespec.language.checker.mismatches import mismatch
from rulespec.language.checker.scope import Scope
from rulespec.language.report import Problem, listed
from rulespec.language.syntax import Phrase, Syntax, bound_name
from rulespec_interpreter.graph.expressions import Expr, Local, Op, combine, use
from rulespec_interpreter.graph.things import NONE, TRUTH, Form, Role, things


def counted_members(context: Context, phrase: Phrase, scope: Scope) -> Expr:
    expressions = context.expressions
    if phrase.form is not Syntax.IN:
        members = expressions.set(phrase, scope)
        _warn_if_fixed(context, phrase, members)
        return members
    name = bound_name(phrase)
    if name and name.word not in context.names.visible(name) and not _is_a_value(context, name):
        return expressions.binder(phrase, scope).among
    among = expressions.set(phrase.parts[1], scope)
    sort = expressions.value(phrase.parts[0], scope, among.type.member)
    if among.type.kind is None or sort.type.kind is None:
        raise mismatch(TRUTH, things(None), phrase.at)
    if sort.type.kind is not among.type.kind:
        return _having(among, sort, phrase)
    if sort.op is not Op.CONST:  # in `count(card in hand)`, `card` may be meant as a new name
        hint = "To go through them, use a name that is not yet taken. For what two sets share, write `a within b`."
        raise Problem("misplaced", phrase.parts[0].at, hint, what="This already stands for something else.")
    return combine(Op.WITHIN, among, copies_named(sort) or as_members(sort), phrase.at)


def _is_a_value(context: Context, name: Phrase) -> bool:
    """A row's values can be written in any letter case."""
    names = context.names
    spelt = names.as_spelt(name.word, None)
    return name.word in context.index.counted_words and (spelt in names.values or spelt in names.labels)


def _having(among: Expr, value: Expr, phrase: Phrase) -> Expr:
    """The members with this value, in the one attribute that can have it."""
    attributes = among.type.of.attributes
    names = {one.values: name for name, one in attributes.items() if one.type.kind is value.type.kind}
    if not names or value.type.form is not Form.THING:
        raise mismatch(value.type, among.type.member, phrase.parts[0].at)
    if len(names) > 1:
        hint = "Say which, as in `x in SET where x.FIELD is VALUE`."
        raise Problem("misplaced", phrase.at, hint, what=f"This could go by {listed(names.values(), 'or')}.")
    (name,) = names.values()
    member = Local("", among.type.member)
    own = fields.attribute(use(member), name, phrase.at)
    has_it = comparisons.matches(coerce(value, own.type.member, phrase.at), own, phrase.at)
    return Expr(Op.FILTER, among.type, among, has_it, data=member, at=phrase.at)


def _warn_if_fixed(context: Context, phrase: Phrase, members: Expr) -> None:
    """`count(Food)` reads like "for each Food that you have"."""
    kind = members.type.kind
    if phrase.form not in (Syntax.NAME, Syntax.STRING) or kind is None or phrase.word in context.names.kinds:
        return
    if phrase.word in context.names.globals or context.index.local_at(phrase.at) or members.reads_state:
        return
    is_one_value = kind.role is Role.VALUE and members.op is Op.SINGLE and members.args[0].data != NONE
    is_on_a_card = members.type.is_component and context.report.cell_at(phrase.at) is not None
    if is_one_value or is_on_a_card:
        context.report.add(Problem("fixed-count", phrase.at, name=context.report.text_at(phrase.at)))
