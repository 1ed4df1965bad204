"""Names the steps of a chart."""

from __future__ import annotations

from rulespec.interface.game import Game, once_per_game
from rulespec.language.document import Entry, expanded, scalars_under
from rulespec.language.naming import spaced
from rulespec.language.parser import parse_statements
from rulespec.language.syntax import Phrase, Syntax
from rulespec.language.wording import worded
from rulespec.rulebook.english.lexicon import Lexicon
from rulespec.rulebook.english.names import capitalised
from rulespec.rulebook.english.phrases import Phrasing
from rulespec.rulebook.english.steps import picked, simple_step
from rulespec.rulebook.markup import as_text
from rulespec.table.definitions import begins_within, document_of
from rulespec_interpreter.graph.expressions import Op
from rulespec_interpreter.graph.nodes import End, Node, Offer, Tone, blanks
from rulespec_interpreter.graph.span import Span


def title_and_detail(game: Game, sort: str, node: Node) -> tuple[str, str]:
    exit = node.exit
    if sort == "end" and isinstance(exit, End):
        return f"End: {spaced(exit.ending.name)}", exit.ending.about
    if sort in ("decision", "chance") and isinstance(exit, Offer):
        rule = _rule_around(game, exit.at)
        is_whole_rule = rule is not None and rule.key.at == exit.at
        return spaced(rule.name if rule else exit.name), "" if is_whole_rule else gist(game, exit)
    return {"start": "Start", "turn": "A turn begins", "test": "Is the game over?"}[sort], ""


def gist(game: Game, offer: Offer) -> str:
    """A step in the middle of a rule, in the words of the table where it has any, and otherwise in English."""
    action = offer.actions[0]
    if offer.actor and not blanks(offer.prompt) and offer.prompt:
        return worded(offer.prompt, ()).strip()
    if action.label.tone is Tone.DRAW and (source := action.picks[0].among.args[0]).op is Op.PLACE:
        return f"Draw from {spaced(source.data.name)}"
    return _in_english(game, offer)


@once_per_game
def _lines_and_phrases(game: Game) -> tuple[Phrasing, dict[Span, Phrase]]:
    document = document_of(game)
    rules = [expanded(rule, "do") for rule in document.mapping("rules")]
    bodies = [
        keys.scalar("do")
        for rule in rules
        for keys in (rule, *(expanded(one, "do") for one in rule.mapping("actions")))
    ]
    lines = (one.line for body in bodies if body for top in parse_statements(body)[0] for one in top.walk())
    phrases = {phrase.at: phrase for line in lines for phrase in reversed(list(line.walk()))}
    return Phrasing(Lexicon(game.rules, document, game.source.texts)), phrases


def _in_english(game: Game, offer: Offer) -> str:
    phrasing, phrases = _lines_and_phrases(game)
    if (phrase := phrases.get(offer.at)) is None:
        return ""
    if phrase.form is Syntax.CHOOSES:
        said = f"choose {picked(phrasing, [one for one in phrase.parts[1:] if not one.quoted])[0]}"
    else:
        said = simple_step(phrasing, phrase) if phrase.form is Syntax.DRAW else phrasing.value(phrase)
    return capitalised(as_text(said))


@once_per_game
def _parts_of_rules(game: Game) -> list[tuple[Span, Entry]]:
    rules = document_of(game).mapping("rules")
    return [(part.at, rule) for rule in rules for part in (rule.key, *scalars_under(rule.value))]


def _rule_around(game: Game, at: Span) -> Entry | None:
    return next((rule for part, rule in _parts_of_rules(game) if begins_within(at, part)), None)
