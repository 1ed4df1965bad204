"""Lets a closed window or a shutdown stop a command as tidily as Ctrl-C does."""

from __future__ import annotations

import signal
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def ending_like_ctrl_c() -> Iterator[None]:
    endings = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    # One that is ignored, as under `nohup`, stays so.
    handlers = {ending: handler for ending in endings if (handler := signal.getsignal(ending)) != signal.SIG_IGN}
    for ending in handlers:
        signal.signal(ending, signal.default_int_handler)
    try:
        yield
    finally:
        for ending, handler in handlers.items():
            signal.signal(ending, handler)
