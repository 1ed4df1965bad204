"""The typed action graph: nodes of effects, each with one way out."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from enum import Enum

from rulespec_interpreter.graph.expressions import YES, Expr, Formula, Local, Op, combine, const, test
from rulespec_interpreter.graph.faults import FaultSite
from rulespec_interpreter.graph.history import History
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.stores import Holder, Store, Variable
from rulespec_interpreter.graph.things import NUMBER, Kind
from rulespec_interpreter.graph.walking import reachable

Text = tuple[str | Expr, ...]


def blanks(text: Text) -> list[Expr]:
    return [part for part in text if isinstance(part, Expr)]


def wording(text: Text) -> tuple[str | None, ...]:
    """What is left of a text for one who may know none of its blanks."""
    return tuple(part if isinstance(part, str) else None for part in text)


class Tone(Enum):
    """What a telling is about, and what its `subject` is."""

    SAY = "say"  # narration, which keeps secrets
    SHOW = "show"  # a deliberate reveal
    CHOICE = "choice"  # the player who chose
    STORY = "story"  # the player who chose; the designer's own words for the choice just told
    REVEAL = "reveal"  # the player whose simultaneous choice is now turned up
    CHANCE = "chance"
    DRAW = "draw"  # the place drawn to
    MOVE = "move"  # the place moved to; told only for kinds that can be hidden
    TURN = "turn"  # the player whose turn begins
    RELEASE = "release"  # the player whose part of a `together` is now told to the others


@dataclass(eq=False)
class Tell:
    """Something that the players in `to` (None: everyone) hear of. It never changes the game.

    `audiences` and `keys` have an entry for each blank of the text: who may know its value (None: everyone),
    and the components whose coming into sight makes it known. The secrecy pass fills them in.
    """

    tone: Tone
    text: Text
    at: Span
    to: Expr | None = None
    subject: Expr | None = None
    heard_by: Expr | None = None  # who may know the text at all; the others in `to` learn only that it happened
    audiences: tuple[Expr | None, ...] = ()
    keys: tuple[Expr | None, ...] = ()
    part: Part | None = None  # until this part of a `together` is released, only its player hears of it

    def asides(self) -> list[Expr | None]:
        """The values that say who learns what."""
        return [self.to, self.subject, self.heard_by, *self.audiences, *self.keys]


@dataclass(eq=False)
class Assign:
    local: Local
    value: Expr


@dataclass(eq=False)
class Influence(Assign):
    """Changes no value: from now on, only those who know `value` know the local. `guarding.py` takes it out again.

    With `afresh`, earlier influences are forgotten.
    """

    afresh: bool = False


@dataclass(eq=False)
class Write:
    variable: Variable
    owner: Expr | None
    value: Expr
    at: Span


@dataclass(eq=False)
class Move:
    """Moves a component or a set of them. Those from one pile keep their order."""

    what: Expr
    place: Expr
    at: Span
    underneath: bool = False


@dataclass(eq=False)
class Swap:
    one: Expr
    other: Expr
    at: Span


@dataclass(eq=False)
class Shuffle:
    place: Expr


@dataclass(eq=False)
class BeginTurn:
    """The boundary at which a turn is counted."""


@dataclass(eq=False)
class NotePosition:
    """Adds the position, which this player has left, to each history."""

    mover: Expr


class Switch(Enum):
    """Copies the changing stores of a `together` between the position, its start, and the shared result."""

    SEPARATE = "the position becomes both the start and the shared result"
    RESTART = "the start becomes the position"
    MERGE = "the shared result becomes the position, and both copies are cleared"


Change = Write | Move | Swap | Shuffle
Effect = Assign | Change | Tell | BeginTurn | NotePosition | Switch


def changed_by(change: Change) -> Variable | Kind:
    """A variable, or the kind whose components are moved."""
    if isinstance(change, Write):
        return change.variable
    return (change.one if isinstance(change, Swap) else change.place).type.of


@dataclass(eq=False)
class Jump:
    to: Node


@dataclass(eq=False)
class Branch:
    """`at` is set where the designer wrote the branch, and not for the workings of a loop."""

    condition: Expr
    then: Node
    otherwise: Node
    at: Span | None = None


@dataclass(eq=False)
class Pick:
    """One member of a set or, with `sizes`, a subset of between so many and so many members."""

    local: Local
    among: Expr
    at: Span
    sizes: tuple[Expr, Expr] | None = None
    condition: Expr | None = None  # that a subset must meet

    def inputs(self) -> list[Expr]:
        return [self.among, *(self.sizes or ()), *filter(None, [self.condition])]


def can_be_made(picks: list[Pick]) -> Expr | None:
    """Whether there is a way to make the picks. None where that depends on which subset is picked."""
    if not picks:
        return YES
    pick = picks[0]
    rest = can_be_made(picks[1:])
    if rest is None or (pick.sizes and (pick.condition or pick.local in rest.free)):
        return None
    if pick.sizes:
        most = combine(Op.MIN, pick.sizes[1], Expr(Op.COUNT, NUMBER, pick.among))
        least = combine(Op.MAX, pick.sizes[0], const(0))
        return test(Op.AND, test(Op.NOT, test(Op.LESS, most, least)), rest)
    if rest is YES:
        return test(Op.ANY, pick.among)
    return test(Op.ANY, Expr(Op.FILTER, pick.among.type, pick.among, rest, data=pick.local))


@dataclass(eq=False)
class Clues:
    """What shows a secret action, or one of its picks, to anyone who notices it in the same step."""

    stores: list[Store]  # that no other action can change
    tellings: set[Span]  # whose words no other action can say
    picks: dict[Local, list[Store]]  # for each pick, the stores from whose change it can be read


@dataclass(eq=False)
class Action:
    """Gives one choice for each way to make its picks, if all its conditions hold."""

    name: str
    at: Span
    label: Tell
    then: Node
    conditions: list[Expr] = field(default_factory=list)
    picks: list[Pick] = field(default_factory=list)
    last_resort: bool = False  # on offer only when no earlier action is
    about: str = ""
    clues: Clues | None = None

    @property
    def story(self) -> Tell | None:
        """The designer's words for the choice, which are told in place of its label."""
        return next((one for one in self.then.effects if isinstance(one, Tell) and one.tone is Tone.STORY), None)


