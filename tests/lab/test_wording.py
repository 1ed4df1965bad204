"""A designer reads a report rightly: it leads with what to change, agrees with its tables, and says what was played."""

import base64
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from lab_runs import RACE, ask

import rulespec
from rulespec.playtest.comparing.differences import differences
from rulespec.playtest.experiments.best_play import BestPlay
from rulespec.playtest.experiments.playtest import Playtest
from rulespec.playtest.presentation.wording import in_order
from rulespec.playtest.report.findings import findings
from rulespec.playtest.running.contest import Contest, Match
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.runs import Run
from rulespec.playtest.statistics.intervals import Estimate
from rulespec.playtest.statistics.tally import Result, Tally

GREEDY = ("--bots", "greedy", "--games", 200, "--seed", 1)


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pig_run(results, bots=("mcts:50", "mcts:50")):
    """`results` counts games by their winners and their first mover."""
    tally = Tally(2)
    tally.games = sum(results.values())
    tally.lengths = Counter({5: tally.games})
    tally.results = Counter({Result(0, winners, 0, first, 0): count for (winners, first), count in results.items()})
    return Run(rulespec.load("pig"), Plan(bots, 1, 100), tally)


def page_and_charts(path):
    page = Path(path).read_text("utf-8")
    return page, "".join(base64.b64decode(data).decode() for data in re.findall('base64,([^"]*)', page))


@pytest.mark.parametrize(
    ("wins", "words", "is_advice"),
    [(185, "no seat is clearly favoured", False), (200, "may matter", False), (240, "turn order matters", True)],
)
def test_a_finding_on_seats_agrees_with_its_table(wins, words, is_advice):
    found = in_order(findings(Playtest(pig_run({(1, 0): wins, (2, 0): 354 - wins}))))
    assert words in found["findings"][0] and bool(found["to_change"]) == is_advice


@pytest.mark.parametrize("best", [BestPlay(), BestPlay([0.65, 0.35], [0.65, 0.35], was_tried=True)])
def test_an_edge_that_the_designer_wants_calls_for_no_change(rules_file, best):
    run = pig_run({(1, 0): 650, (2, 0): 350})
    assert in_order(findings(Playtest(run, best)))["to_change"]
    run.game = rulespec.load(rules_file("extends: pig\ntargets: {first mover wins: 60..70%}"))
    found = in_order(findings(Playtest(run, best)))
    assert "turn order matters" in " ".join(found["findings"]) and not found["to_change"]


def test_seats_and_turn_order_are_each_quoted_by_their_own_figures():
    run = pig_run({(1, 0): 53, (2, 0): 47, (1, 1): 51, (2, 1): 49})
    sentence = next(iter(findings(Playtest(run))))
    assert re.search(r"by seat run from 48.0%.* to 52.0%.*by turn order run from 49.0%.* to 51.0%", sentence)


def test_a_weak_bot_is_said_to_be_so_and_gives_no_advice():
    beaten = pig_run({(1, 0): 20, (2, 0): 80}, bots=("mcts:50", "greedy"))
    found = in_order(findings(Playtest(pig_run({(1, 0): 900, (2, 0): 100}), skill=[beaten])))
    assert "worse than a simpler bot, and wins 20.0%" in found["findings"][0] and not found["to_change"]


@pytest.mark.parametrize(
    ("winner", "score", "words"),
    [
        ("mcts:50", 0.25, "lost a short contest: `learned` scored 25.0% where `mcts:50` scored 75.0% (12 games)."),
        ("mcts:50", None, "too large or too slow for the bot that teaches itself"),
        ("learned", 0.75, "to pick the bot, `learned` scored 75.0% where `mcts:50` scored 25.0% (12 games)."),
    ],
)
def test_a_report_says_why_its_bot_was_picked(winner, score, words):
    matches = (Match("learned", "mcts:50", 12, Estimate(score, 0, 1), 1 - score, 0.2),) if score else ()
    run = pig_run({(1, 0): 50, (2, 0): 50}, bots=(winner, winner))
    run.plan = replace(run.plan, contest=Contest(winner, matches))
    (said,) = (finding for finding in findings(Playtest(run)) if "contest" in finding or "teaches" in finding)
    assert words in said


def test_what_to_change_comes_first(rules_file):
    report = ask("playtest", rules_file(RACE), *GREEDY)
    assert report["findings"][: len(report["to_change"])] == report["to_change"]
    assert "misses the target of 9..14" in report["to_change"][0] and "median game" not in str(report["to_change"])


@pytest.mark.parametrize("command", [["playtest"], ["compare", "pig"], ["sweep", "--vary", "goal=6,12"]])
def test_every_page_says_what_was_played_and_shades_the_targets(rules_file, command):
    game = rules_file(RACE.replace("{goal: 6}\n", "{goal: 6, spare: 3}\n", 1))
    if command[0] == "compare":
        command = ["compare", rules_file(game.read_text().replace("1..3", "1..4"), "other.yaml")]
    ask(command[0], game, *command[1:], "--variant", "far", "--players", 3, *GREEDY, "--html", "page.html")
    page, charts = page_and_charts("page.html")
    for words in (
        "3 players",
        "variant far",
        "spare=3",
        "Targets: median turns 9..14; margin",
        "one choice",
    ):
        assert words in page
    assert "median turns (target: 9..14)" in charts and "#3f9142" in charts


