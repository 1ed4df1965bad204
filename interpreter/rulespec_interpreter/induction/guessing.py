"""Guesses lemmas at each station, from the layout of the state and from sampled games. The likeliest come first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache, reduce
from itertools import combinations
from operator import or_

from rulespec_interpreter.graph.faults import Trouble
from rulespec_interpreter.graph.nodes import Offer
from rulespec_interpreter.graph.things import Kind, Role
from rulespec_interpreter.induction.equalities import equalities
from rulespec_interpreter.induction.formulas import Formula, Sample, columns, folded
from rulespec_interpreter.induction.guesses import Bound, Guess, Key, Landmarks, MemberBound
from rulespec_interpreter.induction.probes import Probes
from rulespec_interpreter.induction.stations import START, Station, Stations
from rulespec_interpreter.induction.vocabulary import Vocabulary, VocabularyBuilder
from rulespec_interpreter.lowered import ENDED, Value
from rulespec_interpreter.lowering.flow import Lowering

_LARGEST_LANDMARK = 100_000
_FEW_VALUES = 2500
_FEW_OWNERS = 16
_FEW_TO_PAIR = 10
_FEW_KEYS = 12
_MOST_KEYS = 260
_MOST_KEY_VALUES = 32
_SAMPLES_A_KEY = 2
_FIRM_SAMPLES = 4
_FEW_SAMPLES = 50
_MOST_SURPRISES = 1  # in the last third of the samples, for a guess that was fitted to the rest

# A number to bound for each value of a key. To bound 0 says only which values the key can have.
_KeyedNumber = tuple[Formula, tuple[Formula, ...]]


class Guesser:
    def __init__(self, lowering: Lowering, stations: Stations, probes: Probes) -> None:
        self.lowering = lowering
        self.stations = stations
        self.probes = probes
        builder = VocabularyBuilder(lowering, stations)
        self.layouts = builder.layouts
        self.is_small = len(builder.values) <= _FEW_VALUES and all(one.kind.size <= _FEW_OWNERS for one in self.layouts)
        self.vocabulary = cache(builder.vocabulary)
        self._constants = _constants(builder.values)
        self.landmarks = cache(lambda number, sign: Landmarks({sign * one for one in self._constants}, set()))
        sites = lowering.program.faults
        self.invariants = list(dict.fromkeys(site.subject for site in sites if site.trouble is Trouble.INVARIANT))

    def guesses(self, station: Station, samples: Sequence[Sample], is_thorough: bool) -> list[Guess]:
        if station == START:
            return []
        return list(_AtStation(self, station, samples).guesses(is_thorough))


def _constants(values: list[Value]) -> set[int]:
    """What the rules compare numbers with is likely to bound them."""
    compared = {
        arg.lo for value in values if value.op in ("lt", "le", "eq", "ne") for arg in value.args if arg.is_const
    }
    others = {arg.lo for value in values if value.op in ("min", "max", "select") for arg in value.args if arg.is_const}
    nearby = {constant + step for constant in {0, *compared} for step in (-1, 0, 1)}
    return {constant for constant in nearby | others if abs(constant) <= _LARGEST_LANDMARK}


class _AtStation:
    def __init__(self, guesser: Guesser, station: Station, samples: Sequence[Sample]) -> None:
        self._guesser = guesser
        self._station = station
        self._vocabulary: Vocabulary = guesser.vocabulary(station)
        self._column = columns(samples, guesser.stations.slot, guesser.probes.value)
        self._broken = guesser.probes.broken_invariants(samples[:_FEW_SAMPLES])
        self._size = len(samples)
        self._fitted = 2 * len(samples) // 3

    def guesses(self, is_thorough: bool) -> Iterator[Guess]:
        vocabulary = self._vocabulary
        if not self._size:
            yield Guess(0)
        yield from map(Guess, vocabulary.layout)
        yield from (Guess(("invariant", name)) for name in self._guesser.invariants if name not in self._broken)
        facts = (*self._unchanged(), *self._sources_of_picks(), *self._relations())
        yield from (Guess(fact) for fact in facts if all(self._column(fact)))
        counts = list(self._counts())
        entries = [entry for _, array in vocabulary.arrays for entry in array]
        wanted = self._all_to_bound(counts, entries) if is_thorough else self._few_to_bound(counts)
        bounds = [bound for number, key in wanted if number not in key for bound in self._bounds(number, key)]
        yield from (bound for bound, is_firm in bounds if is_firm)
        if self._size:
            yield from map(Guess, equalities([*vocabulary.scalars, *counts, *entries], self._column))
        yield from self._members()
        if self._station > ENDED:
            yield Guess(("ready",))
        yield from (bound for bound, is_firm in bounds if not is_firm)

    def _few_to_bound(self, counts: list[Formula]) -> Iterator[_KeyedNumber]:
        for number in (*self._summaries(), *self._vocabulary.scalars, *counts):
            yield number, ()
        if key := self._key(self._vocabulary.control, _FEW_KEYS):
            yield from ((number, key) for number in (0, *counts))

    def _all_to_bound(self, counts: list[Formula], entries: list[Formula]) -> Iterator[_KeyedNumber]:
        summaries = list(self._summaries())
        numbers = [*summaries, *self._vocabulary.scalars, *counts, *self._masked_counts()]
        for number in (*numbers, *entries, *self._pairs(summaries)):
            yield number, ()
        for key in self._finer_keys():
            yield from ((number, key) for number in (0, *numbers, *entries[:_FEW_OWNERS]))

    def _sources_of_picks(self) -> Iterator[Formula]:
        """A player mostly picks a component from a place of their own."""
        lowering = self._guesser.lowering
        node = lowering.program.pauses[self._station] if self._station > ENDED and self._size else None
        actions = node.exit.actions if node and isinstance(node.exit, Offer) and node.exit.actor else []
        kinds = {pick.local.type.kind for action in actions for pick in action.picks}
        for number in range(len(self._guesser.stations.sets_picked_from(self._station)) if kinds else 0):
            for kind, owner, places in self._vocabulary.holders:
                if kind in kinds and owner is lowering.graph.players:
                    yield from (("within", ("options", number), own) for own in self._indexed(owner, places))

    def _unchanged(self) -> Iterator[Formula]:
        """What `before` reads is often still the same at a chance event."""
        names = self._guesser.stations.names
        for register, copy in self._guesser.lowering.storage.previous.items():
            yield ("all", *[("eq", *pair) for pair in zip(names[register], names[copy], strict=True)])

    def _indexed(self, owner: Kind | None, entries: list[Formula]) -> list[Formula]:
        return [("at", thing, *entries) for thing in self._varying(self._vocabulary.things.get(owner, []))]

    def _varying(self, formulas: list[Formula]) -> list[Formula]:
        """Without those that the samples show to be constant, or the same as another."""
        firsts = {tuple(self._column(formula)): formula for formula in reversed(formulas)}
        distinct = [formula for column, formula in reversed(firsts.items()) if len(set(column)) > 1]
        return distinct if self._size > 1 else formulas

    def _relations(self) -> Iterator[Formula]:
        vocabulary = self._vocabulary
        for kind in dict.fromkeys([*vocabulary.sets, *vocabulary.things]):
            singles = vocabulary.things.get(kind, []) if kind else self._small_numbers()
            own = [*vocabulary.sets.get(kind, ()), *[("bit", single) for single in singles]]
            own = [one for one in own if not self._size or any(self._column(one))]
            places = vocabulary.places.get(kind, []) if kind else []
            owned = [one for of, owner, each in vocabulary.holders if of is kind for one in self._indexed(owner, each)]
            for a, b in (*combinations(own, 2), *[(a, b) for a in own for b in (*owned, *places)]):
                yield from (("eq", ("and", a, b), 0), ("within", a, b), ("within", b, a))
                if kind:
                    yield ("eq", ("or", a, b), kind.everything)

    def _small_numbers(self) -> list[Formula]:
        """As members of a set of numbers, whose first bit mostly stands for 0 or 1."""
        if not self._vocabulary.sets.get(None):
            return []
        cells = self._guesser.stations.cells
        small = [one for one in self._vocabulary.scalars if cells[str(one)][0].hi <= _MOST_KEYS]
        return [*small, *[("sub", one, 1) for one in small]]

    def _counts(self) -> Iterator[Formula]:
        for sets in (*self._vocabulary.sets.values(), *self._vocabulary.places.values()):
            yield from (("count", one) for one in sets if not isinstance(one, tuple) or one[0] != "gather")
        yield from (("count", one) for one in self._vocabulary.blanks)
        for _, owner, places in self._vocabulary.holders:
            yield from (("count", one) for one in self._indexed(owner, places))

    def _masked_counts(self) -> Iterator[Formula]:
        for kind, owner, places in self._vocabulary.holders:
            if owner is None or owner.role is Role.PLAYER:
                yield from (("count", ("and", one, mask)) for one in places for mask in self._vocabulary.masks[kind])

    def _summaries(self) -> Iterator[Formula]:
        """Of an array: its ends, the entries that a local names, and the ends among the others or a local set."""
        for owner, entries in self._vocabulary.arrays:
            yield from (folded("min", entries), folded("max", entries), *self._indexed(owner, entries))
            things = self._varying(self._vocabulary.things.get(owner, []))
            others = [("without", (1 << len(entries)) - 1, ("bit", thing)) for thing in things[:1]]
            groups = [*others, *self._varying(self._vocabulary.sets.get(owner, []))]
            for among in groups if len(entries) <= _FEW_OWNERS else ():
                register = self._guesser.stations.cells[str(entries[0])][0]
                for end, beyond in (("min", register.hi), ("max", register.lo)):
                    yield folded(end, [("select", ("has", among, n), one, beyond) for n, one in enumerate(entries)])

    def _pairs(self, summaries: list[Formula]) -> Iterator[Formula]:
        things = {thing for some in self._vocabulary.things.values() for thing in some}
        numbers = [one for one in (*self._vocabulary.scalars, *summaries) if one not in things]
        for a, b in combinations([one for one in numbers if len(set(self._column(one))) > 2][:_FEW_TO_PAIR], 2):
            yield from (("add", a, b), ("sub", a, b))

    def _members(self) -> Iterator[Guess]:
        vocabulary = self._vocabulary
        for kind in filter(None, dict.fromkeys([*vocabulary.sets, *vocabulary.places, *vocabulary.things])):
            sets = [*vocabulary.sets.get(kind, ()), *vocabulary.places.get(kind, ())]
            singles = [("bit", thing) for thing in vocabulary.things.get(kind, ())]
            for bits in (*sets, *[("without", kind.everything, one) for one in sets], *singles):
                seen = reduce(or_, self._column(bits), 0)
                is_steady = seen == reduce(or_, self._column(bits)[: self._fitted], 0)
                if 0 < seen < kind.everything and (is_steady or kind.board):
                    yield MemberBound(bits, seen)

    def _key(self, candidates: Sequence[Formula], most: int) -> tuple[Formula, ...]:
        """As many of the small values as the samples can tell apart, with so many combinations at most."""
        key: list[Formula] = []
        for candidate in dict.fromkeys(candidates):
            combinations_ = len(set(zip(*map(self._column, [*key, candidate]), strict=True)))
            is_small = 1 < len(set(self._column(candidate))) <= _MOST_KEY_VALUES
            if is_small and combinations_ <= min(most, self._size // _SAMPLES_A_KEY):
                key.append(candidate)
        return tuple(key)

    def _finer_keys(self) -> list[tuple[Formula, ...]]:
        """Who is active; that with the locals and the other players that are noted; and that with all else."""
        vocabulary = self._vocabulary
        players = [one for kind, some in vocabulary.things.items() if kind and kind.role is Role.PLAYER for one in some]
        control = [*vocabulary.control, *players]
        candidates = (vocabulary.control[:1], control, [*control, *vocabulary.scalars])
        return list(filter(None, dict.fromkeys(self._key(some, _MOST_KEYS) for some in candidates)))

    def _bounds(self, number: Formula, key: Sequence[Formula]) -> Iterator[tuple[Guess, bool]]:
        """Also whether each is firm: many samples reach it or, with a key, the key decides the number."""
        values = self._column(number)
        for sign in (1, -1) if number else (1,):
            if not key:
                most: dict[Key, int] = {(): max(values) if sign > 0 else -min(values)} if values else {}
                is_firm = not values or values.count(sign * most[()]) >= min(_FIRM_SAMPLES, self._size)
            elif (fitted := self._fit(values, sign, key)) and (not number or len(set(fitted.values())) > 1):
                most = fitted
                is_firm = len(set(zip(values, *map(self._column, key), strict=True))) == len(most)
            else:
                continue
            landmarks = self._guesser.landmarks(number, sign)
            landmarks.seen.update(most.values())
            yield Bound(number, sign, key, most, landmarks), is_firm

    def _fit(self, values: list[int], sign: int, keys: Sequence[Formula]) -> dict[Key, int] | None:
        """None if there are many bounds, and they were still moving at the end of the samples."""
        most: dict[Key, int] = {}
        surprises = 0
        for position, (value, key) in enumerate(zip(values, zip(*map(self._column, keys), strict=True), strict=True)):
            if most.setdefault(key, sign * value) < sign * value:
                most[key] = sign * value
                surprises += position >= self._fitted
        return most if surprises <= _MOST_SURPRISES or len(most) <= _FEW_KEYS else None
