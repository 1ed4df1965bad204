"""Finds the tiny rules files: those in `rules/`, and the complete ones in the docs."""

import re
from pathlib import Path

HERE = Path(__file__).parent
DOCS = HERE.parents[1] / "docs"


def recipes(page):
    found = {}
    for section in re.split(r"(?m)^#+ ", (DOCS / page).read_text(encoding="utf-8")):
        title = re.sub(r"\W+", "_", section.partition("\n")[0].lower())
        for number, block in enumerate(re.findall(r"(?ms)^```yaml\n(.*?)^```", section)):
            found[title + "_" * number] = block
    return found


RECIPES = recipes("cookbook.md")
TINY_GAMES = {
    **{path.stem: path.read_text(encoding="utf-8") for path in sorted((HERE / "rules").glob("*.yaml"))},
    **RECIPES,
    **recipes("language.md"),
}
