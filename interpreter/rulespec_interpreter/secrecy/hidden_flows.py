"""Follows hidden state back to the locals and forks that it is made from, as far as public effects do not show them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from enum import Enum
from typing import NamedTuple

from rulespec_interpreter.analysis.origins import Origins, carriers, shape
from rulespec_interpreter.graph.expressions import PARTS_OF_PLACES, Expr, Local, Op
from rulespec_interpreter.graph.nodes import Assign, Branch, Effect, Move, Node, Offer, Shuffle, Swap, Write
from rulespec_interpreter.secrecy.public_effects import Arm, PublicEffects, Sign, shows_count

Sink = Effect | Node  # a change to hidden state, or a fork that makes one or another


class Use(Enum):
    VALUE = "its value matters"
    MOVED = "its components are moved, so only how they were chosen matters"


class _Traces(NamedTuple):
    """What an arm does to hidden state."""

    is_unseen: bool  # it changes something that nobody need notice
    selections: frozenset[tuple[Hashable, Hashable]]  # for each move between hidden places: to where, and of which

    def differ_from(self, other: _Traces) -> bool:
        if self.is_unseen or other.is_unseen:
            return True
        shared = {to for to, _ in self.selections} & {to for to, _ in other.selections}
        return any(to in shared for to, _ in self.selections ^ other.selections)


class Concealment(NamedTuple):
    """Of the arms of a fork: those that must be kept secret, and a public effect that can give one away."""

    secret: list[Arm]
    giveaway: Sign | None


class HiddenFlows:
    def __init__(self, origins: Origins, public: PublicEffects) -> None:
        self._origins = origins
        self._public = public
        self.sinks: dict[Local, set[Sink]] = defaultdict(set)  # what each flows into; two stand for any more
        self.shown: dict[Local, Effect] = {}  # those that would flow, but for this effect
        self._uses: dict[Local, set[Use]] = defaultdict(set)
        offers = (node.exit for node in origins.nodes if isinstance(node.exit, Offer))
        self._odds = {offer.answer: offer.odds for offer in offers if offer.odds}
        for effect in (effect for node in origins.nodes for effect in node.effects):
            self._follow(list(self._read_by(effect)), effect)
        branches = [(node, node.exit) for node in origins.nodes if isinstance(node.exit, Branch)]
        undecided = {node: branch.condition for node, branch in branches if not self._is_plain(branch.condition)}
        while concealing := [node for node in undecided if self.verdict(node).secret]:
            for node in concealing:
                self._follow(_values(undecided.pop(node)), node)

    def flows(self, local: Local) -> bool:
        return Use.VALUE in self._uses.get(local, ())

    def _is_plain(self, condition: Expr) -> bool:
        """Whether all its locals are meant to be known, as a card played face up is. Then its arms can hide nothing."""
        showings = (self._public.showing(self._origins.original(one)) for one in condition.free if not one.is_public)
        return all(showing and not isinstance(showing, Write) for showing in showings)

    def _follow(self, waiting: list[tuple[Local, Use]], sink: Sink) -> None:
        while waiting:
            local, use = waiting.pop()
            pick = self._origins.picks.get(local)
            if local.is_public:
                continue
            if showing := self._public.showing(original := self._origins.original(local)):
                self.shown[original] = showing
                continue
            if use is Use.MOVED and pick and self._origins.sources(pick.among) is None:
                use = Use.VALUE  # no place keeps the secret for it
            is_new_sink = sink not in self.sinks[local] and len(self.sinks[local]) < 2
            if use in self._uses[local] and not is_new_sink:
                continue
            self._uses[local].add(use)
            self.sinks[local].add(sink)
            for value in self._origins.given_to(local):
                waiting += _values(value) if use is Use.VALUE else self._selectors(value)
            if pick and pick.condition:
                waiting += _values(pick.condition)
            waiting += _values(*self._odds.get(local, ()))

    def _read_by(self, effect: Effect) -> Iterator[tuple[Local, Use]]:
        """The locals that say what an effect does to hidden state."""
        match effect:
            case Write(variable, owner, value) if variable.seen_by:
                yield from _values(value, *filter(None, [owner]))
            case Move(what, place):
                if not self._is_counted(place):
                    yield from _values(place)
                if self._is_face_down(effect):
                    yield from self._selectors(what)
                else:
                    sources = self._origins.sources(what) or []
                    yield from _values(*(source for source in sources if not self._is_counted(source)))
            case Swap(one, other):
                yield from _values(*filter(self._is_hidden, (one, other)))
            case Shuffle(place) if self._is_hidden(place):
                yield from _values(place)

    def _selectors(self, components: Expr) -> list[tuple[Local, Use]]:
        """Where components come from shows in the counts, but which of them are taken does not."""
        if components.op is Op.LOCAL:
            return [(components.data, Use.MOVED)]
        if components.op in PARTS_OF_PLACES and self._is_counted(components.args[0]):
            return []
        carrying = carriers(components)
        found = [one for arg in components.args for one in (self._selectors(arg) if arg in carrying else _values(arg))]
        return [(local, use) for local, use in found if local in components.free]

    def _is_hidden(self, place: Expr) -> bool:
        return any(holder.seen_by for holder in self._origins.holders(place))

    def _is_counted(self, place: Expr) -> bool:
        return all(map(shows_count, self._origins.holders(place)))

    def _is_face_down(self, move: Move) -> bool:
        return self._is_hidden(move.place) and any(one.seen_by for one in self._origins.source_holders(move.what))

    def verdict(self, fork: Node, is_declared: bool = False) -> Concealment:
        """Two arms are secret if they leave hidden state different, and onlookers could take one for the other.

        With `is_declared`, the file says that the fork is secret, so any two arms count as different.
        """
        starts = fork.successors()
        traces = {start: _Traces(True, frozenset()) if is_declared else self._traces(fork, start) for start in starts}
        if not any(one.is_unseen or one.selections for one in traces.values()):
            return Concealment([], None)
        # Arms that are alike in all that counts are compared just once, or twice so as to meet each other.
        alike: dict[Hashable, list[Arm]] = defaultdict(list)
        for arm in (self._public.arm(fork, start) for start in starts):
            signs = frozenset((sign.what, sign.is_sure, sign.is_meant) for sign in arm.signs)
            alike[traces[arm.start], signs, frozenset(arm.possible.items())].append(arm)
        samples = [arm for arms in alike.values() for arm in arms[:2]]
        secret = list[Arm]()
        giveaways = list[Sign]()
        for arm, *like_it in alike.values():
            others = [one for one in samples if one is not arm and traces[arm.start].differ_from(traces[one.start])]
            differences = [arm.signs_against(other) + other.signs_against(arm) for other in others]
            unsure = [signs for signs in differences if not any(sign.is_sure for sign in signs)]
            if unsure:
                secret += [arm, *like_it]
            # Cards that are seen to move are no surprise, and an arm that has its like keeps what matters.
            if traces[arm.start].is_unseen and all(unsure):
                unmeant = (signs for signs in unsure or differences if not any(sign.is_meant for sign in signs))
                giveaways += [sign for sign in next(unmeant, []) if sign.at.file]
        return Concealment(secret, min(giveaways, key=lambda sign: (not sign.is_sure, sign.at), default=None))

    def _traces(self, fork: Node, start: Node) -> _Traces:
        nodes = self._public.governed(fork, start)
        # A draw takes cards blindly, one at a time, and shuffles only those that it has refilled its source with.
        effects = [
            (node, one) for node in nodes for one in node.effects if not (node.draw and isinstance(one, Shuffle))
        ]
        moves = [one for node, one in effects if isinstance(one, Move) and (one.what.type.is_set or not node.draw)]
        selections = {
            (holder, (self._selection(move.what), move.underneath))
            for move in filter(self._is_face_down, moves)
            for holder in self._origins.holders(move.place)
        }
        is_unseen = any(self._is_unseen(effect) for _, effect in effects)
        return _Traces(
            is_unseen or any(self._uses.get(one.local) for one in self.merging(self._public.own(fork, start))),
            frozenset(selections),
        )

    def _selection(self, components: Expr) -> Hashable:
        """Equal for two picks from the same set."""
        pick = components.op is Op.LOCAL and self._origins.picks.get(self._origins.original(components.data))
        return ("any of", shape(pick.among)) if pick else shape(components)

    def _is_unseen(self, effect: Effect) -> bool:
        match effect:
            case Write(variable):
                return variable.seen_by is not None
            case Move(_, place):
                return not self._is_counted(place)
            case Swap(one, other):
                return self._is_hidden(one) or self._is_hidden(other)
            case Shuffle(place):
                return self._is_hidden(place)
        return False

    def merging(self, nodes: list[Node]) -> list[Assign]:
        """An arm's assignments to locals that are also set elsewhere, and so tell which way was taken."""
        inside = set(nodes)
        assigns = (effect for node in nodes for effect in node.effects if isinstance(effect, Assign))
        return [assign for assign in assigns if not inside.issuperset(self._origins.set_at[assign.local])]


def _values(*values: Expr) -> list[tuple[Local, Use]]:
    return [(local, Use.VALUE) for value in values for local in value.free]
