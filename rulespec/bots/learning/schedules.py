"""How the learner's settings change, from the first round of training to the last."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import NamedTuple


class Ramp(NamedTuple):
    first: float
    last: float

    def at(self, part: float) -> float:
        return self.first + (self.last - self.first) * part


@dataclass(frozen=True)
class Schedule:
    """`Optimiser`, `SelfPlay` and `Evaluator` say what each setting means."""

    first_weight: float  # the largest that a weight starts at
    decay: float
    rate: Ramp
    curiosity: Ramp
    temperature: Ramp
    trace: Ramp
    lead_share: Ramp
    persistence: float
    patience: float  # a game is given up after so many times the usual length
    lost_by_waiting: float  # of a result, over a game of the usual length; this keeps a leader from stalling
    playing_temperature: float
    spread: float = 0  # in usual final leads: the least lead that counts as large
    mixes: bool = False  # whether its values are only good for the odds that they give
    averaged_share: float = 0  # of the rounds: the last, whose mean weights are kept, as play swings to and fro


USUAL = Schedule(
    first_weight=0.02,
    decay=0.3,
    rate=Ramp(0.001, 0.00003),
    curiosity=Ramp(0.05, 0.01),
    temperature=Ramp(0.02, 0.003),
    trace=Ramp(0.95, 0.5),
    lead_share=Ramp(0.5, 0.15),
    persistence=0,
    patience=2,
    lost_by_waiting=0.1,
    playing_temperature=0.001,
)

# For a game in which things are bought, and pay off only much later
INVESTING = replace(USUAL, decay=0.03, trace=Ramp(0.97, 0.55), lead_share=Ramp(1, 0.4), spread=2.5, averaged_share=0.4)

# For a game that goes round and round, with a small edge each time
PATIENT = replace(
    USUAL,
    temperature=Ramp(0.02, 0.01),
    lead_share=Ramp(0, 0),
    trace=Ramp(0.9, 0.8),
    persistence=0.98,
    patience=5,
    lost_by_waiting=0.02,
)

# For a game of bluff, or of choices made blind
MIXING = replace(
    USUAL,
    first_weight=0.15,
    decay=0.03,
    rate=Ramp(0.002, 0.00001),
    curiosity=Ramp(0.05, 0.02),
    temperature=Ramp(0.1, 0.08),
    trace=Ramp(0.95, 0.95),
    lead_share=Ramp(0.3, 0),
    persistence=0.94,
    playing_temperature=0.08,
    mixes=True,
    averaged_share=0.7,
)
