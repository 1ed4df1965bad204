"""What is typed makes the choice that was meant, or none at all."""

from itertools import combinations

import pytest

import rulespec
from rulespec.interface.state import State
from rulespec.table.menu import Menu
from rulespec.table.save_files import SaveFile
from rulespec.table.why import why_not
from rulespec.terminal.numbered_menu import NumberedMenu
from rulespec.verify.secrets import choices_that_give_secrets_away


@pytest.fixture
def made(play, sample, tmp_path):
    """The label of the move that some lines make, or None. The hand has at least one of each card."""

    def made(*typed):
        _, printed = play([sample("mixed"), "--seed", 1, "--seats", "human,random", "--save", "m.json"], *typed)
        last = SaveFile(tmp_path / "m.json").read().moves[-1]
        assert last.by == 0 or "is not one of the choices" in printed
        return last.label if last.by == 0 else None

    return made


@pytest.mark.parametrize(
    ("typed", "label"),
    [
        (["dump ace king queen"], "dump ace, king and queen"),
        (["dump ace king queen king"], None),
        (["dump", "1 2 3 1"], None),
        (["meld", "1 3", "1 4"], None),
        (["meld", "lay king"], "lay king"),
        (["guess", "blue red green"], "guess blue, red, green"),
        (["guess", "red red blue"], "guess red, red, blue"),
        (["guess", "blue red", "green"], "guess blue, red, green"),
        (["pair", "10"], "pair 10, 11"),
        (["pair", "-12", "-3"], "pair -12, -3"),
    ],
)
def test_typing(made, typed, label):
    assert made(*typed) == label


def test_choices_that_differ_only_in_their_copies_are_listed_once(sample):
    state = rulespec.load(sample("mixed")).start()
    for ticket in (0, 0, 0, 0, 0, 1, 1):
        state = state.after(state.choices().holding(ticket))
    aces = NumberedMenu(NumberedMenu(NumberedMenu(Menu.of(state)).answer("two")).answer("ace"))
    listed = [option.text.removeprefix("two ") for option in aces.options.values()]
    assert listed == ["ace, ace", "ace, king", "ace, queen", "king, ace", "queen, ace"]


TWO_EACH = """
    players: 2
    components:
      card: {name: [ace, king], copies: 3}
    state:
      deck: {holds: bag of cards, starts: cards, seen_by: nobody}
      player.hand: {holds: bag of cards, seen_by: player}
    rules:
      setup: draw 2 from deck to active.hand
      turn: {pick: card in active.hand where card.name is ace or count(active.hand within king) is 2}
    end: {over: {when: yes, winner: active}}
"""


def test_why_does_not_tell_which_copy_is_held(rules_file):
    start, answers = rulespec.load(rules_file(TWO_EACH)).start(), {}
    for one, other in combinations(range(6), 2):
        state = State(start.game, start.game.machine.after(start.game.machine.after(start.record, other), one))
        said = tuple(tuple(why_not(Menu.of(state), name)) for name in ("ace", "king"))
        answers.setdefault(state.view(0)["player.hand"][0], set()).add(said)
    assert [len(said) for said in answers.values()] == [1, 1, 1]
    ((ace, king),) = answers["ace", "king"]
    assert (ace[0].heading, king[0].heading) == ("ace can be picked.", "king cannot be picked.")


def test_a_giveaway_is_found_behind_many_other_choices(sample, rules_file):
    text = sample("mixed").read_text()
    assert not list(choices_that_give_secrets_away(rulespec.load(rules_file(text))))
    text = text.replace("draw 7 from deck to active.hand", "|\n    for p in players: draw 4 from deck to p.hand")
    game = rulespec.load(rules_file(text.replace("lay: {pick: card in active", "lay: {pick: card in active.next")))
    assert [problem.code for problem in choices_that_give_secrets_away(game)] == ["depends-on-secret"]
