"""Says what there is to observe of a position and of a step, and who observes each thing.

Every rule of who may know what is an audience here. Views, stories and bots only ask whether a seat is in one.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeVar

from rulespec_interpreter.analysis.calls import calls_among, run_by
from rulespec_interpreter.graph.expressions import Expr, Local, Op, as_set, const, contents, use
from rulespec_interpreter.graph.nodes import Graph, Node, Offer, Part, Tell, Tone, blanks, wording
from rulespec_interpreter.graph.stores import Holder, Store
from rulespec_interpreter.graph.things import NUMBER, Kind, thing
from rulespec_interpreter.secrecy.audiences import Audience, Secrecy, join, meet

Number = TypeVar("Number")  # an integer, or the lowered value that will compute it


class Aspect(Enum):
    VALUE = "of a variable or a fact"
    COUNT = "how much a hidden place holds"
    CONTENTS = "what a place holds"
    ORDER = "what is not shuffled in a pile, one by one from the top, with none before any that are buried"
    ACTOR = "who decides; of two, the later is the truer"
    MOMENT = "where the rules stand, as a key"
    CALLS = "the stack of calls that are under way, as one number after another"
    PROMPT = "the words of the question, as a key"
    BLANK = "a value in the question, with its position as the key"
    LOCAL = "a value of the rule in hand, with its name as the key"


@dataclass(frozen=True, eq=False)
class Observable:
    """One thing that its audience sees: a value, a fixed key, or both."""

    aspect: Aspect
    audience: Audience
    value: Expr | None = None
    key: Any = None


@dataclass(frozen=True, eq=False)
class Section:
    """The observables of one store or one pause. With an `owner`, they are there for each thing of its kind."""

    observables: list[Observable]
    owner: Local | None = None


class Observations:
    """A position is observed as a section for each store, and the section of the pause that it is at."""

    def __init__(self, graph: Graph, pauses: Sequence[Node | None], live: Mapping[Node, list[Local]]) -> None:
        self.graph = graph
        self.secrecy = Secrecy(graph)
        self._pauses = pauses
        self._live = live
        self._has_secrets = graph.has_secrets
        # These stand for what every state holds beside its stores.
        self.actor = Local("", thing(graph.players))
        self.ending = Local("", NUMBER)
        self.winners = Local("", self.actor.type.many)
        self.drawn = Local("", self.actor.type.many)

    def of_store(self, store: Store) -> Section:
        local = Local("", thing(store.owner)) if store.owner else None
        owner = use(local) if local else None
        if isinstance(store, Holder):
            return Section(self._of_place(store, store.of(owner)), local)
        audience = store.seen_by.of(owner) if store.seen_by else None
        return Section([Observable(Aspect.VALUE, audience, store.of(owner))], local)

    def _of_place(self, holder: Holder, place: Expr) -> list[Observable]:
        held = contents(place)
        onlookers = self.secrecy.onlookers(place)
        found = [Observable(Aspect.CONTENTS, onlookers, held)]
        if holder.shape == "pile":
            found.append(Observable(Aspect.ORDER, onlookers, place))
        if onlookers:
            counters = self.secrecy.onlookers(place, counting=True)
            found.append(Observable(Aspect.COUNT, counters, Expr(Op.COUNT, NUMBER, held)))
        return found

    def of_pause(self, pause: int) -> Section:
        node = self._pauses[pause]
        if node is None:
            outcome = [Observable(Aspect.LOCAL, None, use(one), "") for one in (self.ending, self.winners, self.drawn)]
            return Section([Observable(Aspect.MOMENT, None, key=("over",)), *outcome])
        offer = node.exit
        assert isinstance(offer, Offer)
        decider = as_set(use(self.actor)) if offer.actor else self.secrecy.nobody
        onlookers = decider if node.part else join(decider, offer.circle)
        return Section(
            [
                *(self._of_part(node.part) if node.part else []),
                Observable(Aspect.ACTOR, onlookers, use(self.actor)),
                self._moment(pause, offer, decider, onlookers),
                *self._calls(node),
                *self._prompt(offer, decider),
                *self._locals(node, decider, onlookers),
            ]
        )

    def _of_part(self, part: Part) -> list[Observable]:
        """The other players of a `together` see whose part it is, and not how far that has got."""
        together = part.together
        return [
            Observable(Aspect.ACTOR, together.circle, const(part.seat, self.actor.type)),
            Observable(Aspect.MOMENT, together.circle, key=together.at[1:]),
        ]

    def _moment(self, pause: int, offer: Offer, decider: Expr, onlookers: Audience) -> Observable:
        """Which copy of a rule is running, or which rule, can depend on a secret."""
        if not self._has_secrets:
            return Observable(Aspect.MOMENT, onlookers, key=(pause,))
        if not self.secrecy.is_telltale(offer):
            return Observable(Aspect.MOMENT, onlookers, key=offer.at[1:])
        return Observable(Aspect.MOMENT, decider, key=offer.question)

    def _calls(self, node: Node) -> list[Observable]:
        """Who called the rule in hand, and what they hold, can depend on a secret in any game that has one."""
        is_shown = not self._has_secrets and node in self._called
        return [Observable(Aspect.CALLS, None, const(0))] if is_shown else []

    @cached_property
    def _called(self) -> set[Node]:
        return set(run_by(calls_among(self.graph.nodes())))

    def _prompt(self, offer: Offer, decider: Expr) -> list[Observable]:
        found = [Observable(Aspect.PROMPT, decider, key=wording(offer.prompt))] if offer.prompt else []
        for position, blank in enumerate(blanks(offer.prompt)):
            found.append(Observable(Aspect.BLANK, meet(decider, self.secrecy.audience(blank)), blank, position))
        return found

    def _locals(self, node: Node, decider: Expr, onlookers: Audience) -> list[Observable]:
        """What a rule has counted can depend on a secret too."""
        live = self._live[node]
        shown = self.secrecy.locals_shown(node, live) if self._has_secrets else dict.fromkeys(live, True)
        found = []
        for local in sorted(shown, key=lambda local: local.name):
            audience = meet(onlookers if shown[local] else decider, self.secrecy.audience(use(local)))
            found.append(Observable(Aspect.LOCAL, audience, use(local), local.name))
        return found


class Telling(NamedTuple, Generic[Number]):
    """A telling as it happens, with its values and its audiences. A set of players is -1 for everyone."""

    tell: Tell
    values: tuple[Number, ...]
    noticed_by: Number  # who learns that it happened, and to whom
    understood_by: Number  # who also gets its words
    at_once: Number  # from the others it is withheld, until its part of a `together` is released
    to: Number
    subject: Number
    heard_by: Number
    audiences: tuple[Number, ...]  # for each value
    keys: tuple[Number, ...]
    picks: tuple[Number, ...]  # for the label of an action


_SINGLE_FIELDS = 6  # of a telling, from `noticed_by` to `heard_by`


def listeners(tell: Tell, players: Kind) -> list[Audience]:
    """Who notices a telling, who understands it, and who does so at once.

    Of a secret choice, others learn that it was made, unless it is withheld: then not even how many there were.
    Of a secret roll or draw, they learn nothing.
    """
    at_once: Audience = None
    if tell.part:
        at_once = as_set(const(tell.part.seat, thing(players)))
        if tell.subject and tell.tone in (Tone.CHOICE, Tone.STORY):
            at_once = join(at_once, as_set(tell.subject))
    understood_by = meet(tell.to, tell.heard_by)
    noticed_by = meet(tell.to, join(tell.heard_by, at_once)) if tell.tone is Tone.CHOICE else understood_by
    return [noticed_by, understood_by, at_once]


def unpack(tell: Tell, size: int, emitted: tuple[Number, ...], everyone: Number) -> Telling[Number]:
    """What is emitted is the values of `size` blanks, then the `listeners`, the tell's asides, and any picks."""
    rest = emitted[size + _SINGLE_FIELDS :]
    audiences = keys = (everyone,) * size
    if tell.audiences:
        audiences = rest[:size]
        keys = rest[size : 2 * size]
        rest = rest[2 * size :]
    return Telling._make((tell, emitted[:size], *emitted[size : size + _SINGLE_FIELDS], audiences, keys, rest))
