"""Works out which mistake made the parser refuse a line, and what to type instead."""

from __future__ import annotations

from itertools import pairwise, takewhile

from lark import Token, UnexpectedToken

from rulespec.language.document import Scalar
from rulespec.language.plain_english import translation, words_apart
from rulespec.language.report import Problem, did_you_mean
from rulespec.language.tokens import OPENERS, RESERVED, span_of

_BLOCK_WORDS = ("_IF", "_ELSE", "_FOR", "_TOGETHER", "_REPEAT", "_PRIVATELY", "_DEPENDING")
_PATTERNS = {
    "_LET": "let NAME = VALUE",
    "_MOVE": "move WHAT to PLACE` or `move WHAT to ROW at POSITION",
    "_DRAW": "draw 1 from PLACE to PLACE",
    "DRAW_UP_TO": "draw up to 5 from PLACE to PLACE",
    "_SWAP": "swap ONE with OTHER",
    "_PASS": "pass hand left",
    "_SAY": 'say "TEXT"',
    "_SHOW": "show WHAT to PLAYERS",
    "_FOR": "for NAME in SET:",
    "_TOGETHER": "together for NAME in PLAYERS:",
    "_REPEAT": "repeat 3 times:` or `repeat until CONDITION:",
    "_PRIVATELY": "privately among PLAYERS:",
    "_DEPENDING": "depending on VALUE:",
}
_FOREIGN = {"elif": "else if", "while": "repeat until", "return": "stop", "break": "stop", "print": "say"}
TIE_BREAK = "To break ties, write `most(p.score, then the lowest p.debt for p in players)`."
_TRIAL = "To try a move, put its lines in a rule, and write `VALUE after rule()`."


def _is_a_tie_break(tokens: list[Token], stumble: Token) -> bool:
    """Whether the line stumbles on a try at a second figure."""
    ranks = any(name in ("most", "least") and bracket == "(" for name, bracket in pairwise(tokens))
    has_then = any(one == "then" or one.type == "THEN" for one in tokens)
    return ranks and (has_then or stumble in ("for", ",")) and tokens[0].type != "_IF"


def syntax_problem(code: Scalar, tokens: list[Token], error: UnexpectedToken, is_statement: bool) -> Problem:
    first = tokens[0]
    token = error.token
    ended = token.type == "$END"
    at = span_of(code, tokens[-1] if ended else token)
    pattern = f"This line is written `{_PATTERNS[first.type]}`." if first.type in _PATTERNS else ""
    before = tokens[[id(one) for one in tokens].index(id(token)) - 1] if not ended else tokens[-1]
    if ended and first.type in _BLOCK_WORDS and "COLON" in (error.accepts or error.expected):
        return Problem("missing-colon", at, word=first)
    if ended:
        lacks_else = "_ELSE" in error.expected and any(one.type == "_IF" for one in tokens[1:])
        return Problem(
            "unfinished", at, "A value with `if` needs an `else`." if lacks_else else pattern, word=tokens[-1]
        )
    if first.type == "_PASS":
        return Problem("unexpected", at, pattern, word=token)
    if _is_a_tie_break(tokens, token):
        return Problem("unexpected", at, TIE_BREAK, word=token)
    earlier = [one for one in reversed(tokens) if span_of(code, one) < at]
    if any(one == "after" for one in takewhile(lambda one: one != "(", earlier[:-1])):
        return Problem("unexpected", at, _TRIAL, word=token)
    if token.type == "EQUAL":
        return Problem("lone-equals", at)
    if token.type in ("COMPARISON", "IS") and before.type in ("COMPARISON", "IS", "EQUAL"):
        return Problem("unexpected", at, "Comparisons are `is`, `is not`, `<`, `<=`, `>` and `>=`.", word=token)
    if token.type in ("COMPARISON", "IS") and before.type in ("NAME", "NUMBER", "RPAR"):
        return Problem("unexpected", at, "Compare two things at a time: `a < b and b < c`.", word=token)
    if token == "," and "reshuffling" in tokens:
        return Problem("unexpected", at, "Write `reshuffling` with no comma before it.", word=token)
    if hint := translation(tokens, token, is_statement):
        return Problem("unexpected", at, hint, word=token)
    if is_statement and first.type == "NAME" and before is first:
        known = [*OPENERS, *RESERVED]
        hint = f"Write `{_FOREIGN[first]}` instead." if first in _FOREIGN else did_you_mean(first, known)
        if hint:
            return Problem("unexpected", span_of(code, first), hint, word=first)
    joiners = ["where", "within", "otherwise", "chooses", "agrees to", "goes next", "takes a turn", "times"]
    hint = did_you_mean(token, joiners) if token.type == "NAME" else ""
    if not hint and not pattern and token.type == before.type == "NAME":
        hint = words_apart(tokens, token, is_statement)
    return Problem("unexpected", at, hint or pattern, word=token)
