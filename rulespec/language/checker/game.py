"""Checks a whole game, one section after another."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath

from rulespec.language import tree
from rulespec.language.call_graph import CallGraph
from rulespec.language.checker import rows
from rulespec.language.checker.blocks import BlockChecker
from rulespec.language.checker.context import Context
from rulespec.language.checker.endings import check_endings, number_for_each_player
from rulespec.language.checker.examples import check_example
from rulespec.language.checker.expressions import ExpressionChecker
from rulespec.language.checker.likely_slips import likely_slips
from rulespec.language.checker.looks import check_looks
from rulespec.language.checker.measures import check_measures
from rulespec.language.checker.names import Declared, Definition
from rulespec.language.checker.options import declare_options, require_conditions
from rulespec.language.checker.past import Past
from rulespec.language.checker.preferences import Resolve
from rulespec.language.checker.prose import TRUTHS, about
from rulespec.language.checker.rules import Procedures, declare_rules
from rulespec.language.checker.scope import Phase, Scope, Situation
from rulespec.language.checker.shown_definitions import check_definition, find_scores
from rulespec.language.checker.standard_names import declare_standard_names
from rulespec.language.checker.strategies import check_strategies
from rulespec.language.checker.tables import fixed_tables
from rulespec.language.checker.uncalled import check_uncalled
from rulespec.language.checker.vocabulary import CheckersVocabulary
from rulespec.language.checker.world import declare_world
from rulespec.language.document import Broken, Entry, Mapping, scalar
from rulespec.language.fragments import turns_in
from rulespec.language.index import Category, Index
from rulespec.language.measures import Measures
from rulespec.language.model import STARTING_RULES, CheckedRules, Example, Passage, Settings
from rulespec.language.questions import read_questions
from rulespec.language.report import Insertion, Problem, Report, did_you_mean
from rulespec.language.strategies import expressions_in
from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.expressions import BINDERS, Expr, Op
from rulespec_interpreter.graph.nodes import Invariant
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.stores import Fact
from rulespec_interpreter.graph.things import NUMBER, TRUTH

_DESCRIBED = ("options", "board", "components", "define", "state", "rules", "end")


def check_game(
    document: Mapping,
    index: Index,
    resolve: Resolve,
    seats: int,
    settings: Settings,
    examples: list[Entry],
    top: Span,
    report: Report,
) -> CheckedRules:
    """The result is whole only if no error was added to the report."""
    context = Context(document, index, settings.variants, report)
    context.expressions = ExpressionChecker(context)
    declare_standard_names(context, seats, top)
    context.past = Past(context.expressions, context.stores, context.active)
    rows.read_rows(context)
    options = declare_options(context, settings.options)
    definitions = declare_world(context)
    require_conditions(context, options)
    sections = (document.get(section) for section in ("kinds", "board", "components", "define", "state"))
    context.has_whole_world = not context.names.broken and not any(isinstance(one, Broken) for one in sections)
    declare_rules(context)
    context.is_declaring = False
    blocks = BlockChecker(context, Procedures(context))
    game = _course_of_play(context, blocks)
    checked = []
    for entry in examples:
        with report.catching():
            checked.append(check_example(context, entry, blocks, game))
    blocks.check_called_rules()
    game.invariants = list(_invariants(context))
    game.progress = number_for_each_player(context, context.document, "progress")
    game.memory = _memory(context)
    passages = list(_passages(context, settings))
    words = {passage.name: passage.about for passage in passages if passage.section == "options"}
    options = [replace(option, about=words.get(option.name, "")) for option in options]
    name, credit, prose = (about(context, document, key) for key in ("name", "credit", "about"))
    measures = check_measures(context)
    read_questions(document, report)
    for declared, owner in definitions:
        with report.catching():
            check_definition(context, declared, owner)
    strategies = check_strategies(context, list(blocks.procedures.made.values()), resolve, settings, top)
    defined = [(one.meaning, owner) for one, owner in definitions if isinstance(one.meaning, Definition)]
    scores = find_scores(context, defined)
    looks = dict(check_looks(context, scores))
    used = set(context.names.used)
    check_uncalled(context, blocks, defined)
    context.past.hand_to(game)
    game.procedures = list(blocks.procedures.made.values())
    for call in CallGraph(game.procedures).nesting_calls() if not report.errors else ():
        if call.procedure.runs_together:
            report.add(Problem("recursion", call.at, name=call.procedure.name))
    _refuse_misspelt_special_rules(context, used)
    for slip in likely_slips(game) if not report.errors else ():  # a line with a mistake is missing from the tree
        report.add(slip)
    for value in (*_asked_for_later(game, measures, checked), *expressions_in(strategies)):
        _limit_nesting(value)
        for function in value.functions():
            _limit_nesting(function.body, searches=1)
    return CheckedRules(
        name=name or PurePath(top.file).stem,
        credit=credit,
        about=prose,
        tree=game,
        index=index,
        options=options,
        passages=passages,
        looks=looks,
        examples=checked,
        unused=_unused(context, used),
        used=used,
        measures=measures,
        rows=context.rows,
        tables=list(fixed_tables(definition for definition, _ in defined)),
        definitions={one.entry.name: one.formula for one, _ in defined if one.formula},
        scores=scores,
        strategies=strategies,
        vocabulary=CheckersVocabulary(context, resolve),
    )


def _course_of_play(context: Context, blocks: BlockChecker) -> tree.Ruleset:
    """The endings, the rules that the language itself runs, and all that those call."""
    rules = context.names.rules
    section = context.document.entry("rules")
    call = blocks.procedures.call_by_name
    at = section.key.at if section else context.active.at
    game = tree.Ruleset(
        at, context.players, context.kinds, context.stores, context.active, context.boxes, context.with_audience
    )
    game.endings = check_endings(context)
    if "turn" not in rules:
        near = did_you_mean("turn", rules).replace("Did you mean", "Should it be the rule")
        context.report.add(Problem("no-turn", at, near))
    if "round" in rules:
        game.round = call("round", Situation(Phase.ROUND))
    else:
        game.turn = call("turn", Situation(Phase.TURN))
    game.setup = call("setup", Situation(Phase.SETUP))
    blocks.check_called_rules()
    game.mentions_active = context.mentions_active
    return game


def _refuse_misspelt_special_rules(context: Context, used: set[Span]) -> None:
    """Nothing calls such a rule, so it would be skipped without a word."""
    for rule in filter(None, context.names.rules.values()):
        name = rule.entry.name
        at = rule.entry.key.at
        meant = name.casefold().replace("_", "").removesuffix("s")
        if meant in STARTING_RULES and name != meant and at not in used:
            context.report.add(Problem("special-name", at, name=name, meant=meant))
            context.report.upgrades.add(Insertion(at.file, at.start, "unused_"))


def _unused(context: Context, used: set[Span]) -> dict[Span, tuple[str, str]]:
    names = context.names
    rules = {name: Declared(Category.RULE, rule.entry.key) for name, rule in names.rules.items() if rule}
    return {
        declared.key.at: (declared.category.value, name)
        for table in (names.globals, *names.fields.values(), rules)
        for name, declared in table.items()
        if declared.category is not Category.KIND and declared.key.at not in used
    }


def _asked_for_later(game: tree.Ruleset, measures: Measures, examples: list[Example]) -> Iterator[Expr]:
    """The expressions that are lowered only when somebody asks for their value, which is too late to refuse them."""
    shown = [store.value for store in game.stores if isinstance(store, Fact)]
    formulas = filter(None, [game.progress, *shown, *(store.seen_by for store in game.stores)])
    yield from (formula.body for formula in formulas)
    yield from (measure.value for measure in measures.declared)
    yield from (condition for example in examples for condition, _ in example.expect)


def _limit_nesting(value: Expr, searches: int = 0, conditions: int = 0) -> None:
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


def _memory(context: Context) -> int:
    with context.report.catching():
        if code := context.document.scalar("memory"):
            is_in_words = code.words in (*TRUTHS, "none") or code.words.endswith((" round", " rounds"))
            turns = (
                0 if is_in_words else context.fixed(context.expressions.read(turns_in(code), Scope(), NUMBER), code.at)
            )
            if turns < 1:
                hint = "Write `memory: 1 turn` or, for a whole round, `memory: count(players) turns`."
                raise Problem("misplaced", code.at, hint, what="This must be a number of turns, from 1.")
            return turns
    return 0


def _passages(context: Context, settings: Settings) -> Iterator[Passage]:
    def passage(section: str, entry: Entry) -> Passage:
        keys = entry.inner
        actions = tuple(passage("actions", action) for action in keys.mapping("actions"))
        return Passage(section, entry.name, about(context, keys), entry.key.at, actions)

    yield from (passage(section, entry) for section in _DESCRIBED for entry in context.document.mapping(section))
    # The words of another variant may speak of what this game does not have.
    yield from (
        passage("variants", one) for one in context.document.mapping("variants") if one.name in settings.variants
    )
