"""The rulebook has all that a stranger needs to play: equipment, setup, conditions, terms and changes."""

import re
import textwrap
from pathlib import Path

import pytest

import rulespec
from rulespec.language.files import bundled_games
from rulespec.rulebook.book import rulebook
from rulespec.rulebook.english import functions
from rulespec.rulebook.pages import as_html, as_markdown

UNDESCRIBED = sorted((Path(__file__).parent / "rulebooks").glob("*.yaml"))
SHEEP = """
    players: 2
    state: {player.sheep: 0..5}
    define:
      player.wool: player.sheep * 2
      player.wealth: player.wool + 1
      player.unneeded: 7
    rules:
      turn: {about: Buy a sheep., do: active.sheep += 1}
    end:
      rich: {when: active.wealth > 8, winner: active}
"""


def section(book, title):
    return book.partition(f"\n## {title}\n")[2].partition("\n## ")[0]


@pytest.mark.parametrize("path", UNDESCRIBED, ids=lambda path: path.stem)
def test_a_game_with_no_about_is_all_in_english(path, snapshot):
    assert rulebook(rulespec.load(path)) == snapshot


@pytest.mark.parametrize("name", bundled_games())
def test_no_blank_is_left_and_every_term_is_defined(name):
    book = as_markdown(rulespec.load(name))
    prose, _, chart = book.partition("## The course of play")
    assert not re.search(r"\{[a-z]|random\(", chart) and not re.search(r"\{[a-z]", re.sub("`.*?`", "", prose))
    defined = (section(book, "Terms") + section(book, "Tables")).lower()
    terms = re.findall(r"(?<![*\\])\*(\w[\w ]*)\*(?!\*)", prose.partition("## Components")[2])
    assert [term for term in terms if not re.search(rf"(\*\*|### )(\w+ )?{term.lower()}\b", defined)] == []


def test_terms_are_defined_as_far_down_as_they_go_and_the_setup_comes_before_any_turn(rules_file):
    book = rulebook(rulespec.load(rules_file(SHEEP)))
    assert section(book, "Terms").split("\n")[1:3] == [
        "- **Wool (of a player).** The player's sheep times 2.",
        "- **Wealth (of a player).** The player's *wool* plus 1.",
    ]
    assert "Player 1: sheep (0)." in section(book, "Setup") and "unneeded" not in book.lower()


def test_equipment_conditions_and_tables_are_derived():
    climb, snakes = (rulebook(rulespec.load(name)) for name in ("we_must_succeed", "snakes_and_ladders"))
    assert all(words in section(climb, "Components") for words in ("A track.", "A pawn for each player", "A coin"))
    assert "and there is a face down piece" in section(climb, "In detail")
    assert "A die.** Numbered 1 to 6" in snakes and "| 28 | 84 |" in snakes and "98→78" in snakes
    assert 'aria-label="square"' in as_html(rulespec.load("snakes_and_ladders"))
    assert "| werewolf | 1 | 1 | 2 | 2 | 2 | 2 |" in rulebook(rulespec.load("werewolf"))


def test_what_an_option_switches_off_is_left_out():
    calm, stormy = (rulebook(rulespec.load(UNDESCRIBED[0], options={"sandstorms": on})) for on in (False, True))
    for words in ("**Dig out.**", "**Stuck (of each player).**", "Numbered 1 to 6", "you are stuck"):
        assert (words in calm, words in stormy) == (False, True)


def test_a_file_that_extends_another_says_what_changes(rules_file):
    house = rules_file("""
        extends: pig
        options: {goal: 50}
        rules: {turn: {actions: {hold: {when: at_stake > 9}, beg: active.score += 1}}}
    """)
    changes = section(rulebook(rulespec.load(house)), "What this version changes")
    for words in ("*Pig*", "Goal: 50, instead of 100", "Now: Only if the number at stake is more than 9", "**Beg**"):
        assert words in changes


def test_a_name_stands_for_any_of_its_copies():
    assert "there is no Manor in the supply" in rulebook(rulespec.load("deck_builder"))