@dataclass(eq=False)
class Offer:
    """A decision or, without an actor, a chance event. The game pauses here.

    Outcomes are equally likely, unless there are `odds`: then the first of two actions has so many chances in so many.
    """

    name: str
    at: Span
    actor: Expr | None
    actions: list[Action]
    prompt: Text = ()
    odds: tuple[Expr, Expr] | None = None
    secret: bool = False  # only the actor learns what was chosen
    circle: Expr | None = None  # the only players who learn that anything is being decided
    together: Span | None = None  # the simultaneous choice that this is one player's part of
    announced: bool = False  # the choice is public even if it flows into hidden state
    is_a_rule: bool = False  # an entry of `rules`, and not a statement or an expression inside one
    answer: Local | None = None  # of a yes-or-no question or chance, whose two actions only set this
    about: str = ""
    names: dict[Local, Expr] = field(default_factory=dict)  # what the locals of the rule as written stand for here

    @property
    def picks(self) -> list[Pick]:
        return [pick for action in self.actions for pick in action.picks]

    @property
    def question(self) -> Hashable:
        """Equal for offers that their player cannot tell apart by what is asked."""
        return tuple((action.name, *(pick.local.name for pick in action.picks)) for action in self.actions)

    def action_of(self, label: Tell) -> Action:
        return next(action for action in self.actions if action.label is label)


@dataclass(eq=False)
class Giveaway:
    """A public effect that shows what would otherwise be secret: an outcome of an offer, or else its action."""

    at: Span
    offer: Offer
    outcome: Local | None = None
    is_suspected: bool = False  # the effect is worked out from the outcome, but may show only a little of it


