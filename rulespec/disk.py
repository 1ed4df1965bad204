"""Writes a file whole or not at all, locks one against other processes, and notices when one is saved."""

from __future__ import annotations

import hashlib
import json
import math
import os
import secrets
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TextIO

from rulespec.errors import UsageError

Stamps = dict[str, tuple[int, int] | None]

FOR_EVER = -1.0
_PREFIX = ".rulespec-"  # of drafts and locks, which lie beside the file that they are for
_ID_DIGITS = 16
_SECONDS_BETWEEN_TRIES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4)


class FileInUse(UsageError):
    """Someone else holds the file's lock."""


def cache_folder() -> Path:
    """For what is only kept to save time. It need not exist."""
    from platformdirs import user_cache_dir

    return Path(os.environ.get("RULESPEC_CACHE") or user_cache_dir("rulespec"))


def unwritable(path: Path, cause: str | None) -> UsageError:
    return UsageError(f"`{path}` cannot be written: {cause}.")


@contextmanager
def locked(path: Path, wait: float = FOR_EVER) -> Iterator[None]:
    """Keeps out all others who lock this file, which need not exist. Raises `FileInUse` after `wait` seconds.

    The lock ends with its process, however that ends. It is not re-entrant, and `replacing` does not take it.
    """
    from filelock import Timeout

    target = Path(os.path.realpath(path))
    name = os.fsencode(target.name.casefold())  # some file systems ignore case
    lock = _holding(target.parent / f"{_PREFIX}{hashlib.sha256(name).hexdigest()[:_ID_DIGITS]}.lock", wait)
    with ExitStack() as stack:
        try:
            stack.enter_context(lock)
        except Timeout:
            raise FileInUse(f"`{path}` is in use by another rulespec, which is still running.") from None
        except OSError as error:
            raise unwritable(path, error.strerror) from None
        yield


@contextmanager
def replacing(path: Path, encoding: str = "utf-8", is_private: bool = False) -> Iterator[TextIO]:
    """An earlier file is replaced only by a complete one. A private file is readable by its owner alone."""
    target = Path(os.path.realpath(path))
    _remove_abandoned(target.parent)
    try:
        with _draft_in(target.parent) as draft:
            handle = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if is_private else 0o666)
            with open(handle, "w", encoding=encoding, newline="") as stream:
                yield stream
                stream.flush()
                os.fsync(handle)
            _put_in_place(draft, target)
    except OSError as error:
        raise unwritable(path, error.strerror) from None


def append(path: Path, data: bytes) -> None:
    """Returns once it is on the disk. After an `OSError`, the file is as it was."""
    with path.open("r+b", buffering=0) as stream:
        size = stream.seek(0, os.SEEK_END)
        try:
            while data:
                data = data[stream.write(data) :]
            os.fsync(stream.fileno())
        except OSError:
            stream.truncate(size)
            raise


def _put_in_place(draft: Path, target: Path) -> None:
    """Windows will not replace a file that is open. A virus scanner or a syncing program soon lets go of it."""
    for seconds in _SECONDS_BETWEEN_TRIES:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(seconds)
    try:
        draft.replace(target)
    except PermissionError as error:
        raise PermissionError(error.errno, "it is open in another program, or read-only") from None


@contextmanager
def _draft_in(folder: Path) -> Iterator[Path]:
    """A free name. Its lock tells others that its writer is alive."""
    draft = folder / f"{_PREFIX}{secrets.token_hex(_ID_DIGITS // 2)}.tmp"
    with _holding(draft.with_suffix(".lock"), FOR_EVER):
        try:
            yield draft
        finally:
            with suppress(OSError):
                draft.unlink()


@contextmanager
def _holding(lock_file: Path, wait: float) -> Iterator[None]:
    from filelock import FileLock

    os.stat(lock_file.parent)  # filelock would make a missing folder
    with FileLock(lock_file, timeout=wait, thread_local=False):
        try:
            yield
        finally:
            # Safe while held, as filelock never settles for a removed file. On Windows it removes the file itself.
            with suppress(OSError):
                lock_file.unlink()


def _remove_abandoned(folder: Path) -> None:
    """Removes the drafts and locks of processes that were killed."""
    with suppress(OSError):
        for file in list(folder.glob(_PREFIX + "[0-9a-f]" * _ID_DIGITS + ".*")):
            if file.suffix in (".tmp", ".lock"):
                with suppress(OSError), _holding(file.with_suffix(".lock"), wait=0):  # Timeout is an OSError
                    file.with_suffix(".tmp").unlink()


def keep_in_cache(path: Path, data: object, most_files: float = math.inf, most_bytes: float = math.inf) -> None:
    """Writes JSON, and removes the folder's oldest files beyond the limits. A failure only costs time later."""
    with suppress(OSError, UsageError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as stream:
            json.dump(data, stream, separators=(",", ":"))
        newest_first = sorted(path.parent.glob("*.json"), key=os.path.getmtime, reverse=True)
        total_bytes = 0
        for count, file in enumerate(newest_first, 1):
            total_bytes += file.stat().st_size
            if count > most_files or total_bytes > most_bytes:
                file.unlink()


def stamps(files: Iterable[str]) -> Stamps:
    """Differs once one of the files is saved. Some editors save by removing the file first."""
    found: Stamps = dict.fromkeys(files)
    for file in found:
        with suppress(OSError):
            status = os.stat(file)
            found[file] = status.st_mtime_ns, status.st_size
    return found
