"""Checks the statements that hold no others."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from rulespec.language import tree
from rulespec.language.checker import decisions, endless, texts
from rulespec.language.checker.coercion import add_or_subtract, coerce, common_type, copies_named, is_open, settled
from rulespec.language.checker.context import Context
from rulespec.language.checker.numerals import is_numeral
from rulespec.language.checker.ordered_rows import insertion, may_be_a_row, refuse_row, require_row
from rulespec.language.checker.rules import Procedures
from rulespec.language.checker.scope import Phase, Scope
from rulespec.language.index import Category
from rulespec.language.naming import spaced
from rulespec.language.report import Problem, did_you_mean
from rulespec.language.syntax import Phrase, Syntax
from rulespec_interpreter.graph.expressions import Expr, Local, Op, combine, const, use
from rulespec_interpreter.graph.nodes import Text
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import NUMBER, Form, Type, thing, things


class StatementChecker:
    def __init__(self, context: Context, procedures: Procedures) -> None:
        self.context = context
        self.expressions = context.expressions
        self.procedures = procedures
        self._forms: dict[Syntax, Callable[[Phrase, Scope], tree.Statement | None]] = {
            Syntax.LET: self._let,
            Syntax.CHOOSES: partial(decisions.chooses, context),
            Syntax.ASSIGN: self._assign,
            Syntax.MOVE: self._move,
            Syntax.MOVE_UNDER: self._move,
            Syntax.SHUFFLE: self._shuffle,
            Syntax.DRAW: self._draw,
            Syntax.SWAP: self._swap,
            Syntax.SAY: self._say,
            Syntax.SHOW: self._show,
            Syntax.GOES_NEXT: self._goes_next,
            Syntax.TAKES_TURN: self._takes_turn,
            Syntax.CHECK_ENDINGS: self._check_endings,
            Syntax.END_TURN: self._end_turn,
            Syntax.FORGET_POSITIONS: lambda line, scope: context.past.forget(line.at),
            Syntax.STOP: lambda line, scope: tree.Stop(),
            Syntax.BARE: self._bare,
        }

    def check(self, line: Phrase, scope: Scope) -> tree.Statement | None:
        """None for a line that does nothing where it stands."""
        if line.form in (Syntax.ELSE, Syntax.ELSE_IF):
            raise Problem("stray-else", line.at)
        if line.form is Syntax.CASE:
            raise Problem("stray-case", line.at)
        if line.form is Syntax.REVEAL_CHOICES:
            raise Problem(
                "misplaced", line.at, what="`reveal choices` stands once, directly under `together for ...:`."
            )
        return self._forms[line.form](line, scope)

    def _player(self, phrase: Phrase, scope: Scope) -> Expr:
        return self.expressions.expect(phrase, scope, thing(self.context.players))

    # Values

    def _let(self, line: Phrase, scope: Scope) -> tree.Let:
        value = self.expressions.value(line.parts[1], scope)
        return tree.Let(self.expressions.introduce(line.parts[0], value.type, scope), value)

    def _assign(self, line: Phrase, scope: Scope) -> tree.Assignment:
        left, right = line.parts
        try:
            target = self._changeable(left, self.expressions.check(left, scope))
        except Problem as problem:
            if problem.code == "unknown-name" and problem.at == left.at and not problem.hint:
                problem.hint = f"Declare whatever changes in play under `state`, as in `{left.word}: 0 or more`."
            raise
        value = self.expressions.check(right, scope, target.type)
        if line.word in ("*=", "/="):
            factors = coerce(target, NUMBER, left.at), coerce(value, NUMBER, right.at)
            value = combine(Op.MULTIPLY if line.word == "*=" else Op.DIVIDE, *factors, line.at)
        elif line.word:
            value = add_or_subtract(line.word[0], target, value, left.at, right.at)
        return tree.Assignment(target, _storable(target, value, right.at, line.at), line.at)

    def _changeable(self, phrase: Phrase, target: Expr) -> Expr:
        name = phrase.parts[1].word if phrase.form in (Syntax.FIELD, Syntax.FIELD_CALL) else phrase.word
        local = self.context.index.local_at(phrase.at)
        if local and local.category is Category.LET:
            return target
        if target.op is Op.READ and target.data is self.context.active and name == "active":
            raise Problem("unchangeable", phrase.at, "To say whose turn is next, write `PLAYER goes next`.")
        if target.op is Op.READ and target.data.at == self.context.active.at:
            raise Problem("unchangeable", phrase.at, "The language keeps this up to date.")
        if target.op is Op.READ and target.data.name == name and not local:
            return target
        hint = "Components are not assigned but moved: `move WHAT to PLACE`." if target.type.form is Form.PLACE else ""
        raise Problem("unchangeable", phrase.at, hint)

    def _swap(self, line: Phrase, scope: Scope) -> tree.Statement:
        left, right = line.parts
        first = self.expressions.check(left, scope)
        if first.type.form is Form.PLACE:
            second = self._place(right, scope, first)
            if may_be_a_row(first) != may_be_a_row(second) and first.op is second.op is Op.PLACE:
                raise Problem("misplaced", line.at, what="A row can be swapped only with another row.")
            return tree.SwapPlaces(first, second, line.at)
        targets = [self._changeable(left, first), self._changeable(right, self.expressions.check(right, scope))]
        stand_ins = [Local("", target.type) for target in targets]
        values = [
            _storable(targets[0], use(stand_ins[1], targets[1].at), right.at, line.at),
            _storable(targets[1], use(stand_ins[0], targets[0].at), left.at, line.at),
        ]
        return tree.SwapValues(targets, stand_ins, values, line.at)

    # Components

    def _place(self, phrase: Phrase, scope: Scope, kind_of: Expr | None = None) -> Expr:
        kind = kind_of.type.kind if kind_of and kind_of.type.kind and kind_of.type.kind.holders else None
        return endless.filled(self.expressions.expect(phrase, scope, Type(Form.PLACE, kind)), phrase.at)

    def _move(self, line: Phrase, scope: Scope) -> tree.Move:
        moved, destination = line.parts[:2]
        if self.expressions.is_doubtful(moved):
            place = self._place(destination, scope)
            what = self.expressions.value(moved, scope, thing(place.type.kind))
        else:
            what = self.expressions.value(moved, scope)
            place = self._place(destination, scope, what)
        if (copies := copies_named(what)) and copies.op is Op.CONST and copies.data.bit_count() > 1:
            name = what.type.of.names[what.data] if what.op is Op.CONST else (moved.quoted and moved.quoted.words)
            raise Problem("which-copy", moved.at, name=name or moved.word)
        what = coerce(what, (things if what.type.is_set else thing)(place.type.kind), moved.at)
        if line.form is Syntax.MOVE_UNDER:
            _require_pile(place, destination.at)
        return tree.Move(what, place, line.at, underneath=line.form is Syntax.MOVE_UNDER)

    def insertion(self, line: Phrase, scope: Scope) -> tree.Block:
        move = self._move(line, scope)
        require_row(move.place, line.parts[1].at)
        return insertion(move, self.expressions.expect(line.parts[2], scope, NUMBER))

    def _shuffle(self, line: Phrase, scope: Scope) -> tree.Shuffle:
        place = self._place(line.parts[0], scope)
        _require_pile(place, line.parts[0].at)
        refuse_row(place, line.parts[0].at, "A row cannot be shuffled.", "Move it to a bag, and `draw` it back.")
        return tree.Shuffle(place)

    def _draw(self, line: Phrase, scope: Scope) -> tree.Draw:
        times = self.expressions.expect(line.parts[0], scope, NUMBER)
        source = self._place(line.parts[1], scope)
        refuse_row(source, line.parts[1].at, "A row has two ends.", "Write `move first(ROW) to PLACE`, or `last`.")
        target = self._place(line.parts[2], scope, source)
        reshuffled = self.expressions.expect(line.parts[3], scope, things(source.type.kind)) if line.parts[3:] else None
        return tree.Draw(times, source, target, line.at, line.parts[0].at, bool(line.word), reshuffled)

    # Words

    def _say(self, line: Phrase, scope: Scope) -> tree.Say:
        assert line.parts[0].quoted
        return tree.Say(texts.text(self.context, line.parts[0].quoted, scope), line.at)

    def _show(self, line: Phrase, scope: Scope) -> tree.Show:
        what, whom = line.parts
        if what.quoted:
            text = texts.text(self.context, what.quoted, scope)
        else:
            value = self.expressions.check(what, scope)
            text = (*self._heading(what, value, scope), ": ", *texts.in_order(settled(value)))
        return tree.Show(text, self.expressions.expect(whom, scope, things(self.context.players)), line.at)

    def _heading(self, what: Phrase, value: Expr, scope: Scope) -> Text:
        if value.type.form is Form.PLACE:
            return (value,)
        owner = self.expressions.value(what.parts[0], scope) if what.form is Syntax.FIELD else None
        if owner and owner.type.form is Form.THING:
            return f"The {spaced(what.parts[1].word)} of ", Expr(Op.CAPTION, owner.type, owner, at=owner.at)
        source = self.context.report.text_at(what.at)
        return (spaced(source) if what.form is Syntax.NAME else source,)

    # Turns and calls

    def _goes_next(self, line: Phrase, scope: Scope) -> tree.GoesNext:
        player = self._player(line.parts[0], scope)
        phase = scope.situation.phase
        if phase in (Phase.ROUND, Phase.TURN) and "round" in self.context.names.rules:
            what = "This game has a `round`, so `PLAYER takes a turn` there says who goes next."
            raise Problem("misplaced", line.at, what=what)
        return tree.GoesNext(player, line.at, line.parts[0].at, at_once=phase is Phase.SETUP)

    def _check_endings(self, line: Phrase, scope: Scope) -> tree.CheckEndings | None:
        return None if scope.situation.phase is Phase.SETUP else tree.CheckEndings()

    def _takes_turn(self, line: Phrase, scope: Scope) -> tree.TakesTurn:
        if scope.situation.is_private:
            hint = "Ask the player with `chooses`, or with a rule that has `by`."
            raise Problem("misplaced", line.at, hint, what="Turns are public, so none can be taken `privately`.")
        if scope.situation.phase is Phase.TURN or "round" not in self.context.names.rules:
            raise Problem("misplaced", line.at, what="`takes a turn` belongs in the rule `round`, outside any turn.")
        player = self._player(line.parts[0], scope)
        turn = self.procedures.call_by_name("turn", replace(scope.situation, phase=Phase.TURN))
        return tree.TakesTurn(player, turn, line.at)

    def _end_turn(self, line: Phrase, scope: Scope) -> tree.EndTurn:
        if scope.situation.phase in (Phase.SETUP, Phase.ROUND):
            raise Problem("misplaced", line.at, what="`end turn` can be used only during a turn.")
        return tree.EndTurn(line.at)

    def _bare(self, line: Phrase, scope: Scope) -> tree.Statement:
        (phrase,) = line.parts
        hint = ""
        if phrase.form is Syntax.CALL:
            return self.procedures.call(phrase, scope)
        if phrase.form is Syntax.FIELD_CALL:
            return self.procedures.call_for(phrase, scope)
        if phrase.form is Syntax.FIELD and self.procedures.of_any_kind(phrase.parts[1].word):
            written = self.context.report.text_at(phrase.at)
            hint = f"To run the rule, write `{written}()`."
        if phrase.form is Syntax.COMPARE and phrase.word in ("is", "=="):
            hint = "To change a value, write `=`. To test it, start the line with `if` and end it with a colon."
        elif phrase.form is Syntax.ARITHMETIC and phrase.word in ("+", "-"):
            hint = f"To change the value, write `{phrase.word}=`."
        elif phrase.form is Syntax.NAME:
            hint = self._hint_for_bare_name(phrase.word)
        raise Problem("does-nothing", line.at, hint)

    def _hint_for_bare_name(self, name: str) -> str:
        rules = self.context.names.rules
        if name in rules:
            return f"To run the rule, write `{name}()`."
        if name in ("pass", "nothing"):
            return "To do nothing, leave this out: an action needs no statements. `stop` leaves the rule."
        return did_you_mean(f"{name}()", [f"{rule}()" for rule in rules])


def _storable(target: Expr, value: Expr, value_at: Span, at: Span) -> Expr:
    """The value, fitted to its target. A name that began as `none` or `{}` takes the kind of the first that it gets."""
    if target.op is Op.READ:
        return endless.stored(target, coerce(value, target.type, value_at), at)
    local = target.data
    if is_numeral(local.type) and value.type == NUMBER:
        hint = f"To count with it, start from a plain number, as in `let {local.name} = ... otherwise 0`."
        raise Problem("misplaced", at, hint, what=f"`{local.name}` was made from an entry that can be none.")
    if is_open(local.type):
        type = common_type(local.type, settled(value).type)
        if type.form not in (Form.THING, Form.SET, Form.NUMBERS):
            coerce(const(0, type), target.type, value_at)
        else:
            local.type = type
    value = coerce(value, local.type, value_at)
    return value if value.type.is_set else endless.whole(value, at)


def _require_pile(place: Expr, at: Span) -> None:
    if place.op is Op.PLACE and place.data.shape != "pile":
        raise Problem("not-a-pile", at, name=place.data.title, shape=place.data.shape)
