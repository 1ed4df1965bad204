"""A bot knows all that its seat has seen and heard, and nothing else."""

import random
from functools import cache
from pathlib import Path

import pytest

import rulespec
from rulespec import bots
from rulespec.interface import narration
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.replay import choices_of, tickets_of
from rulespec.verify.alternative_plays import alternative_play, random_play

TRAPS = [
    Path(__file__).parents[1] / f"hidden/rules/{name}.yaml"
    for name in ("face_down_on_the_board", "hidden_counts", "secret_branches", "secret_rolls")
]
SIMULTANEOUS = [Path(__file__).parent / f"symmetric/{name}.yaml" for name in ("face_down", "only_the_winner", "blotto")]
SECRETIVE = ["cascades", "goofspiel", "hearts", "kuhn_poker", "werewolf", "cheat", *map(str, TRAPS + SIMULTANEOUS)]
load = cache(rulespec.load)
each_game = pytest.mark.parametrize("name", SECRETIVE, ids=lambda name: Path(name).stem)


def decides(state, seat):
    return state.actor == seat and len(state.choices()) > 1


@each_game
def test_changing_what_a_seat_cannot_know_changes_nothing_in_its_bot(name):
    game, dice, compared = load(name), random.Random(1), 0
    for _ in range(150):
        moves, seat = random_play(game, dice, 70), dice.randrange(game.players)

        def appearance(move, seat=seat):
            return move.after.view(seat), tuple(narration.story(game, [move.step], seat))

        fork = dice.randrange(len(moves))
        other = moves[:fork] + list(alternative_play(moves, fork, seat, appearance, dice))
        moments = [n for n in range(fork, len(other)) if decides(other[n].after, seat)]
        moments = [n for n in moments if other[n].after != moves[n].after]
        if not moments:
            continue
        thoughts = []
        for history in (moves, other):
            bot, choices = bots.create("mcts:60", game, seat, 7), [move.choice for move in history[: moments[-1] + 1]]
            thoughts.append((bot.choose(choices, history[moments[-1]].after).ticket, bot.samples(choices)))
        assert thoughts[0] == thoughts[1]
        compared += 1
        if compared == 4:
            break
    assert compared


@each_game
def test_every_sample_looks_like_the_true_position(name):
    game, dice, asked, answered = load(name), random.Random(2), 0, 0
    for seat in range(2):
        moves, bot = random_play(game, dice, 110), bots.create("mcts:200", game, seat, 3)
        for number, move in enumerate(moves):
            if decides(move.before, seat):
                samples = bot.samples([earlier.choice for earlier in moves[:number]])
                assert {sample.view(seat) for sample in samples} <= {move.before.view(seat)}
                asked, answered = asked + 1, answered + bool(samples)
    assert answered >= 0.95 * asked > 0


SHOWING = """
    rulespec: 1
    players: 2
    components: {card: {pips: 1..9}}
    state:
      deck: {holds: bag of cards, starts: cards, seen_by: nobody}
      player.hand: {holds: bag of cards, seen_by: player}
      code: {holds: 1..4, seen_by: nobody}
      score: 0..1
      done: yes or no
    rules:
      setup: |
        code = random(1..4)
        draw 3 from deck to player(2).hand
        TELLING
      turn:
        pick: guess in 1..4
        do: |
          score = 1 if guess is code else 0
          done = yes
    end:
      over: {when: done, winner: player(1) if score is 1 else player(2)}
"""


def at_the_guess(rules_file, telling):
    game = rulespec.load(rules_file(SHOWING.replace("TELLING", telling)))
    state, history = game.start(), []
    for label in ("3", "1", "2", "9"):
        history.append(state.choice(label))
        state = state.after(history[-1])
    bot = bots.create("mcts:2000", game, 0, 1)
    hands = [{int(card) for card in sample.view(1)["player.hand"][1]} for sample in bot.samples(history)]
    return str(bot.choose(history, state)), bot.samples(history), hands


def test_a_bot_uses_what_it_was_shown(rules_file):
    choice, samples, _ = at_the_guess(rules_file, "show code to player(1)")
    assert choice == "3"
    assert all(sample.after("3").result == (1, 0) for sample in samples)


def test_a_bot_does_not_use_what_another_was_shown(rules_file):
    _, samples, hands = at_the_guess(rules_file, "show code to player(2)")
    assert 0.1 < sum(sample.after("3").result[0] for sample in samples) / len(samples) < 0.4
    assert set().union(*hands) == set(range(1, 10))


def test_a_bot_works_out_what_follows_from_what_it_heard(rules_file):
    _, _, hands = at_the_guess(rules_file, 'if sum(c.pips for c in player(2).hand) is 12: say "A dozen!"')
    assert {sum(hand) for hand in hands} == {12}
    assert len(set(map(frozenset, hands))) >= 4


@pytest.mark.parametrize("name", ["cascades", *map(str, SIMULTANEOUS)], ids=lambda name: Path(name).stem)
def test_a_choice_is_the_same_however_the_history_arrives(name):
    game = load(name)
    moves, steady = random_play(game, random.Random(5), 120), bots.create("mcts:100", game, 1, 9)
    moments = [n for n, move in enumerate(moves) if decides(move.before, 1)]

    def choice(bot, moment):
        return bot.choose([move.choice for move in moves[:moment]], moves[moment].before)

    in_order = [choice(steady, moment) for moment in moments]
    assert [choice(steady, moment) for moment in moments[::-1]] == in_order[::-1]
    assert choice(bots.create("mcts:100", game, 1, 9), moments[-1]) == in_order[-1]


