"""Works out the dice, coins and slips of paper that a game's chance events need."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from rulespec.interface.game import Game
from rulespec.language import tree
from rulespec.language.naming import counted, joined, spaced
from rulespec.language.switched_off import fixed_value
from rulespec.rulebook.needs import Need
from rulespec_interpreter.graph.expressions import WRAPPERS, Expr, Local, Op
from rulespec_interpreter.graph.things import NUMBER, Form, Kind, Role, members

_COIN = 2
_MOST_SLIPS_NAMED = 12
_ANY_NUMBER = Need("Dice or numbered slips", "To pick a number at random.")


def rolls_of_components(statements: list[tree.Statement]) -> Iterator[tuple[Local, Kind]]:
    """Each roll that goes straight onto a component, as in `die.face = random(1..6)`."""
    results = {one.result for one in statements if isinstance(one, tree.Roll) and one.result.type == NUMBER}
    for statement in statements:
        if isinstance(statement, tree.Assignment) and statement.target.op is Op.READ:
            owner, value = statement.target.data.owner, _unwrapped(statement.value)
            if owner and owner.role is Role.COMPONENT and value.op is Op.LOCAL and value.data in results:
                yield value.data, owner


def randomisers(game: Game, rolls: list[tree.Roll | tree.Chance]) -> Iterator[Need]:
    """Rolls on one line are made at once, so each needs its own die."""
    lines: dict[tuple[str, int], Counter[tuple[int, int]]] = {}
    slips: dict[str, Need] = {}
    for statement in rolls:
        if ends := _faces(statement):
            line = game.source.texts[statement.at.file].count("\n", 0, statement.at.start)
            lines.setdefault((statement.at.file, line), Counter())[ends] += 1
        elif need := _lots(statement):
            slips[need.name] = need
    dice = Counter[tuple[int, int]]()
    for at_once in lines.values():
        dice |= at_once
    for (lowest, highest), number in sorted(dice.items()):
        if (lowest, highest) == (0, 0):
            slips["A coin"] = Need("A coin", "")
        else:
            yield Need("A die" if number == 1 else counted(number, "die", "dice"), f"Numbered {lowest} to {highest}.")
    yield from (need for need in slips.values() if need is not _ANY_NUMBER or not dice)


def _faces(statement: tree.Roll | tree.Chance) -> tuple[int, int] | None:
    """The lowest and highest number of the die. Those of a coin are both 0."""
    if isinstance(statement, tree.Chance):
        sides = fixed_value(statement.total)
        if sides is None:
            return None
        is_a_coin = sides == _COIN and fixed_value(statement.chances) == 1
        return (0, 0) if is_a_coin else (1, sides)
    among = _unwrapped(statement.among)
    if among.op is not Op.RANGE or among.type.form is not Form.NUMBERS:
        return None
    lowest, highest = map(fixed_value, among.args)
    return None if lowest is None or highest is None else (lowest, highest)


def _lots(statement: tree.Roll | tree.Chance) -> Need | None:
    """Components need nothing more, as they can be drawn blindly."""
    if isinstance(statement, tree.Roll) and statement.among.type.is_component:
        return None
    kind = statement.among.type.kind if isinstance(statement, tree.Roll) else None
    if kind is None:
        return _ANY_NUMBER
    assert isinstance(statement, tree.Roll)
    names = [kind.names[one] for one in members(fixed_value(statement.among) or kind.everything)]
    if len(names) == _COIN:
        is_plain = set(names) == {"heads", "tails"}
        return Need("A coin", "" if is_plain else f"Heads is {names[0]}, and tails is {names[1]}.")
    listed = f": {joined(names, 'or')}" if len(names) <= _MOST_SLIPS_NAMED else ""
    return Need(f"A slip of paper for each {spaced(kind.name)}", f"To draw one at random{listed}.")


def _unwrapped(expr: Expr) -> Expr:
    return _unwrapped(expr.args[0]) if expr.op in WRAPPERS else expr
