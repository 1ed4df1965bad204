"""Builds the frame of every game: setup, turns, and the test for an ending."""

from __future__ import annotations

from dataclasses import replace

from interpreter.expressions import NO, Expr, Local, Op, as_set, choose, combine, const, test, use
from interpreter.faults import FaultSite, Trouble
from interpreter.graph import BeginTurn, End, Ending, Node, Tell, Tone, Write
from interpreter.spot import Spot
from interpreter.stores import Variable
from interpreter.things import NONE, TRUTH, thing, things
from rulespec.language.checker import fields
from rulespec.language.checker.context import Context
from rulespec.language.checker.prose import about
from rulespec.language.checker.scope import Frame, Scope
from rulespec.language.document import Entry, expanded
from rulespec.language.parser import parse_expression
from rulespec.language.report import Problem, did_you_mean


class Turns:
    def __init__(self, context: Context) -> None:
        self.context, self.flow = context, context.flow
        self.endings: list[Ending] = []
        self.first_turn = self.cycle = self.flow.node()  # each round, or else each turn, comes back to `cycle`
        self._tests: list[tuple[Expr, Node, Spot]] = []
        self._announcements: list[Tell] = []
        self._handover: Node | None = None
        self._next_up: Variable | None = None
        # Where a loop over players starts between the turns of a `round`. Unlike `active`, no loop leaves it moved.
        self.leader = Local("", thing(context.players))

    @property
    def has_rounds(self) -> bool:
        return "round" in self.context.rulebook.rules

    @property
    def _at(self) -> Spot:
        rules = self.context.document.entry("rules")
        return rules.key.at if rules else self.context.active.at

    def lay_out(self) -> Node:
        """Builds the loop of turns, and gives the node at which the game starts."""
        context, flow, rulebook = self.context, self.flow, self.context.rulebook
        for entry in context.document.mapping("end"):
            with context.report.catching():
                self._ending(entry)
        if not context.document.get("end") or not context.document.mapping("end").entries:
            context.report.add(
                Problem(
                    "missing-section", context.active.at, key="end", example="end:\n  won: {when: ..., winner: active}"
                )
            )
        if "turn" not in rulebook.rules:
            near = did_you_mean("turn", rulebook.rules).replace("Did you mean", "Should it be the rule")
            context.report.add(Problem("no-turn", self._at, near))
        flow.here = self.first_turn
        first_player = flow.keep(use(self.leader)) if self.has_rounds else None
        self.cycle = flow.loop(self._at)
        if first_player:
            after = flow.node()
            flow.keep(first_player, self.leader)
            rulebook.call_by_name("round", self._at, Frame(after), after)
            flow.here = after
            self.test_endings()
        else:
            self.take_turn(Frame(self.cycle))
            self._handover = flow.here
        flow.jump(self.cycle)
        start = self.new_start()
        if "setup" in rulebook.rules:
            rulebook.call_by_name("setup", self._at, self.setup_frame, self.first_turn)
        else:
            flow.jump(self.first_turn)
        return start

    def new_start(self) -> Node:
        """Opens a node at which a game can start."""
        self.flow.here = self.flow.node()
        if self.has_rounds:
            self.flow.keep(self.context.active_player(self._at), self.leader)
        return self.flow.here

    @property
    def setup_frame(self) -> Frame:
        return Frame(self.first_turn, in_setup=True)

    def _ending(self, entry: Entry) -> None:
        context, keys, everyone = self.context, expanded(entry, "when"), things(self.context.players)
        ending = Ending(entry.name, entry.key.at, about(context, keys))
        self.endings.append(ending)
        if not keys.get("when") or not (keys.get("winner") or keys.get("draw")):
            raise Problem("ending", entry.key.at, name=entry.name)
        parts = {"when": const(0, TRUTH), "winner": const(0, everyone), "draw": const(0, everyone)}
        for key, default in parts.items():
            with context.report.catching():
                if code := keys.scalar(key):
                    all_draw = key == "draw" and code.words in ("yes", "true")
                    parts[key] = (
                        context.names.standard["everyone"]
                        if all_draw
                        else context.expressions.read(code, Scope(), default.type)
                    )
        winners, drawn, all_players = as_set(parts["winner"]), parts["draw"], context.names.standard["everyone"]
        if context.players.size > 1 and (tied := _all_tie(winners, all_players)):
            winners, drawn = choose(tied, const(0, everyone), winners), choose(tied, all_players, drawn)
        has_no_result = test(Op.NOT, test(Op.ANY, combine(Op.UNION, winners, drawn)))
        for key in ("winner", "draw"):
            if (code := keys.scalar(key)) and (is_none := _comes_to_none(parts[key])):
                fault = Expr(Op.FAIL, everyone, data=FaultSite(Trouble.NONE_WINS, parse_expression(code).at))
                winners = choose(test(Op.AND, is_none, has_no_result), fault, winners)
        node = Node(exit=End(ending, winners, drawn))
        if story := keys.scalar("say"):
            node.effects.append(Tell(Tone.SAY, context.expressions.text(story, Scope()), story.at))
        self._tests.append((parts["when"], node, entry.key.at))

    def test_endings(self) -> None:
        for when, end, at in self._tests:
            self.flow.only_if(test(Op.NOT, when, at=at), end)

    def take_turn(self, frame: Frame) -> None:
        flow, boundary = self.flow, self.flow.node()
        self._announcements.append(Tell(Tone.TURN, (), self._at, frame.circle))
        flow.here.effects += [BeginTurn(), self._announcements[-1]]
        if "turn" in self.context.rulebook.rules:
            self.context.rulebook.call_by_name("turn", self._at, replace(frame, turn_end=boundary), boundary)
        flow.here = boundary
        self.test_endings()

    def activate(self, player: Expr, at: Spot) -> None:
        self.flow.add(Write(self.context.active, None, player, at))
        if self.has_rounds:
            self.flow.keep(self.context.active_player(at), self.leader)

    def goes_next(self, player: Expr, frame: Frame, at: Spot) -> None:
        context = self.context
        if frame.in_setup:
            self.activate(player, at)
            return
        if self.has_rounds:
            raise Problem(
                "misplaced", at, what="This game has a `round`, so `PLAYER takes a turn` there says who goes next."
            )
        if self._next_up is None:
            self._next_up = replace(context.active, name="next player", lowest=NONE, starts=(NONE,))
            context.stores.append(self._next_up)
        self.flow.add(Write(self._next_up, None, player, at))

    def finish(self) -> None:
        """Completes what depends on how the rules turned out to use turns."""
        context, at = self.context, self._at
        active = context.active_player(at)
        has_turn_order = context.mentions_active or self._next_up is not None or self._handover is None
        for announcement in self._announcements:
            announcement.subject = active if has_turn_order else None
        if self._handover is None or not has_turn_order:
            return
        following, nobody = fields.attribute(active, "next", at), const(NONE, thing(context.players))
        if self._next_up:
            named = self._next_up.of(None)
            following = choose(
                test(Op.EQUAL, named, nobody),
                following,
                Expr(Op.CAST, named.type, named, data=(0, context.players.size - 1)),
            )
        self._handover.effects.append(Write(context.active, None, following, at))
        if self._next_up:
            self._handover.effects.append(Write(self._next_up, None, nobody, at))


def _comes_to_none(players: Expr) -> Expr | None:
    """Whether what should be one player has turned out to be none. None if it cannot, or only by saying so."""
    if players.op is Op.SINGLE:
        return _comes_to_none(players.args[0])
    if players.op is Op.IF:
        then, otherwise = map(_comes_to_none, players.args[1:])
        return choose(players.args[0], then or NO, otherwise or NO) if then or otherwise else None
    if players.type.is_set or players.op is Op.CONST:
        return None
    return test(Op.EQUAL, players, const(NONE, players.type))


def _all_tie(winners: Expr, everyone: Expr) -> Expr | None:
    """Whether a ranking leaves nobody behind, which is a draw. None if the winners are not found by ranking."""
    if winners.op is Op.MOST:
        return test(Op.EQUAL, winners, everyone)
    if winners.op is Op.CAST:
        return _all_tie(winners.args[0], everyone)
    if winners.op is Op.IF:
        then, otherwise = (_all_tie(side, everyone) for side in winners.args[1:])
        return choose(winners.args[0], then or NO, otherwise or NO) if then or otherwise else None
    return None
