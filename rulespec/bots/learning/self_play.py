"""Plays games against itself, and notes for each choice what came of it, by TD(λ).

With secrets, a choice is judged only by the same seat's later estimates, as another's would forget what this one knows.

With `persistence`, it learns as in Munchausen reinforcement learning (Vieillard, Pietquin and Geist, 2020): a choice is
also marked down for having been unlikely. Small edges then add up, and mixed play settles where it would go in circles.
"""

from __future__ import annotations

from rulespec.bots.context import ANY_TICKET, SearchContext, pause_at, play_to_decision, read_progress
from rulespec.bots.learning.network import (
    Evaluator,
    draw_choice,
    foresee,
    fraction,
    list_changes,
    penalty_of,
    remembered,
    weigh,
)
from rulespec.bots.scoring import DRAW, lead_of, score
from rulespec_interpreter.backends.native.intrinsics import below, rows_of
from rulespec_interpreter.backends.native.kernels import Flags, Indices, Reals, Shared, Words, kernel
from rulespec_interpreter.backends.native.playouts import CAPPED
from rulespec_interpreter.lowered import OVER

_DECISION_WORK = 60
_CHANCE_OF_USE = 0.7
_NO_WHIM = -1


class Example:
    """One choice that was made."""

    seat: int
    start: int  # of its rows
    length: int
    penalty: float  # for having been unlikely


class Novelty:
    """The first thing that a seat has picked out of curiosity in this game."""

    sort: int
    action: int  # by which it was picked


class Experience(Shared):
    """The examples of one stretch of self-play."""

    examples: Words
    count: int
    room: int
    rows: Indices
    row_count: int
    row_room: int  # to begin another example
    targets: Reals  # by example, and then by seat


class SelfPlay(Shared):
    """Its game goes on from one stretch to the next."""

    context: SearchContext
    evaluator: Evaluator
    has_rivals: int  # if so, it learns in one seat, which moves on after each game
    rivals: Evaluator  # which plays the other seats, and learns nothing
    start: Words
    step_work: float  # of one step of the game
    # How to play and judge
    curiosity: float  # the chance of a choice at random
    trace: float  # λ: how far a choice is judged by what happened, and not by the next estimate
    discount: float
    lead_share: float  # of the reward, which goes by the final lead in `progress`
    longest_game: int  # in decisions
    longest_opening: int  # of random choices, in the games that have one
    opening_chance: float
    # The game in hand
    is_under_way: int
    own_seat: int
    decisions: int
    opening: int
    first_example: int
    memories: Words  # by seat
    novelties: Words  # by seat
    intended: Reals  # by example and seat: the outlook of the choice that it would have made, if not curious
    returns: Reals  # by chain of estimates, and then by seat
    has_return: Flags  # by chain
    # Totals, which the caller clears
    games: int
    finished: int
    finished_decisions: int
    final_progress: float
    final_lead: float


example_at = rows_of(Example)
_novelty_at = rows_of(Novelty)


@kernel
def _judge(play: SelfPlay, experience: Experience) -> None:
    """Turns the outlooks of the game's latest examples into targets, from the last to the first."""
    players = play.context.players
    for number in range(experience.count - 1, play.first_example - 1, -1):
        example = example_at(experience.examples, number)
        chain = example.seat if play.context.has_secrets else 0
        returns, targets = play.returns[chain * players :], experience.targets[number * players :]
        for seat in range(players):
            penalty = example.penalty if seat == example.seat else 0.0
            surprise = returns[seat] - penalty - targets[seat] if play.has_return[chain] else 0.0
            targets[seat] += surprise
            judged = play.intended[number * players + seat] + play.trace * surprise
            returns[seat] = DRAW + play.discount * (judged - DRAW)
        play.has_return[chain] = True
    play.first_example = experience.count
    for chain in range(players):
        play.has_return[chain] = False


@kernel
def _reward(play: SelfPlay, context: SearchContext) -> None:
    """A game that is given up goes to whoever leads."""
    players = context.players
    share = play.lead_share if context.has_progress and not context.is_cooperative else 0.0
    score(context, CAPPED)  # which goes by the lead alone
    for seat in range(players):
        play.returns[seat] = share * context.scores[seat]
    score(context, 0)
    for seat in range(players):
        play.returns[seat] += (1 - share) * context.scores[seat]
    for chain in range(players):
        play.has_return[chain] = True
        for seat in range(players):
            play.returns[chain * players + seat] = play.returns[seat]


@kernel
def _count_game(play: SelfPlay, context: SearchContext) -> None:
    play.finished += 1
    play.finished_decisions += play.decisions
    if read_progress(context, context.record):
        play.final_progress += context.run.words[0]
        play.final_lead += abs(lead_of(context, context.run.words, 0))


