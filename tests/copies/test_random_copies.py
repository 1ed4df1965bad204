"""Random rules that do all that can be done with copies mean the same with them merged, on each back end."""

import os
import random
import re
from contextlib import nullcontext

import pytest
from both_back_ends import assert_back_ends_agree, attempt
from merged_copies import play_merged_beside
from shared_rules import sharing_every_rule
from walking_beside import walk_beside

from rulespec.interface.game import load_texts
from rulespec.interface.narrowing import runs_of
from rulespec.interface.state import State
from rulespec.language.model import Settings
from rulespec_interpreter.graph.faults import Fault
from rulespec_interpreter.running.machine import ACTOR, OVER
from rulespec_interpreter.search.moves import BY_THE_ODDS, CHOSEN, FIRST_SEAT_ACTS, GAME_OVER, MoveGenerator

GAMES = int(os.environ.get("RULESPEC_FRESH_RULES", "40"))

WORLD = """
players: 2
kinds: {{spot: 1..{spots}}}
components:
  card: {{worth: [0, 1, 2, 3], copies: {{1: 4, 2: 1, 3: 3, otherwise: {many}}}}}
state:
  deck: {deck} of cards = c in cards where c.worth > 0
  player.hand: {{holds: bag of cards, seen_by: {seers}}}
  heap: {heap} of cards
  spot.shelf: bag of cards
  marked: card or none
  tagged: set of cards
  score: 0..4
invariants:
  whole: {invariant}
end: {{never: {{when: no, winner: nobody}}}}
rules:
  setup: |
    for p in players: draw 3 from deck to p.hand
  give(gift): move gift to heap
  trade: |
    if any(active.hand):
      active chooses paid in active.hand
      move paid to spot(2).shelf
  turn:
    actions:
      wait: if any(deck){colon} draw 1 from deck to active.hand
"""
INVARIANTS = ["yes", "count(heap) >= 0", "count(heap - before(heap)) + 1 > 0 and before(marked) is before(marked)"]
PLACES = ["deck", "heap", "active.hand", "active.hand", "active.next.hand", "spot(1).shelf", "spot(2).shelf"]
SETS = [*["PLACE"] * 4, "active.hand", "(PLACE + PLACE)", "(PLACE - ONE)", "(x in PLACE where x.worth < 3)"]
PICKS = [
    *["NAME in SET"] * 3,
    "NAME in cards",
    "NAMEs in 2 of SET",
    "NAMEs in 0..3 of SET",
    "NAMEs in 1..2 of SET where ONE not in NAMEs",
]
LINES = [
    *["move ONE to PLACE"] * 4,
    *["move SOME to PLACE"] * 3,
    "if any(deck): draw 1 from deck to PLACE",
    "if count(heap) > 1: draw 2 from heap to PLACE",
    "if any(heap): move random(heap) to PLACE",
    "if any(active.hand): active chooses NAME in active.hand",
    "if ONE in PLACE: score = (score + 1) mod 5",
    "score = sum(y.worth for y in SOME) mod 5",
    "swap spot(1).shelf with active.hand",
    "if marked is not none and marked.place is PLACE: score = 1",
    "marked = ONE",
    "move first(spot(2).shelf) to PLACE",
    "give(ONE)",
    "trade()",
    "move marked to PLACE",
    "tagged = SOME",
    "move tagged to PLACE",
    "move first(PLACE) to PLACE",
    "for NAME in SET: move NAME to PLACE",
    "for NAME in SET: score = (2 * score + NAME.worth + random(0..1)) mod 5",
    "if ONE is ONE: score = 0",
]


def filled(form, dice, ones, sets, name=""):
    options = {"SET": SETS, "SOME": [*sets, *sets, "PLACE"], "PLACE": PLACES, "ONE": ones or ["marked"]}
    for word, forms in options.items():
        while word in form:
            form = form.replace(word, dice.choice(forms), 1)
    return form.replace("NAME", name)


