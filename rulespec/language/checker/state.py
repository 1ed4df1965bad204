"""Checks the section `state`."""

from __future__ import annotations

import re

from rulespec.language.checker import fields
from rulespec.language.checker.context import Context
from rulespec.language.checker.declarations import declare
from rulespec.language.checker.kinds import number_range
from rulespec.language.checker.prose import about
from rulespec.language.checker.scope import Scope
from rulespec.language.document import Entry, Mapping, Scalar, Sequence, expanded, whole_number
from rulespec.language.fragments import holds_and_start, owner_and_name
from rulespec.language.index import Category
from rulespec.language.naming import Numerals, name_value, store_name
from rulespec.language.parser import parse_expression
from rulespec.language.report import AlreadyReported, Problem, did_you_mean
from rulespec.language.syntax import Phrase, Syntax
from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.expressions import Expr, Formula, Local, Op, clamp, const, test, use
from rulespec_interpreter.graph.span import NOWHERE, Span
from rulespec_interpreter.graph.stores import Holder, Store, Variable
from rulespec_interpreter.graph.things import (
    NONE,
    NUMBER,
    NUMBERS,
    TRUTH,
    Form,
    Kind,
    Role,
    Type,
    members,
    thing,
    things,
)

_OTHER_WORDS_FOR_A_NUMBER = re.compile(
    r"(an?|any|whole) number|int(eger)?|-?[0-9]+ ?(\.{2,3} ?(inf(inity)?|∞)?|\+|and up)?"
)


def _subject(context: Context, owner: Kind | None) -> tuple[Local | None, Scope]:
    if owner is None:
        return None, Scope()
    subject = Local(owner.name, thing(owner))
    if owner in context.pairs.values():
        return subject, Scope({name: fields.attribute(use(subject), name, NOWHERE) for name in owner.attributes})
    return subject, Scope.about(subject)


def declare_state(context: Context) -> None:
    report = context.report
    declarations = []
    stores = []
    for entry in context.document.mapping("state"):
        with report.catching():
            declarations.append((entry, *declare(context, entry, Category.STATE)))
    for entry, declared, owner in declarations:
        with report.catching():
            try:
                declared.meaning = store = _store(context, entry, owner)
            finally:
                declared.broken = True
            stores.append((store, expanded(entry, "holds")))
            context.stores.append(store)
            if sum(one.size for one in context.stores) > limits.STATE_VALUES:
                raise limits.TooLarge("values in its state", limits.STATE_VALUES, entry.key.at)
    for kind in context.kinds:
        _box_the_rest(context, kind)
    for store, keys in stores:
        with report.catching():
            store.about = about(context, keys)
            store.seen_by = audience_of(context, keys.scalar("seen_by"), store)
            if isinstance(store, Holder):
                store.count_seen_by = audience_of(context, keys.scalar("count_seen_by"), store)


def audience_of(context: Context, code: Scalar | None, store: Store) -> Formula | None:
    if code is None:
        return None
    subject, scope = _subject(context, store.owner)
    who = context.expressions.read(code, scope, things(context.players))
    return None if who.op is Op.CONST and who.data == context.players.everything else Formula(subject, who)


