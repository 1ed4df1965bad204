"""`rulespec check`"""

from __future__ import annotations

from typing import Annotated

import typer

from rulespec.cli import options, output
from rulespec.errors import Diagnostic, RulesError
from rulespec.verify.examples import run_examples
from rulespec.verify.survey import survey


def check(
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Rules files, or names of bundled games.")],
    static: Annotated[bool, typer.Option("--static", help="Only read the file and run its examples.")] = False,
    players: options.Players = None,
    variant: options.Variants = None,
    sets: options.Sets = None,
    as_json: options.Json = False,
) -> int:
    """Find the mistakes in a rules file.

    Example: rulespec check games/cascades.yaml
    """
    diagnostics: list[Diagnostic] = []
    for file in files:
        try:
            found = survey(file, options.settings(players, variant, sets))
            for game in found.with_examples:
                run_examples(game, found.report)
            diagnostics += found.report.diagnostics()
        except RulesError as error:
            diagnostics += error.diagnostics
    if as_json:
        output.print_json({"diagnostics": [output.as_json(one) for one in diagnostics], "verdicts": []})
    else:
        output.print_diagnostics(output.console(), diagnostics)
    if RulesError(diagnostics).is_past_a_limit:
        return output.REFUSED
    return output.RULES_AT_FAULT if any(one.severity == "error" for one in diagnostics) else output.FINE
