"""Each kernel of the project runs as machine code and as Python, on real games, and must do the same."""

import re
from importlib import import_module
from pathlib import Path

import numpy as np
from kernels_in_python import Comparison

import rulespec
from rulespec.bots.learning import Training
from rulespec.bots.learning.learner import learn, learn_to_beat
from rulespec.bots.pickables import LOTS, Lots
from rulespec.bots.runner import GameRunner
from rulespec.playtest.statistics.tally import Tally
from rulespec_interpreter.backends.native.kernels import Kernel
from rulespec_interpreter.running.engine import usual_step_limit
from rulespec_interpreter.search.attempts import Attempt
from rulespec_interpreter.search.beam import A_TURN, Beam
from rulespec_interpreter.search.climbing import Climber
from rulespec_interpreter.search.distances import MeasuredMoves
from rulespec_interpreter.search.exits import first_trap
from rulespec_interpreter.search.moves import MoveGenerator
from rulespec_interpreter.search.shrinking import shrunk, shrunk_into_trap
from rulespec_interpreter.search.space import Space
from rulespec_interpreter.search.walks import Sampler

ROOT = Path(__file__).parents[1]

OVERFLOWING = """
    rulespec: 1
    players: 2
    state: {height: 0..14, player.falls: 0..9999}
    rules:
      turn:
        actions:
          climb: height += random(1..2)
          fall:
            when: active.falls < 3
            do: |
              active.falls += 1
              height = 0
    end:
      tired: {when: all(p.falls is 3 for p in players), draw: everyone}
"""
FORGETFUL = """
    players: 2
    memory: 1 turn
    state: {player.coin: {holds: 0..1, seen_by: nobody}}
    rules:
      setup: player(1).coin = random(0..1)
      turn: {pick: p in players, do: show p.coin to everyone}
    end:
      over: {when: turn_number is 3, draw: everyone}
"""
TOTALS = """
    rulespec: 1
    players: 2
    components: {card: {worth: 1..16}}
    state:
      deck: {holds: bag of cards, starts: cards, seen_by: nobody}
      player.hand: {holds: bag of cards, seen_by: player}
      table: bag of cards
      total: 0..9999
    rules:
      turn: |
        draw 5 from deck to player(2).hand
        total = sum(c.worth * c.worth for c in player(2).hand)
        player(1) chooses before in 1..2
        move player(2).hand to table
        player(1) chooses afterwards in 1..2
    end:
      over: {when: yes, draw: everyone}
"""


def kernels_of_the_project():
    paths = (path for folder in ("interpreter", "rulespec") for path in (ROOT / folder).rglob("*.py"))
    holders = (path for path in paths if re.search(r"^@\w*kernel$", path.read_text("utf-8"), re.MULTILINE))
    names = (".".join(path.relative_to(ROOT).with_suffix("").parts) for path in holders)
    modules = [import_module(name.removeprefix("interpreter.")) for name in names]
    return {one for module in modules for one in vars(module).values() if isinstance(one, Kernel)}


def search_states(game):
    moves = MoveGenerator(game.machine, checking=True)
    space = Space(moves, moves.root, moves.opening)
    space.explore(600)
    first_trap(space)
    space.ways_to_faults()
    sampler = Sampler(moves, 1)
    fault = next(sampler.sample(600))
    shrunk(moves, sampler.way(), [fault], 600)
    list(sampler.walk_on_from([0, 0], 600))


def steer(game, monkeypatch):
    moves = MeasuredMoves(game.machine, np.zeros(0))
    attempt = Attempt(moves, 1)
    beam, climber = Beam(attempt), Climber(attempt)
    target = next(n for n, site in enumerate(moves.targets) if site and site.subject == "height")
    for stride in (1, A_TURN):
        attempt.aim(target, [0])
        beam.begin(width=2, walks=2, stride=stride, noise=1)
        beam.go_on()
    attempt.aim(target + 1, [0, 0])
    climber.begin(patience=300)
    climber.go_on()
    monkeypatch.setattr("rulespec_interpreter.search.shrinking._STEPS_IN_A_TRAP", 1)
    monkeypatch.setattr("rulespec_interpreter.search.shrinking._TRIES_A_STEP", 5)
    shrunk_into_trap(moves, [0, 0, 1, 0], 600)


def play(game, specs, forbidden=-1, window=None, lots=None):
    runner = GameRunner(game, specs, 1, 100, watched=True, forbidden=forbidden)
    for world in runner._worlds if window else ():
        world.window = window
    if lots:
        runner.watch_picks(lots)
    runner.begin(0, range(game.players))
    assert runner.run() == 0


def test_every_kernel_does_what_it_does_in_python(rules_file, monkeypatch):
    kernels = kernels_of_the_project()
    monkeypatch.setattr("rulespec.bots.runner._GREEDY_CHOICES", 20)  # which also sets the effort spent on beliefs
    comparison = Comparison(monkeypatch, kernels)
    pig = rulespec.load("pig", options={"goal": 10})

    search_states(rulespec.load(rules_file(OVERFLOWING)))
    steer(rulespec.load(rules_file(OVERFLOWING)), monkeypatch)
    Tally(2).add(pig.engine.random_games.play(1, range(20), 100, usual_step_limit()))
    Tally(2).add(rulespec.load("kuhn_poker").engine.random_games.play(1, range(20), 100, usual_step_limit()))
    play(pig, ["perfect", "mcts:20"], forbidden=0)
    monkeypatch.setattr("rulespec.solve.equilibrium._NEARLY_EXACT", 0.1)
    play(rulespec.load("kuhn_poker"), ["perfect", "random"], forbidden=0)
    play(rulespec.load("tic_tac_toe"), ["mcts:60", "greedy"], lots=Lots((LOTS // 3,) * 9, (LOTS // 9,) * 9))
    play(rulespec.load(rules_file(TOTALS)), ["mcts:4", "random"])
    play(rulespec.load(rules_file(FORGETFUL)), ["mcts:4", "random"])
    play(rulespec.load("kuhn_poker"), ["mcts:4", "random"])
    play(rulespec.load("goofspiel", options={"cards": 4}), ["greedy", "mcts:20"], window=8)
    play(rulespec.load(ROOT / "tests/lab/symmetric/draw_then_bid.yaml"), ["mcts:20", "mcts:20"])
    monkeypatch.setattr("rulespec.bots.learning.training._STRETCH_WORK", 10_000)
    monkeypatch.setattr("rulespec.bots.learning.training._FITTING_WORK", 10_000)
    monkeypatch.setattr("rulespec.bots.learning.training._MOST_CHOICES", 6)
    monkeypatch.setattr("rulespec.bots.learning.training._BATCH", 8)
    monkeypatch.setattr("rulespec.bots.learning.learner._CHALLENGER_SHARE", 0.5)
    monkeypatch.setenv("RULESPEC_TRAINING", "0.000006")
    learn(tic_tac_toe := rulespec.load("tic_tac_toe"), Training(), jobs=1)
    play(tic_tac_toe, ["learned:8", "learned"])
    learn_to_beat(kuhn_poker := rulespec.load("kuhn_poker"), Training(), 1, lambda part: None)
    play(kuhn_poker, ["learned", "random"])
    learn(rulespec.load("werewolf"), Training(), jobs=1)

    missed = sorted(kernel.function.__name__ for kernel in kernels - comparison.compared)
    assert not missed, "Add a run above that reaches these kernels."
