"""The holes of planted_holes.yaml, as rules files."""

from pathlib import Path

import yaml

from rulespec.language.files import bundled_games

HOLES = yaml.safe_load(Path(__file__).with_name("planted_holes.yaml").read_text(encoding="utf-8"))


def plant(hole, folder):
    """Writes the game with the hole in it. Its examples are left out, so that only the search can find the hole."""
    text = bundled_games()[hole["game"]].read_text(encoding="utf-8").partition("\nexamples:")[0]
    for old, new in hole["change"].items():
        assert old in text, f"{hole['game']} no longer says {old!r}"
        text = text.replace(old, new)
    path = Path(folder) / f"{hole['game']}.yaml"
    path.write_text(text, encoding="utf-8")
    return path
