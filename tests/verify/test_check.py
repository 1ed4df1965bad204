"""`rulespec check`, as a user runs it."""

import json
import re
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import rulespec
from rulespec.cli.checking import watching
from rulespec.cli.main import run
from rulespec.language.files import bundled_games
from rulespec.table import saves
from rulespec.verify.properties import ALWAYS_A_CHOICE, CAN_END, NO_FAULT
from rulespec.verify.prover_process import ProverProcess
from rulespec_interpreter.graph.faults import Trouble

LADDER = """
    rulespec: 1
    players: 1
    state:
      rung: 0..9
      noise: 0..{noise}
    rules:
      turn:
        actions:
          climb: rung += 1
          fidget: {{when: noise < {noise} - 3, pick: n in 1..3, do: noise = (noise * 3 + n) mod ({noise} - 3)}}
          {more}
    end:
      top: {{when: rung is {top}, winner: active}}
    {rest}
"""


@pytest.fixture
def ladder(rules_file):
    def write(more="", rest="", top=5, is_huge=False):
        return rules_file(LADDER.format(more=more, rest=rest, top=top, noise=300_000_001 if is_huge else 5))

    return write


@pytest.fixture
def check(capsys):
    def command(*arguments, status=0):
        assert run(["check", *map(str, arguments), "--json"]) == status
        result = json.loads(capsys.readouterr().out)
        result["by_name"] = {one["property"]: one for one in reversed(result.get("verdicts", []))}
        return result

    return command


def verdicts(result):
    return {name: one["verdict"] for name, one in result["by_name"].items()}


def test_the_founding_race_is_proved_for_three_in_every_variant_asked(check):
    result = check("we_must_succeed", "--players", 3, "--set", "squares=9", "--time", 300)
    assert {one["verdict"] for one in result["verdicts"]} == {"proved"}
    assert result["by_name"]["never below Start"]["states"] > 1_000_000
    assert {(one["variant"], one["players"]) for one in result["verdicts"]} == {
        (None, 3),
        ("long", 3),
        ("four_pieces", 3),
    }


def test_the_race_as_written_leaves_a_player_stuck_on_turn_six(check):
    result = check("as_written/we_must_succeed", "--players", 2, "--time", 100, status=1)
    stuck = result["by_name"][ALWAYS_A_CHOICE]
    assert (stuck["verdict"], stuck["turn"], stuck["shortest"], len(stuck["trace"])) == ("broken", 6, True, 12)
    assert stuck["trace"][-2:] == ["base camp", "no"]
    assert verdicts(result)["never below Start"] == "proved"
    assert verdicts(result)[CAN_END] == "not_found"
    assert [one["code"] for one in result["diagnostics"]] == ["no-choice"]


def test_cascades_as_written_draws_from_an_empty_deck_and_the_trace_is_saved(check, tmp_path):
    path = tmp_path / "hole.save.json"
    result = check("as_written/cascades", "--variant", "wide", "--save", path, status=1)
    assert [one["code"] for one in result["diagnostics"]] == ["draw-from-nothing"]
    fault = result["by_name"][NO_FAULT]
    assert not fault["shortest"]
    assert len(saves.decode(path.read_bytes()).moves) == len(fault["trace"])


@pytest.mark.parametrize("name", [name for name in bundled_games() if "/" not in name])
def test_every_bundled_game_passes(check, name):
    result = check(name, "--time", 0.1, "--players", rulespec.load(name).players)
    assert result["diagnostics"] == []
    assert result["verdicts"]


def test_a_story_is_told_in_words(capsys):
    assert run(["check", "as_written/we_must_succeed", "--players", "2", "--variant", "long", "--time", "100"]) == 1
    printed = capsys.readouterr().out
    assert "The shortest way there takes 12 steps (long, 2 players):" in printed
    assert "calls for a base camp." in printed
    assert "On turn 6: Player 1 has no choice" in printed


def test_a_story_ends_in_the_position_that_breaks_the_invariant(capsys, ladder):
    assert run(["check", str(ladder(rest="invariants: {low: rung < 3}"))]) == 1
    position = capsys.readouterr().out.partition("The position:")[2].partition("Broken")[0]
    assert re.search(r"rung:? 3", position)


def test_one_broken_invariant_does_not_prove_one_that_breaks_later(check, ladder):
    result = check(ladder(rest="invariants: {low: rung < 2, lowish: rung < 4}"), status=1)
    assert verdicts(result) == {"low": "broken"} | dict.fromkeys(
        ["lowish", NO_FAULT, ALWAYS_A_CHOICE, CAN_END], "not_found"
    )
    assert result["by_name"]["low"]["trace"] == ["climb", "climb"]
    assert result["by_name"]["lowish"]["limit"] == "hole"


