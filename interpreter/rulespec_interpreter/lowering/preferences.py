"""Lowers a strategy: which choice it takes at a decision."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.expressions import Expr, Local, Op, combine, use
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.nodes import Action, Node, Offer
from rulespec_interpreter.graph.preferences import NO_STEP, Preference, Preferences
from rulespec_interpreter.graph.things import Form
from rulespec_interpreter.lowered import Channel, Emit, Statement, Value
from rulespec_interpreter.lowering.choices import ActionChoices
from rulespec_interpreter.lowering.code import lift
from rulespec_interpreter.lowering.flow import Lowering
from rulespec_interpreter.lowering.subsets import PLENTY


class Preferred(NamedTuple):
    action: Action
    picks: list[Value]
    ticket: Value | None  # among those of its action, where it was found by that


class StrategyDecision:
    """The choices at one pause, as a strategy looks through them. Code whose result goes unused is pruned later."""

    def __init__(self, lowering: Lowering, node: Node) -> None:
        assert isinstance(node.exit, Offer)
        self._offer = node.exit
        self._values = lowering.values
        self._code = lowering.code
        self._merges = lowering.equal_copies.merges
        self._actor = self._code.known(self._code.load(lowering.program.actor), 0, lowering.graph.players.size - 1)
        self._choices: dict[Action, ActionChoices] = {}

    def _choices_of(self, action: Action) -> ActionChoices:
        if action not in self._choices:
            self._choices[action] = ActionChoices(self._values, action, self._is_open(action), self._merges)
        return self._choices[action]

    def _is_open(self, action: Action) -> Value:
        return self._code.eq(self._first_ticket(action), 0) if action.last_resort else lift(1)

    def _choices_for(self, preference: Preference) -> ActionChoices:
        """Where it names what it wants, the rules are asked only whether those are on offer."""
        action = preference.action
        named = _named_in(preference)
        if named is None:
            return self._choices_of(action)
        (pick,) = action.picks
        narrowed = replace(pick, among=_within(pick.among, named))
        merges = {narrowed: self._merges[pick]} if pick in self._merges else {}
        return ActionChoices(self._values, replace(action, picks=[narrowed]), self._is_open(action), merges)

    def _first_ticket(self, action: Action) -> Value:
        earlier = self._offer.actions[: self._offer.actions.index(action)]
        return reduce(self._code.add, (self._choices_of(one).count for one in earlier), lift(0))

    def preferred(self, preferences: Sequence[Preference]) -> Iterator[Preferred]:
        """Yields inside the code that runs if a preference fits. The caller must leave the block from there."""
        for preference in preferences:
            choices = self._choices_for(preference)
            if choices.members:
                found = self._best_member(preference, choices.members)
            elif preference.action.picks:
                found = self._best_of_all(preference, choices)
            else:
                found = self._without_picks(preference, choices)
            with ExitStack() as bindings:
                for local, chances, total in preference.whims:
                    holds = self._code.lt(self._below(lift(total)), chances)
                    bindings.enter_context(self._values.binding(local, holds))
                for preferred in found:
                    known = dict(self._choices)
                    yield preferred
                    self._choices = known  # what was worked out inside is not there for the next preference

    def ticket_of(self, preferred: Preferred) -> Value:
        code = self._code
        choices = self._choices_of(preferred.action)
        own = preferred.ticket
        if own is None:
            ticket = code.variable(0, 0, PLENTY)
            with code.loop():
                tried = choices.as_ticket(code.load(ticket))
                code.leave_if(code.eq(choices.picks_of(tried)[0], preferred.picks[0]))
                code.put(ticket, code.add(tried, 1))
            own = code.load(ticket)
        return code.add(self._first_ticket(preferred.action), own)

    def _without_picks(self, preference: Preference, choices: ActionChoices) -> Iterator[Preferred]:
        code = self._code
        with code.when(code.either(choices.count, lambda: self._values.value(preference.condition), lambda: 0)):
            yield Preferred(preference.action, [], lift(0))

    def _best_member(self, preference: Preference, members: Value) -> Iterator[Preferred]:
        """One member of a set is picked, so the set can be narrowed as a whole."""
        code, values = self._code, self._values
        picked = preference.action.picks[0].local
        fitting = values.filters.keep(members, picked, preference.condition)
        with code.when(code.any(fitting)):
            for figure in preference.figures:
                among = Local("", picked.type.many)
                with values.binding(among, fitting):
                    fitting = values.value(Expr(Op.MOST, among.type, use(among), figure, data=picked, at=figure.at))
            is_tied = code.any(code.rest(fitting))
            position = code.either(
                is_tied, lambda: code.nth(fitting, self._below(code.count(fitting))), lambda: code.lowest(fitting)
            )
            yield Preferred(preference.action, [values.member(position, picked.type)], None)

    def _best_of_all(self, preference: Preference, choices: ActionChoices) -> Iterator[Preferred]:
        """Tries each choice. The n-th that ties with the best so far takes its place once in n times."""
        code, values = self._code, self._values
        action = preference.action
        last = max(choices.count.hi - 1, 0)
        site = FaultSite(Trouble.TOO_MANY_CHOICES, self._offer.at, self._offer.name)
        code.require(code.le(choices.count, limits.CHOICES), site)
        records = [code.variable(0, -limits.LARGEST_NUMBER, limits.LARGEST_NUMBER) for _ in preference.figures]
        coming = code.variable(0, 0, last + 1)
        best = code.variable(0, 0, last)
        ties = code.variable(0, 0, PLENTY)
        with code.loop(), ExitStack() as scope:
            code.leave_if(code.le(choices.count, code.load(coming)))
            ticket = code.known(code.load(coming), 0, last)
            code.put(coming, code.add(ticket, 1))
            code.put(values.rounds, 0)  # the limit on searches is for each choice
            for pick, picked in zip(action.picks, choices.picks_of(ticket), strict=True):
                scope.enter_context(values.binding(pick.local, picked))
            scope.enter_context(code.when(values.value(preference.condition)))
            figures = [values.value(figure) for figure in preference.figures]
            is_better = code.eq(code.load(ties), 0)
            is_level = lift(1)
            for figure, record in zip(figures, records, strict=True):
                is_better = code.union(is_better, code.both(is_level, code.lt(code.load(record), figure)))
                is_level = code.both(is_level, code.eq(code.load(record), figure))
            with code.when(code.union(is_better, is_level)):
                tied = code.select(is_better, 1, code.min(code.add(code.load(ties), 1), PLENTY))
                code.put(ties, tied)
                for figure, record in zip(figures, records, strict=True):
                    code.put(record, figure)
                with code.when(code.either(is_better, lambda: 1, lambda: code.eq(self._below(tied), 0))):
                    code.put(best, ticket)
        with code.when(code.any(code.load(ties))):
            yield Preferred(action, choices.picks_of(code.load(best)), code.load(best))

    def _below(self, count: Value) -> Value:
        """A random number, from the stream of whoever decides."""
        drawn = Value("choose", (self._actor, count, lift(NO_STEP)), 0, max(count.hi - 1, 1))
        self._code.emit(drawn)
        return drawn


def _named_in(preference: Preference) -> Expr | None:
    """A fixed set, with every copy of its members, that the one pick must be in."""
    first = preference.condition
    while first.op is Op.AND:
        first = first.args[0]
    if first.op is not Op.MEMBER or len(preference.action.picks) != 1:
        return None
    member, named = first.args
    picked = preference.action.picks[0].local
    if member.data is not picked or named.op is not Op.CONST or picked.type.form is not Form.THING:
        return None
    return named if all(sort & named.data in (0, sort) for sort in picked.type.of.sorts) else None


def _within(among: Expr, named: Expr) -> Expr:
    if among.op is Op.FILTER:
        return among.with_args(_within(among.args[0], named), among.args[1])
    return combine(Op.WITHIN, among, named)


def preferred_ticket(lowering: Lowering, preferences: Preferences) -> list[Statement]:
    """Code that emits the ticket that a strategy takes, if it has a preference here. It must stop at an `Emit`."""
    code = lowering.code
    with lowering.values.asking() as body:
        for pause, node in enumerate(lowering.program.pauses):
            if node and isinstance(node.exit, Offer) and node.exit in preferences:
                with code.when(code.eq(code.load(lowering.program.pause), pause)):
                    decision = StrategyDecision(lowering, node)
                    for preferred in decision.preferred(preferences[node.exit]):
                        code.emit(Emit(Channel.WORD, (decision.ticket_of(preferred),)))
    return body
