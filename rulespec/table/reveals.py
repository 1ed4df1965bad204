"""Tells whether a step may have taught anyone something hidden, in which case it cannot fairly be taken back."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from rulespec.interface.game import Game
from rulespec.interface.narration import Step
from rulespec.interface.state import CHANCE, Choice, State
from rulespec.interface.views import Held, View, hiddenness
from rulespec.table.evaluator import SeatEvaluator, offer_at
from rulespec.table.simultaneous import stays_unseen
from rulespec_interpreter.graph.expressions import Expr, Local, Op, contents, use
from rulespec_interpreter.graph.nodes import Action, Assign, Node, Offer, Swap, Tell, Tone, blanks, inputs
from rulespec_interpreter.graph.stores import Fact, Holder, Store
from rulespec_interpreter.graph.things import Kind, thing
from rulespec_interpreter.graph.walking import reachable


class Reveals:
    """Each seat's view before the step is compared with its view after.

    A wrong guess changes no view and still tells something, so a step that tests a secret counts too.
    """

    def __init__(self, game: Game) -> None:
        self.game = game
        self._secrecy = game.viewer.secrecy
        self._tests_a_secret = cache(self._walk)
        self._contents = cache(_contents)

    def at(self, before: State, choice: Choice, step: Step) -> bool:
        if before.actor == CHANCE:
            return True
        if not self.game.rules.graph.has_secrets:
            return False
        if step.state is None:
            return True  # a fault may hang on a secret
        if any(told.tell.tone in (Tone.SHOW, Tone.REVEAL) for told in step.told):
            return True
        if self._views_gain(before, choice, step.state) or self._offers_on_a_secret(step.state):
            return True
        machine = self.game.machine
        offer = offer_at(before)
        following = machine.offer(step.state.record)
        action = offer.action_of(machine.label(before.record, choice.ticket).tell)
        if stays_unseen(before, step):
            return self._tests_a_secret(action, is_unseen=True)
        # That a choice was open to someone can tell what they hold.
        terms = [*action.conditions, *(expr for pick in action.picks for expr in pick.inputs())]
        next_up = [following.actor] if following and following.actor else []
        return bool(offer.circle) or self._any_secret(terms + next_up) or self._tests_a_secret(action, is_unseen=False)

    def _views_gain(self, before: State, choice: Choice, after: State) -> bool:
        views = [(before.view(seat), after.view(seat)) for seat in range(self.game.players)]
        stores = self.game.viewer.stores
        changed = {store for store in stores for was, now in views if was.seen(store) != now.seen(store)}
        if any(self._is_a_new_clue(store, changed) for store in stores):
            return True
        hidden_kinds = {store.kind for store in stores if isinstance(store, Holder) and store.seen_by}
        followed = State(self.game, self.game.machine.after_by_the_same_numbers(before.record, choice.ticket))
        for was, now in views:
            entries = (pair for store in changed for pair in zip(was.seen(store), now.seen(store), strict=True))
            if any(hiddenness(old) > hiddenness(new) for old, new in entries):
                return True
            if any(self._in_sight(kind, followed, now) & ~self._in_sight(kind, before, was) for kind in hidden_kinds):
                return True
        return False

    def _in_sight(self, kind: Kind, state: State, view: View) -> int:
        """The very components that a seat sees: to be handed a copy of one's own card is news too."""
        found = 0
        for holder, owner in kind.places:
            if isinstance(held := view.seen(holder)[owner], Held) and held.components:
                expr, about = self._contents(holder)
                found |= self.game.machine.value(expr, state.record, dict.fromkeys(about, owner))
        return found

    def _is_a_new_clue(self, store: Store, changed: set[Store]) -> bool:
        """Whether it is shown, is made from a secret, and has been worked out anew. The same value again is a clue."""
        if not isinstance(store, Fact) or not self._any_secret([body := _bare(store.value.body)]):
            return False
        return store in changed or any(isinstance(part.data, Store) and part.data in changed for part in body.walk())

    def _offers_on_a_secret(self, state: State) -> bool:
        """Whether the next choices depend on something that whoever decides cannot see."""
        offer = self.game.machine.offer(state.record)
        if offer is None or state.actor == CHANCE:
            return False
        evaluator = SeatEvaluator(state)
        return any(self._any_secret([term]) and evaluator.known(term) is None for term in _terms(offer))

    def _any_secret(self, exprs: list[Expr]) -> bool:
        return any(map(self._secrecy.audience, exprs))

    def _walk(self, action: Action, is_unseen: bool) -> bool:
        """Whether anything that can run between an action and the next pause reads a secret."""
        nodes = [node for node in reachable([action.then], Node.within_a_step) if node.part or not is_unseen]
        steps = [step for node in nodes for step in (*node.effects, node.exit)]
        read = [expr for step in steps if not isinstance(step, Tell | Assign | Offer) for expr in inputs(step)]
        swapped = [step.one.type.of for step in steps if isinstance(step, Swap)]
        if any(holder.count_seen_by for kind in swapped for holder in kind.holders):
            return True  # an empty place may come back empty
        if swapped:
            # A hand can be taken, read out and given back within one step, which no view would show.
            read += [
                blank
                for step in steps
                if isinstance(step, Tell) and step.tone is Tone.SAY
                for blank in blanks(step.text)
            ]
            read += [step.value for step in steps if isinstance(step, Assign)]
        return self._any_secret(read)


def _contents(holder: Holder) -> tuple[Expr, list[Local]]:
    """What lies in a place, and the local that stands for its owner, if it has one."""
    about = [Local("", thing(holder.owner))] if holder.owner else []
    return contents(holder.of(use(about[0]) if about else None)), about


def _terms(offer: Offer) -> Iterator[Expr]:
    """All that settles the choices before any pick is made."""
    for action in offer.actions:
        picked = {pick.local for pick in action.picks}
        yield from action.conditions
        yield from (expr for pick in action.picks for expr in pick.inputs() if picked.isdisjoint(expr.free))


def _bare(shown: Expr) -> Expr:
    """A shown definition without its declared audience, which says nothing of what it is made from."""
    return shown.args[0] if shown.op is Op.SEEN_BY else shown
