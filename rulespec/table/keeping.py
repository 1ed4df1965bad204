"""Keeps a match safe in a file, and never at the cost of another file."""

from __future__ import annotations

import os
import tempfile
from pathlib import Path, PurePath

from rulespec.errors import UsageError
from rulespec.table.saves import Saved, SaveFile, free_names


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
