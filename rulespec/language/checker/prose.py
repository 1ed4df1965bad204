"""Reads the parts of a file that are not code: yes and no, and `about`."""

from __future__ import annotations

from rulespec.language.checker import texts
from rulespec.language.checker.context import Context
from rulespec.language.checker.scope import Scope
from rulespec.language.document import Mapping, Scalar
from rulespec.language.fragments import paragraphs
from rulespec.language.naming import name_value
from rulespec.language.report import Problem
from rulespec.language.wording import worded
from rulespec_interpreter.graph.expressions import Expr
from rulespec_interpreter.graph.nodes import blanks
from rulespec_interpreter.graph.things import Form

TRUTHS = {"yes": True, "true": True, "on": True, "no": False, "false": False, "off": False}


def yes_or_no(value: Scalar | None) -> bool:
    if value and value.words.lower() not in TRUTHS:
        raise Problem("wants-truth", value.at)
    return value is not None and TRUTHS[value.words.lower()]


def about(context: Context, keys: Mapping, key: str = "about") -> str:
    """Prose, with what stands in braces filled in. A blank line starts a new paragraph."""
    filled = []
    with context.report.catching():
        text = keys.scalar(key)
        for paragraph in paragraphs(text) if text else ():
            assert text
            parts = texts.text(context, paragraph, Scope())
            filled.append(worded(parts, [_filled(context, blank, text) for blank in blanks(parts)]).strip())
    return "\n\n".join(filled)


def _filled(context: Context, blank: Expr, text: Scalar) -> str:
    at = blank.at if blank.at.file == text.at.file and text.at.start <= blank.at.start < text.at.end else text.at
    if blank.type.form is Form.NUMBERS:
        raise Problem("not-fixed", at)
    return name_value(blank.type, context.fixed(blank, at))
