"""Lays out a report, a comparison or a sweep as titled tables of text, for the terminal and the page."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from rulespec.language.measures import FIGURES
from rulespec.language.naming import counted, spaced
from rulespec.playtest.best_play import deciding_figures
from rulespec.playtest.figures import Json, as_json
from rulespec.playtest.wording import (
    BRACKETS,
    bots_in_words,
    games_in_words,
    number,
    ordinal,
    points,
    setting_in_words,
    written,
)


@dataclass
class Table:
    title: str
    headers: list[str]
    rows: list[list[str]]
    note: str = ""
    chart: str = ""  # the name of the chart that goes with it on the page


@dataclass
class Summary:
    title: str
    subtitle: str
    findings: list[str]
    tables: list[Table] = field(default_factory=list)


def _settings_in_words(report: Json) -> str:
    return ", ".join([counted(report["players"], "player"), *(f"variant {name}" for name in report["variants"])])


def summary(report: Json) -> Summary:
    subtitle = (
        f"{counted(report['games'], 'bot game')} with {bots_in_words(report['bots'])}; {_settings_in_words(report)}; "
        f"seed {report['seed']}. {BRACKETS}"
    )
    return Summary(report["game"], subtitle, report["findings"], list(_tables(report)) if report["lengths"] else [])


def _tables(report: Json) -> Iterator[Table]:
    if report["wins_by_seat"]:
        yield _wins(report)
    if report["balance"]:
        yield _balance(report)
    yield _lengths(report)
    figures = report["figures"]
    bots = bots_in_words(report["bots"])
    rows = [[spaced(name), written(share, True)] for name, share in report["endings"].items()]
    rows += [[f"({name})", written(figures[name], True)] for name in ("draws", "unfinished")]
    yield Table("Endings", ["", "games"], rows)
    if report["skill"]:
        rows = [
            [one["against"], written(one["wins"], True), games_in_words(one["games"], one["unfinished"])]
            for one in report["skill"]
        ]
        note = f"One {report['skill'][0]['bot']} bot, with weaker bots in the other seats."
        yield Table("Skill against luck", ["against", "wins", "games"], rows, note, "skill")
    if report["actions"]:
        rows = [
            [one["name"], written(one["offered_a_game"]), written(one["taken"], True), _loss(one)]
            for one in report["actions"]
        ]
        note = f"With {bots}, where another action was on offer too. Points are of winning chance; a draw is half."
        yield Table("Actions", ["", "offers a game", "taken", "points lost without"], rows, note, "actions")
    if report["shape"]:
        yield _shape(report)
    yield from _measures(report)


def judged_figures(found: Json) -> Json:
    """Of a report, a side or a setting: those by which its targets were judged."""
    solved = deciding_figures({}, found["best_play"])
    return dict(found["figures"]) | {name: as_json(figure) for name, figure in solved.items()}


def _balance(report: Json) -> Table:
    if report["has_turn_order"]:
        key = "wins_by_turn_order"
        players = [f"{ordinal(place)} to move" for place in range(report["players"])]
    else:
        key = "wins_by_seat"
        players = report["seats"]
    tables = report["balance"]
    rows = [[player, *(written(one[key][place], True) for one in tables)] for place, player in enumerate(players)]
    rows.append(["(games)", *(games_in_words(one["games"], one["unfinished"]) for one in tables)])
    note = "Games won at tables of one kind of bot, from the weakest to the strongest."
    return Table("Balance", ["", *(one["bots"] for one in tables)], rows, note)


def _lengths(report: Json) -> Table:
    lengths = report["lengths"]
    rows = [["mean", written(report["figures"]["mean turns"])]]
    rows += [[f"{part}% end by", written(turns)] for part, turns in lengths["percentiles"].items()]
    if lengths["shortest"] is None:
        return Table("Length", ["", "turns"], rows, f"No game ended within {counted(report['max_turns'], 'turn')}.")
    longest = f"more than {report['max_turns']:,}" if report["unfinished"] else f"{lengths['longest']:,}"
    note = f"The shortest took {counted(lengths['shortest'], 'turn')}, and the longest {longest}."
    return Table("Length", ["", "turns"], rows, note, "lengths")


def _loss(action: Json) -> str:
    unfinished = action["unfinished_forbidden"]
    stalled = f", {unfinished:,} of {action['games_forbidden']:,} unfinished" if unfinished else ""
    return points(action["loss_if_forbidden"]).replace(" points", "") + stalled


def _wins(report: Json) -> Table:
    wins = report["intervals"]
    rows = [[seat, written(share, True)] for seat, share in zip(report["seats"], wins["wins_by_seat"], strict=True)]
    if report["has_turn_order"] and wins["wins_by_turn_order"] != wins["wins_by_seat"]:
        rows += [[f"{ordinal(n)} to move", written(share, True)] for n, share in enumerate(wins["wins_by_turn_order"])]
    if len(set(report["bots"])) > 1:
        rows += [[bot, written(share, True)] for bot, share in zip(report["bots"], wins["wins_by_bot"], strict=True)]
    note = ""
    if report["best_play"] and report["players"] > 1:
        note = (
            f"These are the bots' wins. With best play, the first mover scores {number(report['best_play'][0], True)}."
        )
    return Table("Wins", ["", "games won"], rows, note, "wins")


def _shape(report: Json) -> Table:
    phases = report["shape"]
    lines: dict[str, tuple[str, Callable[[Json | None], str]]] = {
        "decisions": ("real decisions a turn", written),
        "choices": ("choices a turn", written),
        "stakes": ("points a decision", lambda value: points(value).replace(" points", "")),
        "lead_changes": ("lead changes", written),
        "out_of_turn": ("on another's turn", lambda value: written(value, True)),
    }
    rows = [
        [title, *(write(phase.get(key)) for phase in phases.values())]
        for key, (title, write) in lines.items()
        if any(phase.get(key) for phase in phases.values())
    ]
    games = "The finished games" if report["unfinished"] else "Games"
    note = f"{games} in thirds. Points: the winning chance that a bot thinks its choice gains over a random one."
    if report["early_leader_wins"]:
        note += f" The leader after a third wins {written(report['early_leader_wins'], True)}."
    if "comebacks" in report["figures"]:
        note += f" The winner trailed at half time in {written(report['figures']['comebacks'], True)}."
    return Table("Shape", ["", *phases], rows, note, "shape")


def _measures(report: Json) -> Iterator[Table]:
    targets = {target["name"]: target for target in report["targets"]}
    rows = [
        [
            name,
            written(judged_figures(report).get(name), name in report["shares"]),
            *(targets.get(name, {}).get(key, "") for key in ("target", "verdict")),
        ]
        for name in dict.fromkeys([*targets, *(name for name in report["figures"] if name not in FIGURES)])
    ]
    if rows:
        yield Table("Your measures and targets", ["", "found", "target", ""], rows)


def comparison_summary(report: Json) -> Summary:
    sides = report["sides"]
    tables = []
    for side in sides[1:]:
        rows = [
            [
                name,
                written(sides[0]["figures"].get(name), name in report["shares"]),
                written(side["figures"].get(name), name in report["shares"]),
                written(side["changes"].get(name), name in report["shares"], signed=True).replace("%", ""),
            ]
            for name in dict.fromkeys([*sides[0]["figures"], *side["figures"]])
        ]
        if sides[0]["best_play"] or side["best_play"]:
            values = [
                number(one["best_play"][0], True) if one["best_play"] else "not solved" for one in (sides[0], side)
            ]
            rows.insert(0, ["first mover at best play", *values, ""])
        rows += [
            [f"target: {name}", sides[0]["targets"].get(name, ""), met, ""] for name, met in side["targets"].items()
        ]
        headers = ["", sides[0]["name"], side["name"], "change"]
        tables.append(Table(side["name"].capitalize(), headers, rows, chart="sides" if side is sides[1] else ""))
    counts = {side["games"] for side in sides}
    games = ("Up to " if len(counts) > 1 else "") + counted(max(counts), "bot game")
    subtitle = (
        f"{games} a side with {bots_in_words(report['bots'])}, on paired seeds; "
        f"{counted(report['players'], 'player')}; seed {report['seed']}. {BRACKETS}"
    )
    return Summary(report["game"], subtitle, report["findings"], tables)


def shown_figures(report: Json) -> list[str]:
    targets = [name for row in report["settings"] for name in row["targets"]]
    return list(dict.fromkeys(targets or ["first mover wins", "median turns"]))


def sweep_summary(report: Json) -> Summary:
    def cell(row: Json, name: str) -> str:
        figure = written(judged_figures(row).get(name), name in report["shares"])
        return f"{figure} {row['targets'].get(name, '')}".strip()

    names = shown_figures(report)
    rows = [
        [
            setting_in_words(row["setting"]),
            games_in_words(row["games"], row["unfinished"]),
            *(cell(row, name) for name in names),
        ]
        for row in report["settings"]
    ]
    note = "The nearest to the targets come first. Where intervals overlap, the order may be luck."
    subtitle = f"Bot games with {report['bots']} bots; seed {report['seed']}. {BRACKETS}"
    tables = [Table("Settings", ["", "games", *names], rows, note, "sweep")] if rows else []
    return Summary(report["game"], subtitle, report["findings"], tables)
