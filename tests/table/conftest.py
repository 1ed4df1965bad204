import io
from pathlib import Path

import pytest

from rulespec.cli.main import run


@pytest.fixture
def sample():
    return lambda name: Path(__file__).with_name("rules") / f"{name}.yaml"


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def play(in_empty_folder, monkeypatch, capsys):
    """Runs `rulespec play` in an empty folder with some lines typed, and gives its status and all that it printed."""
    monkeypatch.setenv("COLUMNS", "80")

    def play(arguments, *typed):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{line}\n" for line in typed)))
        status = run(["play", *(arguments.split() if isinstance(arguments, str) else map(str, arguments))])
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return play
