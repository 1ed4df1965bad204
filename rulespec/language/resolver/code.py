"""Resolves the names in expressions, texts and statements. The scope of every local name is decided here."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from rulespec.language.document import Scalar
from rulespec.language.fragments import text_parts
from rulespec.language.index import Category, Index, LocalNames, Symbol
from rulespec.language.parser import parse_blank, parse_expression, parse_statements
from rulespec.language.report import Problem
from rulespec.language.syntax import ParsedStatement, Phrase, Syntax, broken_line, has_wording, loop_parts
from rulespec.language.tokens import is_name, raw_tokens

# In a line that cannot be read, the name after one of these is taken to be new.
_INTRODUCERS = {"let": Category.LET, "for": Category.MEMBER, "chooses": Category.MEMBER}

_LONGEST_STAND_IN = 2  # the `c` of `count(c in hand)` is a new name, even if a sheet has a value C


class CodeResolver:
    """A method that can introduce names gives the environment of what follows."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.expressions: list[Phrase] = []  # those met so far, each before its parts
        self._filling: Phrase | None = None  # the blank of a text that was met last

    # Ways in

    def code(self, code: Scalar, around: LocalNames) -> None:
        self.index.code[code.at] = code
        self.expression(_parsed(code), around)

    def pick(self, code: Scalar, around: LocalNames) -> LocalNames:
        self.index.code[code.at] = code
        phrase = _parsed(code)
        if phrase.form is not Syntax.BROKEN:
            return self.binder(phrase, around)
        if phrase.parts[1:] and phrase.parts[1].word == "in":
            return self._broken(phrase.parts[1:], self._introduce(phrase.parts[0], Category.MEMBER, around))
        return replace(self._broken(phrase.parts, around), lacks_a_name=True)

    def text(self, text: Scalar, around: LocalNames) -> None:
        with suppress(Problem):
            for blank in (part for part in text_parts(text) if isinstance(part, Scalar)):
                self.index.code[blank.at] = blank
                try:
                    self._blank(parse_blank(blank), around)
                except Problem:
                    self.expression(_words_of(blank), around)

    def statements(self, code: Scalar, around: LocalNames) -> None:
        self.index.code[code.at] = code
        self.index.statements.add(code.at)
        self._block(parse_statements(code)[0], around)

    # Expressions

    def expression(self, phrase: Phrase, around: LocalNames) -> None:
        parts = phrase.parts
        self.expressions.append(phrase)
        self._note_fields(phrase)
        match phrase.form:
            case Syntax.NAME:
                self._name(phrase, around)
            case Syntax.STRING if phrase.quoted:
                self.index.link(phrase.at, _sole(self.index.values[phrase.quoted.words]))
                if phrase.at not in self.index.uses:
                    self.index.unknown_words.add(phrase.quoted.words)
            case Syntax.FIELD | Syntax.FIELD_CALL:
                self.expression(parts[0], around)
                self._call(parts[1], _sole(self.index.fields[parts[1].word]), parts[2:], around)
            case Syntax.CALL:
                self._call(parts[0], self._callable(parts[0].word), parts[1:], around)
                self._note_counted(phrase)
            case Syntax.CAN:
                self._rule_call(parts[0], around)
            case Syntax.AFTER:
                self.expression(parts[0], around)
                self._rule_call(parts[1], around)
            case Syntax.WHERE:
                self.binder(phrase, around)
            case Syntax.COMPREHENSION:
                self.expression(parts[0], self._binders(parts[1:], around))
            case Syntax.AGREES:
                self.expression(parts[0], around)
                if parts[1].quoted:
                    self.text(parts[1].quoted, around)
            case Syntax.BROKEN:
                self._broken(parts, around)
            case _:
                for part in parts:
                    self.expression(part, around)

    def binder(self, phrase: Phrase, around: LocalNames) -> LocalNames:
        """`name in SET`, perhaps with `where`, `otherwise` or `if` after it."""
        match phrase.form:
            case Syntax.IN if phrase.parts[0].form is Syntax.NAME:
                self._note_fields(phrase)
                self.expression(phrase.parts[1], around)
                return self._introduce(phrase.parts[0], Category.MEMBER, around)
            case Syntax.WHERE | Syntax.OTHERWISE | Syntax.CONDITIONAL_VALUE:
                inner = self.binder(phrase.parts[0], around)
                for part in phrase.parts[1:]:
                    self.expression(part, inner if phrase.form is Syntax.WHERE else around)
                return inner
        self.expression(phrase, around)
        return replace(around, lacks_a_name=True)

    def _note_fields(self, phrase: Phrase) -> None:
        if phrase.form in (Syntax.FIELD, Syntax.FIELD_CALL):
            self.index.field_words.add(phrase.parts[1].word)
            if phrase is not self._filling:
                self.index.computed_fields.add(phrase.parts[1].word)
        if phrase.form is Syntax.FIELD_CALL:
            self.index.called_fields.add(phrase.parts[1].word)
        if phrase.form in (Syntax.IN, Syntax.NOT_IN) and phrase.parts[1].form is Syntax.FIELD:
            self.index.searched_fields.add(phrase.parts[1].parts[1].word)

    def _note_counted(self, call: Phrase) -> None:
        if call.parts[0].is_name("count", "any") and call.parts[1:]:
            counted = call.parts[1].parts[0] if call.parts[1].form is Syntax.IN else call.parts[1]
            word = counted.quoted.words if counted.quoted else counted.word
            if counted.at not in self.index.uses and len(word) > _LONGEST_STAND_IN:
                self.index.counted_words.add(word)

    def _binders(self, phrases: Sequence[Phrase], around: LocalNames) -> LocalNames:
        for phrase in phrases:
            around = self.binder(phrase, around)
        return around

    def _introduce(self, name: Phrase, category: Category, around: LocalNames) -> LocalNames:
        symbol = Symbol(category, name.word, name.at)
        self.index.link(name.at, symbol)
        return around.adding(symbol)

    def _name(self, name: Phrase, around: LocalNames) -> None:
        index = self.index
        word = name.word
        index.local_names[name.at] = around
        index.link(name.at, around.names.get(word) or index.globals.get(word) or _sole(index.values[word]))
        if name.at not in index.uses:
            index.unknown_words.add(word)

    def _callable(self, word: str) -> Symbol | None:
        index = self.index
        defined = index.globals.get(word)
        return defined if defined in index.parameters else index.kinds.get(word) or index.rules.get(word)

    def _call(self, name: Phrase, callee: Symbol | None, arguments: Sequence[Phrase], around: LocalNames) -> None:
        self.index.link(name.at, callee)
        parameters = {one.name: one for one in self.index.parameters.get(callee, ())} if callee else {}
        for argument in arguments:
            if argument.form is Syntax.NAMED:
                self.index.link(argument.parts[0].at, parameters.get(argument.parts[0].word))
            self.expression(argument.parts[1] if argument.form is Syntax.NAMED else argument, around)

    def _rule_call(self, phrase: Phrase, around: LocalNames) -> None:
        if phrase.form is Syntax.CALL:
            self._call(phrase.parts[0], self.index.rules.get(phrase.parts[0].word), phrase.parts[1:], around)
        elif phrase.form is Syntax.FIELD_CALL:
            subject, name, *arguments = phrase.parts
            rules = {key: rule for key, rule in self.index.rules.items() if key.endswith(f".{name.word}")}
            self.expression(subject, around)
            self._call(name, _sole(rules), arguments, around)
        else:
            self.expression(phrase, around)

    def _blank(self, phrase: Phrase, around: LocalNames) -> None:
        if phrase.form is Syntax.COMPREHENSION:
            self._blank(phrase.parts[0], self._binders(phrase.parts[1:], around))
        elif not has_wording(phrase):
            self._filling = phrase
            self.expression(phrase, around)
        elif phrase.quoted:
            self.text(phrase.quoted, around)
        else:
            for part in phrase.parts:
                self._blank(part, around)

    def _broken(self, tokens: Sequence[Phrase], around: LocalNames) -> LocalNames:
        """Makes what it can of each word from its neighbours."""
        words = ["", *(token.word for token in tokens), ""]
        for before, token, after in zip(words, tokens, words[2:], strict=False):
            if before in _INTRODUCERS and is_name(token.word):
                around = self._introduce(token, _INTRODUCERS[before], around)
            elif before == ".":
                self.index.link(token.at, _sole(self.index.fields[token.word]))
            elif after == "(":
                self.index.link(token.at, self._callable(token.word))
            else:
                self._name(token, around)
        return replace(around, faulty_words=around.faulty_words.union(words))

    # Statements

    def _block(self, statements: list[ParsedStatement], around: LocalNames) -> None:
        for statement in statements:
            line = statement.line
            if line.form in (Syntax.FOR, Syntax.TOGETHER):
                self._block(statement.body, self._loop(line, around))
            else:
                around = self._line(line, around)
                self._block(statement.body, around)

    def _loop(self, header: Phrase, around: LocalNames) -> LocalNames:
        clause, start = loop_parts(header)
        if start:
            self.expression(start, around)
        return self.binder(clause, around)

    def _line(self, line: Phrase, around: LocalNames) -> LocalNames:
        parts = line.parts
        match line.form:
            case Syntax.LET:
                self.expression(parts[1], around)
                return self._introduce(parts[0], Category.LET, around)
            case Syntax.CHOOSES:
                self.expression(parts[0], around)
                label = parts[-1].quoted
                around = self._binders(parts[1:-1] if label else parts[1:], around)
                if label:
                    self.text(label, around)
            case Syntax.SAY | Syntax.SHOW if parts[0].quoted:
                self.text(parts[0].quoted, around)
                for part in parts[1:]:
                    self.expression(part, around)
            case Syntax.PASS:
                self.index.link(parts[0].at, _sole(self.index.fields[parts[0].word]))
            case Syntax.BARE:
                self._rule_call(parts[0], around)
            case Syntax.BROKEN:
                return self._broken(parts, around)
            case _:
                for part in parts:
                    self.expression(part, around)
        return around


def _parsed(code: Scalar) -> Phrase:
    try:
        return parse_expression(code)
    except Problem:
        return _words_of(code)


def _words_of(code: Scalar) -> Phrase:
    return broken_line([code.part(*token.span()) for token in raw_tokens(code)], code.at)


def _sole(by_kind: dict[str, Symbol]) -> Symbol | None:
    """Where several kinds have a field or a value of one name, only types can tell which is meant."""
    return next(iter(by_kind.values())) if len(by_kind) == 1 else None
