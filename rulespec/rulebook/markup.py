"""Puts a designer's text into Markdown so that it stays text."""

from __future__ import annotations

import re
from collections.abc import Iterable

from rulespec.language.naming import with_capital

_SIGNS = re.compile(r"[\\`*\[\]<>|~$]|&(?=#?\w+;)|(?<!\w)_|_(?!\w)|#(?!\w)|^[-+=]|(?<=\d)[.)](?= |$)")


def plain(text: str) -> str:
    """Blank lines still part paragraphs."""

    def escaped(sign: re.Match[str]) -> str:
        ends_a_sentence = sign[0] in ".)" and not sign.string[: sign.start()].isdigit()
        return sign[0] if ends_a_sentence else "\\" + sign[0]

    return "\n\n".join(_SIGNS.sub(escaped, " ".join(paragraph.split())) for paragraph in text.split("\n\n"))


def inline(text: str) -> str:
    return plain(" ".join(text.split()))


def code(text: str) -> str:
    ticks = _more_ticks_than(text, 1)
    return f"{ticks} {text} {ticks}" if "`" in text else f"`{text}`"


def fenced(text: str, language: str = "text") -> str:
    ticks = _more_ticks_than(text, 3)
    return f"{ticks}{language}\n{text.rstrip()}\n{ticks}"


def _more_ticks_than(text: str, fewest: int) -> str:
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])


def named(name: str, said: str) -> str:
    """Both are Markdown."""
    return f"**{with_capital(name)}.** {said}".rstrip()


def bullets(items: Iterable[str]) -> str:
    return "\n".join("- " + re.sub(r"\n(?=.)", "\n  ", item) for item in items)


def with_steps(heading: str, steps: list[str]) -> str:
    fits_on_a_line = len(steps) <= 2 and not any("\n" in step or ": " in step for step in steps)
    return " ".join([heading, *steps]) if fits_on_a_line else f"{heading}\n{bullets(steps)}"


def table(heads: list[str], rows: Iterable[list[str]]) -> str:
    return table_of_markdown([inline(head) for head in heads], [[inline(cell) for cell in row] for row in rows])


def table_of_markdown(heads: list[str], lines: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [heads, ["---"] * len(heads), *lines]) if lines else ""


def as_text(markdown: str) -> str:
    """Of one line, without its emphasis and escapes."""
    return re.sub(r"\\(.)|[*`]", lambda sign: sign[1] or "", markdown)
