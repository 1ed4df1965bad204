"""Builds the graph of a whole game."""

from __future__ import annotations

from interpreter.graph import Graph
from rulespec.language import tree
from rulespec.language.builder.blocks import Blocks
from rulespec.language.builder.calls import Calls
from rulespec.language.builder.decks import hide_decks
from rulespec.language.builder.flow import Flow
from rulespec.language.builder.frame import Frame
from rulespec.language.builder.turns import Turns


def build_graph(game: tree.Game) -> Graph:
    turns = Turns(game, Calls(Flow()))
    blocks = Blocks(turns)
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
    )
    hide_decks(game, graph)
    return graph
