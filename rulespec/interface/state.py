"""Positions, and the choices that lead from one to the next."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any, Final, overload

from rulespec.errors import UsageError
from rulespec.interface.display import Displayed
from rulespec.interface.labels import numbered
from rulespec.interface.views import View
from rulespec.language.report import did_you_mean
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.graph.things import members
from rulespec_interpreter.lowered import nth
from rulespec_interpreter.running import machine
from rulespec_interpreter.running.machine import (
    ACTOR,
    DRAWN,
    ENDING,
    OVER,
    PAUSE,
    PAYOFFS,
    TURNS,
    WINNERS,
    Record,
    Told,
)

if TYPE_CHECKING:
    from rulespec.interface.game import Game

CHANCE: Final = machine.CHANCE

_MOST_LISTED = 20
_blank = object.__new__  # calls to `__init__` would be a tenth of the time of a step


class State(Displayed):
    """A position. It is immutable and hashable; two are equal if play goes on alike from both, whatever the turn."""

    __slots__ = ("_game", "_labels", "_position", "_record", "_tickets")

    def __init__(self, game: Game, record: Record) -> None:
        self._game = game
        self._record = record
        self._labels: dict[int, str] | None = None  # by ticket
        self._tickets: tuple[int, int] | None = None  # their count and split, which can take long to work out

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, State) or self._identity() != other._identity():
            return False
        return self._game is other._game or self._game.identity == other._game.identity

    def __hash__(self) -> int:
        return hash(self._identity())

    def _identity(self) -> Record:
        if self._game.machine.lowering.renumbering is None:
            return self._record[:TURNS]
        if not hasattr(self, "_position"):  # most states are never compared
            self._position = self._game.machine.canonical(self._record)[:TURNS]
        return self._position

    def __reduce__(self) -> tuple[Any, ...]:
        return State, (self._game, self._record)

    def __repr__(self) -> str:
        actor = self.actor
        moment = "over" if actor is None else "chance" if actor == CHANCE else f"{self._game.seats[actor]} decides"
        return f"<State of {self._game.name!r}, turn {self.turn}, {moment}>"

    @property
    def game(self) -> Game:
        return self._game

    @property
    def record(self) -> Record:
        return self._record

    @property
    def actor(self) -> int | None:
        """The seat that decides, counted from 0; `CHANCE`; or None when the game is over."""
        actor = self._record[ACTOR]
        return None if actor == OVER else actor + 0  # the record may hold True for 1

    @property
    def turn(self) -> int:
        """The number of the turn in hand, or 0 during setup."""
        return self._record[TURNS]

    @property
    def result(self) -> tuple[float, ...] | None:
        """For each seat, 1 for a win, 0.5 for a draw and 0 for a loss. None until the game is over."""
        if self.actor is not None:
            return None
        winners, drawn = self._record[WINNERS], self._record[DRAWN]
        return tuple((winners >> seat & 1) + (drawn >> seat & 1) / 2 for seat in range(self._game.players))

    @property
    def payoffs(self) -> tuple[int, ...] | None:
        """What each seat is paid: the ending's `payoff`, or else 1, 0 or -1 by its result. None until the end."""
        result = self.result
        if result is None:
            return None
        if self._game.machine.program.payoffs:
            return tuple(map(int, self._record[PAYOFFS : PAYOFFS + len(result)]))
        return tuple(round(2 * score - 1) for score in result)

    @property
    def ending(self) -> str | None:
        """The name of the ending that was reached."""
        return self._game.rules.graph.endings[self._record[ENDING]].name if self.actor is None else None

    def choices(self) -> Choices:
        machine = self._game.machine
        record = self._record
        try:
            if record[PAUSE] in machine.draws_of_copies:
                return _Draws(self, *machine.outcomes(record))
            tickets, split = self._tickets = self._tickets or machine.counters[record[PAUSE]](record)
        except Fault as fault:
            raise self._game.error(fault) from None
        choices = _blank(Choices)
        choices._state = self
        choices._stride = split or 1
        choices._length = 1 + (split < tickets) if split else tickets
        return choices

    def choice(self, label: str) -> Choice:
        """The choice with this label."""
        if not isinstance(label, str):
            raise UsageError(f"{label!r} is neither a choice nor a label. `state.choices()[0]` is the first choice.")
        choices = self.choices()
        for choice in choices:
            if str(choice) == label:
                return choice
        labels = [str(choice) for choice in choices[:1000]]
        hint = did_you_mean(label, labels, True) if labels else "The game is over."
        raise UsageError(f"`{label}` is not one of the choices. {hint}".strip())

    def after(self, choice: Choice | str) -> State:
        """The position after a choice, which may be given by its label."""
        if not isinstance(choice, Choice):
            choice = self.choice(choice)
        elif choice._state is not self and choice._state != self:
            raise UsageError(f"`{choice}` is a choice of another state.")
        after = _blank(State)
        game = self._game
        try:
            after._game = game
            after._record = game.machine.after(self._record, choice._ticket)
            after._labels = after._tickets = None
        except Fault as fault:
            raise game.error(fault) from None
        return after

    def view(self, seat: int | None) -> View:
        """What a seat may see or, for None, a spectator."""
        if seat is not None and seat not in range(self._game.players):
            raise UsageError(f"There is no seat {seat}. The seats are 0 to {self._game.players - 1}.")
        try:
            return self._game.viewer.view(self._record, seat)
        except Fault as fault:
            raise self._game.error(fault) from None

    def _told(self, ticket: int) -> Told:
        try:
            return self._game.machine.label(self._record, ticket)
        except Fault as fault:
            raise self._game.error(fault) from None

    def _worded(self, told: Told) -> str:
        return self._game.viewer.words(told.tell.text, told.values, told.audiences, self._record[ACTOR])

    def _label(self, choice: Choice) -> str:
        if self._labels is None:
            offer = self._game.machine.offer(self._record)
            told = self._told(choice._ticket)
            actor = self._record[ACTOR]
            assert offer
            is_veiled = actor != CHANCE and not all(audience >> actor & 1 for audience in told.audiences)
            if told.tell in self._game.own_labels(offer) and not is_veiled:
                return self._worded(told)
            tickets = [one._ticket for one in self.choices()]
            labels = numbered([self._worded(self._told(ticket)) for ticket in tickets])
            self._labels = dict(zip(tickets, labels, strict=True))
        return self._labels[choice._ticket]


