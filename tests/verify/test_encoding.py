"""The terms and gates of a proof must be able to do whatever the Python interpreter does."""

import os
import random
import sys

import pytest
from hypothesis import given, settings
from language.tiny_games import TINY_GAMES
from random_rules import rules_texts
from test_random_rules import load

import rulespec
from rulespec.interface.game import load_texts
from rulespec.language.model import Settings
from rulespec_interpreter.induction import execution
from rulespec_interpreter.induction.counting import CountingTerms
from rulespec_interpreter.induction.formulas import columns, unbroken
from rulespec_interpreter.induction.operations import ENCODINGS, ON_SETS
from rulespec_interpreter.induction.recheck import recheck
from rulespec_interpreter.induction.sampling import TransitionSampler, spread
from rulespec_interpreter.induction.solver import Solver
from rulespec_interpreter.induction.stations import Stations
from rulespec_interpreter.induction.steps import LoopTooLong, SymbolicStep
from rulespec_interpreter.induction.vocabulary import VocabularyBuilder
from rulespec_interpreter.lowered import MEANINGS
from rulespec_interpreter.lowering.code import folder

FRESH = int(os.environ.get("RULESPEC_FRESH_RULES", "0"))
CONFLICTS = 10**6
RANGES = [(0, 1), (-1, 5), (0, 12), (-9, 9), (3, 70), (-300, -2), (0, 255), (0, 2**20 - 1), (0, 2**70 - 1)]


@pytest.fixture(autouse=True, scope="module")
def deep_recursion():
    usual = sys.getrecursionlimit()
    sys.setrecursionlimit(10_000)
    yield
    sys.setrecursionlimit(usual)


def test_every_operation_has_an_encoding():
    assert ENCODINGS.keys() == MEANINGS.keys()


def is_defined(op, terms, values):
    if op in ("shl", "shr"):
        return min(term.lo for term in terms) >= 0 and terms[1].hi <= 80
    if op in ("div", "mod", "mul"):
        return (values[1] != 0 or op == "mul") and max(max(term.hi, -term.lo) for term in terms) < 2**21
    if op in ON_SETS - {"and", "or", "xor", "without"} and terms[0].lo < 0:
        return False
    return op != "nth" or 0 <= values[1] < values[0].bit_count()


@pytest.mark.parametrize("seed", range(40 + FRESH))
def test_operations_on_one_anothers_results_mean_what_the_table_says(seed):
    dice, terms = random.Random(seed), CountingTerms()
    solver = Solver(terms)
    known = {}
    for lo, hi in dice.sample(RANGES, 5):
        known[terms.unknown(lo, hi)] = dice.choice([lo, hi, dice.randint(lo, hi), dice.randint(lo, hi)])
    for term, value in known.items():
        solver.require(terms.eq(term, terms.const(value)))
    known |= {terms.const(number): number for number in (0, 1, dice.randint(-5, 40), dice.getrandbits(20))}
    loose = set()  # the counts and members of wide sets, and all that follows from them
    for _ in range(70):
        op = dice.choice(list(MEANINGS))
        pool = list(known)
        args = [dice.choice(dice.choice([pool, pool[-4:]])) for at in range(3) if f"{{{at}}}" in MEANINGS[op]]
        values = [known[arg] for arg in args]
        if is_defined(op, args, values):
            term, expected = ENCODINGS[op](terms, *args), int(folder(op)(*values))
            assert known.setdefault(term, expected) == expected and term.lo <= expected <= term.hi, op
            assert term.lo < 0 or not expected & ~term.mask, op
            assert not term.is_single or expected.bit_count() <= 1, op
            if not loose.isdisjoint(args) or (op in ("count", "nth") and args[0].mask.bit_count() > 12):
                loose.add(term)
            solver.bits(term)
    truths = {term: terms.eq(term, terms.const(value)) for term, value in known.items()}
    assert solver.is_possible(list(truths.values()), CONFLICTS)
    assert {term: solver.value(term) for term in known} == known
    exact = [truth for term, truth in truths.items() if term not in loose]
    assert solver.is_possible([terms.negate(terms.all(*exact))], CONFLICTS) is False