def _store(context: Context, entry: Entry, owner: Kind | None) -> Variable | Holder:
    keys = expanded(entry, "holds")
    if isinstance(keys.get("holds"), Sequence):
        hint = "List the values under `kinds`, as in `season: [summer, winter]`, and write `season = summer` here."
        raise Problem("holds", entry.key.at, hint)
    holds, starts = keys.scalar("holds"), keys.scalar("starts")
    if holds is None:
        raise Problem("holds", entry.key.at)
    holds, start_after_equals = holds_and_start(holds)
    starts = start_after_equals or starts
    is_own_name = holds.words.rpartition(".")[2].strip() in (*context.names.kinds, *context.names.globals)
    if _OTHER_WORDS_FOR_A_NUMBER.fullmatch(holds.words) and not is_own_name:
        hint = "For a number with no limit, write `number` or `0 or more`."
        if start := whole_number(holds.words):
            hint = f"For a number that starts at {start}, write `{'0 or more' if start > 0 else 'number'} = {start}`."
        raise Problem("holds", holds.at, hint)
    phrase = parse_expression(holds)
    name = owner_and_name(entry)[1]
    if phrase.form is Syntax.OF and phrase.parts[0].is_name("bag", "pile", "row", "slot"):
        return _holder(context, phrase, keys, starts, Store(name=name, owner=owner, at=entry.key.at))
    for key in ("limit", "count_seen_by"):
        if misplaced := keys.entry(key):
            raise Problem("misplaced", misplaced.key.at, what=f"`{key}` is for a bag or a pile of components.")
    type, values = _type(context, phrase, entry.name)
    variable = Variable(name=name, owner=owner, at=entry.key.at, type=type, lowest=values[0], highest=values[-1])
    if starts:
        variable.starts = _starting_values(context, variable, starts)
    elif type.form is Form.THING and values[0] != NONE:
        raise Problem("no-start", entry.key.at, name=variable.heading, kind=type.of.name)
    else:
        starts_at_zero = type.is_set or (0 in values and type.form is not Form.THING)
        variable.starts = (0 if starts_at_zero else values[0],) * variable.size
    return variable


def _kind(context: Context, phrase: Phrase) -> Kind:
    if phrase.form is not Syntax.NAME:
        raise Problem("holds", phrase.at)
    if phrase.word in context.names.kinds:
        return context.names.kinds[phrase.word]
    if phrase.word in context.names.broken:
        raise AlreadyReported
    raise Problem("holds", phrase.at, did_you_mean(phrase.word, context.names.kinds))


def _numerals(context: Context, phrase: Phrase, title: str) -> Kind:
    numbers = number_range(context, phrase)
    if len(numbers) > limits.THINGS_IN_A_KIND:
        raise limits.TooLarge("numbers in a range with `or none`", limits.THINGS_IN_A_KIND, phrase.at)
    return Numerals(title, "numbers", Role.VALUE, tuple(map(str, numbers)))


def _unbounded(context: Context, phrase: Phrase) -> range | None:
    """`number`, unless the file has such a kind, or `0 or more`."""
    if phrase.is_name("number") and phrase.word not in context.names.kinds:
        return range(-limits.LARGEST_NUMBER, limits.LARGEST_NUMBER + 1)
    if phrase.form is Syntax.OR and phrase.parts[1].is_name("more"):
        lowest = context.fixed(context.expressions.expect(phrase.parts[0], Scope(), NUMBER), phrase.at)
        return range(lowest, limits.LARGEST_NUMBER + 1)
    return None


def _type(context: Context, phrase: Phrase, title: str) -> tuple[Type, range]:
    left, right = phrase.parts if len(phrase.parts) == 2 else (phrase, phrase)
    if phrase.form is Syntax.BETWEEN:
        return NUMBER, number_range(context, phrase)
    if phrase.form is Syntax.OR and {left.word, right.word} in ({"yes", "no"}, {"true", "false"}):
        return TRUTH, range(2)
    if numbers := _unbounded(context, phrase):
        return NUMBER, numbers
    if phrase.form is Syntax.OR and right.is_name("none", "nobody"):
        if _unbounded(context, left):
            raise Problem("holds", phrase.at, "A number that can be none needs a range, such as `0..50 or none`.")
        kind = _numerals(context, left, title) if left.form is Syntax.BETWEEN else _kind(context, left)
        return thing(kind), range(NONE, kind.size)
    if phrase.form is Syntax.OF and left.is_name("list", "line", "queue", "sequence"):
        raise Problem("holds", phrase.at, "Components that lie in order are a `row of cards`, or a `pile of cards`.")
    if phrase.form is Syntax.OF and left.is_name("set"):
        if right.form is not Syntax.BETWEEN:
            kind = _kind(context, right)
            return things(kind), range(kind.size)
        values = number_range(context, right)
        if values[0] < limits.LOWEST_SET_MEMBER or values[-1] > limits.LARGEST_SET_MEMBER:
            allowed = f"{limits.LOWEST_SET_MEMBER}..{limits.LARGEST_SET_MEMBER}"
            raise Problem("set-member", right.at, range=allowed, value=max(values[0], values[-1], key=abs))
        return NUMBERS, values
    kind = _kind(context, phrase)
    return thing(kind), range(kind.size)


