"""The numbers and sets that lemmas may be about, and how components are laid out. All of it is only a guess."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from rulespec_interpreter.graph.stores import Variable
from rulespec_interpreter.graph.things import NUMBER, Form, Kind, Role, Type, set_of
from rulespec_interpreter.induction.formulas import Formula
from rulespec_interpreter.induction.stations import START, Station, Stations
from rulespec_interpreter.induction.theorems import ComponentTheorems
from rulespec_interpreter.lowered import Register, Value, flatten
from rulespec_interpreter.lowering.flow import Lowering
from rulespec_interpreter.lowering.variable_layouts import Array, Planes

_FEW_OWNERS = 16
_FEW_PILES = 4
_MOST_MASKS = 6
_LONGEST_ARRAY = 64


@dataclass
class Vocabulary:
    """Sets of numbers have no kind."""

    layout: list[Formula] = field(default_factory=list)
    control: list[Formula] = field(default_factory=list)  # who is active, and the locals
    scalars: list[Formula] = field(default_factory=list)
    things: dict[Kind | None, list[Formula]] = field(default_factory=lambda: defaultdict(list))
    sets: dict[Kind | None, list[Formula]] = field(default_factory=lambda: defaultdict(list))
    places: dict[Kind, list[Formula]] = field(default_factory=lambda: defaultdict(list))
    holders: list[tuple[Kind, Kind | None, list[Formula]]] = field(default_factory=list)  # of what, whose, and each
    arrays: list[tuple[Kind | None, list[Formula]]] = field(default_factory=list)  # whose, and each entry
    blanks: list[Formula] = field(default_factory=list)
    planes: list[tuple[Kind | None, list[Formula]]] = field(default_factory=list)
    masks: dict[Kind, list[int]] = field(default_factory=dict)  # groups of components that are worth counting


class VocabularyBuilder:
    def __init__(self, lowering: Lowering, stations: Stations) -> None:
        self._lowering = lowering
        self._stations = stations
        self._names = stations.names
        self.values = [part for body in lowering.program.blocks for part in flatten(body) if isinstance(part, Value)]
        for variable, stored in lowering.storage.variables.items():
            if isinstance(stored, Array) and variable.type.form is Form.NUMBER and 2 < variable.size <= _LONGEST_ARRAY:
                stations.tallies.add(stored.values)
        self.layouts = [
            ComponentTheorems(one, stations, self.values, lowering.graph)
            for one in lowering.storage.components.values()
        ]

    def vocabulary(self, station: Station) -> Vocabulary:
        found = Vocabulary()
        storage = self._lowering.storage
        for variable, stored in storage.variables.items():
            self._variable(found, variable, stored)
        for layout in self.layouts:
            if layout.contents:
                self._components(found, layout)
        for register, type in self._locals(station):
            (name,) = self._names[register]
            self._single(found, name, type)
            if not type.is_component and register.hi > register.lo:
                found.control.append(name)
        return found

    def _locals(self, station: Station) -> Iterator[tuple[Register, Type]]:
        lowering = self._lowering
        registers = lowering.values.registers
        if station > START:
            node = lowering.program.pauses[station]
            yield from ((registers[one], one.type) for one in lowering.liveness.live[node]) if node else ()
            yield from ((register, NUMBER) for register in lowering.program.stack[:1])
            return
        types = {register: local.type for local, register in registers.items()}
        for register in self._stations.slots:
            if register in types or (register.size == 1 and not register.starts):
                yield register, types.get(register, NUMBER)

    def _single(self, found: Vocabulary, name: Formula, type: Type) -> None:
        if type.is_set:
            found.sets[type.kind].append(name)
            return
        found.scalars.append(name)
        if type.form is Form.THING and type.kind:
            found.things[type.kind].append(name)

    def _variable(self, found: Vocabulary, variable: Variable, stored: object) -> None:
        if isinstance(stored, Planes):
            planes: list[Formula] = [self._names[plane][0] for plane in stored.planes.values()]
            if planes:
                found.planes.append((variable.owner, planes))
            found.sets[variable.owner] += planes
        elif isinstance(stored, Array):
            cells: list[Formula] = [*self._names[stored.values]]
            if len(cells) == 1 or (variable.type.is_set and len(cells) <= _FEW_OWNERS):
                for cell in cells:
                    self._single(found, cell, variable.type)
            elif len(cells) <= _LONGEST_ARRAY and not variable.type.is_set:
                found.arrays.append((variable.owner, cells))
                found.blanks += self._blanks(variable, cells)
            if variable is self._lowering.graph.active:
                found.control += cells

    def _blanks(self, variable: Variable, cells: list[Formula]) -> list[Formula]:
        """Which entries still have the lowest value that they began with, in each player's row if there are rows."""
        if set(variable.starts) != {variable.lowest}:
            return []
        seats = self._lowering.graph.players.size
        has_rows = variable.owner is not None and not variable.owner.board and len(cells) % seats == 0
        length = len(cells) // seats if has_rows and len(cells) > seats else len(cells)
        are_blank = [("eq", cell, variable.lowest) for cell in cells]
        return [("gather", *are_blank[first : first + length]) for first in range(0, len(cells), length)]

    def _components(self, found: Vocabulary, layout: ComponentTheorems) -> None:
        kind, contents = layout.kind, layout.contents
        found.layout += layout.guesses()
        found.places[kind] = contents
        found.things[kind] += layout.tops() if len(layout.tops()) <= _FEW_PILES else []
        owners = [one.values for one in kind.attributes.values() if one.type.kind and one.type.kind.role is Role.PLAYER]
        owned = [set_of(one for one, of in enumerate(row) if of == seat) for row in owners for seat in sorted(set(row))]
        found.masks[kind] = [*layout.counted_masks, *owned][:_MOST_MASKS]
        for holder in kind.holders:
            places = contents[holder.first_place : holder.first_place + holder.size]
            found.holders.append((kind, holder.owner, places))
            if holder.owner:
                found.sets[holder.owner].append(("gather", *places))
