"""Offers what can be typed at the cursor. A stand-in word is put there, and the resolver says what it could name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from rulespec.language.document import Entry, Item, Mapping, Sequence
from rulespec.language.files import Source
from rulespec.language.index import Category
from rulespec.language.model import Settings
from rulespec.language.naming import folded, name_type, spaced
from rulespec.language.tokens import JOINING_WORDS, KEYWORDS, OPENING_WORDS, RESERVED, is_name
from rulespec.language.vocabulary import Vocabulary, Word
from rulespec.lsp.analysis import Analysis, CheckedVariant, covers, holds, keys_to
from rulespec.lsp.buffers import Buffers, is_sheet
from rulespec.lsp.hover import local_types
from rulespec.lsp.key_completion import (
    STAND_IN,
    Suggestion,
    closers,
    suggested_files,
    suggested_keys,
    suggested_types,
    suggested_values,
)
from rulespec_interpreter.graph.span import NOWHERE, Span
from rulespec_interpreter.graph.things import Form, Kind, Role, Type, thing

KEYWORD = "keyword"
FUNCTION = "function"
_WORD = r"[^\s!-/:-@\[-^`{-~“”‘’]"
_BRACKETS = r"\((?:[^()\n]|\((?:[^()\n]|\([^()\n]*\))*\))*\)"
_LINK = rf"(?:{_WORD}++(?:{_BRACKETS})?|{_BRACKETS})"
_CHAIN = rf"(?<!{_WORD}){_LINK}(?:\.{_LINK})*"  # such as `first(cards).owner.hand`
_OWNER = re.compile(rf"({_CHAIN})\.$")
_COMPARED = re.compile(rf"({_CHAIN}) +(?:is(?: not)?|[=!<>]?=|[<>]|within) +$")
_BINDER = re.compile(rf"({_WORD}+) +in +(?:[^\n]*? of +)??({_CHAIN})(?! of )")
_BEFORE_A_PLACE = re.compile(r"\b(?:(?:move|draw) .* (?:to|from|under)|shuffle|reshuffling) +$")
_BEFORE_A_SET = re.compile(r"\b(?:in|of) +$")
_BEFORE_AN_AUDIENCE = re.compile(r"(?:seen_by:|\bshow .* to|\bamong) +$")
_FILE_SO_FAR = re.compile(r"""\b(?:extends|from): +["']?([^,{}"']*)$""")
_LONGEST_LINE = 400  # before the cursor, that is searched
# No other section can change what a name means. Leaving them out takes most of the time off a completion.
_WORLD = ("players", "seats", "options", "kinds", "board", "components", "define", "state", "variants")


class Completions(NamedTuple):
    start: int  # of the word that a suggestion replaces
    suggestions: list[Suggestion]


def complete(buffers: Buffers, game: str, path: str, offset: int, earlier: Analysis | None) -> Completions:
    """`earlier` is the last whole analysis of the game, which knows of what the rest of the file speaks."""
    text = buffers.text(path)
    line_start = max(text.rfind("\n", 0, offset) + 1, offset - _LONGEST_LINE)
    typed = re.search(f"{_WORD}*$", text[line_start:offset])
    start = line_start + (typed.start() if typed else 0)
    before = text[line_start:start]
    after = re.sub(f"^{_WORD}*", "", text[offset:])
    plain_game = earlier.checked_variants[0] if earlier and earlier.checked_variants else None
    if not is_sheet(path) and (keys := suggested_keys(text[:start], after, plain_game)) is not None:
        return Completions(start, keys)
    file = _FILE_SO_FAR.search(text, line_start, offset)
    if file and not is_sheet(path) and (files := suggested_files(path, text[: file.start(1)], after)) is not None:
        return Completions(file.start(1), files)
    owner = _OWNER.search(before)
    kept = before[: owner.start()] if owner else before
    rest = re.split(r"[\r\n]", after, maxsplit=1)[0]
    if is_sheet(path):
        is_cell_open = text.count('"') % 2
        ending = f'"{rest}' if is_cell_open else rest
    else:
        ending = rest + closers(kept + rest)
    probed = f"{text[:line_start]}{kept}{STAND_IN}{ending}{after[len(rest) :]}"
    probe = _Probe(Analysis(game, buffers.changing({path: probed})), plain_game)
    suggestions = probe.after_dot(owner[1], before + " " + rest) if owner else probe.words(before)
    # Of two with one name, the first is the one that it would mean.
    by_label = {one.label: one for one in reversed(list(suggestions))}
    return Completions(start, sorted(by_label.values()))


class _Probe:
    def __init__(self, analysis: Analysis, earlier: CheckedVariant | None) -> None:
        self._analysis = analysis
        self._earlier = earlier
        self._variant: CheckedVariant | None = None
        self._locals: dict[str, tuple[Category, Type | None]] = {}
        starts = ((name, text.find(STAND_IN)) for name, text in analysis.report.texts.items())
        self._at = next((Span(name, start, start + len(STAND_IN)) for name, start in starts if start >= 0), None)
        outline = analysis.outlines.get(self._at.file) if self._at else None
        self._keys = keys_to(outline, self._at) if outline and self._at else []
        if self._at and analysis.source:
            self._read(analysis.source, self._at)

    def _read(self, source: Source, at: Span) -> None:
        path = [key.name for key in self._keys]
        variants = tuple(path[1:2]) if path[:1] == ["variants"] else ()
        examples = [one for one in source.document.mapping("examples") if holds(one, at)]
        part = source if variants or path[:1] == ["strategies"] else self._part(source, at)
        self._analysis.read(Settings(variants=variants), examples, replace(part, is_on_disk=False))
        variant = next(iter(self._analysis.checked_variants), None)
        if variant and (around := variant.checked.index.local_names.get(at)):
            self._variant = variant
            for name, symbol in around.names.items():
                types = local_types(variant, symbol)
                if symbol.category is Category.PARAMETER and self._earlier:
                    types = local_types(self._earlier, symbol) or types
                self._locals[name] = symbol.category, next(iter(types), None)

    def _part(self, source: Source, at: Span) -> Source:
        """The world, and the entry that the cursor is in. A cell of code needs the rule that its column stands for."""

        def is_needed(entry: Entry) -> bool:
            if at.file in self._analysis.sheets or self._keys[0].name == "components":
                return "." in entry.name and folded(entry.name.rpartition(".")[2]) in headings
            return entry.name == self._keys[1].name if self._keys[1:] else False

        components = source.document.mapping("components")
        headings = {folded(heading.partition("(")[0]) for heading in _headings_over(components, at)}
        sections = []
        for section in source.document if self._keys or at.file in self._analysis.sheets else ():
            if section.name in _WORLD or not isinstance(section.value, Mapping):
                sections.append(section)
            else:
                sections.append(
                    replace(section, value=section.value.with_entries(list(filter(is_needed, section.value))))
                )
        return replace(source, document=source.document.with_entries(sections))

    @property
    def _vocabularies(self) -> list[Vocabulary]:
        """A column that only another rule reads has a type only in the earlier one."""
        return [variant.checked.vocabulary for variant in (self._variant, self._earlier) if variant]

    def _named_kinds(self) -> list[Kind]:
        games = (variant.checked for variant in (self._variant, self._earlier) if variant)
        return [kind for game in games for kind in game.tree.kinds if game.vocabulary.kind_named(kind.name) is kind]

    def _type_of(self, code: str, line: str) -> Type | None:
        known = {name: type for name, (_, type) in self._locals.items() if type}
        return next(filter(None, (_type_in_line(one, code, line, known) for one in self._vocabularies)), None)

    def after_dot(self, owner: str, line: str) -> Iterator[Suggestion]:
        if self._variant is None:
            return
        found = self._type_of(owner, line)
        # Until the line says what `c` is, as in `sum(c.`, it could be anything.
        types = [found] if found else [thing(kind) for kind in self._variant.checked.tree.kinds if is_name(owner)]
        for type in types:
            words = [word for one in self._vocabularies for word in one.fields(_translated(type, one))]
            is_place = type.form is Form.PLACE and not type.slot  # whose type does not say whether it is a pile
            for word in sorted(words, key=lambda word: not (word.type or word.usage)):
                if not is_place or word.usage or self._type_of(f"{owner}.{word.name}", line):
                    yield _suggestion(word)

    def words(self, before: str) -> Iterator[Suggestion]:
        source = self._analysis.source
        document = source.document if source else Mapping((), NOWHERE)
        if (types := suggested_types(self._keys, document, self._named_kinds(), before)) is not None:
            yield from types
            return
        yield from suggested_values(self._keys, document, before)
        is_strategy = "strategies" in (key.name for key in self._keys[:3])
        if is_strategy and re.search(r"(^|[-:\[,]) *$", before):
            yield from self._actions()
        elif self._variant and self._at:
            index = self._variant.checked.index
            around = (code for at, code in index.code.items() if covers(at, self._at))
            code = min(around, key=lambda code: len(code.text), default=None)
            line = code.text.partition(STAND_IN)[0].rpartition("\n")[2] if code else ""
            yield from self._in_code(line, before, is_statement=bool(code and code.at in index.statements))

    def _in_code(self, line: str, before: str, is_statement: bool) -> Iterator[Suggestion]:
        """`line` is the code before the cursor, and `before` has any key too."""
        last = re.split(r"[\s(]", line.strip())[-1]
        follows_a_value = last.endswith((")", "}", '"')) or (re.search(f"{_WORD}$", last) and last not in KEYWORDS)
        if follows_a_value:
            yield from (Suggestion(1, word, KEYWORD) for word in (*JOINING_WORDS, *RESERVED))
            return
        opens_a_statement = is_statement and last[-1:] in ("", ":", ";")
        yield from self._names(before)
        if opens_a_statement or last in ("can", "after"):
            yield from self._rules()
        yield from (Suggestion(3, word, KEYWORD) for word in (*RESERVED, *(OPENING_WORDS if opens_a_statement else ())))

    def _names(self, before: str) -> Iterator[Suggestion]:
        """Those of the kind that is being compared come first, as do places, sets and players where one is needed."""
        compared = _COMPARED.search(before)
        wanted = self._type_of(compared[1], before) if compared else None
        words = [Word(name, category, type) for name, (category, type) in self._locals.items() if name != STAND_IN]
        words += [word for vocabulary in self._vocabularies for word in vocabulary.words()]

        def fits(word: Word) -> bool:
            type = word.type
            if type is None or type.kind is None:
                return False
            if wanted and wanted.kind:
                return type.kind.name == wanted.kind.name
            if _BEFORE_A_SET.search(before):
                is_usual = word.category is not None or word.name in ("players", "others")
                return is_usual and (type.is_set or type.form is Form.PLACE)
            if _BEFORE_AN_AUDIENCE.search(before):
                return type.kind.role is Role.PLAYER and word.category is not Category.KIND
            return type.form is Form.PLACE and bool(_BEFORE_A_PLACE.search(before))

        for word in sorted(words, key=lambda word: not fits(word)):
            if word.name != STAND_IN and not word.name.isdigit():
                yield _suggestion(word)._replace(rank=0) if fits(word) else _suggestion(word)

    def _rule_entries(self) -> list[Entry]:
        source = self._analysis.source
        entries = [*(source.document.mapping("rules") if source else ())]
        return [*entries, *(self._variant.document.mapping("rules") if self._variant else ())]

    def _rules(self) -> Iterator[Suggestion]:
        for rule in self._rule_entries():
            if "." not in rule.name:
                yield Suggestion(1, rule.name, Category.RULE.value, rule.key.words)

    def _actions(self) -> Iterator[Suggestion]:
        for rule in self._rule_entries():
            keys = rule.inner
            for action in keys.mapping("actions") if "pick" not in keys else [rule]:
                yield Suggestion(0, spaced(action.name.rpartition(".")[2]), Category.RULE.value, f"in {rule.name}")


def _headings_over(item: Item, at: Span) -> Iterator[str]:
    if isinstance(item, Mapping):
        for entry in item:
            if covers(entry.value.at, at):
                yield entry.key.words
            yield from _headings_over(entry.value, at)
    for inner in item.items if isinstance(item, Sequence) else ():
        if covers(inner.at, at):
            yield from _headings_over(inner, at)


def _type_in_line(vocabulary: Vocabulary, code: str, line: str, known: dict[str, Type]) -> Type | None:
    """In a line that is not finished, the checker has not typed the names that the line itself introduces."""
    given = {name: _translated(type, vocabulary) for name, type in known.items()}
    for name, among in _BINDER.findall(line):
        is_new = name not in given or re.search(rf"(for|chooses) +{re.escape(name)} ", line)
        if is_new and (type := vocabulary.type_of(among, given)):
            is_several = re.search(rf"{re.escape(name)} +in +\S+ of ", line)
            given[name] = type.many if is_several else type.member
    if type := vocabulary.type_of(code, given):
        return type
    root = code.partition(".")[0]
    kind = vocabulary.kind_named(root)
    return vocabulary.type_of(code, given | {root: thing(kind)}) if kind else None


def _translated(type: Type, vocabulary: Vocabulary) -> Type:
    """Each analysis has kinds of its own."""
    return replace(type, kind=vocabulary.kind_named(type.kind.name) or type.kind) if type.kind else type


def _suggestion(word: Word) -> Suggestion:
    label = word.name if is_name(word.name) else f'"{word.name}"'
    what = word.category.value if word.category else FUNCTION if word.usage else Category.VALUE.value
    rank = 3 if word.category is None else 1 if word.category.is_local else 2
    return Suggestion(rank, label, what, word.usage or (name_type(word.type) if word.type else ""))
