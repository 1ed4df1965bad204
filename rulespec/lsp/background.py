"""Does slow work on a thread of its own, which neither a keystroke nor the end of the session waits for."""

from __future__ import annotations

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

_Result = TypeVar("_Result")
_ONE_AT_A_TIME = threading.Lock()


def in_background(work: Callable[[], _Result]) -> asyncio.Future[_Result]:
    """Work that is cancelled before its turn is never begun."""
    result = Future[_Result]()

    def run() -> None:
        with _ONE_AT_A_TIME:
            if result.set_running_or_notify_cancel():
                try:
                    result.set_result(work())
                except Exception as error:
                    result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return asyncio.wrap_future(result)
