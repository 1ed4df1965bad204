"""Finds the table that the same command served before, so that a restart keeps the match and its links."""

from __future__ import annotations

import glob
import os
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

from rulespec.errors import UsageError
from rulespec.language.files import locate
from rulespec.language.model import Settings
from rulespec.table.opening import Opened, open_match, resumed
from rulespec.table.save_files import SUFFIX, SaveFile, free_names, looks_saved
from rulespec.table.seats import runs_no_code


def open_table(
    name: str, settings: Settings, seats: list[str], seed: int | None, testing: bool, save: str | None
) -> tuple[Opened, str | None]:
    """Also gives the rules file to watch, if there is one."""
    is_saved = looks_saved(name)
    # A rules file may have gone since, and its match goes on all the same.
    rules = None if is_saved else name if Path(name).suffix else str(locate(name))
    asked = os.path.realpath(rules or name), settings, seats, seed, testing
    digest, stem = blake2b(repr(asked).encode(), digest_size=8).hexdigest(), f"{Path(name).name.split('.')[0]}-table"
    earlier = [save] if save else [name] * is_saved + sorted(glob.glob(f"{glob.escape(stem)}*{SUFFIX}"))
    for path in filter(looks_saved, earlier):
        file, saved = SaveFile(Path(path)), None
        with suppress(UsageError):
            saved = file.read()
        if saved and saved.served == digest:
            # The page may have changed the seats since. Only a bot of the user's own needs the command line again.
            is_vouched_for = all(runs_no_code(one) or one in seats for one in saved.seats)
            opened = resumed(file, list(saved.seats) if is_vouched_for else [], testing)
            opened.file = file
            return opened, rules
    opened = open_match(name, settings, seats, seed, testing, save)
    # The keys in a file from elsewhere are known elsewhere.
    opened.match.keys, opened.match.served = (), digest
    opened.file = opened.file or SaveFile(next(free_names(stem)))
    return opened, rules
