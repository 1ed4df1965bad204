"""Lays out a report as titled tables of text, for the terminal and the page."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from rulespec.language.measures import FIGURES
from rulespec.language.naming import counted, spaced
from rulespec.playtest.figures import FIRST_PAYOFF, Json, judged_figures
from rulespec.playtest.presentation.headings import (
    bots_explained,
    figures_explained,
    summary_of,
)
from rulespec.playtest.presentation.layout import Summary, Table
from rulespec.playtest.presentation.wording import (
    bare_points,
    games_in_words,
    number,
    ordinal,
    written,
)
from rulespec.playtest.worth.table import pick_tables


def summary(report: Json) -> Summary:
    tables = list(_tables(report)) if report["lengths"] else []
    return summary_of(report, counted(report["games"], "bot game"), report["bots"], tables)


def _tables(report: Json) -> Iterator[Table]:
    yield from pick_tables(report, are_judged=True)
    if report["wins_by_seat"]:
        yield _wins(report)
    if report["balance"]:
        yield _balance(report)
    if not _has_one_length(report):
        yield _lengths(report)
    figures = report["figures"]
    rows = [[spaced(name), written(share, True)] for name, share in report["endings"].items()]
    rows += [[f"({name})", written(figures[name], True)] for name in ("draws", "unfinished")]
    yield Table("Endings", ["", "games"], rows)
    if report["skill"]:
        rows = [
            [f"against {one['against']}", written(one["wins"], True), games_in_words(one["games"], one["unfinished"])]
            for one in report["skill"]
        ]
        note = f"One `{report['skill'][0]['bot']}` bot, with simpler ones in the other seats. "
        note += bots_explained([one["against"] for one in report["skill"]])
        yield Table("How strong the bots are", ["", "wins", "games"], rows, note, "skill")
    if report["actions"]:
        yield _actions(report["actions"], has_payoffs="payoff_by_seat" in report)
    if report["shape"] and (shape := _shape(report)).rows:
        yield shape
    yield from _measures(report)
    yield from pick_tables(report, are_judged=False)


def _has_one_length(report: Json) -> bool:
    return bool(report["lengths"]["shortest"] == report["lengths"]["longest"] and not report["unfinished"])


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
    note = "Games won at tables of one kind of bot, from the weakest to the strongest. "
    note += bots_explained([one["bots"] for one in tables])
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


def _actions(actions: list[Json], has_payoffs: bool) -> Table:
    headers = ["", "offers a game", "taken"]
    rows = [[one["name"], written(one["offered_a_game"]), written(one["taken"], True)] for one in actions]
    note = "Where another action was on offer too."
    if any(one["games_forbidden"] for one in actions):
        headers.append("lost without")
        rows = [[*row, _loss(one, has_payoffs)] for row, one in zip(rows, actions, strict=True)]
        lost = "the average payoff" if has_payoffs else "the winning chance, in percentage points,"
        note += f" Lost without: {lost} that a bot loses by avoiding the action."
    return Table("Actions", headers, rows, note, "actions")


def _loss(action: Json, has_payoffs: bool) -> str:
    unfinished = action["unfinished_forbidden"]
    stalled = f", {unfinished:,} of {action['games_forbidden']:,} unfinished" if unfinished else ""
    return (written if has_payoffs else bare_points)(action["loss_if_forbidden"]) + stalled


def does_turn_order_vary(report: Json) -> bool:
    """Where the same seat always starts, wins by turn order say nothing new."""
    wins = report["intervals"]
    return bool(report["has_turn_order"] and wins["wins_by_turn_order"] != wins["wins_by_seat"])


def _wins(report: Json) -> Table:
    wins = report["intervals"]
    rows = [[seat, written(share, True)] for seat, share in zip(report["seats"], wins["wins_by_seat"], strict=True)]
    orders = ["seat"]
    if does_turn_order_vary(report):
        orders.append("turn_order")
        rows += [[f"{ordinal(n)} to move", written(share, True)] for n, share in enumerate(wins["wins_by_turn_order"])]
    if len(set(report["bots"])) > 1:
        orders.append("bot")
        rows += [[bot, written(share, True)] for bot, share in zip(report["bots"], wins["wins_by_bot"], strict=True)]
    if wins.get("payoff_by_seat"):
        payoffs = [payoff for by in orders for payoff in wins[f"payoff_by_{by}"]]
        rows = [[*row, written(payoff)] for row, payoff in zip(rows, payoffs, strict=True)]
        return Table("Wins", ["", "games won", "average payoff"], rows, "Bots play for the payoff.", "wins")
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
        "stakes": ("a good choice gains", bare_points),
        "lead_changes": ("lead changes", written),
        "out_of_turn": ("on another's turn", lambda value: written(value, True)),
    }
    rows = [
        [title, *(write(phase.get(key)) for phase in phases.values())]
        for key, (title, write) in lines.items()
        if any(phase.get(key) and phase[key]["value"] for phase in phases.values())
    ]
    games = "The finished games" if report["unfinished"] else "Games"
    note = f"{games} in thirds. A real decision has several choices."
    if any(phase.get("stakes") for phase in phases.values()):
        note += " The gain is in percentage points of winning chance, over a random choice, as the bots judge it."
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
        for name in dict.fromkeys(
            [*targets, *(name for name in report["figures"] if name not in (*FIGURES, FIRST_PAYOFF))]
        )
    ]
    if rows:
        note = figures_explained([row[0] for row in rows])
        yield Table("Your measures and targets", ["", "found", "target", ""], rows, note, "targets" if targets else "")
