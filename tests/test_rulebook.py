"""`rulespec rulebook` and `rulespec graph`."""

import json
import random
from html.parser import HTMLParser
from xml.etree import ElementTree

import jsonschema
import pytest

import rulespec
from rulespec.cli.main import run
from rulespec.language.files import bundled_games
from rulespec.language.naming import spaced
from rulespec.rulebook.book import rulebook
from rulespec.rulebook.chart import chart
from rulespec.rulebook.chart_drawing import as_svg
from rulespec.rulebook.chart_notations import as_dot, as_mermaid
from rulespec.rulebook.chart_words import gist
from rulespec.rulebook.pages import as_html, as_markdown

UNDESCRIBED = """
    players: 2
    options:
      goal: 5
    define:
      lead: active.score - active.next.score
      unquoted: {value: 1}
    state:
      player.score: 0..20
    variants:
      harsh:
        about: The goal is {goal}.
        options: {goal: 7}
        rules:
          turn: {actions: {rest: remove, dash: active.score += 2}}
    rules:
      turn:
        actions:
          walk:
            when: lead < 3
            do: |
              if chance(1 in 2):
                active.score += 1
          rest: {about: Do nothing., do: stop}
      never_called: active.score = unquoted
    end:
      won: {when: active.score >= goal, winner: active}
"""


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags |= {tag, *(name for name, _ in attributes)}

    def handle_data(self, data):
        self.text += data


def ways(game):
    steps = chart(game)
    return {(step.title, way.label): {steps[target].title for target in way.to} for step in steps for way in step.ways}


def test_the_rulebook_of_a_variant(snapshot):
    assert as_markdown(rulespec.load("we_must_succeed", variants=["long"])) == snapshot


def test_code_is_put_into_english_where_there_are_no_words(rules_file, snapshot):
    assert rulebook(rulespec.load(rules_file(UNDESCRIBED), variants=["harsh"])) == snapshot


def test_the_rulebook_follows_the_options():
    plain, changed = (
        rulebook(rulespec.load("cascades", options=options))
        for options in ({}, {"lanes": 4, "ace": 7, "keep_skill": True, "reshuffle": False})
    )
    for words in ("4 lanes, each 3 rows", "an ace 7", "**Keep.**", "Ace: 7, instead of 1", "No longer: If the deck is"):
        assert (words in plain, words in changed) == (False, True)


def test_a_variant_that_is_not_chosen_is_described_with_its_own_options(rules_file):
    assert "## Other variants\n\n- **Harsh.** The goal is 7." in rulebook(rulespec.load(rules_file(UNDESCRIBED)))


def test_exact_adds_the_code():
    game = rulespec.load("we_must_succeed")
    assert ["rescuer.height -= 1" in rulebook(game, exact) for exact in (False, True)] == [False, True]


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script> &amp; <img src=x>",
        "*a* _b_ `c` [d](http://e) ![f](g) | h \\",
        "# one",
        "1. two",
        "- three",
        "> four ~~five~~",
        '"]; ``` -->',
    ],
)
def test_a_designers_text_stays_text(rules_file, text):
    def game_with(words):
        typed = json.dumps(words)
        return rulespec.load(
            rules_file(f"""
                name: {typed}
                about: {typed}
                players: 2
                options: {{goal: {{default: 1, about: {typed}}}}}
                rules: {{turn: {{actions: {{{typed}: {{about: {typed}}}}}}}}}
                end: {{over: {{about: {typed}, when: active.seat > goal, winner: active}}}}
            """)
        )

    game = game_with(text)
    page = Page(as_html(game))
    assert page.tags == Page(as_html(game_with("plain"))).tags
    assert page.text.count(text) >= 6
    assert not set('<>"`]') & set(
        as_mermaid(chart(game)).split("End#58; over<br>")[1].split('"]]')[0].replace("<br>", "")
    )


def test_the_chart_follows_each_answer_and_skips_no_certain_step():
    found = ways(rulespec.load("we_must_succeed"))
    assert found["Start", ""] == {"setup"}
    assert (found["slip", "yes"], found["slip", "no"], found["camp", "no"]) == ({"climb"}, {"slip"}, {"act"})
    strict = ways(rulespec.load("we_must_succeed", options={"ask_after_refusal": False}))
    assert strict["slip", "no"] == {"fall", "Is the game over?"}


def test_a_simultaneous_choice_is_one_step():
    assert [step.title for step in chart(rulespec.load("werewolf", 7))].count("day") == 1


