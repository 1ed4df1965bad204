"""Checks runs of statements, and the statements that hold others: `if`, `for`, `repeat` and the rest."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from itertools import takewhile

from interpreter.expressions import Expr, Local, Op, combine, const, test, use
from interpreter.faults import FaultSite, Trouble
from interpreter.graph import Assign, Jump, Node, Part, Together, Write
from interpreter.things import NUMBER, TRUTH, Type, members, thing, things
from rulespec.language.checker import comparisons, loops
from rulespec.language.checker.asking import asks
from rulespec.language.checker.context import Context
from rulespec.language.checker.expressions import bound_name
from rulespec.language.checker.scope import UNNAMED, Scope
from rulespec.language.checker.statements import Statements
from rulespec.language.report import Insertion, Problem
from rulespec.language.syntax import Phrase, Statement

_COMPOUND = ("if", "for", "together", "repeat_times", "repeat_until", "privately", "depending", "broken")
_PLAIN = ("if", "else_if", "else", "for", "let", "assign", "move")
_FIXED_DIRECTIONS = ("directions", "orthogonal", "diagonal")
_MOST_UNROLLED = 12


def _introduced(line: Phrase) -> list[str]:
    """The names that a line would have introduced."""
    if line.form in ("let", "broken"):
        return [part.word for part in (line.parts[:1] if line.form == "let" else line.parts)]
    if line.form not in ("chooses", "for", "together"):
        return []
    return [name for name in map(bound_name, line.parts) if name] or [UNNAMED]


def _changed(group: list[Statement], scope: Scope) -> list[Local]:
    """The names made with `let` outside these lines, that a line inside gives a new value."""
    lines = [inner.line for statement in group for inner in statement.walk() if inner.line.form in ("assign", "swap")]
    targets = [part for line in lines for part in (line.parts if line.form == "swap" else line.parts[:1])]
    named = (scope.names.get(part.word) for part in targets if part.form == "name")
    return list(dict.fromkeys(one.data for one in named if one and one.op is Op.LOCAL and one.data in scope.changeable))


class Blocks:
    def __init__(self, context: Context) -> None:
        self.context, self.expressions, self.flow, self.report = (
            context,
            context.expressions,
            context.flow,
            context.report,
        )
        self.statements = Statements(context)

    def block(self, statements: list[Statement], scope: Scope, then: Node, part: Part | None = None) -> None:
        """Adds the statements, and a jump to `then`. A call in last place is handed `then`, which makes it a jump.

        `part` is given for the lines directly under a `together`.
        """
        flow, position = self.flow, 0
        while position < len(statements):
            group = [statements[position]]
            line = group[0].line
            position += 1
            while (
                line.form in ("if", "broken")
                and position < len(statements)
                and statements[position].line.form in ("else_if", "else")
            ):
                group.append(statements[position])
                position += 1
            if line.form == "reveal_choices" and part and not part.revealed:
                part.revealed = flow.node()
                flow.join(part.revealed)
                scope = scope.in_frame(is_unseen=False)
                continue
            is_call = line.form == "bare" and line.parts[0].form == "call"
            if not is_call and line.form not in _COMPOUND:
                scope = self._simple(line, scope)
                continue
            following = statements[position].line.form if position < len(statements) else None
            after = then if following is None else scope.flow.finish if following == "stop" and is_call else flow.node()
            errors = self.report.errors
            with self.report.catching():
                if is_call:
                    self.context.rulebook.call(line.parts[0], scope, after)
                else:
                    self._compound(group, scope, after)
            if line.form == "broken":
                scope = self._unsure_of(line, scope)
            if after is then or after is scope.flow.finish:
                flow.here = Node()
            else:
                flow.here = after if self.report.errors == errors else Node()
        flow.jump(then)

    def _compound(self, group: list[Statement], scope: Scope, after: Node) -> None:
        """A name that these lines may change is afterwards as secret as whatever decided if they ran."""
        method: Callable[[list[Statement], Scope, Node], None] = getattr(self, f"_{group[0].line.form}")
        changed = _changed(group, scope) if after is not scope.flow.finish else []
        if not changed:
            method(group, replace(scope, witness=None), after)
            return
        witness, joining = self.flow.witness(), self.flow.node()
        method(group, replace(scope, witness=witness), joining)
        self.flow.here = joining
        for local in changed:
            self.flow.influenced(local, use(witness))
        self.flow.jump(after)

    def _deciding(self, phrase: Phrase, scope: Scope, want: Type) -> Expr:
        return self.flow.influenced(scope.witness, self.expressions.expect(phrase, scope, want))

    def _unsure_of(self, line: Phrase, scope: Scope) -> Scope:
        visible = set(self.context.names.visible(scope)) if line.form == "broken" else ()
        return scope.without(name for name in _introduced(line) if name not in visible)

    def _simple(self, line: Phrase, scope: Scope) -> Scope:
        with self.report.catching():
            if line.form in ("else", "else_if"):
                raise Problem("stray-else", line.at)
            if line.form == "case":
                raise Problem("stray-case", line.at)
            return self.statements.check(line, scope)
        return self._unsure_of(line, scope)

    def _body(self, statement: Statement, scope: Scope, opening: Callable[[], tuple[Scope, Node]]) -> None:
        """Checks the lines under a header, even if the header has a problem."""
        inner, then = self._unsure_of(statement.line, scope), Node()
        with self.report.catching():
            inner, then = opening()
        self.block(statement.body, inner, then)

    def _broken(self, group: list[Statement], scope: Scope, after: Node) -> None:
        for statement in group:
            if not any(inner.line.form == "case" for inner in statement.body):
                self.block(statement.body, self._unsure_of(group[0].line, scope), after)

    def _if(self, group: list[Statement], scope: Scope, after: Node) -> None:
        for previous, statement in zip([None, *group], group, strict=False):
            otherwise = self.flow.node()
            with self.report.catching():
                if previous and previous.line.form == "else":
                    raise Problem("stray-else", statement.line.at)
                if statement.line.form != "else":
                    self.flow.only_if(
                        self._deciding(statement.line.parts[0], scope, TRUTH), otherwise, statement.line.at
                    )
            self.block(statement.body, scope, after)
            self.flow.here = otherwise
        self.flow.jump(after)

    def _depending(self, group: list[Statement], scope: Scope, after: Node) -> None:
        flow, (statement,) = self.flow, group
        subject = flow.keep(self.expressions.value(statement.line.parts[0], scope))
        for case in statement.body:
            otherwise = flow.node()
            with self.report.catching():
                if case.line.form not in ("case", "else", "broken"):
                    raise Problem("wants-case", case.line.at)
                if case.line.form == "case" and not case.line.parts[0].is_name("otherwise"):
                    matches = [
                        comparisons.matches(subject, self.expressions.value(part, scope.still, subject.type), part.at)
                        for part in case.line.parts
                    ]
                    fits = reduce(lambda one, other: test(Op.OR, one, other), matches)
                    flow.only_if(flow.influenced(scope.witness, fits), otherwise, case.line.at)
            self.block(case.body, scope, after)
            flow.here = otherwise
        flow.jump(after)

    def _repeat_times(self, group: list[Statement], scope: Scope, after: Node) -> None:
        line = group[0].line

        def opening() -> tuple[Scope, Node]:
            times = self._deciding(line.parts[0], scope, NUMBER)
            return scope, loops.count_down(self.flow, times, line.parts[0].at, after, line.at)

        self._body(group[0], scope, opening)

    def _repeat_until(self, group: list[Statement], scope: Scope, after: Node) -> None:
        line = group[0].line

        def opening() -> tuple[Scope, Node]:
            top = self.flow.loop(line.at)
            self.flow.only_if(test(Op.NOT, self._deciding(line.parts[0], scope, TRUTH)), after)
            return scope, top

        self._body(group[0], scope, opening)

    def _privately(self, group: list[Statement], scope: Scope, after: Node) -> None:
        def opening() -> tuple[Scope, Node]:
            circle = self.expressions.expect(group[0].line.parts[0], scope, things(self.context.players))
            circle = combine(Op.WITHIN, circle, scope.flow.circle) if scope.flow.circle else circle
            return scope.in_frame(circle=self.flow.keep(circle)), after

        self._body(group[0], scope, opening)

    def _for(self, group: list[Statement], scope: Scope, after: Node) -> None:
        line, flow = group[0].line, self.flow
        clause, start_phrase = line.parts[0], line.parts[1] if line.parts[1:] else None
        if start_phrase and start_phrase.form == "where":
            clause, start_phrase = Phrase("where", (clause, start_phrase.parts[1]), line.at), start_phrase.parts[0]
        if not start_phrase and self._unrolled(clause, group[0], scope, after):
            return
        opened: list[tuple[Node, int, Local, Expr, Node]] = []
        turns = self.context.rulebook.turns
        is_between_turns = turns.has_rounds and scope.flow.turn_end is None

        def opening() -> tuple[Scope, Node]:
            nonlocal after
            binder = self.expressions.binder(clause, scope)
            local, start = binder.local, None
            local.circle = scope.flow.circle
            if start_phrase:
                if local.type.kind is None:
                    raise Problem(
                        "misplaced", start_phrase.at, what="`from` is for going round players or things, not numbers."
                    )
                start = self.expressions.expect(start_phrase, scope, local.type)
                flow.require_some(start, FaultSite(Trouble.NONE_GOES_FIRST, start_phrase.at, local.type.of.plural))
            elif local.type.kind is self.context.players and is_between_turns:
                start = use(turns.leader)
                self.report.upgrades.add(Insertion(clause.at.file, clause.at.end, " from active"))
            elif local.type.kind is self.context.players:
                start = self.context.active_player(line.at)
            if local.type.kind is self.context.players and is_between_turns:
                after = Node([Assign(turns.leader, flow.keep(use(turns.leader)))], Jump(after))
            flow.influenced(scope.witness, binder.among)
            entry, effects = flow.here, len(flow.here.effects)
            top = loops.go_through(flow, local, binder.among, start, after, line.at)
            opened.append((entry, effects, local, binder.among, flow.here))
            return binder.scope, top

        self._body(group[0], scope, opening)
        for entry, effects, local, among, body in opened:
            if write := _sole_write(body, local):
                # The same value for every member can be written a set at a time.
                entry.effects[effects:], entry.exit = [Write(write.variable, among, write.value, write.at)], Jump(after)

    def _unrolled(self, clause: Phrase, statement: Statement, scope: Scope, after: Node) -> bool:
        """Writes a short loop over fixed directions out for each, so that every step in it is a plain shift."""
        lines = [inner.line for one in statement.body for inner in one.walk()]
        is_plain = all(line.form in _PLAIN and not asks(line) for line in lines) and len(lines) <= _MOST_UNROLLED
        source = clause.parts[1] if clause.form == "in" and bound_name(clause) else None
        if scope.flow.unrolled or not is_plain or source is None or not source.is_name(*_FIXED_DIRECTIONS):
            return False
        among = self.expressions.value(source, scope)
        if among.op is not Op.CONST or among.type != things(self.context.directions):
            return False
        for way in members(among.data):
            following, named = self.flow.node(), scope.naming(clause.parts[0].word, const(way, among.type.member))
            self.block(statement.body, named.in_frame(unrolled=True), following)
            self.flow.here = following
        self.flow.jump(after)
        return True

    def _together(self, group: list[Statement], scope: Scope, after: Node) -> None:
        """Writes the players' parts out in a row. `interpreter/together.py` then makes them simultaneous."""
        flow, frame, players, (statement,) = self.flow, scope.flow, self.context.players, group
        if frame.is_unseen:
            hint = "To turn the outer choices up first, write `reveal choices` on a line above this."
            raise Problem("misplaced", statement.line.at, hint, what="One `together` cannot stand inside another.")
        opening, later = self._opening_lines(statement)
        binder = self.expressions.binder(statement.line.parts[0], scope)
        if binder.local.type.kind is not players:
            raise Problem("together", statement.line.at)
        among = flow.keep(flow.influenced(scope.witness, binder.among))
        flow.join(flow.node())
        together = Together(statement.line.at, flow.here, [frame.finish, *filter(None, [frame.turn_end])], frame.circle)
        self.context.togethers.append(together)
        flow.join(flow.node())
        for seat in range(players.size):
            player, start, end = const(seat, thing(players)), flow.here, flow.node()
            always_joins = binder.among.op is Op.CONST and binder.among.data >> seat & 1
            joins = None if always_joins else test(Op.MEMBER, player, among)
            if joins:
                flow.only_if(joins, end)
            else:
                flow.join(flow.node())
            part = Part(together, seat, joins, start, flow.here, end, opened=flow.here)
            together.parts.append(part)
            self._part(
                part, opening, later, scope.naming(binder.local.name, player).in_frame(part=part, is_unseen=True)
            )
            flow.here = end
            flow.join(flow.node())
        flow.jump(after)

    def _opening_lines(self, statement: Statement) -> tuple[list[Statement], list[Statement]]:
        """The `chooses` and `let` lines at the top of a `together`, and the rest."""
        opening = list(takewhile(lambda inner: inner.line.form in ("chooses", "let"), statement.body))
        later = statement.body[len(opening) :]
        unseen = takewhile(lambda inner: inner.line.form != "reveal_choices", statement.body)
        if not any(map(_may_decide, unseen)):
            raise Problem("together", statement.line.at)
        if opening and any(map(_may_decide, later)) and later[0].line.form != "reveal_choices":
            last, following = opening[-1].line.at, later[0].line.at
            gap = self.report.texts[last.file][last.end : following.start]
            line_break = gap[max(gap.rfind("\n"), 0) :]
            self.report.upgrades.add(Insertion(last.file, following.start, f"reveal choices{line_break}"))
        return opening, later

    def _part(self, part: Part, opening: list[Statement], later: list[Statement], scope: Scope) -> None:
        for statement in opening:
            scope = self._simple(statement.line, scope)
        part.opened = self.flow.here
        self.flow.join(self.flow.node())
        self.block(later, scope, part.end, part)


def _may_decide(statement: Statement) -> bool:
    lines = [inner.line for inner in statement.walk()]
    return any(
        line.form in ("chooses", "takes_turn", "broken")
        or (line.form == "bare" and line.parts[0].form == "call")
        or any(phrase.form == "agrees" for phrase in line.walk())
        for line in lines
    )


def _sole_write(body: Node, local: Local) -> Write | None:
    """The body's one effect, if it gives the loop's member a value that is the same in every round."""
    workings = 2
    if len(body.effects) != workings + 1 or not isinstance(body.exit, Jump) or body.exit.to.loop is None:
        return None
    write = body.effects[-1]
    if (
        not isinstance(write, Write)
        or not write.owner
        or write.owner.op is not Op.LOCAL
        or write.owner.data is not local
    ):
        return None
    steady = local not in write.value.free and all(part.data is not write.variable for part in write.value.walk())
    return write if steady and body in body.exit.to.successors() else None
