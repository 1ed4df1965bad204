"""Lowers a quick way to make a random choice where each must pass a trial: draw one, try it, and perhaps draw again.

Every choice is as likely as if all had been tried. After as many failures as there are candidates, all are.
A fault in the trial of a candidate that is not drawn goes unseen here.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from functools import reduce
from itertools import pairwise, takewhile

from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.expressions import Expr, Op, conjuncts, test, use
from rulespec_interpreter.graph.nodes import Action, Offer, Pick
from rulespec_interpreter.graph.things import NONE
from rulespec_interpreter.graph.trials import has_trial
from rulespec_interpreter.lowered import Break, Extra, Only, Register, Value
from rulespec_interpreter.lowering.choices import ActionChoices
from rulespec_interpreter.lowering.code import can_fault, lift
from rulespec_interpreter.lowering.equal_copies import Merge
from rulespec_interpreter.lowering.values import Values


def sample_first(
    values: Values, offer: Offer, actor: Value, merges: dict[Pick, Merge], go_on: Callable[[Action], None]
) -> None:
    """Adds the quick way, if there is one. It leaves through `go_on` with the picks made, or else falls through."""
    code = values.code
    actions = list(takewhile(lambda action: not action.last_resort, offer.actions))
    picks = [pick for action in actions for pick in action.picks]
    if not offer.actor or not all(action.last_resort for action in offer.actions[len(actions) :]):
        return
    if any(pick in merges for pick in picks) or not any(_split(pick)[1] for pick in picks):
        return
    with code.aside() as body:
        loosened = [replace(action, picks=[_split(pick)[0] for pick in action.picks]) for action in actions]
        candidates = [ActionChoices(values, action, lift(1), {}) for action in loosened]
        if can_fault(body) and any(_split(pick)[1] for action in actions for pick in action.picks[:-1]):
            return  # the fault may be one that an earlier pick's trial rules out
        taken = _draw(values, actions, candidates, actor)
        for position, action in enumerate(actions):
            with code.when(code.eq(code.load(taken), position)):
                go_on(action)
    code.emit(Only(Extra.SAMPLING, body))
    values.moment += 1


def _draw(values: Values, actions: list[Action], candidates: list[ActionChoices], actor: Value) -> Register:
    """Gives the register that says which action was taken, if any."""
    code = values.code
    ends = [lift(0)]
    for one in candidates:
        ends.append(code.add(ends[-1], one.count))
    total = ends[-1]
    taken = code.variable(NONE, NONE, len(actions) - 1)
    tries = code.variable(code.select(code.le(total, limits.CHOICES), total, 0), 0, total.hi)
    with code.loop():
        code.leave_if(code.eq(code.load(tries), 0))
        code.put(tries, code.sub(code.load(tries), 1))
        drawn = Value("sample", (actor, total), NONE, max(total.hi - 1, 1))
        code.emit(drawn)
        code.leave_if(code.eq(drawn, NONE))
        for position, (start, end) in enumerate(pairwise(ends)):
            with code.when(code.both(code.le(start, drawn), code.lt(drawn, end))):
                own = candidates[position].as_ticket(code.sub(drawn, start))
                picked = list(zip(actions[position].picks, candidates[position].picks_of(own), strict=True))
                with code.when(_passes(values, picked)):
                    for pick, value in picked:
                        values.assign(pick.local, value)
                    code.put(taken, position)
                    code.emit(Break())
    return taken


def _passes(values: Values, picked: list[tuple[Pick, Value]]) -> Value:
    tests = [one for pick, _ in picked for one in _split(pick)[1]]
    with ExitStack() as bindings:
        for pick, value in picked:
            bindings.enter_context(values.binding(pick.local, value))
        return values.value(_all_of(tests)) if tests else lift(1)


def _split(pick: Pick) -> tuple[Pick, list[Expr]]:
    """The pick without the conditions from its first trial on, and those conditions."""
    among = pick.among
    if among.op is not Op.FILTER or pick.sizes:
        return pick, []
    source, condition = among.args
    parts = conjuncts(condition)
    quick = list(takewhile(lambda part: not has_trial(part), parts))
    slow = [part.substitute(among.data, use(pick.local)) for part in parts[len(quick) :]]
    return replace(pick, among=among.with_args(source, _all_of(quick)) if quick else source), slow


def _all_of(conditions: list[Expr]) -> Expr:
    return reduce(lambda one, other: test(Op.AND, one, other), conditions)
