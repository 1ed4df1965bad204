"""Turns the bytes of a user's file into text."""

from __future__ import annotations

import math

from charset_normalizer import from_bytes

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def decoded(data: bytes) -> str | None:
    """None if it is in none of the encodings. UTF-16 and UTF-32 are known by their byte-order mark."""
    # Judging by how the text looks goes wrong on short files. With a sample of one character, only validity counts.
    best = from_bytes(
        data, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=_ENCODINGS, preemptive_behaviour=False
    ).best()
    return None if best is None else str(best)
