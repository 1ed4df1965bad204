"""Numbers the things that players pick: each card, space or named option, once for each way to pick it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from rulespec.interface.game import Game, once_per_game
from rulespec.language.naming import Numerals, spaced
from rulespec_interpreter.graph.expressions import Expr, Op
from rulespec_interpreter.graph.nodes import Action, Pick
from rulespec_interpreter.graph.stores import Holder
from rulespec_interpreter.graph.things import NUMBER, Kind, Role, members

LOTS = 1 << 10
_COST_WORDS = {"cost", "costs", "price", "mana"}
_SCORE_WORDS = {"points", "vp", "vps", "victory", "score"}


@dataclass(frozen=True)
class Lots:
    """For each thing, its chances in `LOTS` of being withheld from a seat, and forced on one. Empty, for neither."""

    withholding: tuple[int, ...] = ()
    forcing: tuple[int, ...] = ()
    # Pairs of things: a seat that is forced to take the first, as in buying a card, is made to use it, by the second.
    urging: tuple[tuple[int, int], ...] = ()


@dataclass(frozen=True, eq=False)
class Family:
    """The things of one kind, as one action picks them. All the actions that mind their cost make one family."""

    kind: Kind
    verbs: tuple[str, ...]  # as the choices are labelled: "buy", "attack with"
    picks: tuple[Pick, ...]
    names: tuple[str, ...]  # copies share a name, and count as one thing
    first: int  # the number of its first thing
    cost_parts: tuple[str, ...]  # the attributes that make up the cost, such as `cost(wood)`; none if these are free
    costs: tuple[int, ...]  # their sums
    scoring: frozenset[str]  # the names of those that give points, if most do not
    shuffled: frozenset[str]  # the names of those that turn up from a deck, and lie in no supply
    is_unequal_by_nature: bool  # as the squares of a board are, or the ranks of playing cards

    @property
    def is_of_components(self) -> bool:
        return self.kind.role is Role.COMPONENT

    @property
    def verb(self) -> str:
        """One that "it" can follow."""
        return next((verb for verb in self.verbs if "…" not in verb and not verb.startswith("choose as")), "take")

    @property
    def numbers(self) -> range:
        return range(self.first, self.first + len(self.names))


@once_per_game
def families_of(game: Game) -> list[Family]:
    by_kind = defaultdict[Kind, list[tuple[Action, Pick]]](list)
    for action, pick in _picks(game):
        by_kind[pick.local.type.of].append((action, pick))
    families: list[Family] = []
    for kind, picks in by_kind.items():
        cost_parts = _cost_parts(kind, picks)
        priced = [one for one in picks if cost_parts & _attributes_in(_parts_of_tests(*one, Op.LESS))]
        groups = defaultdict[str | None, list[tuple[Action, Pick]]](list)
        for action, pick in picks:
            groups[None if (action, pick) in priced else _verb(action, pick)].append((action, pick))
        for verb, group in groups.items():
            is_paid_for = verb is None or not priced
            families.append(_family(game, kind, group, count_things(families), cost_parts if is_paid_for else set()))
    return families


def count_things(families: list[Family]) -> int:
    return sum(len(family.names) for family in families)


def numbering(families: list[Family]) -> dict[Pick, list[int]]:
    """For each pick, the number of each member of its kind."""
    found: dict[Pick, list[int]] = {}
    for family in families:
        by_name = dict(zip(family.names, family.numbers, strict=True))
        found |= {pick: [by_name[name] for name in family.kind.names] for pick in family.picks}
    return found


def _picks(game: Game) -> Iterator[tuple[Action, Pick]]:
    """Of several picks of one kind, as in a move from cell to cell, the last says what is wanted."""
    for offer in game.rules.graph.offers():
        for action in offer.actions if offer.actor else ():
            for kind, pick in {pick.local.type.kind: pick for pick in action.picks}.items():
                if (
                    kind
                    and kind.role is not Role.PLAYER
                    and not isinstance(kind, Numerals)
                    and len(set(kind.names)) > 1
                ):
                    yield action, pick


def _family(game: Game, kind: Kind, group: list[tuple[Action, Pick]], first: int, cost_parts: set[str]) -> Family:
    member_by_name = {name: member for member, name in enumerate(kind.names)}
    parts = {name: attribute.values for name, attribute in kind.attributes.items() if name in cost_parts}
    in_file_order = sorted(group, key=lambda one: one[0].at.start)
    return Family(
        kind=kind,
        verbs=tuple(dict.fromkeys(_verb(*one) for one in in_file_order)),
        picks=tuple(pick for _, pick in group),
        names=tuple(member_by_name),
        first=first,
        cost_parts=tuple(parts),
        costs=tuple(sum(values[member] for values in parts.values()) for member in member_by_name.values()),
        scoring=_scoring(game, kind),
        shuffled=_shuffled(game, kind, [pick for _, pick in group]),
        is_unequal_by_nature=not parts and _is_laid_out_by_rule(game, kind),
    )


def _is_laid_out_by_rule(game: Game, kind: Kind) -> bool:
    """Whether its things come from a pattern, and were not each thought up by the designer."""
    if kind.board:
        return kind.board.shape != "graph"
    attributes = kind.attributes.values()
    is_a_pattern = len(attributes) != 1 or any(attribute.type == NUMBER for attribute in attributes)
    return kind.role is Role.COMPONENT and kind.name not in game.rules.rows and is_a_pattern


def _is_called(heading: str, words: set[str]) -> bool:
    return not words.isdisjoint(re.split(r"[\W_]+", heading.lower()))


def _scoring(game: Game, kind: Kind) -> frozenset[str]:
    rows = game.rules.rows.get(kind.name)
    names = {
        rows.name_of(row)
        for row in (rows.rows if rows else ())
        for heading, cell in row.cells.items()
        if rows and _is_called(heading, _SCORE_WORDS) and cell.words != "0"
    }.intersection(kind.names)
    return frozenset(names if 2 * len(names) < len(set(kind.names)) else ())


def _shuffled(game: Game, kind: Kind, picks: list[Pick]) -> frozenset[str]:
    chances = (action for offer in game.rules.graph.offers() if not offer.actor for action in offer.actions)
    decks = _places_of(kind, (pick for action in chances for pick in action.picks))
    supplies = list(filter(_is_shared, _places_of(kind, picks)))
    # The players' own decks do not feed a supply.
    if not any(_is_shared(deck) or not supplies for deck in decks):
        return frozenset()
    supplied = {kind.names[member] for place in supplies for start in place.starts for member in members(start)}
    return frozenset(kind.names) - supplied


def _places_of(kind: Kind, picks: Iterable[Pick]) -> set[Holder]:
    parts = (part for pick in picks for part in pick.among.walk())
    return {part.data for part in parts if part.op is Op.PLACE and part.data.kind is kind}


def _is_shared(place: Holder) -> bool:
    return place.owner is None or place.owner.role is not Role.PLAYER


def _verb(action: Action, pick: Pick) -> str:
    """The words of the label that lead up to the pick or, if there are none, the name of the action."""
    words = []
    for part in action.label.text:
        if not isinstance(part, str) and pick.local in part.free:
            break
        words.append(part if isinstance(part, str) else "…")
    verb = re.sub(r" (the|an?)$", "", "".join(words).strip(" :,"))
    if not any(map(str.isalpha, verb)):
        verb = "choose" if action.name == "turn" else spaced(action.name)
    purpose = spaced(pick.local.name)
    return f"choose as {purpose}" if verb == "choose" and " " in purpose else verb


def _parts_of_tests(action: Action, pick: Pick, op: Op) -> list[Expr]:
    """Of the expressions that decide what can be picked."""
    return [part for expr in [*pick.inputs(), *action.conditions] for part in expr.walk() if part.op is op]


def _attributes_in(exprs: Iterable[Expr]) -> set[str]:
    return {part.data[0] for expr in exprs for part in expr.walk() if part.op is Op.LOOKUP}


def _cost_parts(kind: Kind, picks: list[tuple[Action, Pick]]) -> set[str]:
    """The numbers that are called a cost or, failing that, those that must be at most some part of the state."""
    numbers = {name for name, attribute in kind.attributes.items() if attribute.type == NUMBER}
    if named := {name for name in numbers if _is_called(name, _COST_WORDS)}:
        return named
    limited = set[str]()
    for one in picks if kind.role is not Role.CELL else ():
        # `price <= purse` is built as `not purse < price`.
        for (negated,) in (negation.args for negation in _parts_of_tests(*one, Op.NOT)):
            if negated.op is Op.LESS and negated.args[0].reads_state:
                purse, price = negated.args
                limited |= _attributes_in([price]) - _attributes_in([purse])
    return numbers & limited
