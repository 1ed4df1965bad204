"""Checks a component that is given by rows. Only the columns that the rules speak of become attributes."""

from __future__ import annotations

from rulespec.language.cells import looks_like_prose, members_in
from rulespec.language.checker import components, kinds
from rulespec.language.checker.column_types import ColumnTyper, is_named_as_a_kind, kind_for_column
from rulespec.language.checker.columns import ColumnReader, TypedColumn, amount_columns
from rulespec.language.checker.context import Context
from rulespec.language.checker.headings import check_headings
from rulespec.language.checker.names import Amounts
from rulespec.language.checker.own_code import declare_code_columns
from rulespec.language.checker.poses import declare_poses, drawn_column
from rulespec.language.document import Broken, Entry, implied, scalar
from rulespec.language.naming import folded
from rulespec.language.plain_english import plural_hint
from rulespec.language.report import AlreadyReported, Problem, did_you_mean
from rulespec.language.rows import Row, Rows, SheetCell, name_headings, row_form
from rulespec_interpreter.graph.expressions import const
from rulespec_interpreter.graph.things import Attribute, Kind, thing, things

_FEWEST_COLUMNS_WITH_HEADINGS = 3  # in a narrower sheet, a row with only a name is likely meant


def declare_component(context: Context, entry: Entry) -> Kind:
    if row_form(entry) is None:
        return components.declare_component(context, entry)
    if entry.name not in context.rows:
        raise AlreadyReported
    return _RowChecker(context, entry, context.rows[entry.name]).declare()


def may_have_rows(entry: Entry) -> bool:
    return isinstance(entry.value, Broken) or row_form(entry) is not None


def read_rows(context: Context) -> None:
    for entry in context.document.mapping("components"):
        if keys := row_form(entry):
            with context.report.catching():
                context.rows[entry.name] = Rows(entry.name, keys, context.document)