class Choice:
    """One way to go on from a state. `str(choice)` is a label that no other choice of that state has."""

    __slots__ = ("_state", "_ticket")
    _state: State
    _ticket: int

    def __str__(self) -> str:
        return self._state._label(self)

    def __repr__(self) -> str:
        return f"<Choice {str(self)!r}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Choice) and self._ticket == other._ticket and self._state == other._state

    def __hash__(self) -> int:
        return hash((self._state, self._ticket))

    def __reduce__(self) -> tuple[Any, ...]:
        choices = self._state.choices()
        return type(choices).holding, (choices, self._ticket)

    @property
    def state(self) -> State:
        """The state that this is a choice of."""
        return self._state

    @property
    def ticket(self) -> int:
        return self._ticket

    @property
    def words(self) -> str:
        """The label, without the number that would tell it from an equal one."""
        return self._state._worded(self._state._told(self._ticket))

    @property
    def picks(self) -> tuple[int, ...]:
        return self._state._told(self._ticket).picks

    @property
    def probability(self) -> float | None:
        """The probability of a chance outcome; None for a player's choice."""
        if self._state.actor != CHANCE:
            return None
        tickets, split = self._state._tickets or self._state.game.machine.tickets(self._state.record)
        return ((tickets - split if self._ticket else split) if split else 1) / tickets


class Choices(Sequence[Choice]):
    """The choices of a state, each made only when it is asked for."""

    __slots__ = ("_length", "_state", "_stride")
    _state: State
    _length: int
    _stride: int  # between the tickets of one choice and the next

    def __len__(self) -> int:
        return self._length

    def __reduce__(self) -> tuple[Any, ...]:
        return State.choices, (self._state,)

    @overload
    def __getitem__(self, index: int) -> Choice: ...

    @overload
    def __getitem__(self, index: slice) -> list[Choice]: ...

    def __getitem__(self, index: int | slice) -> Choice | list[Choice]:
        if index.__class__ is not int or not 0 <= index < self._length:
            found = range(self._length)[index]
            return [self[one] for one in found] if isinstance(found, range) else self[found]
        choice = _blank(Choice)
        choice._state = self._state
        choice._ticket = index * self._stride
        return choice

    def holding(self, ticket: int) -> Choice:
        """The choice that a ticket stands for. An outcome with odds holds several."""
        return self[min(ticket // self._stride, self._length - 1)]

    def searched(self, number: int) -> Choice:
        """The choice that a search means. It numbers the two outcomes of a split, and otherwise each ticket."""
        return self.holding(number * self._stride)

    def __iter__(self) -> Iterator[Choice]:
        return map(self.__getitem__, range(self._length))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Choices | list | tuple) and list(self) == list(other)

    def __repr__(self) -> str:
        more = f", and {self._length - _MOST_LISTED:,} more" if self._length > _MOST_LISTED else ""
        return f"[{', '.join(map(repr, self[:_MOST_LISTED]))}{more}]"


class _Drawn(Choice):
    """An outcome that holds a ticket for each of some equal copies."""

    __slots__ = ("_draws", "_first")
    _draws: _Draws
    _first: int

    @property
    def probability(self) -> float:
        return self._draws.share_of(self._first)


class _Draws(Choices):
    """The outcomes of drawing one of some components. Each has a ticket, and a run of equal copies is one outcome."""

    __slots__ = ("_among", "_firsts")

    def __init__(self, state: State, among: int, firsts: int) -> None:
        self._state = state
        self._among = among
        self._firsts = firsts
        self._length = firsts.bit_count()
        self._stride = 1

    def __getitem__(self, index: Any) -> Any:
        if index.__class__ is not int or not 0 <= index < self._length:
            return super().__getitem__(index)
        return self._drawn(nth(self._firsts, index))

    def __iter__(self) -> Iterator[Choice]:
        return map(self._drawn, members(self._firsts))

    def holding(self, ticket: int) -> Choice:
        copy = nth(self._among, min(ticket, self._among.bit_count() - 1))
        return self._drawn((self._firsts & (2 << copy) - 1).bit_length() - 1)

    def _drawn(self, first: int) -> Choice:
        choice = _blank(_Drawn)
        choice._state = self._state
        choice._draws = self
        choice._first = first
        choice._ticket = (self._among & (1 << first) - 1).bit_count()
        return choice

    def share_of(self, first: int) -> float:
        later_firsts = self._firsts >> first ^ 1
        run = self._among >> first & (later_firsts & -later_firsts) - 1
        return run.bit_count() / self._among.bit_count()
