"""Runs a command again whenever a rules file, or one that it extends, is saved."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from rulespec.cli import output
from rulespec.errors import Error, UsageError
from rulespec.language.files import read_source
from rulespec.language.report import Report

_POLL_SECONDS = 0.1


class _Saved(Exception):
    pass


def _stamp(file: str) -> tuple[int, int] | None:
    with suppress(OSError):
        status = os.stat(file)
        return status.st_mtime_ns, status.st_size
    return None  # some editors save by removing the file first


class Saves:
    """The files as they are now."""

    def __init__(self, paths: list[Path]) -> None:
        self._stamps = {str(path): _stamp(str(path)) for path in paths}
        for path in paths:
            report = Report({})
            with suppress(Error):
                read_source(path, report)
            self._stamps = {file: _stamp(file) for file in report.texts} | self._stamps

    def interrupt(self) -> None:
        """Abandons the run in hand if a file has changed."""
        if any(_stamp(file) != stamp for file, stamp in self._stamps.items()):
            raise _Saved


def on_every_save(paths: list[Path], run: Callable[[Saves], object]) -> NoReturn:
    screen = output.console()
    while True:
        saves = Saves(paths)
        screen.clear()
        with suppress(_Saved):
            try:
                run(saves)
            except UsageError as error:
                screen.print(str(error), soft_wrap=True)
            screen.print(f"\nChecked at {time.strftime('%X')}. Watching for a save; Ctrl-C stops.\n", style="dim")
            while True:
                saves.interrupt()
                time.sleep(_POLL_SECONDS)
        time.sleep(_POLL_SECONDS)  # lets the editor finish writing
