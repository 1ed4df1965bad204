"""Works out the range of each local. Lowering assumes the narrowest, and starts again if that proves too narrow."""

from collections import Counter

from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.expressions import Local
from rulespec_interpreter.graph.things import NONE, Form, Type

_USUAL_FLOOR = -64
_PATIENT_GROWTH = 3  # times that a local's range may grow before it is taken to be as wide as its type
_PATIENT_PASSES = 3


class Ranges:
    def __init__(self) -> None:
        self.floor = 0  # the number that bit 0 of a set of numbers stands for
        self.settled = False
        self._spans: dict[Local, tuple[int, int]] = {}
        self._growth: Counter[Local] = Counter()
        self._passes = 0
        self._is_final = False  # questions about a state are lowered later, and must share its floor

    def next_pass(self) -> bool:
        again = not self.settled
        self.settled = True
        self._is_final = not again
        self._passes += 1
        return again

    def span(self, local: Local) -> tuple[int, int]:
        return self._spans.setdefault(local, local.bounds or _widest(local.type))

    def widest(self, type: Type) -> tuple[int, int]:
        if type.form is Form.NUMBERS:
            return 0, (2 << (limits.LARGEST_SET_MEMBER - self.floor)) - 1
        return _widest(type)

    def admit(self, local: Local, lo: int, hi: int) -> None:
        if local.bounds or local.type.form is Form.SET:
            return
        if local.type.form is Form.NUMBERS:
            lo = 0
            hi = (1 << hi.bit_length()) - 1
        least, most = self._spans.setdefault(local, (lo, hi))
        if lo < least or most < hi:
            self.settled = False
            self._growth[local] += 1
            wide = _widest(local.type)
            if local.type.form is Form.NUMBERS or (
                self._growth[local] < _PATIENT_GROWTH and self._passes < _PATIENT_PASSES
            ):
                wide = lo, hi
            if local.type.form is Form.NUMBERS and self._passes >= _PATIENT_PASSES:
                wide = self.widest(local.type)
            self._spans[local] = (wide[0] if lo < least else least, wide[1] if most < hi else most)

    def admit_set_member(self, lowest: int) -> None:
        """Makes room in sets for a negative number. A range that is only possible does not widen every set."""
        floor = lowest if lowest >= limits.LOWEST_SET_MEMBER else _USUAL_FLOOR
        if floor < self.floor and not self._is_final:
            self.floor = floor
            self.settled = False


def _widest(type: Type) -> tuple[int, int]:
    kind = type.kind
    match type.form:
        case Form.NUMBER:
            return -limits.LARGEST_NUMBER, limits.LARGEST_NUMBER
        case Form.THING:
            return NONE, kind.size - 1 if kind else NONE
        case Form.SET:
            return 0, kind.everything if kind else 0
        case Form.PLACE:
            return 0, len(type.of.places) - 1
    return 0, 1