@pytest.mark.parametrize("name", [name for name in bundled_games() if not name.startswith("as_written/")])
def test_every_game_has_a_rulebook_and_play_keeps_to_its_chart(name):
    game, dice = rulespec.load(name), random.Random(1)
    steps, page = chart(game), Page(as_html(game, exact=True))
    assert game.name in page.text
    assert not page.tags & {"script", "src", "href"}
    assert ElementTree.fromstring(as_svg(steps)).findall("{*}rect")[len(steps) - 1] is not None
    assert as_dot(steps).count(" -> ") == as_mermaid(steps).count(" -->") >= len(steps) - 1

    def pauses_after(positions, seen=frozenset()):
        targets = {target for position in positions for way in steps[position].ways for target in way.to}
        passed = {target for target in targets if steps[target].sort in ("turn", "test")}
        return targets - passed | (pauses_after(passed, seen | passed) if passed - seen else set())

    state, here = game.start(), {0}
    for _ in range(300):
        offer = game.machine.offer(state.record)
        names = (gist(game, offer), spaced(offer.name)) if offer else (f"End: {spaced(state.ending)}",)
        here = {one for one in pauses_after(here) if steps[one].detail in names or steps[one].title in names}
        assert here
        if offer is None:
            break
        state = state.after(dice.choice(state.choices()))


def test_a_game_with_too_many_steps_has_a_rulebook_but_no_chart(rules_file):
    rolls = "".join("    score = random(1..6)\n" for _ in range(600))
    text = "players: 1\nstate: {score: 0..6}\nend: {won: {when: score > 5, winner: active}}\nrules:\n  turn: |\n"
    with pytest.raises(rulespec.UsageError, match="more than 500 steps"):
        chart(game := rulespec.load(rules_file(text + rolls)))
    for book in (as_markdown(game), as_html(game)):
        assert "The end of the game" in book and "course of play" not in book


def test_the_words_of_options_and_variants_are_filled_in_like_any_others(rules_file):
    house = rules_file("""
        extends: pig
        options:
          goal: {about: "Half way is {goal / 2}."}
        variants:
          brief: {about: "Done in {goal * 2} rolls.", options: {goal: 10}}
    """)
    assert "Half way is 50." in (book := rulebook(rulespec.load(house))) and "Done in 20 rolls." in book
    assert "Done in 60 rolls." in rulebook(rulespec.load(house, variants=["brief"], options={"goal": 30}))
    assert "Done in 60 rolls." in rulebook(rulespec.load(house, options={"goal": 30}))


@pytest.mark.parametrize(
    ("arguments", "start"),
    [
        (["rulebook", "pig"], "# Pig"),
        (["rulebook", "pig", "--json"], '{\n  "markdown": "# Pig'),
        (["graph", "pig"], "flowchart TD"),
        (["graph", "pig", "--format", "dot"], "digraph"),
        (["graph", "pig", "--format", "svg"], "<svg"),
        (["graph", "pig", "--json"], '{\n  "steps"'),
    ],
)
def test_the_commands_print(capsys, arguments, start):
    assert run(arguments) == 0
    assert capsys.readouterr().out.startswith(start)


def test_html_is_written_but_never_over_another_kind_of_file(rules_file, tmp_path):
    path = rules_file(UNDESCRIBED)
    before = path.read_text()
    targets = [tmp_path / "rules.html", tmp_path / "rules.html", path, tmp_path / "absent" / "rules.html", tmp_path]
    assert [run(["rulebook", str(path), "--html", str(target)]) for target in targets] == [0, 0, 2, 2, 2]
    assert (path.read_text(), "<svg" in targets[0].read_text(encoding="utf-8")) == (before, True)


def test_the_schema_command_prints_a_schema(capsys):
    assert run(["schema"]) == 0
    schema = json.loads(capsys.readouterr().out)
    jsonschema.Draft7Validator.check_schema(schema)
    assert "rules" in schema["properties"]


def test_what_an_option_requires_is_in_english_with_the_options_by_name(rules_file, capsys):
    path = rules_file("""
        players: 2
        options: {hand_size: {default: 3, requires: hand_size < goal and not open}, goal: 5, open: {default: no}}
        rules: {turn: {label: wait}}
        end: {over: {when: turn_number is goal + hand_size or open, winner: active}}
    """)
    assert run(["rulebook", str(path)]) == 0
    assert "It requires that hand size is less than goal and “open” is false." in capsys.readouterr().out
