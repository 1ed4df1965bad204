"""A slow, literal reading of the typed action graph, which shares nothing with lowering.

Both back ends run the same lowered code, so only something like this can notice a mistake in lowering.
"""

import operator
from copy import copy
from itertools import combinations

from interpreter import graph, limits
from interpreter.expressions import Op
from interpreter.stores import Holder, Variable
from interpreter.things import NONE, Form, members


class Broke(Exception):
    pass


def require(condition):
    if not condition:
        raise Broke


def unpacked(type, value, lowest=0):
    return frozenset(bit + lowest for bit in members(value)) if type.is_set else value


OPERATORS = {
    Op.ADD: operator.add,
    Op.SUBTRACT: operator.sub,
    Op.MULTIPLY: operator.mul,
    Op.DIVIDE: operator.floordiv,
    Op.REMAINDER: operator.mod,
    Op.MIN: min,
    Op.MAX: max,
    Op.EQUAL: operator.eq,
    Op.LESS: operator.lt,
    Op.NOT: operator.not_,
    Op.UNION: operator.or_,
    Op.WITHIN: operator.and_,
    Op.WITHOUT: operator.sub,
    Op.COUNT: len,
    Op.ANY: bool,
    Op.MEMBER: lambda member, among: member in among,
    Op.FROM: lambda start, among: min(among, key=lambda one: (one < start, one), default=NONE),
}


