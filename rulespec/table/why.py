"""Says why an action is not on offer, or a thing cannot be picked. It uses only what the deciding seat can see."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rulespec.interface.narration import as_sentence
from rulespec.interface.state import State
from rulespec.language.naming import ANSWERS, counted, joined, spaced
from rulespec.table.evaluator import Bound, copies_of, offer_at
from rulespec.table.facts import Facts
from rulespec.table.match import Match
from rulespec.table.menu import Menu
from rulespec_interpreter.graph.expressions import Expr, Local, Op, conjuncts
from rulespec_interpreter.graph.faults import Trouble
from rulespec_interpreter.graph.nodes import Action, Pick
from rulespec_interpreter.graph.things import Form, Kind, Role, Type

_MOST_TRIED = 16
_MOST_REASONS = 6
_MOST_FACTS = 3


class _Reason(NamedTuple):
    """`cause` is a clause in words, and `needs` quotes the code behind it."""

    cause: str
    needs: str = ""
    picked: str = ""  # the supposed earlier picks with which it arises


_HIDDEN = _Reason("it depends on something that you cannot see")


@dataclass(frozen=True)
class Refusal:
    """`about` is the designer's own account of the rule."""

    heading: str
    about: str
    reasons: tuple[str, ...]


def why_not(menu: Menu, name: str = "") -> list[Refusal]:
    """For every action that is not on offer; or for the action, cell, component or player of this name."""
    explainer = _Explainer(menu.state, menu.on_offer)
    wanted = " ".join(spaced(name).casefold().split())
    if actions := [action for action in offer_at(menu.state).actions if wanted in ("", spaced(action.name).casefold())]:
        refusals = [explainer.refusal(action) for action in actions]
        return [refusal for refusal in refusals if refusal.reasons or wanted]
    things = (
        (kind, thing)
        for kind in (*menu.state.game.rules.graph.kinds, ANSWERS)
        for thing, known in enumerate(kind.names)
        if wanted == spaced(known).casefold()
    )
    return next(filter(None, (why_not_thing(menu, *found) for found in things)), [])


def why_stuck(match: Match) -> list[Refusal]:
    """For every action, if the rules have broken because a player has no choice."""
    if not any(problem.code == Trouble.NO_CHOICE.value for problem in match.problems):
        return []
    offer = match.game.machine.offer(match.state.record)
    if match.steps[-1].fault or not offer or not offer.actor:
        return []
    return list(map(_Explainer(match.state, []).refusal, offer.actions))


def why_not_thing(menu: Menu, kind: Kind, thing: int) -> list[Refusal]:
    """One entry for each action that could go on from the picks so far to a thing of this kind."""
    offer = offer_at(menu.state)
    explainer = _Explainer(menu.state, menu.on_offer, len(menu.made))
    refusals = []
    for action in menu.offered if menu.action or menu.held else offer.actions:
        bound = explainer.begun(action, menu.made)
        if bound is None or not _positions(rest := action.picks[len(bound) :], kind):
            continue
        reasons = explainer.of_thing(action, bound, kind, thing)
        ending = f" to {spaced(action.name)}" if len(offer.actions) > 1 else ""
        is_kind_next = rest[0].local.type.kind is kind
        following = menu.next_picks(action) if is_kind_next else []
        is_next = not set(following).isdisjoint(copies_of(kind, thing))
        is_filling_a_set = is_kind_next and menu.held and rest[0].sizes
        if not reasons and not is_next and is_filling_a_set:
            reasons = explainer.of_subset(rest[0], menu.held, thing)
        if bound:
            ending += f" after {joined(explainer.name(local.type, value) for local, value in bound)}"
        if not reasons and not is_next:
            ending += f", once you have picked the {spaced(rest[0].local.name)}"
        heading = f"{explainer.word(Type(Form.THING, kind), thing)} {'cannot' if reasons else 'can'} be picked{ending}."
        refusals.append(Refusal(heading, action.about or offer.about, reasons))
    return refusals


