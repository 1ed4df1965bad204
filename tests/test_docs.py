"""Runs the examples on every page, simply by the page's being there.

- A YAML block with `rulespec: 1` is a game, which must load and pass its examples. A first line `# NAME.yaml` saves
  it under that name, and a block that starts `# add to NAME.yaml` is added to that file. Any other must be YAML.
- A CSV block is saved under the name in its first line, `# NAME.csv`.
- A page's Python blocks run one after another, in a folder that has games/ in it.
- A `rulespec` command in a shell block must be accepted, with the game, variants and options that it names.
"""

import csv
import json
import re
import shlex
import shutil
import sys
import types
from pathlib import Path

import click
import pytest
import yaml
from markdown_it import MarkdownIt

import rulespec
from rulespec.cli import options
from rulespec.cli.main import app, run
from rulespec.interface.game import load_game
from rulespec.language.files import GAMES, bundled_games

ROOT = Path(__file__).parents[1]
PAGES = [path.relative_to(ROOT).as_posix() for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]]


def blocks(page, *languages):
    tokens = MarkdownIt().parse((ROOT / page).read_text(encoding="utf-8"))
    return [token for token in tokens if token.type == "fence" and token.info in languages]


def save(block):
    """Gives the file that a YAML block makes or adds to, if any."""
    named = re.match(r"# (add to )?(\S+\.yaml)\n", block.content)
    if not named and not re.search(r"^rulespec: 1$", block.content, re.MULTILINE):
        return None
    path = Path(named[2] if named else f"line_{block.map[0] + 1}.yaml")
    path.write_text((path.read_text("utf-8") if named and named[1] else "") + block.content, encoding="utf-8")
    return path


def assert_accepted(line):
    words = shlex.split(re.split(r" [>|&#]", line)[0])[1:]
    if not words or words[0].startswith("-") or {"--help", "-h"} & set(words) or re.search(r"\bFILE\b|\[|\.\.\.", line):
        return
    commands = app.commands
    assert words[0] in commands, line
    given = commands[words[0]].make_context(words[0], words[1:]).params
    for file in given.get("files") or [given.get("file")]:
        if words[0] != "new" and file and (file in bundled_games() or Path(file).is_file()):
            load_game(file, options.settings(given["players"], given["variant"], given["sets"]))


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.copytree(GAMES, tmp_path / "games")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("page", PAGES)
def test_the_examples_on_a_page_work(page, monkeypatch):
    module = types.ModuleType("page")
    monkeypatch.setitem(sys.modules, "page", module)
    for block in blocks(page, "csv", "yaml", "python", "sh", "bash", "console"):
        if block.info == "csv":
            Path(re.match(r"# (\S+)", block.content)[1]).write_text(block.content, encoding="utf-8")
        elif block.info == "python":
            exec(compile("\n" * (block.map[0] + 1) + block.content, ROOT / page, "exec"), vars(module))
        elif block.info != "yaml":
            for line in re.findall(r"^(?:\$ )?(rulespec(?: .*)?)$", block.content.replace("\\\n", ""), re.MULTILINE):
                if not re.fullmatch(r"rulespec [\d.]+", line):
                    assert_accepted(line)
        elif path := save(block):
            assert run(["check", "--static", str(path)]) == 0, f"{page}, line {block.map[0] + 1}"
        else:
            assert yaml.load(block.content, yaml.BaseLoader)


@pytest.mark.parametrize("line", ["rulespec chek pig", "rulespec graph pig --nope", "rulespec graph pig --variant x"])
def test_a_wrong_command_would_be_noticed(line):
    with pytest.raises((AssertionError, click.ClickException, rulespec.UsageError)):
        assert_accepted(line)


def test_the_tutorial_finds_its_hole_and_then_mends_it(capsys):
    first, *later = blocks("docs/tutorial.md", "yaml")
    assert run(["check", str(save(first))]) == 1
    assert blocks("docs/tutorial.md", "text")[0].content in capsys.readouterr().out
    *_, windfall = map(save, later)
    assert run(["check", "orchard.yaml"]) == 0
    assert rulespec.load(windfall).options == {"crop": 30}


def test_the_manual_goes_on_with_a_starting_point_that_has_its_card_and_takes_its_effects(capsys):
    page = (ROOT / "docs/own-game.md").read_text(encoding="utf-8")
    assert run(shlex.split(blocks("docs/own-game.md", "sh")[0].content)[1:]) == 0
    effects = re.findall(r"(?m)^\| (.+\.) \| `(.+)` \|$", page)
    with open("town.csv", "a", encoding="utf-8", newline="") as sheet:
        csv.writer(sheet).writerows([f"New {number}", 1, 0, 0, *effect] for number, effect in enumerate(effects))
    (cell,) = re.findall(r"--vary (\S+)=", page)
    assert len(effects) > 10
    assert run(["check", "town.yaml", "--players", "2", "--time", "0.3", "--set", f"{cell}=1"]) == 0
    assert "warning" not in capsys.readouterr().out


@pytest.mark.parametrize("recipe", blocks("docs/cookbook.md", "yaml"), ids=lambda block: f"line {block.map[0] + 1}")
def test_a_recipe_has_no_hole_and_no_warning(recipe, rules_file, capsys):
    assert run(["check", str(rules_file(recipe.content)), "--time", "0.3", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["diagnostics"] == []


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_between_pages_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", (ROOT / page).read_text(encoding="utf-8")):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"
