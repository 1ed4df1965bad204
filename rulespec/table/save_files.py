"""Keeps a match safe in a file, and never at the cost of another file."""

from __future__ import annotations

import os
import tempfile
from collections.abc import Iterable, Iterator
from itertools import count
from pathlib import Path, PurePath

from rulespec.disk import replacing, unwritable
from rulespec.errors import UsageError
from rulespec.game import Game
from rulespec.language.files import SAVE_MARK
from rulespec.state import Choice
from rulespec.table.saves import LARGEST_FILE, Saved, decode, encode, record

SUFFIX = ".save.json"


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


class SaveFile:
    """A file that keeps one match. It is only ever written over if it still holds what was last read or written."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._known: bytes | None = None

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
        self._known = data
        return saved

    def write(self, saved: Saved) -> None:
        try:
            is_another = self.path.exists() and (not self.path.is_file() or self._bytes() != self._known)
        except OSError as error:
            raise unwritable(self.path, error.strerror) from None
        if is_another:
            raise UsageError(f"`{self.path}` holds something else, which would be lost. Choose another name.")
        data = encode(saved)
        with replacing(self.path, is_private=True) as stream:  # it has every hand in it
            stream.buffer.write(data)
        self._known = data


def keep(saved: Saved, file: SaveFile | None) -> SaveFile:
    """Writes to the file or, failing that, under a free name: here, at home, or among the temporary files."""
    stem = PurePath(next(iter(saved.texts))).stem[:100]
    folders = (Path(), Path(os.path.expanduser("~")), Path(tempfile.gettempdir()))
    failures = []
    for candidate in filter(None, (file, *(SaveFile(next(free_names(stem, folder))) for folder in folders))):
        try:
            candidate.write(saved)
        except UsageError as error:
            failures.append(error)
        else:
            return candidate
    raise failures[0]
