"""The time that `check` has for one file."""

from __future__ import annotations

from time import monotonic, process_time

_GRACE_SECONDS = 0.5
_LEAST_WORK_SECONDS = 2.0  # of processor time, so that a busy computer still gets a first result
_LEAST_WAIT_SECONDS = 2.0


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._ends = monotonic() + seconds
        self._work_began = process_time()

    def allow_at_least(self, seconds: float) -> None:
        self._ends = max(self._ends, monotonic() + seconds)

    @property
    def seconds_left(self) -> float:
        return self._ends - monotonic()

    @property
    def seconds_to_wait(self) -> float:
        """How long another process may take."""
        return max(self.seconds_left, _LEAST_WAIT_SECONDS)

    @property
    def is_past(self) -> bool:
        """What has been begun is brought to an end."""
        return self.seconds_left <= 0

    @property
    def is_too_late_to_begin(self) -> bool:
        return self.is_past and process_time() - self._work_began >= _LEAST_WORK_SECONDS

    @property
    def is_too_late_to_finish(self) -> bool:
        return self.is_too_late_to_begin and self.seconds_left <= -_GRACE_SECONDS
