"""Lays out a comparison or a sweep as titled tables of text."""

from __future__ import annotations

from rulespec.language.naming import counted
from rulespec.playtest.comparing.ranking import goes_by_worth
from rulespec.playtest.figures import FIRST_PAYOFF, Json, judged_figures
from rulespec.playtest.presentation.headings import figures_explained, setup_in_words, summary_of
from rulespec.playtest.presentation.layout import Summary, Table
from rulespec.playtest.presentation.measure_groups import grouped
from rulespec.playtest.presentation.wording import games_in_words, number, setting_in_words, written
from rulespec.playtest.worth.prices import in_given_order, standing, thing_in
from rulespec.playtest.worth.table import cells_of, typical_worth, worth_explained

_MOST_DIFFERENCES = 40


def comparison_summary(report: Json) -> Summary:
    base, *others = report["sides"]
    tables = [table for side in others for table in (_differences(base, side), _changes(report, base, side))]
    tables[1].chart = "sides"
    counts = {side["games"] for side in report["sides"]}
    games = ("Up to " if len(counts) > 1 else "") + counted(max(counts), "bot game")
    return summary_of(report, f"{games} a side, on paired seeds", report["bots"], tables)


def _differences(base: Json, side: Json) -> Table:
    listed = side["differences"]
    rows = [[difference] for difference in listed[:_MOST_DIFFERENCES]] or [["Nothing: the rules are the same."]]
    note = f"Beside {base['name']}. This side has {setup_in_words(side)}."
    if len(listed) > _MOST_DIFFERENCES:
        note += f" `--json` lists {counted(len(listed) - _MOST_DIFFERENCES, 'more difference')}."
    return Table(f"What differs in {side['name']}", [""], rows, note)


def _changes(report: Json, base: Json, side: Json) -> Table:
    names = dict.fromkeys([*base["shown"], *side["shown"]])
    rows = [
        [
            name,
            written(base["figures"].get(name), name in report["shares"]),
            written(side["figures"].get(name), name in report["shares"]),
            written(side["changes"].get(name), name in report["shares"], signed=True).replace("%", ""),
        ]
        for name in names
    ]
    if base["best_play"] or side["best_play"]:
        values = [number(one["best_play"][0], True) if one["best_play"] else "not solved" for one in (base, side)]
        rows.insert(0, ["first mover at best play", *values, ""])
    rows += [[f"target: {name}", base["targets"].get(name, ""), met, ""] for name, met in side["targets"].items()]
    note = f"A change in a share is in percentage points. {figures_explained(names)}".strip()
    return Table(f"With {side['name']}", ["", base["name"], side["name"], "change"], rows, note)


def shown_figures(report: Json) -> list[str]:
    """Those that have a column and a chart of their own."""
    targets = [name for row in report["settings"] for name in row["targets"] if name not in report["measure_groups"]]
    fairness = FIRST_PAYOFF if any(FIRST_PAYOFF in row["figures"] for row in report["settings"]) else "first mover wins"
    return list(dict.fromkeys(targets or [fairness, "median turns"]))


def sweep_lines(report: Json) -> tuple[str, dict[str, list[Json]]]:
    """The option with the most values runs along a chart, and each setting of the others is a line, the best first."""
    along = max(report["varied"], key=lambda name: len(report["varied"][name]))
    lines: dict[str, list[Json]] = {}
    for row in report["settings"]:
        others = {name: value for name, value in row["setting"].items() if name != along}
        lines.setdefault(setting_in_words(others), []).append(row)
    return along, lines


def _card(report: Json, card: str) -> Table:
    headers = ["taken", "times", "forced", "worth"]
    rows = [
        [
            setting_in_words(row["setting"]),
            *map(cells_of(thing).__getitem__, headers),
            typical_worth(thing),
            standing(thing),
        ]
        for row in in_given_order(report)
        if (thing := thing_in(row, card))
    ]
    explained = worth_explained([thing for row in report["settings"] for thing in row.get("things", ())])
    note = f"Taken: by this share of the players who could. Times: by a player in a game. By experiment, {explained}"
    note += " Typical is the worth of the cards nearest in cost, scaled to that cost."
    return Table(card, ["", *headers, "typical", ""], rows, note, f"price {card}")


def sweep_summary(report: Json) -> Summary:
    def cell(row: Json, name: str) -> str:
        figure = written(judged_figures(row).get(name), name in report["shares"])
        return f"{figure} {row['targets'].get(name, '')}".strip()

    def count_met(row: Json, members: list[str]) -> str:
        return f"met by {sum(row['targets'].get(name) == 'met' for name in members)} of {len(members)}"

    names = shown_figures(report)
    groups = report["measure_groups"]
    with_targets = grouped([target["name"] for target in report["targets"] if target["name"] in groups], groups)
    rows = [
        [
            setting_in_words(row["setting"]),
            games_in_words(row["games"], row["unfinished"]),
            *(cell(row, name) for name in names),
            *(count_met(row, members) for members in with_targets.values()),
        ]
        for row in report["settings"]
    ]
    order = "The best come first. Where intervals overlap, the order may be luck."
    if rows and goes_by_worth(report["settings"][0]):
        order = "The fairest come first, going by worth and not by these figures."
    note = f"{order} {figures_explained(names)}".strip()
    tables = [Table("Settings", ["", "games", *names, *with_targets], rows, note, "sweep")] if rows else []
    tables[:0] = [table for card in dict.fromkeys(report["cards"].values()) if (table := _card(report, card)).rows]
    games = f"Bot games at {counted(len(rows), 'setting')} of {', '.join(report['varied'])}"
    return summary_of(report, games, [bot.strip() for bot in report["bots"].split(",")], tables, report["varied"])
