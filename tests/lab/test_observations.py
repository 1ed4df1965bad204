"""Two histories look the same to a seat in its views and its story just if they do in the words that its bot reads."""

import random
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import pytest
from hidden.secret_rules import SecretRulesWriter

import rulespec
from rulespec import bots
from rulespec.bots.model import model_of
from rulespec.interface import narration
from rulespec.interface.deduction import NOTHING_EVIDENT
from rulespec.interface.game import load_texts
from rulespec.interface.narration import opening, step, story
from rulespec.language.model import Settings
from rulespec.verify.alternative_plays import random_play
from rulespec_interpreter.backends.native.advance import UNLIMITED
from rulespec_interpreter.lowered import Channel
from rulespec_interpreter.lowering import observation_words
from rulespec_interpreter.lowering.code import lift
from rulespec_interpreter.lowering.observation_words import ObservationWords

SECRETIVE = ["cascades", "cheat", "goofspiel", "hearts", "kuhn_poker", "werewolf"]
TRAPS = sorted(map(str, (Path(__file__).parents[1] / "hidden/rules").glob("*.yaml")))
SEEDS = range(12)


@pytest.fixture(autouse=True)
def a_line_for_each_draw(monkeypatch):
    """A story gathers a run of draws into one sentence, in which their order is lost."""
    monkeypatch.setattr(narration, "_run_of", lambda _: object())


@pytest.fixture
def no_deduction(monkeypatch):
    """Where public effects show a secret action, a story adds those of its picks that are no secret in themselves."""
    monkeypatch.setattr(narration, "deduce", lambda *_: NOTHING_EVIDENT)


class History(NamedTuple):
    steps: tuple
    unreleased: tuple  # the words that are withheld for now
    in_python: int  # the same number for histories that look the same
    in_words: int

    @property
    def state(self):
        return self.steps[-1].state


class Observer:
    """One seat, which numbers the histories that it is shown in both ways."""

    def __init__(self, game, seat):
        self.game, self.seat, self.context = game, seat, model_of(game).context()
        self.start = History((opening(game),), (), -1, -1)
        self.python_numbers, self.word_numbers = {}, {}

    def natively(self, history, choice):
        """All that the seat may read after a step, and what it may not read yet."""
        context, run = self.context, self.context.run
        record = self.game.engine.to_words(history.state.record)
        run.ticket, run.listener, run.unreleased = choice.ticket, self.seat, len(history.unreleased)
        run.steps, run.max_tickets, run.max_turns = 1, UNLIMITED, UNLIMITED
        run.length = run.withheld_length = run.digest = 0
        for entry in (context.advance, context.view):
            entry.call(record.ctypes.data, record.ctypes.data, run.address)
        withheld = (*history.unreleased, *run.withheld_words[: run.withheld_length].tolist())
        released = len(withheld) - run.unreleased
        return (tuple(run.words[: run.length].tolist()), withheld[:released], run.digest), withheld[released:]

    def after(self, history, choice):
        taken = step(history.state, choice)
        if taken.state is None:
            return None
        lines = tuple(story(self.game, [taken], self.seat, earlier=history.steps))
        python = history.in_python, lines, taken.state.view(self.seat)
        words, unreleased = self.natively(history, choice)
        return History(
            (*history.steps, taken),
            unreleased,
            self.python_numbers.setdefault(python, len(self.python_numbers)),
            self.word_numbers.setdefault((history.in_words, words), len(self.word_numbers)),
        )

    def go_on(self, history, fraction):
        choices = history.state.choices()
        return self.after(history, choices[int(fraction * len(choices))]) if choices else None


