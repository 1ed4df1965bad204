"""Works out which typing mistake made YAML refuse a file. YAML's own errors name neither the cause nor the fix."""

from __future__ import annotations

import re

import yaml

from rulespec.language.indentation import indent_of
from rulespec.language.report import Problem
from rulespec_interpreter.graph.span import Span

LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
# `when:score`, but not `else:stop`, a time of day or a web address.
KEY_WITHOUT_SPACE = re.compile(r"(?!else:|otherwise:)[^\W\d][\w.]*(:(?=[^\s/])|：)")

_LONGEST_LINE = 2000
_KEY_AND_VALUE = re.compile(r"( *(?:- +)*)((?:[^\s:#{\[\"'][^:#\"]*: +)?)(\S.*)")
_BLOCK_WORDS = "if|else|for|repeat|together|privately|depending"
_CLOSERS = {"{": "}", "[": "]"}

_PICTURE_SO_FAR = re.compile(r"\b(hex|grid|layout): +\| *\n([^:\n]*\n)+\Z")
_LONGEST_PICTURE = 10_000  # characters


def faulty_value(error: yaml.MarkedYAMLError, file: str, text: str) -> Problem | None:
    """The problem, if it lies within the value on one line. Its span is that value."""
    marks = [mark for mark in (error.problem_mark, error.context_mark) if mark]
    for mark in marks if "block" in (error.context or "block") else marks[::-1]:
        start, line = _line_at(text, mark.index)
        parts = _KEY_AND_VALUE.fullmatch(line[:_LONGEST_LINE].rstrip())
        if parts and (parts[2] or "-" in parts[1]) and not _is_yaml(parts[0]):
            return _explain_value(parts[2] or "- ", parts[3], Span(file, start + parts.start(3), start + len(line)))
    return None


def _explain_value(key: str, value: str, at: Span) -> Problem:
    sign, inside = value[0], value[1:-1]
    if value.count(sign) > value.count(_CLOSERS.get(sign, sign)) or (sign in "\"'" and value.count(sign) == 1):
        return Problem("unclosed", at, sign=sign)
    if re.match(r"\{ *[\w.]+: .*\}$|\[[^\]]*\]$", value):
        return Problem("in-brackets", at)
    if sign in "|>" and value[1:2] == " " and key.startswith(("do", "given", "about")):
        return Problem("text-after-bar", at, sign=sign)
    if sign == value[-1] == "'":
        return Problem("apostrophe", at, fix=key + in_quotes(inside))
    is_quoted = sign + value[-1] in ('""', "“”") and not set(inside) & set('"“”')
    if is_quoted and sign == '"' and "\\" in inside:
        return Problem("backslash", at, fix=key + in_quotes(inside))
    code = "special-start" if sign in "{[\"'*&!@`%|>,]}" or value[:2] in ("- ", "? ", "-", "?") else "colon-in-text"
    return Problem(code, at, sign=sign, fix=key + in_quotes(inside if is_quoted else value))


def in_quotes(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def faulty_outline(error: yaml.MarkedYAMLError, file: str, text: str) -> Problem:
    """The problem, where it lies between lines, so that nothing after it can be trusted."""
    mark = error.context_mark if "expected ':'" in (error.problem or "") else error.problem_mark
    start, line = _line_at(text, min(mark.index if mark else 0, len(text.rstrip())))
    at = _words_of(file, start, line)
    indent = indent_of(line)
    above_start, above = _line_above(text, start)
    if ":" not in line and _PICTURE_SO_FAR.search(text, max(start - _LONGEST_PICTURE, 0), start):
        return Problem("indentation", at, "No line of a picture can start left of its first. Write `.` for each gap.")
    if "expected ':'" in (error.problem or ""):
        if above.endswith(("|", ">")):
            return Problem("not-indented", at)
        return _lacks_colon(at, line)
    if "cannot start any token" in (error.problem or "") and mark:
        return Problem("odd-sign", Span(file, mark.index, mark.index + 1), "Delete it.", sign=text[mark.index])
    if key := _code_without_bar(text[:start], line):
        return Problem("needs-bar", Span(file, *key.span(2)), key=key[2])
    if "mapping values" in (error.problem or "") and above:
        if ": " not in above and indent_of(above) == indent:
            return _lacks_colon(_words_of(file, above_start, above), above)
        return Problem("under-a-value", at)
    if "block" in (error.context or "") and above and indent_of(above) != indent:
        return Problem("indentation", at, "Lines that belong together start with the same number of spaces.")
    return Problem("outline", at, detail=error.problem)


def _lacks_colon(at: Span, line: str) -> Problem:
    if found := KEY_WITHOUT_SPACE.match(line.strip()):
        return no_space(found, at)
    return Problem("no-colon", at)


def no_space(key: re.Match[str], at: Span) -> Problem:
    return Problem("no-space", Span(at.file, at.start, at.start + key.end()), key=key[0][:-1])


def _line_at(text: str, index: int) -> tuple[int, str]:
    start = text.rfind("\n", 0, index) + 1
    return start, text[start:].partition("\n")[0].rstrip()


def _line_above(text: str, start: int) -> tuple[int, str]:
    """The nearest that is neither blank nor a comment."""
    for line in reversed(text[:start].split("\n")[:-1]):
        start -= len(line) + 1
        if line.strip() and not line.lstrip().startswith("#"):
            return start, line.rstrip()
    return 0, ""


def _words_of(file: str, start: int, line: str) -> Span:
    return Span(file, start + indent_of(line), start + len(line))


def _is_yaml(line: str) -> bool:
    try:
        list(yaml.parse(line, LOADER))
    except yaml.YAMLError:
        return False
    return True


def _code_without_bar(before: str, line: str) -> re.Match[str] | None:
    """The nearest key that encloses the failing line, if that line is a statement."""
    if not re.match(rf"({_BLOCK_WORDS}|say|show|move|draw|let) |else:|[^:]*[=)]$|[^:]*= ", line.strip()):
        return None
    keys = re.finditer(rf"^( *+)(?!(?:{_BLOCK_WORDS})\b)([\w(), ]++):( [^\n]*)?$", before, re.MULTILINE)
    key = next((key for key in reversed(list(keys)) if len(key[1]) < indent_of(line)), None)
    return None if key is None or (key[3] or "").strip().startswith(("|", ">")) else key
