"""Runs a command again whenever a rules file, one that it extends, or a sheet is saved."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from rulespec.cli import output
from rulespec.disk import Stamps, stamps
from rulespec.errors import UsageError
from rulespec.language.files import files_behind

_POLL_SECONDS = 0.1


class _Saved(Exception):
    pass


class Saves:
    """The files as they are now. One that was extended before stays watched, even while it is missing."""

    def __init__(self, paths: list[Path], before: Saves | None) -> None:
        self._stamps: Stamps = stamps([*map(str, paths), *(before._stamps if before else ())])
        for path in paths:
            self._stamps = stamps(files_behind(path)) | self._stamps

    def _has_changed(self) -> bool:
        return stamps(self._stamps) != self._stamps

    def interrupt(self) -> None:
        """Abandons the run in hand if a file has changed."""
        if self._has_changed():
            raise _Saved

    def wait(self) -> None:
        while not self._has_changed():
            time.sleep(_POLL_SECONDS)
        time.sleep(_POLL_SECONDS)  # lets the editor finish writing


def on_every_save(paths: list[Path], run: Callable[[Saves], object]) -> NoReturn:
    screen = output.console()
    saves = None
    while True:
        saves = Saves(paths, saves)
        screen.clear()
        with suppress(_Saved):
            try:
                run(saves)
            except UsageError as error:
                screen.print(str(error), soft_wrap=True)
            screen.print(f"\nChecked at {time.strftime('%X')}. Watching for a save; Ctrl-C stops.\n", style="dim")
        saves.wait()
