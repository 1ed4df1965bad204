"""Lists the actions, branches and endings that no search came to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulespec.verify.verdicts import Findings
from rulespec_interpreter.graph.expressions import Expr, Op
from rulespec_interpreter.graph.nodes import Action, Branch, Call, End, Ending, Jump, Node, Offer
from rulespec_interpreter.graph.span import Span

_SIGNIFICANT_STEPS = 20_000  # what fewer sampled steps have not met says nothing about a game


class Unreached(NamedTuple):
    """`name` is that of the action or ending, or for a branch the answer that its condition never gave."""

    kind: str
    name: str
    at: Span

    def __str__(self) -> str:
        if self.kind == "branch":
            return f"This condition is {'never' if self.name == 'yes' else 'always'} true"
        return f"The {self.kind} `{self.name}` is never {'on offer' if self.kind == 'action' else 'reached'}"


def _named(mark: Action | Ending | tuple[Branch, bool]) -> Unreached:
    """The same for every copy of a rule, in every variant."""
    if isinstance(mark, tuple):
        assert mark[0].at
        return Unreached("branch", "yes" if mark[1] else "no", mark[0].at)
    return Unreached("action" if isinstance(mark, Action) else "ending", mark.name, mark.at)


def unreached(every_findings: Sequence[Findings]) -> list[Unreached]:
    """Leaves out what an option switches off, and whatever lies inside something else that is listed."""
    searched = [one for one in every_findings if one.effort.limit is None or one.effort.steps >= _SIGNIFICANT_STEPS]
    reached = {_named(one.game.machine.program.marks[mark]) for one in every_findings for mark in one.reached}
    return sorted({part for one in searched for part in _outermost(one, reached)}, key=lambda part: part.at)


def _is_switched_off(condition: Expr, wanted: bool = True) -> bool:
    return condition.op is Op.CONST and bool(condition.data) != wanted


def _outermost(findings: Findings, reached: set[Unreached]) -> Iterator[Unreached]:
    graph = findings.game.rules.graph
    entrances = Counter(following for node in graph.nodes() for following in node.successors())

    def has_lines_of_its_own(node: Node) -> bool:
        if isinstance(node.exit, Jump) and not node.effects:
            return entrances[node.exit.to] == 1
        return bool(node.effects) or isinstance(node.exit, Offer | Call)

    def ways_on(node: Node) -> Iterator[tuple[Node | None, Unreached | None]]:
        match node.exit:
            case Branch(condition, then, otherwise, at) as branch:
                for answer, following in ((True, then), (False, otherwise)):
                    if not _is_switched_off(condition, answer):
                        is_written = at and (answer or has_lines_of_its_own(following))
                        yield following, _named((branch, answer)) if is_written else None
            case Offer(actor=actor, actions=actions):
                for action in actions:
                    if not any(map(_is_switched_off, action.conditions)):
                        yield action.then, _named(action) if actor else None
            case End(ending):
                yield None, _named(ending)
            case Jump() | Call():
                yield from ((following, None) for following in node.onward_and_inward())

    waiting = [graph.starts[0]]
    seen = {graph.starts[0]}
    while waiting:
        for following, part in ways_on(waiting.pop()):
            if part and part not in reached:
                yield part
            elif following and following not in seen:
                seen.add(following)
                waiting.append(following)
