"""Says, for a sweep over a card's cell, at which value the card is fair."""

from __future__ import annotations

from collections.abc import Collection, Iterator

from rulespec.language.naming import folded, joined, with_capital
from rulespec.playtest.figures import Json
from rulespec.playtest.presentation.wording import Advice, setting_in_words
from rulespec.playtest.worth.experiment import Worth
from rulespec.playtest.worth.table import thing_as_json
from rulespec.playtest.worth.things import SELDOM, WORTH_HAVING, Verdict
from rulespec.playtest.worth.verdicts import STRONG_EXCESS

_FAIR, _SELDOM_TAKEN, _UNMEASURED = "fair", "seldom taken", "not measured"
_RATHER_STRONG = Verdict.RATHER_STRONG.value
_PASSED_OVER = _SELDOM_TAKEN, Verdict.UNWANTED.value, Verdict.UNPROVEN.value
_PLAYABLE = _FAIR, _RATHER_STRONG  # the better first
_UNFAIR_DISTANCE = 1  # more than that of any fair thing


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
    is_ahead = thing["worth"]["low"] > (thing["usual_worth"] or 0) + STRONG_EXCESS
    return _RATHER_STRONG if is_ahead and not thing["is_basic"] else _FAIR


def distance_from_fair(thing: Json | None) -> float:
    """How far its worth is from that of its peers or, if they are worthless, from the least that is worth having."""
    gap = abs(thing["worth"]["value"] - max(thing["usual_worth"] or 0, WORTH_HAVING)) if thing and thing["worth"] else 0
    rank = _PLAYABLE.index(standing(thing)) if standing(thing) in _PLAYABLE else len(_PLAYABLE)
    return gap + _UNFAIR_DISTANCE * rank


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
        noun = "price" if folded(heading) in ("cost", "price") else heading
        kind: type[str]
        if _may_be_unlearned(things):
            kind, words = str, _unlearned_in_words(things, card, noun)
        else:
            kind, words = Advice, _fair_value_in_words(things, card, noun)
        yield kind(f"With {others}, {words}" if others else with_capital(words))


def is_playable(thing: Json | None) -> bool:
    return standing(thing) in _PLAYABLE


def _may_be_unlearned(things: dict[str, Json | None]) -> bool:
    """Bots can prove a card strong. That they pass it over proves less, above all if it has to be played well."""
    standings = set(map(standing, things.values()))
    if standings & {Verdict.TOO_STRONG.value, _RATHER_STRONG}:
        return False
    takes_skill = any(thing and thing.get("used") is not None for thing in things.values())
    return _FAIR not in standings or (takes_skill and not standings.isdisjoint(_PASSED_OVER))


def _standings_in_words(things: dict[str, Json | None]) -> str:
    by_standing: dict[str, list[str]] = {}
    for value, thing in things.items():
        by_standing.setdefault(standing(thing), []).append(value)
    return "; ".join(f"{words} at {joined(values)}" for words, values in by_standing.items())


def _unlearned_in_words(things: dict[str, Json | None], card: str, noun: str) -> str:
    return (
        f"these bots cannot find a fair {noun if noun == 'price' else 'value'} for `{card}`. To them it is "
        f"{_standings_in_words(things)}. As they never find it strong, it may be weak, or they may not have learned to "
        "use it. Before you change it, try other values, more `--training`, or a strategy that uses it."
    )


def _fair_value_in_words(things: dict[str, Json | None], card: str, noun: str) -> str:
    listed = _standings_in_words(things)
    if any(thing and thing["is_basic"] and thing["cost"] for thing in things.values()):
        return f"`{card}` is a basic card, which all are meant to take, so it is never too strong. It is {listed}."
    if playable := [value for value, thing in things.items() if is_playable(thing)]:
        fairest = min(playable, key=lambda value: distance_from_fair(things[value]))
        is_a_fair_price = noun == "price" and standing(things[fairest]) == _FAIR
        what = f"the fair price of `{card}` is" if is_a_fair_price else f"`{card}` is fairest with {noun} at"
        doubt = _doubt_about(fairest, things)
        return f"{what} {fairest}, where its worth is nearest that of its peers. It is {listed}.{doubt}"
    is_bracketed = len(set(map(standing, things.values()))) > 1
    advice = "Change something else about it." if is_bracketed else "Try other values."
    return f"no {noun if noun == 'price' else 'value'} that was tried makes `{card}` fair. It is {listed}. {advice}"


def _doubt_about(fairest: str, things: dict[str, Json | None]) -> str:
    """A card that is worth taking is still so when it is cheaper."""
    costs = {value: thing.get("cost") or 0 for value, thing in things.items() if thing}
    missed = [value for value in costs if costs[value] < costs[fairest] and standing(things[value]) in _PASSED_OVER]
    if not missed:
        return ""
    return f" Bots that pass it over at {joined(missed)} have not learned it well, so check with more `--training`."
