"""On generated rules: a choice that changes hidden state, and no public effect, changes nothing for an onlooker.

What counts as a public effect is read from the declarations and the raw steps, and not from the secrecy passes.
"""

import random
from collections import Counter

import pytest
from hidden.secret_rules import SecretRulesWriter

from rulespec.interface import narration
from rulespec.interface.game import load_texts
from rulespec.interface.narration import step, story
from rulespec.language.model import Settings
from rulespec.verify.alternative_plays import random_play
from rulespec_interpreter.graph.nodes import Tone
from rulespec_interpreter.running.machine import PAYOFFS, Machine
from rulespec_interpreter.secrecy.hidden_flows import Concealment, HiddenFlows

SEEDS = range(60)
FORKS = 12


def public_effects(one, seat):
    """Who is asked, what the seat sees of the state, which lines are said, and how many cards go where."""
    noticed = []
    for told in one.told:
        tone, is_for_seat = told.tell.tone, told.to >> seat & 1
        if tone is Tone.SAY and is_for_seat:
            noticed.append(told.tell.at)
        elif tone is Tone.MOVE and told.values[0]:
            holder, owner = told.tell.subject.type.of.places[told.subject]
            if not holder.seen_by or (holder.owner and owner == seat):
                noticed.append((told.subject, told.values[0]))
            elif not holder.count_seen_by:
                noticed.append((told.subject, told.values[0].bit_count()))
    view = one.state.view(seat)
    return tuple(noticed), view.stores, view.actor, one.state.turn


def whole_state(state):
    """None while a player of a `together` has a position of their own."""
    machine, node = state.game.machine, state.game.machine.node(state.record)
    size = sum(register.size for register in machine.lowering.storage.registers)
    return None if node and node.part else state.record[PAYOFFS + len(machine.program.payoffs) :][:size]


def perceived(game, steps, seat):
    states = [one.state for one in steps]
    choices = [sorted(map(str, state.choices())) for state in states if state.actor == seat]
    return {"story": story(game, steps, seat), "views": [state.view(seat) for state in states], "choices": choices}


def replayed(moves, first):
    """The steps of a play that begins with another choice, if all the later choices can still be made."""
    steps = [step(moves[0].before, first)]
    for move in moves[1:]:
        state = steps[-1].state
        same = state and state.actor == move.before.actor and [c for c in state.choices() if str(c) == str(move.choice)]
        if not same:
            return None
        steps.append(step(state, same[0]))
    return steps if steps[-1].state and steps[-1].state.actor == moves[-1].after.actor else None


def unseen_steps(game, first, seat):
    """After a choice in a `together`, the steps up to the seat's own decision, made with any choices."""
    steps = [first]
    while (state := steps[-1].state) and (node := game.machine.node(state.record)) and node.part:
        if node.part.seat >= seat or state.actor == seat:
            return steps if node.part.seat == seat else None
        steps.append(step(state, state.choices()[-1]))
    return None


def differences(one, two):
    return [(one[way], two[way]) for way in one if one[way] != two[way]]


def trials(seed):
    """Yields the name of a law each time that it is put to the test, and what was let out, if anything."""
    dice = random.Random(seed)
    game = load_texts({"game.yaml": SecretRulesWriter(dice).text()}, Settings())
    for _ in range(FORKS):
        moves = random_play(game, dice, 60)
        moves = moves[dice.randrange(len(moves)) :]
        state, node = moves[0].before, game.machine.node(moves[0].before.record)
        seat = dice.choice([seat for seat in range(game.players) if seat != state.actor])
        other = dice.choice([choice for choice in state.choices() if choice != moves[0].choice] or [moves[0].choice])
        steps, twin = [move.step for move in moves], replayed(moves, other)
        if node.part and node.part.seat < seat and state.view(seat).actor != seat:
            plays = [unseen_steps(game, first, seat) for first in (steps[0], step(state, other))]
            if all(plays):
                ends = [perceived(game, one[-1:], seat) | {"story": story(game, one, seat)} for one in plays]
                changed = {one.state.view(seat).stores for play in plays for one in play} - {state.view(seat).stores}
                yield "together", differences(*ends) or changed
        pairs = list(zip(steps, twin or [], strict=False))
        if pairs and all(public_effects(one, seat) == public_effects(two, seat) for one, two in pairs):
            is_declared = "secretly" in game.quote(node.exit.at)
            if is_declared or any(whole_state(one.state) != whole_state(two.state) for one, two in pairs):
                yield "flow", differences(perceived(game, steps, seat), perceived(game, twin, seat))


def test_an_onlooker_learns_only_what_public_effects_show():
    tested = Counter()
    for seed in SEEDS:
        for law, found in trials(seed):
            assert not found, f"{law}, seed {seed}:\n{SecretRulesWriter(random.Random(seed)).text()}"
            tested[law] += 1
    assert tested["flow"] > len(SEEDS)
    assert tested["together"] > len(SEEDS) / 5


@pytest.mark.parametrize(
    ("owner", "name", "fault"),
    [
        (HiddenFlows, "flows", lambda *_: False),
        (HiddenFlows, "verdict", lambda *_, **__: Concealment([], None)),
        (HiddenFlows, "merging", lambda *_: []),
        (Machine, "position_for", lambda _, seat, record: record),
        (narration, "_is_withheld", lambda *_: False),
    ],
)
def test_a_planted_leak_is_found(owner, name, fault, monkeypatch):
    monkeypatch.setattr(owner, name, fault)
    assert any(found for seed in range(400) for _, found in trials(seed))
