"""The English in which both the rulebook and why-not speak of a game's names. A name may be in Markdown's italics."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable

YOU = "you"
NUMBER_NOUN = "number"
# By sign: what is said if it holds, and if it does not.
COMPARISONS = {
    "is": ("is", "is not"),
    "==": ("is", "is not"),
    "is not": ("is not", "is"),
    "!=": ("is not", "is"),
    "<": ("is less than", "is at least"),
    "<=": ("is at most", "is more than"),
    ">": ("is more than", "is at most"),
    ">=": ("is at least", "is less than"),
}
_LONGEST_OWNER = 3  # words before an apostrophe
_PLURAL_VERBS = {"is": "are", "has": "have", "does": "do", "goes": "go", "was": "were"}
_OPPOSITE_VERBS = {"is": "is not", "has": "has not", "can": "cannot", "may": "may not", "was": "was not"}
_AFTER_THE_HEAD = re.compile(r" \*?(?:of|for|that|at|in|on|whose|where) ")
_PARTICIPLES = "kept|shown|won|lost|chosen|held|dead|fallen|stuck|led|due|gone|laid|sold|spent|built|bought|hidden"
_PARTICIPLES += "|seen|done|paid|thrown|eaten|fed"
_NOUNS_OR_PARTICIPLES = ("bid", "bet", "cast", "run", "hit", "shot")
_BEFORE_A_NUMBER = ("other", "old", "new", "best", "least", "latest", "last", "first")
_AFTER_ITS_NOUN = re.compile(r"(at|in|on|to) .*|abroad|here|there|left")
_ENDS_LIKE_AN_ADJECTIVE = rf".*( up| down| left|aken|rawn)|(.* )?({_PARTICIPLES}|\w*[aeiouy]\w*(?<!e)ed)"
_NO_NOUN = re.compile("|".join((_AFTER_ITS_NOUN.pattern, _ENDS_LIKE_AN_ADJECTIVE, *_BEFORE_A_NUMBER)))


def is_noun(name: str) -> bool:
    """Not so `face up` or `played`, which need a noun with them."""
    return not _NO_NOUN.fullmatch(name.strip("*"))


def is_plural(subject: str) -> bool:
    """Such as "your coins" and "the points of Manor". A proper name is not."""
    head = _AFTER_THE_HEAD.split(subject)[0].rpartition(" ")[2].strip("*")
    return head.islower() and re.search(r"[^sui']s$", head) is not None


def with_noun(name: str, noun: str) -> str:
    """A name that is no noun is given one: "kept card", "number at stake", "number of deals played"."""
    first, *others = name.strip("*").split()
    if is_noun(name) or noun in (first, *others):
        return name
    if noun != NUMBER_NOUN or first in _BEFORE_A_NUMBER:
        return beside(name, noun)
    return f"{noun} of {name}" if others and is_plural(first) else f"{noun} {name}"


def beside(name: str, noun: str) -> str:
    """On the side where English has it: "played cards", "cards in play"."""
    return f"{noun} {name}" if _AFTER_ITS_NOUN.fullmatch(name.strip("*")) else f"{name} {noun}"


def with_copies(names: Iterable[str]) -> list[str]:
    """Each name once, with its number if it has copies."""
    return [name if copies == 1 else f"{copies} × {name}" for name, copies in Counter(names).items()]


def owned(owner: str, thing: str) -> str:
    if owner == YOU:
        return f"your {thing}"
    is_short = len(owner.split()) <= _LONGEST_OWNER and "'" not in owner and not owner.startswith("your ")
    return f"{owner}'s {thing}" if is_short and not owner.endswith(("s", "s*")) else f"the {thing} of {owner}"


def does(subject: str, verb: str, are_several: bool = False) -> str:
    """`verb` is in the third person, and may have more words after it."""
    first, space, rest = verb.partition(" ")
    if subject == YOU or are_several:
        first = _PLURAL_VERBS.get(first, first.removesuffix("s"))
    return f"{subject} {first}{space}{rest}"


def starts_with_a_verb(name: str) -> bool:
    verb, _, rest = name.partition(" ")
    return verb in _OPPOSITE_VERBS and bool(rest)


def flag_of(owner: str, name: str, holds: bool, mark: str = "", are_several: bool = False) -> str:
    """A yes or no may be named with its verb, as in "you have not passed". `mark` goes round the rest."""
    verb, rest = name.split(" ", 1) if starts_with_a_verb(name) else ("is", name)
    if verb == "has" and not holds and is_noun(rest.split()[0]) and rest not in _NOUNS_OR_PARTICIPLES:
        return does(owner, f"does not have {mark}{rest}{mark}", are_several)
    return does(owner, f"{verb if holds else _OPPOSITE_VERBS[verb]} {mark}{rest}{mark}", are_several)


def switch(name: str, is_on: bool) -> str:
    """For a yes or no that belongs to nothing."""
    return f"“{name}” is {'on' if is_on else 'off'}"
