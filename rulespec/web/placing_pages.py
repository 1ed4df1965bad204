"""What a browser is sent so that a piece can be turned and placed without asking the server."""

from __future__ import annotations

from rulespec.cards.tile_drawing import draw_tile
from rulespec.table.maps import on_the_page
from rulespec.table.menu import Menu, MenuItem
from rulespec.table.placing import in_hand, placing
from rulespec.web.pages import Message


def placing_page(menu: Menu, options: list[MenuItem]) -> Message | None:
    """The options are those of the page, which begin with the things of the menu."""
    found = placing(menu)
    if found is None:
        return None
    assert found.kind.poses
    pieces = in_hand(menu, found.kind)
    poses = {}
    for number in found.poses:
        pose, piece = found.kind.poses.each[number], pieces[number]
        assert piece.tile
        own = (one for one in found.placements if one.pose == number)
        poses[number] = {
            "name": piece.name,
            "drawing": draw_tile(piece.tile, piece.colour),
            "has_sides": piece.tile.has_sides,
            "squares": [on_the_page(found.kind.poses.lattice, offset) for offset in pose.squares],
            "turned": pose.turned,
            "flipped": pose.flipped,
            "places": {one.cell: {"steps": one.steps, "is_final": one.choice is not None} for one in own},
        }
    choices = {one.choice for one in found.placements if one.choice}
    by_label = {position for position, option in enumerate(options) if option.then.choice in choices}
    return {
        "poses": poses,
        "first": min(one.pose for one in found.placements),
        "replaces": sorted({one.steps[0] for one in found.placements} | by_label),
    }
