"""The rulebook's list of what is in the box, and of what else is needed."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from rulespec.interface.game import Game
from rulespec.language.compile import analyse, player_counts
from rulespec.language.document import scalars_under
from rulespec.language.model import Settings
from rulespec.language.naming import counted, joined, name_value, spaced
from rulespec.language.report import Report
from rulespec.rulebook.cards import catalogues
from rulespec.rulebook.descriptions import Descriptions
from rulespec.rulebook.equipment import equipment
from rulespec.rulebook.markup import bullets, inline, named, plain, table
from rulespec.table.grammar import with_copies
from rulespec_interpreter.graph.things import Attribute, Kind, Role

_MOST_NAMED = 24
_UPRIGHT = "In the picture of the setup, up is towards the top."


def components(game: Game, described: Descriptions) -> list[str]:
    kinds = {kind.name: kind for kind in game.rules.graph.kinds}
    listed = catalogues(game)
    items = []
    for passage in described.passages("board") + described.passages("components"):
        kind = kinds[passage.name]
        if kind in listed:
            says = f"{plain(passage.about)} See the list below.".strip()
        else:
            says = plain(passage.about) or inline(_board(kind) if kind.board else _sorts(kind))
        items.append(named(inline(_title(game, kind, bool(passage.about))), says))
    items += [named(inline(need.name), inline(need.purpose)) for need in equipment(game).needs]
    return [bullets(items), *_by_player_count(game, described)]


def _title(game: Game, kind: Kind, is_described: bool) -> str:
    number = counted(kind.size, spaced(kind.name), spaced(kind.plural))
    if kind.board:
        return "the board" if is_described or kind.board.reach else f"a board of {number}"
    if kind in equipment(game).sorts:
        return f"{kind.size} sorts of {spaced(kind.name)}"
    return f"{number} for each player" if kind in equipment(game).one_set_each else number


def _board(kind: Kind) -> str:
    board = kind.board
    assert board
    if board.shape == "track":
        round = ", and the last is followed by the first" if board.goes_round else ""
        return (
            f"They are numbered {kind.names[0]} to {kind.names[-1]}{round}. Forward is the way that the numbers rise."
        )
    if board.reach:
        return f"There is none: the map grows on the table, from its centre. {_UPRIGHT}"
    if board.shape == "graph":
        return "Those that a line joins are next to each other."
    if board.shape == "wheel":
        names = "A letter gives the spoke (a is 1), and a number the ring, from the hub out."
        return f"{names} Those that a line joins are next to each other. Forward is clockwise."
    across, down = (spaced(name) for name in list(kind.attributes)[:2])
    size = f"It is {board.columns} wide and {board.rows} high."
    names = f"A letter gives the {across} (a is 1), and a number the {down}."
    return f"{size} {names} {_UPRIGHT} Two are next to each other if they share a side."


def _sorts(kind: Kind) -> str:
    names = Counter(name for name in kind.names if not name.startswith(f"{kind.name} "))
    if len(names) <= _MOST_NAMED:
        return f"They are: {joined(with_copies(names.elements()))}." if len(names) > 1 else ""
    if not kind.attributes:
        return f"They are: {joined(names)}."
    each = "; ".join(f"{spaced(name)} ({_values_of(one)})" for name, one in kind.attributes.items())
    ((usual, _),) = Counter(names.values()).most_common(1)
    said = f"There {'is one' if usual == 1 else f'are {usual}'} for each: {each}."
    odd = [f"{copies} × {name}" for name, copies in names.items() if copies != usual]
    return f"{said} But: {joined(odd)}." if odd else said


def _values_of(attribute: Attribute) -> str:
    return ", ".join(dict.fromkeys(name_value(attribute.type, value) for value in attribute.values))


def _by_player_count(game: Game, described: Descriptions) -> Iterator[str]:
    counts = player_counts(described.document, game.source.top)
    if len(counts) == 1 or not any(
        one.words == "copies" for one in scalars_under(described.document.mapping("components"))
    ):
        return
    stocks = {}
    for players in counts:
        report = Report(game.source.texts)
        rules = analyse(game.source, Settings(players, game.variants, game.given_options), report, [])
        if rules and not report.errors:
            kinds = (kind for kind in rules.tree.kinds if kind.role is Role.COMPONENT)
            stocks[players] = Counter(name for kind in kinds for name in kind.names)
    names = [name for name in stocks.get(counts[0], ()) if len({stock[name] for stock in stocks.values()}) > 1]
    rows = ([name, *(str(stock[name]) for stock in stocks.values())] for name in names)
    yield table(["Copies for", *(counted(players, "player") for players in stocks)], rows)
