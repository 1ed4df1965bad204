"""Finds another place for what a long run made, when the file that was named for it cannot be written."""

from __future__ import annotations

import secrets
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TextIO

from rulespec.disk import replacing
from rulespec.errors import UsageError

_TAG_BYTES = 3


def write_elsewhere(path: Path, write: Callable[[TextIO], object]) -> Path | None:
    """Gives the new file: beside `path`, or else in a temporary folder. None if nothing can be written anywhere."""
    for spare in _spare_paths(path):
        with suppress(UsageError):
            with replacing(spare) as file:
                write(file)
            return spare
    return None


def _spare_paths(path: Path) -> Iterator[Path]:
    yield path.with_stem(f"{path.stem}-{secrets.token_hex(_TAG_BYTES)}")
    with suppress(OSError):
        yield Path(tempfile.mkdtemp(prefix="rulespec-"), path.name)
