"""Builds the frame of every game: setup, turns, and the test for an ending."""

from __future__ import annotations

from dataclasses import replace

from rulespec.language import tree
from rulespec.language.builder.calls import Calls
from rulespec.language.builder.frame import Frame
from rulespec_interpreter.graph.expressions import Expr, Local, Op, choose, clamp, combine, const, test, use
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.nodes import BeginTurn, End, Node, NotePosition, Tell, Tone, Write
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.stores import Fact, Variable
from rulespec_interpreter.graph.things import NONE, thing


class Turns:
    def __init__(self, game: tree.Ruleset, calls: Calls) -> None:
        self.game = game
        self.calls = calls
        self.flow = calls.flow
        self.stores = list(game.stores)
        self.first_turn = self.cycle = self.flow.node()  # each round, or else each turn, comes back to `cycle`
        # Where a loop over players starts between the turns of a `round`. Unlike `active`, no loop leaves it moved.
        self.leader = Local("", thing(game.players), is_public=True)
        self._ends = {rule: _end(rule) for rule in game.endings}
        self._announcements: list[Tell] = []
        self._first_note = NotePosition(game.active.of(None))
        self._handover: Node | None = None
        self._next_up: Variable | None = None

    def lay_out(self) -> Node:
        """Builds the loop of turns, and gives the node at which the game starts."""
        game, flow = self.game, self.flow
        flow.here = self.first_turn
        if game.histories:
            flow.add(self._first_note)
        first_player = flow.keep(use(self.leader)) if game.round else None
        self.cycle = flow.loop(game.at)
        if game.round and first_player:
            after = flow.node()
            flow.keep(first_player, self.leader)
            self.calls.call(game.round, Frame(after), after)
            flow.here = after
            self.test_endings()
        else:
            self.take_turn(game.turn, Frame(self.cycle))
            self._handover = flow.here
        flow.jump(self.cycle)
        start = self.new_start()
        if game.setup:
            self.calls.call(game.setup, Frame(self.first_turn), self.first_turn)
        else:
            flow.jump(self.first_turn)
        return start

    def new_start(self) -> Node:
        """Opens a node at which a game can start."""
        self.flow.here = self.flow.node()
        self._lead_from_active(self.game.at)
        return self.flow.here

    def _lead_from_active(self, at: Span) -> None:
        if self.game.round:
            self.flow.keep(self.game.active.of(None, at), self.leader)

    def test_endings(self) -> None:
        for rule, end in self._ends.items():
            self.flow.only_if(test(Op.NOT, rule.when, at=rule.ending.at), end)

    def take_turn(self, turn: tree.Call | None, frame: Frame) -> None:
        assert turn
        flow = self.flow
        boundary = self.flow.node()
        self._announcements.append(Tell(Tone.TURN, (), self.game.at, frame.circle))
        flow.here.effects += [BeginTurn(), self._announcements[-1]]
        if counter := self.game.turn_number:
            counted = combine(Op.MIN, counter.of(None), const(counter.highest - 1))
            flow.add(Write(counter, None, combine(Op.ADD, counted, const(1)), self.game.at))
        self.calls.call(turn, replace(frame, turn_end=boundary), boundary)
        flow.here = boundary
        if self.game.histories:
            flow.add(NotePosition(self.game.active.of(None)))
        self.test_endings()

    def activate(self, player: Expr, at: Span) -> None:
        self.flow.add(Write(self.game.active, None, player, at))
        self._lead_from_active(at)

    def goes_next(self, line: tree.GoesNext, frame: Frame) -> None:
        player = frame.renamed(line.player)
        at = line.at
        if line.at_once:
            self.activate(player, at)
            return
        self.flow.require_some(player, FaultSite(Trouble.NONE_GOES_NEXT, line.player_at))
        if self._next_up is None:
            self._next_up = replace(self.game.active, name="next player", lowest=NONE, starts=(NONE,))
            self.stores.insert(sum(not isinstance(store, Fact) for store in self.stores), self._next_up)
        self.flow.add(Write(self._next_up, None, player, at))

    def finish(self) -> None:
        """Completes what depends on how the rules turned out to use turns."""
        game = self.game
        at = self.game.at
        player = thing(self.game.players)
        active = game.active.of(None, at)
        has_turn_order = game.mentions_active or self._next_up is not None or self._handover is None
        for announcement in self._announcements:
            announcement.subject = active if has_turn_order else None
        if has_turn_order:
            previous = game.players.attributes["previous"].values
            self._first_note.mover = Expr(Op.LOOKUP, player, active, data=("previous", previous), at=at)
        if self._handover is None or not has_turn_order:
            return
        following = Expr(Op.LOOKUP, player, active, data=("next", game.players.attributes["next"].values), at=at)
        nobody = const(NONE, player)
        if self._next_up:
            named = self._next_up.of(None)
            somebody = clamp(named, player)
            following = choose(test(Op.EQUAL, named, nobody), following, somebody)
        self._handover.effects.append(Write(game.active, None, following, at))
        if self._next_up:
            self._handover.effects.append(Write(self._next_up, None, nobody, at))


def _end(rule: tree.EndingRule) -> Node:
    node = Node(exit=End(rule.ending, rule.winners, rule.drawn, rule.payoffs))
    if rule.story:
        node.effects.append(Tell(Tone.SAY, rule.story.text, rule.story.at))
    return node