@dataclass(eq=False)
class Ending:
    name: str
    at: Span
    about: str = ""
    has_payoff: bool = False


@dataclass(eq=False)
class End:
    ending: Ending
    winners: Expr
    drawn: Expr
    payoffs: tuple[Expr, ...] = ()  # by seat, if the ending names them


@dataclass(eq=False)
class Fail:
    site: FaultSite
    value: Expr | None = None


@dataclass(eq=False)
class Call:
    """Runs a rule that is built once for all its callers. Their locals are kept on a stack until it returns.

    `entry` sets its parameters and jumps to its `start`. It `resumes` at the first node, or at a second by `end turn`.
    """

    rule: str
    at: Span
    entry: Node
    start: Node
    resumes: list[Node]
    can_pause: bool


@dataclass(eq=False)
class Return:
    """Ends the latest of the `calls`. `way` is a position in its `resumes`."""

    way: int
    can_pause: bool
    calls: list[Call] = field(default_factory=list)


Exit = Jump | Branch | Offer | Call | Return | End | Fail


@dataclass(eq=False)
class Draw:
    """Components taken blindly from a place. It is `sure` if at least one is always taken."""

    target: Expr | None
    at: Span
    sure: bool = False


@dataclass(eq=False)
class Node:
    effects: list[Effect] = field(default_factory=list)
    exit: Exit | None = None  # None only while the graph is being built
    loop: Span | None = None  # set where a loop comes round, so that an endless one can be stopped
    draw: Draw | None = None  # that this node is a piece of
    part: Part | None = None  # set while one player of a `together` decides unseen

    @property
    def is_decision(self) -> bool:
        return isinstance(self.exit, Offer) and self.exit.actor is not None

    @property
    def picks(self) -> list[Pick]:
        return self.exit.picks if isinstance(self.exit, Offer) else []

    def successors(self) -> list[Node]:
        match self.exit:
            case Jump(to):
                return [to]
            case Branch(_, then, otherwise):
                return [then, otherwise]
            case Offer(actions=actions):
                return [action.then for action in actions]
            case Call(entry=entry):
                return [entry]
            case Return(way, _, calls):
                return list(dict.fromkeys(call.resumes[way] for call in calls))
        return []

    def onward(self) -> list[Node]:
        """The successors within the rule in hand: a call is stepped over, and a return leads nowhere."""
        match self.exit:
            case Call(resumes=resumes):
                return resumes
            case Return():
                return []
        return self.successors()

    def onward_and_inward(self) -> list[Node]:
        return [self.exit.entry, *self.exit.resumes] if isinstance(self.exit, Call) else self.onward()

    def within_a_step(self) -> list[Node]:
        """The successors that play reaches with no decision and no chance event."""
        return [] if isinstance(self.exit, Offer) else self.successors()

    def locals_assigned(self) -> list[Local]:
        return [effect.local for effect in self.effects if isinstance(effect, Assign)]

    def locals_picked(self) -> list[Local]:
        return [pick.local for pick in self.picks]

    def locals_set(self) -> list[Local]:
        return self.locals_assigned() + self.locals_picked()


@dataclass(eq=False)
class Part:
    """One player's share of a `together`. It runs from `body` to `end`; `start` skips it unless the player `joins`."""

    together: Together
    seat: int
    joins: Expr | None  # None: always
    start: Node
    body: Node
    end: Node
    opened: Node  # the last node of the `chooses` and `let` lines at its top
    revealed: Node | None = None  # where `reveal choices` stands
    own_locals: frozenset[Local] = frozenset()  # those that it sets unseen


@dataclass(eq=False)
class Together:
    """A block of simultaneous choices. `exits` are where `stop` and `end turn` lead, out of it."""

    at: Span
    start: Node
    exits: list[Node]
    circle: Expr | None
    parts: list[Part] = field(default_factory=list)
    changed: list[Variable | Kind] = field(default_factory=list)  # by some player, before their last decision


