"""Lays changes over a document: those of a variant, or of a file that extends another."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from rulespec.language.document import (
    Broken,
    Entry,
    Item,
    Mapping,
    Scalar,
    expanded,
    has_keys,
    is_blank,
    is_code,
    is_removal,
)
from rulespec.language.report import Problem, Report, did_you_mean
from rulespec.language.rows import changed_rows, is_attribute, row_form

# The sections whose entries are changed one at a time, each with the key that an entry's short form stands for.
_SECTIONS = {
    "options": "default",
    "kinds": "",
    "board": "shape",
    "components": "copies",
    "define": "value",
    "state": "holds",
    "rules": "do",
    "end": "when",
    "invariants": "",
    "measures": "",
    "targets": "",
    "strategies": "prefers",
    "look": "",
    "variants": "",
}
_REMOVABLE = ("seats", "progress", "memory")
_SINGLE_ACTION = ("when", "pick", "label", "say", "do")
# An inherited `about` would be untrue once any key but these has changed.
_PRESENTATION = ("label", "say", "ask", "actions", "default", "range", "choices")


def overlay(base: Mapping, changes: Mapping, report: Report) -> Mapping:
    entries = {entry.name: entry for entry in base}
    layer = _Layer(base, report)
    for entry in changes:
        if entry.name in _SECTIONS:
            old, new = base.mapping(entry.name), changes.mapping(entry.name)
            entry = Entry(entry.key, layer.entries(old, new, _SECTIONS[entry.name]))
        entries[entry.name] = entry
        if entry.name in _REMOVABLE and is_removal(entry.value):
            del entries[entry.name]
    return changes.with_entries(list(entries.values()))


class _Layer:
    def __init__(self, base: Mapping, report: Report) -> None:
        self.report = report
        self.rules = base.mapping("rules")

    def entries(self, base: Mapping, changes: Mapping, short_for: str = "") -> Mapping:
        entries = {entry.name: entry for entry in base}
        for entry in changes:
            old = entries.get(entry.name)
            if is_removal(entry.value):
                if entries.pop(entry.name, None) is None:
                    hint = self._home_of(entry.name) or _meant(entry.name, entries, True)
                    self.report.add(Problem("nothing-to-remove", entry.key.at, hint, name=entry.name))
            elif old:
                entries[entry.name] = self._changed(old, entry, short_for)
            elif not self._is_mistyped(entry, entries, short_for):
                entries[entry.name] = entry
        return changes.with_entries(list(entries.values()))

    def _is_mistyped(self, new: Entry, names: Iterable[str], short_for: str) -> bool:
        """A change to something that is not there would otherwise be a new entry, and change nothing."""
        keys = new.value if has_keys(new.value) else ()
        if short_for == "default" and names and is_code(new.value):
            self.report.add(Problem("no-such-option", new.key.at, _meant(new.name, names), name=new.name))
            return False
        has_result = "winner" in keys or "draw" in keys or ("payoff" in keys and "when" in keys)
        is_partial = {"holds": keys and "holds" not in keys, "when": not has_result}
        hint = _meant(new.name, names) if is_partial.get(short_for) else ""
        if hint:
            self.report.add(Problem("nothing-to-change", new.key.at, hint, name=new.name))
        return bool(hint)

    def _changed(self, old: Entry, new: Entry, short_for: str) -> Entry:
        if isinstance(old.value, Broken) and short_for == "copies":
            return old  # a change to some rows would be taken for all of them
        if isinstance(old.value, Broken) or isinstance(new.value, Broken):
            return new
        if short_for == "value":
            return replace(new, value=self._definition(old.value, new.value))
        if short_for == "copies" and (rows := row_form(old)):
            changed = rows if is_blank(new.value) else changed_rows(rows, new)
            return Entry(old.key, changed) if changed else new
        if not _amends(old.value, new.value, short_for):
            return new
        return Entry(old.key, self._keys(expanded(old, short_for), expanded(new, short_for)))

    def _keys(self, old: Mapping, new: Mapping) -> Mapping:
        outgrown = ["about"] if any(entry.name not in _PRESENTATION for entry in new) else []
        actions = new.entry("actions")
        if actions and is_blank(actions.value) and "actions" in old:
            new = new.with_entries([entry for entry in new if entry is not actions])
        if actions and isinstance(actions.value, Mapping):
            errors = self.report.errors
            merged = replace(actions, value=self.entries(old.mapping("actions"), actions.value, "do"))
            new = new.with_entries([merged if entry is actions else entry for entry in new])
            if "actions" not in old and self.report.errors > errors:
                return old
            if "actions" not in old:
                # A rule that is given actions is no longer its own single action.
                outgrown += ["about", *_SINGLE_ACTION]
                if "do" not in new and (called := self._decision_called_in(old.get("do"))):
                    self.report.add(Problem("replaces-statements", actions.key.at, rule=called))
        kept = [entry for entry in old if entry.name not in outgrown or entry.name in new]
        return self.entries(old.with_entries(kept), new)

    def _definition(self, old: Item, new: Item) -> Item:
        """A table without an `otherwise` changes only the rows that it lists. They come first, and so count first."""
        if not isinstance(old, Mapping) or not isinstance(new, Mapping) or is_code(old) or is_code(new):
            return new
        if long_form := next((keys for keys in (new, old) if "value" in keys), None):
            rows = self._definition(old.get("value") or old, new.get("value") or new)
            keys = [entry for entry in long_form if entry.name != "about" or long_form is new]
            return new.with_entries([replace(entry, value=rows) if entry.name == "value" else entry for entry in keys])
        if "otherwise" in new:
            return new
        return new.with_entries(sorted(self.entries(old, new), key=lambda row: row not in new.entries))

    def _home_of(self, action: str) -> str:
        homes = [rule.name for rule in self.rules if action in self.rules.mapping(rule.name).mapping("actions")]
        return f"It is one of the `actions` of the rule `{homes[0]}`." if homes else ""

    def _decision_called_in(self, statements: Item | None) -> str | None:
        called = re.findall(r"(\w++)\(|\w++", statements.text) if isinstance(statements, Scalar) else []
        return next((name for name in called if "actions" in self.rules.mapping(name)), None)


def _amends(old: Item, new: Item, short_for: str) -> bool:
    """Whether an entry changes just the keys that it lists. One that says what it does, or is, stands alone."""
    if short_for in ("default", "when"):
        return True
    if not short_for or not isinstance(new, Mapping):
        return False
    if short_for == "shape":
        return all(entry.name in ("about", "where") for entry in new)
    if short_for == "copies":
        return isinstance(old, Mapping) and all(one.name in old or not is_attribute(one) for one in new)
    return short_for not in new or is_removal(new.get(short_for))


def _meant(name: str, known: Iterable[str], or_list: bool = False) -> str:
    """Reports and rulebooks write `all_home` as "all home", and `player.hand` as "hand"."""
    alike = [one for one in known if name.replace(" ", "_") in (one, one.rpartition(".")[2])]
    return f"Did you mean `{alike[0]}`?" if alike else did_you_mean(name, known, or_list)
