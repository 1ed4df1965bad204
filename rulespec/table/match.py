"""A match in progress: who sits where, all that has happened, and what each seat has heard of it."""

from __future__ import annotations

import copy
import secrets
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from rulespec import bots
from rulespec.errors import Diagnostic, Error, RulesError, UsageError
from rulespec.interface.game import LONG_RUN_OF_CHANCE, Game
from rulespec.interface.narration import Line, Listener, opening, step, story
from rulespec.interface.state import CHANCE, Choice, State
from rulespec.interface.views import among
from rulespec.table.faults import without_values
from rulespec.table.journal import Deliberation, Journal
from rulespec.table.saves import NOT_HOSTED, NOT_SERVED, Saved, SavedMove, label_of, portable_texts
from rulespec.table.seats import HUMAN, bot_for, may_be_code, seating
from rulespec.table.simultaneous import EarlyPart, early_part, part_at, stays_unseen
from rulespec_interpreter.backends.streams import Stream
from rulespec_interpreter.graph.nodes import Tone

_SEED_BITS = 63
MOST_CHANCE_IN_A_ROW = 100_000
MOST_UNATTENDED = 10_000  # moves in a row that no person makes
UNATTENDED = f"The game is unfinished after {MOST_UNATTENDED:,} moves by bots and chance alone."


class DamagedSave(UsageError):
    """A move of a saved game cannot be made."""


