"""Describes each entry of one version of a game: in the designer's words, and in English made from its code."""

from __future__ import annotations

from collections.abc import Iterator

from rulespec.language import cells
from rulespec.language.compile import with_variants
from rulespec.language.document import Entry, Item, Mapping, Scalar, expanded, scalar
from rulespec.language.files import Source
from rulespec.language.fragments import defined_value, holds_and_start, parameters_of, table_in
from rulespec.language.model import Passage, Rules
from rulespec.language.naming import Numerals, joined, with_article
from rulespec.language.parser import parse_expression
from rulespec.language.report import Report
from rulespec.language.rows import Rows
from rulespec.language.switched_off import switched_off
from rulespec.language.syntax import Syntax
from rulespec.rulebook.english.grammar import does, parameter_name, sentence, words
from rulespec.rulebook.english.lexicon import Lexicon
from rulespec.rulebook.english.phrases import Phrasing
from rulespec.rulebook.english.steps import picked, steps
from rulespec.rulebook.entries import one_line
from rulespec.rulebook.markup import code
from rulespec_interpreter.graph.stores import Holder, Store, Variable
from rulespec_interpreter.graph.things import NONE, TRUTH, Form

_PLACES = {"bag": "Holds {many}, in no order", "slot": "Holds one {one} at most", "pile": "A pile of {many}, in order"}
_PLACES |= {"row": "A row of {many}, from left to right. Newcomers go at the right end, and gaps close up"}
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
        is_sure = phrase is None or self.lexicon.truth(phrase)
        said = [
            f"the game ends {'if ' + self._phrasing.condition(phrase) if phrase and not is_sure else 'in any case'}"
        ]
        for key, outcome in ("winner", "the winner is"), ("draw", "it is a draw for"):
            if (who := keys.scalar(key)) is None:
                continue
            said.append("you win" if (key, who.words) == ("winner", "active") else f"{outcome} {self.value(who)}")
            if key == "winner" and "tie" not in keys and who.words.startswith(("most(", "least(")):
                said.append("players who tie share the win, but if all tie it is a draw")
        if payoff := keys.scalar("payoff"):
            said.append(f"each player gains {self.value(payoff)}, which is a loss if it is below 0")
            said += [] if "winner" in keys or "draw" in keys else ["whoever gains most wins"]
        if tie := keys.scalar("tie"):
            said.append("players who tie share the win" if tie.words == "share" else "players who tie for the win draw")
        return " ".join([*map(sentence, said), *_other_keys(keys)])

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
            said = [
                _PLACES.get("row" if store.is_row else store.shape, _PLACES["bag"]).format(
                    one=words(store.kind.name), many=words(store.kind.plural)
                )
            ]
            said += [f"it has room for {self.value(limit)}"] if (limit := keys.scalar("limit")) else []
            said.append(f"it starts with {self.value(start)}" if start else "it starts empty")
            said += ["keep it shuffled"] if store.shape == "bag" and self._secrecy(store, keys) == [_HIDDEN] else []
        elif isinstance(store, Variable):
            said = [f"{_held_by(store)}, at first {self.value(start) if start else _usual_start(store)}"]
        else:
            return ""
        return " ".join(map(sentence, [*said, *self._secrecy(store, keys)]))

    def _secrecy(self, store: Store, keys: Mapping) -> list[str]:
        seers = keys.scalar("seen_by")
        if store.seen_by is None or (seers and seers.words == "everyone"):
            return []
        if seers is None or seers.words == "nobody":
            return [_HIDDEN]
        is_private = store.owner and seers.words == store.owner.name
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
        parameters = parameters_of(self.entry(passage))
        each = [f"each {words(one)}" if article == "each" else f"“{parameter_name(one)}”" for one in parameters]
        notes = [f"of {f'each {words(owner)}' if article == 'each' else with_article(words(owner))}"] if owner else []
        notes += [f"{'for' if article == 'each' else 'given'} {joined(each)}"] if each else []
        return words(name) + (f" ({', '.join(notes)})" if notes else "")


def _other_keys(keys: Mapping) -> list[str]:
    """Those that have no wording are quoted."""
    others = (entry for entry in keys if entry.name not in _WORDED_KEYS and isinstance(entry.value, Scalar))
    return [sentence(f"{words(entry.name)}: {code(one_line(entry.value))}") for entry in others]


def _held_by(store: Variable) -> str:
    kind = store.type.kind
    if store.type.form is Form.TRUTH:
        return "yes or no"
    if kind is None or isinstance(kind, Numerals):
        return "some numbers" if store.type.is_set else "a number"
    return f"some {words(kind.plural)}" if store.type.is_set else with_article(words(kind.name))


def _usual_start(store: Variable) -> str:
    if store.type.is_set or (store.starts[0] == NONE and store.type.form is Form.THING):
        return "none"
    return "no" if store.type.form is Form.TRUTH else str(store.starts[0])
