"""Puts into words the facts that decide a condition, as far as the deciding seat can see them."""

from __future__ import annotations

from rulespec.language.naming import joined, spaced
from rulespec.table.definitions import defined_name
from rulespec.table.evaluator import Bound
from rulespec.table.grammar import COMPARISONS, does, flag_of, is_plural, switch
from rulespec.table.nouns import MOST_NAMED, Nouns, field_name
from rulespec_interpreter.graph.expressions import WRAPPERS, Expr, Op
from rulespec_interpreter.graph.things import NONE, Form, Type

_ARITHMETIC = (Op.ADD, Op.SUBTRACT, Op.MULTIPLY, Op.DIVIDE, Op.REMAINDER, Op.MIN, Op.MAX)


class Facts(Nouns):
    """Each method gives clauses such as `the led suit is clubs`, or none where it has no words."""

    def behind(self, condition: Expr, bound: Bound) -> list[str]:
        """Why a condition holds, or why it does not."""
        holds = self.known(condition, bound)
        if holds is None:
            return []
        args = condition.args
        match condition.op:
            case op if op in WRAPPERS or op is Op.NOT:
                found = self.behind(args[0], bound) or self._bare_name(condition, bool(holds))
            case Op.AND | Op.OR:
                alike = [self.behind(part, bound) for part in args if self.known(part, bound) == holds]
                needs_all = bool(holds) == (condition.op is Op.AND)
                found = [fact for facts in (alike if needs_all else alike[:1]) for fact in facts]
            case Op.IF if (test := self.known(args[0], bound)) is not None:
                found = self.behind(args[1 if test else 2], bound) or self.behind(args[0], bound)
            case Op.EQUAL | Op.LESS:
                found = self._comparison(condition, bool(holds), bound)
            case Op.MEMBER if (thing := self.known(args[0], bound)) is not None:
                found = self._one_of(condition, bool(holds), bound) or self.membership(args[1], thing, bound)
            case Op.ANY:
                found = self.contents(args[0], bound)
            case Op.READ | Op.LOOKUP:
                found = self._yes_or_no(condition, bool(holds), bound)
            case _:
                found = []
        name = defined_name(self.state.game, condition)
        return found or ([f"“{name}” {'holds' if holds else 'does not hold'}"] if name else [])

    def membership(self, among: Expr, thing: int, bound: Bound) -> list[str]:
        """Why a set has a thing, or why it does not."""
        has = self.has(among, thing, bound)
        if has is None:
            return []
        args = among.args
        match among.op:
            case op if op in WRAPPERS and args[0].type.is_set:
                found = self.membership(args[0], thing, bound)
            case Op.FILTER if self.has(args[0], thing, bound):
                found = self.behind(args[1], (*bound, (among.data, thing)))
            case Op.FILTER:
                found = self.membership(args[0], thing, bound)
            case Op.IF:
                found = self._in_a_case(among, thing, bound)
            case Op.UNION | Op.WITHIN | Op.WITHOUT:
                found = self._in_a_mix(among, thing, has, bound)
            case Op.MOST if self.has(args[0], thing, bound):
                found = [self._ranking(among, thing, has, bound)]
            case Op.SINGLE if has:
                is_you = among.type.kind is self.machine.graph.players and thing == self.seat
                found = [f"{self.word(among.type.member, thing)} is {'you' if is_you else 'left out'}"]
            case _:
                found = []
        word = self.word(among.type.member, thing)
        if not found and (where := self.where(among, bound)) and where != word:
            return [f"{word} is {'' if has else 'not '}{where}"]
        return found

    def has(self, among: Expr, thing: int, bound: Bound) -> bool | None:
        bits = self.known(among, bound)
        return None if bits is None else thing in self.members(among.type, bits)

    def _ranking(self, best: Expr, thing: int, is_first: bool, bound: Bound) -> str:
        """Of `most` or `least`."""
        values = self._values(best.args[1], (*bound, (best.data, thing)))
        standing = f"{self.word(best.type.member, thing)} {'ranks' if is_first else 'does not rank'} first"
        return f"{standing}, as {joined(values)}" if values else standing

    def _in_a_mix(self, among: Expr, thing: int, has: bool, bound: Bound) -> list[str]:
        """Of a sum, a difference or what two sets share: the sides that settle it."""
        one, other = among.args
        settling = {one: has, other: has != (among.op is Op.WITHOUT)}
        sides = [side for side, is_in in settling.items() if self.has(side, thing, bound) == is_in]
        needs_both = has != (among.op is Op.UNION)
        return [fact for side in (sides if needs_both else sides[:1]) for fact in self.membership(side, thing, bound)]

    def _in_a_case(self, among: Expr, thing: int, bound: Bound) -> list[str]:
        test, *cases = among.args
        holds = self.known(test, bound)
        if holds is None:
            return []
        taken, other = cases if holds else cases[::-1]
        found = self.membership(taken, thing, bound)
        is_decisive = self.has(other, thing, bound) not in (None, self.has(among, thing, bound))
        return found + self.behind(test, bound) if is_decisive and test.at.file else found

    def contents(self, among: Expr, bound: Bound) -> list[str]:
        """What a set holds."""
        bits = self.known(among, bound)
        if bits is None:
            return []
        held = self._some(among.type, bits)
        if name := defined_name(self.state.game, among):
            return [f"“{name}” has {held} in it"]
        if subject := self.subject(among, bound):
            return [f"there {'are' if bits.bit_count() > 1 else 'is'} {held} in {subject}"]
        if among.op is not Op.FILTER or bits:
            return []
        source = among.args[0]
        if self.known(source, bound) == 0:
            return self.contents(source, bound)
        return [f"nothing {where} fits"] if (where := self.where(source, bound)) else []

    def _some(self, type: Type, bits: int) -> str:
        if bits.bit_count() > MOST_NAMED:
            return f"{bits.bit_count()} {spaced(type.kind.plural) if type.kind else 'numbers'}"
        return self.name(type, bits)

    def _one_of(self, test: Expr, holds: bool, bound: Bound) -> list[str]:
        """For a value that has a name, such as the rank of a card, and a few that it is compared with."""
        member, among = test.args
        bits = self.known(among, bound)
        if not bits or bits.bit_count() > MOST_NAMED or not self.subject(member, bound):
            return []
        words = joined((self.word(member.type, one) for one in self.members(among.type, bits)), "or")
        return [fact if holds else f"{fact}, not {words}" for fact in self._values(member, bound)]

    def _comparison(self, test: Expr, holds: bool, bound: Bound) -> list[str]:
        left, right = (self._values(side, bound) for side in test.args)
        if left and right:
            return [f"{joined(left)}, {'but' if test.op is Op.EQUAL and not holds else 'and'} {joined(right)}"]
        other = test.args[1 if left else 0]
        value = self.known(other, bound)
        if len(left + right) != 1 or value is None or not self.subject(test.args[0 if left else 1], bound):
            return left + right
        word = self.word(other.type, value)
        if test.op is Op.EQUAL:
            ending = "" if holds or (value == NONE and other.type.form is Form.THING) else f", not {word}"
        else:
            ending = f", which {COMPARISONS['<' if left else '>'][not holds]} {word}"
        return [(left + right)[0] + ending]

    def _values(self, expr: Expr, bound: Bound) -> list[str]:
        """What an expression is or, for a sum with no name, what its terms are."""
        value = self.known(expr, bound)
        if value is None or expr.is_fixed:
            return []
        if subject := self.subject(expr, bound):
            return [does(subject, f"is {self.word(expr.type, value)}", is_plural(subject))]
        is_made_of_terms = expr.op in WRAPPERS or expr.op in _ARITHMETIC
        return [fact for term in expr.args if is_made_of_terms for fact in self._values(term, bound)]

    def _yes_or_no(self, expr: Expr, holds: bool, bound: Bound) -> list[str]:
        name = field_name(expr)
        if not expr.args:
            return [switch(name, holds)]
        owner = self.known(expr.args[0], bound)
        if owner is None or not name:
            return []
        return [flag_of(self.owner(expr.args[0].type, owner), name, holds)]

    def _bare_name(self, condition: Expr, holds: bool) -> list[str]:
        game = self.state.game
        name = game.quote(condition.at) if condition.at.file else ""
        if name in game.options:
            return [f"the option {switch(spaced(name), holds)}"]
        return [switch(spaced(name), holds)] if name.isidentifier() else []
