"""Takes apart the keys and values that hold several pieces of code or prose.

The same value always gives the same pieces, so that each is parsed once for all the passes.
"""

from __future__ import annotations

import re
from functools import lru_cache

from rulespec.language.document import Entry, Item, Mapping, Scalar, has_keys
from rulespec.language.report import Problem
from rulespec.language.tokens import is_name, raw_tokens

_REMEMBERED = 4096


def parameters_of(entry: Entry) -> list[str]:
    """The names in the brackets of a key."""
    rest = entry.key.words[len(entry.name) :].strip()
    names = [name.strip() for name in rest[1:-1].split(",")] if rest[1:-1].strip() else []
    if rest and (not rest.endswith(")") or not all(map(is_name, names)) or len(set(names)) < len(names)):
        raise Problem("parameters", entry.key.at, name=entry.name)
    return names


def owner_and_name(entry: Entry) -> tuple[str, str]:
    """Of `player.score`. A plain name has no owner."""
    owner, _, name = entry.name.rpartition(".")
    return owner.strip(), name.strip()


def long_form(definition: Entry) -> Mapping | None:
    """The keys of a definition that has a `value`. Any other mapping is a table."""
    keys = definition.value
    return keys if isinstance(keys, Mapping) and "value" in keys else None


def defined_value(definition: Entry) -> Item | None:
    keys = long_form(definition)
    return keys.get("value") if keys else definition.value


def table_in(definition: Entry) -> Mapping | None:
    """The rows of an entry of `define`, if it is written as a table."""
    value = defined_value(definition)
    return value if has_keys(value) else None


@lru_cache(_REMEMBERED)
def holds_and_start(code: Scalar) -> tuple[Scalar, Scalar | None]:
    """Of `0..10 = 3`."""
    equals = next((token for token in raw_tokens(code) if token[0] == "="), None)
    return (code.part(0, equals.start()), code.part(equals.end(), len(code.text))) if equals else (code, None)


@lru_cache(_REMEMBERED)
def turns_in(code: Scalar) -> Scalar:
    """The number of `2 turns`."""
    unit = re.search(r"(?<=[\w)]) turns?\s*$", code.text)
    return code.part(0, unit.start()) if unit else code


@lru_cache(_REMEMBERED)
def row_keys(key: Scalar) -> list[Scalar]:
    """In a table, `J, Q: 10` is two rows. A comma in quotes is part of a name."""
    has_brackets = "(" in key.text or "{" in key.text
    signs = [] if has_brackets else re.finditer(r'"[^"]*"|“[^”]*”|,', key.text)
    commas = [sign.start() for sign in signs if sign[0] == ","]
    return [key.part(start + 1, end) for start, end in zip([-1, *commas], [*commas, len(key.text)], strict=True)]


@lru_cache(_REMEMBERED)
def paragraphs(prose: Scalar) -> list[Scalar]:
    """A blank line starts a new one."""
    found = re.finditer(r"\S(?:[^\n]++|\n(?![ ]*+\n))*+", prose.text)
    return [prose.part(one.start(), one.start() + len(one[0].rstrip())) for one in found]


@lru_cache(_REMEMBERED)
def text_parts(text: Scalar) -> list[str | Scalar]:
    """The words of a text, and the code of its blanks. Curly quotes around all of it are dropped."""
    if re.fullmatch(r"\s*+[“„‘][^“”]*[”’“]\s*+", text.text):
        text = text.part(len(text.text) - len(text.text.lstrip()) + 1, len(text.text.rstrip()) - 1)
    return [re.sub(r"\s+", " ", part) if isinstance(part, str) else part for part in split_text(text) if part]


def split_text(text: Scalar) -> list[str | Scalar]:
    """The words of a text, and the code between its braces. `{{` and `}}` are plain braces."""
    parts: list[str | Scalar] = []
    start = depth = 0
    for brace in re.finditer(r"[{}]", text.text):
        if brace.start() < start:
            continue
        if depth == 0:
            parts.append(text.text[start : brace.start()])
            start = brace.end()
            if text.text[start : start + 1] == brace[0]:
                parts.append(brace[0])
                start += 1
                continue
            if brace[0] == "}":
                raise Problem("brace", text.span(*brace.span()))
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            parts.append(text.part(start, brace.start()))
            start = brace.end()
    if depth:
        raise Problem("brace", text.span(start - 1, start))
    return [*parts, text.text[start:]]