def predecessors(
    nodes: list[Node], following: Callable[[Node], list[Node]] = Node.successors
) -> defaultdict[Node, list[Node]]:
    found = defaultdict(list)
    for node in nodes:
        for successor in following(node):
            found[successor].append(node)
    return found


@dataclass(eq=False)
class Invariant:
    name: str
    holds: Expr
    at: Span


class Moment(Enum):
    DECISION_OR_END = "which is read at each decision and at the end"
    TURN = "which is read as each turn begins"
    END = "which is read at the end"


@dataclass(eq=False)
class Reading:
    """A value that is read off a position, and is no part of play. One of a `winner` is read for each winner."""

    name: str
    value: Expr
    moment: Moment
    winner: Local | None = None


@dataclass(eq=False)
class Graph:
    players: Kind
    kinds: list[Kind]
    stores: list[Store]
    active: Variable
    starts: list[Node]  # the game's own start, then any positions that examples start from
    cycle: Node  # where each round comes back to or, without rounds, each turn
    endings: list[Ending]
    invariants: list[Invariant]
    progress: Formula | None = None
    togethers: list[Together] = field(default_factory=list)
    shown: set[Local] = field(default_factory=set)  # those that a branch tests, and that a public effect shows
    giveaways: list[Giveaway] = field(default_factory=list)
    audiences: dict[Local, Local] = field(default_factory=dict)  # for each secret local, who knows it
    merges_copies: bool = True
    readings: list[Reading] = field(default_factory=list)  # only for a search
    histories: list[History] = field(default_factory=list)
    forgotten: Variable | None = None  # whether the histories are to be emptied

    @property
    def has_secrets(self) -> bool:
        hidden = any(store.seen_by for store in self.stores if isinstance(store, Variable | Holder))
        return hidden or any(offer.secret or offer.circle for offer in self.offers())

    @property
    def has_payoffs(self) -> bool:
        return any(ending.has_payoff for ending in self.endings)

    @property
    def names_winners(self) -> bool:
        """Whether some ending has a winner. A game that is only played for a score may end in draws alone."""
        winners = (node.exit.winners for node in self.nodes() if isinstance(node.exit, End))
        return any(one.op is not Op.CONST or one.data for one in winners)

    @property
    def has_turn_order(self) -> bool:
        """Whether turns are somebody's. In a game of simultaneous choices alone, they are not."""
        return any(isinstance(one, Tell) and one.tone is Tone.TURN and one.subject for one in self.effects())

    def nodes(self) -> list[Node]:
        return reachable(self.starts, Node.onward_and_inward)

    def offers(self) -> Iterator[Offer]:
        return (node.exit for node in self.nodes() if isinstance(node.exit, Offer))

    def effects(self) -> Iterator[Effect]:
        return (effect for node in self.nodes() for effect in node.effects)

    def action_numbers(self) -> dict[tuple[Span, str], int]:
        """One number for each action in the file, by its span and name, however often its rule is written out."""
        keys = dict.fromkeys((action.at, action.name) for offer in self.offers() for action in offer.actions)
        return {key: number for number, key in enumerate(keys)}


def inputs(step: Effect | Exit | None) -> list[Expr]:
    """Every expression that an effect or an exit evaluates."""
    found: list[Expr | None] = []
    match step:
        case Assign(_, value) | Shuffle(value) | Branch(value) | Fail(_, value) | NotePosition(value):
            found = [value]
        case Write(_, one, other) | Move(one, other) | Swap(one, other):
            found = [one, other]
        case End(_, winners, drawn, payoffs):
            found = [winners, drawn, *payoffs]
        case Tell():
            found = [*blanks(step.text), *step.asides()]
        case Offer():
            found = [step.actor, step.circle, *blanks(step.prompt), *(step.odds or ())]
            for action in step.actions:
                found += [*action.conditions, *inputs(action.label)]
                for pick in action.picks:
                    found += pick.inputs()
    return [expr for expr in found if expr is not None]
