"""The table as it stands when the first turn begins."""

from __future__ import annotations

import random
from contextlib import suppress
from typing import NamedTuple

from rulespec.errors import RulesError
from rulespec.interface.game import Game, once_per_game
from rulespec.language.compile import check_rules, machine_for
from rulespec.language.naming import spaced
from rulespec.language.report import Report
from rulespec.table.definitions import document_of
from rulespec.table.layouts import empty_board
from rulespec.table.looks import looks_of
from rulespec.table.scene import Board, Scene
from rulespec.table.scene_builder import SceneBuilder
from rulespec_interpreter.graph.nodes import Action, BeginTurn, Change, Graph, Node, Offer, Tell, Tone
from rulespec_interpreter.graph.walking import reachable

_MOST_STEPS = 500


class OpeningScene(NamedTuple):
    scene: Scene
    is_one_of_many: bool


@once_per_game
def opening(game: Game) -> OpeningScene:
    """As an onlooker sees it. Whatever setup leaves to chance or to the players is picked at random, always alike."""
    dice = random.Random(0)
    with suppress(RulesError):  # rules with a hole in their setup still have a board
        state = _pausing_before_turns(game).start()
        steps = 0
        while state.turn == 0 and state.actor is not None and steps < _MOST_STEPS and (choices := state.choices()):
            state = state.after(dice.choice(choices))
            steps += 1
        scene = SceneBuilder(state.game).scene(state.view(None))
        for board in scene.boards:
            _name_the_ends(game, board)
        return OpeningScene(scene, steps > 0)
    looks = looks_of(game)
    boards = [empty_board(kind, looks.of(kind.name).layout) for kind in game.rules.graph.kinds if kind.board]
    return OpeningScene(Scene(boards, [], []), False)


def _pausing_before_turns(game: Game) -> Game:
    """The game itself would run on, through all that the first turn does before anyone chooses."""
    if not _turns_start_with_changes(game.rules.graph):
        return game
    report = Report(game.source.texts)
    rules = check_rules(game.source, game.settings, report, [])
    assert rules
    at = rules.tree.at
    for node in rules.graph.nodes():
        if cut := next((n for n, effect in enumerate(node.effects, 1) if isinstance(effect, BeginTurn)), 0):
            node.effects = node.effects[:cut]
            node.exit = Offer("", at, None, [Action("", at, Tell(Tone.CHANCE, (), at), node)])
    kept = set(rules.graph.nodes())
    rules.graph.togethers = [one for one in rules.graph.togethers if one.start in kept]
    machine = machine_for(game.source, rules, report)
    return Game(game.source, game.settings, rules, machine) if machine else game


def _turns_start_with_changes(graph: Graph) -> bool:
    starts = (node for node in graph.nodes() if any(isinstance(one, BeginTurn) for one in node.effects))
    effects = (effect for node in reachable(starts, Node.within_a_step) for effect in node.effects)
    return any(isinstance(effect, Change) for effect in effects)


def _name_the_ends(game: Game, board: Board) -> None:
    """Of a track such as `Start..End`, whose names the rules use."""
    looks = document_of(game).mapping("look")
    for look in (one for one in looks if spaced(one.name.rpartition(".")[2]) == board.name):
        if track := looks.mapping(look.name).scalar("track"):
            for cell, end in zip((board.cells[0], board.cells[-1]), track.words.split(".."), strict=False):
                if end.isidentifier() and end not in game.options:
                    cell.name += f" ({spaced(end)})"
