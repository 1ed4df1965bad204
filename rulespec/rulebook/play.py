"""The rulebook's account of play: each rule with its actions and their conditions, and the endings."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rulespec.language.compile import player_counts
from rulespec.language.document import Mapping, expanded
from rulespec.language.model import Passage
from rulespec.language.naming import joined
from rulespec.rulebook.descriptions import Descriptions
from rulespec.rulebook.english.grammar import capitalised, rule_title, words
from rulespec.rulebook.entries import one_line, statements
from rulespec.rulebook.markup import bullets, code, fenced, inline, named, plain

_FRAME = ("setup", "round", "turn")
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

    def other_rules(self) -> Iterator[str]:
        for name, rule in self._rules.items():
            if name not in _FRAME and any(blocks := self.rule(name)):
                yield from (f"### {rule_title(name) if rule.about else self._title(rule)}", *blocks)

    def rule(self, name: str) -> list[str]:
        if (rule := self._rules.get(name)) is None:
            return []
        described = self._described
        keys = expanded(described.entry(rule), "do")
        actions = [self._action(action, keys) for action, keys in described.actions(rule)]
        steps = [] if rule.about else described.steps(keys)
        if not (rule.about or steps or actions) and "." in name:
            steps = ["Do what it says, in the list of components."]
        notes = [plain(rule.about), described.decider(keys), described.condition(keys), self._see_also(rule, keys)]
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
        yield "The same rules, exactly as the game runs them. Look here when the words above leave a doubt." * any(
            one.about for rule in (*self._rules.values(), *described.passages("end")) for one in (rule, *rule.actions)
        )
        for rule in self._rules.values():
            items = described.steps(expanded(described.entry(rule), "do")) if rule.about else []
            for action, keys in described.actions(rule):
                steps = described.steps(keys) if action.about else []
                items += [_with_steps(named(words(action.name), ""), steps)] if steps else []
            yield from [f"### {self._title(rule)}", bullets(items)] if items else []
        endings = [named(words(one.name), described.ending(one)) for one in described.passages("end") if one.about]
        yield from ["### The end", bullets(endings)] if endings else []

    def _title(self, rule: Passage) -> str:
        return rule_title(rule.name) if rule.name in _FRAME else capitalised(self._described.heading(rule))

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

    def _action(self, action: Passage, keys: Mapping) -> str:
        described = self._described
        notes = [plain(action.about), described.condition(keys), self._see_also(action, keys)]
        heading = named(words(action.name), " ".join(filter(None, notes)))
        steps = [] if action.about else described.steps(keys) or ["Nothing else happens."]
        return "\n\n".join([_with_steps(heading, steps), *self._code_of(keys)])

    def _see_also(self, passage: Passage, keys: Mapping) -> str:
        """The rules that it runs, where only its `about` is given."""
        steps = " ".join(self._described.steps(keys)) if passage.about else ""
        titles = dict.fromkeys(re.findall(r"[Ff]ollow (\*\*.+?\*\*)", steps))
        titles.pop(f"**{rule_title(passage.name)}**", None)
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


def _with_steps(heading: str, steps: list[str]) -> str:
    fits_on_a_line = len(steps) <= 2 and not any("\n" in step or ": " in step for step in steps)
    return " ".join([heading, *steps]) if fits_on_a_line else f"{heading}\n{bullets(steps)}"
