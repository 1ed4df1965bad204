"""Writes the files that go with a report. One that cannot be written costs neither the report nor its contents."""

from __future__ import annotations

import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from rulespec.cli import output
from rulespec.disk import replacing, unwritable
from rulespec.errors import UsageError


def _say(words: str) -> None:
    output.console(stderr=True).print(words, soft_wrap=True)


def deliver(path: Path, write: Callable[[TextIO], object]) -> bool:
    """Says whether it is in the file that was named. If not, the user has been told where it is."""
    from rulespec.playtest.spare_files import write_elsewhere

    try:
        with replacing(path) as file:
            write(file)
    except UsageError as error:
        spare = write_elsewhere(path, write)
        _say(f"{error} Wrote `{spare}` instead." if spare else f"{error} Nor can any other file.")
        return False
    _say(f"Wrote {path}")
    return True


class Spool:
    """Holds a file's text while a run goes on, in a temporary file that goes when the process does."""

    def __init__(self, path: Path) -> None:
        self._path, self._failure = path, ""
        try:
            self._held = tempfile.TemporaryFile("w+b")  # noqa: SIM115
        except OSError as error:
            raise unwritable(path, error.strerror) from None

    def write(self, text: str) -> None:
        if not self._failure:
            try:
                self._held.write(text.encode())
                self._held.flush()
            except OSError as error:
                self._failure = f"{error.strerror}, in the temporary folder `{tempfile.gettempdir()}`"

    def deliver(self) -> bool:
        if self._failure:
            _say(f"{unwritable(self._path, self._failure)} The report's seed gives the same rows again.")
            return False
        return deliver(self._path, self._copy_to)

    def close(self) -> None:
        with suppress(OSError):  # it tries once more to write what would not fit
            self._held.close()

    def _copy_to(self, file: TextIO) -> None:
        self._held.seek(0)
        shutil.copyfileobj(self._held, file.buffer)
