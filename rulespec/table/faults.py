"""Tells of a fault in the rules without the values that it failed on, which may be secrets."""

from __future__ import annotations

from dataclasses import replace
from string import Formatter

from rulespec.errors import Diagnostic
from rulespec.language.messages import MESSAGES
from rulespec_interpreter.graph.faults import Trouble

_FAULTS = {trouble.value for trouble in Trouble}
_FIXED_BY_THE_RULES = {"subject", "range", "limit", "largest"}  # the blanks of a message that no position can change
_HOW_TO_SEE = "To see all of it, and every hand, open the saved match with `rulespec play FILE --testing`."


def is_fault(diagnostic: Diagnostic) -> bool:
    """Whether it arose in play, and not in reading the file."""
    return diagnostic.code in _FAULTS


def without_values(diagnostic: Diagnostic) -> Diagnostic:
    if not is_fault(diagnostic):
        return diagnostic
    wording, usual_hint = MESSAGES[diagnostic.code]
    blanks = {name for _, name, _, _ in Formatter().parse(wording) if name}
    message = diagnostic.message
    if not blanks <= _FIXED_BY_THE_RULES:
        message = f"The rules break here ({diagnostic.code.replace('-', ' ')}). The details could tell a secret."
    hint = "" if "{" in usual_hint else usual_hint
    return replace(diagnostic, message=message, hint=hint).with_hint(_HOW_TO_SEE)
