"""Tells whether a step may have taught anyone something hidden, in which case it cannot fairly be taken back."""

from __future__ import annotations

from functools import cache

from interpreter.expressions import Expr, Op
from interpreter.graph import Action, Assign, Node, Offer, Tell, Tone, inputs
from interpreter.stores import Fact
from interpreter.walking import reachable
from rulespec.game import Game
from rulespec.narration import Step
from rulespec.state import CHANCE, Choice, State
from rulespec.views import hiddenness


class Reveals:
    """It errs on the side of caution: a rule that looks at a secret counts, whatever it then does."""

    def __init__(self, game: Game) -> None:
        self.game, self._secrecy = game, game.viewer.secrecy
        self._looks_at_a_secret = cache(self._walk)

    def at(self, before: State, choice: Choice, step: Step) -> bool:
        if before.actor == CHANCE:
            return True
        if not self.game.rules.graph.has_secrets or step.state is None:
            return False
        if any(told.tell.tone in (Tone.SHOW, Tone.REVEAL) for told in step.told):
            return True
        machine = self.game.machine
        offer, following = machine.offer(before.record), machine.offer(step.state.record)
        assert offer
        if self._comes_into_sight(before, step.state):
            return True
        if (
            offer.together
            and following
            and following.together == offer.together
            and all(told.tell.tone is Tone.CHOICE for told in step.told)
        ):
            return False
        action = offer.action_of(machine.label(before.record, choice.ticket).tell)
        # That a choice was open to someone can tell what they hold.
        terms = [*action.conditions, *(expr for pick in action.picks for expr in pick.inputs())]
        next_up = [following.actor] if following and following.actor else []
        return bool(offer.circle) or self._any_secret(terms + next_up) or self._looks_at_a_secret(action)

    def _any_secret(self, exprs: list[Expr]) -> bool:
        return any(map(self._secrecy.audience, exprs))

    def _walk(self, action: Action) -> bool:
        """Whether anything that can run between an action and the next pause reads a secret."""
        nodes = reachable([action.then], Node.within_a_step)
        steps = (step for node in nodes for step in (*node.effects, node.exit))
        return self._any_secret(
            [one for step in steps if not isinstance(step, Tell | Assign | Offer) for one in inputs(step)]
        )

    def _comes_into_sight(self, before: State, after: State) -> bool:
        for seat in range(self.game.players):
            was, now = before.view(seat), after.view(seat)
            for store, olds, news in zip(self.game.viewer.stores, was.stores, now.stores, strict=True):
                if any(hiddenness(old) > hiddenness(new) for old, new in zip(olds, news, strict=True)):
                    return True
                if isinstance(store, Fact) and olds != news and self._any_secret([_bare(store.value.body)]):
                    return True
        return False


def _bare(shown: Expr) -> Expr:
    """A shown definition without its declared audience, which says nothing of what it is made from."""
    return shown.args[0] if shown.op is Op.CAST and shown.args[1:] else shown
