"""A rule that is reached through a call means what it would if it were written out."""

import pytest
from shared_rules import sharing_every_rule
from tiny_games import TINY_GAMES

import rulespec
from rulespec.interface.game import load_texts
from rulespec.language.files import bundled_games
from rulespec.language.model import Settings
from rulespec_interpreter.analysis.calls import calls_among
from rulespec_interpreter.graph import limits
from rulespec_interpreter.lowered import flatten
from rulespec_interpreter.running.machine import ACTOR, OVER, TURNS


def load(text):
    return load_texts({"game.yaml": text}, Settings())


def with_triggers(cards, triggers):
    """Each card's effect calls one rule, which tests every trigger."""
    effects = "".join(
        f"      c{n}:\n        gain(active, {n % 5 + 1})\n        active.coins += 1\n" for n in range(cards)
    )
    tests = "".join(
        f"    if c{n * 5} in p.table and n > {n % 4}:\n      p chooses bonus in 1..2\n      p.score += bonus\n"
        for n in range(triggers)
    )
    return f"""\
players: 2
components: {{card: [{", ".join(f"c{n}" for n in range(cards))}]}}
state: {{player.table: bag of cards, player.score: 0..9999, player.coins: 0..999}}
rules:
  turn:
    pick: card in cards
    do: |
      move card to active.table
      effect(card)
  effect(card): |
    depending on card:
{effects}  gain(p, n): |
    p.score += n
{tests}end: {{over: {{when: active.score >= 60, winner: active}}}}
"""


def test_many_cards_share_one_rule_with_many_triggers():
    game = load(with_triggers(300, 60))
    assert sum(1 for block in game.machine.program.blocks for _ in flatten(block)) < 25_000
    state = game.start().after("c295")
    assert [str(choice) for choice in state.after("c3").choices()][:2] == ["c0", "c1"]
    state = state.after("c3").after("c299").after("2")
    assert state.view(0)["player.score"] == (1 + 5 + 2, 4)
    assert state.view(0)["player.coins"] == (2, 1)


@pytest.mark.parametrize("name", bundled_games())
def test_a_game_of_ordinary_size_is_written_out(name):
    assert calls_among(rulespec.load(name).rules.graph.nodes()) == []


def count_states(game, steps):
    """After each number of steps, those that were not met before."""
    machine = game.machine
    newest, seen, counts = [machine.start()], set(), []
    for _ in range(steps):
        going_on = (record for record in newest if record[ACTOR] != OVER)
        following = (machine.after(one, ticket) for one in going_on for ticket in range(machine.tickets(one)[0]))
        newest = list({record[:TURNS]: record for record in following if record[:TURNS] not in seen}.values())
        seen.update(record[:TURNS] for record in newest)
        counts.append(len(newest))
    return counts


# Each way to `ask` leaves the same position, whatever the locals on the way were.
CONVERGING = """\
players: 1
state: {total: 0..9}
rules:
  turn: |
    active chooses way in 1..4
    if way is 1:
      ask(1)
    else if way is 2:
      roundabout()
    else:
      ask(min(way, 1))
    total = (total + 1) mod 3
  roundabout: |
    let spare = total + 1
    if spare > 0: ask(1)
  ask(n): |
    active chooses k in 1..2
    total = (total + n * k) mod 3
end: {never: {when: no, winner: nobody}}
"""


@pytest.mark.parametrize("text", [CONVERGING, TINY_GAMES["calls"], TINY_GAMES["nested_calls"]], ids=range(3))
def test_equal_positions_are_equal_states(text):
    with sharing_every_rule():
        shared = load(text)
    assert calls_among(shared.rules.graph.nodes())
    assert count_states(shared, 5) == count_states(load(text), 5)


def test_views_differ_where_only_the_callers_do():
    start = load(TINY_GAMES["nested_calls"]).start().after("spell")
    states = [start.after(first).after(second) for first in "123" for second in "123"]
    assert len({state.view(0) for state in states}) == 9


def test_a_rule_can_repeat_as_its_last_step_without_limit():
    text = CONVERGING.replace("    total = (total + n * k) mod 3\n", "    if k is 1: ask(n)\n")
    with sharing_every_rule():
        state = first = load(text).start().after("1")
    for _ in range(100):
        state = state.after("1")
    assert state == first


def test_calls_that_multiply_without_end_are_a_fault(monkeypatch):
    monkeypatch.setattr(limits, "LOOP_ROUNDS", 1000)
    doubling = "".join(f"  r{n}: |\n    r{n - 1}()\n    r{n - 1}()\n" for n in range(1, 41))
    game = load(
        f"players: 1\nrules:\n  turn: r40()\n  r0: stop\n{doubling}end: {{over: {{when: yes, winner: active}}}}"
    )
    with pytest.raises(rulespec.RulesError, match="1,000 times"):
        game.start()


@pytest.mark.parametrize(
    ("definition", "message"),
    [
        ("f(n - 1) + 1", "Give it a case that needs no call"),
        ("0 if n is 0 else f(n - 1) * 2 + banana", "Nothing here is called `banana`"),
        ("0 if n is 0 else f(active)", "This is a player, but a number is needed"),
        ("yes if n is 0 else f(n - 1) + 1", "is needed here"),
    ],
)
def test_a_mistake_in_a_definition_that_uses_itself(definition, message):
    with pytest.raises(rulespec.RulesError, match=message) as raised:
        load(CONVERGING.replace("when: no", "when: f(total) > 1") + f"define:\n  f(n): {definition}")
    assert len(raised.value.diagnostics) == 1
