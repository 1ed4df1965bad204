"""Reads the text of one cell as a number, yes or no, values or amounts, however people type those."""

from __future__ import annotations

import re

from rulespec.language.document import whole_number, with_plain_dashes

_NOTHING = ("-", "–", "—", "none", "n/a")
_YES = ("yes", "y", "true", "x", "✓", "✔", "✅", "☑", "wahr", "vrai", "verdadero")
_NO = ("no", "n", "false", "☐", "falsch", "faux", "falso")
_BETWEEN_MEMBERS = re.compile(r"[,;/|\n]| [-–—+&] ")
_BETWEEN_AMOUNTS = re.compile(r"[,;/|\n+&]| and |(?<=[^\W\d]{2}) (?=[0-9]++ ?[^\W\d])")
_EITHER = re.compile(r"/|\bor\b")
_NUMBER_FIRST = re.compile(r"(?P<number>-?[0-9]{1,9}+)(?: ?[x×] | ?)(?P<value>[^\d\s.].*)")
_NUMBER_LAST = re.compile(r"(?P<value>[^\d\s:=][^:=]*?)(?: ?[:=] ?| [x×] ?| )(?P<number>-?[0-9]{1,9})")
_WIDE_DIGITS = str.maketrans("０１２３４５６７８９＋－．", "0123456789+-.")  # as East Asian keyboards type them
_LONGEST_AMOUNT = 200
_MOST_WORDS_IN_A_VALUE = 3


def is_nothing(text: str) -> bool:
    return text.lower() in _NOTHING


def number_in(text: str) -> int | None:
    """`3.0` and `3,00` are 3. `1,000` and `1.000` could be either 1 or 1000, and so are neither."""
    if re.fullmatch(r"-?[0-9](\.[0-9]{1,9})?[eE]\+0?[0-9]", text):  # a cell in scientific format
        text = f"{float(text):.15g}"
    return whole_number(re.sub(r"[.,](00?|0{4,}+)\Z", "", text.translate(_WIDE_DIGITS)))


def looks_numeric(text: str) -> bool:
    return (
        re.fullmatch(r"[-+]?[0-9][0-9.,]*+([eE]\+[0-9]+)?", with_plain_dashes(text.translate(_WIDE_DIGITS))) is not None
    )


def is_truth_word(text: str) -> bool:
    return text.lower().rstrip("\ufe0f") in (*_YES, *_NO)


def truth_in(text: str) -> int | None:
    if is_truth_word(text):
        return int(text.lower().rstrip("\ufe0f") in _YES)
    return number if (number := number_in(text)) in (0, 1) else None


def members_in(text: str) -> list[str]:
    return [" ".join(part.split()) for part in _BETWEEN_MEMBERS.split(text) if part.strip()]


def looks_like_prose(text: str) -> bool:
    is_long = any(len(member.split()) > _MOST_WORDS_IN_A_VALUE for member in members_in(text))
    return is_long or text.rstrip().endswith((".", "!", "?"))


def signs_of_choice(text: str) -> set[str]:
    """Each `/` and `or`."""
    return set(_EITHER.findall(text.lower()))


def amounts_in(text: str) -> list[tuple[str, int]]:
    """`2 red, 1 blue`, `red: 2` or `red x2`. A value with no number is one of it."""
    if text.strip().lower() in ("0", "free"):
        return []
    amounts = []
    for part in _BETWEEN_AMOUNTS.split(with_plain_dashes(text)):
        words = " ".join(part.split())[:_LONGEST_AMOUNT]
        if found := _NUMBER_FIRST.fullmatch(words) or _NUMBER_LAST.fullmatch(words):
            amounts.append((found["value"], int(found["number"])))
        elif words:
            amounts.append((words, 1))
    return amounts