class _RowChecker:
    def __init__(self, context: Context, entry: Entry, rows: Rows) -> None:
        self.context = context
        self.entry = entry
        self.rows = rows
        self.label = rows.keys.scalar("label")
        self.declared = {folded(one.key.words): one for one in rows.keys.mapping("columns")}
        self.spoken_of = context.index.words_of_components[entry.name]

    def declare(self) -> Kind:
        context, rows = self.context, self.rows
        if rows.name_column is None and self.label is None:
            is_headed = rows.headings.keys() & name_headings(rows.component.removesuffix("s"))
            if is_headed and (hint := plural_hint(rows.component)):
                raise Problem("no-name-column", self.entry.key.at, hint)
            raise Problem("no-name-column", next(iter(rows.headings.values()), self.entry.key).at)
        drawn = drawn_column(context, rows)
        wanted = self._wanted(drawn) - {drawn}
        read = wanted | (rows.code.keys() & rows.headings) | ({drawn} if drawn else set())
        rows.rows = [row for row in rows.rows if self._is_a_thing(row, read)]
        if not rows.rows:
            raise Problem("no-things", self.entry.key.at, name=self.entry.name)
        kinds.within_limit(len(rows.rows), self.entry.key.at)
        columns = self._columns(wanted)
        words = sorted(self._spellings(wanted))
        spelt = {word: column for name, column in columns.items() for word in words if folded(word) == name}
        attributes = {name: column.attribute for name, column in spelt.items()}
        titles = self._titles(attributes)
        self._refuse_repeats(titles, columns)
        self._warn_of_like_names()
        copies = self._copies(columns, attributes)
        kinds.within_limit(sum(copies), self.entry.key.at)
        sources = [number for number, count in enumerate(copies) for _ in range(count)]
        rows.sources = sources
        kind = components.add_component(context, self.entry, [titles[number] for number in sources])
        context.names.add_from_rows(kind, [])
        self._name_the_relabelled(kind, sources)
        if "name" in columns:
            context.names.constructors[kind] = ["name"]
        self._add_attributes(kind, sources, spelt)
        if drawn:
            declare_poses(context, rows, drawn, titles, kind)
        check_headings(context, rows, wanted)
        declare_code_columns(context, rows, kind, sources)
        return kind

    def _name_the_relabelled(self, kind: Kind, sources: list[int]) -> None:
        """A row's name works in code even if it has a `label`, numbered copies, or no copy at all."""
        names = [self.rows.name_of(row) for row in self.rows.rows]
        copies = dict.fromkeys(set(names) - {"", *kind.names}, 0)
        for position, number in enumerate(sources):
            if names[number] in copies:
                copies[names[number]] |= 1 << position
        self.context.names.relabelled |= {folded(name): const(copies[name], things(kind)) for name in sorted(copies)}

    def _add_attributes(self, kind: Kind, sources: list[int], columns: dict[str, TypedColumn]) -> None:
        def of_each_copy(attribute: Attribute) -> Attribute:
            return Attribute(attribute.type, tuple(attribute.values[number] for number in sources))

        names = self.context.names
        names.headings[kind] = list(self.rows.headings)
        for name, column in columns.items():
            kind.attributes[name] = of_each_copy(column.attribute)
            names.bad_cells[kind, name] = column.problems
            if column.amounts:
                counted, numbers = column.amounts
                parts = {f"{name}({value})": one for value, one in zip(counted.names, numbers, strict=True)}
                kind.attributes |= {part: of_each_copy(one) for part, one in parts.items()}
                names.amounts[kind, name] = Amounts(counted, [f"{name}({value})" for value in counted.names])

    def _spellings(self, wanted: set[str]) -> set[str]:
        """An attribute is named as the rules write it."""
        return {"name", *self.context.index.field_words, *self.spoken_of} | (wanted - self._read_by_code())

    def _read_by_code(self) -> set[str]:
        return set(map(folded, (*self.context.index.field_words, *self.spoken_of)))

    def _wanted(self, drawn: str | None) -> set[str]:
        """The columns that are declared, read after a dot, named as a kind, or have a value that is spoken of."""
        index = self.context.index
        rows = self.rows
        called = {one for one in map(folded, index.called_fields) if amount_columns(rows, one)}
        as_kinds = {column for column in rows.headings if is_named_as_a_kind(self.context, rows, column)}
        looks = {entry.key.words for entry in self.context.document.mapping("look")}
        headed = set(map(folded, looks)) & set(rows.headings) if drawn else set()  # a tile shows only its attributes
        looks -= {*index.kinds, *index.globals, *index.fields, *map(rows.name_of, rows.rows)}
        with_looks = {column for row in rows.rows for column, cell in row.cells.items() if cell.words in looks}
        spoken_of = (self._read_by_code() & set(rows.headings)) | called | as_kinds | self._counted()
        spoken_of |= with_looks | headed
        return (spoken_of - set(rows.code)) | set(self.declared)

    def _counted(self) -> set[str]:
        """The columns that have the `Food` of `count(Food in stalls)`."""
        rows = self.rows
        words = set(map(folded, self.context.index.counted_words))
        words -= {folded(rows.name_of(row)) for row in rows.rows}
        filled = ((column, cell) for row in rows.rows for column, cell in row.cells.items()) if words else ()
        return {
            column
            for column, cell in filled
            if not looks_like_prose(cell.words) and words & set(map(folded, members_in(cell.text)))
        }

    def _is_a_thing(self, row: Row, wanted: set[str]) -> bool:
        rows = self.rows
        name = self.rows.name_of(row)
        if rows.name_column is None or not name:
            is_filled = any(column in wanted or column == rows.copies_column for column in row.cells)
            if is_filled and rows.name_column:
                self.context.report.add(Problem("no-name", row.at))
            return is_filled and rows.name_column is None
        is_alone = len(row.cells) == 1 and isinstance(row.cells[rows.name_column], SheetCell)
        columns_read = (wanted | {rows.name_column, rows.copies_column}) - {None}
        if is_alone and len(columns_read) >= _FEWEST_COLUMNS_WITH_HEADINGS:
            self.context.report.add(Problem("only-a-name", row.at, name=name, component=rows.component))
        return True

    def _columns(self, wanted: set[str]) -> dict[str, TypedColumn]:
        context, rows = self.context, self.rows
        columns: dict[str, TypedColumn] = {}
        names = None
        if rows.name_column:
            numbers = {name: number for number, name in enumerate(dict.fromkeys(map(rows.name_of, rows.rows)))}
            names = kind_for_column(context, rows, implied("name", rows.headings[rows.name_column]), list(numbers))
            named = Attribute(thing(names), tuple(numbers[rows.name_of(row)] for row in rows.rows))
            problems = ColumnReader(context, rows, rows.name_column).problems
            columns["name"] = columns[rows.name_column] = TypedColumn(named, problems=problems)
        if rows.copies_column:
            columns[rows.copies_column] = ColumnReader(context, rows, rows.copies_column).copies()
        needed = {*columns, *self.declared, *map(folded, self.spoken_of)}
        for name in dict.fromkeys([*rows.headings, *sorted(wanted)]):
            if name in wanted and name not in columns:
                typer = ColumnTyper(ColumnReader(context, rows, name), names)
                if declared := self.declared.get(name):
                    columns[name] = self._as_declared(typer, declared)
                else:
                    columns[name] = typer.inferred()
        for name, column in columns.items():
            for problem in column.problems if name in needed else ():
                context.report.add(problem)
        return columns

    def _as_declared(self, typer: ColumnTyper, declared: Entry) -> TypedColumn:
        holds = scalar(declared.value)
        if typer.column not in self.rows.headings and not holds.words.startswith("amount"):
            hint = did_you_mean(declared.key.words, self.rows.headings, True)
            raise Problem("no-such-column", declared.key.at, hint, name=declared.key.words)
        return typer.declared(holds)

    def _titles(self, attributes: dict[str, Attribute]) -> list[str]:
        if self.label is None:
            return [self.rows.name_of(row) for row in self.rows.rows]
        titles = components.labels_of(self.context, self.label, attributes, len(self.rows.rows))
        return [title or self.entry.name for title in titles]

    def _refuse_repeats(self, titles: list[str], columns: dict[str, TypedColumn]) -> None:
        """Without a column of copies, a row may be typed once for each copy."""
        seen: dict[str, list[int]] = {}
        for number, (title, row) in enumerate(zip(titles, self.rows.rows, strict=True)):
            values = [column.attribute.values[number] for column in columns.values()]
            if title in seen and self.label is None and (self.rows.copies_column or seen[title] != values):
                self.context.report.add(Problem("repeated-name", row.at, name=title))
            seen[title] = values

    def _warn_of_like_names(self) -> None:
        first_spellings: dict[str, str] = {}
        for row in self.rows.rows:
            name = self.rows.name_of(row)
            first = first_spellings.setdefault(name.casefold().replace("_", " "), name)
            if first != name:
                self.context.report.add(Problem("like-names", row.at, name=name, first=first))

    def _copies(self, columns: dict[str, TypedColumn], attributes: dict[str, Attribute]) -> list[int]:
        rows = self.rows
        if item := rows.keys.get("copies"):
            by_name_first = dict(sorted(attributes.items(), key=lambda pair: pair[0] != "name"))
            return components.copies_of(self.context, item, by_name_first, len(rows.rows))
        if rows.copies_column:
            return list(columns[rows.copies_column].attribute.values)
        return [1] * len(rows.rows)
