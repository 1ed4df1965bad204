"""Gives a card that has code but no text its effects in English, on every screen and on paper."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cache, cached_property

from rulespec.cards.faces import Detail, Face, catalogue
from rulespec.interface.game import Game
from rulespec.rulebook.descriptions import Descriptions
from rulespec.rulebook.english.names import rule_title
from rulespec.rulebook.markup import as_text
from rulespec_interpreter.graph.things import Kind


class Effects:
    """Nothing is worded until it is asked for, so that a match starts at once."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.on_row = cache(self._on_row)

    def on(self, face: Face) -> Face:
        found = None if face.has_rules_text else self._rows.get(face)
        return self.on_row(face, *found) if found else face

    def _on_row(self, face: Face, kind: Kind, row: int) -> Face:
        rows = self._game.rules.rows[kind.name]
        if face.has_rules_text or rows.rows[row].cells.keys().isdisjoint(rows.code_entries):
            return face
        effects = []
        summary = [face.summary]
        for name, steps in self._described.own_code(rows, row):
            title = as_text(rule_title(name))
            lines = [as_text(re.sub("^ *- ", "• ", line)) for step in steps for line in step.splitlines()]
            effects.append(Detail("\n".join(lines), title, is_whole_column=True))
            summary.append(f"{title}: {' '.join(lines)}")
        return replace(face, text=(*effects, *face.text), summary=" · ".join(filter(None, summary)))

    @cached_property
    def _described(self) -> Descriptions:
        return Descriptions(self._game.rules, self._game.source, self._game.variants)

    @cached_property
    def _rows(self) -> dict[Face, tuple[Kind, int]]:
        rules = self._game.rules
        kinds = (kind for kind in rules.graph.kinds if kind.name in rules.rows and rules.rows[kind.name].code_entries)
        catalogues = {kind: cards for kind in kinds if (cards := catalogue(rules, kind))}
        return {sort.face: (kind, row) for kind, cards in catalogues.items() for row, sort in cards.sorts.items()}