def pairs(game, plays, longest):
    """Histories that part at one choice, and go on alike for as long as they look the same."""
    dice = random.Random(1)
    for play in range(plays):
        observer, length = Observer(game, play % game.players), dice.choice([6, longest])
        fractions, histories = [dice.random() for _ in range(length)], [observer.start]
        while len(histories) <= length and (longer := observer.go_on(histories[-1], fractions[len(histories) - 1])):
            histories.append(longer)
        for fork in dice.sample(range(len(histories) - 1), min(len(histories) - 1, 12)):
            other = observer.go_on(histories[fork], dice.random())
            for one, fraction in zip(histories[fork + 1 :], [*fractions[fork + 1 :], 0], strict=False):
                if other is None or other.steps[fork + 1].told == histories[fork + 1].steps[-1].told:
                    break
                yield observer.seat, one, other
                if one.in_python != other.in_python:
                    break
                other = observer.go_on(other, fraction)


def verdicts(game, plays, longest):
    """How many pairs look the same, and how many do not. An AssertionError if the two faces disagree on any."""
    found = Counter()
    for seat, one, other in pairs(game, plays, longest):
        in_python, in_words = one.in_python == other.in_python, one.in_words == other.in_words
        assert in_python == in_words, [
            ([line.text for line in story(game, list(history.steps), seat)][-8:], history.state.view(seat))
            for history in (one, other)
        ]
        found[in_python] += 1
    return found


def generated(seed):
    return load_texts({"game.yaml": SecretRulesWriter(random.Random(seed)).text()}, Settings())


@pytest.mark.parametrize("name", SECRETIVE + TRAPS, ids=lambda name: Path(name).stem)
def test_both_faces_tell_the_same_histories_apart(name):
    found = verdicts(rulespec.load(name), plays=10, longest=80)
    assert found[True] and found[False]


def test_they_do_so_on_generated_rules(no_deduction):
    found = sum((verdicts(generated(seed), plays=12, longest=30) for seed in SEEDS), Counter())
    assert min(found[True], found[False]) > 10 * len(SEEDS)


def deaf_to(lost):
    emit = ObservationWords._emit
    return lambda self, channel, value: channel is lost or emit(self, channel, value)


@pytest.mark.parametrize(
    ("owner", "name", "fault"),
    [
        (ObservationWords, "_among", lambda *_: lift(1)),
        (ObservationWords, "_note_blank", lambda *_: None),
        (ObservationWords, "_see_pause", lambda *_: None),
        (ObservationWords, "_emit", deaf_to(Channel.RELEASE)),
        (observation_words, "owner_of_position", lambda _: None),
        (narration._Knowledge, "may_know", lambda *_: True),
    ],
)
def test_a_fault_planted_in_one_face_is_found(owner, name, fault, monkeypatch, no_deduction):
    monkeypatch.setattr(owner, name, fault)
    with pytest.raises(AssertionError):
        for seed in range(100):
            verdicts(generated(seed), plays=12, longest=30)


SHOWN_LATE = """
    rulespec: 1
    players: 4
    state:
      player.code: {holds: 1..9, seen_by: player}
      player.steps: 0..99
      rounds: 0..3
    rules:
      turn: |
        for p in players: p.code = random(1..9)
        together for p in players:
          repeat 3 times:
            p chooses n in 1..6
            p.steps += n
          show p.code to everyone
          p chooses last in 1..2
        active chooses guess in 1..9
        rounds += 1
    end:
      over: {when: rounds is 3, draw: everyone}
"""


def test_a_bot_hears_what_a_together_withheld_once_it_is_released_and_no_sooner(rules_file):
    game = rulespec.load(rules_file(SHOWN_LATE))
    moves, bots_by_seat = random_play(game, random.Random(1), 100), {}
    knows_the_first_code = {True: [], False: []}  # by whether the `together` is still going on
    for number, move in enumerate(moves):
        if (seat := move.before.actor) > 0:
            bot = bots_by_seat.setdefault(seat, bots.create("mcts:400", game, seat, 1))
            samples = bot.samples([earlier.choice for earlier in moves[:number]])
            codes = {sample.view(0)["player.code"][0] for sample in samples}
            assert codes
            is_inside = bool(game.machine.node(move.before.record).part)
            knows_the_first_code[is_inside].append(codes == {move.before.view(0)["player.code"][0]})
    assert knows_the_first_code[False] == [True, True]
    assert knows_the_first_code[True] == [False] * 36
