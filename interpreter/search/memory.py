"""How much memory a search may take, unless it is told."""

import os

_GIGABYTE = 1 << 30


def usual_limit() -> int:
    """Half of this computer's memory, up to 6 GB."""
    if not hasattr(os, "sysconf"):
        return 2 * _GIGABYTE
    return min(6 * _GIGABYTE, os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") // 2)
