"""Lowers a game with its players' strategies built in, for playouts that nobody watches."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from rulespec_interpreter.analysis.draws import draw_loop
from rulespec_interpreter.analysis.liveness import Liveness
from rulespec_interpreter.analysis.origins import Origins, whole_places
from rulespec_interpreter.graph.expressions import Expr, Op, use
from rulespec_interpreter.graph.nodes import Effect, Graph, Move, Node, Offer
from rulespec_interpreter.graph.preferences import Preference, Preferences
from rulespec_interpreter.graph.things import Kind
from rulespec_interpreter.lowered import Goto, Mark, Program, Value
from rulespec_interpreter.lowering.component_layouts import Components
from rulespec_interpreter.lowering.equal_copies import EqualCopies, places_of
from rulespec_interpreter.lowering.flow import Lowering, lower
from rulespec_interpreter.lowering.large_bags import LargeBags, suits_large_bags
from rulespec_interpreter.lowering.position_copies import is_apart
from rulespec_interpreter.lowering.preferences import StrategyDecision
from rulespec_interpreter.lowering.ranges import Ranges


def lower_playouts(graph: Graph, line_up: Sequence[Preferences]) -> Program:
    """Its argument is the seat of the first of the line-up. What a strategy leaves open is left to a `choose`.

    A `Mark` stands for a step that has no `choose`.
    """
    return lower(graph, partial(_PlayoutLowering, line_up)).program


class _PlayoutLowering(Lowering):
    def __init__(
        self, line_up: Sequence[Preferences], graph: Graph, live: Liveness, ranges: Ranges, equal_copies: EqualCopies
    ) -> None:
        self._line_up = line_up
        self._origins = Origins(graph.nodes())
        super().__init__(graph, live, ranges, equal_copies)

    def layout_of(self, kind: Kind) -> type[Components]:
        return LargeBags if suits_large_bags(kind) else super().layout_of(kind)

    def _effect(self, effect: Effect) -> None:
        bags = self.values.components(effect.place) if isinstance(effect, Move) else None
        if isinstance(effect, Move) and isinstance(bags, LargeBags):
            self._move(effect, bags)
        else:
            super()._effect(effect)

    def _move(self, move: Move, bags: LargeBags) -> None:
        """Takes components only from the places where they can be."""
        code = self.code
        value = self.values.value
        what = move.what
        if not what.type.is_set:
            component = value(what)
            target = value(move.place)
            with code.when(code.le(0, component)):
                component = code.known(component, 0, bags.kind.size - 1)
                bags.move_from(self._likely_place(what), component, target, move.at)
        elif wholes := whole_places(what):
            bags.move_contents(list(map(value, wholes)), value(move.place), move.at)
        elif (places := places_of(what)) is not None and all(part.op is not Op.IF for part in what.walk()):
            bags.move_set(value(what), list(map(value, places)), value(move.place), move.at)
        else:
            super()._effect(move)

    def _likely_place(self, component: Expr) -> Value | None:
        places = filter(self._is_always_a_place, self._origins.sources(component) or ())
        return next(map(self.values.value, places), None)

    def _is_always_a_place(self, place: Expr) -> bool:
        """Whether it can be worked out at any moment, without a fault."""
        return place.op is Op.PLACE and all(owner.data is self.graph.active for owner in place.args)

    def _draw_several(self, node: Node) -> None:
        """Makes this draw and those that follow it in one go, if it is one of a plain loop of draws from a bag."""
        loop = None if is_apart(node) else draw_loop(node, self.graph)
        bags = self.values.components(loop.source) if loop else None
        if loop is None or not isinstance(bags, LargeBags) or self._may_be_renumbered_at(node, bags.kind):
            return
        code = self.code
        value = self.values.value
        with code.when(bags.can_draw_at_once(value(loop.source))):
            self._set_off(remember=False)
            code.emit(Mark(0))
            wanted = code.add(value(use(loop.left)), 1)
            drawn = bags.draw_at_once(wanted, value(loop.source), value(loop.move.place), loop.move.at)
            self.values.assign(loop.left, code.known(code.sub(wanted, drawn), 0, wanted.hi - 1))
            code.emit(Goto(self._block(loop.top)))

    def _may_be_renumbered_at(self, node: Node, kind: Kind) -> bool:
        plan = self.equal_copies.renumberings.get(kind)
        return plan is not None and (node in plan.always_at or node in plan.if_held_in)

    def _resume(self, node: Node) -> None:
        offer = node.exit
        assert isinstance(offer, Offer)
        self._draw_several(node)
        places: dict[tuple[Preference, ...], int] = {}  # for each list of preferences, who in the line-up has it
        for place, preferences in enumerate(self._line_up):
            listed = tuple(preferences.get(offer, ()))
            places[listed] = places.get(listed, 0) | 1 << place
        if any(places):
            self._entrances.update(action.then for action in offer.actions)
            self._set_off(remember=False)
            self._prefer(node, places)
        super()._resume(node)

    def _prefer(self, node: Node, places: dict[tuple[Preference, ...], int]) -> None:
        code = self.code
        seats = self.graph.players.size
        rotation = code.op("argument", (), 0, seats - 1)
        actor = code.known(code.load(self.program.actor), 0, seats - 1)
        lap_and_place = code.sub(code.add(actor, seats), rotation)
        for preferences, holders in places.items():
            has_them = code.table([holders >> place % seats & 1 for place in range(2 * seats)], lap_and_place)
            with code.when(has_them):
                for preferred in StrategyDecision(self, node).preferred(preferences):
                    for pick, picked in zip(preferred.action.picks, preferred.picks, strict=True):
                        self.values.assign(pick.local, picked)
                    code.emit(Mark(0))
                    code.emit(Goto(self._block(preferred.action.then)))
