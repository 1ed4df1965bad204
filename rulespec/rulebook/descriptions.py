"""Describes each entry of one version of a game: in the designer's words, and in English made from its code."""

from __future__ import annotations

from collections.abc import Iterator

from rulespec.language import cells
from rulespec.language.compile import with_variants
from rulespec.language.document import Entry, Item, Mapping, Scalar, expanded, scalar
from rulespec.language.files import Source
from rulespec.language.fragments import defined_value, holds_and_start, parameters_of, table_in
from rulespec.language.index import Symbol
from rulespec.language.model import Passage, Rules
from rulespec.language.naming import joined
from rulespec.language.parser import parse_expression
from rulespec.language.report import Report
from rulespec.language.rows import Rows
from rulespec.language.switched_off import switched_off
from rulespec.language.syntax import Syntax
from rulespec.rulebook.english.lexicon import Lexicon
from rulespec.rulebook.english.locals import noun_for, role
from rulespec.rulebook.english.names import an, sentence, words
from rulespec.rulebook.english.phrases import Phrasing
from rulespec.rulebook.english.steps import picked, steps
from rulespec.rulebook.entries import one_line
from rulespec.rulebook.markup import code
from rulespec.table.grammar import does, is_plural
from rulespec_interpreter.graph.stores import Holder, Store, Variable
from rulespec_interpreter.graph.things import NONE, TRUTH, Form, thing

_PLACES = {"bag": "Holds {many}, in no order", "slot": "Holds one {one} at most", "pile": "A pile of {many}, in order"}
_PLACES |= {"row": "A row of {many}, from left to right. Newcomers go at the right end, and gaps close up"}
_PLAIN_WINNERS = {"active": "you win", "everyone": "everyone wins", "nobody": "everyone loses"}
_HIDDEN = "hidden from everyone"
_WORDED_KEYS = {"about", "when", "pick", "do", "actions", "by", "ask", "say", "label", "secret"}
_WORDED_KEYS |= {"winner", "draw", "payoff", "tie"}


