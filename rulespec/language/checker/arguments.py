"""Matches the arguments of a call with its parameters."""

from __future__ import annotations

from rulespec.language.report import Problem
from rulespec.language.syntax import Phrase, Syntax


def arguments_for(parameters: list[str], phrase: Phrase) -> dict[str, Phrase]:
    """Matches the arguments of a call, given in order or as `name = value`, with the parameters."""
    callee, *args = phrase.parts
    given = {}
    for parameter, arg in zip(parameters, args, strict=False):
        name, value = (arg.parts[0].word, arg.parts[1]) if arg.form is Syntax.NAMED else (parameter, arg)
        given[name] = value
    if len(args) != len(parameters) or set(given) != set(parameters):
        raise Problem("arguments", phrase.at, name=callee.word, usage=f"{callee.word}({', '.join(parameters)})")
    return {parameter: given[parameter] for parameter in parameters}
