import base64
import csv
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest
from lab_runs import RACE, ask, timeless

import rulespec
from rulespec.cli.main import run
from rulespec.playtest.running.plan import Plan
from rulespec.playtest.running.runs import Runner
from rulespec.playtest.running.work import Quota


def rows(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("bots", ["random", "mcts:20,greedy"])
@pytest.mark.parametrize("name", ["pig", "goofspiel"])
def test_jobs_never_change_a_result(name, bots):
    one, three = (ask("playtest", name, "--bots", bots, "--games", 301, "--seed", 5, "--jobs", n) for n in (1, 3))
    assert timeless(one) == timeless(three)


def test_a_quota_of_work_repeats_and_ends_on_a_whole_rotation():
    game, plan = rulespec.load("pig"), Plan(("mcts:20", "random"), 1, 1000)
    one, three = (Runner(jobs).run(game, plan, Quota(10_000, 2_000_000)).tally for jobs in (1, 3))
    assert one.results == three.results
    assert 2 < one.games < 1000 and one.games % 2 == 0


@pytest.mark.parametrize("name", ["we_must_succeed", "kuhn_poker"])
def test_watching_random_games_does_not_change_them(name):
    game = rulespec.load(name)
    plain, watched = (Runner().run(game, Plan(("random",) * 2, 3, 10**6, flag), Quota(50)).tally for flag in (0, 1))
    assert (plain.results, plain.lengths) == (watched.results, watched.lengths)


def test_random_games_load_nothing_else():
    code = "import sys; from rulespec.cli.main import run; run(sys.argv[1:]); print(*sys.modules)"
    command = [sys.executable, "-c", code, "playtest", "pig", "--bots", "random", "--games", "9", "--json"]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()
    assert not {"matplotlib", "scipy", "jinja2", "rulespec.bots.mcts"} & set(loaded)


@pytest.mark.parametrize("bots", ["random", "greedy"])
def test_a_capped_game_is_unfinished_and_no_draw(rules_file, bots):
    report = ask("playtest", rules_file(RACE), "--bots", bots, "--games", 20, "--max-turns", 2)
    assert (report["games"], report["unfinished"], report["mean_turns"], report["wins_by_seat"]) == (20, 20, None, None)
    assert "not draws" in report["findings"][0]


@pytest.mark.parametrize("bots", ["random", "mcts:20"])
def test_a_stuck_player_is_a_diagnostic(bots):
    report = ask("playtest", "games/as_written/we_must_succeed.yaml", "--bots", bots, "--seed", 1, status=1)
    assert [one["code"] for one in report["diagnostics"]] == ["no-choice"]


def test_a_measure_that_faults_is_a_diagnostic(rules_file):
    for when in ("at_end", "each_turn"):
        text = RACE.replace("measures:", f"measures:\n      bad: {{{when}: 1 / (active.score - active.score)}}")
        report = ask("playtest", rules_file(text), "--bots", "greedy", "--games", 2, status=1)
        assert report["diagnostics"][0]["code"] == "division-by-zero"


def test_the_sheet_adds_up_to_the_report_and_any_game_replays(rules_file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game, options = rules_file(RACE), ["--bots", "mcts:20,random,greedy", "--players", 3, "--seed", 8]
    report, sheet = ask("playtest", game, *options, "--games", 60, "--csv", "games.csv"), rows("games.csv")
    for bot, wins in zip(report["bots"], report["wins_by_bot"], strict=True):
        seats = [(row, seat) for row in sheet for seat in "123" if row[f"seat {seat} bot"] == bot]
        assert sum(float(row[f"seat {seat} result"]) for row, seat in seats) / 60 == wins
        assert sorted(seat for _, seat in seats) == sorted("123" * 20)
    assert report["figures"]["margin"]["value"] == pytest.approx(
        sum(float(row["measure margin"]) for row in sheet) / 60
    )
    state, row = rulespec.load(game, 3).start(), sheet[41]
    for label in ask("playtest", game, *options, "--replay", 42)["choices"]:
        state = state.after(label)
    assert (state.turn, *state.result) == (int(row["turns"]), *(float(row[f"seat {n} result"]) for n in "123"))
    assert max(state.view(0)["player.score"]) - min(state.view(0)["player.score"]) == float(row["measure margin"])
    assert (tmp_path / "game-game-42.save.json").exists()


def test_the_full_report_finds_what_was_planted(rules_file):
    report = ask("playtest", rules_file(RACE), "--games", 800, "--seed", 1)
    findings, (running, dozing) = "\n".join(report["findings"]), report["actions"]
    assert report["bots"] == ["perfect", "perfect"]
    for words in (
        "whoever moves 1st",
        "Skill matters",
        "never taken when on offer: `doze`",
        "misses the target of 9..14",
    ):
        assert words in findings
    assert running["loss_if_forbidden"]["value"] == 0.5 and dozing["taken"]["value"] < 0.02
    assert [target["verdict"] for target in report["targets"]] == ["missed", "met"]


def test_the_shape_of_a_game_whose_course_is_fixed(rules_file):
    game = rules_file("""
        rulespec: 1
        players: 2
        state: {clock: 0..6, player.score: 0..9}
        rules:
          turn: |
            clock += 1
            if clock <= 2:
              active chooses n in 1..4
            else if clock <= 4:
              active.next chooses n in 1..2
            else:
              active chooses n in 1..1
            active.score += 1 if clock is 1 else 2 if clock is 4 else 0
        end:
          over: {when: clock is 6, winner: most(p.score for p in players)}
        progress: player.score
        measures: {late: {each_turn: clock > 4}}
        """)
    report = ask("playtest", game, "--bots", "mcts:10", "--games", 4, "--seed", 1)

    def across(key):
        return [phase[key] and phase[key]["value"] for phase in report["shape"].values()]

    assert (across("choices"), across("decisions"), across("lead_changes")) == ([4, 2, 0], [1, 1, 0], [0, 0, 1])
    assert (across("out_of_turn"), across("stakes")) == ([0, 1, None], [0, 0, None])
    assert (report["figures"]["comebacks"]["value"], report["figures"]["late"]["value"]) == (1, pytest.approx(1 / 3))


def test_a_fair_game_yields_no_finding_of_bias():
    game, options = "goofspiel", ["--bots", "random", "--games", 200]
    assert not any(ask("playtest", game, *options, "--seed", seed)["to_change"] for seed in range(12))


def test_text_from_a_rules_file_stays_text(rules_file, tmp_path, capsys):
    text = RACE.replace("name: Race", "name: '<script>alert(1)</script> [red]'\n    seats: ['<b>$x^$', 雪, c]")
    page, sheet = tmp_path / "report.html", tmp_path / "games.csv"
    game = rules_file(text.replace("margin", "=1+margin"))
    assert run(["playtest", str(game), "--games", "20", "--html", str(page), "--csv", str(sheet)]) == 0
    assert "<script>alert(1)</script> [red]" in capsys.readouterr().out
    assert "measure =1+margin" in rows(sheet)[0]
    html = page.read_text("utf-8")
    assert "<script" not in html and "<b>" not in html and "&lt;script&gt;" in html
    assert not re.search(r'(src|href)="(?!data:)', html)
    charts = [ElementTree.fromstring(base64.b64decode(data)) for data in re.findall('base64,([^"]*)', html)]
    assert len(charts) == 6 and "<b>$x^$" in "".join(charts[0].itertext())


def test_an_output_cannot_overwrite_the_rules(rules_file):
    game = rules_file(RACE)
    assert "should end in" in ask("playtest", game, "--csv", game, status=2)["error"]
    assert "no such folder" in ask("playtest", game, "--html", game.parent / "no/r.html", status=2)["error"]


@pytest.mark.parametrize(
    ("target", "words"),
    [
        ("median turn: 1..2", "Did you mean `median turns`"),
        ("draws: 5..10", "with `%`"),
        ("mean turns: 9..3", "lower end first"),
        ("mean turns: short", "not a target"),
    ],
)
def test_a_bad_target_is_explained(rules_file, target, words):
    with pytest.raises(rulespec.RulesError, match=words):
        rulespec.load(rules_file(RACE.replace("median turns: 9..14", target)))


def test_the_case_study_variant_is_fair_and_short():
    report = ask(
        "playtest", "we_must_succeed", "--variant", "four_pieces", "--bots", "perfect", "--games", 4000, "--seed", 1
    )
    assert report["figures"]["first mover wins"]["value"] == pytest.approx(0.504, abs=0.02)
    assert report["figures"]["median turns"]["value"] == 126


def test_a_quick_run_gives_up_on_a_game_that_is_too_slow():
    run = Runner(1).run(rulespec.load("hex"), Plan(("mcts:500000",) * 2, 1, 1000), Quota(10, work=1000))
    assert run.tally.games == 0


@pytest.mark.parametrize("bots", ["random", "greedy"])
def test_an_endless_turn_is_told_from_a_long_one(rules_file, bots):
    text = """
        players: 1
        state: {face: 0..6}
        rules:
          turn: |
            repeat 3000 times: face = random(1..6)
            repeat until face > LIMIT: face = random(1..6)
        end: {over: {when: face > 5, winner: active}}
    """
    arguments = ["--bots", bots, "--games", 1, "--seed", 1]
    assert ask("playtest", rules_file(text.replace("LIMIT", "5")), *arguments)["mean_turns"] == 1
    (found,) = ask("playtest", rules_file(text.replace("LIMIT", "6")), *arguments, status=1)["diagnostics"]
    assert (found["code"], found["line"]) == ("endless-turn", 6)
