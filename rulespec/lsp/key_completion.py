"""Offers what is not code: the keys and values that the schema allows, and names where a key or a value is one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import NamedTuple

from rulespec.language.document import Entry, Mapping
from rulespec.language.files import SUFFIXES, bundled_games
from rulespec.language.index import Category
from rulespec.language.shape import schema_at
from rulespec.language.sheets.opening import DELIMITED, WORKBOOKS
from rulespec.lsp.analysis import CheckedVariant, keys_to, outline_of
from rulespec_interpreter.graph.span import NOWHERE, Span

STAND_IN = "zqx_cursor_xqz"
KEY = "key"
FILE = "file"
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


def suggested_keys(before: str, after: str, game: CheckedVariant | None) -> list[Suggestion]:
    """None unless a key can start here. `game` is what the file last came to, with any that it extends."""
    line = before.rpartition("\n")[2]
    if not re.search(r"^\ufeff? *$|: \{ *$|: \{.*, *$", line):
        return []
    colon = "" if re.match(r"[ \t]*:", after) else ": "
    outline, keys = _keys_to_stand_in(before, colon + after)
    if not keys or keys[-1].name != STAND_IN:
        return []
    path = [key.name for key in keys[:-1]]
    suggestions = [
        Suggestion(position, name, KEY, schema.get("description", ""), name + colon)
        for position, (name, schema) in enumerate(schema_at(path).get("properties", {}).items())
    ]
    names = _names_under(outline, _NAMED_UNDER.get(path[-1], [])) if path and path != ["options"] else []
    names += _changeable(game, path, "extends" in outline) if game else []
    suggestions += [Suggestion(0, name, KEY, text=name + colon) for name in dict.fromkeys(names)]
    siblings = keys[-2].inner if path else outline
    taken = {words for entry in siblings for words in (entry.name, entry.key.words)}
    return [one for one in suggestions if one.label not in taken]


def _keys_to_stand_in(before: str, after: str) -> tuple[Mapping, list[Entry]]:
    """The file with the stand-in between these, and the entries that lead down to that."""
    rest = re.split(r"[\r\n]", after, maxsplit=1)[0]
    closing = closers(before.rpartition("\n")[2] + rest)
    text = f"{before}{STAND_IN}{rest}{closing}{after[len(rest) :]}"
    text = re.sub(r"\r\n?", "\n", text).lstrip("\ufeff")
    outline = outline_of(FILE, text) or Mapping((), NOWHERE)
    start = text.find(STAND_IN)
    return outline, keys_to(outline, Span(FILE, start, start))


def _changeable(game: CheckedVariant, path: list[str], extends: bool) -> list[str]:
    """The rows of a component, the columns of a row, and what a variant or a house rule can replace."""
    is_in_a_variant = path[:1] == ["variants"]
    match path[2:] if is_in_a_variant else path:
        case ["components", name] if rows := game.checked.rows.get(name):
            return list(filter(None, map(rows.name_of, rows.rows)))
        case ["components", name, row] if (rows := game.checked.rows.get(name)) and rows.named(row):
            return [column for column in rows.headings if column != rows.name_column]
        case [_] | ["rules", _, "actions"] as keys if (extends or is_in_a_variant) and keys != ["examples"]:
            return [entry.key.words for entry in reduce(Mapping.mapping, keys, game.document)]
    return []


def suggested_files(path: str, before: str, after: str) -> list[Suggestion]:
    """For a value of `extends`, or of a component's `from`, that starts here."""
    _, keys = _keys_to_stand_in(before, after)
    folder = Path(path).parent
    match [key.name for key in keys]:
        case ["extends"]:
            files = [*_files_in(folder, SUFFIXES, "*", "../*"), *bundled_games()]
        case [*_, "components", _, "from"]:
            files = _files_in(folder, (*DELIMITED, *WORKBOOKS), "*", "[!.]*/*")
        case _:
            files = []
    return [Suggestion(rank, file, FILE) for rank, file in enumerate(files) if file != Path(path).name]


def _files_in(folder: Path, suffixes: tuple[str, ...], *patterns: str) -> list[str]:
    found = (file for pattern in patterns for file in sorted(folder.glob(pattern)))
    return [file.relative_to(folder).as_posix() for file in found if file.name.lower().endswith(suffixes)]


def suggested_values(keys: list[Entry], document: Mapping, before: str) -> Iterator[Suggestion]:
    if not keys or not re.search(r"[:\[,-] *$", before):
        return
    path = [key.name for key in keys]
    schema = schema_at(path)
    values = [str(value) for value in schema.get("enum", ())]
    if path[0] in ("examples", "strategies"):
        values += _names_under(document, _NAMED_AFTER.get(path[-1], []))
    elif path[0] == "state" and path[2:] in ([], ["holds"]):
        forms = re.findall(r"`([^`]+)`", schema_at([*path[:2], "holds"])["description"])
        values += [re.sub(r"(?<= of) \w+$", "", form) for form in forms]
        values += _names_under(document, ["kinds", "board"])
    yield from (Suggestion(0, value, Category.VALUE.value) for value in values)


def _names_under(document: Mapping, sections: list[str]) -> list[str]:
    return [entry.name.rpartition(".")[2] for section in sections for entry in document.mapping(section)]
