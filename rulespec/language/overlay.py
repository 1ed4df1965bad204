"""Lays changes over a document: those of a variant, or of a file that extends another."""

from __future__ import annotations

from dataclasses import replace

from rulespec.language.document import Broken, Entry, Item, Mapping, expanded, is_code, is_removal
from rulespec.language.report import Problem, Report, did_you_mean

# The sections whose entries are changed one at a time, each with the key that an entry's short form stands for.
_SECTIONS = {
    "options": "default",
    "kinds": "",
    "board": "",
    "components": "",
    "define": "",
    "state": "holds",
    "rules": "do",
    "end": "when",
    "invariants": "",
    "measures": "",
    "targets": "",
    "look": "",
    "variants": "",
}
_REMOVABLE = ("seats", "progress")
_SINGLE_ACTION = ("when", "pick", "label", "say", "do")


def overlay(base: Mapping, changes: Mapping, report: Report) -> Mapping:
    entries = {entry.name: entry for entry in base}
    for entry in changes:
        if entry.name in _SECTIONS:
            old, new = base.mapping(entry.name), changes.mapping(entry.name)
            if entry.name == "define":
                new = new.with_entries(
                    [replace(one, value=_with_rows(old.get(one.name), one.value, report)) for one in new]
                )
            entry = Entry(entry.key, _merge(old, new, _SECTIONS[entry.name], report))
        entries[entry.name] = entry
        if entry.name in _REMOVABLE and is_removal(entry.value):
            del entries[entry.name]
    return changes.with_entries(list(entries.values()))


def _merge(base: Mapping, changes: Mapping, short_for: str | None, report: Report) -> Mapping:
    # A rule that is given actions is no longer its own single action.
    outgrown = _SINGLE_ACTION if short_for is None and "actions" in changes and "actions" not in base else ()
    entries = {entry.name: entry for entry in base if entry.name not in outgrown or entry.name in changes}
    for entry in changes:
        old = entries.get(entry.name)
        if is_removal(entry.value):
            if entries.pop(entry.name, None) is None:
                hint = did_you_mean(entry.name, entries, True)
                report.add(Problem("nothing-to-remove", entry.key.at, hint, name=entry.name))
        elif old and short_for and _amends(entry, short_for) and not isinstance(old.value, Broken):
            keys = _merge(expanded(old, short_for), expanded(entry, short_for), None, report)
            entries[entry.name] = Entry(old.key, keys)
        elif old and short_for is None and entry.name == "actions":
            entries[entry.name] = Entry(
                old.key, _merge(base.mapping("actions"), changes.mapping("actions"), "do", report)
            )
        else:
            if short_for == "default" and not old and is_code(entry.value) and entries:
                # A mistyped option would otherwise be a new one, and the variant would change nothing.
                hint = did_you_mean(entry.name, entries)
                report.add(Problem("no-such-option", entry.key.at, hint, name=entry.name))
            entries[entry.name] = entry
    return changes.with_entries(list(entries.values()))


def _with_rows(old: Item | None, new: Item, report: Report) -> Item:
    """A table without an `otherwise` changes only the rows that it lists. They come first, and so count first."""
    if not isinstance(old, Mapping) or not isinstance(new, Mapping) or is_code(old) or is_code(new):
        return new
    if value := new.entry("value"):
        rows = _with_rows(old.get("value") or old, value.value, report)
        return new.with_entries([replace(one, value=rows) if one is value else one for one in new])
    if value := old.entry("value"):
        rows = _with_rows(value.value, new, report)
        return old.with_entries([replace(one, value=rows) if one is value else one for one in old])
    if "otherwise" in new:
        return new
    merged = _merge(old, new, "", report)
    return new.with_entries(sorted(merged, key=lambda row: row not in new.entries))


def _amends(entry: Entry, short_for: str) -> bool:
    """An entry that says what it does, or holds, stands alone. Any other changes just the keys that it lists."""
    if short_for in ("default", "when"):
        return not isinstance(entry.value, Broken)
    return isinstance(entry.value, Mapping) and (short_for not in entry.value or is_removal(entry.value.get(short_for)))
