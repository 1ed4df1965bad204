"""Lays out the report on people's matches, for the terminal and the page."""

from __future__ import annotations

from collections.abc import Iterator

from rulespec.language.model import as_typed
from rulespec.language.naming import counted, spaced, with_capital
from rulespec.playtest.figures import Json
from rulespec.playtest.presentation.layout import Summary, Table
from rulespec.playtest.presentation.wording import BRACKETS, number, written
from rulespec.playtest.statistics.intervals import gap, share

_MOST_IN_A_TERMINAL = 30  # rows
_MOST_CHANGES = 10
_FEWEST_FOR_A_MEDIAN = 3


def summary(report: Json) -> Summary:
    versions = report["versions"]
    titles = [_title(version, versions) for version in versions]
    matches = counted(sum(len(version["matches"]) for version in versions), "match", "matches")
    rules = counted(len({version["version"] for version in versions}), "version")
    subtitle = f"{matches} that people played, under {rules} of the rules. Bots are {report['bot']}. {BRACKETS}"
    findings = [
        f"{title}: {one}" for title, version in zip(titles, versions, strict=True) for one in _findings(version)
    ]
    if not any(version["is_current"] for version in versions):
        findings.insert(0, "Nobody has played the rules as they are now.")
    tables = [_overview(versions, titles)]
    for version in reversed(versions):
        title = _title(version | {"is_current": False}, versions)
        for table in _tables(version):
            table.title = f"{title}: {table.title}" if versions[1:] else with_capital(table.title)
            tables.append(table)
    tables.append(Table("Left out", ["", "why"], list(map(list, report["left_out"].items())), "", "", _MOST_CHANGES))
    return Summary(report["game"], subtitle, findings, [table for table in tables if table.rows])


def _title(version: Json, versions: list[Json]) -> str:
    """With the settings in which it differs from others of the same rules."""
    same = [other for other in versions if other["version"] == version["version"]]
    remarks = ["current"] * version["is_current"]
    if any(other["players"] != version["players"] for other in versions):
        remarks.append(counted(version["players"], "player"))
    remarks += map(spaced, version["variants"])
    for name, value in version["options"].items():
        if any(other["options"].get(name) != value for other in same):
            remarks.append(f"{name}={as_typed(value)}")
    return f"Version {version['version']}" + (f" ({', '.join(remarks)})" if remarks else "")


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:,.1f}".removesuffix(".0")


def _findings(version: Json) -> Iterator[str]:
    finished = f"{version['finished']} of {counted(len(version['matches']), 'match', 'matches')} finished"
    minutes = version["median_minutes"]
    yield f"{finished}." if minutes is None else f"{finished}, in a median of {_figure(minutes)} minutes."
    if mixed := version["against_bots"]:
        seats = number(mixed["share_of_seats"], is_share=True)
        yield f"against bots, people won {written(mixed['people_win'], True)}, with {seats} of the seats."
    decisions = version["decisions"]
    if len(usual := [row for row in decisions if row["made"] >= _FEWEST_FOR_A_MEDIAN]) > 1:
        yield f"people took longest over `{usual[0]['decision']}`: a median of {_figure(usual[0]['median_seconds'])} s."
    if (asked := max(decisions, key=lambda row: row["why"], default=None)) and asked["why"]:
        yield f"people asked why most at `{asked['decision']}`: {asked['why']} of {asked['made']:,} times."
    if "error" in version["bots"]:
        yield f"the bots met a hole in these rules. {version['bots']['error']}"
    actions = version["bots"].get("actions", [])
    for action in actions:
        people, bot = (share(action[who], action["offered"], len(actions)) for who in ("people", "bot"))
        if gap(people, bot).differs_from(0):
            shares = f"{number(people.value, True)} of its offers, and a bot would in {number(bot.value, True)}"
            yield f"people chose `{action['name']}` in {shares}."


def _overview(versions: list[Json], titles: list[str]) -> Table:
    rows = [
        [title, *map(_figure, (len(one["matches"]), one["finished"], one["median_minutes"], one["median_turns"]))]
        for title, one in zip(titles, versions, strict=True)
    ]
    return Table("Versions", ["", "matches", "finished", "minutes", "turns"], rows, "Medians of finished matches.")


def _who(entry: Json) -> str:
    return f"{entry['name']} ({entry['seat']})" if entry["name"] else entry["seat"]


def _tables(version: Json) -> Iterator[Table]:
    changes = [[line] for line in version["changes"]]
    yield Table("lines changed since the version before", [""], changes, most_in_a_terminal=_MOST_CHANGES)
    yield _wins(version)
    counts = ("matches", "wins", "draws", "unfinished", "median_seconds")
    rows = [[one["name"] or "(no name)", *(_figure(one[key]) for key in counts)] for one in version["people"]]
    yield Table("people", ["", "matches", "wins", "draws", "unfinished", "seconds a move"], rows)
    deliberations = ("made", "median_seconds", "longest_seconds", "why", "hint", "undo")
    rows = [[one["decision"], *(_figure(one[key]) for key in deliberations)] for one in version["decisions"]]
    yield Table("decisions", ["", "made", "median s", "longest s", "asked why", "hints", "undos"], rows)
    rows = [
        [_who(one), _figure(one["seconds"]), one["chose"], f"{one['file']}, turn {one['turn']}"]
        for one in version["longest_pauses"]
    ]
    yield Table("longest pauses", ["", "seconds", "chose", "where"], rows)
    yield _choices(version["bots"])
    rows = [
        [_who(one), one["text"], one["about"] or "-", f"{one['file']}, turn {one['turn']}"] for one in version["notes"]
    ]
    yield Table("notes", ["", "note", "on the move", "where"], rows, most_in_a_terminal=_MOST_IN_A_TERMINAL)
    yield from map(_answers, version["questions"])


def _wins(version: Json) -> Table:
    bots = version["bots"]
    theirs = bots.get("wins_by_seat") or [None] * version["players"]
    rows = [
        [seat, written(here, True), written(there, True)]
        for seat, here, there in zip(version["seats"], version["wins_by_seat"], theirs, strict=True)
    ]
    draws = [version["draws"], bots.get("draws")]
    if any(one and one["value"] for one in draws):
        rows.append(["(draws)", *(written(one, True) for one in draws)])
    rows.append(["(median turns)", _figure(version["median_turns"]), written(bots.get("median_turns"))])
    return Table("wins", ["", "these matches", counted(bots.get("games", 0), "bot game")], rows)


def _choices(bots: Json) -> Table:
    rows = [
        [one["name"], f"{one['offered']:,}", *(number(one[who] / one["offered"], True) for who in ("people", "bot"))]
        for one in bots.get("actions", [])
    ]
    if decisions := bots.get("decisions"):
        rows.append(["(the bot's very choice)", f"{decisions:,}", number(bots["same_choice"] / decisions, True), ""])
    note = "What people chose, and what a bot would have chosen in their place, knowing only what they did."
    return Table("people and bots", ["", "offered", "people", "bot"], rows, note)


def _answers(question: Json) -> Table:
    if question["counts"]:
        rows = [[choice, f"{count:,}"] for choice, count in question["counts"].items()]
        note = "" if question["mean"] is None else f"The mean is {_figure(question['mean'])}."
        return Table(question["question"], ["", "answers"], rows, note)
    rows = [[_who(answer), answer["text"]] for answer in question["answers"]]
    return Table(question["question"], ["", "answer"], rows, most_in_a_terminal=_MOST_IN_A_TERMINAL)
