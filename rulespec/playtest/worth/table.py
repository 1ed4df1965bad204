"""The things of a report as plain data, and as tables."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rulespec.language.naming import counted, joined, spaced
from rulespec.playtest.figures import Json, as_json
from rulespec.playtest.presentation.layout import Table
from rulespec.playtest.presentation.wording import number
from rulespec.playtest.statistics import intervals

if TYPE_CHECKING:
    from rulespec.bots.pickables import Family
    from rulespec.playtest.worth.experiment import Worth
    from rulespec.playtest.worth.things import Thing

_MOST_IN_A_TERMINAL = 20
_FEW = 9


def picks_as_json(worth: Worth) -> list[Json]:
    return [
        {
            "kind": spaced(family.kind.plural),
            "actions": list(family.verbs),
            "cost": list(family.cost_parts),
            "follow_up": next((thing.follow_up.verb for thing in things if thing.follow_up), None),
            "is_leading": family in worth.leading,
            "is_judged": not family.is_unequal_by_nature,
            "games": worth.games if family in worth.tested else 0,
            "things": [thing_as_json(family, thing) for thing in things if thing.offers or thing.verdict],
        }
        for family, things in sorted(worth.things.items(), key=lambda one: not one[0].cost_parts)
    ]


def thing_as_json(family: Family, thing: Thing) -> Json:
    return {
        "name": thing.name,
        "cost": thing.cost if family.cost_parts else None,
        "offered": as_json(intervals.share(thing.offered_in, thing.sittings)),
        "taken": as_json(intervals.share(thing.taken_in, thing.offered_in)) if thing.offered_in else None,
        "offers_a_game": thing.offers / thing.sittings,
        "takes_a_game": thing.takes_a_game,
        "turn": thing.turn,
        "worth": as_json(thing.worth.estimate()) if thing.worth else None,
        "forced": as_json(thing.forced.estimate()) if thing.forced else None,
        "dealt": as_json(thing.dealt.estimate()) if thing.dealt else None,
        "used": thing.follow_up.share if thing.follow_up else None,
        "usual_worth": thing.usual_worth,
        **({"payoff_span": thing.payoff_span} if thing.payoff_span else {}),
        "is_basic": thing.is_basic,
        "verdict": thing.verdict and thing.verdict.value,
    }


def by_worth(things: list[Json]) -> list[Json]:
    return sorted(things, key=lambda thing: (-(thing["worth"] or {"value": 0})["value"], -thing["takes_a_game"]))


def pick_tables(report: Json, are_judged: bool) -> Iterator[Table]:
    for position, family in enumerate(report["picks"]):
        if not family["is_leading"] or family["is_judged"] != are_judged:
            continue
        things = sorted(by_worth(family["things"]), key=lambda thing: not thing["verdict"])
        cells = [cells_of(thing) for thing in things]
        headers = [header for header in cells[0] if any(row[header] not in ("", "-") for row in cells)]
        rows = [[thing["name"], *map(row.__getitem__, headers)] for thing, row in zip(things, cells, strict=True)]
        title = family["kind"].capitalize()
        chart = f"worth {position}" if family["games"] else ""
        yield Table(title, ["", *headers], rows, _note(family), chart, _MOST_IN_A_TERMINAL if are_judged else _FEW)


def cells_of(thing: Json) -> dict[str, str]:
    return {
        "cost": "" if thing["cost"] is None else str(thing["cost"]),
        "offered": _percent(thing["offered"]),
        "taken": _percent(thing["taken"]),
        "times": f"{thing['takes_a_game']:.1f}",
        "turn": "-" if thing["turn"] is None else number(round(thing["turn"])),
        "worth": _give_or_take(thing["worth"], thing.get("payoff_span")),
        "forced": _give_or_take(thing["forced"], thing.get("payoff_span")),
        "dealt": _give_or_take(thing.get("dealt"), thing.get("payoff_span")),
        "used": "-" if thing.get("used") is None else f"{thing['used']:.0%}",
        "": thing["verdict"] or ("basic" if thing["is_basic"] else ""),
    }


def _give_or_take(effect: Json | None, payoff_span: float | None) -> str:
    """In payoff, or else in whole percentage points, which keeps a wide table narrow."""
    if not effect:
        return "-"
    margin = max(effect["high"] - effect["value"], effect["value"] - effect["low"])
    if payoff_span:
        return f"{number(effect['value'] * payoff_span)} ±{number(margin * payoff_span)}"
    return f"{100 * effect['value']:z.0f} ±{max(100 * margin, 1):.0f}"


def typical_worth(thing: Json) -> str:
    """That of its peers, in the unit of its own."""
    if thing["usual_worth"] is None:
        return "-"
    usual = max(thing["usual_worth"], 0)
    return number(usual * thing["payoff_span"]) if thing.get("payoff_span") else f"{100 * usual:.0f}"


def _percent(share: Json | None) -> str:
    if not share:
        return "-"
    return "<1%" if 0 < share["value"] < 0.005 else f"{share['value']:.0%}"


def _note(family: Json) -> str:
    actions = [f"`{action}`" for action in family["actions"] if not action.startswith("…")]
    note = f"For {joined(actions)}. " if actions else ""
    note += (
        "Offered: the share of players who could take it at some time in a game. Taken: the share of those who did. "
        "Times: by a player in a game. Turn: when, on average."
    )
    if len(family["cost"]) > 1:
        note += " Cost: all its parts, added up."
    if family["games"]:
        note += f" From {counted(family['games'], 'more game')}: {worth_explained(family['things'])}"
    if any(thing["dealt"] for thing in family["things"]):
        gain = "more a player is paid" if are_in_payoff(family["things"]) else "more often a player wins"
        note += f" Dealt is how much {gain} who is offered it than one who is offered a typical one."
    if family["follow_up"]:
        note += f" Used: the share of their chances at which bots that were forced then `{family['follow_up']}` it."
    if any(thing["is_basic"] for thing in family["things"]):
        note += " A basic card is meant to be taken by all, as money is, or by none, so it is never called too strong."
    return note


def are_in_payoff(things: list[Json]) -> bool:
    return any(thing.get("payoff_span") for thing in things)


def worth_explained(things: list[Json]) -> str:
    lost = "the average payoff" if are_in_payoff(things) else "the winning chance, in percentage points,"
    return (
        f"worth is {lost} that a player who is offered it loses by never taking it; "
        "forced is what they gain by taking it at the first chance, wanted or not."
    )
