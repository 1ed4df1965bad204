"""The step of a decision at which a tile or a shaped piece is turned and placed by hand."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rulespec.cards.tiles import poses_of
from rulespec.interface.state import Choice
from rulespec.table.evaluator import tickets_by_action
from rulespec.table.looks import looks_of
from rulespec.table.maps import tinted
from rulespec.table.menu import Menu
from rulespec.table.scene import Piece, thing_id
from rulespec_interpreter.graph.expressions import Local
from rulespec_interpreter.graph.nodes import Action
from rulespec_interpreter.graph.things import Kind
from rulespec_interpreter.graph.walking import reachable


class Placement(NamedTuple):
    pose: int
    cell: str  # its id in the scene
    steps: tuple[int, int]  # positions among the `things` of the menu, and then among those of the next
    choice: Choice | None  # unless more is picked after it


class Placing(NamedTuple):
    kind: Kind
    placements: list[Placement]

    @property
    def poses(self) -> list[int]:
        """All that the piece can be turned to, even those that fit nowhere."""
        assert self.kind.poses
        each = self.kind.poses.each
        return reachable((one.pose for one in self.placements), lambda pose: (each[pose].turned, each[pose].flipped))


def in_hand(menu: Menu, kind: Kind) -> list[Piece]:
    """Each thing of a kind, as it looks to the player who decides."""
    game = menu.state.game
    assert menu.state.actor is not None
    looks = looks_of(game)
    token = looks.pieces(game.rules.graph.players)[menu.state.actor]
    return tinted(looks.pieces(kind), token.colour)


def pictured(menu: Menu, is_whole: bool) -> list[Piece]:
    """The poses or the pieces that a step is about: those that are picked next, or else the pose that has been."""
    if found := placing(menu):
        poses = sorted({one.pose for one in found.placements})
        return [in_hand(menu, found.kind)[pose] for pose in poses]
    things = [one for action in menu.offered for one in _still_to_pick(menu, action, is_whole)]
    if not things:
        things = [(kind, value) for local, value in menu.made if (kind := _kind_of_pose(local))]
    pieces = (in_hand(menu, kind)[value] for kind, value in dict.fromkeys(things))
    return list({piece.name: piece for piece in pieces}.values())


def _kind_of_pose(local: Local) -> Kind | None:
    kind = local.type.kind
    return kind if kind and kind.poses and not local.type.is_set else None


def _still_to_pick(menu: Menu, action: Action, is_whole: bool) -> Iterator[tuple[Kind, int]]:
    """Every pose in its choices, where those are listed whole. Otherwise its next pick, if that can be drawn."""
    poses = {number: kind for number, pick in enumerate(action.picks) if (kind := _kind_of_pose(pick.local))}
    rest = action.picks[len(menu.made) :]
    if is_whole and poses:
        tickets = tickets_by_action(menu.state)[action]
        choices = (choice for choice in menu.choices() if choice.ticket in tickets)
        yield from ((kind, choice.picks[number]) for choice in choices for number, kind in poses.items())
    elif rest and not rest[0].sizes and (kind := rest[0].local.type.kind) and (kind.poses or poses_of(kind)):
        yield from ((kind, value) for value in menu.next_picks(action))


def placing(menu: Menu) -> Placing | None:
    """If the next two picks are a pose of one piece and a cell, in either order."""
    made = len(menu.made)
    kinds = [[pick.local.type.kind for pick in action.picks[made : made + 2]] for action in menu.offered]
    pairs = [pair for pair in kinds if len(pair) == 2 and any(one and one.board for one in pair)]
    kind = next((one for pair in pairs for one in pair if one and one.poses), None)
    if kind is None or kind.poses is None or menu.has_subsets:
        return None
    poses = {thing_id(kind, pose): pose for pose in range(kind.size)}
    placements = []
    for position, first in enumerate(menu.things):
        for following, second in enumerate(first.then.things):
            targets = [*first.targets, *second.targets]
            pose = [poses[one] for one in targets if one in poses]
            cell = [one for one in targets if one not in poses]
            if len(pose) == len(cell) == 1:
                placements.append(Placement(pose[0], cell[0], (position, following), second.then.choice))
    is_one_piece = len({kind.poses.each[one.pose].upright for one in placements}) == 1
    return Placing(kind, placements) if is_one_piece else None