def test_each_invariant_that_is_false_in_one_position_is_broken(check, ladder, capsys):
    path = ladder(rest="invariants: {low: rung < 2, calm: noise >= 0, odd: rung is not 2, same: rung < 2}")
    result = check(path, status=1)
    assert [name for name, verdict in verdicts(result).items() if verdict == "broken"] == ["same", "odd", "low"]
    assert result["by_name"]["odd"]["trace"] == ["climb", "climb"]
    run(["check", str(path)])
    assert capsys.readouterr().out.count("The way there is the same as above.") == 2


@pytest.mark.parametrize(
    ("rest", "steps", "hint"),
    [
        ("progress: 6 / (3 - rung)", 3, "`progress`"),
        ("measures: {pace: {each_turn: 6 / (2 - rung)}}", 2, "`pace`"),
        ("measures: {calm: 6 / noise}", 5, "`calm`"),
        ("measures: {share: winner.seat / noise}", 5, "`share`"),
    ],
)
def test_a_fault_in_progress_or_a_measure_is_a_hole_that_does_not_stop_play(check, ladder, rest, steps, hint):
    path = ladder(rest=rest)
    result = check(path, status=1)
    fault = result["by_name"][NO_FAULT]
    assert (fault["code"], fault["trace"]) == ("division-by-zero", ["climb"] * steps)
    assert hint in result["diagnostics"][0]["hint"]
    state = rulespec.load(path).start()
    for _ in range(5):
        state = state.after("climb")
    assert state.ending == "top"


@pytest.mark.parametrize(
    "measures",
    ["{at_the_top: 6 / rung}", "{below_it: {each_turn: 6 / (5 - rung)}}", "{rested: {each_turn: 6 / (9 - rung)}}"],
)
def test_a_measure_need_only_make_sense_when_it_is_read(check, ladder, measures):
    rest = "\n            ".join(["rest: |", "let was = rung", "rung = 9", "active chooses n in 1..2", "rung = was"])
    assert verdicts(check(ladder(rest, f"measures: {measures}")))[NO_FAULT] == "proved"


def test_a_fault_in_a_payoff_is_a_hole(check, rules_file):
    text = LADDER.format(more="", rest="", top=5, noise=5).replace("winner: active", "payoff: 6 / noise")
    assert check(rules_file(text), status=1)["by_name"][NO_FAULT]["code"] == "division-by-zero"


def test_induction_does_not_prove_a_game_whose_measure_can_fault(ladder):
    path = ladder(rest="measures: {odd: 1 / (noise * 3 mod 299999989 - 77)}", is_huge=True)
    with closing(ProverProcess()) as prover:
        proofs = list(prover.proofs(rulespec.load(path), lambda: True))
    assert Trouble.DIVISION_BY_ZERO in {doubt.site.trouble for doubt in proofs[-1].doubts}


