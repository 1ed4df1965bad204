"""Reorders each `together`, so that all players decide against the same position and hear of the others afterwards.

The checker writes the players' parts out in a row. This pass cuts each part after its last decision. The first halves
run in seat order, unseen; then all is turned up; then the second halves run, in seat order.

A first half that changes the state does so twice: in the player's own position, on which their later decisions rest,
and in the shared one, which gathers the changes of all and becomes the position when all is turned up.
"""

from __future__ import annotations

from dataclasses import replace

from rulespec_interpreter.graph.expressions import Expr, Local, Op, as_set, combine, const, test, use
from rulespec_interpreter.graph.nodes import (
    Assign,
    Branch,
    Change,
    Effect,
    Fail,
    Graph,
    Jump,
    Node,
    Offer,
    Part,
    Switch,
    Tell,
    Together,
    Tone,
    changed_by,
    predecessors,
)
from rulespec_interpreter.graph.things import NUMBER, thing, things
from rulespec_interpreter.graph.walking import reachable


def make_simultaneous(graph: Graph) -> None:
    # An inner block comes later in the list, and must be whole again before the outer one is cut.
    for together in reversed(graph.togethers):
        if together.start in (nodes := set(graph.nodes())):
            _Reordering(graph, together, nodes).run()


def nodes_of(part: Part, until: Node | None = None) -> list[Node]:
    """The nodes of one player's part, as the checker wrote them."""
    outside = (part.end, until, *part.together.exits)
    return reachable([part.body], lambda node: (one for one in node.successors() if one not in outside))


def _first_half(part: Part) -> list[Node]:
    """The nodes from which the part has yet to make a decision, or to finish its opening lines."""
    nodes = nodes_of(part, until=part.revealed)
    deciding = [node for node in nodes if node.is_decision]
    found = set(reachable([part.opened, *deciding], predecessors(nodes).__getitem__))
    return [node for node in nodes if node in found]


def _opening_decisions(part: Part) -> list[Offer]:
    """Those that the part always starts with. The others can hear that these are made, as their number is fixed."""
    found = list[Offer]()
    node = part.body
    while node.part and not node.loop and not any(isinstance(effect, Change | Tell) for effect in node.effects):
        if isinstance(node.exit, Offer) and node.exit.actor and len(node.exit.actions) == 1:
            if node.exit.actions[0].story:
                break
            found.append(node.exit)
        elif not isinstance(node.exit, Jump):
            break
        (node,) = node.successors()
    return found


def _set_in(nodes: list[Node]) -> dict[Local, None]:
    return dict.fromkeys(local for node in nodes for local in node.locals_set())


def _if_joined(part: Part, then: Node, otherwise: Node) -> Node:
    return Node(exit=Branch(part.joins, then, otherwise)) if part.joins else then


