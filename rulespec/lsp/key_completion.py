"""Offers what is not code: the keys and values that the schema allows, and names where a key or a value is one."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import reduce
from pathlib import Path
from typing import NamedTuple

from rulespec.language.document import Entry, Mapping
from rulespec.language.files import SUFFIXES, bundled_games
from rulespec.language.fragments import parameters_of
from rulespec.language.index import Category
from rulespec.language.model import STARTING_RULES
from rulespec.language.naming import plural_of
from rulespec.language.shape import schema_at
from rulespec.language.sheets.opening import DELIMITED, WORKBOOKS
from rulespec.lsp.analysis import CheckedVariant, keys_to, outline_of
from rulespec_interpreter.graph.span import NOWHERE, Span
from rulespec_interpreter.graph.things import Kind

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


def suggested_keys(before: str, after: str, game: CheckedVariant | None) -> list[Suggestion] | None:
    """None unless a key can start here. `game` is what the file last came to, with any that it extends."""
    line = before.rpartition("\n")[2]
    if not re.search(r"^\ufeff? *$|: \{ *$|: \{.*, *$", line):
        return None
    colon = "" if re.match(r"[ \t]*:", after) else ": "
    outline, keys = _keys_to_stand_in(before, colon + after)
    if not keys or keys[-1].name != STAND_IN:
        return None
    path = [key.name for key in keys[:-1]]
    schema = schema_at(path)
    suggestions = [
        Suggestion(position, name, KEY, inner.get("description", ""), name + colon)
        for position, (name, inner) in enumerate(schema.get("properties", {}).items())
    ]
    names = _names_under(outline, _NAMED_UNDER.get(path[-1], [])) if path and path != ["options"] else []
    names += STARTING_RULES if path == ["rules"] else ()
    names += _changeable(game, path, "extends" in outline) if game else []
    suggestions += [Suggestion(0, name, KEY, text=name + colon) for name in dict.fromkeys(names)]
    if not suggestions and "string" in schema.get("type", "string"):
        return None  # code can start here too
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
    match _without_variant(path):
        case ["components", name] if rows := game.checked.rows.get(name):
            return list(filter(None, map(rows.name_of, rows.rows)))
        case ["components", name, row] if (rows := game.checked.rows.get(name)) and rows.named(row):
            return [column for column in rows.headings if column != rows.name_column]
        case [_] | ["rules", _, "actions"] as keys if (extends or is_in_a_variant) and keys != ["examples"]:
            return [entry.key.words for entry in reduce(Mapping.mapping, keys, game.document)]
    return []


def suggested_files(path: str, before: str, after: str) -> list[Suggestion] | None:
    """None unless a value of `extends`, or of a component's `from`, starts here."""
    _, keys = _keys_to_stand_in(before, after)
    folder = Path(path).parent
    match [key.name for key in keys]:
        case ["extends"]:
            files = [*_files_in(folder, SUFFIXES, "*", "../*"), *bundled_games()]
        case [*_, "components", _, "from"]:
            files = _files_in(folder, (*DELIMITED, *WORKBOOKS), "*", "[!.]*/*")
        case _:
            return None
    return [Suggestion(rank, file, FILE) for rank, file in enumerate(files) if file != Path(path).name]


def _files_in(folder: Path, suffixes: tuple[str, ...], *patterns: str) -> list[str]:
    found = (file for pattern in patterns for file in sorted(folder.glob(pattern)))
    return [file.relative_to(folder).as_posix() for file in found if file.name.lower().endswith(suffixes)]


def suggested_values(keys: list[Entry], document: Mapping, before: str) -> Iterator[Suggestion]:
    if not keys or not re.search(r"(: |[\[,-]) *$", before):
        return
    path = [key.name for key in keys]
    schema = schema_at(path)
    values = [str(value) for value in schema.get("enum", ())]
    if path[0] in ("examples", "strategies"):
        values += _names_under(document, _NAMED_AFTER.get(path[-1], []))
    yield from (Suggestion(0, value, Category.VALUE.value) for value in values)


def suggested_types(keys: list[Entry], document: Mapping, kinds: list[Kind], before: str) -> list[Suggestion] | None:
    """None unless the cursor is in the words that say what an entry of `state` holds."""
    path = _without_variant([key.name for key in keys])
    typed = re.search(r": +((?:\w+ +)*)$", before)
    if typed is None or path[:1] != ["state"] or not path[1:] or path[2:] not in ([], ["holds"]):
        return None
    declared = (entry for section in ("components", "board", "kinds") for entry in document.mapping(section))
    plurals = {entry.name: next(iter(parameters_of(entry)), plural_of(entry.name)) for entry in declared}
    # The checker adds the players, and the kinds that columns make.
    plurals |= {kind.name: kind.plural for kind in kinds}
    examples = re.findall(r"`([^`]+)`", schema_at([*path[:2], "holds"])["description"])
    forms = [re.sub(r"(?<= of) \w+$", "", example) for example in examples]
    words = typed[1].split()
    if words[-1:] == ["of"]:
        endings = list(plurals.values())
    else:
        so_far = "".join(f"{word} " for word in words)
        whole = [*forms, *plurals, *(f"{kind} or none" for kind in plurals)]
        endings = [form.removeprefix(so_far) for form in whole if form.startswith(so_far)]
    return [Suggestion(rank, ending, Category.KIND.value) for rank, ending in enumerate(dict.fromkeys(endings))]


def _without_variant(path: list[str]) -> list[str]:
    return path[2:] if path[:1] == ["variants"] else path


def _names_under(document: Mapping, sections: list[str]) -> list[str]:
    return [entry.name.rpartition(".")[2] for section in sections for entry in document.mapping(section)]
