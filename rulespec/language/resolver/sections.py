"""Goes through the sections of a game: which values are code, and which names each can use."""

from __future__ import annotations

from contextlib import suppress

from rulespec.language.document import Entry, Item, Mapping, Scalar, Sequence, has_keys
from rulespec.language.fragments import defined_value, holds_and_start, long_form, paragraphs, row_keys, turns_in
from rulespec.language.index import OTHER, Category, Index, LocalNames, Symbol
from rulespec.language.measures import WINNER
from rulespec.language.parser import parse_expression
from rulespec.language.preferences import clauses_of, lines_in
from rulespec.language.report import AlreadyReported, Problem
from rulespec.language.resolver.code import CodeResolver
from rulespec.language.resolver.declarations import declare_names, singular
from rulespec.language.resolver.entries import attributes_of, keys_of, scalars_in, sides_of, words_of_key
from rulespec.language.rows import Rows, code_entries, row_form
from rulespec.language.syntax import Syntax

_TOP = LocalNames()


def resolve_names(document: Mapping, examples: list[Entry]) -> Index:
    sections = _Sections(declare_names(document))
    sections.game(document)
    for entry in examples:
        sections.example(entry)
    return sections.index


class _Sections:
    def __init__(self, index: Index) -> None:
        self.index = index
        self.resolver = CodeResolver(index)
        self.cells: dict[Entry, list[Scalar]] = {}  # that stand in for a rule or a definition

    def game(self, document: Mapping) -> None:
        self._find_code_in_rows(document)
        resolvers = {
            "options": self._option,
            "kinds": self._values,
            "board": self._board,
            "components": self._component,
            "define": self._definition,
            "state": self._state,
            "rules": self._rule,
            "end": self._ending,
            "invariants": self._values,
            "measures": self._measure,
            "strategies": self._strategy,
            "look": self._look,
        }
        for section, resolve in resolvers.items():
            for entry in document.mapping(section):
                self.resolver.expressions = self.index.expressions[entry.key.at] = []
                resolve(entry)
        self.resolver.expressions = []
        for section in (*resolvers, "variants"):
            for entry in document.mapping(section):
                self._prose(entry.value, "about")
        for key in ("name", "credit", "about"):
            self._prose(document, key)
        for memory in scalars_in(document.get("memory")):
            self.resolver.code(turns_in(memory), _TOP)
        if progress := document.entry("progress"):
            self._code(document, _TOP.adding(Symbol(Category.SUBJECT, "player", progress.key.at)), "progress")

    def _find_code_in_rows(self, document: Mapping) -> None:
        for component in document.mapping("components"):
            if code_entries(document, component.name) and (keys := row_form(component)):
                with suppress(Problem, AlreadyReported):
                    rows = Rows(component.name, keys, document)
                    self.cells |= {entry: [*rows.code[column].values()] for column, entry in rows.code_entries.items()}

    def example(self, entry: Entry) -> None:
        keys = keys_of(entry, "given")
        for code in scalars_in(keys.get("given")):
            self.resolver.statements(code, _TOP)
        self._code(keys, _TOP, "expect", "decides", "winner", "payoffs")

    def _code(self, keys: Mapping, around: LocalNames, *names: str) -> None:
        for code in (code for name in names for code in scalars_in(keys.get(name))):
            self.resolver.code(code, around)

    def _texts(self, keys: Mapping, around: LocalNames, *names: str) -> None:
        for text in (text for name in names for text in scalars_in(keys.get(name))):
            self.resolver.text(text, around)

    def _prose(self, keys: Item, name: str) -> None:
        for prose in scalars_in(keys.get(name)) if isinstance(keys, Mapping) else ():
            for paragraph in paragraphs(prose):
                self.resolver.text(paragraph, _TOP)

    def _code_or_table(self, item: Item | None, around: LocalNames) -> None:
        codes = scalars_in(item)
        if has_keys(item):
            codes = [code for row in item for code in (*row_keys(row.key), *scalars_in(row.value))]
        for code in codes:
            self.resolver.code(code, around)

    def _values(self, entry: Entry) -> None:
        """A list holds plain words, and anything else is code."""
        if not isinstance(entry.value, Sequence):
            self._code_or_table(entry.value, _TOP)

    def _option(self, entry: Entry) -> None:
        self._code(keys_of(entry, "default"), _TOP, "range", "requires")

    def _board(self, entry: Entry) -> None:
        keys = keys_of(entry, "shape")
        sides = sides_of(entry)
        for side in sides:
            self._values(side)
        self._code(keys, _TOP, "track", "ring")
        self._code(keys, _about_keys([*sides, entry]), "where")

    def _component(self, entry: Entry) -> None:
        if rows := row_form(entry):
            self._rows(entry, rows)
            return
        keys = keys_of(entry, "copies")
        attributes = attributes_of(entry)
        for attribute in attributes:
            self._values(attribute)
        if not isinstance(entry.value, Sequence):
            self._code_or_table(keys.get("copies"), _about_keys(attributes))
        self._texts(keys, _about_keys(attributes), "label")
        odd_ones = keys.get("plus")
        if isinstance(odd_ones, Mapping):
            self._code(odd_ones, _TOP, *(one.name for one in odd_ones))

    def _rows(self, entry: Entry, keys: Mapping) -> None:
        around = _about_keys(attributes_of(entry))
        self._code_or_table(keys.get("copies"), around)
        self._texts(keys, around, "label")
        words = {phrase.word for phrase in self.resolver.expressions if phrase.form is Syntax.NAME}
        self.index.words_of_components[entry.name] = words

    def _subject(self, kind: Scalar, name: str = "") -> Symbol:
        if kind.text not in self.index.kinds:
            self.index.unknown_words.add(kind.text)
        self.index.link(kind.at, self.index.kinds.get(kind.text))
        return Symbol(Category.SUBJECT, name or singular(self.index, kind.text), kind.at)

    def _parameters(self, name: list[Scalar]) -> list[Symbol]:
        return self.index.parameters[self.index.uses[name[-1].at]] if name else []

    def _definition(self, entry: Entry) -> None:
        name, _ = words_of_key(entry)
        around = _TOP.adding(*map(self._subject, name[:-1]), *self._parameters(name))
        self._code_or_table(defined_value(entry), around)
        for cell in self.cells.get(entry, ()):
            self.resolver.code(cell, around)
        if keys := long_form(entry):
            self._code(keys, around, "seen_by")

    def _state(self, entry: Entry) -> None:
        keys = keys_of(entry, "holds")
        (name, seconds) = words_of_key(entry)
        around = _TOP.adding(*map(self._subject, name[:-1]))
        for second in seconds:
            is_same_kind = singular(self.index, second.text) in around.names
            around = around.adding(self._subject(second, OTHER if is_same_kind else ""))
        for holds, start in map(holds_and_start, scalars_in(keys.get("holds"))):
            self._holds(holds)
            self._code_or_table(start, around)
        self._code(keys, _TOP, "limit")
        self._code(keys, around, "starts", "seen_by", "count_seen_by")

    def _holds(self, code: Scalar) -> None:
        """Outside a range, each word is a kind or the language's own."""
        self.resolver.code(code, _TOP)
        with suppress(Problem):
            phrase = parse_expression(code)
            for part in phrase.parts if phrase.form in (Syntax.OR, Syntax.OF) else [phrase]:
                if part.form is Syntax.NAME:
                    self.index.link(part.at, self.index.kinds.get(part.word))

    def _rule(self, entry: Entry) -> None:
        keys = keys_of(entry, "do")
        name, _ = words_of_key(entry)
        around = _TOP.adding(*map(self._subject, name[:-1]), *self._parameters(name))
        for cell in self.cells.get(entry, ()):
            self.resolver.statements(cell, around)
        self._code(keys, around, "by")
        self._texts(keys, around, "ask")
        self._action(keys, around)
        for action in keys.mapping("actions"):
            self._action(keys_of(action, "do"), around)
            self._prose(action.value, "about")

    def _action(self, keys: Mapping, around: LocalNames) -> None:
        self._code(keys, around, "when")
        for code in scalars_in(keys.get("pick")):
            around = self.resolver.pick(code, around)
        self._texts(keys, around, "label", "say")
        for code in scalars_in(keys.get("do")):
            self.resolver.statements(code, around)

    def _ending(self, entry: Entry) -> None:
        keys = keys_of(entry, "when")
        self._code(keys, _TOP, "when", "winner", "draw")
        if payoff := keys.entry("payoff"):
            self._code(keys, _TOP.adding(Symbol(Category.SUBJECT, "player", payoff.key.at)), "payoff")
        self._texts(keys, _TOP, "say")

    def _measure(self, entry: Entry) -> None:
        """A measure's own names give way to the file's."""
        keys = keys_of(entry, "at_end")
        owner, dot, _ = entry.key.text.partition(".")
        names = [Symbol(Category.SUBJECT, WINNER, entry.key.at)]
        if dot and owner in self.index.kinds:
            names.append(self._subject(entry.key.part(0, len(owner))))
        free = (one for one in names if one.name not in self.index.globals and not self.index.values[one.name])
        self._code(keys, _TOP.adding(*free), "at_end", "each_turn")

    def _strategy(self, entry: Entry) -> None:
        """Only to note which fields are read. The checker resolves each line for the actions that it is about."""
        with suppress(Problem, AlreadyReported):
            for line in lines_in(keys_of(entry, "prefers")):
                with suppress(Problem):
                    for code in clauses_of(line).likely_code():
                        self.resolver.code(code, _TOP)

    def _look(self, entry: Entry) -> None:
        self._code(keys_of(entry, "symbol"), _TOP, "track")


def _about_keys(entries: list[Entry]) -> LocalNames:
    """For code in which these keys stand for one thing or its attributes."""
    return _TOP.adding(*(Symbol(Category.SUBJECT, entry.name, entry.key.at) for entry in entries))
