"""Checks a whole game, one section after another."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import PurePath

from interpreter import limits
from interpreter.expressions import BINDERS, Expr, Formula, Local, Op
from interpreter.graph import Graph, Invariant, Node
from interpreter.spot import Spot
from interpreter.stores import Fact
from interpreter.things import NUMBER, TRUTH, Kind, thing
from rulespec.language.checker import boards, kinds, state
from rulespec.language.checker.context import Context
from rulespec.language.checker.decks import hide_decks
from rulespec.language.checker.examples import check_example
from rulespec.language.checker.expressions import Expressions
from rulespec.language.checker.looks import check_looks
from rulespec.language.checker.measures import check_measures
from rulespec.language.checker.options import declare_options
from rulespec.language.checker.prose import about
from rulespec.language.checker.rules import Rulebook
from rulespec.language.checker.scope import Declared, Frame, Scope
from rulespec.language.document import Entry, Mapping, Scalar, Sequence, scalar
from rulespec.language.model import Passage, Rules, Settings
from rulespec.language.naming import plural_of
from rulespec.language.report import Insertion, Problem, Report

_DESCRIBED = ("options", "board", "components", "define", "state", "rules", "end")
_SPECIAL_RULES = ("setup", "round", "turn")


def check_game(
    document: Mapping, seats: int, settings: Settings, examples: list[Entry], top: Spot, report: Report
) -> Rules:
    """The result is sound only if no error was added to the report."""
    context = Context(document, report)
    context.expressions = Expressions(context)
    kinds.declare_standard_names(context, seats, top)
    options = declare_options(context, settings.options)
    definitions = _declare_world(context)
    context.rulebook = rulebook = Rulebook(context)
    context.is_declaring = False
    starts, checked = [rulebook.turns.lay_out()], []
    rulebook.finish()
    rulebook.turns.finish()
    for entry in examples:
        with report.catching():
            checked.append(check_example(context, entry, starts))
    rulebook.finish()
    invariants, progress, passages = list(_invariants(context)), _progress(context), list(_passages(context, settings))
    words = {passage.name: passage.about for passage in passages if passage.section == "options"}
    options = [replace(option, about=words[option.name]) for option in options]
    name, credit, prose = (about(context, document, key) for key in ("name", "credit", "about"))
    looks, measures = dict(check_looks(context)), check_measures(context)
    for declared, owner in definitions:
        with report.catching():
            state.check_definition(context, declared, owner)
    used = set(context.names.used)
    _check_uncalled_rules(context)
    _refuse_misspelt_special_rules(context, used)
    graph = Graph(
        context.players,
        context.kinds,
        context.stores,
        context.active,
        starts,
        rulebook.turns.cycle,
        rulebook.turns.endings,
        invariants,
        progress,
        context.togethers,
    )
    hide_decks(context, graph)
    shown = [store.value for store in graph.stores if isinstance(store, Fact)]
    formulas = filter(None, [progress, *shown, *(store.seen_by for store in graph.stores)])
    expected = (condition for example in checked for condition, _ in example.expect)
    for value in (*(one.body for one in formulas), *(one.value for one in measures.declared), *expected):
        _limit_nesting(value)
    tables = [context.names.globals, *context.names.fields.values(), rulebook.declarations]
    unused = {
        declared.key.at: (declared.what, name)
        for table in tables
        for name, declared in table.items()
        if declared.what != "kind" and declared.key.at not in used
    }
    name = name or PurePath(top.file).stem
    return Rules(name, credit, prose, graph, options, passages, looks, checked, unused, used, measures)


def _declare_world(context: Context) -> list[tuple[Declared, Kind | None]]:
    """A plain definition can size a board, and a definition about a kind needs that kind: so they come in two lots."""
    report, definitions = context.report, []

    def define(about_kinds: bool) -> None:
        for entry in context.document.mapping("define"):
            if ("." in entry.name) == about_kinds:
                with report.catching():
                    definitions.append(state.declare(context, entry, "definition"))

    define(about_kinds=False)
    declarers: dict[str, Callable[[Context, Entry], Kind]] = {
        "kinds": kinds.declare_kind,
        "board": boards.declare_board,
        "components": kinds.declare_component,
    }
    for section, declarer in declarers.items():
        for entry in context.document.mapping(section):
            errors = report.errors
            with report.catching():
                declarer(context, entry)
            if report.errors > errors:
                context.names.broken |= {entry.name, plural_of(entry.name), *_words_in(entry)}
    define(about_kinds=True)
    state.declare_state(context)
    return definitions


def _words_in(entry: Entry) -> Iterator[str]:
    yield from (entry.name, plural_of(entry.name))
    if isinstance(entry.value, Mapping):
        yield from (word for inner in entry.value for word in _words_in(inner))
    elif isinstance(entry.value, Sequence):
        yield from (item.words for item in entry.value.items if isinstance(item, Scalar))


def _check_uncalled_rules(context: Context) -> None:
    rulebook = context.rulebook
    for name, rule in rulebook.rules.items():
        if rule and not rule.parameters and rule.entry.key.at not in context.names.used:
            context.flow.here = Node()
            rulebook.call_by_name(name, rule.entry.key.at, Frame(Node(), turn_end=Node()), Node())
            rulebook.finish()


def _refuse_misspelt_special_rules(context: Context, used: set[Spot]) -> None:
    """Nothing calls such a rule, so it would be skipped without a word."""
    for name, declared in context.rulebook.declarations.items():
        meant, at = name.casefold().replace("_", "").removesuffix("s"), declared.key.at
        if meant in _SPECIAL_RULES and name != meant and at not in used:
            context.report.add(Problem("special-name", at, name=name, meant=meant))
            context.report.upgrades.add(Insertion(at.file, at.start, "unused_"))


def _limit_nesting(value: Expr, searches: int = 0, conditions: int = 0) -> None:
    """For expressions that are lowered only when somebody asks for their value, which is too late to refuse them."""
    if searches > limits.NESTED_LOOPS:
        raise limits.TooLarge("searches inside one another in one expression", limits.NESTED_LOOPS, value.at)
    if conditions > limits.NESTED_CONDITIONS:
        raise limits.TooLarge("conditions inside one another", limits.NESTED_CONDITIONS, value.at)
    for number, part in enumerate(value.args):
        is_lazy = number > 0 and value.op in (Op.IF, Op.AND, Op.OR)
        _limit_nesting(part, searches + (number > 0 and value.op in BINDERS), conditions + is_lazy)


def _invariants(context: Context) -> Iterator[Invariant]:
    for entry in context.document.mapping("invariants"):
        with context.report.catching():
            holds = context.expressions.read(scalar(entry.value), Scope(may_look_back=True), TRUTH)
            yield Invariant(entry.key.words, holds, entry.key.at)


def _progress(context: Context) -> Formula | None:
    with context.report.catching():
        if code := context.document.scalar("progress"):
            player = Local("player", thing(context.players))
            return Formula(player, context.expressions.read(code, Scope().with_local(player), NUMBER))
    return None


def _passages(context: Context, settings: Settings) -> Iterator[Passage]:
    def passage(section: str, entry: Entry) -> Passage:
        keys = entry.value if isinstance(entry.value, Mapping) else Mapping((), entry.key.at)
        actions = tuple(passage("actions", action) for action in keys.mapping("actions"))
        return Passage(section, entry.name, about(context, keys), entry.key.at, actions)

    yield from (passage(section, entry) for section in _DESCRIBED for entry in context.document.mapping(section))
    # The words of another variant may speak of what this game does not have.
    yield from (
        passage("variants", one) for one in context.document.mapping("variants") if one.name in settings.variants
    )
