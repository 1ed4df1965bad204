"""The positions that a user's bot is given at a simultaneous choice, in which its seat always chooses last.

In a plain state, the last player to be asked would see what a choice leads to, and the first only who is asked next.
"""

from __future__ import annotations

from collections.abc import Hashable

from rulespec.bots.context import HIDDEN, OPEN, TURNED_UP, SearchContext, secrecy_of
from rulespec.interface.state import CHANCE, Choice, State
from rulespec_interpreter.backends.streams import Stream
from rulespec_interpreter.running.machine import PAUSE

_MOST_GUESSES = 1_000  # steps in a row


class Listener:
    """Says what a step keeps from the bot's seat or, if it is that seat's own, from the next."""

    def __init__(self, context: SearchContext, seat: int) -> None:
        self.context, self.seat = context, seat
        self._known: dict[Hashable, int] = {}

    def secrecy(self, choice: Choice) -> int:
        state = choice.state
        moment = state if state.actor == CHANCE else (state.record[PAUSE], state.actor, state.turn)
        if moment not in self._known:
            listener = (self.seat + 1) % state.game.players if state.actor == self.seat else self.seat
            words = state.game.engine.to_words(state.record)
            self._known[moment] = secrecy_of(self.context, words, choice.ticket, listener)
        return self._known[moment]


class Sample(State):
    """`after` goes on past the unseen choices of others, and the draws that they make for them.

    These are random, and the same whatever the bot's seat chose.
    """

    __slots__ = ("_follows_secret", "_listener", "_seed")

    def __init__(self, state: State, listener: Listener, seed: int, follows_secret: bool = False) -> None:
        super().__init__(state.game, state.record)
        self._listener = listener
        self._seed = seed
        self._follows_secret = follows_secret

    def after(self, choice: Choice | str) -> State:
        listener, follows_secret = self._listener, self._follows_secret
        choice = choice if isinstance(choice, Choice) else self.choice(choice)
        reached = ahead = super().after(choice)
        if self.actor != CHANCE:
            if (secrecy := listener.secrecy(choice)) == OPEN:
                return reached
            follows_secret = secrecy == HIDDEN
        stream = Stream(self._seed, 0, listener.seat)
        for _ in range(_MOST_GUESSES):
            if ahead.actor in (None, listener.seat) or not (choices := ahead.choices()):
                break
            tickets, _ = self.game.machine.tickets(ahead.record)
            guess = choices.holding(stream.below(tickets))
            secrecy = listener.secrecy(guess)
            if ahead.actor == CHANCE:
                if secrecy != HIDDEN:
                    break
                ahead = ahead.after(guess)
            elif secrecy == HIDDEN or (secrecy == TURNED_UP and follows_secret):
                reached = ahead = ahead.after(guess)
                follows_secret = secrecy == HIDDEN
            else:
                return reached
        return Sample(reached, listener, stream.word + 1, follows_secret)
