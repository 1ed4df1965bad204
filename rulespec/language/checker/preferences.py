"""Checks one line of a strategy, for each action that it can be about."""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce

from rulespec.language import tree
from rulespec.language.checker import comparisons
from rulespec.language.checker.coercion import coerce, is_open
from rulespec.language.checker.context import Context
from rulespec.language.checker.decision_points import CHOOSE, DecisionPoint, decision_points, words_in
from rulespec.language.checker.numerals import is_numeral
from rulespec.language.checker.scope import Scope
from rulespec.language.document import Scalar
from rulespec.language.index import Category, LocalNames, Symbol
from rulespec.language.naming import joined, name_type
from rulespec.language.parser import parse_expression
from rulespec.language.preferences import Clause, Clauses, clauses_of
from rulespec.language.report import Problem, did_you_mean, listed
from rulespec.language.shorthands import count_of, negated
from rulespec.language.strategies import Interpretation, StrategyLine
from rulespec.language.syntax import Phrase, Syntax
from rulespec.language.tokens import raw_tokens
from rulespec_interpreter.graph.expressions import YES, Expr, Local, Op, choose, combine, test, use
from rulespec_interpreter.graph.preferences import Whim
from rulespec_interpreter.graph.things import NUMBER, TRUTH, Form, Type, thing

Resolve = Callable[[Phrase, LocalNames], None]  # notes in the index what the names in an expression mean

_NOTHING = ("nothing", "none")
_OPENING_HINTS = {
    **dict.fromkeys(["if", "when", "unless"], "The action comes first, and then its condition: `{example} if ...`."),
    **dict.fromkeys(["always", "otherwise", "else", "then"], "Leave that word out. The first line that fits counts."),
    **dict.fromkeys(
        ["never", "avoid", "don", "do", "not"],
        "Say what the player does instead. `{example} unless ...` leaves some choices out, for later lines to settle.",
    ),
}
_WORD_HINTS = {
    "I me my mine myself you your self": "The one who decides is called `player`, as in `player.score`.",
    "opponent opponents enemy rival": "The next player is `player.next`, and all the others are `players - player`.",
    "best worst cheapest dearest expensive biggest smallest largest strongest weakest": (
        "Say by what, as in `buy card with the highest card.cost`, or `with the lowest`."
    ),
    "nothing": "To pick nothing, name the action that does so instead.",
}


class LineChecker:
    def __init__(self, context: Context, procedures: list[tree.Procedure], resolve: Resolve) -> None:
        self._resolve = resolve
        self._context = context
        self._points = decision_points(procedures)
        self._heads = list(dict.fromkeys(" ".join(point.heads[0]) for point in self._points if point.heads))
        self.example = self._heads[0] if self._heads else CHOOSE

    def check(self, line: Scalar) -> StrategyLine:
        """It is about every action that its first words name, and that the rest makes sense for."""
        clauses = clauses_of(line)
        words = clauses.words
        interpretations: list[Interpretation] = []
        problems: list[Problem] = []
        for length in range(len(words), 0, -1):
            head = words_in(" ".join(words[:length]))
            is_whole = bool(words_in(words[length - 1]))
            for point in self._points if is_whole else ():
                if head in point.heads:
                    try:
                        action = _ForOneAction(self._context, self._resolve, point, line)
                        interpretations.append(action.read(clauses, length))
                    except Problem as problem:
                        problems.append(problem)
            if interpretations:
                return StrategyLine(line.at, interpretations)
        if not problems:
            raise self._unknown_action(clauses)
        # The action for which most of the line made sense is likely to be the one that was meant.
        latest = max(problems, key=lambda one: one.at.start)
        if latest.code in ("unknown-name", "unexpected"):
            latest.hint = self._hint_on_wording(line) or latest.hint
        raise latest

    def _hint_on_wording(self, line: Scalar) -> str:
        """For everyday words that mean nothing in this game."""
        names = self._context.names
        words = {token[0] for token in raw_tokens(line)}.difference(names.globals, names.values, names.labels)
        return next((hint for some, hint in _WORD_HINTS.items() if words.intersection(some.split())), "")

    def _unknown_action(self, clauses: Clauses) -> Problem:
        word = clauses.words[0]
        heads = dict.fromkeys(" ".join(head) for point in self._points for head in point.heads)
        example = next((one for one in clauses.words if one in heads), self.example)
        hint = _OPENING_HINTS.get(word.casefold(), "").format(example=example)
        hint = hint or did_you_mean(clauses.opening.words, heads) or did_you_mean(word, heads)
        hint = hint or f"A line begins with an action. {did_you_mean('', self._heads, True)}".strip()
        return Problem("unknown-action", clauses.opening.span(0, len(word)), hint, name=word)