def test_the_verdicts_are_grouped_and_each_property_is_named_once(capsys, ladder):
    assert run(["check", str(ladder(rest="invariants: {sane: rung >= 0}"))]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    assert f"Proved sane {NO_FAULT} {ALWAYS_A_CHOICE} {CAN_END}" in printed
    assert run(["check", str(ladder(rest="invariants: {low: rung < 2}"))]) == 1
    printed = " ".join(capsys.readouterr().out.split())
    assert "Broken low Open 3 other properties" in printed
    assert "1 player broken after 2 steps" in printed


def test_a_label_that_breaks_down_is_a_hole_just_before_that_choice(check, ladder, tmp_path):
    path, save = ladder('wave: {label: "wave {6 / (2 - rung)}", do: stop}'), tmp_path / "hole.save.json"
    fault = check(path, "--save", save, status=1)["by_name"][NO_FAULT]
    assert (fault["code"], fault["trace"]) == ("division-by-zero", ["climb", "climb"])
    assert len(saves.decode(save.read_bytes()).moves) == 2


def test_a_question_that_breaks_down_is_a_hole(check, rules_file):
    text = LADDER.format(more="", rest="", top=5, noise=5)
    path = rules_file(text.replace("actions:", "ask: Climb {6 / (2 - rung)}?\n        actions:"))
    fault = check(path, status=1)["by_name"][NO_FAULT]
    assert (fault["code"], fault["trace"]) == ("division-by-zero", ["climb", "climb"])


def test_a_refusal_names_the_one_of_several_files_that_it_is_about(check):
    error = check("pig", "tic_tac_toe", "--players", 3, "--static", status=2)["error"]
    assert "tic_tac_toe.yaml: This game is for 2 players" in error


def test_a_hole_before_any_choice_has_an_empty_trace(check, ladder):
    assert check(ladder(rest="invariants: {high: rung > 0}"), status=1)["by_name"]["high"]["trace"] == []


def test_a_hole_in_one_variant_leaves_the_others_proved(check, ladder):
    result = check(ladder(rest="variants: {tall: {end: {top: {when: rung is 10}}}}"), status=1)
    assert {one["variant"] for one in result["verdicts"] if one["verdict"] != "proved"} == {"tall"}
    assert "(with variant tall, 1 player)" in result["diagnostics"][0]["message"]


PIT = """fall: {when: rung is 3, do: rung = 7}"""
NO_WAY_OUT = (
    "variants: {pit: {rules: {turn: {actions: {climb: {when: rung < 7}, fidget: {when: rung < 7}, rest: rung += 0}}}}}"
)


@pytest.mark.parametrize("is_huge", [False, True])
def test_a_position_from_which_the_game_can_never_end(check, ladder, is_huge):
    result = check(ladder(PIT, NO_WAY_OUT, is_huge=is_huge), "--variant", "pit", "--time", 1, status=1)
    trap = result["by_name"][CAN_END]
    assert (trap["trace"], trap["shortest"]) == (["climb", "climb", "climb", "fall"], not is_huge)
    assert result["diagnostics"][0]["code"] == "never-ends"


def test_a_trap_far_beyond_the_listed_states_is_found_by_sampling(check, rules_file):
    path = rules_file("""
        rulespec: 1
        players: 1
        state: {rung: 0..61, noise: 0..300000001}
        rules:
          turn:
            actions:
              climb: {when: rung < 60, pick: n in 1..3, do: "rung += 1\\nnoise = (noise * 3 + n) mod 300000000"}
              leap: {when: rung is 58, do: rung = 61}
              rest: {when: otherwise}
        end:
          top: {when: rung is 60, winner: active}
    """)
    trap = check(path, "--time", 2, status=1)["by_name"][CAN_END]
    assert (len(trap["trace"]), trap["trace"][-1]) == (59, "leap")


def test_being_able_to_stall_is_no_hole(check, ladder):
    assert set(verdicts(check(ladder("rest: rung += 0"))).values()) == {"proved"}


def test_steering_opens_a_lock_that_random_play_never_would(check, rules_file):
    path = rules_file("""
        rulespec: 1
        players: 1
        state: {pins: 0..24, noise: 0..300000001, quits: yes or no}
        rules:
          turn: |
            let digit = random(0..9)
            noise = (noise * 10 + digit) mod 30000001
            pins = pins + 1 if digit is (pins * pins + 3) mod 10 else 0
            quits = digit is 9 and pins is 0
        end:
          gives_up: {when: quits, winner: nobody}
    """)
    assert len(check(path, status=1)["by_name"][NO_FAULT]["trace"]) >= 25  # one random game in 10^25


@pytest.mark.parametrize(
    ("options", "limit"), [(["--time", 0.2], "growth"), (["--time", 0.5, "--memory", 1], "memory")]
)
def test_what_is_not_proved_says_what_was_tried(check, ladder, options, limit):
    verdict = check(ladder(is_huge=True), "--seed", 7, *options)["by_name"][NO_FAULT]
    assert (verdict["verdict"], verdict["limit"], verdict["seed"]) == ("not_found", limit, 7)
    assert min(verdict["states"], verdict["depth"], verdict["games"], verdict["steps"]) > 0


DEAD_PARTS = """jump:
            when: rung is 8
            do: |
              if noise is 1: rung = 0
          hop: |
            if rung > 6: rung = 0
            if is_hard: rung = 0"""


@pytest.mark.parametrize("is_huge", [False, True])
def test_what_never_occurs_is_a_warning_only_when_it_is_proved(check, ladder, is_huge):
    rest = "  lost: {when: rung is 9, winner: nobody}\n    options: {is_hard: {default: no}}"
    result = check(ladder(DEAD_PARTS, rest, is_huge=is_huge), "--time", 0.2 if is_huge else 100)
    listed = [(one["kind"], one["name"], one["line"], one["certain"]) for one in result["unreached"]]
    sure = not is_huge
    assert listed == [("action", "jump", 11, sure), ("branch", "yes", 16, sure), ("ending", "lost", 20, sure)]
    assert [one["code"] for one in result["diagnostics"]] == ["never-occurs"] * 3 * sure


def test_a_failing_example_does_not_stop_the_search(check, ladder):
    result = check(ladder(rest="examples: {two: {play: [climb], expect: [rung is 2]}}"), status=1)
    assert "as the value is 1" in result["diagnostics"][0]["message"]
    assert set(verdicts(result).values()) == {"proved"}


def test_a_mistake_in_one_file_does_not_hide_the_next(check, ladder):
    result = check(ladder("slip: rugn -= 1"), "kuhn_poker", status=1)
    assert "rung" in result["diagnostics"][0]["hint"]
    assert {Path(one["file"]).stem for one in result["verdicts"]} == {"kuhn_poker"}


@pytest.mark.parametrize(
    "options",
    [["--time", "0"], ["--time", "nan"], ["--memory", "0"], ["--watch"], ["--players", "9"], ["nowhere.yaml"]],
)
def test_wrong_usage(check, options):
    assert check("pig", *options, status=2)["error"]


def test_a_static_check_loads_no_native_code():
    program = (
        "import sys; from rulespec.cli.main import run; status = run(['check', '--static', 'cascades']);"
        "print(status, {'numpy', 'llvmlite', 'scipy'} & set(sys.modules))"
    )
    root = Path(rulespec.__file__).parents[1]
    printed = subprocess.run([sys.executable, "-c", program], cwd=root, capture_output=True, text=True).stdout
    assert printed.endswith("examples pass.\n0 set()\n")


def test_watching_checks_again_when_an_extended_file_is_saved(ladder, rules_file, capsys, monkeypatch):
    base, house = ladder(), rules_file("rulespec: 1\nextends: game.yaml\n", "house.yaml")
    text = base.read_text()
    edits = iter([lambda: base.write_text(text.replace("+= 1", "+= 2 ")), base.unlink, lambda: base.write_text(text)])

    def edit_while_it_waits(files):
        next(edits, interrupt)()
        waiting(files)

    def interrupt():
        raise KeyboardInterrupt

    waiting = watching.Saves.wait
    monkeypatch.setattr(watching.Saves, "wait", edit_while_it_waits)
    assert run(["check", str(house), "--watch"]) == 130
    runs = capsys.readouterr().out.split("Watching for a save")
    assert ["is proved" in runs[0], "1 hole" in runs[1], "1 error" in runs[2], "is proved" in runs[3]] == [True] * 4


def test_every_property_that_was_seen_to_break_is_broken(check, ladder):
    invariants = ", ".join(f"not {rung}: rung is not {rung}" for rung in range(2, 10))
    result = check(ladder("leap: {pick: n in 2..9, do: rung = n}", f"invariants: {{{invariants}}}"), status=1)
    assert {verdicts(result)[f"not {rung}"] for rung in range(2, 10)} == {"broken"}


def test_a_hole_that_cannot_be_saved_still_has_its_verdict(check, ladder):
    path = ladder(rest="invariants: {low: rung < 2}")
    rules = path.read_text()
    result = check(path, "--save", path, status=2)
    assert "would be lost" in result["error"] and path.read_text() == rules
    result = check(path, "--save", path.parent / "absent" / "hole.json", status=2)
    assert "cannot be written" in result["error"] and verdicts(result)["low"] == "broken"


@pytest.mark.parametrize(
    ("shown", "trace"),
    [
        ("{value: 6 / (2 - rung), seen_by: everyone}", ["climb", "climb"]),
        ("{value: rung, seen_by: player if 6 / (2 - rung) > 0 else nobody}", ["climb", "climb"]),
        ("{value: 6 / (2 - rung), seen_by: player if rung < 2 else nobody}", None),
    ],
)
def test_a_fault_in_what_is_shown_is_a_hole(check, ladder, shown, trace):
    result = check(ladder(rest=f"define: {{player.pace: {shown}}}"), status=1 if trace else 0)
    assert result["by_name"][NO_FAULT].get("trace") == trace


def test_a_fault_in_whom_to_show_is_a_hole(check, ladder):
    path = ladder("wave: show rung to (active if 6 / (2 - rung) > 0 else nobody)")
    assert check(path, status=1)["by_name"][NO_FAULT]["trace"] == ["climb", "climb", "wave"]
