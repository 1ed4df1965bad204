"""Applies each strategy to the decisions of a finished graph, and refuses one that reads what its seat may not know."""

from __future__ import annotations

from dataclasses import replace

from rulespec.language.report import Problem, Report
from rulespec.language.strategies import Interpretation, Strategy, StrategyLine
from rulespec_interpreter.analysis.liveness import Liveness
from rulespec_interpreter.graph.expressions import PARTS_OF_PLACES, Expr, Op, test, use
from rulespec_interpreter.graph.nodes import Action, Graph, Node, Offer, blanks
from rulespec_interpreter.graph.preferences import Preference
from rulespec_interpreter.secrecy.audiences import Secrecy
from rulespec_interpreter.secrecy.knowledge import Knowledge, Secrets


def apply_strategies(strategies: dict[str, Strategy], graph: Graph, liveness: Liveness, report: Report) -> None:
    secrets = Secrets(Secrecy(graph))
    decisions = [
        _Decision(node, node.exit, node.exit.actor, secrets, liveness)
        for node in liveness.live
        if isinstance(node.exit, Offer) and node.exit.actor
    ]
    for strategy in strategies.values():
        for line in strategy.lines:
            try:
                for decision in decisions:
                    if preferences := decision.preferences(line):
                        strategy.preferences.setdefault(decision.offer, []).extend(preferences)
            except Problem as problem:
                strategy.refuse(problem, report)


class _Decision:
    def __init__(self, node: Node, offer: Offer, actor: Expr, secrets: Secrets, liveness: Liveness) -> None:
        self.offer = offer
        self._node = node
        self._actor = actor
        self._secrets = secrets
        self._live = liveness.live[node]

    def preferences(self, line: StrategyLine) -> list[Preference]:
        found = []
        for action in self.offer.actions:
            if interpretation := next((one for one in line.interpretations if self._is_about(one, action)), None):
                found.append(self._preference(interpretation, action, line))
        return found

    def _is_about(self, interpretation: Interpretation, action: Action) -> bool:
        """A rule is typed once for each set of argument types, and a line has an interpretation for each."""
        if (interpretation.action_at, interpretation.action_name) != (action.at, action.name):
            return False
        used = {local for expr in (interpretation.condition, *interpretation.figures) for local in expr.free}
        is_typed_alike = [pick.type for pick in interpretation.picks] == [pick.local.type for pick in action.picks]
        whims = (whim.local for whim in interpretation.whims)
        return is_typed_alike and used <= {interpretation.player, *interpretation.picks, *whims, *self.offer.names}

    def _preference(self, interpretation: Interpretation, action: Action, line: StrategyLine) -> Preference:
        picked = [pick.local for pick in action.picks]
        values = self.offer.names | {interpretation.player: self._actor}
        values |= {local: use(own) for local, own in zip(interpretation.picks, picked, strict=True)}

        def here(expr: Expr) -> Expr:
            for local in expr.free & values.keys():
                if not values[local].free <= {*self._live, *picked}:
                    raise Problem("strategy-forgotten", line.at, name=local.name)
                expr = expr.substitute(local, values[local])
            return expr

        figures = tuple(map(here, interpretation.figures))
        preference = Preference(action, here(interpretation.condition), figures, interpretation.whims)
        self._require_known(preference, line)
        return self._guarded(preference)

    def _require_known(self, preference: Preference, line: StrategyLine) -> None:
        known = self._knowledge(preference.action)
        secret = known.unknown_part(preference.condition)
        for figure in preference.figures:
            secret = secret or known.assuming(preference.condition, True).unknown_part(figure)
        if secret:
            raise Problem("strategy-secret", line.at, what=_in_words(secret))

    def _knowledge(self, action: Action) -> Knowledge:
        secrecy = self._secrets.secrecy
        unshown = set(self._live) - set(secrecy.locals_shown(self._node, self._live)) - self._actor.free
        known = Knowledge(self._secrets, self._actor, unknown=frozenset(unshown))
        labelled = {blank.data for blank in blanks(action.label.text) if blank.op is Op.LOCAL}
        for pick in action.picks:
            # A player sees their own choices, but not the faces of cards that they pick blindly.
            is_blind = pick.local.type.is_component and pick.local not in labelled and known.unknown_part(pick.among)
            if is_blind:
                known = replace(known, unknown=known.unknown | {pick.local})
            else:
                known = known.told(pick.local, pick.among)
        return known

    def _guarded(self, preference: Preference) -> Preference:
        """The proof that a secret name is known takes `active` not to have changed since. This does not."""
        audiences = self._secrets.graph.audiences
        used = {local for expr in (preference.condition, *preference.figures) for local in expr.free}
        condition = preference.condition
        for local in self._live:
            if local in used and local in audiences:
                condition = test(Op.AND, test(Op.MEMBER, self._actor, use(audiences[local])), condition)
        return replace(preference, condition=condition)


def _in_words(secret: Expr) -> str:
    if secret.op is Op.LOCAL:
        return f"`{secret.data.name}`"
    if secret.op in (Op.AFTER, Op.REPETITIONS):
        return "a secret of another position"
    if secret.op is Op.READ:
        return _whose(secret)
    if secret.op in PARTS_OF_PLACES and secret.args[0].op is Op.PLACE:
        return f"{'the top of' if secret.op is Op.TOP else 'what lies in'} {_whose(secret.args[0])}"
    return f"where a {secret.type.of.name} lies"


def _whose(stored: Expr) -> str:
    store = stored.data
    return f"a {store.owner.name}'s `{store.name}`" if store.owner else f"`{store.name}`"
