"""Checks a trial, `VALUE after rule()`, and writes the rule's statements out as the steps of one expression."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from rulespec.language import tree
from rulespec.language.checker.blocks import BlockChecker
from rulespec.language.checker.context import Context
from rulespec.language.checker.rules import Procedures
from rulespec.language.checker.scope import Phase, Scope, Situation
from rulespec.language.report import AlreadyReported, Problem
from rulespec.language.shorthands import is_none
from rulespec.language.syntax import Phrase, Syntax
from rulespec_interpreter.graph.expressions import (
    LOCATIONS,
    NO,
    YES,
    Expr,
    Local,
    Op,
    choose,
    combine,
    const,
    let,
    test,
    use,
)
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import NUMBER, TRUTH, Type
from rulespec_interpreter.graph.trials import is_steady, touched_by

_NOTHING = test(Op.SEQUENCE)
_UNSEEN = (tree.Say, tree.Show, tree.GoesNext, tree.CheckEndings)  # no value can depend on these
_PAUSES = {
    tree.Roll: "rolls",
    tree.Chance: "rolls",
    tree.Draw: "draws",
    tree.Agreement: "asks a player",
    tree.Chooses: "asks a player",
    tree.Decision: "asks a player",
    tree.Together: "asks the players",
    tree.TakesTurn: "hands out a turn",
}


def trial(context: Context, phrase: Phrase, scope: Scope, hint: Type | None) -> Expr:
    wanted, call = phrase.parts
    if context.is_declaring:
        raise Problem("misplaced", phrase.at, what="`after` cannot be used to declare things or state.")
    if call.form not in (Syntax.CALL, Syntax.FIELD_CALL):
        raise Problem("trial", call.at)
    # A parameter keeps the value that it was given, whatever the trial changes.
    stand_ins = {name: Local(name, value.type) for name, value in scope.given.items() if value.reads_state}
    inner = Scope(scope.given | {name: use(local) for name, local in stand_ins.items()}, scope.bound)
    inner = replace(inner, situation=Situation(Phase.TURN), is_partial=scope.is_partial)
    steps = _steps(context, call, inner)
    value = context.expressions.value(wanted, inner, hint)
    found = Expr(Op.AFTER, value.type, steps, value, at=phrase.at)
    for name, local in stand_ins.items():
        found = found.substitute(local, scope.given[name])
    return found


def require_one_reading(phrase: Phrase, joined: Expr) -> None:
    """Read aloud, `a and b after rule()` can mean that both are tried. That matters if the rule changes `a`."""
    if not _ends_in_a_trial(phrase.parts[1]) or _ends_in_a_trial(phrase.parts[0]):
        return
    left, right = joined.args
    touched = {one for part in right.walk() if part.op is Op.AFTER for one in touched_by(part.args[0])}
    for part in left.walk():
        if (part.op is Op.READ and part.data in touched) or (part.op in LOCATIONS and part.type.kind in touched):
            raise Problem("trial-brackets", phrase.at, word=phrase.form.name.lower())


def _ends_in_a_trial(phrase: Phrase) -> bool:
    if phrase.form in (Syntax.NOT, Syntax.AND, Syntax.OR):
        return _ends_in_a_trial(phrase.parts[-1])
    return phrase.form is Syntax.AFTER


def _steps(context: Context, call: Phrase, scope: Scope) -> Expr:
    name = call.parts[1 if call.form is Syntax.FIELD_CALL else 0].word
    if call in context.tried:
        raise Problem("trial-circular", call.at, name=name)
    errors = context.report.errors
    procedures = Procedures(context)
    block: tree.Block = []
    context.tried.add(call)
    try:
        check_call = procedures.call if call.form is Syntax.CALL else procedures.call_for
        block.append(check_call(call, scope.pausing_in(block)))
        BlockChecker(context, procedures).check_called_rules()
    finally:
        context.tried.remove(call)
    if context.report.errors > errors:
        raise AlreadyReported
    steps = _StepWriter(context, name, call.at).block(block)
    if not steps.is_complete:
        raise Problem("trial-circular", call.at, name=name)
    return steps


@dataclass
class _Running:
    """A rule that is being written out. Once `has_left` is set, its other lines are skipped."""

    procedure: tree.Procedure
    has_left: Expr = field(default_factory=lambda: use(Local("", TRUTH)))


class _StepWriter:
    def __init__(self, context: Context, name: str, at: Span) -> None:
        self._context = context
        self._name = name
        self._at = at
        self._running: list[_Running] = []

    def block(self, block: tree.Block) -> Expr:
        steps: list[Expr] = []
        for statement in reversed(block):
            if isinstance(statement, tree.Let):
                steps = [let(statement.local, statement.value, _in_order(steps))]
            elif not isinstance(statement, _UNSEEN):
                step = self._step(statement)
                steps = [step, self._unless_left(_in_order(steps))] if self._may_leave(step) else [step, *steps]
        return _in_order(steps)

    def _may_leave(self, step: Expr) -> bool:
        return any(one.has_left.data in step.free for one in self._running[-1:])

    def _unless_left(self, step: Expr) -> Expr:
        return choose(self._running[-1].has_left, _NOTHING, step)

    def _step(self, statement: tree.Statement) -> Expr:
        self._context.spend(self._at)
        match statement:
            case tree.Assignment(target, value, at):
                return _assign(target, value, at)
            case tree.SwapValues():
                return _swap(statement)
            case tree.SwapPlaces(one, other, at):
                return test(Op.SWAP, one, other, at=at)
            case tree.Move(what, place, at, underneath):
                return Expr(Op.MOVE, TRUTH, what, place, data=underneath, at=at)
            case tree.Shuffle(place):
                return test(Op.SHUFFLE, place)
            case tree.If(arms):
                return self._if(arms)
            case tree.Either(then=then, otherwise=otherwise):
                return self.block([*then.pauses, *otherwise.pauses])
            case tree.Repeated(pauses=pauses):
                return self.block(pauses)
            case tree.For():
                return self._for(statement)
            case tree.RepeatTimes():
                return self._repeat_times(statement)
            case tree.RepeatUntil(body, at, condition):
                return self._until(self._at_once(condition), self.block(body), at)
            case tree.Privately(body):
                return self.block(body)
            case tree.Call():
                return self._call(statement)
            case tree.Stop():
                return _assign(self._running[-1].has_left, YES, self._at)
            case tree.EndTurn(at):
                return _in_order([_assign(one.has_left, YES, at) for one in self._running])
        name = self._running[-1].procedure.name if self._running else self._name
        raise Problem("trial-pauses", self._at, name=name, deed=_PAUSES[type(statement)])

    def _at_once(self, deferred: tree.Deferred) -> Expr:
        self.block(deferred.pauses)  # refuses any
        return deferred.value

    def _if(self, arms: list[tree.Arm]) -> Expr:
        found = _NOTHING
        for arm in reversed(arms):
            body = self.block(arm.body)
            found = choose(self._at_once(arm.condition), body, found) if arm.condition else body
        return found

    def _for(self, loop: tree.For) -> Expr:
        if write := loop.write_for_all():
            return _assign(write.target.with_args(loop.among), write.value, write.at)
        body = self.block(loop.body)
        if loop.among.op is Op.RANGE:
            return self._count(loop.member, *loop.among.args, body=body, at=loop.at)
        start = [self._context.active_player(loop.at)] if loop.member.type.kind is self._context.players else []
        if loop.start:
            site = FaultSite(Trouble.NONE_GOES_FIRST, loop.start_at, loop.start.type.of.plural)
            start = [_unless(is_none(loop.start), loop.start, site)]
        body = self._unless_left(body) if self._may_leave(body) else body
        return Expr(Op.EACH, TRUTH, loop.among, body, *start, data=loop.member, at=loop.at)

    def _repeat_times(self, loop: tree.RepeatTimes) -> Expr:
        site = FaultSite(Trouble.NEGATIVE_COUNT, loop.times_at)
        times = _unless(test(Op.LESS, loop.times, const(0)), loop.times, site)
        return self._count(Local("", NUMBER), const(1), times, body=self.block(loop.body), at=loop.at)

    def _count(self, number: Local, first: Expr, last: Expr, *, body: Expr, at: Span) -> Expr:
        end = Local("", NUMBER)
        onward = _assign(use(number), combine(Op.ADD, use(number), const(1), at), at)
        loop = self._until(test(Op.LESS, use(end), use(number)), _in_order([body, onward]), at)
        return let(end, last, let(number, first, loop))

    def _until(self, is_done: Expr, body: Expr, at: Span) -> Expr:
        if self._may_leave(body):
            is_done = test(Op.OR, self._running[-1].has_left, is_done)
        return test(Op.UNTIL, is_done, body, at=at)

    def _call(self, call: tree.Call) -> Expr:
        procedure = call.procedure
        if any(one.procedure is procedure for one in self._running):
            raise Problem("trial-recursion", self._at, name=procedure.name)
        self._running.append(_Running(procedure))
        body = self.block(procedure.body)
        if self._may_leave(body):
            body = let(self._running[-1].has_left.data, NO, body)
        self._running.pop()
        for parameter, argument in reversed(list(zip(procedure.parameters, call.arguments, strict=True))):
            stays = argument.op is Op.LOCAL or is_steady(argument, self._context.active)
            body = body.substitute(parameter, argument) if stays else let(parameter, argument, body)
        return body


def _in_order(steps: list[Expr]) -> Expr:
    return steps[0] if len(steps) == 1 else test(Op.SEQUENCE, *steps)


def _assign(target: Expr, value: Expr, at: Span) -> Expr:
    return test(Op.ASSIGN, target, value, at=at)


def _unless(is_wrong: Expr, value: Expr, site: FaultSite) -> Expr:
    return choose(is_wrong, Expr(Op.FAIL, value.type, value, data=site), value)


def _swap(swap: tree.SwapValues) -> Expr:
    """Both owners are found before either value is changed."""
    owners = {owner: Local("", owner.type) for target in swap.targets for owner in target.args}
    targets = [target.with_args(*(use(owners[owner]) for owner in target.args)) for target in swap.targets]
    steps = _in_order([_assign(target, value, swap.at) for target, value in zip(targets, swap.values, strict=True)])
    named = [*((local, owner) for owner, local in owners.items()), *zip(swap.stand_ins, targets, strict=True)]
    for local, value in reversed(named):
        steps = let(local, value, steps)
    return steps
