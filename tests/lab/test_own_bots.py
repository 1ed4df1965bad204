"""A user's bot is code with bugs of its own."""

import signal
import subprocess
import sys

from lab_runs import ask


def bot(folder, line):
    (path := folder / "mine.py").write_text(
        "import sys, time\n"
        "class Mine:\n"
        "    def __init__(self, game, seat, rng): pass\n"
        "    def choose(self, samples):\n"
        f"        {line}\n"
        "        return samples[0].choices()[0]\n"
    )
    return f"{path}:Mine"


def test_what_a_bot_prints_stays_out_of_the_report(tmp_path, capsys):
    assert ask("playtest", "tic_tac_toe", "--bots", bot(tmp_path, "print('hmm')"), "--games", 2)["games"] == 2
    assert "hmm" in capsys.readouterr().err


def test_a_bot_that_exits_is_blamed(tmp_path):
    assert "SystemExit" in ask("playtest", "tic_tac_toe", "--bots", bot(tmp_path, "sys.exit()"), status=2)["error"]


def test_ctrl_c_gets_past_a_bot_that_never_returns(tmp_path):
    spec = bot(tmp_path, "print('stuck', flush=True); time.sleep(1000)")
    with subprocess.Popen(
        [sys.executable, "-m", "rulespec", "playtest", "tic_tac_toe", "--bots", spec, "--games", "1"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            assert b"stuck" in process.stderr.readline()
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 130
        finally:
            process.kill()


def test_a_sweep_does_not_resume_with_an_edited_bot(tmp_path):
    command = "sweep", "pig", "--vary", "goal=10", "--games", 2, "--max-turns", 3, "--results", tmp_path / "kept.json"
    ask(*command, "--bots", bot(tmp_path, "pass"))
    ask(*command, "--bots", bot(tmp_path, "pass"))
    assert "other rules, bots" in ask(*command, "--bots", bot(tmp_path, "samples = samples[:1]"), status=2)["error"]
