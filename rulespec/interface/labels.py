"""Keeps the labels of a decision's choices apart."""

from __future__ import annotations

from collections import Counter
from functools import reduce
from itertools import pairwise, takewhile
from operator import or_

from rulespec.language.wording import LIST
from rulespec_interpreter.graph.expressions import Expr, Local, Op
from rulespec_interpreter.graph.nodes import Action, Offer, Tell
from rulespec_interpreter.graph.things import Form, Type

_JOINTS = [", ", "and"]
_WORDS_FOR_NO_THING = ["none", "nothing", "nobody"]


def numbered(labels: list[str]) -> list[str]:
    """Tells equal labels apart: `pawn`, `pawn (2)`."""
    taken = set(labels)
    copies = Counter[str]()
    unique = []
    for label in labels:
        copies[label] += 1
        while copies[label] > 1 and f"{label} ({copies[label]})" in taken:
            copies[label] += 1
        unique.append(label if copies[label] == 1 else f"{label} ({copies[label]})")
    return unique


def own_labels(offer: Offer) -> set[Tell]:
    """The labels that surely differ for each choice, so that one choice can be named without naming them all."""
    starts = [_start(action) for action in offer.actions]
    rivals = starts[:-1] if offer.actions and offer.actions[-1].last_resort else starts  # which is offered alone
    shared = {
        start
        for one, other in pairwise(sorted(rivals))
        if other.startswith(one)
        for start in starts
        if start.startswith(one)
    }
    return {
        action.label
        for action, start in zip(offer.actions, starts, strict=True)
        if start not in shared and _spells_out_picks(action)
    }


def _start(action: Action) -> str:
    """The words with which each of an action's labels begins. A line break marks that no more follow."""
    text = action.label.text
    fixed = list(takewhile(lambda part: isinstance(part, str) and part is not LIST, text))
    words = "".join(map(str, fixed))
    if len(fixed) == len(text):
        return words.strip() + "\n"
    # A space at the end is dropped if nothing follows it, which only a list can bring about.
    return words.strip() if any(part is LIST for part in text) else words.lstrip()


def _spells_out_picks(action: Action) -> bool:
    """Whether the picks can be read back from a label: each is named, and words show where each name ends."""
    unnamed = {pick.local for pick in action.picks}
    text = action.label.text
    for part, following in zip(text, [*text[1:], None], strict=False):
        if unnamed and part is LIST:
            return False
        if unnamed and isinstance(part, Expr):
            if isinstance(following, Expr) or not _can_be_read(part.type, following):
                return False
            if part.op is Op.LOCAL:
                unnamed -= {part.data, _implied_by(part.data, action)}
    return not unnamed


def _implied_by(local: Local, action: Action) -> Local | None:
    """The earlier pick that this one shows, as a pose does its piece: no two of those have a member in common."""
    among = next((pick.among for pick in action.picks if pick.local is local and not pick.sizes), None)
    while among and among.op is Op.FILTER:
        among = among.args[0]
    if among is None or among.op is not Op.LOOKUP or among.args[0].op is not Op.LOCAL:
        return None
    sets = among.data[1]
    return among.args[0].data if sum(sets) == reduce(or_, sets) else None


def _can_be_read(type: Type, following: str | None) -> bool:
    """Whether no two values are named alike, nor the name of one like that of another and the words that follow."""
    if type.form is Form.PLACE or following == "":
        return False
    names = [*type.kind.names, *_WORDS_FOR_NO_THING] if type.kind else [*"-0123456789", "yes", *_WORDS_FOR_NO_THING]
    if len(set(map(str.casefold, names))) < len(names):
        return False
    if type.is_set:
        if any("," in name or "and" in name.split() for name in names):
            return False
        names += [*_JOINTS, *(f"{name}," for name in names)]
    if following is None:
        return True
    mark = (following.split() or [following])[0]
    starts = tuple(following[:length] for length in range(1, len(following) + 1))
    is_a_word = f" {mark} " in following
    return not any(mark in (name.split() if is_a_word else name) or name.endswith(starts) for name in names)
