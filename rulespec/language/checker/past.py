"""Checks what the rules ask about the game so far: `turn_number`, `repetitions` and `forget positions`.

Each is kept in the state only if the rules use it.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import replace

from rulespec.language import tree
from rulespec.language.checker.names import Definition
from rulespec.language.checker.operands import Operands
from rulespec.language.checker.scope import Scope
from rulespec.language.report import Problem
from rulespec.language.syntax import Phrase, Syntax
from rulespec_interpreter.analysis.origins import shape
from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.expressions import YES, Expr, Op, const, contents
from rulespec_interpreter.graph.history import History
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.stores import Holder, Store, Variable
from rulespec_interpreter.graph.things import NUMBER, TRUTH, Form, thing

PAST_NAMES = ("turn_number", "repetitions")


class Past:
    def __init__(self, expressions: Operands, stores: list[Store], active: Variable) -> None:
        self._expressions = expressions
        self._stores = stores
        self._active = active
        self._turn_number = replace(active, name="turn_number", type=NUMBER, highest=limits.LARGEST_NUMBER)
        self._forgotten = replace(active, name="positions forgotten", type=TRUTH, highest=1)
        self._uses: set[Span] = set()  # of `turn_number`
        self._thresholds: dict[Span, int] = {}  # for the uses that only compare it with a fixed number
        self._histories: dict[Hashable, History] = {}
        self._forgets = False

    def named(self, name: Phrase) -> Expr:
        if name.word == "turn_number":
            self._uses.add(name.at)
            return self._turn_number.of(None, name.at)
        stores = [one for one in self._stores if isinstance(one, Variable | Holder)]
        return self._repetitions(stores, [], name.at)

    def note_comparison(self, sides: tuple[Phrase, ...], values: tuple[Expr, Expr]) -> None:
        for side, other in zip(sides, reversed(values), strict=True):
            if side.at in self._uses and other.type == NUMBER:
                threshold = other.data if other.op is Op.CONST else limits.LARGEST_NUMBER
                self._thresholds[side.at] = max(threshold, self._thresholds.get(side.at, 0))

    def repetitions_of(self, parts: tuple[Phrase, ...], scope: Scope, at: Span) -> Expr:
        stores: list[Variable | Holder] = []
        values = []
        for part in parts:
            if store := self._entry_named(part):
                stores.append(store)
                continue
            value = self._expressions.check(part, scope.still)
            value = contents(value) if value.type.form is Form.PLACE else value
            if value.free or any(one.op in (Op.REPETITIONS, Op.BEFORE) for one in value.walk()):
                raise Problem("repetitions", part.at)
            if value.op is Op.READ and not value.args:
                stores.append(value.data)
            else:
                values.append(value)
        return self._repetitions(stores, values, at)

    def forget(self, at: Span) -> tree.Assignment:
        self._forgets = True
        return tree.Assignment(self._forgotten.of(None, at), YES, at)

    def hand_to(self, game: tree.Ruleset) -> None:
        """Once all the rules are checked."""
        game.histories = list(self._histories.values())
        if self._forgets or game.histories:
            game.forgotten = self._forgotten
            game.stores.append(self._forgotten)
        if self._uses:
            game.turn_number = self._turn_number
            game.stores.append(self._turn_number)
            self._stop_counting_early()

    def _stop_counting_early(self) -> None:
        """Past the last number that it is compared with, all turns are alike, so positions can repeat."""
        last = max(self._thresholds.get(at, limits.LARGEST_NUMBER) for at in self._uses) + 1
        if last < limits.LARGEST_NUMBER:
            self._turn_number.highest = last
            self._turn_number.name = f"turn_number, up to {last}"

    def _entry_named(self, part: Phrase) -> Variable | Holder | None:
        """`deck` and `square.man` stand for the whole of that entry of `state`."""
        names = self._expressions.names
        owner, name = part.parts if part.form is Syntax.FIELD else (None, part)
        if (owner or name).form is not Syntax.NAME or names.index.local_at((owner or name).at):
            return None
        if owner and owner.word not in names.kinds:
            return None
        declared = (names.fields[names.kinds[owner.word]] if owner else names.globals).get(name.word)
        if owner and declared and isinstance(declared.meaning, Definition):
            raise Problem("repetitions", part.at)
        if declared is None or not isinstance(declared.meaning, Variable | Holder):
            return None
        names.used.add(declared.key.at)
        return declared.meaning

    def _repetitions(self, stores: list[Variable | Holder], values: list[Expr], at: Span) -> Expr:
        active = self._active
        history = History([store for store in stores if store is not active], values, active in stores, at)
        history = self._histories.setdefault((frozenset(stores), *map(shape, values)), history)
        looked_at = [*map(_a_reading_of, history.stores), *history.values, self._forgotten.of(None)]
        return Expr(Op.REPETITIONS, NUMBER, active.of(None), *looked_at, data=history, at=at)


def _a_reading_of(store: Variable | Holder) -> Expr:
    value = store.of(const(0, thing(store.owner)) if store.owner else None)
    return contents(value) if isinstance(store, Holder) else value