class _ForOneAction:
    def __init__(self, context: Context, resolve: Resolve, point: DecisionPoint, line: Scalar) -> None:
        self._resolve = resolve
        self._context = context
        self._point = point
        self._title = " ".join(point.heads[0])
        self._player = Local("player", thing(context.players))
        named = {**point.names, "player": self._player} | {pick.name: pick for pick in point.picks}
        self._scope = Scope({name: use(local) for name, local in named.items()})
        self._around = LocalNames().adding(*(Symbol(Category.SUBJECT, name, line.at) for name in named))
        self._conditions: list[Expr] = []
        self._figures: list[Expr] = []
        self._whims: list[Whim] = []

    def read(self, clauses: Clauses, head_length: int) -> Interpretation:
        waiting = list(self._point.picks)
        for target in clauses.targets(head_length):
            waiting = self._target(target, waiting)
        for clause in clauses.conditions:
            holds = self._settled(self._context.expressions.deferred(self._phrase(clause.code), self._scope, TRUTH))
            self._conditions.append(holds if clause.is_positive else test(Op.NOT, holds))
        self._figures += map(self._figure, clauses.figures)
        condition = reduce(lambda one, other: test(Op.AND, one, other), self._conditions or [YES])
        point = self._point
        return Interpretation(
            point.at, point.name, self._player, point.picks, condition, tuple(self._figures), tuple(self._whims)
        )

    def _settled(self, deferred: tree.Deferred) -> Expr:
        """A condition can use `chance`, which is the strategy's own and no event in the game."""
        value = deferred.value
        for pause in reversed(deferred.pauses):
            assert isinstance(pause, tree.Pause)
            if isinstance(pause, tree.Either):
                then, otherwise = map(self._settled, (pause.then, pause.otherwise))
                value = value.substitute(pause.result, choose(pause.condition, then, otherwise))
            elif isinstance(pause, tree.Chance):
                chances, total = (self._context.fixed(one, pause.at) for one in (pause.chances, pause.total))
                if not 0 <= chances <= total or total < 1:
                    raise Problem("strategy-odds", pause.at)
                self._whims.append(Whim(pause.result, chances, total))
            else:
                raise Problem("strategy-pause", pause.at)
        return value

    def _phrase(self, code: Scalar) -> Phrase:
        """Which names are known depends on the action, so they are resolved again for each."""
        phrase = parse_expression(code)
        self._resolve(phrase, self._around)
        return phrase

    def _target(self, target: Scalar, waiting: list[Local]) -> list[Local]:
        """Narrows the first of the waiting picks that the target can be meant for, and gives those after it."""
        if not waiting:
            hint = "For any of several, put `or` between them. For an order, use a line each." * bool(self._point.picks)
            picked = f"only {listed(pick.name for pick in self._point.picks)}" if self._point.picks else "nothing"
            raise Problem("nothing-picked", target.at, hint, action=self._title, picked=picked)
        phrase = self._phrase(target)
        problems = []
        for position, pick in enumerate(waiting):
            if phrase.is_name(pick.name):
                return waiting[position + 1 :]
        for position, pick in enumerate(waiting):
            try:
                self._narrow(pick, phrase)
                return waiting[position + 1 :]
            except Problem as problem:
                problems.append(problem)
        raise problems[0]

    def _narrow(self, pick: Local, phrase: Phrase) -> None:
        if not pick.type.is_set:
            self._conditions.append(self._fits(use(pick), phrase))
            return
        if phrase.is_name(*_NOTHING):
            self._conditions.append(test(Op.NOT, test(Op.ANY, use(pick))))
            return
        member = Local("", pick.type.member)
        fits = self._fits(use(member), phrase)
        if member not in fits.free:
            self._conditions.append(fits)
            return
        # As many of these as it can, with as few others as it must.
        wanted = Expr(Op.FILTER, pick.type, use(pick), fits, data=member, at=phrase.at)
        self._conditions.append(test(Op.ANY, wanted))
        self._figures += [count_of(wanted, wanted.at), negated(count_of(use(pick)))]

    def _fits(self, picked: Expr, phrase: Phrase) -> Expr:
        """Whether a thing is the one named, is among those named, or has that attribute. A condition is just that."""
        if phrase.form is Syntax.OR:
            return test(Op.OR, *(self._fits(picked, side) for side in phrase.parts))
        value = self._context.expressions.value(phrase, self._scope, picked.type)
        if value.type == TRUTH:
            return value
        if _is_like(picked.type, value.type):
            return comparisons.matches(picked, value, phrase.at)
        attributes = picked.type.kind.attributes if picked.type.kind else {}
        alike = [name for name, one in attributes.items() if one.type.kind and one.type.kind is value.type.kind]
        if len(alike) != 1:
            numbers = [f"`{picked.data.name}.{name}`" for name, one in attributes.items() if one.type == value.type]
            hint = f"Say which is meant after `if`: {joined(numbers, 'or')}." if numbers and picked.data.name else ""
            have, want = name_type(value.type), name_type(picked.type)
            raise Problem("not-picked", phrase.at, hint, have=have, action=self._title, want=want)
        attribute = attributes[alike[0]]
        own = Expr(Op.LOOKUP, attribute.type, picked, data=(alike[0], attribute.values), at=phrase.at)
        if own.type.is_set:
            return test(Op.ANY, combine(Op.WITHIN, own, coerce(value, own.type, phrase.at)))
        return comparisons.matches(own, value, phrase.at)

    def _figure(self, clause: Clause) -> Expr:
        at = clause.code.at
        picks = self._point.picks
        value = self._context.expressions.value(self._phrase(clause.code), self._scope)
        if value.free.isdisjoint(picks):
            names = listed((pick.name for pick in picks), "or")
            hint = f"Work it out from {names}, which is what is picked." if picks else "That action picks nothing."
            raise Problem("nothing-to-rank", at, hint, action=self._title)
        if value.type.is_set:
            value = count_of(value, value.at)
        elif value.type.form is Form.THING and not is_numeral(value.type):
            value = comparisons.position(value, "position, to rank it", at)
        value = coerce(value, NUMBER, at)
        return value if clause.is_positive else negated(value, value.at)


def _is_like(picked: Type, named: Type) -> bool:
    are_numbers = all(one.form in (Form.NUMBER, Form.NUMBERS) or is_numeral(one) for one in (picked, named))
    return are_numbers or is_open(named) or (picked.kind is not None and picked.kind is named.kind)
