"""Checks runs of statements, and the statements that hold others: `if`, `for`, `repeat` and the rest."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial, reduce
from itertools import takewhile, zip_longest

from rulespec.language import tree
from rulespec.language.checker import comparisons, decisions, endless
from rulespec.language.checker.context import Context
from rulespec.language.checker.names import Rule
from rulespec.language.checker.ordered_rows import in_order_of_rows
from rulespec.language.checker.own_code import own_statements
from rulespec.language.checker.passing import passing
from rulespec.language.checker.rules import Procedures, is_between_turns
from rulespec.language.checker.scope import Scope
from rulespec.language.checker.statements import StatementChecker
from rulespec.language.document import Scalar, expanded
from rulespec.language.parser import parse_statements
from rulespec.language.report import Insertion, Problem
from rulespec.language.syntax import ParsedStatement, Phrase, Syntax, loop_parts
from rulespec_interpreter.graph.expressions import NO, Expr, Local, Op, test, use
from rulespec_interpreter.graph.things import NUMBER, TRUTH, things


class BlockChecker:
    def __init__(self, context: Context, procedures: Procedures) -> None:
        self.context = context
        self.expressions = context.expressions
        self.procedures = procedures
        self._statements = StatementChecker(context, procedures)
        # Each gives its statement with the body still empty.
        self._headers: dict[Syntax, Callable[[Phrase, Scope], tree.Enclosing]] = {
            Syntax.FOR: self._for,
            Syntax.REPEAT_TIMES: self._repeat_times,
            Syntax.REPEAT_UNTIL: self._repeat_until,
            Syntax.PRIVATELY: self._privately,
        }

    def check_called_rules(self) -> None:
        for rule, procedure, scope in self.procedures.unchecked():
            words_before = self.context.phrases
            procedure.body = self.rule(rule, scope)
            procedure.words += self.context.phrases - words_before
            _mark_last_calls(procedure.body, ends_the_rule=True)

    def rule(self, rule: Rule, scope: Scope) -> tree.Block:
        usual = self._as_written(rule, scope)
        column = self.context.names.code.get(rule.entry)
        return own_statements(column, usual, self.code, scope, rule.entry.key.at) if column else usual

    def _as_written(self, rule: Rule, scope: Scope) -> tree.Block:
        body: tree.Block = []
        with self.context.catching():
            keys = expanded(rule.entry, "do")
            if not decisions.is_decision(keys):
                return self.code(keys.scalar("do"), scope)
            body.append(decisions.decision(self.context, rule.entry, scope.pausing_in(body), self.code))
        return body

    def code(self, code: Scalar | None, scope: Scope) -> tree.Block:
        statements, problems = parse_statements(code) if code else ([], [])
        for problem in problems:
            self.context.report.add(problem)
        return self._block(statements, scope)

    def _block(self, statements: list[ParsedStatement], scope: Scope) -> tree.Block:
        block: tree.Block = []
        scope = scope.pausing_in(block)
        for group in _grouped(statements):
            with self.context.catching():
                block += self._group(group, scope)
        return block

    def _group(self, group: list[ParsedStatement], scope: Scope) -> tree.Block:
        first = group[0]
        match first.line.form:
            case Syntax.IF:
                return [self._if(group, scope)]
            case Syntax.DEPENDING:
                return self._depending(first, scope)
            case Syntax.TOGETHER:
                return [self._together(first, scope)]
            case Syntax.BROKEN:
                return [self._under_a_mistake(statement, scope) for statement in group]
            case Syntax.PASS:
                return passing(self.context, first.line, scope)
            case Syntax.MOVE_AT:
                return self._statements.insertion(first.line, scope)
            case form if form in self._headers:
                return in_order_of_rows(self._enclosing(first, scope))
        statement = self._statements.check(first.line, scope)
        return in_order_of_rows(statement) if statement else []

    def _under_a_mistake(self, statement: ParsedStatement, scope: Scope) -> tree.Faulty:
        has_cases = any(inner.line.form is Syntax.CASE for inner in statement.body)
        return tree.Faulty([] if has_cases else self._block(statement.body, scope), statement.line.at)

    def _if(self, group: list[ParsedStatement], scope: Scope) -> tree.If:
        arms: list[tree.Arm] = []
        for statement in group:
            line = statement.line
            condition = _never()
            with self.context.catching():
                if arms and arms[-1].condition is None:
                    raise Problem("stray-else", line.at)
                condition = None if line.form is Syntax.ELSE else self.expressions.deferred(line.parts[0], scope, TRUTH)
            arms.append(tree.Arm(condition, self._block(statement.body, scope), line.at))
        return tree.If(arms)

    def _depending(self, statement: ParsedStatement, scope: Scope) -> tree.Block:
        """Names the value, and tests it in each case."""
        kept = None
        arms = []
        with self.context.catching():
            value = self.expressions.value(statement.line.parts[0], scope)
            kept = tree.Let(Local("", value.type), value)
        for case in statement.body:
            line = case.line
            condition = _never()
            with self.context.catching():
                if line.form not in (Syntax.CASE, Syntax.ELSE, Syntax.BROKEN):
                    raise Problem("wants-case", line.at)
                if line.form is Syntax.ELSE or line.parts[0].is_name("otherwise"):
                    condition = None
                elif kept and line.form is Syntax.CASE:
                    condition = tree.Deferred([], self._is_among(use(kept.local, kept.value.at), line.parts, scope))
            arms.append(tree.Arm(condition, self._block(case.body, scope), line.at))
        return [kept, tree.If(arms)] if kept else [tree.If(arms)]

    def _is_among(self, subject: Expr, cases: tuple[Phrase, ...], scope: Scope) -> Expr:
        matches = [
            comparisons.matches(subject, self.expressions.value(case, scope.still, subject.type), case.at)
            for case in cases
        ]
        return reduce(partial(test, Op.OR), matches)

    def _enclosing(self, statement: ParsedStatement, scope: Scope) -> tree.Enclosing:
        """Checks the lines under a header, even if the header has a problem."""
        line = statement.line
        enclosing: tree.Enclosing = tree.Faulty([], line.at)
        with self.context.catching():
            enclosing = self._headers[line.form](line, scope)
        if line.form is Syntax.PRIVATELY:
            scope = scope.changing(is_private=True)
        enclosing.body = self._block(statement.body, scope)
        if isinstance(enclosing, tree.For):
            enclosing.among = endless.visited(enclosing)
        return enclosing

    def _repeat_times(self, line: Phrase, scope: Scope) -> tree.RepeatTimes:
        return tree.RepeatTimes([], line.at, self.expressions.expect(line.parts[0], scope, NUMBER), line.parts[0].at)

    def _repeat_until(self, line: Phrase, scope: Scope) -> tree.RepeatUntil:
        return tree.RepeatUntil([], line.at, self.expressions.deferred(line.parts[0], scope, TRUTH))

    def _privately(self, line: Phrase, scope: Scope) -> tree.Privately:
        return tree.Privately([], line.at, self.expressions.expect(line.parts[0], scope, things(self.context.players)))

    def _for(self, line: Phrase, scope: Scope) -> tree.For:
        clause, start = loop_parts(line)
        binder = self.expressions.binder(clause, scope)
        loop = tree.For([], line.at, binder.local, binder.among)
        loop.is_between_turns = is_between_turns(self.context, binder.local, scope)
        if start and binder.local.type.kind is None:
            raise Problem("misplaced", start.at, what="`from` is for going round players or things, not numbers.")
        if start:
            loop.start = self.expressions.expect(start, scope, binder.local.type)
            loop.start_at = start.at
        elif loop.is_between_turns:
            self.context.report.upgrades.add(Insertion(clause.at.file, clause.at.end, " from active"))
        return loop

    def _together(self, statement: ParsedStatement, scope: Scope) -> tree.Together:
        line = statement.line
        if scope.situation.is_unseen:
            hint = "To turn the outer choices up first, write `reveal choices` on a line above this."
            raise Problem("misplaced", line.at, hint, what="One `together` cannot stand inside another.")
        unseen = list(takewhile(lambda inner: inner.line.form is not Syntax.REVEAL_CHOICES, statement.body))
        opening = list(takewhile(lambda inner: inner.line.form in (Syntax.CHOOSES, Syntax.LET), unseen))
        if not any(map(_may_decide, unseen)):
            raise Problem("together", line.at)
        self._note_upgrade(opening, statement.body[len(opening) :])
        binder = self.expressions.binder(line.parts[0], scope)
        if binder.local.type.kind is not self.context.players:
            raise Problem("together", line.at)
        hidden, shown = (scope.changing(is_together=True, is_unseen=is_unseen) for is_unseen in (True, False))
        together = tree.Together([], line.at, binder.local, binder.among, self._block(opening, hidden))
        together.body = self._block(unseen[len(opening) :], hidden)
        if revealing := statement.body[len(unseen) :]:
            together.body += [tree.RevealChoices(), *self._block(revealing[1:], shown)]
        return together

    def _note_upgrade(self, opening: list[ParsedStatement], later: list[ParsedStatement]) -> None:
        """In format 1, choices were turned up straight after the opening lines."""
        if opening and any(map(_may_decide, later)) and later[0].line.form is not Syntax.REVEAL_CHOICES:
            report = self.context.report
            last = opening[-1].line.at
            following = later[0].line.at
            gap = report.texts[last.file][last.end : following.start]
            line_break = gap[max(gap.rfind("\n"), 0) :]
            report.upgrades.add(Insertion(last.file, following.start, f"reveal choices{line_break}"))


def _may_decide(statement: ParsedStatement) -> bool:
    return any(
        line.form in (Syntax.CHOOSES, Syntax.TAKES_TURN, Syntax.BROKEN)
        or (line.form is Syntax.BARE and line.parts[0].form in (Syntax.CALL, Syntax.FIELD_CALL))
        or any(phrase.form is Syntax.AGREES for phrase in line.walk())
        for line in (inner.line for inner in statement.walk())
    )


def _mark_last_calls(block: tree.Block, ends_the_rule: bool) -> None:
    for statement, following in zip_longest(block, block[1:]):
        is_last = ends_the_rule and following is None
        if isinstance(statement, tree.Call):
            statement.is_last = is_last or isinstance(following, tree.Stop)
        elif not isinstance(statement, tree.Privately | tree.Together):
            for inner in statement.blocks():
                _mark_last_calls(inner, is_last and isinstance(statement, tree.If | tree.Decision))


def _grouped(statements: list[ParsedStatement]) -> list[list[ParsedStatement]]:
    """An `if` with its `else if` and `else`, and every other statement alone."""
    groups: list[list[ParsedStatement]] = []
    for statement in statements:
        can_go_on = groups and groups[-1][0].line.form in (Syntax.IF, Syntax.BROKEN)
        if can_go_on and statement.line.form in (Syntax.ELSE_IF, Syntax.ELSE):
            groups[-1].append(statement)
        else:
            groups.append([statement])
    return groups


def _never() -> tree.Deferred | None:
    """Stands in for a condition that has a mistake."""
    return tree.Deferred([], NO)
