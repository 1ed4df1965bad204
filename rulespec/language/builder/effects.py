"""Builds the statements that change something or say something."""

from __future__ import annotations

from dataclasses import replace

from rulespec.language import tree
from rulespec.language.builder import loops, offers
from rulespec.language.builder.flow import Flow
from rulespec.language.builder.frame import Frame
from rulespec.language.shorthands import is_some
from rulespec_interpreter.graph.expressions import Expr, Local, Op, combine, const, contents, test, use
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.nodes import Assign, Draw, Move, Node, Pick, Shuffle, Swap, Tell, Tone, Write
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import thing


def add(flow: Flow, statement: tree.Statement, frame: Frame) -> None:
    renamed = frame.renamed
    match statement:
        case tree.Let(local, value):
            flow.keep(renamed(value), renamed.fresh(local, frame.circle if local.name else None))
        case tree.Assignment(target, value, at):
            _store(flow, renamed(target), renamed(value), at)
        case tree.SwapValues():
            _swap(flow, statement, frame)
        case tree.SwapPlaces(one, other, at):
            flow.add(Swap(renamed(one), renamed(other), at))
        case tree.Move(what, place, at, underneath):
            flow.add(Move(renamed(what), renamed(place), at, underneath))
        case tree.Draw():
            _draw(flow, statement, frame)
        case tree.Shuffle(place):
            flow.add(Shuffle(renamed(place)))
        case tree.Say(text, at):
            flow.add(Tell(Tone.SAY, renamed.text(text), at, frame.circle))
        case tree.Show(text, to, at):
            flow.add(Tell(Tone.SHOW, renamed.text(text), at, renamed(to)))
        case _:
            raise TypeError(f"cannot build {statement}")


def _store(flow: Flow, target: Expr, value: Expr, at: Span) -> None:
    if target.op is Op.READ:
        flow.add(Write(target.data, target.args[0] if target.args else None, value, at))
    else:
        flow.add(Assign(target.data, value))


def _swap(flow: Flow, swap: tree.SwapValues, frame: Frame) -> None:
    renamed = frame.renamed
    targets = [target.with_args(*map(flow.keep, target.args)) for target in map(renamed, swap.targets)]
    for target, stand_in in zip(targets, swap.stand_ins, strict=True):
        flow.keep(target, renamed.fresh(stand_in))
    for target, value in zip(targets, swap.values, strict=True):
        _store(flow, target, renamed(value), swap.at)


def _draw(flow: Flow, draw: tree.Draw, frame: Frame) -> None:
    times = frame.renamed(draw.times)
    source, target = (_steady(flow, frame.renamed(place)) for place in (draw.source, draw.target))
    if draw.up_to and not (times.op is Op.CONST and times.data >= 0):
        times = combine(Op.MAX, times, const(0))
    is_sure = not draw.up_to and times.op is Op.CONST and times.data > 0
    with flow.drawing(Draw(target, draw.at, is_sure)):
        after = flow.node()
        is_single = times.op is Op.CONST and times.data == 1
        again = after if is_single else loops.count_down(flow, times, draw.times_at, after, draw.at)
        if draw.reshuffled:
            _refill(flow, source, frame.renamed(draw.reshuffled), draw.at)
        has_any = test(Op.ANY, contents(source))
        if draw.up_to:
            flow.only_if(has_any, after)
        else:
            flow.require(has_any, FaultSite(Trouble.DRAW_FROM_NOTHING, draw.at, kind=source.type.of), source)
        _draw_one(flow, source, target, draw.at, frame.circle, again)
        flow.here = after


def _refill(flow: Flow, source: Expr, reshuffled: Expr, at: Span) -> None:
    filled = flow.node()
    flow.only_if(test(Op.NOT, test(Op.ANY, contents(source))), filled)
    flow.add(Move(reshuffled, source, at))
    if _may_be_pile(source):
        flow.add(Shuffle(source))
    flow.join(filled)


def _shuffled_part(place: Expr) -> Expr:
    """Of a place that has nothing in order on top."""
    held = contents(place)
    can_bury = any(holder.can_bury for holder in place.type.of.holders)
    return Expr(Op.SHUFFLED, held.type, place, at=held.at) if can_bury and _may_be_pile(place) else held


def _may_be_pile(place: Expr) -> bool:
    holders = [place.data] if place.op is Op.PLACE else place.type.of.holders
    return any(holder.shape == "pile" for holder in holders)


def _draw_one(flow: Flow, source: Expr, target: Expr, at: Span, circle: Expr | None, then: Node) -> None:
    drawn = Local("", thing(source.type.of))
    told = Tell(Tone.DRAW, (use(drawn),), at, circle, target)
    if _may_be_pile(source):
        top = Expr(Op.TOP, drawn.type, source)
        shuffled = flow.node()
        flow.only_if(is_some(top), shuffled)
        flow.keep(top, drawn)
        flow.here.effects += [replace(told), Move(use(drawn), target, at)]
        flow.jump(then)
        flow.here = shuffled
    offers.roll(flow, Pick(drawn, _shuffled_part(source), at), told)
    flow.add(Move(use(drawn), target, at))
    flow.jump(then)


def _steady(flow: Flow, place: Expr) -> Expr:
    """The same place throughout a draw, even if it was found by where components lie."""
    return flow.keep(place) if place.reads_places else place
