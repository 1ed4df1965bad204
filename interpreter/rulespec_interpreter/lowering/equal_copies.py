"""Decides which picks offer equal copies once, and which kinds can be renumbered so that equal positions are equal.

Each copy keeps a number of its own during play. Copies are *equal* if they are of one sort, lie in one place in no
order, and are held by the same locals and variables. A kind is left alone where its rules could notice the difference.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from rulespec_interpreter.analysis.calls import calls_among, run_by
from rulespec_interpreter.analysis.identities import (
    Identities,
    Needs,
    Reference,
    copied_kind,
    goes_by_numbering,
    references,
)
from rulespec_interpreter.analysis.liveness import Liveness
from rulespec_interpreter.analysis.origins import carriers, places_behind, shape
from rulespec_interpreter.graph.expressions import Expr, Formula, Local, Op, place_of, test, use
from rulespec_interpreter.graph.nodes import (
    Action,
    Call,
    Effect,
    Exit,
    Graph,
    Move,
    Node,
    Offer,
    Pick,
    Swap,
    Tone,
    Write,
    blanks,
    inputs,
)
from rulespec_interpreter.graph.stores import Fact, Holder, Variable
from rulespec_interpreter.graph.things import Kind, thing
from rulespec_interpreter.graph.walking import reachable
from rulespec_interpreter.secrecy.audiences import Secrecy, can_hide


class Merge(NamedTuple):
    """What can tell apart the copies that a pick offers, besides their sorts."""

    by_place: bool = False
    by_references: tuple[Reference, ...] = ()
    in_sight: Formula | None = None  # whether the chooser sees a copy; merging unseen ones would show their sorts
    runs_by_place: bool = False  # its tickets go from place to place, and so need no renumbering

    def most_groups(self, kind: Kind) -> int:
        """Of equal copies."""
        is_bounded = (
            not self.by_place and not self.in_sight and all(isinstance(one, Local) for one in self.by_references)
        )
        return min(len(kind.sorts) << len(self.by_references), kind.size) if is_bounded else kind.size


@dataclass
class Renumbering:
    """Of one kind. A ticket must mean the same in equal states, so some pauses cannot do without it."""

    variables: list[Variable]  # the exact ones
    locals: dict[Node, list[Local]] = field(default_factory=dict)  # those that are exact at each pause
    always_at: set[Node] = field(default_factory=set)
    if_held_in: dict[Node, list[Holder]] = field(default_factory=dict)


@dataclass
class EqualCopies:
    merges: dict[Pick, Merge] = field(default_factory=dict)  # at decisions
    outcomes: dict[Node, Merge] = field(default_factory=dict)  # of chance, which keeps a ticket for each copy
    renumberings: dict[Kind, Renumbering] = field(default_factory=dict)


def find_equal_copies(graph: Graph, liveness: Liveness) -> EqualCopies:
    found = EqualCopies()
    kinds = [kind for kind in graph.kinds if copied_kind(thing(kind))] if graph.merges_copies else []
    if kinds:
        secrecy = Secrecy(graph)
        identities = Identities(graph, secrecy.origins)
        for kind in kinds:
            _OneKind(kind, secrecy, identities, liveness).add_to(found)
    return found


class _Offered(NamedTuple):
    """A pick of the kind. `places` are those that it is made from, or None if they are not known."""

    node: Node
    offer: Offer
    action: Action
    pick: Pick
    places: list[Expr] | None


class _OneKind:
    def __init__(self, kind: Kind, secrecy: Secrecy, identities: Identities, liveness: Liveness) -> None:
        self.kind = kind
        self.secrecy = secrecy
        self.identities = identities
        self.graph = secrecy.graph
        self.origins = secrecy.origins
        self.pauses = {node: node.exit for node in self.origins.nodes if isinstance(node.exit, Offer)}
        # Before the first pause, nothing has been merged or renumbered.
        later = reachable((one for node in self.pauses for one in node.successors()), Node.successors)
        self.stacked = self._stacked()
        self.steps = [
            (step, needs, exact.union(self.stacked.get(node, ())))
            for node in dict.fromkeys([*self.pauses, *later])
            for step, needs, exact in identities.steps(node)
        ]
        self.steps.append((None, identities.of_formulas, frozenset()))
        self.variables = [
            store
            for store in self.graph.stores
            if isinstance(store, Variable) and store in references(identities.variables, kind)
        ]
        exact = {node: references(next(identities.steps(node))[2], kind) for node in self.pauses}
        self.locals = {node: [one for one in liveness.live[node] if one in exact[node]] for node in self.pauses}
        self.picks = [
            _Offered(node, offer, action, pick, places_of(pick.among, action))
            for node, offer in self.pauses.items()
            for action in offer.actions
            for pick in action.picks
            if pick.local.type.kind is kind
        ]
        self.of_sorts = {one.pick for one in self.picks if identities.names_a_sort(one.action, one.pick)}
        self.of_copies = [one for one in self.picks if one.pick not in self.of_sorts]
        self.exact_picks = {one.pick for one in self.picks if identities.is_exact(one.action, one.pick)}

    def _stacked(self) -> dict[Node, set[Local]]:
        """For the nodes of called rules, the exact locals that wait on the stack, out of reach."""
        found = defaultdict[Node, set[Local]](set)
        for call in calls_among(self.origins.nodes):
            saved = self._saved_by(call)
            for node in run_by([call]) if saved else ():
                found[node] |= saved
        return dict(found)

    def _saved_by(self, call: Call) -> set[Local]:
        return {one for node in call.resumes for one in self.identities.at_entry[node] if one.type.kind is self.kind}

    def add_to(self, found: EqualCopies) -> None:
        if self._is_told_apart():
            return
        renumbering = self._renumbering()
        unordered = renumbering.always_at | renumbering.if_held_in.keys()
        # What a `together` withholds is told later, by the numbers that the copies had.
        if self._may_be_renumbered() and not any(node.part for node in unordered):
            found.renumberings[self.kind] = renumbering
            unordered = set()
        for one in self.picks:
            if one.node in self.stacked and one.pick in self.exact_picks:
                continue
            merge = Merge() if one.pick in self.of_sorts else self._merge(one)
            are_in_a_row = one.pick in self.of_sorts or one.node not in unordered
            if one.offer.actor and (are_in_a_row or not one.pick.sizes):
                found.merges[one.pick] = merge
            elif not one.offer.actor and (one.pick in self.of_sorts or self.kind in found.renumberings):
                found.outcomes[one.node] = merge

    def _renumbering(self) -> Renumbering:
        renumbering = Renumbering(self.variables, self.locals)
        for one in self.of_copies:
            if self._runs_by_place(one):
                continue
            if not self._is_from_one_bag(one):
                renumbering.always_at.add(one.node)
            elif one.pick in self.exact_picks and self._held_at(one.node):
                renumbering.if_held_in.setdefault(one.node, []).extend(self._holders(one.places))
        return renumbering

    def _runs_by_place(self, one: _Offered) -> bool:
        """Whether place, depth and sort alone put the choices in order, as they do for pieces on a board."""
        hides_an_order = any(holder.shape == "pile" and holder.seen_by for holder in self._holders(one.places))
        is_plain = not hides_an_order and not self._setting_apart(one) and not self._is_blind(one)
        are_single = not any(pick.sizes for pick in one.action.picks)
        return bool(one.offer.actor) and is_plain and are_single and not self._is_from_one_bag(one)

    def _merge(self, one: _Offered) -> Merge:
        by_place = not self._is_from_one_bag(one)
        return Merge(by_place, self._setting_apart(one), self._in_sight(one), self._runs_by_place(one))

    def _setting_apart(self, one: _Offered) -> tuple[Reference, ...]:
        earlier = [
            pick.local
            for pick in one.action.picks[: one.action.picks.index(one.pick)]
            if pick in self.exact_picks and self._may_overlap(places_of(pick.among, one.action), one.places)
        ]
        return (*self._held_at(one.node), *earlier) if one.pick in self.exact_picks else ()

    def _in_sight(self, one: _Offered) -> Formula | None:
        if not one.offer.actor or not any(holder.seen_by for holder in self._holders(one.places)):
            return None
        is_named = any(blank.op is Op.LOCAL and blank.data is one.pick.local for blank in blanks(one.action.label.text))
        if is_named and self._is_one_bag(one.places):
            return None  # the labels show the chooser what lies there, as when a deck is searched
        copy = Local("", thing(self.kind))
        place = one.places[0] if one.places and len(one.places) == 1 else place_of(use(copy))
        seers = self.secrecy.onlookers(place)
        return Formula(copy, test(Op.MEMBER, one.offer.actor, seers)) if seers else None

    def _held_at(self, node: Node) -> list[Reference]:
        """What the other players of a `together` have picked is left out, as it lies in their own places."""
        others = [part for part in node.part.together.parts if part is not node.part] if node.part else []
        picked = (local for part in others for local in part.own_locals if local.type.kind is self.kind)
        theirs = {local for local in picked if not self._is_of_the_table(local)}
        return [*(local for local in self.locals[node] if local not in theirs), *self.variables]

    def _is_of_the_table(self, local: Local) -> bool:
        return any(holder.owner is not self.graph.players for holder in self.origins.source_holders(use(local)))

    # Places

    def _holders(self, places: list[Expr] | None) -> list[Holder]:
        return self.kind.holders if places is None else [one for place in places for one in self.origins.holders(place)]

    def _may_overlap(self, places: list[Expr] | None, others: list[Expr] | None) -> bool:
        return not self.kind.holders or not set(self._holders(places)).isdisjoint(self._holders(others))

    def _has_pile(self, places: list[Expr] | None) -> bool:
        return any(holder.shape == "pile" for holder in self._holders(places))

    def _is_one_bag(self, places: list[Expr] | None) -> bool:
        return not self.kind.holders or (_is_one(places) and not self._has_pile(places))

    def _is_from_one_bag(self, one: _Offered) -> bool:
        """A draw is left to chance only once all of the pile is shuffled."""
        return one.action.label.tone is Tone.DRAW or self._is_one_bag(one.places)

    # Whether the rules can tell equal copies apart

    def _is_told_apart(self) -> bool:
        return (
            any(goes_by_numbering(needs, self.kind) for _, needs, _ in self.steps)
            or any(store.owner is self.kind and not isinstance(store, Fact) for store in self.graph.stores)
            or any(self._is_a_guess(one) for one in self.of_copies if one.offer.actor and one.pick in self.exact_picks)
        )

    def _is_a_guess(self, one: _Offered) -> bool:
        """Whether something that the chooser does not know may single out a copy on offer, as in a shell game."""
        if one.node.part and not _is_own(one.places, one.offer.actor):
            return True
        held = [*self.locals[one.node], *self.stacked.get(one.node, ())]
        secrets: list[Reference] = [local for local in held if local in self.graph.audiences]
        secrets += [variable for variable in self.variables if variable.seen_by]
        return not all(
            self._is_no_secret(one, isinstance(secret, Local), places, chooser)
            for secret in secrets
            for places, chooser in self._found_in(secret)
        )

    def _is_no_secret(self, one: _Offered, is_local: bool, places: list[Expr] | None, chooser: Expr | None) -> bool:
        """Whether copies that were found in some places are either known to the player, or not on offer."""
        actor = one.offer.actor
        if is_local and chooser and actor and shape(chooser) == shape(actor):
            return True
        finder = chooser or (actor if is_local else None)
        return not self._may_overlap(places, one.places) or (_is_own(one.places, actor) and _is_own(places, finder))

    def _found_in(self, reference: Reference) -> Iterator[tuple[list[Expr] | None, Expr | None]]:
        """For each way in which it can come by its copies: the places, and who chose them, if anyone did."""

        def values(one: Reference) -> list[Expr]:
            given = self._written[one] if isinstance(one, Variable) else self.origins.assigned.get(one, [])
            return [part for part in reachable(given, carriers) if not carriers(part)]

        def passed_on(one: Reference) -> list[Reference]:
            return [value.data for value in values(one) if value.op in (Op.LOCAL, Op.READ)]

        for one in reachable([reference], passed_on):
            yield from ((picked.places, picked.offer.actor) for picked in self.picks if picked.pick.local is one)
            yield from ((places_of(value), None) for value in values(one) if value.op not in (Op.LOCAL, Op.READ))

    @cached_property
    def _written(self) -> dict[Variable, list[Expr]]:
        written = defaultdict(list)
        for effect in self.graph.effects():
            if isinstance(effect, Write):
                written[effect.variable].append(effect.value)
        return written

    # Whether play goes on alike however the copies are numbered

    def _may_be_renumbered(self) -> bool:
        if any(call.can_pause and self._saved_by(call) for call in calls_among(self.origins.nodes)):
            return False
        goes_by_number = any(self._goes_by_number(*step) for step in self.steps)
        return not goes_by_number and not any(map(self._is_blind, self.of_copies))

    def _is_blind(self, one: _Offered) -> bool:
        """Renumbering goes by place, so the order of such choices would show where unseen copies lie."""
        if not one.offer.actor or not can_hide(self.kind):
            return False
        hidden = [place for place in one.places or () if any(holder.seen_by for holder in self._holders([place]))]
        return one.places is None or len(hidden) > 1

    def _goes_by_number(self, step: Effect | Exit | None, needs: Needs, exact: frozenset[Local]) -> bool:
        held = references([*exact, *needs, *self.variables], self.kind)
        ends = [need for need in needs if isinstance(need, Expr) and need.type.kind is self.kind]
        if any(self._has_unequal_copies(end.args[0], held) for end in ends):
            return True
        if not isinstance(step, Move) or not step.what.type.is_set or step.place.type.kind is not self.kind:
            return False
        # A set goes onto a pile in the order of its numbers, unless it all comes from one pile.
        sources = self.origins.sources(step.what)
        is_marked = self._may_lie_in(held - self.origins.locals_behind(step.what), sources)
        return self._has_pile([step.place]) and (is_marked or (self._has_pile(sources) and not _is_one(sources)))

    def _has_unequal_copies(self, among: Expr, held: set[Reference]) -> bool:
        sources = self.origins.sources(among)
        carrying = self.origins.locals_behind(among)
        sets = {local for local in carrying if local.type.is_set}
        is_marked = self._may_lie_in(held - sets, sources)
        return not self._is_one_bag(sources) or is_marked or any(self._is_split(one, sources) for one in sets)

    def _may_lie_in(self, held: set[Reference], places: list[Expr] | None) -> bool:
        return any(isinstance(one, Variable) or self._may_overlap(self._whereabouts(one), places) for one in held)

    def _whereabouts(self, local: Local) -> list[Expr] | None:
        """The places in which its copies were found, and all to which anything is moved while they are held."""
        found = self.origins.sources(use(local))

        def taken_from(one: Local) -> list[Local]:
            return [other for value in self.origins.given_to(one) for other in value.free]

        targets = [place for one in reachable([local], taken_from) for place in self._targets[one]]
        return None if found is None else [*found, *targets]

    @cached_property
    def _targets(self) -> dict[Local, list[Expr]]:
        targets = defaultdict[Local, list[Expr]](list)
        for node in self.origins.nodes:
            for step, _, exact in self.identities.steps(node):
                places = [step.place] if isinstance(step, Move) else inputs(step) if isinstance(step, Swap) else []
                for local in exact.union(self.stacked.get(node, ())) if places else ():
                    targets[local] += [place for place in places if place.type.kind is self.kind]
        return targets

    def _is_split(self, kept: Local, sources: list[Expr] | None) -> bool:
        """Whether some of a set that was found in one bag can move away from the rest. A loop's member has left it."""
        moved = (step.what for step, _, exact in self.steps if isinstance(step, Move) and kept in exact)
        return any(
            self._may_overlap(self.origins.sources(what), sources)
            for what in moved
            if what.type.kind is self.kind and not self._is_all_or_none_of(kept, what)
        )

    def _is_all_or_none_of(self, kept: Local, what: Expr) -> bool:
        if what.op is not Op.LOCAL:
            return False
        moved = self.origins.original(what.data)
        is_member = not kept.name and [value.free for value in self.origins.assigned.get(moved, ())] == [{kept}]
        return is_member or moved is self.origins.original(kept)


def places_of(components: Expr, action: Action | None = None) -> list[Expr] | None:
    """Those in which the components now lie. A local is followed only to an earlier pick, as the rest may be stale."""
    picked = {pick.local: [pick.among] for pick in action.picks} if action else {}

    def following(one: Expr) -> list[Expr]:
        return picked.get(one.data, []) if one.op is Op.LOCAL else carriers(one)

    places = places_behind(components, following)
    if places is None or any(one.op is Op.GATHER for one in reachable([components], following)):
        return None
    return list({shape(place): place for place in places}.values())


def _is_one(places: list[Expr] | None) -> bool:
    return places is not None and len(set(map(shape, places))) <= 1


def _is_own(places: list[Expr] | None, player: Expr | None) -> bool:
    if places is None or player is None:
        return False
    return all(place.op is Op.PLACE and list(map(shape, place.args)) == [shape(player)] for place in places)
