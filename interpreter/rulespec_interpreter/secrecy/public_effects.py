"""What onlookers can notice of each way out of a fork, and of each value that a choice gives.

They notice how the public state has changed by the next decision, how much each place holds, what is said, and that
someone is asked.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

from rulespec_interpreter.analysis.calls import calls_among, reachable_in_play, with_their_calls
from rulespec_interpreter.analysis.control import Control
from rulespec_interpreter.analysis.origins import Origins, shape
from rulespec_interpreter.graph.expressions import WRAPPERS, Expr, Local, Op
from rulespec_interpreter.graph.nodes import (
    Call,
    Change,
    Effect,
    Graph,
    Move,
    Node,
    Offer,
    Swap,
    Tell,
    Tone,
    Write,
    blanks,
    changed_by,
    inputs,
    predecessors,
    wording,
)
from rulespec_interpreter.graph.span import NOWHERE, Span
from rulespec_interpreter.graph.stores import Holder, Store, Variable
from rulespec_interpreter.graph.things import Form, Kind
from rulespec_interpreter.graph.walking import reachable
from rulespec_interpreter.secrecy.together import nodes_of

ASKED = "somebody is asked"


class Sign(NamedTuple):
    """Something that can be noticed: a store that changes, the words of a text, a draw, or `ASKED`."""

    what: Hashable
    at: Span  # NOWHERE if it is too faint to warn of
    is_sure: bool  # it is noticed whenever its line runs
    change: int | None = None  # of a number that goes up or down by a fixed amount
    is_meant: bool = False  # a `show`, which is there to reveal something


@dataclass(eq=False)
class Arm:
    """One way out of a fork, with the nodes that it alone may lead to."""

    start: Node
    nodes: list[Node]
    own: list[Node]  # those among them that share the locals of the fork
    signs: list[Sign]  # of those nodes; one is sure only if the arm is bound to give it
    possible: dict[Hashable, int | None]  # all that can be noticed after it, with the change if there can be only one

    def may_give(self, sign: Sign) -> bool:
        if sign.what not in self.possible:
            return False
        return sign.change is None or self.possible[sign.what] in (None, sign.change)

    def signs_against(self, other: Arm) -> list[Sign]:
        """Those that would show that this way was taken, and not the other."""
        return [sign for sign in self.signs if not other.may_give(sign)]


def _over_calls(node: Node) -> list[Node]:
    return node.exit.resumes if isinstance(node.exit, Call) else node.successors()


def shows_count(holder: Holder) -> bool:
    return holder.seen_by is None or holder.count_seen_by is None


class PublicEffects:
    def __init__(self, graph: Graph, origins: Origins) -> None:
        self._origins = origins
        self._control = Control(graph)
        self._everyone = graph.players.everything
        parts = [part for together in graph.togethers for part in together.parts]
        self._parts = {node: part for part in parts for node in nodes_of(part, until=part.revealed)}
        self._block_starts = {together.start for together in graph.togethers}
        self._players = graph.players
        self._called_rules = {call.start for call in calls_among(origins.nodes)}
        self._reachable = reachable_in_play if self._called_rules else reachable
        self.stretch = cache(self._stretch)
        self.arm = cache(self._arm)
        self._outside_calls = cache(self._governed_outside_calls)
        self.showing = cache(self._showing)
        self._changes = cache(self._changes_by_subject)
        self._signs = cache(lambda node: list(self._signs_of(node)))

    def is_simultaneous(self, node: Node) -> bool:
        return node in self._parts

    def _onward(self, node: Node) -> list[Node]:
        is_on_view = node in self._block_starts or (node.is_decision and not self.is_simultaneous(node))
        return [] if is_on_view else node.successors()

    def _stretch(self, start: Node) -> list[Node]:
        """The nodes whose effects are noticed all at once with those of `start`."""
        later = self._reachable([start], self._onward)
        if start not in self._parts:
            return later
        block = self._reachable(self._parts[start].together.start.successors(), self._onward)
        before = predecessors([node for node in block if self._onward(node)])
        return list(dict.fromkeys([*later, *reachable([start], before.__getitem__)]))

    def governed(self, fork: Node, start: Node) -> list[Node]:
        """The nodes of an arm, and of the rules that it calls."""
        return with_their_calls(self._outside_calls(fork, start))

    def _governed_outside_calls(self, fork: Node, start: Node) -> list[Node]:
        """A decision that leads back to the fork answers for all that follows it."""
        decided = self._control.decided_outside_calls(fork, start)
        inside = set(decided)
        leads_back = set(reachable([fork], predecessors(decided, _over_calls).__getitem__))

        def following(node: Node) -> Iterable[Node]:
            return () if node.is_decision and node in leads_back else filter(inside.__contains__, _over_calls(node))

        return reachable(decided[:1], following)

    def own(self, fork: Node, start: Node) -> list[Node]:
        """The nodes of an arm that share the fork's locals: those of its rule, and those that pass arguments on."""
        nodes = self._outside_calls(fork, start)
        if not self._called_rules:
            return nodes
        inside = set(nodes) - self._called_rules
        found = reachable(inside & {start}, lambda node: filter(inside.__contains__, node.onward()))
        return [*found, *(call.entry for call in calls_among(found))]

    def follow_ups(self, nodes: list[Node]) -> list[Offer]:
        """The decisions and chance events that belong to the nodes of an arm."""
        inside = set(nodes)
        return [node.exit for node in nodes if isinstance(node.exit, Offer) and node.successors()[0] in inside]

    def _arm(self, fork: Node, start: Node) -> Arm:
        nodes = self.governed(fork, start)
        decisions = [offer for offer in self.follow_ups(nodes) if offer.actor]
        starts = [start, *(action.then for offer in decisions for action in offer.actions)]
        possible: dict[Hashable, int | None] = {}
        for node in dict.fromkeys(node for one in starts for node in self.stretch(one)):
            for sign in self._signs(node):
                is_only = sign.what not in possible and sign.change is not None and not self._repeats(node)
                possible[sign.what] = sign.change if is_only else None
        signs = []
        for node in nodes:
            for sign in [*self._signs(node), *self._asking(node, decisions, fork)]:
                change = possible.setdefault(sign.what, None)
                is_sure = sign.is_sure and change == sign.change and self._control.always_follows(node, start)
                signs.append(sign._replace(is_sure=is_sure, change=change))
        return Arm(start, nodes, self.own(fork, start), signs, possible)

    def _asking(self, node: Node, decisions: list[Offer], fork: Node) -> list[Sign]:
        """A further question to the chooser can be kept secret, but another player reads what they are asked."""
        offer = node.exit
        if not isinstance(offer, Offer) or offer not in decisions or offer.circle or self.is_simultaneous(node):
            return []
        chooser = fork.exit.actor if isinstance(fork.exit, Offer) else None
        signs = [Sign(ASKED, offer.at, True)]
        if chooser and offer.actor and self._spellings(chooser).isdisjoint(self._spellings(offer.actor)):
            question = wording(offer.prompt), *(wording(action.label.text) for action in offer.actions)
            signs.append(Sign((ASKED, question), offer.at, True))
        return signs

    def _spellings(self, player: Expr) -> set[Hashable]:
        """A parameter of a called rule may be any of its arguments."""
        return set(map(shape, self._origins.aliases(player)))

    def _repeats(self, node: Node) -> bool:
        return node in self._reachable(self._onward(node), self._onward)

    def _signs_of(self, node: Node) -> Iterator[Sign]:
        if node.draw and node.draw.target:
            holders = self._origins.holders(node.draw.target)
            is_sure = node.draw.sure and len(holders) == 1
            yield from (Sign((Tone.DRAW, one), node.draw.at, is_sure) for one in holders if shows_count(one))
        for effect in node.effects:
            match effect:
                case Write(variable) if not variable.seen_by:
                    yield from self._signs_of_writing(effect, node)
                case Move():
                    yield from self._signs_of_moving(effect)
                case Swap(one, other):
                    holders = [*self._origins.holders(one), *self._origins.holders(other)]
                    at = NOWHERE if all(holder.seen_by for holder in holders) else effect.at
                    yield from (Sign(holder, at, False) for holder in holders if shows_count(holder))
                case Tell(tone=Tone.SAY | Tone.SHOW) if self._reaches_everyone(effect):
                    yield Sign(wording(effect.text), effect.at, True, is_meant=effect.tone is Tone.SHOW)

    def _signs_of_writing(self, write: Write, node: Node) -> Iterator[Sign]:
        """In a `together`, each player's own entry is a sign of its own, which the others' entries do not blur."""
        variable = write.variable
        change = _fixed_change(write)
        owner = write.owner and self._origins.settled(write.owner)
        if variable.owner is not self._players or not self._parts:
            yield Sign(variable, write.at, change is not None, change)
        elif owner and owner.op is Op.CONST and not owner.type.is_set and self.is_simultaneous(node):
            yield Sign((variable, owner.data), write.at, change is not None, change)
            yield Sign(variable, NOWHERE, False)
        else:
            yield Sign(variable, write.at, change is not None, change)
            yield from (Sign((variable, seat), NOWHERE, False) for seat in range(self._players.size))

    def _signs_of_moving(self, move: Move) -> Iterator[Sign]:
        targets = self._origins.holders(move.place)
        sources = self._origins.source_holders(move.what)
        is_sure = self._surely_moves(move) and len(targets) == 1
        yield from (Sign(holder, move.at, is_sure) for holder in targets if shows_count(holder))
        yield from (Sign(holder, move.at, False) for holder in sources if shows_count(holder))

    def _surely_moves(self, move: Move) -> bool:
        """Whether it takes one picked component from one place to another."""
        is_a_pick = move.what.op is Op.LOCAL and self._origins.original(move.what.data) in self._origins.picks
        goes_elsewhere = set(self._origins.holders(move.place)).isdisjoint(self._origins.source_holders(move.what))
        return is_a_pick and goes_elsewhere and not move.what.type.is_set

    def _reaches_everyone(self, tell: Tell) -> bool:
        return tell.to is None or (tell.to.op is Op.CONST and tell.to.data == self._everyone)

    def _showing(self, local: Local) -> Effect | None:
        """An effect that is bound to let everyone know a local, before the next decision."""
        start = self._origins.known_from(local)
        if start is None:
            return None
        users = {node for node in self._users[local] if self._control.always_follows(node, start)}
        unmet = set(users)

        def onward(node: Node) -> list[Node]:
            """The rest of the step may go through every card's trigger."""
            unmet.discard(node)
            return self._onward(node) if unmet else []

        certain = (node for node in self._reachable([start], onward) if node in users)
        found = [effect for node in certain for effect in node.effects if self._shows(effect, local)]
        found.sort(key=lambda effect: isinstance(effect, Write))  # what is plainly meant comes first
        return next((one for one in found if not isinstance(one, Write) or self.stands_alone(one, start)), None)

    @cached_property
    def _users(self) -> defaultdict[Local, set[Node]]:
        """For each local, the nodes with an effect that uses it or a copy of it."""
        users = defaultdict(set)
        for node in self._origins.nodes:
            for local in {local for effect in node.effects for value in inputs(effect) for local in value.free}:
                users[self._origins.original(local)].add(node)
        return users

    def _shows(self, effect: Effect, local: Local) -> bool:
        match effect:
            case Tell(tone=Tone.SHOW):
                return self._reaches_everyone(effect) and any(self._is(blank, local) for blank in blanks(effect.text))
            case Write(variable, _, value) if not variable.seen_by:
                is_number = variable.type.form is Form.NUMBER
                return self._is(value, local) or (is_number and self._is(_adjustment(effect), local))
            case Move(what, place) if self._is(what, local):
                ends = self._origins.holders(place), self._origins.source_holders(what)
                return any(not any(holder.seen_by for holder in end) for end in ends)
        return False

    def _is(self, value: Expr | None, local: Local) -> bool:
        while value and value.op in (*WRAPPERS, Op.SINGLE):
            value = value.args[0]
        return value is not None and value.op is Op.LOCAL and self._origins.original(value.data) is local

    def stores_pinning_down(self, change: Write | Move, local: Local) -> list[Store]:
        """Those in which, if this is seen to have changed them, a local can be read."""
        if isinstance(change, Write):
            parts = (change.owner, change.value, _adjustment(change))
            return [change.variable] if any(self._is(part, local) for part in parts) else []
        if self._is(change.what, local):
            return [holder for holder in change.place.type.of.holders if not holder.seen_by]
        sources = self._origins.sources(change.what) or []
        places = [change.place, *(sources if len(sources) == 1 else [])]
        aliases = (one for place in places for one in self._origins.aliases(place))
        return [one.data for one in aliases if one.op is Op.PLACE and one.args and self._is(one.args[0], local)]

    def stands_alone(self, change: Write | Move, start: Node) -> bool:
        """Whether nothing else can blur what it does, in the stretch that it belongs to."""
        rivals = self._changes(start)[changed_by(change)]
        return all(not self._repeats(node) if one is change else self._are_apart(one, change) for node, one in rivals)

    def is_the_only_change(self, change: Write | Move, start: Node) -> bool:
        return len(self._changes(start)[changed_by(change)]) == 1 and self.stands_alone(change, start)

    def _are_apart(self, one: Change, other: Change) -> bool:
        """Whether two writes are plainly for different owners, as those of two players in a `together` are."""
        owners = [self._origins.settled(w.owner) for w in (one, other) if isinstance(w, Write) and w.owner]
        return len({owner.data for owner in owners if owner.op is Op.CONST and not owner.type.is_set}) == 2

    def runs_once_after(self, write: Write, start: Node) -> bool:
        """Whether it is in the stretch from `start`, and can run again only by way of `start`."""

        def onward(node: Node) -> list[Node]:
            return [one for one in self._onward(node) if one is not start]

        nodes = [node for node, one in self._changes(start)[write.variable] if one is write]
        return any(node not in self._reachable(onward(node), onward) for node in nodes)

    def changes_after(self, start: Node) -> list[Write | Move]:
        return [effect for node in self.stretch(start) for effect in node.effects if isinstance(effect, Write | Move)]

    def _changes_by_subject(self, start: Node) -> defaultdict[Variable | Kind, list[tuple[Node, Change]]]:
        found = defaultdict(list)
        for node in self.stretch(start):
            for effect in node.effects:
                if isinstance(effect, Change):
                    found[changed_by(effect)].append((node, effect))
        return found


def _adjustment(write: Write) -> Expr | None:
    """What is added to a variable's own value, or taken from it."""
    if write.value.op not in (Op.ADD, Op.SUBTRACT, Op.UNION, Op.WITHOUT):
        return None
    old, amount = write.value.args
    return amount if shape(old) == shape(write.variable.of(write.owner)) else None


def _fixed_change(write: Write) -> int | None:
    amount = _adjustment(write)
    if amount is None or amount.op is not Op.CONST or amount.type.form is not Form.NUMBER or not amount.data:
        return None
    return int(amount.data if write.value.op is Op.ADD else -amount.data)
