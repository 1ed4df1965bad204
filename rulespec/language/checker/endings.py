"""Checks the section `end`."""

from __future__ import annotations

from rulespec.language import tree
from rulespec.language.checker import texts
from rulespec.language.checker.context import Context
from rulespec.language.checker.prose import about
from rulespec.language.checker.scope import Scope
from rulespec.language.document import Entry, Mapping, expanded, has_keys
from rulespec.language.parser import parse_expression
from rulespec.language.report import Problem
from rulespec.language.shorthands import count_of, is_none
from rulespec.language.syntax_errors import TIE_BREAK
from rulespec_interpreter.graph.expressions import (
    NO,
    WRAPPERS,
    Expr,
    Formula,
    Local,
    Op,
    as_set,
    choose,
    combine,
    const,
    test,
)
from rulespec_interpreter.graph.faults import FaultSite, Trouble
from rulespec_interpreter.graph.nodes import Ending
from rulespec_interpreter.graph.things import NUMBER, TRUTH, Type, thing, things


def check_endings(context: Context) -> list[tree.EndingRule]:
    entries = context.document.mapping("end").entries
    endings = []
    if {"when", "winner"} <= {entry.name for entry in entries if not has_keys(entry.value)}:
        hint = "Put a line such as `game_over:` above this, and indent what follows it."
        context.report.add(Problem("misplaced", entries[0].key.at, hint, what="An ending needs a name of its own."))
        return []
    for entry in entries:
        with context.report.catching():
            endings.append(_ending(context, entry))
    if not entries:
        example = "end:\n  won: {when: ..., winner: active}"
        context.report.add(Problem("missing-section", context.active.at, key="end", example=example))
    return endings


def _ending(context: Context, entry: Entry) -> tree.EndingRule:
    keys = expanded(entry, "when")
    players = things(context.players)
    ending = Ending(entry.name, entry.key.at, about(context, keys), has_payoff=bool(keys.get("payoff")))
    has_result = bool(keys.get("winner") or keys.get("draw"))
    if not keys.get("when") or not (has_result or ending.has_payoff):
        raise Problem("ending", entry.key.at, name=entry.name)
    when = _part(context, keys, "when", TRUTH)
    results = {key: _part(context, keys, key, players) for key in ("winner", "draw")}
    winners = as_set(results["winner"])
    drawn = results["draw"]
    everyone = context.names.standard["everyone"]
    payoffs: tuple[Expr, ...] = ()
    if payoff := number_for_each_player(context, keys, "payoff"):
        payoffs = tuple(payoff.of(const(seat, thing(context.players))) for seat in range(context.players.size))
        if not has_result:
            winners = Expr(Op.MOST, players, everyone, payoff.body, data=payoff.subject, at=payoff.body.at)
    tie = _tie(keys)
    if tie == "draw":
        are_several = test(Op.LESS, const(1), count_of(winners))
        drawn = choose(are_several, combine(Op.UNION, winners, drawn), drawn)
        winners = choose(are_several, const(0, players), winners)
    elif tie is None and context.players.size > 1 and (tied := _all_tie(winners, everyone)):
        winners, drawn = choose(tied, const(0, players), winners), choose(tied, everyone, drawn)
    has_no_result = test(Op.NOT, test(Op.ANY, combine(Op.UNION, winners, drawn)))
    for key, result in results.items():
        if (is_missing := _comes_to_none(result)) and (code := keys.scalar(key)):
            fault = Expr(Op.FAIL, players, data=FaultSite(Trouble.NONE_WINS, parse_expression(code).at))
            winners = choose(test(Op.AND, is_missing, has_no_result), fault, winners)
    story = keys.scalar("say")
    said = tree.Say(texts.text(context, story, Scope()), story.at) if story else None
    return tree.EndingRule(ending, when, winners, drawn, payoffs, results["winner"], said)


def _tie(keys: Mapping) -> str | None:
    tie = keys.scalar("tie")
    if tie and tie.words not in ("share", "draw"):
        what = "Players who tie can `share` the win, or `draw`."
        raise Problem("misplaced", tie.at, TIE_BREAK, what=what)
    return tie.words if tie else None


def number_for_each_player(context: Context, keys: Mapping, key: str) -> Formula | None:
    """Such as a `payoff` or `progress`. None where the key is absent or has a mistake."""
    with context.report.catching():
        if code := keys.scalar(key):
            player = Local("player", thing(context.players))
            return Formula(player, context.expressions.read(code, Scope.about(player), NUMBER))
    return None


def _part(context: Context, keys: Mapping, key: str, type: Type) -> Expr:
    """No, or nobody, where the key is absent or has a mistake."""
    with context.report.catching():
        code = keys.scalar(key)
        if code and key == "draw" and code.words in ("yes", "true"):
            return context.names.standard["everyone"]
        if code:
            return context.expressions.read(code, Scope(), type)
    return const(0, type)


def _comes_to_none(players: Expr) -> Expr | None:
    """Whether what should be one player has turned out to be none. None if it cannot, or only by saying so."""
    if players.op is Op.SINGLE:
        return _comes_to_none(players.args[0])
    if players.op is Op.IF:
        then, otherwise = map(_comes_to_none, players.args[1:])
        return choose(players.args[0], then or NO, otherwise or NO) if then or otherwise else None
    if players.type.is_set or players.op is Op.CONST:
        return None
    return is_none(players)


def _all_tie(winners: Expr, everyone: Expr) -> Expr | None:
    """Whether a ranking leaves nobody behind, which is a draw. None if the winners are not found by ranking."""
    if winners.op is Op.MOST:
        return test(Op.EQUAL, winners, everyone)
    if winners.op in WRAPPERS:
        return _all_tie(winners.args[0], everyone)
    if winners.op is Op.IF:
        then, otherwise = (_all_tie(side, everyone) for side in winners.args[1:])
        return choose(winners.args[0], then or NO, otherwise or NO) if then or otherwise else None
    return None
