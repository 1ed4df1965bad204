"""Recognises the loop that draws several components from a bag, one chance event after another."""

from __future__ import annotations

from typing import NamedTuple

from rulespec_interpreter.graph.expressions import Expr, Local, Op
from rulespec_interpreter.graph.nodes import Assign, Branch, Graph, Jump, Move, Node, Offer, Tell


class DrawLoop(NamedTuple):
    """While the source has any, going round the loop does nothing but count down and draw."""

    source: Expr
    move: Move
    left: Local  # how many more are wanted, after the one in hand
    top: Node


def draw_loop(pause: Node, graph: Graph) -> DrawLoop | None:
    if not pause.draw or not pause.draw.target or not isinstance(pause.exit, Offer):
        return None
    (action,) = pause.exit.actions
    among = action.picks[0].among
    drawn = action.then
    audiences = set(graph.audiences.values())
    changes = [
        effect
        for effect in drawn.effects
        if not isinstance(effect, Tell) and not (isinstance(effect, Assign) and effect.local in audiences)
    ]
    match changes, drawn.exit:
        case [Move() as move], Jump(Node(exit=Branch(is_wanted)) as top) if top.loop and top.draw is pause.draw:
            places = (*among.args, move.place)
            are_apart = all(place.op is Op.PLACE for place in places) and places[0].data is not move.place.data
            if among.op is Op.CONTENTS and are_apart and len(is_wanted.free) == 1:
                (left,) = is_wanted.free
                return DrawLoop(places[0], move, left, top)
    return None
