"""Says why a value does not fit the type that is wanted, and what would."""

from __future__ import annotations

import re

from rulespec.language.drawings import TURNED
from rulespec.language.naming import name_type
from rulespec.language.report import Problem
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.things import NUMBER, Form, Kind, Role, Type

_OF_ANY_KIND = {Form.PLACE: "a bag, pile or slot", Form.SET: "a set", Form.THING: "a thing"}


def _linking_field(one: Type, other: Type) -> str:
    """Such as "card's `.suit`", where a card is mistaken for a suit or the other way round."""
    for owner, value in ((one, other), (other, one)):
        for name, attribute in owner.kind.attributes.items() if owner.kind else ():
            if attribute.type == value:
                return f"{owner.of.name}'s `.{name}`"
    return ""


def _number_with_a_unit(type: Type) -> str:
    """One of its values, if most are like `$3` or `2 gold`."""
    is_a_value = type.form is Form.THING and type.kind and type.kind.role is Role.VALUE
    names = type.of.names if is_a_value else ()
    found = [name for name in names if re.fullmatch(r"[^\w\s-] ?\d+|\d+ ?\D+", name)]
    return found[0] if 2 * len(found) > len(names) else ""


def mismatch(have: Type, want: Type, at: Span) -> Problem:
    wanted = name_type(want) if want.kind else _OF_ANY_KIND.get(want.form) or name_type(want)
    return Problem("type", at, _hint(have, want), have=name_type(have), want=wanted)


def _hint(have: Type, want: Type) -> str:
    if want.form is Form.TRUTH:
        condition = "`... > 0`" if have.form is Form.NUMBER else "`any(...)`" if have.is_set else "`... is not none`"
        return f"To make a condition of it, write {condition}."
    if NUMBER in (have, want) and (example := _number_with_a_unit(have) or _number_with_a_unit(want)):
        return f"`{example}` is read as a word. To make numbers of these, write each with nothing beside it."
    if want.form is Form.NUMBER:
        return _way_to_a_number(have)
    if have.is_set and have.member == want:
        return "`first(...)` gives one member of a set, and `for` goes through them all."
    if want.form is Form.PLACE and have.form is Form.THING:
        return _way_to_a_place(have.kind, want.kind)
    if _is_a_pose_of(have, want):
        return (
            f"A pose is a {want.of.name} turned one way round. To keep one in `state`, write `{have.of.name} or none`."
        )
    if _is_a_pose_of(want, have):
        return f"Say which way round it lies: pick `pose in {have.of.name}.{TURNED}`."
    if want.form is Form.SET and have.form is Form.NUMBER and want.kind and want.kind.role is Role.PLAYER:
        return "`most(... for p in players)` and `least(...)` give the players who have the highest or lowest number."
    if have.form is Form.THING and want.form is Form.THING and (field := _linking_field(have, want)):
        return f"Did you mean the {field}?"
    if want.form is Form.THING and have.form is Form.NUMBER and want.kind and want.kind.role is not Role.VALUE:
        return f"`{want.kind.name}(...)` finds one by its number."
    return ""


def _is_a_pose_of(pose: Type, component: Type) -> bool:
    turned = component.kind.attributes.get(TURNED) if component.kind else None
    return bool(turned and pose.kind and pose.kind.poses and turned.type.kind is pose.kind)


def _way_to_a_place(owner: Kind | None, component: Kind | None) -> str:
    if owned := [holder.name for holder in (component.holders if component else ()) if holder.owner is owner]:
        return f"Did you mean its `.{owned[0]}`?"
    if owner is None or owner.role not in (Role.CELL, Role.PLAYER):
        return ""
    if owner.board and (component is None or TURNED in component.attributes):
        return f"Keep what lies there in `state`, and set that. For a tile, write `{owner.name}.pose: pose or none`."
    if component is None:
        return ""
    return f"Give each {owner.name} one under `state`, as in `{owner.name}.held: bag of {component.plural}`."


def _way_to_a_number(have: Type) -> str:
    if have.is_set:
        return "`count(...)` gives the size of a set."
    if have.form is Form.TRUTH:
        return "To make a number of it, write `1 if ... else 0`."
    if have.kind is None:
        return ""
    numbers = [name for name, attribute in have.kind.attributes.items() if attribute.type.form is Form.NUMBER]
    if numbers:
        return f"Did you mean one of its numbers, such as `.{numbers[0]}`?"
    if have.kind.role is Role.VALUE:
        return "`position(...)` gives its place in its list, and a table under `define` can give each a worth."
    return ""
