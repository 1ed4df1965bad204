"""Reads YAML into a document, without letting YAML change what the designer typed."""

from __future__ import annotations

import re
from collections.abc import Iterator

import yaml

from interpreter.limits import TooLarge
from interpreter.spot import Spot
from rulespec.language.document import Broken, Entry, Item, Mapping, Scalar, Sequence, is_blank
from rulespec.language.report import Problem, Report

DEEPEST_OUTLINE = 20
MOST_VALUES = 20_000
_MOST_REPAIRS = 12

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u3000]")
_UNPRINTABLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff\ufffe\uffff]"
)
_KEY_AND_VALUE = re.compile(r"( *(?:- +)*)((?:[^\s:#{\[\"'][^:#\"]*?: +)?)(\S.*?)\s*$")


def read_outline(file: str, report: Report) -> Mapping | None:
    """The document, with stand-ins for what was reported; None if too little can be made of it."""
    text = _ODD_SPACES.sub(" ", report.texts[file])
    if found := _UNPRINTABLE.search(text):
        report.add(Problem("unprintable", Spot(file, *found.span()), number=ord(found[0])))
        return None
    tabs = list(re.finditer(r"^( *)\t[ \t]*(?=[^\s#])", text, re.MULTILINE))
    if tabs:
        report.add(Problem("tab", Spot(file, tabs[0].end(1), tabs[0].end()), lines=len(tabs)))
        return None
    reader = _Reader(file, text.replace("\t", " "), report)
    top = reader.read()
    if top is None or isinstance(top, Mapping):
        return top
    report.add(Problem("not-a-game", Spot(file, top.at.start, top.at.start)))
    return None


