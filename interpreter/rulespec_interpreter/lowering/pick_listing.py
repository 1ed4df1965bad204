"""Lowers the code that lists what each choice of a decision picks, without making any of them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from rulespec_interpreter.graph.expressions import use
from rulespec_interpreter.graph.nodes import Node, Offer, Pick
from rulespec_interpreter.graph.things import NONE
from rulespec_interpreter.lowered import Channel, Emit, Statement, Value
from rulespec_interpreter.lowering.code import Code, Operand, lift
from rulespec_interpreter.lowering.flow import Lowering
from rulespec_interpreter.lowering.offers import choices_in_turn
from rulespec_interpreter.lowering.subsets import PLENTY

END_OF_CHOICE = NONE

Numbering = Mapping[Pick, Sequence[int]]  # for each pick of interest, the number to list for each thing of its kind


def pick_listing(lowering: Lowering, numbering: Numbering) -> list[Statement]:
    """For each ticket in turn, its numbers and then `END_OF_CHOICE`. A decision with no such pick lists nothing."""
    code = lowering.code
    program = lowering.program
    with lowering.values.asking() as body:
        for pause, node in enumerate(program.pauses):
            if node and any(pick in numbering for pick in node.picks):
                with code.when(code.eq(code.load(program.pause), pause)), lowering.copies.source_of(node):
                    _list_offer(lowering, node, numbering)
    return body


def _list_offer(lowering: Lowering, node: Node, numbering: Numbering) -> None:
    code = lowering.code
    assert isinstance(node.exit, Offer)
    for choices, _ in choices_in_turn(lowering.values, node.exit, lowering.equal_copies.merges):
        counter = code.variable(0, 0, PLENTY)
        with code.loop():
            ticket = code.load(counter)
            code.leave_if(code.le(choices.count, ticket))
            code.put(counter, code.add(ticket, 1))
            if any(pick in numbering for pick in choices.picks):
                choices.take(choices.as_ticket(ticket))
            for pick in filter(numbering.__contains__, choices.picks):
                _list_pick(code, pick, lowering.values.value(use(pick.local)), numbering[pick])
            _emit(code, END_OF_CHOICE)


def _list_pick(code: Code, pick: Pick, picked: Value, numbers: Sequence[int]) -> None:
    if pick.local.type.is_set:
        with code.each(picked) as member:
            _emit(code, code.table(numbers, member))
    else:
        with code.when(code.le(0, picked)):
            _emit(code, code.table(numbers, code.known(picked, 0, len(numbers) - 1)))


def _emit(code: Code, word: Operand) -> None:
    code.emit(Emit(Channel.WORD, (lift(word),)))
