"""The server as a real editor meets it: in files with CRLF and a BOM, and with an emoji before the cursor."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from editing import CARDS, ORCHARD, Editor

from rulespec.lsp.colours import COLOURS

ROOT = Path(__file__).parents[2]


def as_on_windows(text):
    return "\ufeff" + text.replace("\n", "\r\n")


def coloured(data, text):
    lines = [line.encode("utf-16-le") for line in text.splitlines()]
    line = column = 0
    for down, right, length, colour, _ in zip(*[iter(data)] * 5, strict=True):
        line, column = line + down, right + (0 if down else column)
        yield line + 1, lines[line][2 * column : 2 * (column + length)].decode("utf-16-le"), COLOURS[colour]


@pytest.mark.skipif(not shutil.which("nvim"), reason="needs Neovim: apt-get install neovim")
def test_a_session(tmp_path):
    folder = tmp_path / "mes règles"
    folder.mkdir()
    editor = Editor(folder, game_yaml=as_on_windows(ORCHARD), cards_csv=as_on_windows(CARDS))
    homes = {f"XDG_{name}_HOME": str(tmp_path) for name in ("CACHE", "DATA", "STATE")}
    ours = {"PYTHON": sys.executable, "PYTHONPATH": os.pathsep.join(map(str, [ROOT, ROOT / "interpreter"]))}
    command = ["nvim", "--headless", "--clean", "-n", "-S", Path(__file__).with_name("in_neovim.lua")]
    subprocess.run(
        command, cwd=folder, env=os.environ | homes | ours, stdin=subprocess.DEVNULL, timeout=300, check=True
    )
    seen = json.loads((folder / "seen.json").read_text(encoding="utf-8"))
    assert (29, "worth", "function") in list(coloured(seen.pop("colours", []), ORCHARD)), seen
    assert {"worth", "fruit"} <= set(seen["offers"]) and "hand" not in seen.pop("offers")
    assert seen.pop("sections")[:3] == ["options", "kinds", "components"]
    assert seen == {
        "slip": ["wroth"],
        "hover": "card.worth (definition): a number\n\nEveryone can work it out.",
        "references": 7,
        "refusal": "`if` is a word of the language. Choose another name.",
        "definition": [18, "worth"],
        "failed_example": ["Ann.score is 3"],
        "slip_in_cell": ["scor"],
        "overtaken": "A file changed while the new name was being tried, so nothing was renamed. Try again.",
        "missing_sheet": ["cards.csv"],
    }
    for file, text in (("game.yaml", ORCHARD), ("cards.csv", CARDS)):
        assert Path(editor.path(file)).read_bytes() == as_on_windows(text.replace("score", "pünktchen")).encode()
