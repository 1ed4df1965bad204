"""Writes the rulebook in Markdown, from the file's `about` texts. Where an entry has none, its code stands in."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from rulespec.errors import UsageError
from rulespec.interface.game import Game
from rulespec.language.compile import check_rules, player_counts
from rulespec.language.document import Entry, Mapping, expanded, table_in
from rulespec.language.model import Passage, Rules, Settings, as_typed
from rulespec.language.naming import counted, joined, spaced
from rulespec.language.report import Report
from rulespec.rulebook.cards import card_lists, catalogues
from rulespec.rulebook.chart import is_ever_offered
from rulespec.rulebook.entries import Entries, one_line, statements
from rulespec.rulebook.markup import bullets, code, fenced, inline, plain, table
from rulespec_interpreter.graph.stores import Store
from rulespec_interpreter.graph.things import Kind

_FRAME = {"setup": "Setup", "round": "A round", "turn": "A turn"}
_CHANGEABLE = {
    "kinds": "The kind",
    "board": "The board",
    "components": "The component",
    "state": "The entry",
    "define": "The term",
    "rules": "The rule",
    "end": "The ending",
}
_TERMS = {"by": "Decided by", "when": "When", "pick": "Pick", "winner": "Winner:", "draw": "A draw for"}


def rulebook(game: Game, exact: bool = False) -> str:
    """With `exact`, every entry's code is given beside its words."""
    return "\n\n".join(filter(None, _Book(game, exact).blocks())) + "\n"


