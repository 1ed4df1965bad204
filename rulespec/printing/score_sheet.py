"""A sheet on which to write all that no piece shows."""

from __future__ import annotations

from collections.abc import Iterator

from rulespec.interface.game import Game
from rulespec.language.naming import name_value, spaced
from rulespec.printing.press import TypstNode
from rulespec.printing.prose import form
from rulespec.rulebook.markup import inline
from rulespec.table.board_plan import first_owner, halves, is_blank
from rulespec_interpreter.graph.stores import Fact, Variable
from rulespec_interpreter.graph.things import Form, Kind, Role

_ROWS_ON_A_PAGE = 22  # they are shared out, so that a number that changes can be written again beneath
_MOST_OWNERS = 30


def score_sheet(game: Game, written: list[Variable]) -> list[str | TypstNode]:
    """Empty if there is nothing to write."""
    players = game.rules.graph.players
    totals = [one for one in game.rules.graph.stores if isinstance(one, Fact) and one.owner is players]
    totals += game.rules.scores
    own = [row for store in written for row in _player_rows(store, players)]
    own += [[spaced(one.name), *[""] * players.size] for one in totals if one.value.body.type.form is Form.NUMBER]
    shared = [row for store in written if first_owner(store) is not players for row in _shared_rows(store)]
    if not own and not shared:
        return []
    lines_for_each = (_ROWS_ON_A_PAGE - len(shared)) // max(len(own), 1)
    blank = [""] * (players.size + 1)
    spaced_out = [line for row in own for line in [row, *[blank] * (lines_for_each - 1)]]
    tables = [form([["", *players.names], *spaced_out])] if own else []
    tables += [form([["For the table", "At first, and then"], *shared])] if shared else []
    return [f"# {inline(game.name)}: score sheet", *tables]


def _player_rows(store: Variable, players: Kind) -> Iterator[list[str]]:
    if store.owner is players:
        yield [spaced(store.name), *(_start(store, seat) for seat in range(players.size))]
    elif store.owner and first_owner(store) is players:
        second = halves(store.owner)[1]
        for value in dict.fromkeys(second.values):
            starts = (_start(store, pair) for pair, one in enumerate(second.values) if one == value)
            yield [f"{spaced(store.name)}: {name_value(second.type, value)}", *starts]


def _shared_rows(store: Variable) -> Iterator[list[str]]:
    """State that lies on cards is better shown by counters on them."""
    if store.owner is None:
        yield [spaced(store.name), _start(store, 0)]
    elif store.owner.role is not Role.COMPONENT and store.size <= _MOST_OWNERS:
        yield from ([f"{spaced(store.name)}: {name}", _start(store, one)] for one, name in enumerate(store.owner.names))


def _start(store: Variable, owner: int) -> str:
    """Nothing is printed for nothing."""
    value = store.starts[owner]
    return "" if store.type.is_set or is_blank(store, value) else name_value(store.type, value)
