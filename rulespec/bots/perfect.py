"""Best play, in a game that can be solved. The bot follows the game along the graph of all its states."""

from __future__ import annotations

import numpy as np

from interpreter.native.kernels import Indices, Reals, Shared, Words, kernel
from rulespec.bots.desk import Desk, Mind, first_ticket
from rulespec.game import Game, once_per_game
from rulespec.solve.solution import solve

solution_of = once_per_game(solve)


class Chart(Shared):
    firsts: Indices  # the edges of state s run from firsts[s] up to firsts[s + 1]
    edges: Indices
    best: Indices
    worths: Reals  # to the seats in `side`; the others get the opposite
    side: int
    state: int
    stakes: float


def chart_of(game: Game) -> Chart:
    solution, chart = solution_of(game), Chart()
    chart.firsts, chart.edges, chart.side = solution.space.firsts, solution.space.edges, solution.side
    chart.best = np.ascontiguousarray(solution.bounds.choices, np.int32)
    chart.worths = np.ascontiguousarray(solution.bounds.lower, np.float64)
    return chart


@kernel
def follow(chart: Chart, ticket: int, split: int) -> int:
    chart.state = chart.edges[chart.firsts[chart.state] + (ticket >= split if split else ticket)]
    return 0


@kernel
def perfect(chart: Chart, desk: Desk, mind: Mind, record: Words, tickets: int) -> int:
    """Gives a best ticket, and notes how much better it is than one taken at random."""
    following, chosen = chart.edges[chart.firsts[chart.state] :], chart.best[chart.state]
    sign, start, stop = 2 * (chart.side >> mind.seat & 1) - 1, 0, 0
    if mind.forbidden >= 0:
        start = first_ticket(desk, record, tickets, mind.forbidden)
        stop = first_ticket(desk, record, tickets, mind.forbidden + 1)
    must_change, total, best = (start <= chosen) & (chosen < stop), 0.0, -1.0
    for ticket in range(tickets):
        worth = sign * chart.worths[following[ticket]]
        total += worth
        if must_change and (ticket < start or ticket >= stop) and worth > best:
            best, chosen = worth, ticket
    chart.stakes = max(sign * chart.worths[following[chosen]] - total / tickets, 0.0)
    return int(chosen)
