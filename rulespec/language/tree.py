"""The typed tree: what a game's rules say, with every name resolved and every expression typed.

It says nothing of how the rules are run. A line with a mistake is left out, and the rest is kept.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field

from rulespec_interpreter.graph.expressions import Expr, Formula, Local, Op
from rulespec_interpreter.graph.history import History
from rulespec_interpreter.graph.nodes import Ending, Invariant, Pick, Text
from rulespec_interpreter.graph.span import NOWHERE, Span
from rulespec_interpreter.graph.stores import Holder, Store, Variable
from rulespec_interpreter.graph.things import Kind


class Statement:
    def blocks(self) -> list[Block]:
        """Those that stand directly inside it."""
        return []


Block = list[Statement]


def walk(block: Block) -> Iterator[Statement]:
    for statement in block:
        yield statement
        for inner in statement.blocks():
            yield from walk(inner)


# Expressions that pause the game. Each stands just before the statement that uses its `result`.


@dataclass(eq=False)
class Pause(Statement):
    result: Local
    at: Span


@dataclass(eq=False)
class Roll(Pause):
    among: Expr


@dataclass(eq=False)
class Chance(Pause):
    chances: Expr
    total: Expr


@dataclass(eq=False)
class Agreement(Pause):
    actor: Expr
    deed: Text


@dataclass(eq=False)
class Deferred:
    """A value whose pauses happen only if, and as often as, it is needed."""

    pauses: Block
    value: Expr


@dataclass(eq=False)
class Either(Pause):
    condition: Expr
    then: Deferred
    otherwise: Deferred

    def blocks(self) -> list[Block]:
        return [self.then.pauses, self.otherwise.pauses]


@dataclass(eq=False)
class Repeated(Pause):
    """Asks or rolls for each member. The `result` and any other total has its start, and then its updates."""

    member: Local
    among: Expr
    pauses: Block
    starts: dict[Local, Expr]
    updates: dict[Local, Expr]  # in order, after each member's pauses

    def blocks(self) -> list[Block]:
        return [self.pauses]


# Changes


@dataclass(eq=False)
class Let(Statement):
    local: Local
    value: Expr


@dataclass(eq=False)
class Assignment(Statement):
    """`target` reads a variable, or a local made with `let`."""

    target: Expr
    value: Expr
    at: Span


@dataclass(eq=False)
class SwapValues(Statement):
    """Each of `stand_ins` holds what one target held. Each of `values` is the other stand-in, fitted to the target."""

    targets: list[Expr]
    stand_ins: list[Local]
    values: list[Expr]
    at: Span


@dataclass(eq=False)
class SwapPlaces(Statement):
    one: Expr
    other: Expr
    at: Span


@dataclass(eq=False)
class Move(Statement):
    what: Expr
    place: Expr
    at: Span
    underneath: bool


@dataclass(eq=False)
class Draw(Statement):
    times: Expr
    source: Expr
    target: Expr
    at: Span
    times_at: Span
    up_to: bool  # it ends when nothing is left to draw
    reshuffled: Expr | None  # the components that refill the source, worked out whenever it is found empty


@dataclass(eq=False)
class Shuffle(Statement):
    place: Expr


@dataclass(eq=False)
class Say(Statement):
    text: Text
    at: Span


@dataclass(eq=False)
class Show(Statement):
    text: Text
    to: Expr
    at: Span


# Decisions


@dataclass(eq=False)
class Chooses(Statement):
    actor: Expr
    picks: list[Pick]
    label: Text
    prompt: Text
    secret: bool | None  # None unless it says `secretly` or `openly`
    at: Span


@dataclass(eq=False)
class Action:
    name: str
    at: Span
    conditions: list[Expr] = field(default_factory=list)
    picks: list[Pick] = field(default_factory=list)
    last_resort: bool = False
    label: Text = ()
    story: Say | None = None
    about: str = ""
    body: Block = field(default_factory=list)


@dataclass(eq=False)
class Decision(Statement):
    """The whole of a rule that offers actions. `secret` is None where the file does not say."""

    at: Span
    actor: Expr
    about: str
    prompt: Text = ()
    secret: bool | None = None
    actions: list[Action] = field(default_factory=list)

    def blocks(self) -> list[Block]:
        return [action.body for action in self.actions]


# Statements that hold others


@dataclass(eq=False)
class Arm:
    """`condition` is None for `else` and `otherwise`. `at` is None for a test that the designer did not write."""

    condition: Deferred | None
    body: Block
    at: Span | None = None


@dataclass(eq=False)
class If(Statement):
    """Runs the first arm whose condition holds."""

    arms: list[Arm]

    def blocks(self) -> list[Block]:
        pauses = [arm.condition.pauses for arm in self.arms if arm.condition]
        return [*pauses, *(arm.body for arm in self.arms)]


@dataclass(eq=False)
class Enclosing(Statement):
    body: Block
    at: Span

    def blocks(self) -> list[Block]:
        return [self.body]


@dataclass(eq=False)
class For(Enclosing):
    """Goes through the members that the set has at first, in order from `start` and round.

    Without a `start`, players come from the active one. Between the turns of a `round` they come from the one who was
    active before this loop and any other that has ended.
    """

    member: Local
    among: Expr
    start: Expr | None = None
    start_at: Span = NOWHERE
    is_between_turns: bool = False  # and over players

    def write_for_all(self) -> Assignment | None:
        """The loop's one line, if it gives each member the same value. That can be written a set at a time."""
        match self.body:
            case [Assignment(target, value) as write] if target.op is Op.READ and target.args:
                is_the_members_own = target.args[0].op is Op.LOCAL and target.args[0].data is self.member
                is_steady = self.member not in value.free and all(part.data is not target.data for part in value.walk())
                return write if is_the_members_own and is_steady else None
        return None


