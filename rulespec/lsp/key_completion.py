"""Offers what is not code: the keys and values that the schema allows, and names where a key or a value is one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from rulespec.language.document import Entry, Mapping
from rulespec.language.files import bundled_games
from rulespec.language.index import Category
from rulespec.language.shape import schema_at
from rulespec.lsp.analysis import keys_to, outline_of
from rulespec_interpreter.graph.span import Span

STAND_IN = "zqx_cursor_xqz"
KEY = "key"
_FILE = "file"
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
# By a key: the sections whose names can follow it.
_NAMED_AFTER = {"ending": ["end"], "variants": ["variants"], "otherwise": ["strategies"]}
_NAMED_UNDER = {"options": ["options"], "look": ["kinds", "board", "components", "state"], "targets": ["measures"]}


class Suggestion(NamedTuple):
    """Those of a low `rank` are listed first. `text` is what to type, if it is more than the label."""

    rank: int
    label: str
    what: str
    detail: str = ""
    text: str = ""


def closers(line: str) -> str:
    """What a half-written line lacks to close its brackets and quotes."""
    opened: list[str] = []
    for sign in line:
        if opened[-1:] == [sign]:
            opened.pop()
        elif sign in _CLOSERS or sign == '"':
            opened.append(_CLOSERS.get(sign, sign))
    return "".join(reversed(opened))


def suggested_keys(before: str, after: str) -> list[Suggestion]:
    """None unless a key can start here."""
    line = before.rpartition("\n")[2]
    if not re.search(r"^\ufeff? *$|: \{ *$|: \{.*, *$", line):
        return []
    rest = re.split(r"[\r\n]", after, maxsplit=1)[0]
    colon = "" if rest.lstrip().startswith(":") else ": "
    text = f"{before}{STAND_IN}{colon}{rest}{closers(line + rest)}{after[len(rest) :]}"
    text = re.sub(r"\r\n?", "\n", text).lstrip("\ufeff")
    outline = outline_of(_FILE, text)
    start = text.find(STAND_IN)
    keys = keys_to(outline, Span(_FILE, start, start)) if outline else []
    if not outline or not keys or keys[-1].name != STAND_IN:
        return []
    path = [key.name for key in keys[:-1]]
    siblings = keys[-2].value if path else outline
    suggestions = [
        Suggestion(position, name, KEY, schema.get("description", ""), name + colon)
        for position, (name, schema) in enumerate(schema_at(path).get("properties", {}).items())
    ]
    if path and path != ["options"]:
        names = _names_under(outline, _NAMED_UNDER.get(path[-1], []))
        suggestions += [Suggestion(0, name, KEY, text=name + colon) for name in names]
    return [
        suggestion
        for suggestion in suggestions
        if not isinstance(siblings, Mapping) or suggestion.label not in siblings
    ]


def suggested_values(keys: list[Entry], document: Mapping, before: str) -> Iterator[Suggestion]:
    if not keys or not re.search(r"[:\[,-] *$", before):
        return
    path = [key.name for key in keys]
    schema = schema_at(path)
    values = [str(value) for value in schema.get("enum", ())]
    if path == ["extends"]:
        values += bundled_games()
    elif path[0] in ("examples", "strategies"):
        values += _names_under(document, _NAMED_AFTER.get(path[-1], []))
    elif path[0] == "state" and path[2:] in ([], ["holds"]):
        forms = re.findall(r"`([^`]+)`", schema_at([*path[:2], "holds"])["description"])
        values += [re.sub(r"(?<= of) \w+$", "", form) for form in forms]
    yield from (Suggestion(0, value, Category.VALUE.value) for value in values)


def _names_under(document: Mapping, sections: list[str]) -> list[str]:
    return [entry.name.rpartition(".")[2] for section in sections for entry in document.mapping(section)]
