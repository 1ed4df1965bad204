"""Reads the parts of a file that are not code: keys with parameters, yes and no, and `about`."""

from __future__ import annotations

import re

from interpreter.expressions import Expr
from interpreter.graph import blanks
from interpreter.things import Form
from rulespec.language.checker.context import Context
from rulespec.language.checker.scope import Scope
from rulespec.language.document import Entry, Mapping, Scalar
from rulespec.language.naming import name_value
from rulespec.language.report import Problem
from rulespec.language.tokens import is_name
from rulespec.language.wording import worded

TRUTHS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


def yes_or_no(value: Scalar | None) -> bool:
    if value and value.words.lower() not in TRUTHS:
        raise Problem("wants-truth", value.at)
    return value is not None and TRUTHS[value.words.lower()]


def parameters_of(entry: Entry) -> list[str]:
    """The names in the brackets of a key."""
    rest = entry.key.words[len(entry.name) :].strip()
    names = [name.strip() for name in rest[1:-1].split(",")] if rest[1:-1].strip() else []
    if rest and (not rest.endswith(")") or not all(map(is_name, names)) or len(set(names)) < len(names)):
        raise Problem("parameters", entry.key.at, name=entry.name)
    return names


def about(context: Context, keys: Mapping, key: str = "about") -> str:
    """Prose, with what stands in braces filled in. A blank line starts a new paragraph."""
    paragraphs = []
    with context.report.catching():
        text = keys.scalar(key)
        for found in re.finditer(r"\S(?:[^\n]++|\n(?![ ]*+\n))*+", text.text) if text else ():
            assert text
            parts = context.expressions.text(text.part(found.start(), found.start() + len(found[0].rstrip())), Scope())
            paragraphs.append(worded(parts, [_filled(context, blank, text) for blank in blanks(parts)]).strip())
    return "\n\n".join(paragraphs)


def _filled(context: Context, blank: Expr, text: Scalar) -> str:
    at = blank.at if blank.at.file == text.at.file and text.at.start <= blank.at.start < text.at.end else text.at
    if blank.type.form is Form.NUMBERS:
        raise Problem("not-fixed", at)
    return name_value(blank.type, context.fixed(blank, at))
