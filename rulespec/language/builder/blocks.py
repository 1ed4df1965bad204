"""Builds runs of statements, and the statements that hold others: `if`, `for`, `repeat` and the rest."""

from __future__ import annotations

from dataclasses import replace

from rulespec.language import tree
from rulespec.language.builder import effects, loops, offers
from rulespec.language.builder.frame import Frame
from rulespec.language.builder.shortcuts import is_worth_unrolling
from rulespec.language.builder.turns import Turns
from rulespec_interpreter.graph.expressions import Expr, Local, Op, combine, const, test, use
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.nodes import Assign, Jump, Node, Part, Together, Write
from rulespec_interpreter.graph.things import members


class BlockBuilder:
    def __init__(self, turns: Turns) -> None:
        self.turns = turns
        self.calls = turns.calls
        self.flow = turns.flow
        self.togethers: list[Together] = []

    def build_called_rules(self) -> None:
        for body, start, frame in self.calls.unbuilt():
            self.flow.here = start
            self.block(body, frame, frame.finish)

    def block(self, block: tree.Block, frame: Frame, then: Node) -> None:
        """Adds the statements, and a jump to `then`. What stands last is handed `then`, to go straight there."""
        flow = self.flow
        for statement in block:
            if isinstance(statement, tree.Call) and statement.is_last:
                self.calls.call(statement, frame, frame.finish)
            elif isinstance(statement, tree.Call | tree.If | tree.Enclosing):
                after = then if statement is block[-1] else flow.node()
                self._leading_to(after, statement, frame)
                flow.here = Node() if after is then else after
            else:
                self._simple(statement, frame)
        flow.jump(then)

    def _simple(self, statement: tree.Statement, frame: Frame) -> None:
        flow, turns = self.flow, self.turns
        match statement:
            case tree.Pause():
                offers.pause(flow, statement, frame)
            case tree.Chooses():
                offers.chooses(flow, statement, frame)
            case tree.Decision():
                for body in offers.decision(flow, statement, frame):
                    self.block(body, frame, frame.finish)
            case tree.GoesNext():
                turns.goes_next(statement, frame)
            case tree.TakesTurn(player, turn, at):
                turns.activate(frame.renamed(player), at)
                turns.take_turn(turn, frame)
            case tree.CheckEndings():
                turns.test_endings()
            case tree.RevealChoices():
                assert frame.part
                frame.part.revealed = flow.node()
                flow.join(frame.part.revealed)
            case tree.EndTurn(at):
                assert frame.turn_end
                flow.loop(at)  # the line to blame if turns go round with no decision
                flow.jump(frame.turn_end)
            case tree.Stop():
                flow.jump(frame.finish)
            case _:
                effects.add(flow, statement, frame)

    def _leading_to(self, after: Node, statement: tree.Statement, frame: Frame) -> None:
        """A name that some lines may change is afterwards as secret as whatever decided if they ran."""
        flow = self.flow
        changed = _changed_from_outside(statement)
        if not changed or after is frame.finish:
            self._compound(statement, frame, after, None)
            return
        witness = flow.witness()
        joining = flow.node()
        self._compound(statement, frame, joining, witness)
        flow.here = joining
        for local in changed:
            flow.influenced(frame.renamed(use(local)).data, use(witness))
        flow.jump(after)

    def _compound(self, statement: tree.Statement, frame: Frame, after: Node, witness: Local | None) -> None:
        flow = self.flow
        match statement:
            case tree.Call():
                self.calls.call(statement, frame, after)
            case tree.If():
                self._if(statement, frame, after, witness)
            case tree.RepeatTimes(body, at, times, times_at):
                counted = flow.influenced(witness, frame.renamed(times))
                self.block(body, frame, loops.count_down(flow, counted, times_at, after, at))
            case tree.RepeatUntil(body, at, condition):
                top = flow.loop(at)
                flow.only_if(test(Op.NOT, flow.influenced(witness, offers.deferred(flow, condition, frame))), after)
                self.block(body, frame, top)
            case tree.Privately(body, _, among):
                circle = frame.renamed(among)
                circle = combine(Op.WITHIN, circle, frame.circle) if frame.circle else circle
                self.block(body, replace(frame, circle=flow.keep(circle)), after)
            case tree.For() if is_worth_unrolling(statement) and not frame.is_unrolled:
                self._unrolled(statement, frame, after)
            case tree.For():
                self._for(statement, frame, after, witness)
            case tree.Together():
                self._together(statement, frame, after, witness)
            case _:
                raise TypeError(f"cannot build {statement}")

    def _if(self, statement: tree.If, frame: Frame, after: Node, witness: Local | None) -> None:
        flow = self.flow
        for arm in statement.arms:
            otherwise = flow.node()
            if arm.condition:
                flow.only_if(flow.influenced(witness, offers.deferred(flow, arm.condition, frame)), otherwise, arm.at)
            self.block(arm.body, frame, after)
            flow.here = otherwise
        flow.jump(after)

    def _for(self, loop: tree.For, frame: Frame, after: Node, witness: Local | None) -> None:
        flow = self.flow
        turns = self.turns
        renamed = frame.renamed
        among = renamed(loop.among)
        start = self._start_of(loop, frame)
        if loop.is_between_turns:
            after = Node([Assign(turns.leader, flow.keep(use(turns.leader)))], Jump(after))
        flow.influenced(witness, among)
        if write := loop.write_for_all():
            flow.add(Write(write.target.data, among, renamed(write.value), write.at))
            flow.jump(after)
        else:
            member = renamed.fresh(loop.member, frame.circle)
            self.block(loop.body, frame, loops.go_through(flow, member, among, start, after, loop.at))

    def _start_of(self, loop: tree.For, frame: Frame) -> Expr | None:
        if loop.start:
            start = frame.renamed(loop.start)
            self.flow.require_some(start, FaultSite(Trouble.NONE_GOES_FIRST, loop.start_at, start.type.of.plural))
            return start
        if loop.is_between_turns:
            return use(self.turns.leader)
        game = self.turns.game
        return game.active.of(None, loop.at) if loop.member.type.kind is game.players else None

    def _unrolled(self, loop: tree.For, frame: Frame, after: Node) -> None:
        frame = replace(frame, is_unrolled=True)
        for member in members(loop.among.data):
            following = self.flow.node()
            self.block(loop.body, frame.giving(loop.member, const(member, loop.member.type)), following)
            self.flow.here = following
        self.flow.jump(after)

    def _together(self, block: tree.Together, frame: Frame, after: Node, witness: Local | None) -> None:
        """Writes the players' parts out in a row. `secrecy/together.py` then makes them simultaneous."""
        flow = self.flow
        among = flow.keep(flow.influenced(witness, frame.renamed(block.among)))
        flow.join(flow.node())
        together = Together(block.at, flow.here, [frame.finish, *filter(None, [frame.turn_end])], frame.circle)
        self.togethers.append(together)
        flow.join(flow.node())
        for seat in range(block.player.type.of.size):
            player = const(seat, block.player.type)
            start = flow.here
            end = flow.node()
            always_joins = block.among.op is Op.CONST and block.among.data >> seat & 1
            joins = None if always_joins else test(Op.MEMBER, player, among)
            if joins:
                flow.only_if(joins, end)
            else:
                flow.join(flow.node())
            part = Part(together, seat, joins, start, flow.here, end, opened=flow.here)
            together.parts.append(part)
            self._part(part, block, replace(frame.giving(block.player, player), part=part))
            flow.here = end
            flow.join(flow.node())
        flow.jump(after)

    def _part(self, part: Part, block: tree.Together, frame: Frame) -> None:
        for statement in block.opening:
            self._simple(statement, frame)
        part.opened = self.flow.here
        self.flow.join(self.flow.node())
        self.block(block.body, frame, part.end)


def _changed_from_outside(statement: tree.Statement) -> list[Local]:
    """The names made with `let` outside a statement, that a line inside it gives a new value."""
    targets: list[Expr] = []
    own: set[Local] = set()
    for inner in tree.walk([statement]):
        match inner:
            case tree.Let(local):
                own.add(local)
            case tree.Assignment(target):
                targets.append(target)
            case tree.SwapValues():
                targets += inner.targets
    return list(dict.fromkeys(one.data for one in targets if one.op is Op.LOCAL and one.data not in own))
