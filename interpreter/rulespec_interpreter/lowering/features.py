"""Lowers the tracing of a feature: a walk from one side, over the parts of tiles that are joined to it."""

from __future__ import annotations

from collections.abc import Callable

from rulespec_interpreter.graph.features import Tracing, Wanted
from rulespec_interpreter.graph.things import DIRECTIONS, NONE, set_of
from rulespec_interpreter.lowered import Register, Value
from rulespec_interpreter.lowering.boards import Geometry, opposite
from rulespec_interpreter.lowering.code import Code, lift

_WAYS = len(DIRECTIONS)


class FeatureTracer:
    """A part of a tile is numbered as its lowest side is. Those found so far wait in one queue."""

    def __init__(self, geometry: Geometry, tracing: Tracing, pose_on: Callable[[Value], Value]) -> None:
        self.code: Code = geometry.code
        self.geometry = geometry
        self.wanted = tracing.wanted
        self.pose_on = pose_on
        poses = tracing.laid.type.of.poses
        assert poses
        # Each table has a row for an empty cell, and then one for each pose.
        self._values = [NONE] * _WAYS
        self._parts = [0] * _WAYS
        self._joined = [0] * _WAYS
        for pose in poses.each:
            for side in map(pose.sides.get, range(_WAYS)):
                self._values.append(side.value if side else NONE)
                self._parts.append(side.part if side else 0)
                self._joined.append(set_of(way for way, other in pose.sides.items() if other == side))
        self._last_side = geometry.size * _WAYS - 1
        self._queue = Register("parts", 0, self._last_side, geometry.size * len(poses.each[0].sides))

    def _entry(self, table: list[int], pose: Value, direction: Value) -> Value:
        code = self.code
        return code.table(table, code.add(code.mul(code.add(pose, 1), _WAYS), direction))

    def _part(self, cell: Value, pose: Value, direction: Value) -> Value:
        return self.code.add(self.code.mul(cell, _WAYS), self._entry(self._parts, pose, direction))

    def _split(self, side: Value) -> tuple[Value, Value]:
        return self.code.div(side, lift(_WAYS)), self.code.mod(side, lift(_WAYS))

    def trace(self, start: Value) -> Value:
        code = self.code
        cell, direction = self._split(start)
        code.put(self._queue, self._part(cell, self.pose_on(cell), direction), 0)
        found = code.variable(1, 0, self._queue.size)
        done = code.variable(0, 0, self._queue.size)
        result = self._result()
        with code.loop():
            code.leave_if(code.eq(code.load(done), code.load(found)))
            part = code.load(self._queue, self._in_queue(done))
            code.put(done, code.add(code.load(done), 1))
            if self.wanted is Wanted.LOWEST_SIDE:
                code.put(result, code.min(code.load(result), part))
            elif self.wanted is Wanted.CELLS:
                code.put(result, code.union(code.load(result), code.bit(self._split(part)[0])))
            self._follow(part, found, result)
        return code.load(result)

    def _result(self) -> Register:
        if self.wanted is Wanted.LOWEST_SIDE:
            return self.code.variable(self._last_side, 0, self._last_side)
        return self.code.variable(0, 0, (1 << self.geometry.size) - 1 if self.wanted is Wanted.CELLS else 1)

    def _in_queue(self, position: Register) -> Value:
        return self.code.known(self.code.load(position), 0, self._queue.size - 1)

    def _follow(self, part: Value, found: Register, result: Register) -> None:
        """Queues what lies beyond each side of a part."""
        code = self.code
        cell, first = self._split(part)
        pose = self.pose_on(cell)
        value = self._entry(self._values, pose, first)
        with code.each(self._entry(self._joined, pose, first)) as direction:
            beyond = self.geometry.neighbour(cell, direction)
            with code.when(code.ne(beyond, NONE)):
                beyond = code.known(beyond, 0, self.geometry.size - 1)
                other = self.pose_on(beyond)
                facing = code.table([opposite(way) for way in range(_WAYS)], direction)
                if self.wanted is Wanted.IS_OPEN:
                    code.put(result, code.union(code.load(result), code.eq(other, NONE)))
                meets = code.both(code.ne(value, NONE), code.eq(self._entry(self._values, other, facing), value))
                with code.when(meets):
                    self._add(self._part(beyond, other, facing), found)

    def _add(self, part: Value, found: Register) -> None:
        """Features are short, so a search of the queue costs less than clearing a mark for each side of the map."""
        code = self.code
        position = code.variable(0, 0, self._queue.size)
        with code.loop():
            code.leave_if(code.eq(code.load(position), code.load(found)))
            code.leave_if(code.eq(code.load(self._queue, self._in_queue(position)), part))
            code.put(position, code.add(code.load(position), 1))
        with code.when(code.eq(code.load(position), code.load(found))):
            code.put(self._queue, part, self._in_queue(found))
            code.put(found, code.add(code.load(found), 1))