class Walker:
    """Sets are frozensets. A place is a pair of lists: what is shuffled, and what lies in order above it."""

    def __init__(self, game_graph, floor):
        self.floor, self.locals, self.values, self.places = floor, {}, {}, {}
        for store in game_graph.stores:
            for owner, start in enumerate(getattr(store, "starts", ())):
                if isinstance(store, Variable):
                    self.values[store, owner] = unpacked(store.type, start, store.lowest)
                elif isinstance(store, Holder):
                    held = list(members(start))
                    self.places[store.kind, store.first_place + owner] = (
                        ([], held) if store.shape == "pile" else (held, [])
                    )
        self.run(game_graph.starts[0])

    def find(self, kind, component):
        require(component != NONE)
        return next(
            place
            for (of, place), (loose, ordered) in self.places.items()
            if of is kind and component in loose + ordered
        )

    def numbers(self, lowest, highest):
        require(lowest > highest or (self.floor <= lowest and highest <= limits.LARGEST_SET_MEMBER))
        return frozenset(range(lowest, highest + 1))

    def each(self, expr):
        outer, found = copy(self.locals), {}
        for member in sorted(self.value(expr.args[0])):
            self.locals[expr.data] = member
            found[member] = self.value(expr.args[1])
        self.locals = outer
        return found

    def owner(self, expr):
        owner = self.value(expr) if expr else 0
        require(owner != NONE)
        return owner

    def value(self, expr):
        value, args = self.value, expr.args
        match expr.op:
            case Op.CONST:
                return unpacked(expr.type, expr.data)
            case Op.LOCAL:
                return self.locals[expr.data]
            case Op.READ:
                return self.values[expr.data, self.owner(args[0] if args else None)]
            case Op.PLACE:
                return expr.data.first_place + self.owner(args[0] if args else None)
            case Op.LOOKUP:
                return unpacked(expr.type, expr.data[1][self.owner(args[0])])
            case Op.CAST:
                return min(max(value(args[0]), expr.data[0]), expr.data[1]) if expr.data else value(args[0])
            case Op.FAIL:
                raise Broke
            case Op.AND:
                return value(args[0]) and value(args[1])
            case Op.OR:
                return value(args[0]) or value(args[1])
            case Op.IF:
                return value(args[1] if value(args[0]) else args[2])
            case Op.FILTER:
                return frozenset(member for member, holds in self.each(expr).items() if holds)
            case Op.GATHER:
                return frozenset().union(*self.each(expr).values())
            case Op.SUM:
                return sum(self.each(expr).values())
            case Op.HIGHEST | Op.MOST:
                found = self.each(expr)
                require(found or expr.op is Op.MOST)
                best = max(found.values(), default=0)
                return best if expr.op is Op.HIGHEST else frozenset(one for one in found if found[one] == best)
        return self.operation(expr, *map(value, args))

    def operation(self, expr, a, *rest):
        kind = expr.args[0].type.kind
        match expr.op:
            case Op.SINGLE:
                return self.numbers(a, a) if expr.type.form is Form.NUMBERS else frozenset([a]) - {NONE}
            case Op.RANGE:
                return self.numbers(a, *rest)
            case Op.FIRST | Op.LAST:
                require(a or expr.type.form is Form.THING)
                return (min if expr.op is Op.FIRST else max)(a, default=NONE)
            case Op.CONTENTS:
                return frozenset(one for part in self.places[kind, a] for one in part)
            case Op.TOP:
                return [NONE, *self.places[kind, a][1]][-1]
            case Op.PLACE_OF:
                return self.find(kind, a)
            case Op.UNDER | Op.ABOVE:
                ordered = self.places[kind, self.find(kind, a)][1]
                if expr.op is Op.ABOVE:
                    return frozenset(ordered[ordered.index(a) + 1 :] if a in ordered else ordered)
                return [NONE, *ordered][ordered.index(a)] if a in ordered else NONE
            case Op.NEIGHBOUR | Op.STEP | Op.SLIDE | Op.SPREAD | Op.LINE:
                return self.on_board(expr, kind.board, a, *rest)
        require(expr.op not in (Op.DIVIDE, Op.REMAINDER) or rest[0])
        result = OPERATORS[expr.op](a, *rest)
        require(expr.type.form is not Form.NUMBER or abs(result) <= limits.LARGEST_NUMBER)
        return result

    def on_board(self, expr, board, cells, *rest):
        def ray(cell, direction, through):
            passed = []
            while (cell := board.steps[direction][cell]) in through and cell not in passed:
                passed.append(cell)
            return passed

        match expr.op:
            case Op.NEIGHBOUR:
                require(rest[0] != NONE)
                return NONE if cells == NONE else board.steps[rest[0]][cells]
            case Op.STEP if rest:
                return frozenset(board.steps[direction][cell] for cell in cells for direction in rest[0]) - {NONE}
            case Op.STEP:
                return frozenset(other for cell in cells for other in members(board.neighbours[cell]))
            case Op.SLIDE:
                return frozenset(
                    one for cell in cells for direction in rest[0] for one in ray(cell, direction, rest[1])
                )
            case Op.LINE:
                return any(len({cell, *ray(cell, way, cells)}) >= expr.data for cell in cells for way in rest[0])
        reached = cells & rest[0]
        while more := {other for cell in reached for other in members(board.neighbours[cell])} & rest[0] - reached:
            reached |= more
        return reached

    def put(self, kind, place, loose, ordered):
        holder = kind.places[place][0]
        self.places[kind, place] = (loose, ordered) if holder.shape == "pile" else (loose + ordered, [])
        require(len(loose + ordered) <= holder.limit)

    def move(self, move):
        kind, what, place = move.place.type.kind, self.value(move.what), self.value(move.place)
        waiting = set(what) if move.what.type.is_set else {what} - {NONE}
        while waiting:
            stacked = [one for one in self.places[kind, self.find(kind, min(waiting))][1] if one in waiting]
            component = stacked[-1 if move.underneath else 0] if stacked else min(waiting)
            waiting.remove(component)
            source = self.find(kind, component)
            self.places[kind, source] = tuple(
                [one for one in part if one != component] for part in self.places[kind, source]
            )
            loose, ordered = self.places[kind, place]
            require(not (move.underneath and loose))
            self.put(kind, place, loose, [component, *ordered] if move.underneath else [*ordered, component])

    def effect(self, effect):
        match effect:
            case graph.Assign(local, value):
                self.locals[local] = self.value(value)
            case graph.Write(variable, owner, value):
                for one in self.value(owner) if owner and owner.type.is_set else [self.owner(owner)]:
                    self.values[variable, one] = stored = self.value(value)
                    require(
                        all(
                            variable.lowest <= n <= variable.highest
                            for n in (stored if variable.type.is_set else [stored])
                        )
                    )
            case graph.Move():
                self.move(effect)
            case graph.Swap(one, other):
                kind, one, other = one.type.kind, self.value(one), self.value(other)
                first, second = self.places[kind, one], self.places[kind, other]
                self.put(kind, one, *second)
                self.put(kind, other, *first)
            case graph.Shuffle(place):
                loose, ordered = self.places[place.type.kind, self.value(place)]
                self.places[place.type.kind, self.value(place)] = loose + ordered, []
            case graph.Tell():
                for blank in graph.blanks(effect.text):
                    self.value(blank)

    def run(self, node):
        while True:
            for effect in node.effects:
                self.effect(effect)
            match stop := node.exit:
                case graph.Jump(to):
                    node = to
                case graph.Branch(condition, then, otherwise):
                    node = then if self.value(condition) else otherwise
                case graph.Fail():
                    raise Broke
                case graph.End():
                    self.stop, self.actor, self.winners = stop, None, self.value(stop.winners)
                    return
                case graph.Offer(actor=actor):
                    if destination := stop.actions[0].label.subject:
                        self.value(destination)
                    self.stop, self.actor = stop, self.owner(actor) if actor else -1
                    return

    def ways(self, picks):
        if not picks:
            yield ()
            return
        pick, among = picks[0], sorted(self.value(picks[0].among))
        if pick.sizes:
            least, most = map(self.value, pick.sizes)
            among = [frozenset(some) for size in range(max(least, 0), most + 1) for some in combinations(among, size)]
        for one in among:
            self.locals[pick.local] = one
            if pick.condition is None or self.value(pick.condition):
                yield from ((one, *rest) for rest in self.ways(picks[1:]))

    def choices(self):
        """Each as (action, the values of its picks)."""
        found = []
        for action in self.stop.actions:
            if not (action.last_resort and found) and all(map(self.value, action.conditions)):
                found += [(action, picked) for picked in self.ways(action.picks)]
        require(found)
        return found

    def take(self, action, picked):
        self.locals.update(zip((pick.local for pick in action.picks), picked, strict=True))
        self.run(action.then)
