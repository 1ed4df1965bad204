"""Enters the words of code under the names that the index says they mean."""

from __future__ import annotations

from functools import cached_property

from rulespec.language.index import Category, Symbol
from rulespec.language.tokens import raw_tokens
from rulespec.lsp.names import FIELD, QUOTES, Key, Name, NameTable


class CodeMentions:
    def __init__(self, table: NameTable) -> None:
        self._table = table
        self._index = table.variant.checked.index
        self._uses = {at: symbol for at, symbol in self._index.uses.items() if at.file}
        self._starting = {
            at[:2]: symbol for at, symbol in self._uses.items() if symbol.category is not Category.SUBJECT
        }

    def enter_symbols(self) -> None:
        symbols = dict.fromkeys([*self._uses.values(), *self._index.kinds.values()])
        # A column of code is declared by its rule or definition.
        for symbol in sorted(symbols, key=lambda symbol: symbol.category is Category.ATTRIBUTE):
            for key in self._keys_of(symbol) if symbol.category is not Category.SUBJECT else ():
                name = self._table.names.setdefault(key, Name(key, self._table.variant))
                name.symbol = name.symbol or symbol
                self._table.add(key, symbol.at, declares=True)
        for at, symbol in self._uses.items():
            word = self._table.analysis.report.text_at(at)
            is_kind = self._index.kinds.get(word) is symbol
            for key in [self._table.key(Category.KIND.value, "", word)] if is_kind else self._keys_of(symbol):
                self._table.add(key, at)

    def _keys_of(self, symbol: Symbol) -> list[Key]:
        owner, _, word = (
            symbol.name.rpartition(".") if symbol.category is Category.RULE else (symbol.owner, "", symbol.name)
        )
        match symbol.category:
            case Category.SUBJECT:
                return [key for meant in self._named_after(symbol) for key in self._keys_of(meant)]
            case Category.LET | Category.MEMBER:
                return [Key(symbol.category.value, symbol.at, word)]
            case Category.VALUE | Category.PARAMETER:
                return [Key(symbol.category.value, owner, word)]
        return [self._table.key(FIELD, owner, word) if owner else Key(symbol.category.value, "", word)]

    def _named_after(self, subject: Symbol) -> list[Symbol]:
        """A subject has the name of a kind or an attribute. In a strategy, it has one from each action that fits."""
        strategies = self._table.variant.checked.strategies.values()
        lines = {line.at: line for strategy in strategies for line in strategy.lines}
        if subject.at not in lines:
            meant = self._starting.get(subject.at[:2])
            return [meant] if meant and meant.name == subject.name else []
        namesakes = [one for one in self._uses.values() if one.name == subject.name and one.category.is_local]
        found = []
        for action in lines[subject.at].interpretations:
            at = action.action_at
            # An action's picks are written after its start, and its rule's other names before.
            is_pick = any(pick.name == subject.name for pick in action.picks)
            near = [
                one for one in namesakes if one.at.file == at.file and one.at not in lines and (one.at >= at) == is_pick
            ]
            if near and (is_pick or subject.name != action.player.name):
                found.append(min(near, key=lambda one: abs(one.at.start - at.start)))
        return found

    def enter_what_types_settle(self) -> None:
        """The values in sheets, columns in any letter case, and kinds, as in `piece.cell` or `cell.piece`."""
        table = self._table
        kinds = {at: types[0].kind for at, types in self._index.types.items() if types and types[0].kind}
        kinds_ending = {(at.file, at.end): kind for at, kind in kinds.items()}
        for code in self._index.code.values():
            tokens = raw_tokens(code)
            if tokens[1:]:  # as the key of a table's row, `full house` needs no quotes
                table.refer([code], Category.VALUE.value)
            for position, token in enumerate(tokens):
                word = code.part(*token.span())
                symbol = self._uses.get(word.at)
                before, after = tokens[position - 1 : position], tokens[position + 1 : position + 2]
                if before and before[0][0] == ".":
                    owner = kinds_ending.get((word.at.file, code.positions[before[0].start()]))
                    if owner and not symbol:
                        is_column = table.key(FIELD, owner.name, word.text) in table.names
                        table.refer([word], *((FIELD, owner.name) if is_column else (Category.KIND.value,)))
                elif word.at in kinds and (not symbol or self._is_value_of(symbol, word.text)):
                    key = table.key(Category.VALUE.value, "", word.text.strip(QUOTES))
                    if key in table.names and word.text not in self._standard_words:
                        table.add(key, word.at)
                elif after and after[0][0] == "." and not symbol:
                    table.refer([word], Category.KIND.value)

    def _is_value_of(self, symbol: Symbol, word: str) -> bool:
        return symbol.category is Category.KIND and self._index.kinds.get(word) is not symbol

    @cached_property
    def _standard_words(self) -> set[str]:
        words = self._table.variant.checked.vocabulary.words()
        return {word.name for word in words if not word.category and not word.usage} - self._index.values.keys()