@kernel
def _note_example(play: SelfPlay, experience: Experience, intended: int, ticket: int) -> None:
    context, evaluator = play.context, play.evaluator
    first = experience.count * context.players
    foresee(evaluator, context.record, intended)
    for seat in range(context.players):
        play.intended[first + seat] = evaluator.outlook[seat]
    if ticket != intended:
        foresee(evaluator, context.record, ticket)
    for seat in range(context.players):
        experience.targets[first + seat] = evaluator.outlook[seat]
    list_changes(evaluator, evaluator.blank)
    example = example_at(experience.examples, experience.count)
    example.seat = evaluator.seat
    example.penalty = penalty_of(evaluator, evaluator.outlook[evaluator.seat])
    if evaluator.persistence:
        play.intended[first + evaluator.seat] = evaluator.soft_value
    example.start = experience.row_count
    example.length = evaluator.added_count
    for number in range(example.length):
        experience.rows[example.start + number] = evaluator.added[number]
    experience.row_count += example.length
    experience.count += 1


@kernel
def _whim(play: SelfPlay, evaluator: Evaluator, stream: Words) -> int:
    """The position of a choice that is made out of curiosity.

    A card that was taken so is often put to use, too. Otherwise it could seem useless for never being tried.
    """
    novelty = _novelty_at(play.novelties, evaluator.seat)
    for number in range(evaluator.count if novelty.sort else 0):
        is_a_use = evaluator.sorts[number] == novelty.sort and evaluator.actions[number] != novelty.action
        if is_a_use and fraction(stream) < _CHANCE_OF_USE:
            return number
    if fraction(stream) >= play.curiosity:
        return _NO_WHIM
    number = below(stream, evaluator.count)
    if not novelty.sort:
        novelty.sort = evaluator.sorts[number]
        novelty.action = evaluator.actions[number]
    return number


@kernel
def _decide_as_rival(play: SelfPlay, rivals: Evaluator) -> int:
    context = play.context
    run = context.run
    rivals.work = 0
    rivals.memory = play.memories[run.actor]
    weigh(rivals, context, context.record, run.actor, run.tickets, False)
    ticket = rivals.tickets[draw_choice(rivals, run.stream, rivals.temperature)]
    play.memories[run.actor] = remembered(rivals, context.record, run.actor, ticket, rivals.memory)
    play.evaluator.work += rivals.work
    return int(ticket)


@kernel
def _decide(play: SelfPlay, experience: Experience) -> int:
    context, evaluator = play.context, play.evaluator
    run = context.run
    if run.actor < 0 or run.tickets <= 1 or play.decisions < play.opening:
        return ANY_TICKET
    if play.has_rivals and run.actor != play.own_seat:
        return _decide_as_rival(play, play.rivals)
    evaluator.memory = play.memories[run.actor]
    weigh(evaluator, context, context.record, run.actor, run.tickets, False)
    intended = ticket = evaluator.tickets[draw_choice(evaluator, run.stream, evaluator.temperature)]
    whim = _whim(play, evaluator, run.stream)
    if whim != _NO_WHIM:
        ticket = evaluator.tickets[whim]
    _note_example(play, experience, intended, ticket)
    play.memories[run.actor] = remembered(evaluator, context.record, run.actor, ticket, evaluator.memory)
    return int(ticket)


@kernel
def _begin_game(play: SelfPlay, context: SearchContext) -> None:
    stream = context.run.stream
    pause_at(context, play.start)
    play.is_under_way = True
    play.games += 1
    play.own_seat = (play.own_seat + 1) % context.players
    play.decisions = 0
    for seat in range(context.players):
        _novelty_at(play.novelties, seat).sort = 0
        play.memories[seat] = 0
    play.opening = below(stream, play.longest_opening + 1) if fraction(stream) < play.opening_chance else 0


@kernel
def play_stretch(play: SelfPlay, experience: Experience, work: int) -> None:
    """Fills the experience anew, with about so much work."""
    context, evaluator = play.context, play.evaluator
    experience.count = experience.row_count = play.first_example = 0
    context.work = evaluator.work = 0
    while experience.count < experience.room and experience.row_count < experience.row_room:
        if evaluator.work + context.work * play.step_work >= work:
            break
        if not play.is_under_way:
            _begin_game(play, context)
        status = (
            0 if context.run.actor == OVER else play_to_decision(context, context.record, _decide(play, experience))
        )
        evaluator.work += _DECISION_WORK
        play.decisions += 1
        is_over = not status and context.run.actor == OVER
        is_given_up = not status and play.decisions >= play.longest_game
        if is_over:
            _count_game(play, context)
        if is_over or (is_given_up and context.has_progress):
            _reward(play, context)
        if is_over or is_given_up or status:
            _judge(play, experience)
            play.is_under_way = False
    _judge(play, experience)
