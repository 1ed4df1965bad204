"""What a search says about one game: a verdict on each property, and the holes behind those that are broken."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import TYPE_CHECKING, Literal

from rulespec.interface.game import Game
from rulespec.verify.holes import Hole
from rulespec.verify.properties import CAN_END, properties, property_at

if TYPE_CHECKING:
    from rulespec_interpreter.induction.proof import Doubt, Proof


def proved_by(proof: Proof | None, game: Game) -> set[str]:
    if proof is None or not proof.is_checked:
        return set()
    in_doubt = {property_at(doubt.site) for doubt in proof.doubts}
    invariants = {invariant.name for invariant in game.rules.graph.invariants}
    if in_doubt & invariants:
        # One that says the same as an earlier one has no test of its own.
        in_doubt |= invariants - set(map(property_at, game.machine.program.faults))
    return set(properties(game)) - in_doubt - (set() if proof.must_end else {CAN_END})


@dataclass(frozen=True)
class Budget:
    seconds: float
    memory: int  # bytes, for the states of all cases together
    seed: int = 0


class Limit(Enum):
    """What kept a search from proving more."""

    TIME = "time"
    MEMORY = "memory"
    GROWTH = "growth"  # the states still doubled with each step, so listing was given up
    HOLE = "hole"  # play stops at a hole, so what lies beyond it is unknown


@dataclass(frozen=True)
class SearchEffort:
    """Every way to play `depth` steps was tried. `games` and `steps` are those of sampling."""

    states: int = 0
    depth: int = 0
    games: int = 0
    steps: int = 0
    seed: int = 0
    limit: Limit | None = Limit.TIME


@dataclass(frozen=True)
class Verdict:
    """One that is `proved` has a `method`. One that is `not_found` may have `doubts`, which kept it from a proof."""

    property: str
    verdict: Literal["proved", "broken", "not_found"]
    hole: Hole | None = None
    method: Literal["listing", "induction"] | None = None
    doubts: tuple[Doubt, ...] = ()


@dataclass(frozen=True)
class Findings:
    """`proved` is what listing proved, and `proof` what induction came to.

    `reached` holds the numbers of the marks that play passed. `has_ended` is whether any play reached an ending.
    """

    game: Game
    effort: SearchEffort
    holes: list[Hole]
    proved: frozenset[str] = frozenset()
    reached: frozenset[int] = frozenset()
    has_ended: bool = False
    proof: Proof | None = None

    @property
    def verdicts(self) -> list[Verdict]:
        # Whether a proof comes before a hole is found is a matter of timing, so a game with a hole gets none.
        proof = None if self.holes else self.proof
        inductive = proved_by(proof, self.game)
        found = []
        for name in properties(self.game):
            if hole := next((hole for hole in self.holes if hole.breaks == name), None):
                found.append(Verdict(name, "broken", hole))
            elif name in self.proved or name in inductive:
                found.append(Verdict(name, "proved", method="listing" if name in self.proved else "induction"))
            else:
                doubts = proof.doubts if proof and proof.is_checked else ()
                own = tuple(doubt for doubt in doubts if property_at(doubt.site) == name)
                found.append(Verdict(name, "not_found", doubts=own))
        return found

    @property
    def is_proved(self) -> bool:
        return all(verdict.verdict == "proved" for verdict in self.verdicts)
