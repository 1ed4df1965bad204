"""Names the parts of an expression as a player would: `your coins`, `the led suit`, `one step up from a2`."""

from __future__ import annotations

from rulespec.language.naming import joined, spaced
from rulespec.table.board_plan import numbered_boards
from rulespec.table.definitions import defined_name
from rulespec.table.evaluator import Bound, SeatEvaluator
from rulespec.table.grammar import YOU, owned, with_noun
from rulespec_interpreter.graph.expressions import Expr, Op, use
from rulespec_interpreter.graph.stores import Store
from rulespec_interpreter.graph.things import NONE, Form, Type

MOST_NAMED = 6
_MOST_WAYS_NAMED = 3
_SUITS = {"♣": "clubs", "♦": "diamonds", "♥": "hearts", "♠": "spades"}


class Nouns(SeatEvaluator):
    """Each method gives "" where it has no words, or where they would tell what the seat cannot see."""

    def subject(self, expr: Expr, bound: Bound) -> str:
        """A noun for an expression: `your coins`, `the led suit`, `the cost of Manor`."""
        name = defined_name(self.state.game, expr)
        kind = expr.type.kind if expr.type.form is Form.THING else None
        if expr.data is self.machine.graph.active:
            return ""
        if name and expr.op is not Op.READ:
            if len(expr.free) == 1:
                return self._of(name, use(next(iter(expr.free))), bound)
            return f"the {with_noun(name, spaced(kind.name)) if kind else name}"
        match expr.op:
            case Op.READ | Op.PLACE | Op.LOOKUP if field := field_name(expr):
                return self._of(field, expr.args[0], bound) if expr.args else f"the {field}"
            case Op.CONTENTS | Op.RETYPE | Op.SEEN_BY | Op.CLAMP:
                return self.subject(expr.args[0], bound)
            case Op.FIRST if expr.args[0].op is Op.CONTENTS and expr.args[0].args[0].type.slot:
                return self.subject(expr.args[0], bound)
            case Op.TOP if place := self.subject(expr.args[0], bound):
                return f"the top of {place}"
            case Op.COUNT if (where := self.where(expr.args[0], bound)).startswith(("in ", "among ")):
                return f"the number {where.replace('among the', 'of', 1)}"
        return ""

    def _of(self, field: str, owner: Expr, bound: Bound) -> str:
        value = self.known(owner, bound)
        if value is None:
            return ""
        if owner.type.kind is not self.machine.graph.players:
            return f"the {field} of {self.word(owner.type, value)}"
        return owned(self.owner(owner.type, value), field)

    def owner(self, type: Type, value: int) -> str:
        is_the_reader = type.kind is self.machine.graph.players and value == self.seat
        return YOU if is_the_reader else self.word(type, value)

    def where(self, among: Expr, bound: Bound) -> str:
        """What can be said of a set's members: `in your hand`."""
        if among.op in (Op.CONTENTS, Op.READ) and (subject := self.subject(among, bound)):
            return f"in {subject}"
        if name := defined_name(self.state.game, among):
            return f"among the {name}"
        inner = among.args[0] if among.op is Op.SINGLE else among
        if inner.op in (Op.STEP, Op.NEIGHBOUR, Op.SLIDE):
            return self._reach(inner, bound)
        if among.op is Op.RANGE and None not in (ends := [self.known(end, bound) for end in among.args]):
            return f"from {ends[0]} to {ends[1]}"
        bits = self.known(among, bound)
        if bits and bits.bit_count() <= MOST_NAMED:
            names = joined(self.word(among.type.member, one) for one in self.members(among.type, bits))
            return f"one of {names}" if bits.bit_count() > 1 else names
        return ""

    def _reach(self, move: Expr, bound: Bound) -> str:
        origin, *rest = move.args
        start = self.known(origin, bound)
        if start is None or (origin.type.is_set and start.bit_count() != 1):
            return ""
        name = self.name(origin.type, start)
        if move.op is Op.SLIDE:
            return f"in a clear line from {name}"
        if not rest or (bits := self.known(rest[0], bound)) is None:
            return f"next to {name}"
        type = rest[0].type
        ways = [spaced(self.name(type.member, way)) for way in (self.members(type, bits) if type.is_set else [bits])]
        return f"one step {joined(ways, 'or') + ' ' if 0 < len(ways) <= _MOST_WAYS_NAMED else ''}from {name}"

    def word(self, type: Type, value: int) -> str:
        if type.form is Form.THING and value != NONE and type.kind in numbered_boards(self.state.game):
            return " ".join(f"{spaced(field)} {one.values[value]}" for field, one in type.of.attributes.items())
        name = self.name(type, value)
        return _SUITS.get(name, name)


def field_name(expr: Expr) -> str:
    """The name of the entry or attribute that an expression reads."""
    return spaced(expr.data.name if isinstance(expr.data, Store) else expr.data[0])
