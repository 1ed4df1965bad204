"""Checks the rules and definitions that nothing calls.

Only a call gives types to parameters. Without one, this reports what is wrong whatever they turn out to be.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import contextmanager

from rulespec.language.checker.blocks import BlockChecker
from rulespec.language.checker.context import Context
from rulespec.language.checker.fields import field_names
from rulespec.language.checker.functions.calls import FUNCTIONS
from rulespec.language.checker.names import Definition, Rule, Stage
from rulespec.language.checker.scope import Scope, Undetermined
from rulespec.language.checker.tables import code_or_table
from rulespec.language.document import Entry, Item, Mapping, Scalar, Sequence, is_code, scalar
from rulespec.language.fragments import defined_value
from rulespec.language.index import Category
from rulespec.language.parser import parse_expression
from rulespec.language.report import Insertion, Problem, did_you_mean
from rulespec.language.syntax import Phrase, Syntax
from rulespec.language.tokens import words_of
from rulespec_interpreter.graph.expressions import Expr, Local, use
from rulespec_interpreter.graph.things import NUMBER, TRUTH, Kind, Type, thing

_FIELDS = (Syntax.FIELD, Syntax.FIELD_CALL)
# These mean the same whatever type is wanted of them.
_SELF_CONTAINED = (*_FIELDS, Syntax.COMPARE, Syntax.IN, Syntax.NOT_IN, Syntax.AND, Syntax.OR, Syntax.NOT, Syntax.CAN)
# These have a meaning only as a part of something else.
_FRAGMENTS = (Syntax.OF, Syntax.COMPREHENSION, Syntax.THEN, Syntax.BROKEN)


def check_uncalled(context: Context, blocks: BlockChecker, definitions: list[tuple[Definition, Kind | None]]) -> None:
    for rule in filter(None, context.names.rules.values()):
        if rule not in blocks.procedures.called and _belongs_to_this_game(context, rule.entry):
            with _left_out_of_old_saves(context, rule.entry):
                with context.catching():
                    _check_rule(context, blocks, rule)
                blocks.check_called_rules()
    for definition, owner in definitions:
        is_uncalled = definition.parameters and definition.stage is Stage.UNCHECKED
        if is_uncalled and _belongs_to_this_game(context, definition.entry):
            with _left_out_of_old_saves(context, definition.entry):
                _check_definition(context, definition, owner)


@contextmanager
def _left_out_of_old_saves(context: Context, entry: Entry) -> Iterator[None]:
    """A game saved in format 1 can have mistakes in what nothing calls. Its upgrade turns that into a comment."""
    report = context.report
    errors = context.report.errors
    at = entry.key.at
    is_used = at in context.names.used
    yield
    text = report.texts[at.file]
    start = text.rfind("\n", 0, at.start) + 1
    own_lines = re.compile(r"( +)\S.*(\n\1 .*|\n *(?=\n))*").match(text, start)
    if report.errors > errors and not is_used and own_lines and own_lines.end(1) == at.start:
        lines = re.finditer("(?m)^", own_lines[0])
        report.upgrades |= {Insertion(at.file, start + line.start(), "# ") for line in lines}


def _check_rule(context: Context, blocks: BlockChecker, rule: Rule) -> None:
    places = blocks.procedures.place_parameters(rule)
    given = _evident(context, rule.entry, [name for name in rule.parameters if name not in places])
    subject = {rule.owner.name: use(Local(rule.owner.name, thing(rule.owner)))} if rule.owner else {}
    scope = Scope(subject | given, is_partial=len(given) < len(rule.parameters))
    blocks.rule(rule, scope)
    _check_each_expression(context, rule.entry, scope.pausing_in([]))


def _check_definition(context: Context, definition: Definition, owner: Kind | None) -> None:
    subject = {owner.name: use(Local(owner.name, thing(owner)))} if owner else {}
    scope = Scope(subject | _evident(context, definition.entry, definition.parameters), is_partial=True)
    with context.catching():
        item = defined_value(definition.entry)
        looked_up = scope.given.get(definition.parameters[0])
        if item is None:
            raise Problem("blank", definition.entry.key.at)
        if definition.parameters[1:] or looked_up or is_code(item) or not isinstance(item, Mapping):
            code_or_table(context, item, scope, None if definition.parameters[1:] else looked_up, definition.entry.name)
        else:
            for row in item:
                parse_expression(scalar(row.value))
    _check_each_expression(context, definition.entry, scope)


def _belongs_to_this_game(context: Context, entry: Entry) -> bool:
    """A variant or a house rule can leave behind what it no longer calls, or call what only it gives a meaning."""
    variants = context.document.mapping("variants")
    at = entry.key.at
    if at.file != context.active.at.file:
        return False
    if context.variants:
        return variants.at.file == at.file and variants.at.start <= at.start < variants.at.end
    if not variants.entries:
        return True
    words = {part.word for phrase in context.index.expressions[at] for part in (phrase, *phrase.parts)}
    return (words | {entry.name}).isdisjoint(set(_words_in(variants)) - _names_in_force(context))


def _words_in(item: Item) -> Iterator[str]:
    if isinstance(item, Scalar):
        yield from (word.text for word in words_of(item))
    elif isinstance(item, Sequence):
        yield from (word for inner in item.items for word in _words_in(inner))
    elif isinstance(item, Mapping):
        code = (part for entry in item if entry.name != "about" for part in (entry.key, entry.value))
        yield from (word for part in code for word in _words_in(part))


def _names_in_force(context: Context) -> set[str]:
    names, index = context.names, context.index
    fields = (name for kind in context.kinds for name in field_names(context, kind))
    local = (symbol.name for symbol in index.uses.values() if symbol.category.is_local)
    return {*names.standard, *names.values, *names.labels, *names.globals, *names.kinds, *fields, *local, *FUNCTIONS}


def _evident(context: Context, entry: Entry, parameters: list[str]) -> dict[str, Expr]:
    """The parameters whose fields only one kind has."""
    found = {}
    for name in parameters:
        wanted = {
            phrase.parts[1].word
            for phrase in context.index.expressions[entry.key.at]
            if phrase.form in _FIELDS and phrase.parts[0].is_name(name) and _is_parameter(context, phrase.parts[0])
        }
        known = wanted & set(_every_field(context))
        kinds = [kind for kind in context.kinds if known and known <= set(field_names(context, kind))]
        if len(kinds) == 1:
            found[name] = use(Local(name, thing(kinds[0])))
    return found


def _is_parameter(context: Context, name: Phrase) -> bool:
    symbol = context.index.local_at(name.at)
    return symbol is not None and symbol.category is Category.PARAMETER


def _every_field(context: Context) -> list[str]:
    rules = (name.partition(".")[2] for name in context.names.rules if "." in name)
    return ["top", *rules, *(name for kind in context.kinds for name in field_names(context, kind))]


def _check_each_expression(context: Context, entry: Entry, scope: Scope) -> None:
    """Checking a line stops at the first parameter of unknown type, so this tries every part of it alone."""
    if not scope.is_partial:
        return
    phrases = context.index.expressions[entry.key.at]
    skipped = {part for phrase in phrases for part in _not_values(phrase)}
    for phrase in phrases:
        if phrase not in skipped and phrase.form not in _FRAGMENTS:
            with context.catching():
                _check_alone(context, phrase, scope)


def _not_values(phrase: Phrase) -> list[Phrase]:
    """The parts that only look like values: `1 in 6` in `chance`, `x in SET` in `count`, and a last `otherwise`."""
    if phrase.form is Syntax.CALL and phrase.parts[0].is_name("chance", "count", "any"):
        return [part for inner in phrase.parts[1:] if inner.form is Syntax.IN for part in (inner, inner.parts[0])]
    if phrase.form is Syntax.CALL and phrase.parts[0].is_name("repetitions"):
        return [part for inner in phrase.parts[1:] for part in inner.walk()]
    return [phrase] if phrase.is_name("otherwise") else []


def _check_alone(context: Context, phrase: Phrase, scope: Scope) -> None:
    if phrase.form in _FIELDS:
        _check_field(context, phrase, scope)
    if wanted := _wanted_of_parts(phrase):
        for part in phrase.parts:
            with context.catching():
                context.expressions.expect(part, scope, wanted)
    if not _depends_on_its_setting(context, phrase):
        context.expressions.check(phrase, scope)


def _check_field(context: Context, phrase: Phrase, scope: Scope) -> None:
    """Whatever stands before the dot, something must have the field."""
    try:
        context.expressions.check(phrase.parts[0], scope)
    except Undetermined:
        name = phrase.parts[1]
        known = _every_field(context)
        if name.word not in known and context.has_whole_world:
            raise Problem("no-such-field", name.at, did_you_mean(name.word, known), name=name.word) from None


def _wanted_of_parts(phrase: Phrase) -> Type | None:
    if phrase.form in (Syntax.AND, Syntax.OR):
        return TRUTH
    return NUMBER if phrase.form is Syntax.ARITHMETIC and phrase.word not in ("+", "-") else None


def _depends_on_its_setting(context: Context, phrase: Phrase) -> bool:
    """Whether it has a word or a number that could be a value of some kind, if that kind were wanted."""
    if phrase.form in _SELF_CONTAINED:
        return False
    word = phrase.quoted.words if phrase.quoted else phrase.word.lstrip("0") or phrase.word
    spellings = {word, f"-{word}", f"+{word}"}
    if phrase.is_name("none") or any(not spellings.isdisjoint(kind.names) for kind in context.kinds):
        return True
    return any(_depends_on_its_setting(context, part) for part in phrase.parts)
