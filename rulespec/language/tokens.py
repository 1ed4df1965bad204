"""Cuts code into tokens. Most keywords count only where they could be meant, so designers can use them too."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

from lark import Token

from rulespec.language.document import Scalar
from rulespec.language.report import Problem
from rulespec_interpreter.graph.span import Span

RESERVED = frozenset({"if", "else", "for", "not", "can"})
# These count only at the start of a statement, or straight after a value.
OPENERS = frozenset(
    {"let", "move", "draw", "swap", "shuffle", "pass", "say", "show", "stop"}
    | {"repeat", "together", "privately", "depending"}
)
_JOINERS = frozenset(
    {"from", "times", "to", "under", "with", "as", "otherwise", "where", "or", "and", "in", "of", "within", "at"}
)
EXTREMES = {"highest": True, "most": True, "lowest": False, "least": False, "fewest": False}  # is higher better?
YES_OR_NO = "yes or no"  # one name, after `in`
_FOLLOWERS = {"_REPEAT": "until", "_PRIVATELY": "among", "_DEPENDING": "on"}
_OPENING_PHRASES = {
    ("draw", "up", "to"): "DRAW_UP_TO",
    ("end", "turn"): "_END_TURN",
    ("check", "endings"): "_CHECK_ENDINGS",
    ("forget", "positions"): "_FORGET_POSITIONS",
    ("reveal", "choices"): "_REVEAL_CHOICES",
}
_JOINING_PHRASES = {
    ("is", "not"): "IS",
    ("is",): "IS",
    ("not", "in"): "_NOT_IN",
    ("agrees", "to"): "_AGREES_TO",
    ("goes", "next"): "_GOES_NEXT",
    ("takes", "a", "turn"): "_TAKES_A_TURN",
    ("secretly", "chooses"): "CHOOSES",
    ("openly", "chooses"): "CHOOSES",
    ("chooses",): "CHOOSES",
    ("after",): "_AFTER",
    **{("then", *article, extreme): "THEN" for article in ((), ("the",)) for extreme in EXTREMES},
    ("mod",): "MOD",
    ("reshuffling",): "_RESHUFFLING",
}
_CHANGES = ("+=", "-=", "*=", "/=")
# For editors: what can start a statement, what can follow a value, and every word of those.
_FOLLOWED = (f"{opener[1:].lower()} {follower}" for opener, follower in _FOLLOWERS.items())
OPENING_WORDS = sorted({*OPENERS, *_FOLLOWED, *map(" ".join, _OPENING_PHRASES)})
JOINING_WORDS = sorted({*_JOINERS, *map(" ".join, _JOINING_PHRASES)})
KEYWORDS = frozenset(" ".join([*RESERVED, *OPENING_WORDS, *JOINING_WORDS]).split())
_SIGNS = {
    **dict.fromkeys(_CHANGES, "CHANGE"),
    **dict.fromkeys(["==", "!=", "<=", ">=", "<", ">"], "COMPARISON"),
    **dict.fromkeys("+-", "SIGN"),
    **dict.fromkeys("*/", "SCALE"),
    **{"..": "_DOTS", ".": "DOT", ",": "COMMA", ":": "COLON", "=": "EQUAL"},
    **{"(": "LPAR", ")": "RPAR", "{": "LBRACE", "}": "RBRACE"},
}
# What word processors make of signs.
_LOOK_ALIKES = str.maketrans(
    {"−": "-", "–": "-", "—": "-", "‑": "-", "×": "*", "÷": "/", "≤": "<=", "≥": ">=", "≠": "!=", "…": ".."}
)
_SUITS = "♠-♧"  # these count as letters, so that a card can be written `Q♠`
# A blank in a quoted text may have quotes of its own. Its braces nest three deep.
_BLANK = r"\{(?:[^{}\n]|\{(?:[^{}\n]|\{[^{}\n]*+\})*+\})*+\}"
_ENDS_A_VALUE = frozenset({"NAME", "NUMBER", "STRING", "RPAR", "RBRACE"})


@cache
def _pattern(with_marks: bool) -> re.Pattern[str]:
    # Many scripts write vowels as combining marks, which \w leaves out.
    marks = (
        "".join(chr(c) for c in range(0x300, 0x10000) if unicodedata.category(chr(c))[0] == "M") if with_marks else ""
    )
    return re.compile(
        r"(?P<skip>[\s\u200b]+|\#[^\n]*)|(?P<decimal>[0-9]+\.[0-9]+)"
        rf"""|(?P<STRING>["“”„](?:{_BLANK}|[^"“”\n])*+["“”]|['‘’](?:{_BLANK}|[^'‘’\n])*+['‘’])"""
        r"""|(?P<unclosed>["“”„'‘’].*)"""
        rf"|(?P<NUMBER>[0-9]+(?![\w{_SUITS}]))|(?P<NAME>[\w{marks}{_SUITS}]+)"
        r"|(?P<sign>[-−–+*×/÷=!<>]=|\.\.|&&|\|\||.)"
    )


