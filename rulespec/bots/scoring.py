"""Says what a position is worth to each seat, from 0 for a loss to 1 for a win.

Payoffs are scored in proportion, so one beyond those of random games lies outside that range.
"""

from __future__ import annotations

from rulespec.bots.context import SearchContext, read_progress
from rulespec_interpreter.backends.native.advance import UNLIMITED
from rulespec_interpreter.backends.native.kernels import Words, kernel
from rulespec_interpreter.backends.native.playouts import CAPPED
from rulespec_interpreter.lowered import OVER
from rulespec_interpreter.running.machine import PAYOFFS

LOSS = 0.0
DRAW = 0.5
WIN = 1.0
BELOW_ANY_SCORE = -1e300
_LARGEST_EDGE = 0.45  # a lead in `progress` is worth at most this much more than a draw
_NO_SEATS, _ALL_SEATS = 0, -1


@kernel
def score_result(context: SearchContext, winners: int, drawn: int) -> None:
    for seat in range(context.players):
        context.scores[seat] = WIN * (winners >> seat & 1) + DRAW * (drawn >> seat & 1)


@kernel
def _score_payoffs(context: SearchContext) -> None:
    for seat in range(context.players):
        context.scores[seat] = DRAW + (context.record[PAYOFFS + seat] - context.middle_payoff) / context.payoff_span


@kernel
def lead_of(context: SearchContext, progress: Words, seat: int) -> float:
    """Both the leader and the field matter."""
    if context.is_cooperative:
        return int(progress[seat] - context.baseline)
    best, total = -UNLIMITED, 0
    for rival in range(context.players):
        if rival != seat:
            best = max(best, progress[rival])
            total += progress[rival]
    return float(progress[seat] - best / 2 - total / 2 / max(context.players - 1, 1))


@kernel
def score(context: SearchContext, status: int) -> None:
    """Scores `context.record`, where play stopped. A position that hit a hole in the rules counts as a draw."""
    run = context.run
    is_over = status == 0 and run.actor == OVER
    if is_over and context.has_payoffs:
        _score_payoffs(context)
        return
    if is_over:
        score_result(context, run.winners, run.drawn)
    else:
        score_result(context, _NO_SEATS, _ALL_SEATS)
    is_faulty = status < CAPPED
    if is_faulty or (is_over and not context.is_cooperative) or not read_progress(context, context.record):
        return
    for seat in range(context.players):
        lead = lead_of(context, run.words, seat)
        standing = DRAW + _LARGEST_EDGE * lead / (abs(lead) + context.spread)
        # With nobody to beat, a better score counts even when the result is the same.
        context.scores[seat] = (context.scores[seat] + standing) / 2 if context.is_cooperative else standing
