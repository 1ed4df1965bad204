"""The rulebook's account of play: each rule with its actions and their conditions, and the endings."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rulespec.language.compile import player_counts
from rulespec.language.document import Mapping, expanded
from rulespec.language.model import Passage
from rulespec.language.naming import joined
from rulespec.rulebook.descriptions import Descriptions
from rulespec.rulebook.english.calls import only_step
from rulespec.rulebook.english.names import FRAME, rule_title, words
from rulespec.rulebook.entries import one_line, statements
from rulespec.rulebook.markup import bullets, code, fenced, inline, named, plain, with_steps

_CODE_KEYS = {
    "by": "Decided by",
    "when": "When",
    "pick": "Pick",
    "winner": "Winner:",
    "draw": "A draw for",
    "payoff": "Each player is paid",
}
_YOU = "“You” is the player whose turn it is."


class PlaySections:
    def __init__(self, described: Descriptions, exact: bool) -> None:
        self._described = described
        self._exact = exact
        self._rules = {one.name: one for one in described.passages("rules")}

    def other_rules(self) -> dict[Passage, list[str]]:
        """First those that the setup, a round or a turn leads to, as a player needs them soonest."""
        nearest = {title for name in FRAME if name in self._rules for title in self._led_to(self._rules[name])}
        names = sorted(self._rules, key=lambda name: f"**{rule_title(name)}**" not in nearest)
        found = {self._rules[name]: self.rule(name) for name in names if name not in FRAME}
        return {rule: [f"### {rule_title(rule.name)}", *blocks] for rule, blocks in found.items() if any(blocks)}

    def _led_to(self, rule: Passage) -> list[str]:
        described = self._described
        bodies = [expanded(described.entry(rule), "do"), *(keys for _, keys in described.actions(rule))]
        return [title for keys in bodies for title in self._followed(keys)]

    def _followed(self, keys: Mapping) -> list[str]:
        """The titles of the rules that its steps run, in bold."""
        return re.findall(r"[Ff]ollow (\*\*.+?\*\*)", " ".join(self._described.steps(keys)))

    def is_needed(self, rule: Passage) -> bool:
        """Not if every step that leads to it has been written out. That is known once all the rest is worded."""
        lexicon = self._described.lexicon
        entry = self._described.entry(rule)
        return self._exact or entry.key.at in lexicon.mentioned or only_step(lexicon, entry) is None

    def rule(self, name: str) -> list[str]:
        if (rule := self._rules.get(name)) is None:
            return []
        described = self._described
        keys = expanded(described.entry(rule), "do")
        actions = [self._action(rule, action, keys) for action, keys in described.actions(rule)]
        steps = [] if rule.about else described.steps(keys)
        if not (rule.about or steps or actions) and "." in name:
            return [f"Do what the {words(name.partition('.')[0])} says, or what the list of components gives for it."]
        lead = plain(rule.about) or described.givens(rule)
        notes = [lead, described.decider(keys), described.condition(keys), self._see_also(rule, rule, keys)]
        return [
            self._order_of_play(name),
            self._memory(name),
            " ".join(filter(None, notes)),
            steps[0] if len(steps) == 1 and "\n" not in steps[0] else bullets(steps),
            *self._code_of(keys),
            "Choose one:" if len(actions) > 1 else "",
            bullets(actions),
            *self._in_force(keys),
        ]

    def endings(self) -> list[str]:
        items = []
        for passage in self._described.passages("end"):
            said = plain(passage.about) or self._described.ending(passage)
            keys = expanded(self._described.entry(passage), "when")
            items.append(" ".join([named(words(passage.name), said), *self._code_of(keys)]))
        when = "Look for an ending after each turn" + (" and each round" if "round" in self._rules else "")
        return [bullets(items), f"{when}.{' If several hold at once, the first counts.' if items[1:] else ''}"]

    def step_by_step(self) -> Iterator[str]:
        """The code of all that has an `about`, since words often leave something unsaid."""
        described = self._described
        entries = (*self._rules.values(), *described.passages("end"))
        if any(one.about for entry in entries for one in (entry, *entry.actions)):
            yield "The same rules, exactly as the game runs them. Look here when the words above leave a doubt."
        for rule in self._rules.values():
            items = described.steps(expanded(described.entry(rule), "do")) if rule.about else []
            for action, keys in described.actions(rule):
                steps = described.steps(keys) if action.about else []
                items += [with_steps(named(words(action.name), ""), steps)] if steps else []
            yield from [f"### {rule_title(rule.name)}", described.givens(rule), bullets(items)] if items else []
        endings = [named(words(one.name), described.ending(one)) for one in described.passages("end") if one.about]
        yield from ["### The end", bullets(endings)] if endings else []

    def _order_of_play(self, name: str) -> str:
        graph = self._described.rules.graph
        if name == "round":
            return "Play rounds until the game ends."
        if name != "turn" or "round" in self._rules:
            return _YOU * (name == "turn")
        if not graph.has_turn_order or player_counts(self._described.document, self._described.rules.tree.at)[-1] == 1:
            return "Play turns until the game ends."
        first = inline(graph.players.names[0])
        return f"Unless a rule says otherwise, {first} goes first, and turns go round to the left. {_YOU}"

    def _memory(self, name: str) -> str:
        is_a_memory_game = name == "turn" and self._described.rules.tree.memory
        return "Nobody may take notes: what is hidden again must be remembered." if is_a_memory_game else ""

    def _action(self, rule: Passage, action: Passage, keys: Mapping) -> str:
        described = self._described
        notes = [plain(action.about), described.condition(keys), self._see_also(rule, action, keys)]
        heading = named(words(action.name), " ".join(filter(None, notes)))
        steps = [] if action.about else described.steps(keys) or ["Nothing else happens."]
        return "\n\n".join([with_steps(heading, steps), *self._code_of(keys)])

    def _see_also(self, rule: Passage, passage: Passage, keys: Mapping) -> str:
        """The rules that it runs, where only its `about` is given."""
        titles = dict.fromkeys(self._followed(keys) if passage.about else ())
        for own in rule, passage:
            titles.pop(f"**{rule_title(own.name)}**", None)
        return f"See {joined(titles)}." if titles else ""

    def _in_force(self, rule: Mapping) -> Iterator[str]:
        """The yes-or-no options that a rule's statements depend on, since its `about` cannot say that they are on."""
        bodies = [keys.scalar("do") for keys in (rule, *(expanded(one, "do") for one in rule.mapping("actions")))]
        used = {word for body in bodies if body for word in re.findall(r"\w+", body.text)}
        for option in self._described.rules.options:
            if option.name in used and option.about and option.value is True:
                yield inline(option.about)

    def _code_of(self, keys: Mapping) -> list[str]:
        if not self._exact:
            return []
        terms = [f"{said} {code(one_line(value))}." for key, said in _CODE_KEYS.items() if (value := keys.get(key))]
        body = keys.scalar("do")
        return list(filter(None, [" ".join(terms), fenced(statements(body)) if body else ""]))
