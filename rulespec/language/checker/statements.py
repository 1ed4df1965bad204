"""Checks the statements that change something or say something."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from interpreter.expressions import Expr, Local, Op, const, contents, test, use
from interpreter.faults import FaultSite, Trouble
from interpreter.graph import Assign, Draw, Move, Pick, Shuffle, Swap, Tell, Text, Tone, Write
from interpreter.guarding import caption
from interpreter.spot import Spot
from interpreter.things import NONE, NUMBER, Form, Type, thing, things
from rulespec.language.checker import asking, decisions, loops
from rulespec.language.checker.coercion import coerce, common_type, copies_named, is_open, settled
from rulespec.language.checker.context import Context
from rulespec.language.checker.numerals import is_numeral
from rulespec.language.checker.scope import Scope
from rulespec.language.naming import spaced
from rulespec.language.report import Problem
from rulespec.language.syntax import Phrase


class Statements:
    def __init__(self, context: Context) -> None:
        self.context, self.expressions, self.flow = context, context.expressions, context.flow

    def check(self, line: Phrase, scope: Scope) -> Scope:
        """Adds the statement to the graph. Gives the scope of the next one."""
        method: Callable[[Phrase, Scope], Scope | None] = getattr(self, f"_{line.form}")
        return method(line, scope) or scope

    def _let(self, line: Phrase, scope: Scope) -> Scope:
        value = self.expressions.value(line.parts[1], scope)
        local = Local(line.parts[0].word, value.type, circle=scope.flow.circle)
        self.flow.keep(value, local)
        return replace(scope.with_local(local), changeable=scope.changeable | {local})

    def _chooses(self, line: Phrase, scope: Scope) -> Scope:
        return decisions.chooses(self.context, line, scope)

    def _assign(self, line: Phrase, scope: Scope) -> None:
        left, right = line.parts
        target = self._changeable(left, scope)
        value = self.expressions.check(right, scope, target.type)
        if line.word:
            value = self.expressions.add(line.word[0], target, value, left.at, right.at)
        self._store(target, value, right.at, line.at)

    def _changeable(self, phrase: Phrase, scope: Scope, found: Expr | None = None) -> Expr:
        target = found or self.expressions.check(phrase, scope)
        name = phrase.parts[1].word if phrase.form in ("field", "field_call") else phrase.word
        if target.op is Op.LOCAL and phrase.form == "name" and target.data in scope.changeable:
            return target
        if target.op is Op.READ and target.data is self.context.active and name == "active":
            raise Problem("unchangeable", phrase.at, "To say whose turn is next, write `PLAYER goes next`.")
        if target.op is Op.READ and target.data.name == name and not (phrase.form == "name" and name in scope.names):
            return target
        hint = "Components are not assigned but moved: `move WHAT to PLACE`." if target.type.form is Form.PLACE else ""
        raise Problem("unchangeable", phrase.at, hint)

    def _store(self, target: Expr, value: Expr, value_at: Spot, at: Spot) -> None:
        if target.op is Op.READ:
            self.flow.add(
                Write(target.data, target.args[0] if target.args else None, coerce(value, target.type, value_at), at)
            )
            return
        local = target.data
        if is_numeral(local.type) and value.type == NUMBER:
            hint = f"To count with it, start from a plain number, as in `let {local.name} = ... otherwise 0`."
            raise Problem("misplaced", at, hint, what=f"`{local.name}` was made from an entry that can be none.")
        if is_open(local.type):
            local.type = common_type(local.type, settled(value).type)
            if local.type.form not in (Form.THING, Form.SET, Form.NUMBERS):
                have, local.type = local.type, target.type
                coerce(const(0, have), target.type, value_at)
        self.flow.add(Assign(local, coerce(value, local.type, value_at)))

    def _place(self, phrase: Phrase, scope: Scope, kind_of: Expr | None = None) -> Expr:
        kind = kind_of.type.kind if kind_of and kind_of.type.kind and kind_of.type.kind.holders else None
        return self.expressions.expect(phrase, scope, Type(Form.PLACE, kind))

    def _move(self, line: Phrase, scope: Scope) -> None:
        if self.expressions.is_doubtful(line.parts[0], scope):
            place = self._place(line.parts[1], scope)
            what = self.expressions.value(line.parts[0], scope, thing(place.type.kind))
        else:
            what = self.expressions.value(line.parts[0], scope)
            place = self._place(line.parts[1], scope, what)
        if what.op is Op.CONST and copies_named(what):
            raise Problem("which-copy", line.parts[0].at, name=what.type.of.names[what.data])
        what = coerce(what, (things if what.type.is_set else thing)(place.type.kind), line.parts[0].at)
        if line.form == "move_under":
            self._require_pile(place, line.parts[1].at)
        self.flow.add(Move(what, place, line.at, line.form == "move_under"))

    _move_under = _move

    def _require_pile(self, place: Expr, at: Spot) -> None:
        if place.op is Op.PLACE and place.data.shape != "pile":
            raise Problem("not-a-pile", at, name=place.data.title, shape=place.data.shape)

    def _shuffle(self, line: Phrase, scope: Scope) -> None:
        place = self._place(line.parts[0], scope)
        self._require_pile(place, line.parts[0].at)
        self.flow.add(Shuffle(place))

    def _draw(self, line: Phrase, scope: Scope) -> None:
        times = self.expressions.expect(line.parts[0], scope, NUMBER)
        source = self._steady(self._place(line.parts[1], scope))
        target = self._steady(self._place(line.parts[2], scope, source))
        with self.flow.drawing(Draw(target, line.at, sure=times.op is Op.CONST and times.data > 0)):
            self._deal(times, source, target, line, scope)

    def _deal(self, times: Expr, source: Expr, target: Expr, line: Phrase, scope: Scope) -> None:
        flow, at = self.flow, line.at
        kind, after = source.type.of, flow.node()
        is_single = times.op is Op.CONST and times.data == 1
        again = after if is_single else loops.count_down(flow, times, line.parts[0].at, after, at)
        flow.require(test(Op.ANY, contents(source)), FaultSite(Trouble.DRAW_FROM_NOTHING, at, kind=kind), source)
        drawn = Local("", thing(kind))
        told = Tell(Tone.DRAW, (use(drawn),), at, scope.flow.circle, target)
        if any(holder.shape == "pile" for holder in ([source.data] if source.op is Op.PLACE else kind.holders)):
            top, shuffled = Expr(Op.TOP, drawn.type, source), flow.node()
            flow.only_if(test(Op.NOT, test(Op.EQUAL, top, const(NONE, drawn.type))), shuffled)
            flow.keep(top, drawn)
            flow.here.effects += [replace(told), Move(use(drawn), target, at)]
            flow.jump(again)
            flow.here = shuffled
        asking.roll(flow, Pick(drawn, contents(source), at), told)
        flow.add(Move(use(drawn), target, at))
        flow.jump(again)
        flow.here = after

    def _steady(self, place: Expr) -> Expr:
        """The same place throughout a draw, even if it was found by where components lie."""
        return self.flow.keep(place) if place.reads_places else place

    def _swap(self, line: Phrase, scope: Scope) -> None:
        first = self.expressions.check(line.parts[0], scope)
        if first.type.form is Form.PLACE:
            self.flow.add(Swap(first, self._place(line.parts[1], scope, first), line.at))
            return
        targets = [self._changeable(line.parts[0], scope, first), self._changeable(line.parts[1], scope)]
        targets = [target.with_args(*map(self.flow.keep, target.args)) for target in targets]
        values = [self.flow.keep(target) for target in targets]
        for target, value, phrase in zip(targets, values[::-1], line.parts[::-1], strict=True):
            self._store(target, value, phrase.at, line.at)

    def _say(self, line: Phrase, scope: Scope) -> None:
        assert line.parts[0].quoted
        self.flow.add(Tell(Tone.SAY, self.expressions.text(line.parts[0].quoted, scope), line.at, scope.flow.circle))

    def _show(self, line: Phrase, scope: Scope) -> None:
        what, whom = line.parts
        if what.quoted:
            text = self.expressions.text(what.quoted, scope)
        else:
            value = self.expressions.check(what, scope)
            text = (*self._heading(what, value, scope), ": ", settled(value))
        self.flow.add(
            Tell(Tone.SHOW, text, line.at, self.expressions.expect(whom, scope, things(self.context.players)))
        )

    def _heading(self, what: Phrase, value: Expr, scope: Scope) -> Text:
        if value.type.form is Form.PLACE:
            return (value,)
        if what.form == "field" and (owner := self.expressions.value(what.parts[0], scope)).type.form is Form.THING:
            return f"The {spaced(what.parts[1].word)} of ", caption(owner)
        source = self.context.report.texts[what.at.file][what.at.start : what.at.end]
        return (spaced(source) if what.form == "name" else source,)

    def _goes_next(self, line: Phrase, scope: Scope) -> None:
        player = self.expressions.expect(line.parts[0], scope, thing(self.context.players))
        if not scope.flow.in_setup:  # there it is stored at once, which tests it
            self.flow.require_some(player, FaultSite(Trouble.NONE_GOES_NEXT, line.parts[0].at))
        self.context.rulebook.turns.goes_next(player, scope.flow, line.at)

    def _check_endings(self, line: Phrase, scope: Scope) -> None:
        if not scope.flow.in_setup:
            self.context.rulebook.turns.test_endings()

    def _takes_turn(self, line: Phrase, scope: Scope) -> None:
        if scope.flow.circle:
            hint = "Ask the player with `chooses`, or with a rule that has `by`."
            raise Problem("misplaced", line.at, hint, what="Turns are public, so none can be taken `privately`.")
        if scope.flow.turn_end or "round" not in self.context.rulebook.rules:
            raise Problem("misplaced", line.at, what="`takes a turn` belongs in the rule `round`, outside any turn.")
        player = self.expressions.expect(line.parts[0], scope, thing(self.context.players))
        self.context.rulebook.turns.activate(player, line.at)
        self.context.rulebook.turns.take_turn(replace(scope.flow, in_setup=False))

    def _reveal_choices(self, line: Phrase, scope: Scope) -> None:
        raise Problem("misplaced", line.at, what="`reveal choices` stands once, directly under `together for ...:`.")

    def _end_turn(self, line: Phrase, scope: Scope) -> None:
        if scope.flow.turn_end is None:
            raise Problem("misplaced", line.at, what="`end turn` can be used only during a turn.")
        self.flow.jump(scope.flow.turn_end)

    def _stop(self, line: Phrase, scope: Scope) -> None:
        self.flow.jump(scope.flow.finish)

    def _bare(self, line: Phrase, scope: Scope) -> None:
        (phrase,) = line.parts
        hint = ""
        if phrase.form == "compare" and phrase.word in ("is", "=="):
            hint = "To change a value, write `=`. To test it, start the line with `if` and end it with a colon."
        elif phrase.form == "name":
            hint = self.context.rulebook.cure_for_bare_name(phrase.word)
        raise Problem("does-nothing", line.at, hint)
