"""Reads from the rules what a glance at a real table would show: who is out, the scores, and which line has won."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from rulespec.interface.game import Game, once_per_game
from rulespec.interface.state import State
from rulespec.interface.views import View, type_of
from rulespec_interpreter.graph.expressions import WRAPPERS, Expr, Op
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.graph.stores import Holder
from rulespec_interpreter.graph.things import NONE, TRUTH, Form, Kind, members, things

_WORDS_FOR_IN = ("alive", "living", "in_game", "in_the_game", "still_in", "surviving", "survivors")
_WORDS_FOR_OUT = ("out", "eliminated", "dead", "bankrupt", "knocked_out")
_FEW_LEFT = (1, 2)  # as in `is 1`, `<= 1` and `< 2`


def seats_out(state: State, view: View) -> set[int]:
    """Those who are out by an entry such as `player.alive`, where the view shows it."""
    game = state.game
    players = game.rules.graph.players
    out: set[int] = set()
    for store in game.rules.graph.stores:
        name = store.name.removeprefix("is_")
        if isinstance(store, Holder) or name not in (*_WORDS_FOR_IN, *_WORDS_FOR_OUT):
            continue
        seen = view.seen(store)
        if store.owner is None and type_of(store) == things(players) and isinstance(seen[0], int):
            seen = tuple(seen[0] >> seat & 1 for seat in range(players.size))
        elif store.owner is not players or type_of(store) != TRUTH:
            continue
        out |= {seat for seat, value in enumerate(seen) if value == (name in _WORDS_FOR_OUT)}
    return out


def seats_fallen(state: State, seat: int | None, first: State) -> set[int]:
    """The seats that have left a set whose last member wins. `first` is the first decision, when all must be in it."""
    machine = state.game.machine
    everyone = machine.graph.players.everything
    for survivors in _counted_players(state.game):
        with suppress(Fault):
            if machine.value(survivors, first.record) == everyone:
                return set(members(everyone & ~machine.value(survivors, machine.position_for(seat, state.record))))
    return set()


@once_per_game
def _counted_players(game: Game) -> list[Expr]:
    """The sets of players that everyone can work out, and of which an ending wants one left."""
    found = []
    for test in (part for rule in game.rules.tree.endings for part in rule.when.walk()):
        if test.op in (Op.EQUAL, Op.LESS) and any(one.op is Op.CONST and one.data in _FEW_LEFT for one in test.args):
            found += [one.args[0] for one in test.args if one.op is Op.COUNT]
    players = things(game.rules.graph.players)
    candidates = (one for one in found if one.type == players and one.op in (Op.FILTER, Op.READ) and not one.free)
    return [one for one in candidates if game.viewer.secrecy.audience(one) is None]


def final_scores(state: State) -> dict[int, int]:
    """By seat and from the best, the number by which `most` or `least` picked the winner, if one did."""
    machine = state.game.machine
    rules = (rule for rule in state.game.rules.tree.endings if rule.ending.name == state.ending)
    with suppress(Fault):
        if ranking := _ranking(state, next(rules).written_winners):
            among, rank = ranking.args
            is_least = rank.op is Op.SUBTRACT and rank.args[0].op is Op.CONST and rank.args[0].data == 0
            score = rank.args[1] if is_least else rank
            if score.op is not Op.LOOKUP:  # such as a card's place in its suit, which means nothing at the table
                seats = members(machine.value(among, state.record))
                scores = {seat: machine.value(score, state.record, {ranking.data: seat}) for seat in seats}
                return dict(sorted(scores.items(), key=lambda pair: pair[1], reverse=not is_least))
    return {}


def _ranking(state: State, winners: Expr) -> Expr | None:
    """The first, where others break its ties."""
    if winners.op is Op.IF:
        condition, then, otherwise = winners.args
        return _ranking(state, then if state.game.machine.value(condition, state.record) else otherwise)
    if winners.op in (*WRAPPERS, Op.SINGLE, Op.FIRST, Op.LAST):
        return _ranking(state, winners.args[0])
    return (_ranking(state, winners.args[0]) or winners) if winners.op is Op.MOST else None


def winning_line(state: State) -> set[tuple[Kind, int]]:
    """The cells of each line that the ending's `has_line` finds."""
    rules = (rule for rule in state.game.rules.tree.endings if rule.ending.name == state.ending)
    tests = (part for rule in rules for expr in (rule.when, rule.winners) for part in expr.walk() if part.op is Op.LINE)
    return {(test.args[0].type.of, cell) for test in tests for cell in _cells_in_lines(state, test)}


def _cells_in_lines(state: State, test: Expr) -> Iterator[int]:
    """A test about some player, as in `any(has_line(p.discs, 4) for p in players)`, is made for each."""
    machine = state.game.machine
    board = test.args[0].type.of.board
    if not board or any(local.type.form is not Form.THING for local in test.free) or len(test.free) > 1:
        return
    for values in product(*(range(local.type.of.size) for local in test.free)):
        bound = dict(zip(test.free, values, strict=True))
        with suppress(Fault):
            cells, ways = (machine.value(arg, state.record, bound) for arg in test.args)
            for start, way in product(members(cells), members(ways) if test.args[1].type.is_set else [ways]):
                line = [start]
                while len(line) < test.data and (cell := board.steps[way][line[-1]]) != NONE and cells >> cell & 1:
                    line.append(cell)
                yield from line if len(set(line)) == test.data else ()