def action(number, dice):
    ones, sets, picks, lines = [], [], [], []
    for name in "fg"[: dice.choice([1, 1, 2])]:
        picks.append(filled(dice.choice(PICKS), dice, ones, sets, name))
        (sets if picks[-1][1] == "s" else ones).append(picks[-1].split()[0])
    for name in "cde"[: dice.randint(1, 3)]:
        if dice.random() < 0.15:
            lines.append(filled(f"active chooses {name} in active.hand + deck", dice, ones, sets))
            ones.append(name)
        lines.append(filled(dice.choice(LINES), dice, ones, sets, name * 2))
    listed, body = "".join(f"\n          - {one}" for one in picks), "".join(f"\n          {one}" for one in lines)
    return f"      act{number}:\n        pick:{listed}\n        do: |{body}\n"


def rules(seed):
    dice, is_packed = random.Random(seed), seed % 5 == 4
    world = WORLD.format(
        spots=9 if is_packed else dice.choice([2, 2, 9]),
        many=60 if is_packed else dice.choice([1, 1, 60]),
        deck="bag" if is_packed else dice.choice(["bag", "bag", "pile"]),
        heap="bag" if is_packed else dice.choice(["bag", "pile"]),
        seers=dice.choice(["everyone", "everyone", "player"]),
        invariant=dice.choice(INVARIANTS),
        colon=":",
    ).replace("wait: if", "wait: |\n        if")
    actions = "".join(action(number, dice) for number in range(dice.choice([1, 2])))
    if "deck: pile" in world:
        actions = re.sub(r"(move .*) to deck", r"\1 under deck", actions)
        actions += "      mix: shuffle deck\n      bury: {pick: c in active.hand, do: move c under deck}\n"
    return world + actions


def load(seed, merges_copies=True):
    print(rules(seed))
    with sharing_every_rule() if seed % 2 else nullcontext():
        return load_texts({"random.yaml": rules(seed)}, Settings(merges_copies=merges_copies))


def random_records(game, dice, steps):
    record = game.machine.start()
    for _ in range(steps):
        if isinstance(record, Fault) or isinstance(counted := attempt(game.machine.tickets, record), Fault):
            return
        ticket = dice.randrange(counted[0])
        yield record, ticket
        record = attempt(game.machine.after, record, ticket)


def narrowed(run):
    """The tickets that can be reached a pick, or a member, at a time."""
    if run.pick is None:
        return {choice.ticket for choice in run.choices()}
    onward = {value: run.picking(value) for value in run.values()}
    for value, one in onward.items() if not run.pick.sizes else ():
        assert {choice.picks[run.made] for choice in one.choices()} == {value}
    return set().union(*(narrowed(one) for one in [run.closed(), *onward.values()] if one))


@pytest.mark.parametrize("seed", range(GAMES))
def test_merging_keeps_the_meaning(seed):
    merged = load(seed)
    if merged.rules.graph.has_secrets:  # the walker is compared with one seat's view
        play_merged_beside(merged, load(seed, merges_copies=False), random.Random(seed), 20)
    else:
        walk_beside(merged, random.Random(seed), 20)
    for record, _ in random_records(merged, random.Random(seed), 10):
        state = State(merged, record)
        if record[ACTOR] >= 0 and len(state.choices()) < 40:
            assert set().union(*map(narrowed, runs_of(state))) == set(range(len(state.choices())))


@pytest.mark.parametrize("seed", range(GAMES // 8))
def test_native_code_plays_and_renumbers_as_python_does(seed):
    game = load(seed)
    machine = game.machine
    assert_back_ends_agree(game, games=2, max_turns=15)
    moves = MoveGenerator(machine, checking=True)
    key = moves.root
    for record, ticket in random_records(game, random.Random(seed), 60):
        assert record[ACTOR] != OVER
        if record[ACTOR] >= 0:
            assert key.tolist() == moves.layout.key(machine.canonical(record)).tolist()
        key, _ = moves.after(key, ticket, moves.new_report())

    # A random walk leaves the renumbering out, and the way that it went leads a search to the same state.
    dice, report = random.Random(seed), moves.new_report()
    walked = searched = moves.root
    for _ in range(30):
        walked, actor = moves.after(walked, BY_THE_ODDS + dice.getrandbits(32), report)
        chosen = int(report[CHOSEN])
        searched, other = moves.after(searched, chosen, report)
        assert actor == other
        if actor <= GAME_OVER:
            break
        (one, following), (another, _) = (moves.after(key, 0, report) for key in (walked, searched))
        assert following < FIRST_SEAT_ACTS or one.tolist() == another.tolist()
