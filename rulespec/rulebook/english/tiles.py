"""Words the fields of tiles, their poses and their features."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from rulespec.language.drawings import TURNED, TURNED_OR_FLIPPED
from rulespec.language.index import Category
from rulespec.language.syntax import Phrase, Syntax
from rulespec.rulebook.english.locals import tile_of
from rulespec.rulebook.english.names import words

if TYPE_CHECKING:
    from rulespec.rulebook.english.phrases import Phrasing


class TileMembers(NamedTuple):
    noun: str
    where: str
    called: str  # the one that is picked


# By name and number of arguments. The first blank is what stands before the dot.
_MEMBERS = {
    (TURNED, 0): TileMembers("way", " to turn {0}", ""),
    (TURNED_OR_FLIPPED, 0): TileMembers("way", " to turn or flip {0}", ""),
    ("features", 0): TileMembers("side", " of {0} (one for each feature)", "side"),
}
_VALUES = {key: f"the {one.noun}s{one.where}" for key, one in _MEMBERS.items()}
_VALUES |= {
    ("covers", 1): "the {spaces} under {0} when it lies at {1}",
    ("covers", 2): "the {spaces} under the {2} of {0} when it lies at {1}",
    ("side", 1): "what {0} shows {side}",
    ("side", 0): "the sort of {0}",
    ("feature", 1): "the feature of {0} {side}",
    ("spaces", 0): "the {spaces} of {0}",
}
# Each with its opposite.
_CLAUSES = {
    ("matches", 1): ("{0} matches every tile next to {1}", "{0} does not match some tile next to {1}"),
    ("is_closed", 0): ("{0} is closed", "{0} is still open"),
}


def _key(phrasing: Phrasing, phrase: Phrase) -> tuple[str, int] | None:
    """None unless it is a field that the file does not declare, in a game with poses."""
    lexicon = phrasing.lexicon
    if phrase.form not in (Syntax.FIELD, Syntax.FIELD_CALL) or lexicon.symbol(phrase):
        return None
    has_poses = any(kind.poses for kind in lexicon.rules.tree.kinds)
    return (phrase.parts[1].word, len(phrase.parts) - 2) if has_poses else None


def _filled(phrasing: Phrasing, phrase: Phrase, pattern: str) -> str:
    owner, _, *arguments = phrase.parts
    values = [phrasing.value(one) for one in (owner, *arguments)]
    side = f"at {values[-1]}" if values[-1].endswith(" side") else f"towards {values[-1]}"
    spaces = next((words(kind.plural) for kind in phrasing.lexicon.rules.tree.kinds if kind.board), "spaces")
    return pattern.format(*values, side=side, spaces=spaces)


def laid_tile(phrasing: Phrasing, phrase: Phrase) -> str:
    """The noun for what a cell's pose shows, as in `spot.pose`. Empty for any other phrase."""
    lexicon = phrasing.lexicon
    if phrase.form is not Syntax.FIELD or lexicon.category(phrase) is not Category.STATE:
        return ""
    held, owner = lexicon.type(phrase), lexicon.type(phrase.parts[0])
    if held and held.kind and held.kind.poses and owner and owner.kind and owner.kind.board:
        tile = tile_of(lexicon, held.kind).name
        return words(tile) if phrase.parts[1].word in (held.kind.name, tile) else ""
    return ""


def tile_members(phrasing: Phrasing, phrase: Phrase) -> TileMembers | None:
    key = _key(phrasing, phrase)
    if key not in _MEMBERS:
        return None
    noun, where, called = _MEMBERS[key]
    return TileMembers(noun, _filled(phrasing, phrase, where), called or phrasing.nouns(phrase)[0])


def tile_value(phrasing: Phrasing, phrase: Phrase) -> str:
    """Empty for any other phrase."""
    if tile := laid_tile(phrasing, phrase):
        return f"the {tile} on {phrasing.value(phrase.parts[0])}"
    key = _key(phrasing, phrase)
    return _filled(phrasing, phrase, _VALUES[key]) if key in _VALUES else ""


def tile_clause(phrasing: Phrasing, phrase: Phrase, holds: bool) -> str:
    """Any other field is a column of yes or no, which a pose has from its tile."""
    key = _key(phrasing, phrase)
    if key in _CLAUSES:
        return _filled(phrasing, phrase, _CLAUSES[key][not holds])
    if key and phrase.form is Syntax.FIELD:
        return f"{phrasing.value(phrase.parts[0])} is {'' if holds else 'not '}marked “{words(key[0])}”"
    return ""
