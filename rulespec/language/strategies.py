"""The ways to play that a rules file states."""

from __future__ import annotations

from dataclasses import dataclass, field

from rulespec.language.report import Problem, Report
from rulespec_interpreter.graph.expressions import Expr, Local
from rulespec_interpreter.graph.preferences import Preferences, Whim
from rulespec_interpreter.graph.span import Span

BUILT_IN_BOTS = ("random", "greedy", "mcts", "learned", "perfect")
USUAL_FALLBACK = "random"


@dataclass(frozen=True)
class Interpretation:
    """What a line means for one action of the typed tree. Its expressions use that action's `picks`."""

    action_at: Span
    action_name: str
    player: Local
    picks: list[Local]
    condition: Expr
    figures: tuple[Expr, ...]  # the higher, the better
    whims: tuple[Whim, ...]


@dataclass(frozen=True)
class StrategyLine:
    at: Span
    interpretations: list[Interpretation]


@dataclass(eq=False)
class Strategy:
    """`otherwise` names a built-in bot or another strategy. `preferences` are filled in once there is a graph."""

    name: str
    about: str
    is_inherited: bool  # it was written for other rules or options than these, and need not fit them
    otherwise: str = USUAL_FALLBACK
    lines: list[StrategyLine] = field(default_factory=list)
    preferences: Preferences = field(default_factory=dict)
    misfit: Problem | None = None  # why it cannot play this game

    def refuse(self, problem: Problem, report: Report) -> None:
        """A change to a game must not fail because of a strategy that nobody has asked for."""
        self.misfit = self.misfit or problem
        if not self.is_inherited:
            report.add(problem)


def chain_from(name: str, strategies: dict[str, Strategy]) -> list[Strategy]:
    """A strategy, the one that it falls back on, and so on. It is empty for the name of any other bot."""
    chain: list[Strategy] = []
    while name in strategies and strategies[name] not in chain:
        chain.append(strategies[name])
        name = chain[-1].otherwise
    return chain


def expressions_in(strategies: dict[str, Strategy]) -> list[Expr]:
    lines = (line for strategy in strategies.values() for line in strategy.lines)
    interpretations = (one for line in lines for one in line.interpretations)
    return [expr for one in interpretations for expr in (one.condition, *one.figures)]