class _Book:
    def __init__(self, game: Game, exact: bool) -> None:
        self.game = game
        self.exact = exact
        self.entries = Entries(game)
        self.document = self.entries.document
        self.catalogues = catalogues(game)
        self.quoted: set[str] = set()  # the words of the code shown so far, whose definitions must be shown too
        actions = [action for offer in game.rules.graph.offers() for action in offer.actions]
        self.offered = {action.at for action in actions if is_ever_offered(game, action)}

    def blocks(self) -> Iterator[str]:
        game = self.game
        yield f"# {inline(game.name)}"
        yield f"*{inline(game.credit)}*" if game.credit else ""
        yield plain(game.about)
        yield self._players()
        rules = {one.name: one for one in self._passages("rules") if one.at not in game.rules.unused}
        sections = {
            "What this version changes": self._changes(),
            "Components": [bullets([*map(self._thing, self._passages("board") + self._passages("components"))])],
            "On the table": [bullets(filter(None, map(self._store, self._passages("state"))))],
            **{title: self._rule(rules.pop(name)) for name, title in _FRAME.items() if name in rules},
            "In detail": [
                block for rule in rules.values() for block in (f"### {_title(_field(rule.name))}", *self._rule(rule))
            ],
            "The end of the game": self._endings(),
            "Tables": list(self._tables()),
            "Terms": [bullets(self._terms())],
            "List of components": list(card_lists(self.catalogues)),
            "Options": [self._options()],
            "Other variants": [bullets(self._variant(name) for name in self._other_variants())],
        }
        for title, blocks in sections.items():
            yield from [f"## {title}", *blocks] if any(blocks) else []

    def _passages(self, section: str) -> list[Passage]:
        return [passage for passage in self.game.rules.passages if passage.section == section]

    def _entry(self, passage: Passage) -> Entry:
        entry = self.document.mapping(passage.section).entry(passage.name)
        assert entry
        return entry

    def _players(self) -> str:
        counts = player_counts(self.document, self.game.source.top)
        game = self.game
        if len(counts) > 1:
            return f"For {counts[0]} to {counts[-1]} players. Any numbers below are for {game.players}."
        seats = f": {inline(joined(game.seats))}" if "seats" in self.document else ""
        return f"For {counted(game.players, 'player')}{seats}."

    def _changes(self) -> list[str]:
        game = self.game
        items = [self._variant(name) for name in self.game.variants]
        usual = self._checked(Settings()) or game.rules
        for option in usual.options:
            if (value := game.options.get(option.name, option.value)) != option.value:
                items.append(
                    f"{_title(option.name)}: {inline(as_typed(value))}, instead of {inline(as_typed(option.value))}."
                )
        for section, what in _CHANGEABLE.items():
            items += [f"{what} “{inline(spaced(name))}” is {how}." for name, how in self.entries.changes(section)]
        return [bullets(items)]

    def _other_variants(self) -> list[str]:
        return [entry.name for entry in self.document.mapping("variants") if entry.name not in self.game.variants]

    def _variant(self, name: str) -> str:
        about = self.document.mapping("variants").mapping(name).get("about")
        rules = self.game.rules
        words = one_line(about) if about else ""
        if name not in self.game.variants and "{" in words:
            with suppress(UsageError):  # the variant may do away with an option
                rules = self._checked(Settings(None, (name,), self.game.given_options)) or rules
        filled = (one.about for one in rules.passages if (one.section, one.name) == ("variants", name))
        return _named(name, next(filled, words))

    def _checked(self, settings: Settings) -> Rules | None:
        return check_rules(self.game.source, settings, Report(self.game.source.texts), [])

    def _thing(self, passage: Passage) -> str:
        kind = next(kind for kind in self.game.rules.graph.kinds if kind.name == passage.name)
        heading = counted(kind.size, spaced(kind.name), spaced(kind.plural))
        return _named(heading, passage.about or ("See the list below." if kind in self.catalogues else _names_of(kind)))

    def _store(self, passage: Passage) -> str:
        """Only what the designer described, and who sees what is hidden."""
        keys = expanded(self._entry(passage), "holds")
        store = next((one for one in self.game.rules.graph.stores if one.at == passage.at), None)
        notes = [self._secrecy(store, keys) if store else ""]
        if self.exact:
            notes += [
                f"{key.capitalize()} {code(one_line(value))}."
                for key in ("holds", "starts")
                if (value := keys.get(key))
            ]
        look = self.game.rules.looks.get(passage.name.rpartition(".")[2])
        about = "" if look and look.shape == "hidden" and not self.exact else passage.about
        return " ".join(filter(None, [_named(_field(passage.name), about), *notes])) if about or any(notes) else ""

    @staticmethod
    def _secrecy(store: Store, keys: Mapping) -> str:
        seers = keys.scalar("seen_by")
        if store.seen_by is None or (seers and seers.words == "everyone"):
            return ""
        if seers is None or seers.words == "nobody":
            return "Hidden from everyone."
        if store.owner and seers.words == store.owner.name:
            return "Seen only by its owner."
        return f"Seen by {code(seers.words)}."

    def _rule(self, passage: Passage) -> list[str]:
        keys = expanded(self._entry(passage), "do")
        actions = [
            "\n\n".join(
                [
                    _named(action.name, action.about),
                    *([] if action.about and not self.exact else self._code_of(expanded(entry, "do"))),
                ]
            )
            for action, entry in zip(passage.actions, keys.mapping("actions"), strict=True)
            if action.at in self.offered
        ]
        words = [plain(passage.about), *([] if passage.about and not self.exact else self._code_of(keys))]
        return [*words, "Choose one:" if len(actions) > 1 else "", bullets(actions), *self._switches(keys)]

    def _switches(self, rule: Mapping) -> Iterator[str]:
        """The yes-or-no options that a rule's statements depend on, since its `about` cannot say which way they are."""
        bodies = [keys.scalar("do") for keys in (rule, *(expanded(one, "do") for one in rule.mapping("actions")))]
        used = {word for body in bodies if body for word in re.findall(r"\w+", body.text)}
        for option in self.game.rules.options:
            if option.name in used and option.about and isinstance(option.value, bool):
                force = f"{'In' if option.value else 'Not in'} force (option {inline(spaced(option.name))})"
                yield f"*{force}:* {inline(option.about)}"

    def _endings(self) -> list[str]:
        items = []
        for passage in self._passages("end"):
            terms = [] if passage.about and not self.exact else self._code_of(expanded(self._entry(passage), "when"))
            items.append(" ".join([_named(passage.name, passage.about), *terms]))
        return [bullets(items), "If several hold at once, the first counts." if len(items) > 1 else ""]

    def _terms(self) -> Iterator[str]:
        for passage in self._passages("define"):
            entry = self._entry(passage)
            value = entry.value.get("value") if isinstance(entry.value, Mapping) else None
            words = _named(_field(passage.name), passage.about)
            is_quoted = passage.name.rpartition(".")[2] in self.quoted
            if self.exact or (is_quoted and not passage.about and not table_in(entry)):
                meaning = f"{code(entry.key.words)} is {code(one_line(value or entry.value))}."
                yield f"{meaning} {plain(passage.about)}".rstrip()
            elif passage.about:
                yield words

    def _tables(self) -> Iterator[str]:
        """Words can seldom stand in for a table, so each that the rules use is given."""
        for passage in self._passages("define"):
            entry = self._entry(passage)
            if (rows := table_in(entry)) and passage.at not in self.game.rules.unused:
                owner, _, name = passage.name.rpartition(".")
                subject = entry.key.words.partition("(")[2].rstrip(")") or owner
                heads = [spaced(word).capitalize() for word in (subject, name)]
                yield f"### {_title(_field(passage.name))}"
                yield table(heads, ([row.key.words, self._value_in_a_table(row)] for row in rows))

    def _value_in_a_table(self, row: Entry) -> str:
        words = one_line(row.value)
        self.quoted.update(re.findall(r"\w+", words))
        return as_typed(self.game.options.get(words, words))

    def _code_of(self, keys: Mapping) -> list[str]:
        terms = [f"{words} {code(one_line(value))}." for key, words in _TERMS.items() if (value := keys.get(key))]
        body = keys.scalar("do")
        blocks = list(filter(None, [" ".join(terms), fenced(statements(body)) if body else ""]))
        self.quoted.update(re.findall(r"\w+", " ".join(blocks)))
        return blocks

    def _options(self) -> str:
        rows = [[spaced(one.name), as_typed(one.value), one.about] for one in self.game.rules.options]
        return table(["Option", "In this game", "Meaning"], rows)


def _field(name: str) -> str:
    kind, _, field = name.rpartition(".")
    return f"{field} (of each {kind})" if kind else field


def _title(name: str) -> str:
    return inline(spaced(name[:1].upper() + name[1:]))


def _named(name: str, about: str) -> str:
    return f"**{_title(name)}.** {plain(about)}".rstrip()


def _names_of(kind: Kind) -> str:
    names = list(dict.fromkeys(name for name in kind.names if not name.startswith(f"{kind.name} ")))
    return "" if len(names) < 2 else f"{joined(names)}." if len(names) <= 24 else f"From {names[0]} to {names[-1]}."