def test_thinking_never_disturbs_the_dice():
    game, rolls = load("pig"), []
    for bot in ("random", "greedy", "mcts:50"):
        choices, _ = choices_of(game, tickets_of(game, Plan((bot, bot), 4, 1000), 0))
        rolls.append([str(choice) for choice in choices if choice.probability][:30])
    assert rolls[0] == rolls[1] == rolls[2]
    assert len(rolls[0]) == 30


def test_worlds_are_found_for_a_deck_of_copies_whose_totals_are_public(rules_file):
    game = rulespec.load(
        rules_file("""
        rulespec: 1
        players: 2
        components: {card: {worth: 0..3, copies: 20}}
        state:
          supply: {holds: bag of cards, starts: cards, seen_by: nobody}
          player.hand: {holds: bag of cards, seen_by: player}
          spent: bag of cards
          coins: 0..12
        rules:
          turn: |
            draw 4 from supply to active.hand
            coins = sum(c.worth for c in active.hand)
            active.next chooses guess in 1..2
            move active.hand to spent
        end:
          over: {when: supply is empty, draw: everyone}
        """)
    )
    moves, bot = random_play(game, random.Random(1), 100), bots.create("mcts:100", game, 1, 1)
    for number in (number for number, move in enumerate(moves) if decides(move.before, 1)):
        samples = bot.samples([move.choice for move in moves[:number]])
        assert {sample.view(1) for sample in samples} == {moves[number].before.view(1)}


def test_worlds_have_the_right_odds_behind_three_doors(rules_file):
    game = rulespec.load(
        rules_file("""
        rulespec: 1
        players: 1
        state:
          car: {holds: 1..3, seen_by: nobody}
          opened: 0..3
          kept: 0..3
        rules:
          setup: |
            car = random(1..3)
            opened = random(n in 2..3 where n is not car)
          turn:
            pick: door in 1..3 where door is not opened
            do: kept = door
        end:
          over: {when: kept > 0, winner: active if kept is car else nobody}
        """)
    )
    state, history = game.start(), []
    while state.actor == rulespec.CHANCE:
        history.append(state.choices()[0])
        state = state.after(history[-1])
    samples = [sample for seed in range(8) for sample in bots.create("mcts:5000", game, 0, seed).samples(history)]
    assert sum(sample.after("1").result[0] for sample in samples) / len(samples) == pytest.approx(1 / 3, abs=0.05)


HINTING = """
    players: 2
    state:
      code: {holds: 1..4, seen_by: player(2)}
      score: 0..1
    rules:
      setup: code = random(1..4)
      turn: |
        hint()
        player(1) chooses guess in 1..4
        score = 1 if guess is code else 0
      hint: HINT
    end:
      over: {when: yes, winner: player(1) if score is 1 else player(2)}
"""


@pytest.mark.parametrize(
    ("hint", "labels"),
    [
        pytest.param('"together for p in {player(2)}:\\n  p chooses n in 0..code"', ["4"], id="revealed"),
        pytest.param(
            "{by: player(2), actions: {boast: {when: code is 4, say: A boast.}, sigh: {say: A sigh.}}}",
            ["boast"],
            id="told",
        ),
        pytest.param('"let roll = random(1..4)\\nif roll is code: score = 1"', ["4"], id="rolled"),
        pytest.param("player(2) chooses n in 0..code", ["4"], id="chosen"),
    ],
)
def test_a_bot_remembers_what_it_heard_though_no_view_shows_it(rules_file, hint, labels):
    game = rulespec.load(rules_file(HINTING.replace("HINT", hint)))
    state, history = game.start(), []
    for label in ["4", *labels]:
        history.append(state.choice(label))
        state = state.after(history[-1])
    bot = bots.create("mcts:1000", game, 0, 1)
    assert {sample.view(1)["code"] for sample in bot.samples(history)} == {4}
    assert str(bot.choose(history, state)) == "4"


def test_worlds_are_found_when_a_hand_of_a_known_total_is_shown(rules_file):
    """No single card can be changed without breaking the total, so the search must pass through worlds that do."""
    game = rulespec.load(
        rules_file("""
        players: 2
        components: {card: {worth: 1..50}}
        state:
          deck: {holds: bag of cards, starts: cards, seen_by: nobody}
          player.hand: {holds: bag of cards, seen_by: player}
          table: bag of cards
          total: 0..20000
        rules:
          turn: |
            draw 8 from deck to player(2).hand
            total = sum(c.worth * c.worth for c in player(2).hand)
            player(1) chooses before in 1..2
            move player(2).hand to table
            player(1) chooses afterwards in 1..2
        end:
          over: {when: yes, draw: everyone}
        """)
    )
    bot, dice = bots.create("mcts:10", game, 0, 1), random.Random(1)
    histories = [[move.choice for move in random_play(game, dice, 20)[:-1]] for _ in range(20)]
    assert sum(bool(bot.samples(history)) for history in histories) >= 19
