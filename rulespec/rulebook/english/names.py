"""A game's names as Markdown, and the sentences that are made of them."""

from __future__ import annotations

import re

from rulespec.language.naming import spaced, with_article
from rulespec.rulebook.markup import inline

FRAME = {"setup": "Setup", "round": "A round", "turn": "A turn"}  # the rules that the game itself runs
_LONGEST_ABBREVIATION = 2
_PRONOUNS = ("who", "whom", "what", "which", "whose", "this", "that", "them", "one", "some", "these", "those")


def words(name: str) -> str:
    return inline(spaced(name))


def says_nothing(name: str) -> bool:
    """Such as `c`, `n` or `who`."""
    return len(name) <= _LONGEST_ABBREVIATION or name in _PRONOUNS


def capitalised(text: str) -> str:
    return re.sub(r"^([*(]*)(\w)", lambda start: start[1] + start[2].upper(), text)


def sentence(text: str) -> str:
    return capitalised(text) + ("" if text.endswith((".", ":", ".”", "!”", "?”")) else ".")


def rule_title(name: str) -> str:
    return FRAME.get(name) or capitalised(words(name.rpartition(".")[2]))


def an(noun: str) -> str:
    """With its article, whatever marks stand before its first letter."""
    if noun.startswith("other "):
        return f"an{noun}"
    return f"{with_article(noun.lstrip('*“')).split()[0]} {noun}"