class _Reader:
    def __init__(self, file: str, text: str, report: Report) -> None:
        self.file, self.text, self.report = file, text, report
        self.events: Iterator[yaml.Event] = iter(())

    def read(self) -> Item | None:
        """A line that YAML refuses is reported and then masked, so that the rest of the file is still read."""
        masked = self.text
        for _ in range(_MOST_REPAIRS):
            try:
                events = self._scan(masked)
            except yaml.MarkedYAMLError as error:
                culprit = self._culprit(error, masked)
                if culprit is None:
                    return None
                masked = masked[: culprit.start] + "x" * (culprit.end - culprit.start) + masked[culprit.end :]
                continue
            documents = [event for event in events if isinstance(event, yaml.DocumentStartEvent)]
            if len(documents) > 1:
                self.report.add(Problem("two-documents", self._spot(documents[1])))
                return None
            self.events = iter(events[2:])
            return self._item(next(self.events)) if documents else Broken(Spot(self.file, 0, 0))
        return None

    def _scan(self, text: str) -> list[yaml.Event]:
        events, depth = [], 0
        for event in yaml.parse(text, _LOADER):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            events.append(event)
            if depth > DEEPEST_OUTLINE:
                raise TooLarge("levels of lists and keys", DEEPEST_OUTLINE, self._spot(event))
            if len(events) > MOST_VALUES:
                raise TooLarge("keys and values", MOST_VALUES, self._spot(event))
        return events

    def _culprit(self, error: yaml.MarkedYAMLError, masked: str) -> Spot | None:
        """Reports the cause of a YAML error. Gives the value at fault, if it lies on one line."""
        marks = [mark for mark in (error.problem_mark, error.context_mark) if mark]
        for mark in marks if "block" in (error.context or "block") else marks[::-1]:
            start = masked.rfind("\n", 0, mark.index) + 1
            line = masked[start:].partition("\n")[0]
            parts = _KEY_AND_VALUE.fullmatch(line)
            if parts and (parts[2] or "-" in parts[1]) and not _is_yaml(line):
                at, value = Spot(self.file, start + parts.start(3), start + parts.end(3)), parts[3]
                code = "colon-in-text" if value[0] not in "{[\"'*&!@`%|>," else "special-start"
                if value[0] in "{[" and value.count(value[0]) > value.count("}" if value[0] == "{" else "]"):
                    code = "unclosed"
                if value[0] in "\"'" and value.count(value[0]) == 1:
                    code = "unclosed"
                quoted = "'" + value.replace("'", "''") + "'"
                self.report.add(Problem(code, at, sign=value[0], cure=(parts[2] or "- ") + quoted))
                return at
        index = min(marks[0].index, len(masked.rstrip())) if marks else 0
        before = masked[: masked.rfind("\n", 0, index) + 1]
        if "could not find expected ':'" in (error.problem or "") and error.context_mark:
            index = error.context_mark.index
            self.report.add(Problem("no-colon", Spot(self.file, index, index + len(masked[index:].partition("\n")[0]))))
        elif key := _code_without_bar(before, masked):
            self.report.add(Problem("needs-bar", Spot(self.file, *key.span(2)), key=key[2]))
        else:
            self.report.add(Problem("outline", Spot(self.file, index, index + 1), detail=error.problem))
        return None

    def _spot(self, first: yaml.Event, last: yaml.Event | None = None) -> Spot:
        return Spot(self.file, first.start_mark.index, (last or first).end_mark.index)  # type: ignore[union-attr]

    def _item(self, event: yaml.Event) -> Item:
        at = self._spot(event)
        item: Item = Broken(at)
        if isinstance(event, yaml.ScalarEvent):
            item = self._scalar(event, at)
        elif isinstance(event, yaml.CollectionStartEvent):
            parts = []
            while not isinstance(inner := next(self.events), yaml.CollectionEndEvent):
                parts.append(self._item(inner))
            at = self._spot(event, inner)
            is_list = isinstance(event, yaml.SequenceStartEvent)
            item = self._sequence(parts, at, event) if is_list else self._mapping(parts, at, bool(event.flow_style))
        if getattr(event, "anchor", None) or getattr(event, "tag", None):
            sign = self.text[at.start]
            self.report.add(
                Problem("exclamation" if sign == "!" else "alias", Spot(self.file, at.start, at.start + 1), sign=sign)
            )
            return Broken(at)
        return item

    def _as_typed(self, at: Spot) -> Scalar:
        margin = at.start - self.text.rfind("\n", 0, at.start) - 1
        return Scalar(self.text[at.start : at.end], at, range(at.start, at.end + 1), margin)

    def _scalar(self, event: yaml.ScalarEvent, at: Spot) -> Item:
        if event.style in ("|", ">"):
            body = self.text.find("\n", at.start, at.end) + 1 or at.end
            return self._as_typed(Spot(self.file, body, body + len(self.text[body : at.end].rstrip())))
        if event.style:
            return self._quoted(event.value, at)
        typed = self._as_typed(at)
        comment = re.compile(r" +(#.?)").match(self.text, at.end)
        if comment and typed.text and (_in_quotes(typed.text) or re.fullmatch(r"#\w", comment[1])):
            self.report.add(Problem("hash", Spot(self.file, comment.start(1), comment.start(1) + 1)))
            return Broken(at)
        return typed

    def _quoted(self, value: str, at: Spot) -> Item:
        if found := _UNPRINTABLE.search(value):
            self.report.add(Problem("unprintable", at, number=ord(found[0])))
            return Broken(at)
        positions, cursor = [], at.start + 1
        for character in value:
            found_at = self.text.find(character, cursor, at.end - 1)
            positions.append(cursor if found_at < 0 else found_at)
            cursor = max(cursor, found_at + 1)
        return Scalar(value, at, (*positions, at.end - 1))

    def _sequence(self, items: list[Item], at: Spot, event: yaml.CollectionStartEvent) -> Sequence:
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

    def _mapping(self, parts: list[Item], at: Spot, in_brackets: bool) -> Item:
        pairs = list(zip(parts[::2], parts[1::2], strict=True))
        bare = [key for key, _ in pairs if in_brackets and not re.compile(r"\s*:").match(self.text, key.at.end)]
        if in_brackets and len(bare) == len(pairs):
            entries = [Entry(key, value) for key, value in pairs if isinstance(key, Scalar)]
            return Mapping(tuple(entries), at, self._as_typed(at))
        found: dict[str, Entry] = {}
        for key, value in pairs:
            if key in bare:
                comma = max(self.text.rfind(",", at.start, key.at.start), at.start)
                self.report.add(Problem("comma", Spot(self.file, comma, key.at.end)))
                if found:
                    name, cut = found.popitem()
                    found[name] = Entry(cut.key, Broken(cut.value.at))
            elif not isinstance(key, Scalar) or is_blank(key):
                if not isinstance(key, Broken):
                    self.report.add(Problem("odd-key", key.at))
            elif (entry := Entry(key, value)).name in found:
                first = self.text.count("\n", 0, found[entry.name].key.at.start) + 1
                self.report.add(Problem("repeated-key", key.at, key=entry.name, line=first))
            else:
                found[entry.name] = entry
        return Mapping(tuple(found.values()), at)


def _is_yaml(line: str) -> bool:
    try:
        list(yaml.parse(line, _LOADER))
    except yaml.YAMLError:
        return False
    return True


def _in_quotes(text: str) -> bool:
    return sum(map(text.rpartition("\n")[2].count, '"“”')) % 2 == 1


def _code_without_bar(before: str, text: str) -> re.Match[str] | None:
    """The nearest key that encloses the failing line, if that line is a statement."""
    line = text[len(before) :].partition("\n")[0]
    if not re.match(r"\s*(if|else|for|repeat|together|privately|depending|say|show|move|draw|let)\b|.*(=|\))", line):
        return None
    keys = re.finditer(
        r"^( *)(?!(?:if|else|for|repeat|together|privately|depending)\b)([\w(), ]+):(?: [^|\n]*)?$", before, re.M
    )
    indent = len(line) - len(line.lstrip())
    return next((key for key in reversed(list(keys)) if len(key[1]) < indent), None)
