"""Checks the expressions that pause the game: a question to a player, and a roll."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import nullcontext

from interpreter.expressions import NO, YES, Expr, Local, Op, test, use
from interpreter.faults import FaultSite, Trouble
from interpreter.graph import Action, Assign, Branch, Draw, Jump, Node, Offer, Pick, Tell, Text, Tone
from interpreter.spot import Spot
from interpreter.things import TRUTH, thing
from rulespec.language.checker.coercion import is_open, unify
from rulespec.language.checker.context import Context
from rulespec.language.checker.flow import Flow
from rulespec.language.checker.scope import Frame, Scope
from rulespec.language.naming import spaced
from rulespec.language.report import Problem
from rulespec.language.syntax import Phrase


def asks(phrase: Phrase) -> bool:
    return any(
        part.form == "agrees" or (part.form == "call" and part.parts[0].is_name("random", "chance"))
        for part in phrase.walk()
    )


def _frame(scope: Scope, at: Spot) -> Frame:
    if scope.frame is None:
        raise Problem("cannot-pause", at)
    return scope.frame


def branching(flow: Flow, condition: Expr, then: Callable[[], Expr], otherwise: Callable[[], Expr], at: Spot) -> Expr:
    """One of two values, where only the one that is needed may ask or roll."""
    starts, after = (flow.node(), flow.node()), flow.node()
    witness = flow.witness()
    flow.leave(Branch(flow.influenced(witness, condition), *starts))
    ends, values = [], []
    for start, side in zip(starts, (then, otherwise), strict=True):
        flow.here = start
        values.append(side())
        ends.append(flow.here)
    one, other = unify(values[0], values[1], at, at)
    result = Local("", one.type)
    for end, value in zip(ends, (one, other), strict=True):
        end.effects.append(Assign(result, value))
        end.exit = Jump(after)
    flow.here = after
    flow.influenced(result, use(witness))
    return use(result, at)


def _yes_or_no(flow: Flow, offer: Offer, stories: tuple[Text, Text]) -> Expr:
    answer, after = Local("", TRUTH), flow.node()
    offer.answer = answer
    tone = Tone.CHOICE if offer.actor else Tone.CHANCE
    for position, (word, value) in enumerate((("yes", YES), ("no", NO))):
        story = Tell(Tone.STORY, stories[position], offer.at, offer.circle, offer.actor)
        then = Node([story, Assign(answer, value)], Jump(after))
        offer.actions.append(Action(word, offer.at, Tell(tone, (word,), offer.at, offer.circle, offer.actor), then))
    flow.leave(offer, after)
    return use(answer, offer.at)


def agreement(context: Context, phrase: Phrase, scope: Scope) -> Expr:
    circle, (who, what) = _frame(scope, phrase.at).circle, phrase.parts
    actor = context.expressions.expect(who, scope, thing(context.players))
    deed = context.expressions.text(what.quoted, scope) if what.quoted else (spaced(what.word),)
    offer = Offer("agree", phrase.at, actor, [], ("Do you agree to ", *deed, "?"), circle=circle)
    return _yes_or_no(context.flow, offer, ((actor, " agrees to ", *deed, "."), (actor, " declines to ", *deed, ".")))


def odds(context: Context, chances: Expr, total: Expr, scope: Scope, at: Spot) -> Expr:
    offer = Offer("chance", at, None, [], odds=(chances, total), circle=_frame(scope, at).circle)
    words = ("The ", chances, " in ", total, " chance ")
    return _yes_or_no(context.flow, offer, ((*words, "comes up."), (*words, "does not come up.")))


def random_member(context: Context, among: Expr, scope: Scope, at: Spot) -> Expr:
    if is_open(among.type):
        raise Problem("unknown-kind", at)
    flow, local = context.flow, Local("", among.type.member)
    with flow.drawing(Draw(None, at)) if among.type.is_component and among.reads_places else nullcontext():
        flow.require(test(Op.ANY, among), FaultSite(Trouble.EMPTY_SET, at))
        roll(flow, Pick(local, among, at), Tell(Tone.CHANCE, (use(local),), at, _frame(scope, at).circle))
    return use(local, at)


def roll(flow: Flow, pick: Pick, label: Tell) -> None:
    then = flow.node()
    action = Action(label.tone.value, pick.at, label, then, picks=[pick])
    flow.leave(Offer(label.tone.value, pick.at, None, [action], circle=label.to), then)
