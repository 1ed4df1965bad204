"""Checks a document against the JSON Schema, and repairs it so that the rest of the file can still be checked."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema import Draft7Validator, ValidationError

from rulespec.language.document import Broken, Entry, Item, Mapping, Scalar, Sequence, implied, is_blank, is_removal
from rulespec.language.report import Problem, Report, did_you_mean
from rulespec.language.unknown_keys import what_was_meant
from rulespec.language.yaml_errors import in_quotes

SCHEMA = Path(__file__).with_name("schema.json")

_DEPTH_OF_AN_ENTRY = 3  # the document, a section, and the entry
_STATEMENT = re.compile(r"(if|for|repeat|together|privately|depending|say|show) |else$")


@cache
def _validator() -> Draft7Validator:
    schema = json.loads(SCHEMA.read_text(encoding="utf-8"))

    def inlined(part: Any) -> Any:
        # Following references is most of the cost of validating, and none of ours is recursive.
        if not isinstance(part, dict):
            return part
        if "allOf" in part:
            return inlined(part["allOf"][0]) | {"description": part.get("description", "")}
        if "$ref" in part:
            return inlined(schema["definitions"][part["$ref"].rpartition("/")[2]])
        return {key: inlined(value) for key, value in part.items() if key != "definitions"}

    return Draft7Validator(inlined(schema))


def schema_at(path: Iterable[str]) -> dict[str, Any]:
    """What may stand under these keys. Empty where nothing may."""
    schema: Any = _validator().schema
    for key in path:
        schema = schema.get("properties", {}).get(key) or schema.get("additionalProperties") or {}
    return dict(schema)


def check_shape(document: Mapping, report: Report) -> Mapping:
    # A misspelt key is renamed, so what stands under it is only checked on the next pass.
    while True:
        replacements: dict[Item, Item] = {}
        for error in _validator().iter_errors(_plain(document)):
            _explain(error, document, replacements, report)
        if not replacements:
            return document
        replaced = _replaced(document, replacements)
        assert isinstance(replaced, Mapping)
        document = replaced


def fit(item: Item | None, schema: Any = None) -> int:
    """How much of an outline reads as keys with values. Those in the schema count double; statements count against."""
    schema = _validator().schema if schema is None else schema
    if isinstance(item, Sequence):
        return sum(fit(one, {}) for one in item.items)
    if not isinstance(item, Mapping) or not isinstance(schema, dict):
        return 0
    total = 0
    named = schema.get("properties", {})
    for entry in item:
        key = entry.key.words
        if _STATEMENT.match(key):
            total -= 1
        elif not is_blank(entry.value):
            total += 2 if key in named else 1
        total += fit(entry.value, named.get(key, schema.get("additionalProperties", {})))
    return total


def _plain(item: Item) -> Any:
    match item:
        case Mapping():
            return {entry.key.words: _plain(entry.value) for entry in item}
        case Sequence():
            return [_plain(one) for one in item.items]
        case Scalar() if not is_blank(item):
            return item.words
    return None


def _explain(error: ValidationError, document: Mapping, replacements: dict[Item, Item], report: Report) -> None:
    path: list[tuple[Scalar | None, Item]] = [(None, document)]
    for step in error.absolute_path:
        key, parent = path[-1]
        if isinstance(parent, Sequence):
            path.append((key, parent.items[int(step)]))
        elif isinstance(parent, Mapping):
            path.append(next((entry.key, entry.value) for entry in parent if entry.key.words == step))
    if error.validator_value == "null":
        path.pop()  # the keys inside what should have been text
    key, item = path[-1]
    is_removed_entry = len(path) == _DEPTH_OF_AN_ENTRY and is_removal(item)
    if isinstance(item, Broken) or item in replacements or is_removed_entry:
        return
    name, at = (key.words, key.at) if key else ("", item.at)
    replacements[item] = Broken(item.at)
    schema: Any = error.schema
    if isinstance(item, Mapping) and key and any(_STATEMENT.match(entry.key.words) for entry in item):
        report.add(Problem("needs-bar", at, key=name))
    elif isinstance(item, Sequence) and (name in ("do", "given") or "do" in schema.get("properties", ())):
        report.add(Problem("needs-bar", at, f"Write `{name}: |`, and the lines beneath it without dashes.", key=name))
    elif error.validator == "additionalProperties" and isinstance(item, Mapping):
        replacements[item] = _without_unknown_keys(item, list(schema["properties"]), report)
    elif name == "rulespec":
        report.add(Problem("version", item.at))
    elif error.validator == "enum":
        allowed = [str(value) for value in schema["enum"]]
        report.add(Problem("not-allowed", item.at, did_you_mean(str(error.instance), allowed, True), key=name))
    elif error.validator_value == "null":
        quoted = report.text_at(item.at).strip()
        in_list = len(path) > 1 and isinstance(path[-2][1], Sequence)
        code = "colon-in-text" if in_list and "\n" not in quoted else "wants-text"
        report.add(Problem(code, item.at if in_list else at, key=name, fix=f"- {in_quotes(quoted)}"))
    else:
        report.add(Problem("wants-text" if "string" in schema["type"] else "wants-keys", at, key=name))


def _without_unknown_keys(mapping: Mapping, known: list[str], report: Report) -> Mapping:
    entries = []
    for entry in mapping:
        key = entry.key
        if key.words in known:
            entries.append(entry)
            continue
        meant, hint = what_was_meant(key.words, known)
        report.add(Problem("unknown-key", key.at, hint, key=key.words))
        if meant and meant not in mapping:
            entries.append(Entry(implied(meant, key), entry.value))
    return mapping.with_entries(entries)


def _replaced(item: Item, replacements: dict[Item, Item]) -> Item:
    item = replacements.get(item, item)
    if isinstance(item, Sequence):
        return Sequence(tuple(_replaced(one, replacements) for one in item.items), item.at)
    if isinstance(item, Mapping):
        return item.with_entries([replace(entry, value=_replaced(entry.value, replacements)) for entry in item])
    return item
