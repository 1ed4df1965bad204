"""Writes a file whole or not at all, and notices when one is saved."""

from __future__ import annotations

import os
import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from rulespec.errors import UsageError

Stamps = dict[str, tuple[int, int] | None]


def unwritable(path: Path, cause: str | None) -> UsageError:
    return UsageError(f"`{path}` cannot be written: {cause}.")


@contextmanager
def replacing(path: Path, encoding: str = "utf-8", is_private: bool = False) -> Iterator[TextIO]:
    """An earlier file is replaced only by a complete one. A private file is readable by its owner alone."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".rulespec-{secrets.token_hex(8)}.tmp"
    try:
        handle = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if is_private else 0o666)
        with open(handle, "w", encoding=encoding, newline="") as stream:
            yield stream
            stream.flush()
            os.fsync(handle)
        draft.replace(target)
    except OSError as error:
        raise unwritable(path, error.strerror) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def stamps(files: Iterable[str]) -> Stamps:
    """Differs once one of the files is saved. Some editors save by removing the file first."""
    found: Stamps = dict.fromkeys(files)
    for file in found:
        with suppress(OSError):
            status = os.stat(file)
            found[file] = status.st_mtime_ns, status.st_size
    return found
