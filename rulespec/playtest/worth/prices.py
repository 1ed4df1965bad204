"""Says, for a sweep over a card's cell, at which value the card is fair."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from rulespec.language.naming import folded, joined, with_capital
from rulespec.playtest.figures import Json
from rulespec.playtest.presentation.wording import Advice, setting_in_words
from rulespec.playtest.statistics.intervals import Estimate
from rulespec.playtest.worth.experiment import Worth
from rulespec.playtest.worth.table import thing_as_json
from rulespec.playtest.worth.things import SELDOM, WORTH_HAVING, Verdict
from rulespec.playtest.worth.verdicts import STRONG_EXCESS

_FAIR, _SELDOM_TAKEN, _UNMEASURED = "fair", "seldom taken", "not measured"
_RATHER_STRONG, _RATHER_WEAK = Verdict.RATHER_STRONG.value, "rather weak"
_STRONG = {Verdict.TOO_STRONG.value, _RATHER_STRONG}
_PASSED_OVER = _SELDOM_TAKEN, Verdict.UNWANTED.value, Verdict.UNPROVEN.value
# Each step is more than any gap in worth, so a fair thing is always nearer than an unfair one.
_PLAYABLE = {_FAIR: 0, _RATHER_STRONG: 1, _RATHER_WEAK: 1}
_UNPLAYABLE = 2


def things_named(worth: Worth, cards: Collection[str]) -> list[Json]:
    things = ((family, thing) for family in worth.leading for thing in worth.things[family])
    return [thing_as_json(family, thing) for family, thing in things if thing.name in cards]


def in_given_order(sweep: Json) -> list[Json]:
    """The settings of a report, which lists them by rank."""
    axes = sweep["varied"].items()
    return sorted(sweep["settings"], key=lambda row: [values.index(row["setting"][axis]) for axis, values in axes])


def thing_in(row: Json, card: str) -> Json | None:
    return next((thing for thing in row.get("things", ()) if thing["name"] == card), None)


def standing(thing: Json | None) -> str:
    if not thing:
        return _UNMEASURED
    if thing["verdict"]:
        return str(thing["verdict"])
    if not thing["taken"] or thing["taken"]["value"] < SELDOM:
        return _SELDOM_TAKEN
    if not thing["worth"]:
        return _UNMEASURED
    worth = Estimate(**thing["worth"])
    usual = max(thing["usual_worth"] or 0, 0)
    if thing["is_basic"] or abs(worth.value - usual) < STRONG_EXCESS or not worth.differs_from(usual):
        return _FAIR
    return _RATHER_STRONG if worth.value > usual else _RATHER_WEAK


def distance_from_fair(thing: Json | None) -> float:
    """How far its worth is from that of its peers or, if they are worthless, from the least that is worth having."""
    gap = abs(thing["worth"]["value"] - max(thing["usual_worth"] or 0, WORTH_HAVING)) if thing and thing["worth"] else 0
    return gap + _PLAYABLE.get(standing(thing), _UNPLAYABLE)


def fair_values_in_words(rows: list[Json], axis: str, card: str, values: list[str]) -> Iterator[str]:
    """One sentence for each setting of the other axes."""
    lines: dict[str, dict[str, Json | None]] = {}
    for row in sorted(rows, key=lambda row: values.index(row["setting"][axis])):
        others = setting_in_words({name: value for name, value in row["setting"].items() if name != axis})
        lines.setdefault(others, {})[row["setting"][axis]] = thing_in(row, card)
    heading = axis.rpartition(".")[2]
    for others, things in lines.items():
        if all(standing(thing) == _UNMEASURED for thing in things.values()):
            yield f"What `{card}` is worth was not measured: players never pick it, or these bots cannot show it."
            return
        is_price = folded(heading) in ("cost", "price")
        words = _fair_value_in_words(things, card, "price" if is_price else heading)
        kind = str if _may_be_unlearned(things) else Advice
        yield kind(f"With {others}, {words}" if others else with_capital(words))


def is_playable(thing: Json | None) -> bool:
    return standing(thing) in _PLAYABLE


def _takes_skill(things: dict[str, Json | None]) -> bool:
    """Whether its owner has still to play it."""
    return any(thing and thing.get("used") is not None for thing in things.values())


def _may_be_unlearned(things: dict[str, Json | None]) -> bool:
    """Bots can prove a card strong. That they pass it over proves less, above all if it has to be played well."""
    standings = set(map(standing, things.values()))
    if standings & _STRONG:
        return False
    return _FAIR not in standings or (_takes_skill(things) and not standings.isdisjoint(_PASSED_OVER))


def _standings_in_words(things: dict[str, Json | None]) -> str:
    by_standing: dict[str, list[str]] = {}
    for value, thing in things.items():
        by_standing.setdefault(standing(thing), []).append(value)
    return "; ".join(f"{words} at {joined(values)}" for words, values in by_standing.items())


def _fair_value_in_words(things: dict[str, Json | None], card: str, noun: str) -> str:
    listed = f"It is {_standings_in_words(things)}."
    if any(thing and thing["is_basic"] and thing["cost"] for thing in things.values()):
        return f"`{card}` is a basic card, which all are meant to take, so it is never too strong. {listed}"
    fairest = min(things, key=lambda value: distance_from_fair(things[value]))
    tried = "price" if noun == "price" else "value"
    if not is_playable(things[fairest]):
        answer = f"no {tried} that was tried makes `{card}` fair"
    elif standing(things[fairest]) != _FAIR:
        answer = f"no {tried} that was tried makes `{card}` quite fair, and {fairest} comes nearest"
    else:
        what = f"the fair price of `{card}` is" if noun == "price" else f"`{card}` is fairest with {noun} at"
        answer = f"{what} {fairest}, where its worth is nearest that of a typical card"
    if _may_be_unlearned(things):
        return (
            f"for these bots, {answer}. {listed} As they never find it strong, it may be weak, or they may not have "
            "learned to use it. Before you change it, try other values, more `--training`, or a strategy that uses it."
        )
    return f"{answer}. {listed} {_next_step(fairest, things, noun)}".rstrip()


def _next_step(fairest: str, things: dict[str, Json | None], noun: str) -> str:
    standings = set(map(standing, things.values()))
    if standings <= _STRONG:
        return "Try higher prices." if noun == "price" else "Try values that make it weaker."
    if _FAIR not in standings:
        return "Try the values in between, if there are any, or change something else about it."
    costs = {value: thing.get("cost") or 0 for value, thing in things.items() if thing}
    # A card that is worth taking is still so when it is cheaper.
    missed = [value for value in costs if costs[value] < costs[fairest] and standing(things[value]) in _PASSED_OVER]
    if missed:
        return f"Bots that pass it over at {joined(missed)} have not learned it well, so check with more `--training`."
    return "People who play it better than these bots will find it stronger." if _takes_skill(things) else ""
