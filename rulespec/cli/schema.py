"""`rulespec schema`"""

from __future__ import annotations

import click

from rulespec.language.shape import SCHEMA


@click.command()
def schema() -> None:
    """Print the JSON Schema with which an editor completes and describes a rules file's keys.

    Example: rulespec schema > rulespec.schema.json
    """
    print(SCHEMA.read_text(encoding="utf-8"), end="")
