"""Finds the places that speak of each name: in code, and in keys, `look`, examples and the cells of sheets."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rulespec.language.cells import amounts_in, looks_like_prose, looks_numeric, members_in
from rulespec.language.document import Entry, Mapping, Scalar, scalars_under
from rulespec.language.index import Category
from rulespec.language.naming import folded
from rulespec.language.rows import KEYS, Rows, listed_rows
from rulespec.language.tokens import words_of
from rulespec.lsp.analysis import Analysis
from rulespec.lsp.mentions_in_code import CodeMentions
from rulespec.lsp.names import ACTION, CATEGORIES, FIELD, TITLED, Key, Name, NameTable, layers_of


def names_in(analysis: Analysis) -> list[Name]:
    names: dict[Key, Name] = {}
    layers = [layer for outline in analysis.outlines.values() for layer in layers_of(outline)]
    for variant in analysis.checked_variants:
        table = NameTable(analysis, variant, names)
        code, plain = CodeMentions(table), _PlainMentions(table)
        code.enter_symbols()
        plain.enter_rows()
        code.enter_what_types_settle()
        for layer in layers:
            plain.enter_entries(layer)
        for layer in layers:
            plain.enter_references(layer)
    return [name for name in names.values() if name.extents]


class _PlainMentions:
    def __init__(self, table: NameTable) -> None:
        self._table = table
        self._rows = table.variant.checked.rows

    # Sheets

    def enter_rows(self) -> None:
        for rows in self._rows.values():
            for row in listed_rows(rows.keys):
                if isinstance(row, Mapping):
                    self._row(rows, row, declares=True)
                elif isinstance(row, Scalar):
                    self._table.add(self._table.key(Category.VALUE.value, "", row.words), row.at, declares=True)

    def _row(self, rows: Rows, row: Mapping, declares: bool) -> None:
        for cell in row:
            heading = cell.key.part(0, len(cell.key.text.partition("(")[0].rstrip()))
            column = folded(heading.words)
            self._table.add(self._table.key(FIELD, rows.component, column), heading.at, declares)
            for text in scalars_under(cell.value) if column not in rows.code_entries else ():
                for quote in re.finditer(r"(?<=\{)[^{}(\n]+", text.text):
                    if folded(quote[0]) in rows.headings:
                        self._table.add(self._table.key(FIELD, rows.component, quote[0]), text.span(*quote.span()))
                is_name = column == rows.name_column
                for value in [text] if is_name else _values_in(text):
                    self._table.add(
                        self._table.key(Category.VALUE.value, "", value.words), value.at, declares and is_name
                    )

    # Keys

    def enter_entries(self, layer: Mapping) -> None:
        for section, category in CATEGORIES.items():
            for entry in layer.mapping(section):
                self._entry(entry, category)
        for section, what in TITLED.items():
            for entry in layer.mapping(section):
                self._table.add(Key(what, "", entry.key.words), entry.key.at, declares=True)
        for rule in layer.mapping("rules"):
            for action in layer.mapping("rules").mapping(rule.name).mapping("actions"):
                self._table.add(Key(ACTION, rule.name, action.name), action.key.at, declares=True)

    def _entry(self, entry: Entry, category: Category) -> None:
        """The index has only the key that is in force, and not those that it replaces or that change it."""
        words = words_of(entry.key)
        *owners, name = words[: entry.name.count(".") + 1] or [entry.key]
        in_brackets = words[len(owners) + 1 :]
        self._table.refer(owners, Category.KIND.value)
        owner = self._table.key(Category.KIND.value, "", owners[0].text).word if owners else ""
        self._table.add(
            self._table.key(FIELD, owner, name.text) if owner else Key(category.value, "", name.text), name.at, True
        )
        if category is Category.KIND:
            for plural in in_brackets:
                self._table.add(self._table.key(category.value, "", plural.text), plural.at, declares=True)
        elif category is Category.STATE:
            self._table.refer(in_brackets, Category.KIND.value)
        else:
            self._table.refer(
                in_brackets, Category.PARAMETER.value, entry.name if category is Category.RULE else name.text
            )

    def enter_references(self, layer: Mapping) -> None:
        self._settings(layer.mapping("options"))
        for component in layer.mapping("components"):
            if isinstance(component.value, Mapping):
                self._changes(component.name, component.value)
        for look in layer.mapping("look"):
            self._look(look)
        self._table.refer((target.key for target in layer.mapping("targets")), TITLED["measures"])
        for keys in (one.value for one in layer.mapping("strategies") if isinstance(one.value, Mapping)):
            self._table.refer(scalars_under(keys.get("otherwise")), TITLED["strategies"])
        for keys in (one.value for one in layer.mapping("examples") if isinstance(one.value, Mapping)):
            self._settings(keys.mapping("options"))
            self._table.refer(scalars_under(keys.get("variants")), TITLED["variants"])
            self._table.refer(scalars_under(keys.get("ending")), TITLED["end"])

    def _settings(self, options: Mapping) -> None:
        for option in options:
            self._table.refer([option.key], Category.OPTION.value)
            value = option.value.get("default") if isinstance(option.value, Mapping) else option.value
            self._table.refer(scalars_under(value), Category.VALUE.value, option.name)

    def _changes(self, component: str, keys: Mapping) -> None:
        self._table.refer((column.key for column in keys.mapping("columns")), FIELD, component)
        holds = (
            word
            for column in keys.mapping("columns")
            for text in scalars_under(column.value)
            for word in words_of(text)
        )
        self._table.refer(holds, Category.KIND.value)
        for entry in (entry for entry in keys if entry.name not in KEYS):
            if component not in self._rows:
                self._table.refer([entry.key], FIELD, component)
                continue
            self._table.refer([entry.key], Category.VALUE.value)
            if isinstance(entry.value, Mapping):
                self._row(self._rows[component], entry.value, declares=False)

    def _look(self, look: Entry) -> None:
        word = look.key.words
        drawn = [self._table.key(Category.KIND.value, "", word), self._table.key(Category.VALUE.value, "", word)]
        drawn += [Key(Category.STATE.value, "", word), Key(Category.DEFINITION.value, "", word)]
        drawn += [key for key in self._table.names if key.what == FIELD and key.word in (word, folded(word))]
        if key := next((key for key in drawn if key in self._table.names), None):
            self._table.add(key, look.key.at)
        if isinstance(look.value, Mapping):
            columns = (column for zone in look.value.mapping("face") for column in scalars_under(zone.value))
            self._table.refer(columns, FIELD, word)
            spaces = (space for layout in scalars_under(look.value.get("layout")) for space in words_of(layout))
            self._table.refer(spaces, Category.VALUE.value, word)


def _values_in(cell: Scalar) -> Iterator[Scalar]:
    """Of `Action / Attack`, or of `2 wood`."""
    if looks_numeric(cell.words) or looks_like_prose(cell.text):
        return
    for value in {*members_in(cell.text), *(value for value, _ in amounts_in(cell.text))}:
        for found in re.finditer(rf"(?<![^\W\d]){re.escape(value)}(?!\w)", cell.text):
            before, after = cell.text[: found.start()], cell.text[found.end() :]
            follows_a_word = re.search(r"[^\W\d]{2}(?<! and) +$", before)
            leads_to_a_word = re.match(r" +(?!and |x\d)[^\W\d]", after)
            if not follows_a_word and not leads_to_a_word:
                yield cell.part(*found.span())
