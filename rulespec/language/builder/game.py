"""Builds the graph of a whole game."""

from __future__ import annotations

from rulespec.language import tree
from rulespec.language.builder.blocks import BlockBuilder
from rulespec.language.builder.calls import Calls, TooRepetitive
from rulespec.language.builder.decks import hide_decks, mark_burying_piles
from rulespec.language.builder.flow import Flow
from rulespec.language.builder.frame import Frame
from rulespec.language.builder.turns import Turns
from rulespec.language.call_graph import CallGraph
from rulespec_interpreter.analysis.calls import link_returns
from rulespec_interpreter.graph.nodes import Graph


def build_graph(game: tree.Ruleset) -> Graph:
    """Writes out each rule where it is called, but for those that call themselves or would be repeated too much."""
    mark_burying_piles(game)
    call_graph = CallGraph(game.procedures)
    shared = {call.procedure for call in call_graph.nesting_calls()}
    while True:
        try:
            return _build(game, Calls(Flow(), call_graph, shared))
        except TooRepetitive as repeated:
            shared |= repeated.procedures


def _build(game: tree.Ruleset, calls: Calls) -> Graph:
    turns = Turns(game, calls)
    blocks = BlockBuilder(turns)
    starts = [turns.lay_out()]
    blocks.build_called_rules()
    turns.finish()
    for given in game.givens:
        starts.append(turns.new_start())
        blocks.block(given, Frame(turns.first_turn), turns.first_turn)
    blocks.build_called_rules()
    endings = [rule.ending for rule in game.endings]
    graph = Graph(
        game.players,
        game.kinds,
        turns.stores,
        game.active,
        starts,
        turns.cycle,
        endings,
        game.invariants,
        game.progress,
        blocks.togethers,
        histories=game.histories,
        forgotten=game.forgotten,
    )
    link_returns(graph.nodes())
    hide_decks(game, graph)
    return graph
