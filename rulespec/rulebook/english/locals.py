"""What to call a thing of some type, and a name that a rule gives to one."""

from __future__ import annotations

from rulespec.cards.tiles import poses_of
from rulespec.language.index import Category, Symbol
from rulespec.language.naming import Numerals
from rulespec.rulebook.english.lexicon import Lexicon
from rulespec.rulebook.english.names import says_nothing, words
from rulespec.table.grammar import NUMBER_NOUN, with_noun
from rulespec_interpreter.graph.things import TRUTH, Form, Kind, Type

_ORDINALS = ("first", "second", "third", "fourth", "fifth")


def tile_of(lexicon: Lexicon, poses: Kind) -> Kind:
    return next(kind for kind in lexicon.rules.tree.kinds if poses_of(kind) is poses)


def nouns_of(lexicon: Lexicon, type: Type | None) -> tuple[str, str]:
    """For one, and for several."""
    if type is None:
        return "thing", "things"
    if type.form is Form.TRUTH:
        return "answer", "answers"
    if type.kind is None or isinstance(type.kind, Numerals):
        return NUMBER_NOUN, f"{NUMBER_NOUN}s"
    if type.kind.poses:
        tile = tile_of(lexicon, type.kind)
        return f"turned {words(tile.name)}", f"turned {words(tile.plural)}"
    return words(type.kind.name), words(type.kind.plural)


def noun_for(lexicon: Lexicon, type: Type | None) -> str:
    """For a whole value: a set is several things."""
    one, many = nouns_of(lexicon, type)
    if type and type.form is Form.PLACE:
        return "place"
    return many if type and type.is_set else one


def role(lexicon: Lexicon, local: Symbol) -> str:
    """Without an article. Parameters that are known only by one type are told apart by their order."""
    type = lexicon.type_of_local(local)
    noun = noun_for(lexicon, type)
    if type and type.kind and type.kind.poses and local.name == type.kind.name:
        return noun
    if type == TRUTH:
        return words(local.name)
    if type and type.is_set and local.name.endswith("ing"):
        return f"{words(local.name)} {noun}"
    if not says_nothing(local.name):
        return with_noun(words(local.name), noun) if type else words(local.name)
    unnamed = (one for one in lexicon.siblings(local) if says_nothing(one.name) or words(one.name) == noun)
    alike = [one for one in unnamed if noun_for(lexicon, lexicon.type_of_local(one)) == noun]
    if local.category is not Category.PARAMETER or len(alike) > len(_ORDINALS):
        return f"{noun} {local.name.upper()}"
    return f"{_ORDINALS[alike.index(local)]} {noun}" if alike[1:] else noun


def local_name(lexicon: Lexicon, local: Symbol) -> str:
    called = role(lexicon, local)
    if not says_nothing(local.name) or called.startswith(_ORDINALS):
        return f"the {called}"
    return called if called.endswith(f" {local.name.upper()}") else f"the given {called}"