class Match:
    """`steps[0]` is the opening, and `steps[n + 1]` is what `choices[n]` set off."""

    def __init__(self, game: Game, seats: Sequence[str] = (), seed: int | None = None, testing: bool = False) -> None:
        self.game = game
        self.seats = seating(game, seats)
        self.testing = testing
        # Too many seeds to try them all against the hand that one was dealt.
        self.seed = secrets.randbits(_SEED_BITS) if seed is None else seed
        self.note = ""
        self.served = NOT_SERVED
        self.keys: tuple[str, ...] = ()
        self.hosting = NOT_HOSTED
        self.journal = Journal()
        self.steps = [opening(game)]
        if fault := self.steps[0].fault:
            raise game.error(fault)
        self.choices: list[Choice] = []
        self.moves: list[SavedMove] = []
        self.early: list[SavedMove] = []
        self.problems: list[Diagnostic] = []
        self._streams = [Stream(self.seed, 0, CHANCE)]
        self._heard: dict[int | Listener, tuple[int, list[Line]]] = {}
        self._bots: dict[tuple[str, int], bots.Bot] = {}
        self._early_parts: dict[int, EarlyPart] = {}  # of the present position
        self._inspect()

    @classmethod
    def resume(cls, saved: Saved, seats: Sequence[str] = (), testing: bool = False) -> Match:
        known = [bots.DEFAULT if may_be_code(name) else name for name in saved.seats]
        match = cls(saved.game(), seats or known, saved.seed, saved.testing or testing)
        match.note = saved.note
        match.keys = saved.keys
        match.served = saved.served
        match.hosting = saved.hosting
        match.journal = saved.journal
        if (made := match.follow(saved.moves)) < len(saved.moves):
            raise DamagedSave(f"its move {made + 1}, `{saved.moves[made].label}`, cannot be made there.")
        for move in saved.early:
            state = match.decision(move.by) if move.by is not None and move.by >= 0 else None
            if not state or not (choice := move.find(state)):
                raise DamagedSave(f"the early move `{move.label}` cannot be made.")
            match.decide(choice, move.deliberation)
        return match

    def saved(self) -> Saved:
        return Saved(
            portable_texts(self.game),
            self.game.settings,
            tuple(self.moves),
            self.seats,
            self.seed,
            self.testing,
            self.note,
            self.keys,
            self.served,
            tuple(self.early),
            self.hosting,
            self.journal,
        )

    def until(self, moves: int) -> Match:
        """A match of its own that has got only so far."""
        match = copy.copy(self)
        match.steps = self.steps[: moves + 1]
        match._streams = self._streams[: moves + 1]
        match.choices = self.choices[:moves]
        match.moves = self.moves[:moves]
        is_whole = moves >= len(self.moves)
        match.early = list(self.early) if is_whole else []
        match._heard = {who: (told, list(lines)) for who, (told, lines) in self._heard.items() if is_whole}
        match._inspect()
        return match

    def state_before(self, move: int) -> State:
        state = self.steps[move].state or self.steps[move - 1].state
        assert state
        return state

    @property
    def state(self) -> State:
        """After a fault, the position before it."""
        return self.state_before(len(self.moves))

    @property
    def actor(self) -> int | None:
        """None once the game is over, or its rules have broken."""
        return None if self.problems else self.state.actor

    @property
    def humans(self) -> list[int]:
        return [seat for seat, name in enumerate(self.seats) if name == HUMAN]

    @property
    def is_open(self) -> bool:
        """Whether play has stopped with no secret left to keep. After a fault, mended rules can take it up again."""
        return self.state.actor is None or (bool(self.problems) and not self.game.rules.graph.has_secrets)

    @property
    def tells_faults(self) -> bool:
        """Whether whoever runs the match may be told the values that a fault failed on."""
        return self.is_open or self.testing or not self.humans or not self.game.rules.graph.has_secrets

    def as_told(self, diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
        """As whoever runs the match may read them."""
        return list(diagnostics if self.tells_faults else map(without_values, diagnostics))

    def play(self, choice: Choice, label: str | None = None, deliberation: Deliberation | None = None) -> None:
        """`label` spares working it out again."""
        state = self.state
        stream = self._streams[-1]
        if state.actor == CHANCE:
            # An outcome from a saved game uses up its roll too, so a resumed match goes on as it would have.
            stream = copy.copy(stream)
            stream.below(self.game.machine.tickets(state.record)[0])
        move = SavedMove(state.actor, label_of(choice) if label is None else label, choice.ticket, deliberation)
        following = step(state, choice)
        if self.early and not stays_unseen(state, following):
            self.early = []
        self.steps.append(following)
        self._streams.append(stream)
        self.choices.append(choice)
        self.moves.append(move)  # last, so that an interruption saves whole moves only
        self._inspect()

    def follow(self, moves: Iterable[SavedMove]) -> int:
        """Makes the moves for as long as they are legal, and tells how many that was."""
        made = 0
        for move in moves:
            if self.actor is None or not (choice := move.find(self.state)):
                break
            self.play(choice, move.label, move.deliberation)
            made += 1
        return made

    def _inspect(self) -> None:
        self._early_parts = {}
        fault = self.steps[-1].fault
        self.problems = [self.game.diagnostic(fault)] if fault else []
        try:
            self.state.choices()
        except RulesError as error:
            self.problems = error.diagnostics

    def settle(self) -> None:
        """Lets chance act, and plays the simultaneous choices that were made early, until someone must decide."""
        for events in range(MOST_CHANCE_IN_A_ROW):
            state = self.state
            actor = self.actor
            if actor == CHANCE and events == LONG_RUN_OF_CHANCE and (endless := self.game.endless_chance(state)):
                self.problems = [endless]
                return
            if actor == CHANCE:
                tickets, _ = self.game.machine.tickets(state.record)
                ticket = copy.copy(self._streams[-1]).below(tickets)
                self.play(state.choices().holding(ticket))
            elif move := self._early_move_due():
                self.early.remove(move)
                if not self.follow([move]):
                    self.early = [other for other in self.early if other.by != move.by]
            else:
                return
        message = f"This game has more than {MOST_CHANCE_IN_A_ROW:,} chance events in a row, with no decision."
        self.problems = [Diagnostic("error", "past-limit", message, self.game.source.file, 1, 1)]

    def _early_move_due(self) -> SavedMove | None:
        part = part_at(self.state) if self.early else None
        if part is None or part.seat != self.actor:
            return None
        return next((move for move in self.early if move.by == part.seat), None)

    def bot(self, name: str, seat: int) -> bots.Bot:
        if (name, seat) not in self._bots:
            self._bots[name, seat] = bot_for(name, self.game, seat, self.seed)
        return self._bots[name, seat]

    def advice(self, name: str = "") -> Choice:
        """What a bot would choose for whoever decides now."""
        assert self.actor is not None
        return self.bot(name or bots.DEFAULT, self.actor).choose(self.choices, self.state)

    def prepare_bots(self) -> None:
        """Does their slow first work ahead of time. A bot that cannot will say so when it is asked to move."""
        for seat, name in enumerate(self.seats):
            with suppress(Error):
                if name != HUMAN:
                    self.bot(name, seat).prepare()

    @property
    def waiting_since(self) -> int:
        """The moves from this one on are simultaneous choices that wait for the rest."""
        first = len(self.moves)
        while first and stays_unseen(self.state_before(first - 1), self.steps[first]):
            first -= 1
        return first

    def early_part(self, seat: int) -> EarlyPart:
        """Empty unless the seat's part of a `together` is still to come."""
        if seat not in self._early_parts:
            part = part_at(self.state)
            if self.actor is None or part is None or seat <= part.seat:
                return EarlyPart()
            moves = [move for move in self.early if move.by == seat]
            self._early_parts[seat] = early_part(self.state_before(self.waiting_since), seat, moves)
        return self._early_parts[seat]

    def decision(self, seat: int) -> State | None:
        """The position at which a seat can decide now."""
        return self.state if seat == self.actor else self.early_part(seat).decision

    def history_for(self, seat: int) -> list[Choice]:
        """The choices that lead from the start of the game to that position."""
        if seat == self.actor:
            return list(self.choices)
        return [*self.choices[: self.waiting_since], *self.early_part(seat).choices]

    def decide(self, choice: Choice, deliberation: Deliberation | None = None) -> None:
        """Takes a choice of the position that `decision` gave."""
        if choice.state.actor == self.actor:
            self.play(choice, deliberation=deliberation)
        else:
            self.early.append(SavedMove.of(choice, deliberation))
            self._early_parts = {}

    def waiting_moves(self, seat: int) -> list[SavedMove]:
        """A seat's simultaneous choices that are not yet turned up."""
        return [move for move in (*self.moves[self.waiting_since :], *self.early) if move.by == seat]

    def last_decision(self, seats: Sequence[int]) -> int | None:
        return next((n for n in reversed(range(len(self.moves))) if self.moves[n].by in seats), None)

    def _earliest_recalled_turn(self, listener: int | Listener | None) -> int:
        memory = self.game.rules.tree.memory
        return self.state.turn - memory if memory and listener is not Listener.DESIGNER and not self.is_open else 0

    def story(self, listener: int | Listener | None) -> list[Line]:
        """As much of what a seat has heard as the game's `memory` lets it look up."""
        lines = self.heard(listener)
        earliest = self._earliest_recalled_turn(listener)
        if earliest <= 0:
            return lines
        turn_starts = [number for number, line in enumerate(lines) if line.tone is Tone.TURN]
        return lines[turn_starts[earliest - 1] :]

    def heard(self, listener: int | Listener | None) -> list[Line]:
        """All that a seat has heard or, for None, a spectator."""
        listener = Listener.SPECTATOR if listener is None else listener
        told, lines = self._heard.get(listener, (0, []))
        steps = self.steps[told:]
        if steps and steps[-1].fault and self.game.rules.graph.has_secrets and listener is not Listener.DESIGNER:
            # The step did not happen, so what it would have turned up stays hidden.
            choices = tuple(one for one in steps[-1].told if one.tell.tone is Tone.CHOICE)
            steps[-1] = replace(steps[-1], told=choices)
        turn = self.state_before(told - 1).turn if told else 0
        lines += story(self.game, steps, listener, turn, earlier=self.steps[:told])
        self._heard[listener] = len(self.steps), lines
        return lines

    def early_story(self, seat: int) -> list[Line]:
        """What a seat has heard of its own part of a `together`, ahead of the rules."""
        return story(self.game, self.early_part(seat).steps, seat, self.state.turn)

    def before_last_move(self, seat: int | Listener | None) -> State | None:
        """The position before the last decision that a seat knows of."""
        known = (n for n in reversed(range(len(self.moves))) if self._knows_of(n, seat))
        return next(map(self.state_before, known), None)

    def _knows_of(self, move: int, listener: int | Listener | None) -> bool:
        if listener is Listener.DESIGNER:
            return self.moves[move].by != CHANCE
        seat = listener if isinstance(listener, int) else None
        everyone = self.game.rules.graph.players.everything
        choices = (told for told in self.steps[move + 1].told if told.tell.tone is Tone.CHOICE)
        return any(among(told.to & told.at_once, seat, everyone) for told in choices)

    def known_moves(self, listener: int | Listener | None) -> list[int]:
        """The positions among the moves of the decisions that a listener knows of, and still recalls."""
        earliest = self._earliest_recalled_turn(listener)
        known = (n for n in range(len(self.moves)) if self._knows_of(n, listener))
        return [n for n in known if self.state_before(n).turn >= earliest]

    def replay_stops(self, listener: int | Listener | None) -> list[int]:
        """Where a replay pauses, in moves: before each known decision, unless that would show what is forgotten."""
        has_forgotten = self._earliest_recalled_turn(listener) > 0
        return [*([] if has_forgotten else self.known_moves(listener)), len(self.moves)]
