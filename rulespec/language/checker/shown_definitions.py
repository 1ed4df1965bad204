"""Checks the keys of each entry of `define`, and finds those that the table shows."""

from __future__ import annotations

from collections.abc import Iterator

from rulespec.language.checker.coercion import settled
from rulespec.language.checker.context import Context
from rulespec.language.checker.definitions import formula_of
from rulespec.language.checker.names import Declared, Definition
from rulespec.language.checker.prose import about
from rulespec.language.checker.state import audience_of
from rulespec.language.fragments import long_form, owner_and_name
from rulespec.language.index import Category
from rulespec.language.report import Problem, did_you_mean
from rulespec.language.syntax import Syntax
from rulespec_interpreter.graph.expressions import Formula
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.stores import Fact
from rulespec_interpreter.graph.things import (
    NUMBER,
    Kind,
)
from rulespec_interpreter.graph.walking import reachable


def check_definition(context: Context, declared: Declared, owner: Kind | None) -> None:
    """Checks a definition even if nothing uses it, and shows it to those in its `seen_by`."""
    definition = declared.meaning
    at = declared.key.at
    if not isinstance(definition, Definition):
        return
    keys = long_form(definition.entry)
    for entry in keys or ():
        if entry.name not in ("about", "value", "seen_by"):
            raise Problem(
                "unknown-key", entry.key.at, did_you_mean(entry.name, ["about", "seen_by"], True), key=entry.name
            )
    seen_by = keys.scalar("seen_by") if keys else None
    if definition.parameters:
        if seen_by:
            raise Problem("misplaced", seen_by.at, what="A definition with parameters cannot be shown.")
        return
    formula = formula_of(context, definition, owner, at)
    if keys and seen_by:
        context.names.used.add(at)
        fact = _fact(context, definition, formula, owner)
        fact.seen_by = audience_of(context, seen_by, fact)
        context.stores.append(fact)


def _fact(context: Context, definition: Definition, formula: Formula, owner: Kind | None) -> Fact:
    entry = definition.entry
    keys = long_form(entry)
    return Fact(
        name=owner_and_name(entry)[1],
        owner=owner,
        at=entry.key.at,
        about=about(context, keys) if keys else "",
        value=Formula(formula.subject, settled(formula.body)),
    )


def find_scores(context: Context, definitions: list[tuple[Definition, Kind | None]]) -> list[Fact]:
    """The numbers for each player that endings go by, and that have no `seen_by`.

    They are no stores, as only the table shows them: they give a seat nothing that its view does not.
    """
    by_key = {definition.entry.key.at: definition for definition, _ in definitions}
    numbers = {
        definition.entry.key.at: _fact(context, definition, formula, owner)
        for definition, owner in definitions
        if owner is context.players and (formula := definition.formula) and _is_a_changing_number(formula)
    }

    def used_by(key: Span) -> list[Span]:
        return [] if key in numbers else [at for at in _keys_named_in(context, key) if at in by_key]

    deciding = set(reachable([ending.key.at for ending in context.document.mapping("end")], used_by))
    deciding -= {store.at for store in context.stores}
    return [fact for at, fact in numbers.items() if at in deciding]


def _is_a_changing_number(formula: Formula) -> bool:
    return formula.body.type == NUMBER and formula.body.reads_state


def _keys_named_in(context: Context, key: Span) -> Iterator[Span]:
    """Of the entries that the code of this one names, other than to break a tie."""
    names = context.names
    phrases = context.index.expressions[key]
    tie_breaks = {part for phrase in phrases if phrase.form is Syntax.THEN for part in phrase.parts[1].walk()}
    for word in (part for phrase in phrases for part in (phrase, *phrase.parts) if part not in tie_breaks):
        symbol = context.index.uses.get(word.at)
        if symbol and symbol.category is Category.DEFINITION:
            owner = names.kinds.get(symbol.owner)
            if declared := (names.fields[owner] if owner else names.globals).get(symbol.name):
                yield declared.key.at
