"""Declares what a game is made of, in an order that lets each part use those before it."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from rulespec.language.checker import boards, kinds, rows, state
from rulespec.language.checker.context import Context
from rulespec.language.checker.declarations import declare
from rulespec.language.checker.names import Declared
from rulespec.language.document import Entry, Mapping, Scalar, Sequence
from rulespec.language.fragments import owner_and_name
from rulespec.language.index import Category
from rulespec.language.naming import plural_of
from rulespec_interpreter.graph.things import Kind


def declare_world(context: Context) -> list[tuple[Declared, Kind | None]]:
    """A plain definition can size a board, and a definition about a kind needs that kind: so they come in two lots."""
    report = context.report
    definitions = []

    waiting = list(context.document.mapping("define"))

    def define(is_ready: Callable[[Entry], bool]) -> None:
        for entry in list(filter(is_ready, waiting)):
            with report.catching():
                definitions.append(declare(context, entry, Category.DEFINITION))
        waiting[:] = [entry for entry in waiting if not is_ready(entry)]

    define(lambda entry: "." not in entry.name)
    context.define_early = lambda: define(lambda entry: owner_and_name(entry)[0] in context.names.kinds)
    declarers: dict[str, Callable[[Context, Entry], Kind]] = {
        "kinds": kinds.declare_kind,
        "board": boards.declare_board,
        "components": rows.declare_component,
    }
    for section, declarer in declarers.items():
        for entry in context.document.mapping(section):
            errors = report.errors
            with report.catching():
                declarer(context, entry)
            if report.errors > errors:
                context.names.broken |= {entry.name, plural_of(entry.name), *_words_in(entry)}
                if section == "components" and rows.may_have_rows(entry):  # which could explain any of these
                    context.names.broken |= context.index.field_words | context.index.unknown_words
    define(lambda entry: True)
    state.declare_state(context)
    return definitions


def _words_in(entry: Entry) -> Iterator[str]:
    yield from (entry.name, plural_of(entry.name))
    if isinstance(entry.value, Mapping):
        yield from (word for inner in entry.value for word in _words_in(inner))
    elif isinstance(entry.value, Sequence):
        yield from (item.words for item in entry.value.items if isinstance(item, Scalar))