def _starting_values(context: Context, variable: Variable, code: Scalar) -> tuple[int, ...]:
    subject, scope = _subject(context, variable.owner)
    start = context.expressions.read(code, scope, variable.type)
    if variable.type.form is Form.NUMBERS:
        return _starting_numbers(context, variable, start, subject, code.at)
    values = context.fixed_for_each(start, subject, code.at)
    for owner, value in enumerate(values):
        if not variable.type.is_set and not variable.lowest <= value <= variable.highest:
            raise Problem(
                "bad-start", code.at, name=store_name(variable, owner), value=name_value(variable.type, value)
            )
    return tuple(values)


def _starting_numbers(
    context: Context, variable: Variable, start: Expr, subject: Local | None, at: Span
) -> tuple[int, ...]:
    allowed = Expr(Op.RANGE, NUMBERS, const(variable.lowest), const(variable.highest), at=at)
    if any(context.fixed_for_each(test(Op.ANY, Expr(Op.WITHOUT, NUMBERS, start, allowed)), subject, at)):
        raise Problem("bad-start", at, name=variable.heading, value="these numbers")
    number = Local("", NUMBER)
    moved = Expr(Op.SUBTRACT, NUMBER, Expr(Op.LOCAL, NUMBER, data=number), const(variable.lowest), at=at)
    # As things of a stand-in kind, the members are bits counted from the lowest.
    bits = Kind("", "", Role.VALUE, ("",) * (variable.highest - variable.lowest + 1))
    member = Expr(Op.SINGLE, things(bits), clamp(moved, thing(bits)))
    return tuple(context.fixed_for_each(Expr(Op.GATHER, things(bits), start, member, data=number), subject, at))


def _holder(context: Context, phrase: Phrase, keys: Mapping, starts: Scalar | None, store: Store) -> Holder:
    shape = phrase.parts[0].word
    kind = _kind(context, phrase.parts[1])
    if kind.role is not Role.COMPONENT:
        raise Problem("not-components", phrase.parts[1].at, shape=shape, plural=kind.plural)
    limit = 1 if shape == "slot" else kind.size
    code = keys.scalar("limit")
    if code:
        limit = min(limit, context.fixed(context.expressions.read(code, Scope(), NUMBER), code.at))
    held = [0] * store.size
    if starts:
        subject, scope = _subject(context, store.owner)
        held = context.fixed_for_each(context.expressions.read(starts, scope, things(kind)), subject, starts.at)
        taken = sum(one for holder in kind.holders for one in holder.starts)
        for owner, components in enumerate(held):
            if components & taken:
                raise Problem("two-places", starts.at, name=kind.names[next(members(components & taken))])
            if components.bit_count() > limit:
                raise Problem(
                    "bad-start",
                    starts.at,
                    name=store_name(store, owner),
                    value=f"{components.bit_count()} {kind.plural}",
                )
            taken |= components
    return _add_holder(store, kind, shape, limit, held)


def _add_holder(store: Store, kind: Kind, shape: str, limit: int, held: list[int]) -> Holder:
    first = sum(holder.size for holder in kind.holders)
    holder = Holder(
        name=store.name,
        owner=store.owner,
        at=store.at,
        kind=kind,
        shape="pile" if shape == "row" else shape,
        is_row=shape == "row",
        limit=limit,
        first_place=first,
        starts=tuple(held),
    )
    kind.holders.append(holder)
    return holder


def _box_the_rest(context: Context, kind: Kind) -> None:
    """Components that start nowhere wait in the box."""
    unplaced = kind.everything - sum(one for holder in kind.holders for one in holder.starts)
    if kind.holders and unplaced:
        box = Store(name=f"box of {kind.plural}", owner=None, at=kind.holders[0].at)
        context.boxes.append(_add_holder(box, kind, "bag", kind.size, [unplaced]))
        context.stores.append(context.boxes[-1])
