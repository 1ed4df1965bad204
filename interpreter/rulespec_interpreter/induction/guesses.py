"""Lemmas that may be true. A state that breaks one makes it weaker, until it says nothing."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rulespec_interpreter.induction.formulas import Formula

Read = Callable[[Formula], int]
Key = tuple[int, ...]

_EXACT_TRIES = 3  # after these, a bound jumps to a landmark
_TRIES = 8  # and after these, to a constant
_LATE_TRIES = 5
_TRIES_WITH_KEYS = 6
_TRIES_OF_A_SET = 30
_NEW_KEYS = 40


class Landmarks(NamedTuple):
    """Likely bounds on one side of one number: those that the rules name, and those that any guess has had."""

    constants: set[int]
    seen: set[int]


class Guess:
    """`lemma` is None once it is given up. `watched` are the formulas that weakening it reads."""

    def __init__(self, lemma: Formula | None, watched: Sequence[Formula] = ()) -> None:
        self.lemma = lemma
        self.watched = watched

    def weaken(self, read: Read) -> None:
        self.lemma = None


class MemberBound(Guess):
    """A set has no members but those that it was seen with."""

    def __init__(self, bits: Formula, seen: int) -> None:
        super().__init__(("within", bits, seen), [bits])
        self._seen = seen
        self._tries = 0

    def weaken(self, read: Read) -> None:
        self._seen |= read(self.watched[0])
        self._tries += 1
        self.lemma = ("within", self.watched[0], self._seen) if self._tries <= _TRIES_OF_A_SET else None


class Bound(Guess):
    """The most that `sign` times a number can be, for each combination of values that the `keys` can have."""

    def __init__(
        self, number: Formula, sign: int, keys: Sequence[Formula], most: dict[Key, int], landmarks: Landmarks
    ) -> None:
        self._sign = sign
        self._most = most
        self._landmarks = landmarks
        self._tries = self._late_tries = self._new_keys = 0
        super().__init__(None, [number, *keys])
        self.lemma = self._formula()

    def _formula(self) -> Formula:
        number, *keys = self.watched
        by_bound = defaultdict(list)
        for key, most in self._most.items():
            by_bound[most].append(("all", *[("eq", *pair) for pair in zip(keys, key, strict=True)]))
        cases = []
        for most, alike in by_bound.items():
            bound = ("le", number, most) if self._sign > 0 else ("le", -most, number)
            cases.append(("all", ("any", *alike), bound) if keys else bound)
        if len(cases) > 1:
            return ("any", *cases)
        return cases[0] if cases else 0

    def weaken(self, read: Read) -> None:
        number, *key = map(read, self.watched)
        value = self._sign * number
        if tuple(key) in self._most:
            self._tries += 1
        else:
            self._new_keys += 1
        is_late = self._tries > (_TRIES_WITH_KEYS if key else _TRIES)
        if self._tries <= _EXACT_TRIES:
            self._landmarks.seen.add(value)
        marks = self._landmarks.constants | (set() if is_late else self._landmarks.seen)
        most = min((mark for mark in marks if mark >= value), default=None)
        self._late_tries += is_late
        if most is None or self._late_tries > _LATE_TRIES or self._new_keys > _NEW_KEYS:
            self.lemma = None
        else:
            self._most[tuple(key)] = most
            self.lemma = self._formula()
