"""Checks the keys of each entry of `define`, and makes a store of one that the table shows."""

from __future__ import annotations

from rulespec.language.checker.coercion import settled
from rulespec.language.checker.context import Context
from rulespec.language.checker.definitions import formula_of
from rulespec.language.checker.names import Declared, Definition
from rulespec.language.checker.prose import about
from rulespec.language.checker.state import audience_of
from rulespec.language.fragments import long_form
from rulespec.language.report import Problem, did_you_mean
from rulespec_interpreter.graph.expressions import Formula
from rulespec_interpreter.graph.stores import Fact
from rulespec_interpreter.graph.things import (
    Kind,
)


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
        fact = Fact(
            name=definition.entry.name.rpartition(".")[2],
            owner=owner,
            at=at,
            about=about(context, keys),
            value=Formula(formula.subject, settled(formula.body)),
        )
        fact.seen_by = audience_of(context, seen_by, fact)
        context.stores.append(fact)
