"""The wording for mistakes with tiles, shapes and endless maps."""

MESSAGES = {
    "no-drawing": (
        "This row has no `{column}`.",
        "Draw a shape as `XXX/X..`, in quotes if you use `#`. List sides as `town road . road`.",
    ),
    "not-drawn": (
        "`.{field}` needs a drawing of each {component}.",
        "Give each a row with a `shape`, such as `XXX/X..`, or with `sides`, such as `town road . road`.\n"
        "A sheet can also have a column for each side: `North`, `East`, `South` and `West`.",
    ),
    "shape-and-sides": ("A {component} can have a `shape` or `sides`, but not both.", ""),
    "sides": (
        "This lists {count} sides, but a tile on a {lattice} board has {wanted}.",
        "Go clockwise from the {first}, with one word for each side, and `.` for a plain one.",
    ),
    "shape": (
        "`{word}` is neither a row of `X` and `.`, nor a word for one square.",
        "Draw a shape as `XXX/X..`, or name what is on each square, with spaces between: `wheat forest`.",
    ),
    "wide-shape": ("A shape can be at most {widest} squares wide and high.", ""),
    "no-lattice": (
        "A {component} is drawn to lie on a board, but there is none.",
        "Add a `grid` or a `hex` to `board`.",
    ),
    "nowhere-laid": (
        "This needs to know which tile lies on each {cell}.",
        "Keep that in exactly one entry of `state`, as `{cell}.{pose}: {pose} or none`.",
    ),
    "not-a-pose": (
        "`.{field}` depends on which way round the {component} lies.",
        "Pick that first, as in `pose in {component}.turned`, and then write `pose.{field}`.",
    ),
    # While the game runs
    "overhang": (
        "From this space, the piece would hang over the edge of the board.",
        "Pick the space with a test of what is covered, as in `spot in cells where pose.covers(spot) in free`.",
    ),
    "map-edge": (
        "This takes in spaces of an endless map that go on for ever, or that lie too far out to follow.",
        "Keep to those near what is laid, as in `neighbours(laid) - laid`, and start on `centre`.",
    ),
    "past-reach": (
        "Play has gone more than {subject} spaces from the centre of the map, which is as far as it is followed.",
        "Give the board a larger `reach`, of up to 40, or add a rule that keeps the map smaller.",
    ),
}