class _Explainer(Facts):
    """The first `made` picks have been made. Any others are only supposed, so a reason names them."""

    def __init__(self, state: State, offered: list[Action], made: int = 0) -> None:
        super().__init__(state)
        self.offered = offered
        self.made = made
        self.quote = state.game.quote

    def refusal(self, action: Action) -> Refusal:
        heading = f"{spaced(action.name)} is {'' if action in self.offered else 'not '}on offer."
        return Refusal(heading, action.about, self.of_action(action))

    def begun(self, action: Action, made: Bound) -> Bound | None:
        """The picks so far as the first picks of an action, if they can be."""
        bound: Bound = ()
        for pick, (local, value) in zip(action.picks, made, strict=False):
            if pick.local.type != local.type or not (pick.sizes or self.has(pick.among, value, bound) is not False):
                return None
            bound = (*bound, (pick.local, value))
        return bound if len(bound) == len(made) else None

    def of_action(self, action: Action) -> tuple[str, ...]:
        if action in self.offered:
            return ()
        # A condition that cannot be seen is passed over: that it held would itself be news.
        for condition in action.conditions:
            if self.known(condition) == 0:
                return _fewest([self._unmet(condition, ())])
        if action.last_resort and self.offered:
            return ("It is on offer only when no earlier action is.",)
        return _fewest(self._dead_ends(action.picks, ()) or [_HIDDEN])

    def of_subset(self, pick: Pick, held: int, thing: int) -> tuple[str, ...]:
        if held >> thing & 1:
            return ("You have picked it already.",)
        needs = f"`{self.quote(pick.condition.at)}`" if pick.condition and pick.condition.at.file else ""
        return _fewest([_Reason(f"it does not go with {self.name(pick.local.type, held)}", needs)])

    def of_thing(self, action: Action, bound: Bound, kind: Kind, thing: int) -> tuple[str, ...]:
        is_barred = action.last_resort or any(self.known(condition) == 0 for condition in action.conditions)
        if is_barred and (reasons := self.of_action(action)):
            return reasons
        copies = copies_of(kind, thing)
        picks = action.picks[len(bound) :]
        found = [
            [reason for one in copies for reason in self._obstacles(picks, position, one, bound)]
            for position in _positions(picks, kind)
        ]
        if any(None in reasons for reasons in found):
            return self.of_action(action)
        if picks[0].local.type.kind is kind:
            at_hand = [one for one in copies if self.has(_source(picks[0].among), one, bound)] or copies
            found[0] = [reason for one in at_hand for reason in self._obstacles(picks, 0, one, bound)]
        obstacles = list(filter(None, found[0]))
        if copies[1:]:
            # Which copy lies where is a secret, so not even the order of the reasons may depend on it.
            # One that fails a condition is the one that is meant, and the others only lie elsewhere.
            obstacles = sorted([reason for reason in obstacles if reason.needs] or obstacles)
        return _fewest(obstacles) or self.of_action(action)

    def _obstacles(self, picks: list[Pick], position: int, thing: int, bound: Bound) -> Iterator[_Reason | None]:
        """For each way to make the picks before one, what keeps a thing from being that one. None if nothing does."""
        pick = picks[0]
        rest = picks[1:]
        among = self.known(pick.among, bound)
        if among is None:
            yield _HIDDEN
        elif position and pick.sizes:
            yield _Reason(f"that depends on which {spaced(pick.local.name)} you pick")
        elif position:
            for value in self.members(pick.among.type, among):
                yield from self._obstacles(rest, position - 1, thing, (*bound, (pick.local, value)))
        elif not among >> thing & 1:
            yield self._left_out(pick, thing, bound)
        else:
            dead_ends = [] if pick.sizes else self._dead_ends(rest, (*bound, (pick.local, thing)))
            yield from dead_ends
            if not dead_ends:
                yield None

    def _dead_ends(self, picks: list[Pick], bound: Bound) -> list[_Reason]:
        """Why the picks cannot be made. Empty if they can."""
        if not picks:
            return []
        pick = picks[0]
        among = self.known(pick.among, bound)
        if among is None:
            return [_HIDDEN]
        needs = f"`{self.quote(pick.at)}`"
        facts = _clause(self.contents(pick.among, bound))
        if pick.sizes:
            least = self.known(pick.sizes[0], bound)
            is_short = least is None or among.bit_count() < least
            cause = (is_short and facts) or f"no set of {_noun(pick.local)}s fits"
            return [self._with(bound, cause, needs)] if is_short or pick.condition else []
        if among:
            values = self.members(pick.among.type, among)
            found = [self._dead_ends(picks[1:], (*bound, (pick.local, value))) for value in values]
            return [reason for reasons in found for reason in reasons] if all(found) else []
        source = self.known(pick.among.args[0], bound) if pick.among.op is Op.FILTER else None
        if not source or source.bit_count() > _MOST_TRIED:
            return [self._with(bound, facts or f"there is no {_noun(pick.local)} to pick", needs)]
        # Sorted, as the order of copies could tell which of them lie here.
        return sorted(self._left_out(pick, value, bound) for value in self.members(pick.among.type, source))

    def _left_out(self, pick: Pick, value: int, bound: Bound) -> _Reason:
        failed = self._failed(pick.among, value, bound)
        if facts := _clause(self.membership(pick.among, value, bound)):
            return self._with(bound, facts, failed)
        name = self.name(pick.among.type.member, value)
        return self._with(bound, f"{name} does not fit", failed or f"`{self.quote(pick.at)}`")

    def _failed(self, among: Expr, value: int, bound: Bound) -> str:
        """Quotes the part of a `where` that a member of its set does not meet."""
        if among.op is Op.IF and (holds := self.known(among.args[0], bound)) is not None:
            return self._failed(among.args[1 if holds else 2], value, bound)
        if among.op is not Op.FILTER:
            return ""
        if not self.has(among.args[0], value, bound):
            return self._failed(among.args[0], value, bound)
        bound = (*bound, (among.data, value))
        unmet = (part for part in conjuncts(among.args[1]) if part.at.file and self.known(part, bound) == 0)
        return next((f"`{self.quote(part.at)}`" for part in unmet), "")

    def _unmet(self, condition: Expr, bound: Bound) -> _Reason:
        return _Reason(_clause(self.behind(condition, bound)), f"`{self.quote(condition.at)}`")

    def _with(self, bound: Bound, cause: str, needs: str) -> _Reason:
        supposed = [self.name(local.type, value) for local, value in bound[self.made :]]
        return _Reason(cause, needs, joined(supposed) if supposed else "")


