"""Guesses what was meant by a name that means nothing."""

from __future__ import annotations

import re

from rulespec.language.cells import members_in
from rulespec.language.checker.context import Context
from rulespec.language.checker.past import PAST_NAMES
from rulespec.language.checker.scope import Scope
from rulespec.language.naming import folded
from rulespec.language.plain_english import OUT_OF_PLAY, plural_hint
from rulespec.language.report import did_you_mean
from rulespec.language.syntax import Phrase
from rulespec_interpreter.graph.things import Kind, Role

_OTHER_WORDS = {
    **dict.fromkeys(["player", "me", "you"], "`active` is the player whose turn it is, as in `active.score`."),
    **dict.fromkeys(["turn", "turns"], "`turn_number` counts the turns, from 1."),
    "opponent": "The next player is `active.next`, and all but `active` are `others`.",
}
_LAST_GUESSES = {
    "round": "Count the rounds in an entry of `state`. `turn_number` counts the turns.",
    "box": OUT_OF_PLAY,
    "board": "A board's spaces are its plural, such as `cells`: `all(c.owner is not none for c in cells)`.",
    **dict.fromkeys(["north", "east", "south", "west"], "The directions are `up`, `right`, `down` and `left`."),
}


def hint_for_unknown(context: Context, word: Phrase, scope: Scope) -> str:
    name = word.word
    if name in ("owner", "self") and "player" in context.index.local_names[word.at].names:
        return "Here, `player` means the owner."
    if hint := _in_a_column(context, name) or _OTHER_WORDS.get(name):
        return hint
    if owners := _owners(context, word, scope):
        owner, kind = owners[0]
        return f"Each {kind.name} has one. Say whose, as in `{owner}.{name}`."
    if dice := re.fullmatch(r"[0-9]*[dD]([0-9]+)", name):
        return f"One die is `random(1..{dice[1]})`. Add one of those for each die."
    if name in context.names.kinds:
        return plural_hint(name) or f"`{context.names.kinds[name].plural}` is the set of them all."
    if name in context.document.mapping("rules"):
        return f"`{name}` is a rule. Run it on a line of its own, as `{name}()`."
    return did_you_mean(name, [*context.names.visible(word), *PAST_NAMES]) or _LAST_GUESSES.get(name, "")


def _in_a_column(context: Context, name: str) -> str:
    """The values of a column have names only once the rules read it."""
    for component, rows in context.rows.items():
        for column in (one for one in rows.unread if one not in rows.code):
            texts = (row.cells[column].text for row in rows.rows if column in row.cells)
            if any(folded(name) in map(folded, members_in(text)) for text in texts):
                heading = rows.headings[column].words
                return f"It is in the column `{heading}`. Name that too, as in `{component}.{column} is {name}`."
    return ""


def _owners(context: Context, word: Phrase, scope: Scope) -> list[tuple[str, Kind]]:
    """What could stand before it and a dot. Names at hand come first, from the latest."""
    kinds = [
        kind
        for kind, known in context.names.fields.items()
        if word.word in known or (word.word in kind.attributes and kind not in context.pairs.values())
    ]
    values = scope.given | {symbol.name: value for symbol, value in scope.bound.items()}
    visible = context.index.local_names[word.at].names
    types = {name: value.type for name, value in reversed(values.items()) if name in visible}
    at_hand = [(name, type.of) for name, type in types.items() if type.kind in kinds and not type.is_set]
    return at_hand + [("active" if kind.role is Role.PLAYER else kind.name, kind) for kind in kinds]
