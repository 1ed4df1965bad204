"""Lets an editor's buffers stand in for the files on disk."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from types import MappingProxyType
from typing import BinaryIO

_BUFFERS: ContextVar[Mapping[str, str]] = ContextVar("buffers", default=MappingProxyType({}))


def identity(path: str | os.PathLike[str]) -> str:
    """The same for every path to one file."""
    return os.path.normcase(os.path.realpath(path))


@contextmanager
def reading_unsaved(buffers: Mapping[str, str]) -> Iterator[None]:
    """`buffers` has a text for the `identity` of some files. Only this thread reads them."""
    before = _BUFFERS.set(buffers)
    try:
        yield
    finally:
        _BUFFERS.reset(before)


def is_unsaved(path: str | os.PathLike[str]) -> bool:
    return bool(_BUFFERS.get()) and identity(path) in _BUFFERS.get()


def is_file(path: str | os.PathLike[str]) -> bool:
    """A new buffer is one before it is first saved."""
    return is_unsaved(path) or os.path.isfile(path)


def open_bytes(path: str | os.PathLike[str]) -> BinaryIO:
    return io.BytesIO(_BUFFERS.get()[identity(path)].encode()) if is_unsaved(path) else open(path, "rb")