def test_a_changed_cell_is_told():
    book = rulebook(rulespec.load(UNDESCRIBED[1], options={"Frost.cost": 3}))
    assert "Frost: 2 copies · Cost 3, instead of 2 copies · Cost 2." in book


def test_code_with_no_wording_is_quoted_and_its_terms_are_still_defined(monkeypatch):
    monkeypatch.delitem(functions._PATTERNS, ("neighbours", 1))
    book = rulebook(rulespec.load(UNDESCRIBED[1]))
    assert "a *bare* plot among `neighbours(active.trees)`" in book and "**Trees (of" in book


@pytest.mark.parametrize(
    ("code", "english"),
    [
        ("if not (n > 2 and lit): n = 0", "If (the n is at most 2 or “lit” is off), set the n to 0."),
        ("if n > 2 and not hard: n = 0", "If the n is more than 2, set the n to 0."),
        ("lit = n > 2 and hard", "with these options, it never is"),
        ("repeat until n >= 3: n += 1", "As long as the n is less than 3, add 1 to the n."),
        ("n = (n + 1) * 2 - n / 3", "((the n plus 1) times 2) minus (the n divided by 3 (rounded down))"),
        ("if chance(2 in 6): n += 1", "If a roll of a die is at most 2, add"),
        ('depending on n:\n  1: say "One."\n  otherwise: n = 1', "For 1: nothing happens."),
        ("if (n after grow()) > 3: n = 0", "what the n would be if you were to follow **Grow**"),
    ],
)
def test_the_english_means_what_the_code_does(rules_file, code, english):
    outline = """
        players: 1
        options: {hard: {default: no}}
        state: {n: 0..99, lit: yes or no}
        end: {over: {when: n > 9 or lit, winner: active}}
        rules:
          grow: n += 1
          turn: |
    """
    path = rules_file(textwrap.dedent(outline) + textwrap.indent(code, "    ") + "\n")
    assert english in rulebook(rulespec.load(path))


NAMED_AS_THEY_COME = """
    players: 2
    components: {card: [{name: Urn, cost: 1}, {name: Owl, cost: 2}]}
    state:
      shed: bag of cards = cards
      wet: yes or no
      player.hand: bag of cards
      player.bid: 0..9
      player.safe: yes or no
    define:
      is_rich: active.bid > 5
      can_afford(card): card.cost <= active.bid
      has_room(owner): count(owner.hand) < 2
      is_dear(some): sum(c.cost for c in some) > 2
      card.fits: card.cost < active.bid
      player.points: player.bid * 2
    rules:
      steal(n, twice): |
        active chooses victim in others where not victim.safe
        if twice: victim.bid = n
      turn: |
        active chooses bid in 1..9
        active.bid = bid
        wet = is_rich
        active.safe = not has_room(active.next)
        active chooses card in shed where can_afford(card)
        move card to active.hand
        steal(1, twice = wet)
    end:
      lost: {when: is_dear(cards - shed) and not first(shed).fits, winner: nobody}
      over: {when: turn_number > 1, winner: "most(count(p.hand), then the lowest p.points for p in players)"}
"""


def test_names_read_as_a_player_would_say_them(rules_file):
    book = rulebook(rulespec.load(rules_file(NAMED_AS_THEY_COME)))
    wanted = (
        "Set your bid to the chosen bid.",
        "Turn “wet” on if you are *rich*, and otherwise off.",
        "From now on, you are safe if the next player does not have *room*, and otherwise not.",
        "Choose a card in the shed, where you can *afford* the card.",
        "Follow **Steal**, with 1 as the number and “twice” true if “wet” is on.",
        "### Steal\n\nThe step that leads here names a number, and says whether “twice” is true.",
        "Choose another player who is not safe, as the victim.",
        "with the most cards in that player's hand, or in a tie the fewest *points*.",
        "it is false that the first card in the shed *fits*. Everyone loses.",
        "**Is dear (for some cards).**",
    )
    assert [words for words in wanted if words not in book] == []