def _source(among: Expr) -> Expr:
    """The set that a pick narrows down."""
    return _source(among.args[0]) if among.op in (Op.FILTER, Op.WITHIN, Op.WITHOUT) else among


def _clause(facts: list[str]) -> str:
    return "; ".join([*dict.fromkeys(facts)][:_MOST_FACTS])


def _noun(local: Local) -> str:
    kind = local.type.kind
    return "number" if kind is None else "player" if kind.role is Role.PLAYER else spaced(kind.name)


def _positions(picks: list[Pick], kind: Kind) -> list[int]:
    return [n for n, pick in enumerate(picks) if pick.local.type.kind is kind]


def _fewest(reasons: Iterable[_Reason]) -> tuple[str, ...]:
    """Each cause is told once, and the code last. Those that fail a condition say the most, so they come first."""
    causes: dict[tuple[str, str], list[str]] = {}
    for cause, needs, picked in sorted(dict.fromkeys(reasons), key=lambda reason: not reason.needs):
        causes.setdefault((cause, needs), []).extend(filter(None, [picked]))
    shown = list(causes.items())[:_MOST_REASONS]
    found = [_sentence(cause, picks) for (cause, _), picks in shown if cause]
    if len(causes) > len(shown):
        found.append(f"And so on, in {counted(len(causes) - len(shown), 'more way')}.")
    quoted = list(dict.fromkeys(needs for (_, needs), _ in shown if needs))
    return (*found, f"It needs {joined(quoted)}.") if quoted else tuple(found)


def _sentence(cause: str, picks: list[str]) -> str:
    names = picks if len(picks) <= _MOST_REASONS else [*picks[:3], f"{len(picks) - 3} others"]
    return as_sentence(f"with {joined(names, 'or')}, {cause}." if names else f"{cause}.")