def test_compare_lists_what_differs_and_gives_the_change_in_the_median(rules_file):
    report = ask("compare", rules_file(RACE), *GREEDY, "--html", "sides.html")
    plain, far, same = report["sides"]
    assert (far["differences"], same["differences"]) == (["option goal: 6 → 12"], [])
    medians = [side["figures"]["median turns"]["value"] for side in (plain, far)]
    assert far["changes"]["median turns"]["value"] == medians[1] - medians[0] > 0
    assert "option goal: 6 → 12" in page_and_charts("sides.html")[0]


def test_differences_name_cells_rows_and_rules(rules_file):
    house = rules_file("""
        extends: duel
        components:
          card: {Torchbearer: {power: 3, traits: swift}, Spark: {copies: 1, owner: Ember, type: spell, cost: 1}}
        rules:
          card.rouse(amount): card.extra_power += 1
        invariants: {cards never change sides: remove}
        """)
    found = differences(rulespec.load("duel"), rulespec.load(house, options={"Singe.cost": 2}))
    assert set(found) == {
        "Torchbearer: power 2 → 3, traits (blank) → swift",
        "Singe: cost 1 → 2",
        "Spark: added",
        "rule card.rouse: card.extra_power += amount → card.extra_power += 1",
        "invariant cards never change sides: removed",
    }


def test_a_sweep_says_when_its_chart_leaves_lines_out(rules_file, monkeypatch):
    monkeypatch.setattr("rulespec.playtest.comparing.charts._MOST_LINES", 2)
    game = rules_file(RACE.replace("{goal: 6}\n", "{goal: 6, spare: 3}\n", 1))
    varied = "--vary", "goal=2..4", "--vary", "spare=1..3"
    report = ask("sweep", game, *varied, "--bots", "random", "--games", 2, "--seed", 1, "--html", "sweep.html")
    assert report["best"] == report["settings"][0]["setting"]
    assert "The best 2 lines of 3" in page_and_charts("sweep.html")[1]


def test_bots_whose_wins_fit_best_play_are_not_said_to_differ_from_it():
    best = BestPlay([0.531, 0.469], [0.531, 0.469], was_tried=True)
    for wins, words in ((200, "56.5% (51.3–61.6), which fits best play"), (167, "do not show the advantage")):
        assert words in " ".join(findings(Playtest(pig_run({(1, 0): wins, (2, 0): 354 - wins}), best)))


def test_that_nobody_declines_a_good_thing_is_no_finding(rules_file):
    text = RACE.replace("run: active.score += random(1..3)", "run: {pick: n in 1..3, do: active.score += n}")
    report = ask("playtest", rules_file(text), *GREEDY[:3], 600, "--seed", 1)
    assert report["actions"][1]["taken"]["high"] < 0.02 and "taken when on offer" not in str(report["findings"])


def test_rivals_who_always_draw_are_not_called_partners():
    said = " ".join(
        ask("playtest", "tic_tac_toe", "--bots", "perfect", "--full", "--games", 40, "--seed", 1)["findings"]
    )
    assert "of games are drawn" in said
    assert "Skill matters" in said
    assert "partners" not in said


def test_a_measure_for_each_thing_makes_one_sentence_one_column_and_one_chart(rules_file):
    game = rules_file("""
        players: 2
        options: {wanted: 1}
        kinds: {gem: [jade, opal, ruby, topaz, onyx, pearl, amber, beryl]}
        state: {player.found: set of gems}
        rules:
          turn: |
            repeat wanted times: active.found += random(gems)
        end:
          over: {when: yes, winner: active}
        measures: {gem.found by the winner: gem in winner.found}
        targets: {gem.found by the winner: at least 40%}
        """)
    options = "--bots", "greedy", "--games", 300, "--seed", 1, "--html", "page.html"
    (missed,) = (one for one in ask("playtest", game, *options)["findings"] if "found by" in one)
    assert missed.startswith("The target of at least 40% for `found by the winner` is missed by `jade` at ")
    page, charts = page_and_charts("page.html")
    assert "Targets: found by the winner at least 40%." in page and charts.count("found by the winner (target") == 1

    compared = ask("compare", game, "--set", "wanted=8", *options)["findings"]
    (changed,) = (one for one in compared if one.startswith("Among these bots"))
    assert "changes `found by the winner` most clearly for" in changed and changed.endswith("3 other ones.")

    assert ask("sweep", game, "--vary", "wanted=1,8", *options)["best"] == {"wanted": "8"}
    page, _ = page_and_charts("page.html")
    assert "met by 8 of 8" in page and "met by 0 of 8" in page and "jade" not in page
