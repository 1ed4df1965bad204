"""Finds the parts of a game that its options and variants switch off, so that nothing shows or describes them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, is_dataclass

from rulespec.language import tree
from rulespec.language.model import CheckedRules
from rulespec_interpreter.graph.expressions import Expr, Op
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.stores import Fact, Holder, Store, Variable
from rulespec_interpreter.graph.things import NONE, Form, Kind, Role
from rulespec_interpreter.lowering.values import fixed_query

Truth = Callable[[Expr], bool | None]


@dataclass(frozen=True)
class SwitchedOff:
    stores: frozenset[Store]
    components: frozenset[Kind]  # those whose places are all off
    entries: frozenset[Span]  # the `at` of each such store, component, rule, action and ending, as in its passage


def switched_off(rules: CheckedRules, for_any_player_count: bool = False) -> SwitchedOff:
    """An entry of the state is off if only such parts use it, or if it starts blank and only they change it."""
    whole = Reach(rules.tree, lambda condition: None)
    live = reach_of(rules, for_any_player_count)
    never_changed = {store for store in whole.changed - live.changed if _starts_blank(store)}
    stores = (whole.mentioned - live.mentioned) | never_changed
    stores |= {
        fact for fact in (*rules.tree.stores, *rules.scores) if isinstance(fact, Fact) and _reads_only(fact, stores)
    }
    entries = (whole.entries - live.entries) | {store.at for store in stores}
    places = {kind: set(kind.holders) - set(rules.tree.boxes) for kind in rules.tree.kinds}
    components = {kind.name: kind for kind, own in places.items() if own and own <= stores and not live.names(kind)}
    entries |= {one.at for one in rules.passages if one.section == "components" and one.name in components}
    return SwitchedOff(frozenset(stores), frozenset(components.values()), frozenset(entries))


def reach_of(rules: CheckedRules, for_any_player_count: bool = False) -> Reach:
    def value(condition: Expr) -> bool | None:
        found = None if for_any_player_count and depends_on_players(condition) else fixed_value(condition)
        return None if found is None else bool(found)

    return Reach(rules.tree, lambda condition: decided_value(condition, value))


def decided_value(condition: Expr, value: Truth) -> bool | None:
    """Whether a condition holds, from those of its parts that `value` can tell. None if these do not settle it."""
    match condition.op:
        case Op.QUOTE | Op.SEEN_BY | Op.NOT:
            inner = decided_value(condition.args[0], value)
            return inner if inner is None or condition.op is not Op.NOT else not inner
        case Op.AND | Op.OR:
            sides = [decided_value(side, value) for side in condition.args]
            decisive = condition.op is Op.OR
            return decisive if decisive in sides else None if None in sides else not decisive
    return value(condition)


class Reach:
    """All that play can come to, past no condition that `truth` denies."""

    def __init__(self, game: tree.Ruleset, truth: Truth) -> None:
        self._truth = truth
        self.entries: set[Span] = set()
        self.statements: list[tree.Statement] = []
        self.expressions: list[Expr] = []
        self.mentioned: set[Store] = set()
        self.changed: set[Store] = set()
        seen: set[int] = set()
        waiting: list[object] = [game.setup, game.round, game.turn, game.endings]
        while waiting:
            part = waiting.pop()
            if isinstance(part, list | tuple):
                waiting += part
            elif id(part) not in seen:
                seen.add(id(part))
                waiting += self._visit(part)

    def names(self, kind: Kind) -> bool:
        """Whether it uses things of that kind, other than as what some place holds."""
        parts = (part for expr in self.expressions for part in expr.walk())
        return any(part.type.kind is kind and part.op is Op.CONST for part in parts)

    def _visit(self, part: object) -> list[object]:
        """Notes what it uses, and gives the parts inside it."""
        if isinstance(part, tree.Statement):
            self.statements.append(part)
        match part:
            case Expr():
                self.expressions.append(part)
                self.mentioned.update(_stores_in(part))
                self.changed.update([part.data] if part.op is Op.PLACE else _places_chosen_from(part))
                return []
            case tree.If(arms):
                return list(self._open_arms(arms))
            case tree.Either(condition=condition) if (holds := self._truth(condition)) is not None:
                return [part.then if holds else part.otherwise]
            case tree.Action(conditions=conditions) if False in map(self._truth, conditions):
                return []
            case tree.EndingRule(when=when) if self._truth(when) is False:
                return []
            case tree.Action(at=at) | tree.Procedure(at=at):
                self.entries.add(at)
            case tree.EndingRule(ending):
                self.entries.add(ending.at)
            case tree.Assignment(target):
                self.changed.update(_stores_in(target))
            case tree.SwapValues(targets):
                self.changed.update(store for target in targets for store in _stores_in(target))
        return list(vars(part).values()) if is_dataclass(part) else []

    def _holds(self, condition: tree.Deferred) -> bool | None:
        """In `storms and chance(1 in 6)`, the value is the result of a pause."""

        def of_part(part: Expr) -> bool | None:
            for pause in condition.pauses:
                if isinstance(pause, tree.Either) and part.op is Op.LOCAL and part.data is pause.result:
                    side = self._truth(pause.condition)
                    return None if side is None else self._holds(pause.then if side else pause.otherwise)
            return self._truth(part)

        return decided_value(condition.value, of_part)

    def _open_arms(self, arms: list[tree.Arm]) -> Iterator[object]:
        for arm in arms:
            holds = self._holds(arm.condition) if arm.condition else True
            if holds is not False:
                yield arm
            if holds:
                return


def _stores_in(expr: Expr) -> list[Store]:
    return [part.data for part in expr.walk() if part.op in (Op.READ, Op.PLACE)]


def _places_chosen_from(expr: Expr) -> list[Store]:
    return _stores_in(expr) if expr.type.form is Form.PLACE else []


def _reads_only(fact: Fact, stores: set[Store]) -> bool:
    read = set(_stores_in(fact.value.body))
    return bool(read) and read <= stores


def _starts_blank(store: Store) -> bool:
    if isinstance(store, Variable):
        return set(store.starts) <= {NONE if store.type.form is Form.THING else 0}
    return isinstance(store, Holder) and not any(store.starts)


def depends_on_players(expr: Expr) -> bool:
    kinds = (part.type.kind for part in expr.walk())
    return any(kind.role is Role.PLAYER for kind in kinds if kind)


def fixed_value(expr: Expr) -> int | None:
    """None if it can change in play, has no value, or is a set of numbers."""
    if not expr.is_fixed or expr.type.form is Form.NUMBERS:
        return None
    try:
        return int(expr.data if expr.op is Op.CONST else fixed_query(expr)(())[0])
    except Fault:
        return None
