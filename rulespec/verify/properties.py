"""The properties that `check` gives a verdict on, by name."""

from rulespec.interface.game import Game
from rulespec_interpreter.graph.faults import FaultSite, Trouble

NO_FAULT = "no rule breaks down"
ALWAYS_A_CHOICE = "someone always has a choice"
CAN_END = "the game can always end"


def properties(game: Game) -> list[str]:
    return [*(invariant.name for invariant in game.rules.graph.invariants), NO_FAULT, ALWAYS_A_CHOICE, CAN_END]


def property_at(site: FaultSite) -> str:
    return {Trouble.INVARIANT: site.subject, Trouble.NO_CHOICE: ALWAYS_A_CHOICE}.get(site.trouble, NO_FAULT)
