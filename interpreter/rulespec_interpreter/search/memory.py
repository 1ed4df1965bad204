"""How much memory a search may take, unless it is told."""

import os
from contextlib import suppress
from pathlib import Path

_MOST = 4 << 30


def usual_limit() -> int:
    """Half of the memory of this computer, or of its container, up to 4 GB."""
    if not hasattr(os, "sysconf"):
        return _MOST // 2
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    with suppress(OSError, ValueError):
        memory = min(memory, int(Path("/sys/fs/cgroup/memory.max").read_text()))
    return min(_MOST, memory // 2)
