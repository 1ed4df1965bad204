"""Checks the section `examples`. Each may have its own start, and says what must follow."""

from __future__ import annotations

from rulespec.language import tree
from rulespec.language.checker.blocks import BlockChecker
from rulespec.language.checker.context import Context
from rulespec.language.checker.scope import Phase, Scope, Situation
from rulespec.language.document import Entry, expanded
from rulespec.language.model import Example, Quoted
from rulespec.language.report import Problem, did_you_mean
from rulespec_interpreter.graph.expressions import Expr, const
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import NUMBER, TRUTH, Type, thing, things
from rulespec_interpreter.lowered import CHANCE


def check_example(context: Context, entry: Entry, blocks: BlockChecker, game: tree.Ruleset) -> Example:
    keys = expanded(entry, "given")
    start = 0
    if not any(key in keys for key in ("expect", "decides", "offers", "ending", "winner", "payoffs")):
        raise Problem("example-expects-nothing", entry.key.at)
    if "given" in keys:
        game.givens.append(blocks.code(keys.scalar("given"), Scope(situation=Situation(Phase.SETUP))))
        start = len(game.givens)

    def read(key: str, type: Type) -> list[tuple[Expr, Span]]:
        found = []
        for code in keys.scalars(key):
            with context.report.catching():
                is_chance = key == "decides" and code.words == "chance"
                found.append((const(CHANCE) if is_chance else context.expressions.read(code, Scope(), type), code.at))
        return found

    ending = keys.scalar("ending")
    offers = keys.entry("offers")
    endings = [one.name for one in context.document.mapping("end")]
    if ending and ending.words not in endings:
        raise Problem("unknown-name", ending.at, did_you_mean(ending.words, endings, True), name=ending.words)
    return Example(
        name=entry.key.words,
        at=entry.key.at,
        start=start,
        play=[Quoted(label.words, label.at) for label in keys.scalars("play")],
        expect=read("expect", TRUTH),
        decides=next(iter(read("decides", thing(context.players))), None),
        winner=next(iter(read("winner", things(context.players))), None),
        payoffs=read("payoffs", NUMBER),
        offers=([label.words for label in keys.scalars("offers")], offers.key.at) if offers else None,
        ending=Quoted(ending.words, ending.at) if ending else None,
    )
