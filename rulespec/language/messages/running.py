"""The wording for what goes wrong in examples and in play."""

MESSAGES = {
    # Examples
    "example-expects-nothing": (
        "This example says nothing that could fail.",
        "Add `expect`, `offers`, `decides`, `ending` or `winner`.",
    ),
    "example-settings": ("{what}", ""),
    "example-choice": ("In this example, `{label}` is not on offer{where}.", ""),
    "example": ("The example `{name}` fails: {what}.", ""),
    # While the game runs
    "out-of-range": (
        "`{subject}` would become {value}, outside its range {range}.",
        "Stop it at the end of its range with `min` or `max`, or widen the range.",
    ),
    "none-stored": ("`{subject}` would become none.", "Test for `none` first, or declare it with `or none`."),
    "number-too-large": ("This number is past the limit of {largest:,}.", ""),
    "set-member": ("A set cannot hold the number {value} here, only {range}.", "Count in larger units."),
    "field-of-none": ("This is none, so it has no {subject}.", "Test that it `is not none` first."),
    "division-by-zero": ("This divides by zero.", "Test for zero first."),
    "full": ("There is no room in {place}, which holds at most {limit}.", "Move something out first."),
    "draw-from-nothing": (
        "This draws from {place}, which is empty.",
        "Say what happens when it runs out: add `reshuffling PLACE`, write `draw up to`, do both, or end the game.",
    ),
    "empty-set": ("This needs a member of a set that is empty.", "Test it with `any(...)` first."),
    "no-entry": ("`{subject}` has no entry for this value.", "Add one, or a last entry `otherwise`."),
    "bad-odds": ("These odds are impossible.", "In `chance(a in b)`, `a` runs from 0 to `b`, and `b` is at least 1."),
    "nobody": ("Somebody must decide here, but this is none.", "Test that it `is not none` first."),
    "negative-count": (
        "This says how many, but it comes to {value}.",
        "If nothing should happen then, write `max(..., 0)`.",
    ),
    "none-goes-next": ("Somebody must go next, but this is none.", "Test that it `is not none` first."),
    "none-goes-first": (
        "The loop must start from one of the {subject}, but this is none.",
        "Say where it starts then: `... otherwise first({subject})`.",
    ),
    "none-wins": (
        "The game ends here, but this is none, so nobody wins or draws.",
        "Say what happens then, with a `draw` or an earlier ending. If everyone loses, write `... otherwise nobody`.",
    ),
    "endless-loop": (
        "This comes round more than {limit:,} times with no decision and no chance event.",
        "Make sure that the loop changes what it tests. If every turn can be skipped, add an ending for that.",
    ),
    "too-deep": (
        "`{subject}` is called here with {value:,} calls still unfinished, which is the most that there can be.",
        "Make sure that it stops calling itself. A rule's very last step can be repeated without limit.",
    ),
    "too-many-choices": ("`{subject}` offers more than {limit:,} choices at once.", "Split it into several decisions."),
    "too-many-positions": (
        "This would have to remember more than {limit:,} positions, one for each turn.",
        "Write `forget positions` where no earlier one can come back, as after a capture, or end the game sooner.",
    ),
    "no-choice": (
        "{player} has no choice at `{subject}`, so the game is stuck.",
        "Add an action with `when: otherwise`, or an ending for this position. Put a `chooses` under `if any(...):`.",
    ),
    "invariant": ("The invariant `{subject}` is broken.", ""),
    "endless-turn": (
        "A turn goes on for more than {limit:,} decisions and chance events.",
        "Make sure that the turn can end.",
    ),
    "endless-chance": (
        "This comes round in a run of more than {limit:,} chance events, with no decision.",
        "Make sure that some outcome leads to a decision or an ending.",
    ),
    "never-ends": (
        "After the {what} `{label}` here, the game can never end, whatever the players do.",
        "Add an ending for this position, such as a draw, or a way out of it.",
    ),
    "no-ending": (
        "The game can never end: from the start, no way of playing leads to an ending.",
        "Make sure that the `when` of an ending can come true, at the end of a turn.",
    ),
    "none-ended": (
        "No game came to an end in {steps:,} steps of sampled play.",
        "Make sure that the `when` of an ending can come true, at the end of a turn.",
    ),
    "out-of-time": (
        "The time ran out, so {ways} not read, and may have mistakes.",
        "Give a longer `--time`. `--static` reads them all, however long that takes.",
    ),
    "never-occurs": ("{what}, however the game is played.", "Correct its condition, or remove it."),
    "nobody-can-read": (
        'In sampled play, no player could see all that a value here is made from, so all read "(secret)" or the like.',
        'To reveal it, write `show "..." to everyone` in place of `say`.',
    ),
    "gives-secret-away": (
        "Everyone notices this, and can tell from it {what}, which would otherwise be secret.",
        "To hide it, make the public effects the same either way, or give them a `seen_by`. {cure}",
    ),
    "asking-gives-secret-away": (
        "A secret decides here who is asked next, or how often, so {player} can work it out.",
        "Ask the same players either way, or ask under `privately among PLAYERS:`.",
    ),
    "blind-pick": (
        "{player} cannot see these, but can tell them apart: the choices come in order, lowest first.",
        "To take one unseen, leave it to chance: `draw 1 from ...`, or `let {name} = random(...)`.",
    ),
    "depends-on-secret": (
        "The choices here depend on something that {player} cannot see, and so give it away.",
        "Offer the same choices either way, or let that player see it with `seen_by`.",
    ),
}

WARNINGS = frozenset(
    {
        "asking-gives-secret-away",
        "blind-pick",
        "gives-secret-away",
        "depends-on-secret",
        "never-occurs",
        "nobody-can-read",
        "none-ended",
        "out-of-time",
    }
)
