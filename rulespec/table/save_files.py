"""Keeps a match safe in a file, and never at the cost of another file."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from itertools import count, islice
from pathlib import Path, PurePath
from typing import NamedTuple

from rulespec.disk import FileInUse, Stamps, append, locked, replacing, stamps, unwritable
from rulespec.errors import UsageError
from rulespec.interface.game import Game
from rulespec.interface.state import Choice
from rulespec.language.files import SAVE_MARK
from rulespec.table.saves import LARGEST_FILE, Saved, addition, decode, encode, record

SUFFIX = ".save.json"
_SECONDS_TO_WAIT = 0.25  # for a lock that is held only for one write
_LONGEST_STEM = 100
_NAMES_TO_TRY = 3  # in each folder, as another process may take a free name first


def record_file(path: str | os.PathLike[str]) -> SaveFile:
    """A record may replace another record, and nothing else."""
    file = SaveFile(Path(path))
    if os.path.lexists(path) and (not looks_saved(path) or file.read().seats):
        raise UsageError(f"`{path}` is there already, and would be lost. Choose another name.")
    return file


def write_record(
    path: str | os.PathLike[str], game: Game, choices: Iterable[Choice], note: str = "", seed: int = 0
) -> None:
    """Writes a game for `rulespec play` to step through."""
    record_file(path).write(record(game, choices, note, seed))


def looks_saved(path: str | os.PathLike[str]) -> bool:
    """Whether a file is meant as a saved game, sound or not, rather than as rules."""
    if not os.path.isfile(path):
        return False
    try:
        with open(path, "rb") as stream:
            return str(path).lower().endswith(".json") or f'"{SAVE_MARK}"'.encode() in stream.read(LARGEST_FILE)
    except OSError:
        return False


def free_names(stem: str, folder: Path = Path()) -> Iterator[Path]:
    names = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{SUFFIX}" for number in count(1))
    return (path for path in names if not os.path.lexists(path))


class _Written(NamedTuple):
    saved: Saved
    stamps: Stamps
    has_additions: bool


class SaveFile:
    """A file that keeps one match. It is only ever written over if it still holds what was last read or written.

    While it is locked, new moves are added at its end, so that a long match is saved as quickly as a short one.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._known: bytearray | None = None
        self._unsure = b""  # a line of which any part may follow that, as its writing was cut short
        self._written: _Written | None = None
        self._lock: ExitStack | None = None

    def lock(self) -> None:
        """Keeps every other match out of the file, until `unlock` or the end of the process."""
        if self._lock is None:
            lock = ExitStack()
            lock.enter_context(locked(self.path, _SECONDS_TO_WAIT))
            if self._holds_something_else():
                lock.close()
                raise FileInUse(f"`{self.path}` has just been changed by something else. Try again.")
            self._lock = lock

    def unlock(self) -> None:
        """Leaves the file as one JSON object, which any program can read."""
        if self._lock is None:
            return
        with self._lock, suppress(UsageError):  # it opens just as well with its additions
            if self._written and self._written.has_additions and self._is_untouched():
                self._replace(self._written.saved)
        self._lock = None

    def _bytes(self) -> bytes:
        with self.path.open("rb") as stream:
            return stream.read(LARGEST_FILE + 1)

    def read(self) -> Saved:
        try:
            data = self._bytes()
            saved = decode(data)
        except OSError as error:
            raise UsageError(f"`{self.path}` cannot be read: {error.strerror}.") from None
        except UsageError as error:
            raise UsageError(f"`{self.path}` cannot be opened as a saved game: {error}") from None
        self._known = bytearray(data)
        self._written = None
        return saved

    def _holds_something_else(self) -> bool:
        try:
            if not self.path.exists():
                return False
            if self._known is None or not self.path.is_file():
                return True
            data = self._bytes()
        except OSError as error:
            raise unwritable(self.path, error.strerror) from None
        return not (data.startswith(self._known) and (self._known + self._unsure).startswith(data))

    def _is_untouched(self) -> bool:
        """Since it was last written here. This does not read it."""
        return self._written is not None and self._written.stamps == stamps(self._written.stamps)

    def write(self, saved: Saved) -> None:
        if not self._lock:
            with locked(self.path, _SECONDS_TO_WAIT):
                self._replace(saved)
        elif not self._add(saved):
            self._replace(saved)

    def _add(self, saved: Saved) -> bool:
        """False if it has to be written whole, which also says why it cannot be."""
        if self._known is None or self._written is None or not self._is_untouched():
            return False
        if (line := addition(self._written.saved, saved)) is None:
            return False
        self._written = None
        self._unsure = line
        try:
            append(self.path, line)
        except OSError:
            return False
        self._known += line
        self._note_written(saved, has_additions=True)
        return True

    def _replace(self, saved: Saved) -> None:
        if self._holds_something_else():
            advice = "Choose another name." if self._known is None else "Move that away."
            raise UsageError(f"`{self.path}` holds something else, which would be lost. {advice}")
        data = encode(saved)
        with replacing(self.path, is_private=True) as stream:  # it has every hand in it
            stream.buffer.write(data)
        self._known = bytearray(data)
        self._note_written(saved, has_additions=False)

    def _note_written(self, saved: Saved, has_additions: bool) -> None:
        self._unsure = b""
        self._written = _Written(saved, stamps([str(self.path)]), has_additions)


def save_anywhere(saved: Saved, file: SaveFile | None = None) -> SaveFile:
    """Writes to the file or, failing that, under a free name: here, at home, or among the temporary files."""
    failures = []
    for candidate in _candidates(saved, file):
        try:
            candidate.write(saved)
        except UsageError as error:
            failures.append(error)
        else:
            return candidate
    raise failures[0]


def _candidates(saved: Saved, file: SaveFile | None) -> Iterator[SaveFile]:
    if file:
        yield file
    stem = PurePath(next(iter(saved.texts))).stem[:_LONGEST_STEM]
    for folder in (Path(), Path(os.path.expanduser("~")), Path(tempfile.gettempdir())):
        yield from map(SaveFile, islice(free_names(stem, folder), _NAMES_TO_TRY))
