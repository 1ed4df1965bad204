"""Says how one version of a game differs from another, in the game's words."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from rulespec.cards.faces import catalogue
from rulespec.language.document import Mapping, expanded
from rulespec.language.model import as_typed
from rulespec.language.naming import counted, spaced
from rulespec.rulebook.descriptions import Descriptions
from rulespec.rulebook.english.names import capitalised, rule_title, words
from rulespec.rulebook.markup import bullets, inline, plain

_MOST_CARDS_NAMED = 30


class _Title(NamedTuple):
    what: str
    name: str  # in bold


@dataclass(frozen=True)
class _Part:
    about: str
    lines: list[str]


def changes(old: Descriptions, new: Descriptions) -> Iterator[str]:
    usual = {option.name: option.value for option in old.rules.options}
    for option in new.rules.options:
        if (was := usual.get(option.name, option.value)) != option.value:
            values = f"{inline(as_typed(option.value))}, instead of {inline(as_typed(was))}"
            yield f"{capitalised(words(option.name))}: {values}." + (
                f" ({inline(option.about)})" if option.about else ""
            )
    players = [side.document.scalar("players") for side in (new, old)]
    if len(counts := dict.fromkeys(one.words.replace("..", " to ") for one in players if one)) > 1:
        yield "Players: {}, instead of {}.".format(*counts)
    yield from _changed_things(old, new)
    before, after = dict(_parts(old)), dict(_parts(new))
    yield from (
        f"There is no {title.what} {title.name}." for title in before if title not in after and title.what != "term"
    )
    for title, part in after.items():
        earlier = before.get(title)
        if earlier is None:
            yield _told(f"There is a new {title.what}, {title.name}.", part.about, part.lines)
        elif earlier.lines != part.lines:
            added = [f"Now: {line}" for line in part.lines if line not in earlier.lines]
            dropped = [f"No longer: {line}" for line in earlier.lines if line not in part.lines]
            about = part.about if part.about != earlier.about else ""
            yield _told(f"The {title.what} {title.name} changes.", about, [*added, *dropped] or part.lines)


def _bold(name: str) -> str:
    return f"**{capitalised(name)}**"


def _told(heading: str, about: str, lines: list[str]) -> str:
    return f"{heading} {plain(about)}" if about else f"{heading}\n{bullets(lines)}".rstrip()


def _parts(game: Descriptions) -> Iterator[tuple[_Title, _Part]]:
    def part(about: str, keys: Mapping, decider: str = "") -> _Part:
        return _Part(about, list(filter(None, [decider, game.condition(keys), *game.steps(keys)])))

    for one in game.passages("state"):
        yield (
            _Title("thing to keep track of", _bold(game.heading(one, "each"))),
            _Part(one.about, [game.store(one)]),
        )
    for one in game.passages("define"):
        lines = [f"{key}: {value}." for key, value in game.table_rows(one)] or [game.meaning(one)]
        yield _Title("term", _bold(game.heading(one))), _Part(one.about, lines)
    for one in game.passages("rules"):
        keys = expanded(game.entry(one), "do")
        yield _Title("rule", _bold(rule_title(one.name))), part(one.about, keys, game.decider(keys))
        for action, keys in game.actions(one):
            yield (
                _Title("choice", f"{_bold(words(action.name))} (under {rule_title(one.name)})"),
                part(action.about, keys),
            )
    for one in game.passages("end"):
        yield _Title("ending", _bold(words(one.name))), _Part(one.about, [game.ending(one)])


def _changed_things(old: Descriptions, new: Descriptions) -> Iterator[str]:
    before, after = _things(old), _things(new)
    for name in dict.fromkeys([*before, *after]):
        was, now = before.get(name, {}), after.get(name, {})
        lines = [inline(f"Leave out {one}.") for one in was if one not in now]
        lines += [
            f"{inline(one)}: {inline(says)}"
            + (f", instead of {inline(was[one])}." if one in was else ", which is new.")
            for one, says in now.items()
            if was.get(one) != says
        ]
        if lines:
            more = [f"And {len(lines) - _MOST_CARDS_NAMED} more."] if lines[_MOST_CARDS_NAMED:] else []
            yield _told(f"The {words(name)} change.", "", [*lines[:_MOST_CARDS_NAMED], *more])


def _things(game: Descriptions) -> dict[str, dict[str, str]]:
    """For each board and component, by its plural, how many there are of each sort and what it says."""
    found = {}
    declared = {one.name for section in ("board", "components") for one in game.passages(section)}
    for kind in (kind for kind in game.rules.graph.kinds if kind.name in declared):
        cards = catalogue(game.rules, kind)
        if kind.board:
            found[kind.plural] = {"The board": counted(kind.size, spaced(kind.name), spaced(kind.plural))}
        elif cards:
            says = {
                one.face.name: (counted(one.copies, "copy", "copies"), one.face.summary) for one in cards.sorts.values()
            }
            found[kind.plural] = {name: " · ".join(filter(None, parts)) for name, parts in says.items()}
        else:
            found[kind.plural] = {name: counted(kind.names.count(name), "copy", "copies") for name in kind.names}
    return found