@dataclass(eq=False)
class RepeatTimes(Enclosing):
    times: Expr
    times_at: Span


@dataclass(eq=False)
class RepeatUntil(Enclosing):
    condition: Deferred

    def blocks(self) -> list[Block]:
        return [self.condition.pauses, self.body]


@dataclass(eq=False)
class Privately(Enclosing):
    circle: Expr


@dataclass(eq=False)
class Together(Enclosing):
    """Each player runs the `opening`, which is the `chooses` and `let` lines at the top, and then the body."""

    player: Local
    among: Expr
    opening: Block

    def blocks(self) -> list[Block]:
        return [self.opening, self.body]


@dataclass(eq=False)
class Faulty(Enclosing):
    """The lines under a header that has a mistake."""


# Calls and turns


@dataclass(eq=False)
class Procedure:
    """A rule, typed for one set of argument types and one situation, such as during setup."""

    name: str
    at: Span
    parameters: list[Local]
    runs_together: bool
    body: Block = field(default_factory=list, repr=False)
    words: int = 1  # its size, with its definitions written out


@dataclass(eq=False)
class Call(Statement):
    procedure: Procedure
    arguments: list[Expr]
    at: Span
    is_last: bool = False  # the caller has nothing left to do, not even to end a `privately` or a `together`


@dataclass(eq=False)
class TakesTurn(Statement):
    """`turn` is None only in a game with mistakes."""

    player: Expr
    turn: Call | None
    at: Span


@dataclass(eq=False)
class GoesNext(Statement):
    player: Expr
    at: Span
    player_at: Span
    at_once: bool  # as in setup, where no turn has to end first


class Stop(Statement):
    pass


@dataclass(eq=False)
class EndTurn(Statement):
    at: Span


class RevealChoices(Statement):
    pass


class CheckEndings(Statement):
    pass


@dataclass(eq=False)
class EndingRule:
    ending: Ending
    when: Expr
    winners: Expr
    drawn: Expr
    payoffs: tuple[Expr, ...]  # by seat, or none
    written_winners: Expr  # before ties are settled
    story: Say | None = None


@dataclass(eq=False)
class Ruleset:
    """Play is `setup`, and then `round` over and over or, with no `round`, `turn` for each player."""

    at: Span
    players: Kind
    kinds: list[Kind]
    stores: list[Store]
    active: Variable
    boxes: list[Holder]  # where components wait that start in no place
    with_audience: set[Span]  # the entries of the state that say who sees them
    setup: Call | None = None
    round: Call | None = None
    turn: Call | None = None
    mentions_active: bool = False  # in play; without that, turns are nobody's
    givens: list[Block] = field(default_factory=list)  # what examples run in place of setup
    procedures: list[Procedure] = field(default_factory=list)
    endings: list[EndingRule] = field(default_factory=list)
    invariants: list[Invariant] = field(default_factory=list)
    progress: Formula | None = None
    memory: int = 0  # the turns that players recall, besides the one in hand; 0 if they recall them all
    turn_number: Variable | None = None  # stops at its highest
    histories: list[History] = field(default_factory=list)
    forgotten: Variable | None = None  # whether `forget positions` has run in this turn
