"""Writes the rulebook in Markdown: from the file's `about` texts, and from its code put into English."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from rulespec.errors import UsageError
from rulespec.interface.game import Game
from rulespec.language.compile import check_rules, player_counts, variant_names
from rulespec.language.document import expanded
from rulespec.language.files import Source, read_source
from rulespec.language.model import Option, Passage, Settings, as_typed
from rulespec.language.naming import counted, joined, spaced
from rulespec.language.report import Report
from rulespec.rulebook.cards import card_lists
from rulespec.rulebook.changes import changes
from rulespec.rulebook.components import components
from rulespec.rulebook.descriptions import Descriptions
from rulespec.rulebook.english.names import words
from rulespec.rulebook.entries import one_line
from rulespec.rulebook.figures import Figure, setup_figures
from rulespec.rulebook.glossary import glossary
from rulespec.rulebook.markup import as_text, bullets, code, inline, named, plain, table
from rulespec.rulebook.play import PlaySections

Block = str | Figure


def rulebook(game: Game, exact: bool = False) -> str:
    """With `exact`, every entry's code is given beside its words."""
    return "\n\n".join(block if isinstance(block, str) else block.markdown for block in blocks(game, exact)) + "\n"


def blocks(game: Game, exact: bool = False) -> list[Block]:
    return list(filter(None, _Book(game, exact).blocks()))


def _described(source: Source, settings: Settings) -> Descriptions | None:
    with suppress(UsageError):  # another version may do without an option, or this number of players
        if rules := check_rules(source, settings, Report(source.texts), []):
            return Descriptions(rules, source, settings.variants)
    return None


class _Book:
    def __init__(self, game: Game, exact: bool) -> None:
        self.game = game
        self.exact = exact
        self.described = Descriptions(game.rules, game.source, game.variants)
        self.document = self.described.document

    def blocks(self) -> Iterator[Block]:
        game, described = self.game, self.described
        yield f"# {inline(game.name)}"
        yield f"*{inline(game.credit)}*" if game.credit else ""
        yield plain(game.about)
        yield self._players()
        play = PlaySections(described, self.exact)
        parts: dict[str, Iterable[Block]] = {
            "What this version changes": self._changes(),
            "Components": components(game, described),
            "On the table": [bullets(filter(None, map(self._store, described.passages("state"))))],
            "Setup": [*play.rule("setup"), *setup_figures(game)],
            "A round": play.rule("round"),
            "A turn": play.rule("turn"),
            "In detail": [],
            "The end of the game": play.endings(),
        }
        sections = {title: list(blocks) for title, blocks in parts.items()}
        other_rules = play.other_rules()
        cards = list(card_lists(game, described))
        steps = list(play.step_by_step())
        tables, terms = glossary(described, self.exact)  # last, as it defines what the rest has mentioned
        sections |= {
            "In detail": [block for rule, own in other_rules.items() if play.is_needed(rule) for block in own],
            "Tables": [*tables],
            "Terms": [bullets(terms)],
            "List of components": [*cards],
            "Step by step": [*steps],
            "Options": [self._options()],
            "Other variants": [bullets(self._other_variant(name) for name in self._other_variants())],
        }
        for title, blocks in sections.items():
            yield from [f"## {title}", *blocks] if any(blocks) else []

    def _players(self) -> str:
        counts = player_counts(self.document, self.game.source.top)
        game = self.game
        if len(counts) > 1:
            return f"For {counts[0]} to {counts[-1]} players. Any numbers below are for {game.players}."
        seats = f": {inline(joined(game.seats))}" if "seats" in self.document else ""
        return f"For {counted(game.players, 'player')}{seats}."

    def _changes(self) -> Iterator[str]:
        game = self.game
        chosen = [named(words(one.name), plain(one.about)) for one in self.described.passages("variants")]
        source = game.source
        if len(source.texts) > 1:
            source = self._extended() or source
        usual = None
        if source is not game.source or game.variants or game.given_options:
            usual = _described(source, Settings(game.players)) or _described(source, Settings())
        items = [*chosen, *(changes(usual, self.described) if usual else ())]
        if items and usual and source is not game.source:
            yield f"Compared with *{inline(usual.rules.name)}*:"
        yield bullets(items)

    def _extended(self) -> Source | None:
        """The game that the file extends, whose text comes second."""
        source = self.game.source
        second = Path(list(source.texts)[1])
        is_rules = source.is_on_disk and second.suffix in (".yaml", ".yml")
        return read_source(second, Report({})) if is_rules else None

    def _other_variants(self) -> list[str]:
        return [entry.name for entry in self.document.mapping("variants") if entry.name not in self.game.variants]

    def _other_variant(self, name: str) -> str:
        """Its own words or, without any, all that it changes."""
        game = self.game
        about = self.document.mapping("variants").mapping(name).get("about")
        said = one_line(about) if about else ""
        if (said and "{" not in said) or name not in variant_names(game.source):
            return named(words(name), plain(said))
        attempts = (Settings(players, (*game.variants, name), game.given_options) for players in (game.players, None))
        other = next(filter(None, (_described(game.source, one) for one in attempts)), None)
        if other and not said:
            return f"{named(words(name), '')}\n{bullets(changes(self.described, other))}".rstrip()
        filled = (one.about for one in other.passages("variants") if one.name == name) if other else iter(())
        return named(words(name), plain(next(filled, said)))

    def _store(self, passage: Passage) -> str:
        said = [plain(passage.about), self.described.store(passage)]
        if self.exact:
            keys = expanded(self.described.entry(passage), "holds")
            said += [
                f"{key.capitalize()} {code(one_line(value))}."
                for key in ("holds", "starts")
                if (value := keys.get(key))
            ]
        return named(self.described.heading(passage, "each"), " ".join(filter(None, said)))

    def _options(self) -> str:
        rows = [[spaced(one.name), as_typed(one.value), self._meaning(one)] for one in self.game.rules.options]
        heads = ["Option", "In this game", "Meaning"]
        columns = len(heads) if any(meaning for *_, meaning in rows) else len(heads) - 1
        return table(heads[:columns], (row[:columns] for row in rows))

    def _meaning(self, option: Option) -> str:
        return f"{option.about} {as_text(self.described.requirement(option.name))}".strip()