def is_name(text: str) -> bool:
    found = _pattern(not text.isascii()).fullmatch(text)
    return found is not None and found.lastgroup == "NAME" and text not in RESERVED


def raw_tokens(code: Scalar) -> list[re.Match[str]]:
    return [found for found in _pattern(not code.text.isascii()).finditer(code.text) if found.lastgroup != "skip"]


def words_of(code: Scalar) -> list[Scalar]:
    """Its names and keywords."""
    return [code.part(*token.span()) for token in raw_tokens(code) if token.lastgroup == "NAME"]


def span_of(code: Scalar, token: Token) -> Span:
    return code.span(token.start_pos or 0, token.end_pos or 0)


def _hint_for_apostrophe(text: str, position: int) -> str:
    """Empty if the mark there follows no word."""
    before = re.search(r"(?:[A-Z]\w* )*\w[\w-]*$", text[:position])
    after = re.match(r"['’][\w'’-]*(?: [A-Z][\w'’-]*)*", text[position:])
    if not before or not after:
        return ""
    if before[0].islower() and after[0][1:] == "s":
        return f"To say whose, write a dot, as in `{before[0]}.score`."
    return f'A name with an apostrophe goes in double quotes: `"{before[0]}{after[0]}"`.'


def classify(code: Scalar, found: list[re.Match[str]], is_statement: bool) -> list[Token]:
    tokens: list[Token] = []
    position = 0
    while position < len(found):
        match = found[position]
        previous = tokens[-1].type if tokens else ""
        type_ = match.lastgroup or ""
        text = match[0]
        length = 1
        if type_ == "decimal":
            raise Problem("decimal", code.span(*match.span()))
        if type_ == "unclosed":
            hint = _hint_for_apostrophe(code.text, match.start())
            raise Problem("unclosed-text", code.span(match.start(), match.start() + 1), hint, sign=text[0])
        if type_ == "sign":
            text = text.translate(_LOOK_ALIKES)
            if text not in _SIGNS:
                raise Problem("odd-sign", code.span(*match.span()), _hint_for_sign(text), sign=text)
            type_ = _SIGNS[text]
        elif type_ == "NAME" and previous != "DOT":
            opening = is_statement and previous in ("", "COLON")
            ahead = found[position : position + 3]
            if previous == "COMMA" and _word(ahead, "NAME", False)[0] == "THEN":
                tokens.pop()
                previous = "NAME"
            type_, length = _word(ahead, previous, opening)
            text = " ".join(word[0] for word in found[position : position + length])
        position += length
        tokens.append(Token(type_, text, match.start(), end_pos=found[position - 1].end()))
    return tokens


def _word(ahead: list[re.Match[str]], previous: str, opening: bool) -> tuple[str, int]:
    words = tuple(match[0] for match in ahead)
    if previous == "_IN" and " ".join(words) == YES_OR_NO:
        return "NAME", len(words)
    after_value = previous in _ENDS_A_VALUE
    for phrase, type_ in (_JOINING_PHRASES if after_value else _OPENING_PHRASES if opening else {}).items():
        if words[: len(phrase)] == phrase:
            return type_, len(phrase)
    following = words[1] if words[1:] else ""
    used_as_name = following in ("=", *_CHANGES, ".", ":", ",") or (
        following == "(" and ahead[1].start() == ahead[0].end()
    )
    used_as_name |= words[0] == "pass" and not is_name(following)
    counts = (
        words[0] in RESERVED
        or (after_value and words[0] in _JOINERS)
        or (opening and words[0] in OPENERS and not used_as_name)
        or _FOLLOWERS.get(previous) == words[0]
    )
    return f"_{words[0].upper()}" if counts else "NAME", 1


def _hint_for_sign(sign: str) -> str:
    if sign == "%":
        return "A tenth is `x / 10`, and a tenth of the time is `chance(1 in 10)`. A remainder is `x mod 10`."
    word = {"!": "not", "&": "and", "&&": "and", "|": "or", "||": "or"}.get(sign)
    if sign in "[]":
        return "A set is written in braces, such as `{1, 2}`."
    if sign == ";":
        return "It parts statements, but not after a colon. Put what follows on a line of its own."
    return f"Write `{word}` instead." if word else ""