class _Reordering:
    def __init__(self, graph: Graph, together: Together, nodes: set[Node]) -> None:
        self.graph = graph
        self.together = together
        self.halves = {part: self._with_stories(_first_half(part)) for part in together.parts}
        unseen = [node for half in self.halves.values() for node in half]
        inside = {node for part in together.parts for node in nodes_of(part)}
        outer = _set_in([*nodes - inside])
        # A name from outside the block is like the state: it has a copy from the start, and a shared one.
        self.starts = {local: Local("", local.type) for local in _set_in(unseen) if local in outer}
        self.shared = {local: Local("", local.type) for local in self.starts}
        changes = (effect for node in unseen for effect in node.effects if isinstance(effect, Change))
        together.changed = list(dict.fromkeys(map(changed_by, changes)))

    def _with_stories(self, half: list[Node]) -> list[Node]:
        """A last decision keeps what belongs to its label: who knows its picks, and the designer's words for it."""
        known = set(half)
        offers = [node.exit for node in half if isinstance(node.exit, Offer)]
        for action in (action for offer in offers for action in offer.actions if action.then not in known):
            then = action.then
            kept = sum(pick.local in self.graph.audiences for pick in action.picks) + bool(action.story)
            rest = replace(then, effects=then.effects[kept:])
            then.effects = then.effects[:kept]
            then.exit = Jump(rest)
            half.append(then)
        return half

    def run(self) -> None:
        """Builds from the end backwards, as each piece needs the one that follows it."""
        parts = self.together.parts
        done = {part: Node(self._restart()) for part in parts}
        turned_up = {part: self._conceal(part, done[part]) for part in parts}
        assert isinstance(parts[-1].end.exit, Jump)
        following = parts[-1].end.exit.to
        for part in reversed(parts):
            part.end.exit = Jump(following)
            following = _if_joined(part, self._cut(part, done[part]), following)
        following = Node(self._merge(), Jump(following))
        for part in reversed(parts):
            following = _if_joined(part, Node(turned_up[part], Jump(following)), following)
        for part in reversed(parts):
            done[part].exit = Jump(following)
            part.start.exit = Jump(_if_joined(part, part.body, following))
            following = part.start
        self.together.start.effects += self._separate()

    def _switch(self, switch: Switch) -> list[Effect]:
        return [switch] if self.together.changed else []

    def _separate(self) -> list[Effect]:
        copies = [*self.starts.items(), *self.shared.items()]
        return [*self._switch(Switch.SEPARATE), *(Assign(copy, use(local)) for local, copy in copies)]

    def _restart(self) -> list[Effect]:
        return [*self._switch(Switch.RESTART), *(Assign(local, use(copy)) for local, copy in self.starts.items())]

    def _merge(self) -> list[Effect]:
        return [*self._switch(Switch.MERGE), *(Assign(local, use(copy)) for local, copy in self.shared.items())]

    def _conceal(self, part: Part, done: Node) -> list[Effect]:
        """Keeps a first half from the other players, and gives the effects that turn it up."""
        half = self.halves[part]
        at = self.together.at
        seat = const(part.seat, thing(self.graph.players))
        part.own_locals = frozenset(_set_in(half).keys() - self.starts.keys())
        for node in half:
            node.part = part
            node.effects = [one for effect in node.effects for one in self._also_shared(effect)]
        opening = _opening_decisions(part)
        offers = [node.exit for node in half if isinstance(node.exit, Offer)]
        withheld = [effect for node in half for effect in node.effects if isinstance(effect, Tell)]
        withheld += [action.label for offer in offers if offer not in opening for action in offer.actions]
        for tell in withheld:
            tell.part = part
        for offer in offers:
            offer.together = at
            offer.secret |= offer.actor is not None
        if not opening:
            done.effects.append(Tell(Tone.CHOICE, (), at, self._all_but(seat), seat, const(0, seat.type.many)))
        labels = [offer.actions[0].label for offer in opening]
        turned_up: list[Effect] = [replace(label, tone=Tone.REVEAL) for label in labels if label.heard_by is None]
        for label in labels:
            label.heard_by = label.subject and as_set(label.subject)
        return turned_up + [Tell(Tone.RELEASE, (), at, subject=seat)] * bool(withheld)

    def _all_but(self, player: Expr) -> Expr:
        players = self.graph.players
        return combine(Op.WITHOUT, self.together.circle or const(players.everything, things(players)), as_set(player))

    def _also_shared(self, effect: Effect) -> list[Effect]:
        if not isinstance(effect, Assign) or effect.local not in self.shared:
            return [effect]
        value = effect.value
        for local, copy in self.shared.items():
            value = value.substitute(local, use(copy))
        return [Assign(self.shared[effect.local], value), effect]

    def _cut(self, part: Part, done: Node) -> Node:
        """Leads every way out of a first half to `done`, and gives the node that goes on from where it was left."""
        half = self.halves[part]
        beyond = (one for node in half for one in node.successors() if one.part is not part)
        resumptions = list(dict.fromkeys(one for one in beyond if not isinstance(one.exit, Fail))) or [part.end]
        left_at = Local("", NUMBER)
        has_forks = len(resumptions) > 1
        detours = {
            node: Node([Assign(left_at, const(number))] if has_forks else [], Jump(done))
            for number, node in enumerate(resumptions)
        }
        for node in half:
            if isinstance(node.exit, Jump):
                node.exit.to = detours.get(node.exit.to, node.exit.to)
            elif isinstance(node.exit, Branch):
                node.exit.then = detours.get(node.exit.then, node.exit.then)
                node.exit.otherwise = detours.get(node.exit.otherwise, node.exit.otherwise)
        if has_forks or part.joins:
            # What only some ways set would otherwise keep its value from an earlier time, and tell equal states apart.
            unset = [local for local in _set_in(half) if local in part.own_locals] + [left_at] * has_forks
            self.together.start.effects += [Assign(local, const(0, local.type)) for local in unset]
        going_on = resumptions[0]
        for number, node in enumerate(resumptions[1:], 1):
            going_on = Node(exit=Branch(test(Op.EQUAL, use(left_at), const(number)), node, going_on))
        return going_on
