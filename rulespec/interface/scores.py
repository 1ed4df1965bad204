"""Works out a score that has no `seen_by`, for a listener who sees all that it is made from."""

from __future__ import annotations

from contextlib import suppress

from rulespec.interface.game import Game, once_per_game
from rulespec.interface.narration import Listener
from rulespec.interface.state import State
from rulespec.interface.views import among
from rulespec_interpreter.graph.expressions import Expr, const
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.graph.limits import TooLarge
from rulespec_interpreter.graph.stores import Fact
from rulespec_interpreter.graph.things import thing


def score_seen(state: State, score: Fact, owner: int, listener: int | Listener | None) -> int | None:
    """None if it is a secret, or has no value yet. The designer sees whatever any player does."""
    if listener is Listener.DESIGNER:
        seen = (score_seen(state, score, owner, seat) for seat in range(state.game.players))
        return next((value for value in seen if value is not None), None)
    game = state.game
    seat = listener if isinstance(listener, int) else None
    position = game.machine.position_for(seat, state.record)
    with suppress(Fault, TooLarge):  # the rules need its value only at the end
        value = _values(game)[score][owner]
        audience = game.viewer.audience(value)
        everyone = game.rules.graph.players.everything
        if audience is None or among(game.machine.value(audience, position), seat, everyone):
            return int(game.machine.value(value, position))
    return None


@once_per_game
def _values(game: Game) -> dict[Fact, list[Expr]]:
    players = [const(seat, thing(game.rules.graph.players)) for seat in range(game.players)]
    return {score: [score.of(player) for player in players] for score in game.rules.scores}
