"""What a script sees when a command is cut short."""

import json
import os
import subprocess
import sys

import pytest

from rulespec.cli import options
from rulespec.cli.main import run


@pytest.mark.parametrize("command", ["check", "solve", "play", "playtest"])
def test_ctrl_c_still_prints_one_object(command, monkeypatch, capsys):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(options, "settings", interrupt)
    assert run([command, "pig", "--json"]) == 130
    assert json.loads(capsys.readouterr().out) == {"error": "Interrupted."}


@pytest.mark.parametrize("more", [[], ["--json"], ["--json", "--players", "9"]])
def test_losing_the_reader_is_no_fault_of_the_rules(more):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "rulespec", "check", "pig", "--static", *more]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (done.returncode, done.stderr) == (130, b"")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize("more", [[], ["--json"]])
def test_a_full_disk_is_named(more):
    command = [sys.executable, "-m", "rulespec", "check", "pig", "--static", *more]
    with open("/dev/full", "w") as full:
        done = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr) == (2, "The output cannot be written: No space left on device.\n")
