"""Warns of rules that are sound, but seldom mean what their writer thinks."""

from __future__ import annotations

from collections.abc import Iterator

from rulespec.language import tree
from rulespec.language.report import Problem
from rulespec_interpreter.graph.expressions import Expr, Local, Op
from rulespec_interpreter.graph.span import Span


def likely_slips(game: tree.Ruleset) -> Iterator[Problem]:
    for statement in (one for procedure in game.procedures for one in tree.walk(procedure.body)):
        match statement:
            case tree.Together(among=among) if among.op is Op.CONST:
                for inner in _in_called_rules(statement.body, set()):
                    if at := _acts_for_active(inner, game):
                        yield Problem("active-together", at, name=statement.player.name)
                        break
            case tree.For(body=[tree.Move() as move], member=player) if _is_passed_on(move, player):
                yield Problem("passed-on", move.at, name=move.place.data.name)
    for ranking in (part for rule in game.endings for part in rule.winners.walk() if part.op is Op.MOST):
        if ranking.type.kind is game.players:
            yield from (Problem("active-score", at) for at in _summed_of_active(ranking.args[1], game))
    yield from _never_taken_out(game)


def _in_called_rules(block: tree.Block, entered: set[tree.Procedure]) -> Iterator[tree.Statement]:
    """There, the name that `together` gives each player is out of sight."""
    for call in tree.walk(block):
        if isinstance(call, tree.Call) and call.procedure not in entered:
            entered.add(call.procedure)
            yield from tree.walk(call.procedure.body)
            yield from _in_called_rules(call.procedure.body, entered)


def _is_active(player: Expr, game: tree.Ruleset) -> bool:
    return player.op is Op.READ and player.data is game.active


def _belongs_to_active(entry: Expr, game: tree.Ruleset) -> bool:
    owners = entry.args if entry.op in (Op.READ, Op.PLACE) else ()
    owners = owners[0].args if owners and owners[0].op is Op.PAIR else owners
    return any(_is_active(owner, game) for owner in owners)


def _acts_for_active(statement: tree.Statement, game: tree.Ruleset) -> Span | None:
    match statement:
        case tree.Decision(actor=actor) | tree.Chooses(actor=actor) if _is_active(actor, game):
            return statement.at
        case tree.Assignment(target=entry) | tree.Draw(target=entry) if _belongs_to_active(entry, game):
            return entry.at
    return None


def _summed_of_active(score: Expr, game: tree.Ruleset) -> Iterator[Span]:
    """A score may well mention the active player, as in a tie-break. What a player's cards add up to hardly will."""
    terms = (part.args[1] for part in score.walk() if part.op is Op.SUM and part.args[0].type.is_component)
    return (part.at for term in terms for part in term.walk() if _belongs_to_active(part, game))


def _never_taken_out(game: tree.Ruleset) -> Iterator[Problem]:
    """A hand that is refilled in play and picked from, where nothing of that kind is ever moved."""
    every = [one for procedure in game.procedures for one in tree.walk(procedure.body)]
    moved = {one.place.type.kind for one in every if isinstance(one, tree.Move)}
    moved |= {one.one.type.kind for one in every if isinstance(one, tree.SwapPlaces)}
    draws = [one for one in every if isinstance(one, tree.Draw)]
    sources = (source for one in draws for source in (one.source, one.reshuffled) if source)
    emptied = {place.data for source in sources for place in _places(source)}
    in_play = list(_in_called_rules([call for call in (game.round, game.turn) if call], set()))
    filled = {part.data for one in in_play if isinstance(one, tree.Draw) for part in _places(one.target)}
    picks = (pick for one in in_play if isinstance(one, tree.Decision) for way in one.actions for pick in way.picks)
    for pick in picks:
        among = pick.among.args[0] if pick.among.op is Op.FILTER else pick.among
        place = among.args[0] if among.op is Op.CONTENTS else among
        if place.op is Op.PLACE and place.data in filled - emptied and place.type.kind not in moved:
            emptied.add(place.data)
            yield Problem("never-taken-out", pick.at, place=place.data.name, name=pick.local.name)


def _places(value: Expr) -> Iterator[Expr]:
    return (part for part in value.walk() if part.op is Op.PLACE)


def _is_passed_on(move: tree.Move, player: Local) -> bool:
    """As in `move p.hand to p.next.hand`."""
    source = move.what.args[0] if move.what.op is Op.CONTENTS else None
    if source is None or move.place.op is not Op.PLACE or source.data is not move.place.data:
        return False
    match (*source.args, *move.place.args):
        case (giver, taker) if giver.data is player and taker.op is Op.LOOKUP and taker.args[0].data is player:
            return taker.data[0] in ("next", "previous")
    return False
