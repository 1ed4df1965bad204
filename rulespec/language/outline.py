"""Reads YAML into a document, without letting YAML change what the designer typed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import yaml

from rulespec.language.document import Broken, Entry, Item, Mapping, Scalar, Sequence, is_blank
from rulespec.language.parser import parse_statements
from rulespec.language.report import Problem
from rulespec.language.yaml_errors import KEY_WITHOUT_SPACE, LOADER, faulty_outline, faulty_value, no_space
from rulespec_interpreter.graph.limits import TooLarge
from rulespec_interpreter.graph.span import Span

DEEPEST_OUTLINE = 20
MOST_VALUES = 20_000
_MOST_MASKED = 12

UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_BULLETS = re.compile("^( *+)[–—−•](?= )", re.MULTILINE)
_TYPED = {
    '"': re.compile(r"(?:\\\n *)*(\\x..|\\u....|\\U.{8}|\\.| {0,80}\n *(?:\n *)?|.)"),
    "'": re.compile(r"(''| {0,80}\n *(?:\n *)?|.)"),
}
_PROSE = frozenset({"about", "ask", "credit", "label", "name", "say"})
# The keys under these are sentences, in which brackets are not parameters.
_NAMED_IN_WORDS = frozenset({"examples", "invariants", "measures", "questions", "strategies", "targets"})


@dataclass
class ParsedYaml:
    """`top` is None if too little can be made of the text. `fatal` is then the problem between lines, if it was one."""

    top: Item | None = None
    fatal: Problem | None = None
    problems: list[Problem] = field(default_factory=list)
    doubtful_blocks: int = 0  # of statements, which do not line up as their indentation was guessed


def read_yaml(file: str, text: str, is_guessed: Callable[[Span], bool]) -> ParsedYaml:
    """`is_guessed` tells whether some lines there were not indented so by the designer."""
    reader = _Reader(file, text, is_guessed)
    reader.outline.top = reader.read()
    return reader.outline


class _Reader:
    def __init__(self, file: str, text: str, is_guessed: Callable[[Span], bool]) -> None:
        self.file = file
        self.text = text
        self.is_guessed = is_guessed
        self.outline = ParsedYaml()
        self.problems = self.outline.problems
        self.events: Iterator[yaml.Event] = iter(())
        self.masked: set[int] = set()  # where the values start that YAML refused

    def read(self) -> Item | None:
        """A value that YAML refuses is reported and then masked, so that the rest of the file is still read."""
        masked = _BULLETS.sub(r"\1-", self.text)
        for _ in range(_MOST_MASKED):
            try:
                events = self._scan(masked)
            except yaml.MarkedYAMLError as error:
                problem = faulty_value(error, self.file, masked)
                if problem is None:
                    self.outline.fatal = faulty_outline(error, self.file, masked)
                    return None
                self.problems.append(problem)
                _, start, end = problem.at
                self.masked.add(start)
                masked = masked[:start] + "x" * (end - start) + masked[end:]
                continue
            documents = [event for event in events if isinstance(event, yaml.DocumentStartEvent)]
            if len(documents) > 1:
                self.problems.append(Problem("two-documents", self._span(documents[1])))
                return None
            self.events = iter(events[2:])  # past the starts of the stream and the document
            return self._item(next(self.events)) if documents else Broken(Span(self.file, 0, 0))
        return None

    def _scan(self, text: str) -> list[yaml.Event]:
        events = []
        depth = 0
        for event in yaml.parse(text, LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            events.append(event)
            if depth > DEEPEST_OUTLINE:
                raise TooLarge("levels of lists and keys", DEEPEST_OUTLINE, self._span(event))
            if len(events) > MOST_VALUES:
                raise TooLarge("keys and values", MOST_VALUES, self._span(event))
        return events

    def _span(self, first: yaml.Event, last: yaml.Event | None = None) -> Span:
        return Span(self.file, first.start_mark.index, (last or first).end_mark.index)  # type: ignore[union-attr]

    def _item(self, event: yaml.Event, key: str = "") -> Item:
        """`key` is the one that the item stands under."""
        at = self._span(event)
        item: Item = Broken(at)
        if isinstance(event, yaml.ScalarEvent):
            item = item if at.start in self.masked else self._scalar(event, at, key)
        elif isinstance(event, yaml.CollectionStartEvent):
            is_list = isinstance(event, yaml.SequenceStartEvent)
            parts = list[Item]()
            while not isinstance(inner := next(self.events), yaml.CollectionEndEvent):
                above = parts[-1] if len(parts) % 2 and not is_list else None
                parts.append(self._item(inner, above.words if isinstance(above, Scalar) else ""))
            at = self._span(event, inner)
            item = self._sequence(parts, at, event) if is_list else self._mapping(parts, at, event, key)
        if getattr(event, "anchor", None) or getattr(event, "tag", None):
            sign = self.text[at.start]
            self.problems.append(
                Problem("exclamation" if sign == "!" else "alias", Span(self.file, at.start, at.start + 1), sign=sign)
            )
            return Broken(at)
        return item

    def _as_typed(self, at: Span) -> Scalar:
        margin = at.start - self.text.rfind("\n", 0, at.start) - 1
        return Scalar(self.text[at.start : at.end], at, range(at.start, at.end + 1), margin)

    def _scalar(self, event: yaml.ScalarEvent, at: Span, key: str) -> Item:
        if event.style in ("|", ">"):
            body = self.text.find("\n", at.start, at.end) + 1 or at.end
            block = self._as_typed(Span(self.file, body, body + len(self.text[body : at.end].rstrip())))
            if event.style == "|" and key not in _PROSE and self.is_guessed(block.at) and not _lines_up(block):
                self.outline.doubtful_blocks += 1
                return Broken(at)
            return block
        if event.style:
            return self._quoted(event.value, at)
        typed = self._as_typed(at)
        comment = re.compile(r" +(#.?)").match(self.text, at.end)
        if comment and _is_cut_by(comment[1], typed.text, key):
            self.problems.append(Problem("hash", Span(self.file, comment.start(1), comment.start(1) + 1)))
            return Broken(at)
        starts_a_line = self.text[at.start - typed.margin : at.start].isspace()
        if key and key not in _PROSE and starts_a_line and (found := KEY_WITHOUT_SPACE.match(typed.text)):
            self.problems.append(no_space(found, at))
            return Broken(at)
        return typed

    def _quoted(self, value: str, at: Span) -> Item:
        if found := UNPRINTABLE.search(value):
            self.problems.append(Problem("unprintable", at, number=ord(found[0])))
            return Broken(at)
        positions = []
        cursor = at.start + 1
        for _ in value:
            # An escape, a doubled quote or a folded line break is longer as typed than as meant.
            typed = _TYPED[self.text[at.start]].match(self.text, cursor, at.end - 1)
            positions.append(typed.start(1) if typed else at.end - 1)
            cursor = typed.end() if typed else cursor
        return Scalar(value, at, (*positions, at.end - 1))

    def _sequence(self, items: list[Item], at: Span, event: yaml.CollectionStartEvent) -> Sequence:
        """In `[max(a, b)]`, YAML cuts at the comma. The pieces are joined again."""
        joined: list[Item] = []
        for item in items:
            last = joined[-1] if joined else None
            if event.flow_style and isinstance(last, Scalar) and self._is_cut(last):
                joined[-1] = self._as_typed(last.at.through(item.at))
            else:
                joined.append(item)
        return Sequence(tuple(joined), at)

    def _is_cut(self, value: Scalar) -> bool:
        return self.text[value.at.start] not in "\"'" and value.text.count("(") > value.text.count(")")

    def _mapping(self, parts: list[Item], at: Span, event: yaml.CollectionStartEvent, under: str) -> Item:
        in_brackets = event.flow_style
        pairs = list(zip(parts[::2], parts[1::2], strict=True))
        bare = {key for key, _ in pairs if in_brackets and not re.compile(r"\s*:").match(self.text, key.at.end)}
        for key, _ in pairs:
            if key in bare and isinstance(key, Scalar) and (tight := KEY_WITHOUT_SPACE.match(key.text)):
                self.problems.append(no_space(tight, key.at))
                return Broken(at)
        if in_brackets and len(bare) == len(pairs):
            entries = [Entry(key, value) for key, value in pairs if isinstance(key, Scalar)]
            return Mapping(tuple(entries), at, self._as_typed(at))
        found: dict[str, Entry] = {}
        for key, value in pairs:
            last = next(reversed(found.values()), None)
            if key in bare and last and isinstance(last.value, Scalar) and self._is_cut(last.value):
                found[last.name] = replace(last, value=self._as_typed(last.value.at.through(key.at)))
            elif key in bare:
                comma = max(self.text.rfind(",", at.start, key.at.start), at.start)
                self.problems.append(Problem("comma", Span(self.file, comma, key.at.end)))
                if found:
                    name, cut = found.popitem()
                    found[name] = Entry(cut.key, Broken(cut.value.at))
            elif not isinstance(key, Scalar) or is_blank(key):
                if not isinstance(key, Broken):
                    self.problems.append(Problem("odd-key", key.at))
            elif (entry := Entry(key, value, under in _NAMED_IN_WORDS)).name in found:
                first = self.text.count("\n", 0, found[entry.name].key.at.start) + 1
                self.problems.append(Problem("repeated-key", key.at, key=entry.name, line=first))
            else:
                found[entry.name] = entry
        return Mapping(tuple(found.values()), at)


def _lines_up(statements: Scalar) -> bool:
    _, problems = parse_statements(statements)
    return not any(problem.code in ("indentation", "empty-block") for problem in problems)


def _is_cut_by(comment: str, value: str, key: str) -> bool:
    """Whether what YAML takes for a comment looks meant as part of the value: `#1`, or a `#` inside quotes."""
    if sum(map(value.rpartition("\n")[2].count, '"“”')) % 2:
        return True
    return comment[1:].isdigit() or (comment[1:].isalpha() and (key in _PROSE or key == "colour"))