def theorems_of(machine, stations):
    layouts = VocabularyBuilder(machine.lowering, stations).layouts
    return [one for layout in layouts for one in (*layout.placement(), *layout.totals(), *layout.chains())]


def assert_real_steps_are_admitted(machine, steps, each):
    """Each step is encoded under no lemma, so its loops go as far as they ever do."""
    stations = Stations(machine.program)
    sampler = TransitionSampler(machine, stations)
    stations.theorems = stations.closing_theorems = theorems_of(machine, stations)
    while True:
        real = sampler.transitions(steps)
        try:
            encoded = {source: SymbolicStep(stations, source, []) for source, _ in real}
            break
        except LoopTooLong as loop:
            stations.cut(loop.block)
    for (source, _), some in real.items():
        assert (
            unbroken(stations.theorems, columns([one.after for one in some], stations.slot, None)) == stations.theorems
        )
        assert all(map(encoded[source].admits, spread(some, each)))
    return real, encoded


@pytest.mark.parametrize("name", ["we_must_succeed", "kalah", "cheat", "goofspiel"])
def test_real_steps_of_bundled_games_are_admitted_and_altered_ones_are_not(name):
    real, encoded = assert_real_steps_are_admitted(rulespec.load(name).machine, 400, 5)
    step = max(real.values(), key=len)[0]
    actor = step.after[1]
    assert not encoded[step.source].admits(step._replace(after=(step.after[0], int(actor != 1), *step.after[2:])))


@pytest.mark.parametrize("rounds", [1, 3])
@pytest.mark.parametrize("name", ["subsets", "burying", "loops", "copies"])
def test_real_steps_of_tiny_games_are_admitted(name, rounds, monkeypatch):
    monkeypatch.setattr(execution, "_MOST_OPEN_ROUNDS", rounds)
    assert_real_steps_are_admitted(load_texts({"tiny.yaml": TINY_GAMES[name]}, Settings()).machine, 100, 3)


@settings(max_examples=FRESH or 3, derandomize=not FRESH)
@given(rules_texts)
def test_real_steps_of_random_rules_are_admitted(text):
    assert_real_steps_are_admitted(load(text).machine, 60, 3)


EVERY_WAY_TO_MOVE = """
players: 1
components: {card: {rank: 1..3}}
board: {cell: {track: %d}}
state: {bag: bag of cards = cards, cell.spot: slot of cards, %s}
rules:
  turn:
    actions:
      one: {pick: [card in cards, cell in cells], do: move card to cell.spot}
      some: {pick: some in 1..3 of cards, do: move some to bag}
      trade: {pick: [a in cells, b in cells], do: swap a.spot with b.spot}
      %s
end: {never: {when: count(bag) > 3, winner: active}}
"""
WITH_PILES = """on: {pick: some in 1..2 of cards, do: move some to left}
      below: {pick: card in cards, do: move card under right}
      mix: shuffle right
      across: swap left with right
      loosen: swap left with bag"""


@pytest.mark.parametrize(
    "parts",
    [(2, "", ""), (9, "", ""), (2, "left: pile of cards, right: pile of cards", WITH_PILES)],
    ids=["few", "many", "piles"],
)
def test_the_theorems_about_components_follow_from_the_lowered_code(parts):
    machine = load_texts({"moves.yaml": EVERY_WAY_TO_MOVE % parts}, Settings()).machine
    stations = Stations(machine.program)
    theorems = theorems_of(machine, stations)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(execution, "MoveAll", type("NoSummary", (), {}))
        assert recheck(stations, dict.fromkeys(machine.program.resumes, theorems), {})
        assert not recheck(stations, dict.fromkeys(machine.program.resumes, (*theorems, "card places[0]")), {})
