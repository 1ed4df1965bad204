"""Turns a seat's view into a vector of fixed length. It is given only the view, so it can leak nothing."""

from __future__ import annotations

import zlib

import numpy as np
from numpy.typing import NDArray

from rulespec.interface.game import Game
from rulespec.interface.views import Held, Seen, View, type_of
from rulespec_interpreter.graph import limits
from rulespec_interpreter.graph.stores import Holder, Store, Variable
from rulespec_interpreter.graph.things import NONE, Form, members

Vector = NDArray[np.float32]

_HASHED = 64


class Features:
    """`layout` gives the part of the vector for each name. `low` and `high` bound each feature."""

    def __init__(self, game: Game, vocabulary: int) -> None:
        self._stores = game.viewer.stores
        self._last: dict[tuple[int | None, int], tuple[tuple[Seen, ...], Vector]] = {}
        parts = {"(seat)": [(0, 1)] * game.players, "(deciding)": [(0, 1)] * game.players}
        parts |= {store.title: _bounds(store) * store.size for store in self._stores}
        parts |= {"(moment)": [(0, 1)] * _HASHED, "(said)": [(0, limits.LARGEST_SET_MEMBER)] * vocabulary}
        ends = np.cumsum([len(bounds) for bounds in parts.values()]).tolist()
        self.layout = {name: slice(end - len(parts[name]), end) for name, end in zip(parts, ends, strict=True)}
        self.low, self.high = np.array([pair for bounds in parts.values() for pair in bounds], np.float32).T.copy()

    def of(self, view: View, said: list[int]) -> Vector:
        vector: Vector = np.zeros_like(self.low)
        layout = self.layout
        vector[layout["(seat)"]][view.seat] = 1
        if view.actor is not None and view.actor >= 0:
            vector[layout["(deciding)"]][view.actor] = 1
        for position, (store, values) in enumerate(zip(self._stores, view.stores, strict=True)):
            vector[layout[store.title]] = self._part((view.seat, position), store, values)
        # Which decision this is, and the values named in its rule, have no fixed form. Two bits each make clashes rare.
        for part in (view.moment, *view.locals):
            code = zlib.crc32(repr(part).encode())
            vector[layout["(moment)"]][[code % _HASHED, (code >> 16) % _HASHED]] = 1
        np.add.at(vector[layout["(said)"]], said, 1)
        return vector

    def _part(self, key: tuple[int | None, int], store: Store, values: tuple[Seen, ...]) -> Vector:
        """Only the rows that have changed since this seat last looked are filled again."""
        if key in self._last:
            before, rows = self._last[key]
            changed = [] if before is values else [n for n, seen in enumerate(values) if seen != before[n]]
        else:
            rows = np.zeros_like(self.low[self.layout[store.title]]).reshape(store.size, -1)
            changed = [*range(store.size)]
        for owner in changed:
            rows[owner] = 0
            _fill(rows[owner], store, values[owner])
        self._last[key] = values, rows
        return rows.ravel()


def _bounds(store: Store) -> list[tuple[int, int]]:
    """For one owner: the value, and then a flag if it can be hidden."""
    if isinstance(store, Holder):
        size = store.kind.size
        per_component = [(0, size)] * (size * (2 if store.shape == "pile" else 1))
        return [(0, size), *per_component, *[(0, 1)] * (2 if store.seen_by else 0)]
    type = type_of(store)
    largest = limits.LARGEST_NUMBER
    low, high = (store.lowest, store.highest) if isinstance(store, Variable) else (-largest, largest)
    if type.form is Form.NUMBER:
        value = [(min(low, 0), max(high, 1))]
    elif type.form is Form.NUMBERS:
        value = [(0, 1)] * (high - low + 1 if isinstance(store, Variable) else _HASHED)
    else:
        value = [(0, 1)] * (type.kind.size if type.kind else 1)
    return value + [(0, 1)] * bool(store.seen_by)


def _fill(row: Vector, store: Store, seen: Seen) -> None:
    if isinstance(seen, Held):
        assert isinstance(store, Holder)
        row[0] = seen.count or 0
        for position, component in enumerate(seen.components or ()):
            row[1 + component] += 1
            if store.shape == "pile" and not seen.buried <= position < seen.buried + seen.shuffled:
                row[1 + store.kind.size + component] = len(seen.components or ()) - position
        if store.seen_by:
            row[-2:] = seen.components is None, seen.count is None
    elif seen is None:
        row[-1] = 1
    elif type_of(store).is_set:
        # A set of numbers spans no more places than it has, so no two members share one.
        row[[member % (len(row) - bool(store.seen_by)) for member in members(seen)]] = 1
    elif type_of(store).form is not Form.THING:
        row[0] = seen
    elif seen != NONE:
        row[seen] = 1
