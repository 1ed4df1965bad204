"""Lists what differs between the rules of two games, as in "Privateer: cost 4 → 5"."""

from __future__ import annotations

from collections.abc import Iterator

from rulespec.interface.game import Game
from rulespec.language.compile import with_variants
from rulespec.language.document import Item, Mapping, Scalar, Sequence
from rulespec.language.model import as_typed
from rulespec.language.naming import spaced
from rulespec.language.report import Report
from rulespec.language.rows import Rows

# Options are compared by their values. The rest has no say in how a game goes.
_PASSED_OVER = {"rulespec", "extends", "name", "credit", "about", "options", "variants", "examples", "look"}
_NOUNS = {
    "rules": "rule",
    "define": "definition",
    "end": "ending",
    "kinds": "kind",
    "components": "component",
    "invariants": "invariant",
    "measures": "measure",
    "targets": "target",
    "strategies": "strategy",
}
_LONGEST_QUOTE = 60
_BLANK = "(blank)"

Texts = dict[str, str]  # by heading, or by the keys that lead to each


def differences(old: Game, new: Game) -> list[str]:
    before, after = _parts(old), _parts(new)
    found = []
    for part in dict.fromkeys([*before, *after]):
        if part not in before or part not in after:
            found.append(f"{part}: {'added' if part in after else 'removed'}")
        elif changes := list(_changes(before[part], after[part])):
            found.append(f"{part}: {', '.join(changes)}")
    return found


def _parts(game: Game) -> dict[str, Texts]:
    """Each option, each row of a component, and each entry of the file."""
    parts = {f"option {name}": {"": as_typed(value)} for name, value in game.options.items() if "." not in name}
    for rows in game.rules.rows.values():
        parts |= _rows(rows, is_only_kind=len(game.rules.rows) == 1)
    for section in with_variants(game.source, game.variants, Report({})):
        if section.name in _PASSED_OVER:
            continue
        if not isinstance(section.value, Mapping) or section.value.as_typed:
            parts[section.name] = dict(_texts(section.value))
            continue
        for entry in section.value:
            title = f"{_NOUNS.get(section.name, section.name)} {entry.name}"
            if section.name == "components" and entry.name in game.rules.rows:
                copies = game.rules.rows[entry.name].keys.get("copies")
                parts[title] = dict(_texts(copies, "copies")) if copies else {}
            else:
                parts[title] = dict(_texts(entry.value))
    return parts


def _rows(rows: Rows, is_only_kind: bool) -> dict[str, Texts]:
    found: dict[str, Texts] = {}
    for number, row in enumerate(rows.rows, 1):
        name = rows.name_of(row)
        title = name if name and is_only_kind else f"{name or f'row {number}'} ({spaced(rows.component)})"
        if title in found:
            title += f" in row {number}"
        found[title] = {rows.headings[column].words.lower(): cell.words for column, cell in row.cells.items()}
    return found


def _texts(item: Item, path: str = "") -> Iterator[tuple[str, str]]:
    if isinstance(item, Scalar):
        yield path, item.words
    elif isinstance(item, Sequence):
        yield path, ", ".join(" ".join(filter(None, text)) for one in item.items for text in _texts(one))
    elif isinstance(item, Mapping) and item.as_typed:
        yield path, item.as_typed.words
    elif isinstance(item, Mapping):
        for entry in item:
            if entry.name != "about":
                yield from _texts(entry.value, f"{path} {entry.name}".strip())


def _changes(before: Texts, after: Texts) -> Iterator[str]:
    if len(before) == len(after) == 1 and "" in before | after:
        # An entry's short form stands for its one key.
        before, after = ({"": text} for texts in (before, after) for text in texts.values())
    for key in dict.fromkeys([*before, *after]):
        old, new = before.get(key, _BLANK), after.get(key, _BLANK)
        if old == new:
            continue
        if max(len(old), len(new)) <= _LONGEST_QUOTE:
            yield f"{key} {old} → {new}".strip()
        else:
            yield f"{key} {'added' if key not in before else 'removed' if key not in after else 'rewritten'}".strip()
