"""Words a change to the state as what a player does: adds, lays, moves, clears."""

from __future__ import annotations

from rulespec.language.index import Category
from rulespec.language.syntax import Phrase, Syntax
from rulespec.rulebook.english.names import an, words
from rulespec.rulebook.english.phrases import Phrasing
from rulespec.rulebook.english.tiles import laid_tile
from rulespec.table.grammar import YOU
from rulespec_interpreter.graph.things import TRUTH, Form, Kind, Role

_LIMITS = {("min", "+"): "up to", ("max", "-"): "down to"}
_ORIGINS: dict[Category | None, str] = {Category.MEMBER: "chosen", Category.PARAMETER: "given", Category.LET: "new"}
_NO_PIECES = ("owner", "player", "colour", "color", "holder", "controller")  # as names of what a player has on a cell


def assignment(phrasing: Phrasing, target: Phrase, sign: str, value: Phrase) -> str:
    if sign:
        return _change(phrasing, target, sign.removesuffix("="), value)
    if phrasing.lexicon.type(target) == TRUTH and phrasing.lexicon.category(target) is Category.STATE:
        return _switching(phrasing, target, value)
    if value.is_name("none", "empty") or (value.form is Syntax.BRACES and not value.parts):
        return f"clear {phrasing.value(target)}"
    return _change_spelt_out(phrasing, target, value) or _setting(phrasing, target, value)


def _switching(phrasing: Phrasing, target: Phrase, value: Phrase) -> str:
    is_on = not value.is_name("no")
    if target.form is Syntax.NAME:
        said, opposite = f"turn “{words(target.word)}” {'on' if is_on else 'off'}", "off"
    else:
        said, opposite = f"from now on, {phrasing.condition(target, is_on)}", "not"
    if value.is_name("yes", "no"):
        return said
    return f"{said} if {phrasing.condition(value)}, and otherwise {opposite}"


def _change(phrasing: Phrasing, target: Phrase, sign: str, value: Phrase) -> str:
    name = phrasing.value(target)
    amount = phrasing.enclosed(value)
    if amount == YOU:
        amount = "yourself"
    match sign:
        case "*":
            return f"multiply {name} by {amount}"
        case "/":
            return f"divide {name} by {amount}, rounding down"
        case "-":
            return f"{'remove' if phrasing.is_set(target) else 'subtract'} {amount} from {name}"
    return f"add {amount} to {name}"


def _change_spelt_out(phrasing: Phrasing, target: Phrase, value: Phrase) -> str:
    """Of `x = x + 1` and `x = min(x + 1, 9)`. Empty for anything else."""

    def changes_the_target(part: Phrase) -> bool:
        is_a_change = part.form is Syntax.ARITHMETIC and part.word in ("+", "-", "*", "/")
        return is_a_change and phrasing.value(part.parts[0]) == phrasing.value(target)

    if changes_the_target(value):
        return _change(phrasing, target, value.word, value.parts[1])
    if value.form is Syntax.CALL and len(value.parts) == 3:
        function, one, other = value.parts
        for change, limit in (one, other), (other, one):
            if changes_the_target(change) and (way := _LIMITS.get((function.word, change.word))):
                said = _change(phrasing, target, change.word, change.parts[1])
                return f"{said}, but only {way} {phrasing.enclosed(limit)}"
    return ""


def _setting(phrasing: Phrasing, target: Phrase, value: Phrase) -> str:
    name, new = phrasing.value(target), phrasing.value(value)
    if laid_tile(phrasing, target):
        return f"lay {new} on {phrasing.value(target.parts[0])}"
    if value.form is Syntax.NAME and new.removeprefix("the ") in name.split():
        new = _told_apart(phrasing, value, new)
    holds = _kind_of_thing(phrasing, target)
    owner = _kind_of_thing(phrasing, target.parts[0]) if target.form is Syntax.FIELD else None
    if holds and holds.role is Role.PLAYER and owner and owner.board:
        cell, entry = target.parts
        piece = an("marker" if entry.word in _NO_PIECES else words(entry.word))
        return f"put {piece} of {'yours' if new == YOU else new} on {phrasing.value(cell)}, in place of any there"
    if holds and holds.board:
        return f"move {name} to {new}"
    if holds and holds.role in (Role.PLAYER, Role.COMPONENT):
        return f"you are now {name}" if new == YOU else f"{name} is now {new}"
    return f"set {name} to {new}"


def _told_apart(phrasing: Phrasing, local: Phrase, called: str) -> str:
    """From the entry that it is named after, as in "set your bid to the chosen bid"."""
    adjective = _ORIGINS.get(phrasing.lexicon.category(local))
    return called.replace("the ", f"the {adjective} ", 1) if adjective else called


def _kind_of_thing(phrasing: Phrasing, phrase: Phrase) -> Kind | None:
    type = phrasing.lexicon.type(phrase)
    return type.kind if type and type.form is Form.THING else None