class Descriptions:
    def __init__(self, rules: Rules, source: Source, variants: tuple[str, ...]) -> None:
        self.rules = rules
        self.document = with_variants(source, variants, Report(source.texts))
        self.lexicon = Lexicon(rules, self.document, source.texts)
        self.off = switched_off(rules, for_any_player_count=True)
        self._phrasing = Phrasing(self.lexicon)
        self.stores = {store.at: store for store in rules.tree.stores if store is not rules.tree.active}

    def passages(self, section: str) -> list[Passage]:
        """Those that are in play."""
        found = (one for one in self.rules.passages if one.section == section and one.at not in self.off.entries)
        return [one for one in found if section not in ("rules", "define") or one.at not in self.rules.unused]

    def entry(self, passage: Passage) -> Entry:
        entry = self.document.mapping(passage.section).entry(passage.name)
        assert entry
        return entry

    def actions(self, rule: Passage) -> list[tuple[Passage, Mapping]]:
        entries = expanded(self.entry(rule), "do").mapping("actions")
        pairs = zip(rule.actions, entries, strict=True)
        return [(action, expanded(entry, "do")) for action, entry in pairs if action.at not in self.off.entries]

    def value(self, item: Item) -> str:
        return self._phrasing.value(parse_expression(scalar(item)))

    def requirement(self, option: str) -> str:
        entry = self.document.mapping("options").entry(option)
        requires = expanded(entry, "default").scalar("requires") if entry else None
        if requires is None:
            return ""
        condition = Phrasing(self.lexicon.with_open_options()).condition(parse_expression(requires))
        return sentence(f"it requires that {condition}")

    # Rules and endings

    def decider(self, rule: Mapping) -> str:
        by = rule.scalar("by")
        secret = rule.scalar("secret")
        manner = " in secret" if secret and cells.truth_in(secret.words) else ""
        return sentence(does(self.value(by) if by else "you", "decides") + manner) if by or manner else ""

    def condition(self, keys: Mapping) -> str:
        when = keys.scalar("when")
        if when is None:
            return ""
        if when.words == "otherwise":
            return "Only if nothing above can be done."
        phrase = parse_expression(when)
        return "" if self.lexicon.truth(phrase) else sentence(f"only if {self._phrasing.condition(phrase)}")

    def steps(self, keys: Mapping) -> list[str]:
        """Of a rule or an action: what is picked, and what is then done."""
        chosen, phrasing = picked(self._phrasing, [parse_expression(one) for one in keys.scalars("pick")])
        body = keys.scalar("do")
        return [
            *_other_keys(keys),
            *([sentence(f"choose {chosen}")] if chosen else []),
            *(steps(phrasing, body) if body else []),
        ]

    def ending(self, passage: Passage) -> str:
        keys = expanded(self.entry(passage), "when")
        when = keys.scalar("when")
        phrase = parse_expression(when) if when else None
        if phrase is None or self.lexicon.truth(phrase):
            said = "the game ends in any case"
        else:
            said = f"the game ends if {self._phrasing.condition(phrase)}"
        return " ".join([*map(sentence, (said, *self._outcome(keys))), *_other_keys(keys)])

    def _outcome(self, keys: Mapping) -> Iterator[str]:
        winner, draw, payoff, tie = map(keys.scalar, ("winner", "draw", "payoff", "tie"))
        if winner and winner.words in _PLAIN_WINNERS:
            yield _PLAIN_WINNERS[winner.words]
        elif winner:
            who = self.value(winner)
            yield f"the winners are {who}" if is_plural(who) and "(or " not in who else f"the winner is {who}"
        if winner and not tie and winner.words.startswith(("most(", "least(")):
            yield "players who tie share the win, but if all tie it is a draw"
        if draw:
            yield f"it is a draw for {self.value(draw)}"
        if payoff:
            yield f"each player gains {self.value(payoff)}, which is a loss if it is below 0"
        if payoff and not winner and not draw:
            yield "whoever gains most wins"
        if tie:
            yield "players who tie share the win" if tie.words == "share" else "players who tie for the win draw"

    def own_code(self, rows: Rows, row: int) -> Iterator[tuple[str, list[str]]]:
        """What one card's cells of code say, by the name of the rule or definition that each stands in for."""
        for column, entry in rows.code_entries.items():
            cell = rows.rows[row].cells.get(column)
            if cell is None or cells.is_nothing(cell.words):
                continue
            cell = rows.code[column].get(cell.text, cell)
            if entry in self.document.mapping("rules").entries:
                yield entry.name, steps(self._phrasing, cell)
            elif not cells.looks_numeric(cell.words) and not cells.is_truth_word(cell.words):
                yield entry.name, [sentence(self.value(cell))]

    # State and terms

    def store(self, passage: Passage) -> str:
        """What it holds, how it starts, and who sees it."""
        store = self.stores.get(passage.at)
        keys = expanded(self.entry(passage), "holds")
        holds = keys.scalar("holds")
        start = keys.scalar("starts") or (holds_and_start(holds)[1] if holds else None)
        if isinstance(store, Holder):
            holding = _PLACES["row" if store.is_row else store.shape]
            said = [holding.format(one=words(store.kind.name), many=words(store.kind.plural))]
            said += [f"it has room for {self.value(limit)}"] if (limit := keys.scalar("limit")) else []
            said.append(f"it starts with {self.value(start)}" if start else "it starts empty")
            said += ["keep it shuffled"] if store.shape == "bag" and self._secrecy(store, keys) == [_HIDDEN] else []
        elif isinstance(store, Variable):
            said = [f"{self._held_by(store)}, at first {self._start(store, start)}"]
        else:
            return ""
        return " ".join(map(sentence, [*said, *self._secrecy(store, keys)]))

    def _held_by(self, store: Variable) -> str:
        if store.type == TRUTH:
            return "yes or no" if store.owner else "on or off"
        noun = noun_for(self.lexicon, store.type)
        if store.owner and store.owner.board and store.type == thing(self.rules.tree.players):
            return "a player's marker"
        return f"some {noun}" if store.type.is_set else an(noun)

    def _start(self, store: Variable, start: Scalar | None) -> str:
        said = self.value(start) if start else _usual_start(store)
        is_a_switch = store.type == TRUTH and not store.owner
        return {"yes": "on", "no": "off"}.get(said, said) if is_a_switch else said

    def _secrecy(self, store: Store, keys: Mapping) -> list[str]:
        seers = keys.scalar("seen_by")
        if store.seen_by is None or (seers and seers.words == "everyone"):
            return []
        if seers is None or seers.words == "nobody":
            return [_HIDDEN]
        is_private = store.owner and seers.words == store.owner.name
        if seers.words == "active":
            return ["seen only by the player whose turn it is"]
        return ["seen only by its owner" if is_private else f"seen by {self.value(seers)}"]

    def meaning(self, passage: Passage) -> str:
        """Of a definition that is no table."""
        entry = self.entry(passage)
        value = defined_value(entry)
        if value is None or table_in(entry):
            return ""
        phrase = parse_expression(scalar(value))
        if (settled := self.lexicon.truth(phrase)) is not None:
            return "Always true." if settled else "Never true."
        if self.lexicon.type(phrase) == TRUTH and phrase.form is not Syntax.CONDITIONAL_VALUE:
            return sentence(f"true if {self._phrasing.condition(phrase)}")
        return sentence(self._phrasing.value(phrase))

    def table_rows(self, passage: Passage) -> list[list[str]]:
        rows = table_in(self.entry(passage)) or ()
        return [[words(row.key.words.replace("..", " to ")), self.value(row.value)] for row in rows]

    def heading(self, passage: Passage, article: str = "a") -> str:
        """Such as "stock (of each player, for each resource)"."""
        owner, _, name = passage.name.rpartition(".")
        if article == "each":
            notes = [f"of each {words(owner)}"] if owner else []
            given = [f"each {words(one)}" for one in parameters_of(self.entry(passage))]
        else:
            notes = [f"of {an(words(owner))}"] if owner else []
            given = list(map(self._role, self._parameters(passage)))
        notes += [f"for {joined(given)}"] if given else []
        return words(name) + (f" ({', '.join(notes)})" if notes else "")

    def _parameters(self, passage: Passage) -> list[Symbol]:
        return self.lexicon.parameters_of(self.entry(passage).key.at)

    def _role(self, parameter: Symbol) -> str:
        called = role(self.lexicon, parameter)
        if self.lexicon.type_of_local(parameter) == TRUTH:
            return f"whether “{called}” is true"
        return f"some {called}" if is_plural(called) else an(called)

    def givens(self, rule: Passage) -> str:
        """What a rule is told by the step that leads to it."""
        owner = rule.name.rpartition(".")[0]
        given = [*([an(words(owner))] if owner else []), *map(self._role, self._parameters(rule))]
        questions = [one for one in given if one.startswith("whether ")]
        things = [one for one in given if one not in questions]
        told = [f"{verb} {joined(some)}" for verb, some in (("names", things), ("says", questions)) if some]
        return f"The step that leads here {', and '.join(told)}." if told else ""


def _other_keys(keys: Mapping) -> list[str]:
    """Those that have no wording are quoted."""
    others = (entry for entry in keys if entry.name not in _WORDED_KEYS and isinstance(entry.value, Scalar))
    return [sentence(f"{words(entry.name)}: {code(one_line(entry.value))}") for entry in others]


def _usual_start(store: Variable) -> str:
    if store.type.is_set or (store.starts[0] == NONE and store.type.form is Form.THING):
        return "none"
    return "no" if store.type.form is Form.TRUTH else str(store.starts[0])
