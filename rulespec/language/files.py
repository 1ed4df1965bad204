"""Finds and reads a rules file, the files that it extends, and their sheets."""

from __future__ import annotations

import os.path
import re
import unicodedata
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from rulespec.errors import Error, UsageError
from rulespec.language.decoding import decoded
from rulespec.language.document import Mapping, Scalar
from rulespec.language.overlay import overlay
from rulespec.language.recovery import read_outline
from rulespec.language.report import Problem, Report, did_you_mean, past_limit
from rulespec.language.shape import check_shape
from rulespec.language.sheets.opening import open_sheet
from rulespec.language.sheets.references import MOST_SHEETS, Fetch, SheetInserter, SheetReference
from rulespec.language.unsaved import is_file, is_unsaved, open_bytes
from rulespec_interpreter.graph.limits import TooLarge
from rulespec_interpreter.graph.span import Span

LONGEST_FILE = 200_000
SAVE_MARK = "rulespec_save"  # the first key of a saved game
LONGEST_CHAIN = 10
MOST_TEXTS = LONGEST_CHAIN + MOST_SHEETS
MOST_VARIANTS = 100
_MOST_BYTES = 10 * LONGEST_FILE  # more than the longest file takes in any encoding
SUFFIXES = (".yaml", ".yml")
_PACKAGE = Path(__file__).parents[1]
# A wheel has the games inside the package; a checkout has them beside it.
GAMES = _PACKAGE / "games" if (_PACKAGE / "games").is_dir() else _PACKAGE.parent / "games"


@dataclass(frozen=True, eq=False)
class Source:
    """A rules file as read. `texts` has its text first, then that of each file that it extends, then each sheet."""

    texts: dict[str, str]
    document: Mapping
    has_errors: bool
    is_on_disk: bool = False  # so that the files beside it may be read

    @property
    def file(self) -> str:
        return next(iter(self.texts))

    @property
    def top(self) -> Span:
        return Span(self.file, 0, 0)


def bundled_games() -> dict[str, Path]:
    return {path.relative_to(GAMES).with_suffix("").as_posix(): path for path in sorted(GAMES.rglob("*.yaml"))}


def locate(name: str | os.PathLike[str]) -> Path:
    """A path, or the name of a bundled game."""
    path = Path(name)
    if is_unsaved(path) or (os.path.exists(path) and not os.path.isdir(path)):
        return path
    games = bundled_games()
    if path.as_posix() in games:
        return games[path.as_posix()]
    if os.path.isdir(path):
        raise UsageError(f"`{name}` is a folder. Name a rules file inside it.")
    hint = did_you_mean(path.name, _rules_files_beside(path))
    hint = hint or did_you_mean(path.stem, games) or "`rulespec games` lists the bundled games."
    raise UsageError(f"There is no file or bundled game called `{name}`. {hint}")


def read_source(path: Path, report: Report) -> Source:
    def read(file: str) -> str:
        try:
            with open_bytes(file) as stream:
                data = stream.read(_MOST_BYTES)
        except OSError as error:
            raise UsageError(f"`{file}` cannot be read: {error.strerror}.") from None
        text = decoded(data)
        if text is None and len(data) == _MOST_BYTES:  # cut in the middle of a character
            raise past_limit(_too_long(), Span(file, 0, 0))
        if text is None or "\0" in text:
            raise Problem("encoding", Span(file, 0, 0))
        if re.match(rf'\s*+\{{\s*+"{SAVE_MARK}"', text):
            raise UsageError(f"`{file}` is a saved game, not a rules file. `rulespec play {file}` opens it.")
        return re.sub(r"\r\n?", "\n", text)

    def find(extends: Scalar, beside: str) -> str:
        file = _extended(extends, beside)
        if os.path.realpath(file) in map(os.path.realpath, report.texts):
            raise Problem("extends-itself", extends.at)
        return file

    source = _read_chain(str(path), read, find, lambda reference: open_sheet(reference, report), report)
    return replace(source, is_on_disk=True)


def _extended(extends: Scalar, beside: str) -> str:
    wanted = extends.words.replace("\\", "/")
    near = os.path.normpath(os.path.join(os.path.dirname(beside), wanted))
    if wanted.lower().endswith(SUFFIXES) and is_file(near):
        return near
    if wanted in bundled_games():
        return str(bundled_games()[wanted])
    others = [name for name in _rules_files_beside(Path(near)) if Path(near).with_name(name) != Path(beside)]
    hint = did_you_mean(Path(near).name, others) or did_you_mean(Path(wanted).stem, bundled_games())
    raise Problem("no-base", extends.at, hint, name=wanted)


def _rules_files_beside(path: Path) -> list[str]:
    return [near.name for near in path.parent.glob("*.y*ml")] if os.path.isdir(path.parent) else []


def files_behind(path: Path) -> list[str]:
    """Every file whose saving could change the game, as far as the rules can be read. A missing sheet is one."""
    report = Report({})
    with suppress(Error):
        read_source(path, report)
    return [str(path), *report.texts, *(sheet.path for sheet in report.sheets)]


def source_from_texts(texts: dict[str, str], report: Report) -> Source:
    """Rebuilds a source from its `texts`, with no file read."""
    files = iter(texts)

    def find(extends: Scalar, beside: str) -> str:
        if file := next(files, None):
            return file
        raise Problem("no-base", extends.at, name=extends.words)

    def fetch(reference: SheetReference) -> tuple[str, str]:
        if file := next(files, None):
            return file, texts[file]
        raise Problem("sheet-not-saved", reference.file.at, name=reference.path)

    return _read_chain(next(files), texts.__getitem__, find, fetch, report)


def _read_chain(
    file: str, read: Callable[[str], str], find: Callable[[Scalar, str], str], fetch: Fetch, report: Report
) -> Source:
    chain: list[Mapping] = []
    complete = False
    with report.catching():
        while document := _read_one(file, read, report):
            chain.append(document)
            extends = document.scalar("extends")
            if extends is None:
                complete = True
                break
            file = find(extends, file)
            if len(chain) >= LONGEST_CHAIN:
                raise past_limit(TooLarge("files that extend one another", LONGEST_CHAIN, None), extends.at)
    if not complete:
        report.stop_on_errors()
    chain = list(map(SheetInserter(fetch, report).put_into, chain))
    document = chain.pop()
    while chain:
        # House rules may rightly break the examples of the game that they change.
        inherited = document.with_entries([entry for entry in document if entry.name != "examples"])
        document = overlay(inherited, chain.pop(), report)
    if len(variants := document.mapping("variants").entries) > MOST_VARIANTS:
        report.add(past_limit(TooLarge("variants", MOST_VARIANTS, None), variants[MOST_VARIANTS].key.at))
    return Source(report.texts, document, report.errors > 0)


def _too_long() -> TooLarge:
    return TooLarge("characters in one file", LONGEST_FILE, None)


def _read_one(file: str, read: Callable[[str], str], report: Report) -> Mapping | None:
    typed = read(file)
    report.texts[file] = unicodedata.normalize("NFC", typed).replace("\u200b", "")
    try:
        if len(typed) > LONGEST_FILE:
            raise _too_long()
        document = read_outline(file, report)
    except TooLarge as error:
        raise past_limit(error, Span(file, 0, 0)) from None
    return document and check_shape(document, report)
