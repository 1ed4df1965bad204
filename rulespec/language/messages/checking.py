"""The wording for mistakes in names, types, declarations and rules."""

MESSAGES = {
    # Names
    "bad-name": (
        "`{name}` cannot be a name.",
        "A name is one word of letters, digits and `_`, other than `if`, `else`, `for`, `not` and `can`.",
    ),
    "special-name": (
        "`{name}` does not count as `{meant}`, which must be written just so.",
        "Write `{meant}`, or give this a name that is less like it.",
    ),
    "name-taken": ("`{name}` is already the name of another {what}.", "Give one of them another name."),
    "parameters": (
        "The brackets after `{name}` cannot be read.",
        "List different names with commas, as in `{name}(who, steps)`.",
    ),
    "state-brackets": (
        "The brackets after `{name}` must name a second kind.",
        "`player.stock(resource)` is one value for each player and each resource.",
    ),
    "unknown-name": ("Nothing here is called `{name}`.", ""),
    "unknown-value": ('No kind has a value "{name}".', "Quotes in code name a value that has spaces or signs in it."),
    "unknown-field": ("{owner} has no `{name}`.", ""),
    "no-such-field": ("Nothing in this game has a `.{name}`.", ""),
    "unknown-owner": ("There is no kind called `{name}`.", ""),
    "unknown-function": ("There is no function or definition called `{name}`.", ""),
    "unknown-rule": ("There is no rule called `{name}`.", ""),
    "unknown-kind": (
        "It is not clear what kind of thing this holds.",
        "Start it with a value of that kind, rather than `none` or `{{}}`.",
    ),
    "ambiguous": ("`{name}` is a value of both {kinds}.", "Say which, as in `{kind}({name})`."),
    "which-copy": (
        "There are several of `{name}`, and this does not say which to move.",
        "Write `first(PLACE within ...)` for one that lies in a place, or put it in braces for them all.",
    ),
    "circular": ("`{name}` is worked out from itself.", "Define it from the state, or from other definitions."),
    "unused": ("The {what} `{name}` is never used.", "Use it, or delete it."),
    # Types
    "type": ("This is {have}, but {want} is needed here.", ""),
    "never-empty": (
        "This is {have}, which is never empty.",
        "Name the part of it that may be empty, or test it with `is none`.",
    ),
    "or-value": (
        "`or` joins whole conditions, and this is only a value.",
        "To allow several values, write `x in {{a, b}}`.",
    ),
    "end-of-set": ("`{name}` is not for {have}.", "Write `{fitting}` instead."),
    "range-brackets": ("One end of this range is a set.", "Put the range in brackets, as in `(1..6) - used`."),
    "set-of-truths": (
        "A set cannot hold yes and no.",
        "For the members that pass a test, write `x in SET where CONDITION`.",
    ),
    "list-in-text": (
        "A list in a text goes through one set of things.",
        "Write it as `{{p.score for p in players}}`, with one `for`. A set of numbers needs only its name.",
    ),
    "wants-binder": (
        "This must give a name to each member of a set.",
        "Write it as `NAME in SET`, such as `card in active.hand`, `keep in yes or no` or\n"
        "`c in cards where c.cost > 2`.",
    ),
    "arguments": ("`{name}` is not given what it needs.", "It is written `{usage}`."),
    "rule-as-value": (
        "`{name}` is a rule: it does something, and has no value.",
        "To test whether it offers any choice, write `can {name}()`.",
    ),
    "not-fixed": (
        "This must be known before the game starts.",
        "Use only numbers, options, and definitions made from them.",
    ),
    "table-subject": (
        "The table `{name}` does not say what it looks up.",
        "Name it after a kind, as in `size.worth`, or give it one parameter.",
    ),
    "unchangeable": (
        "This cannot be changed.",
        "Only entries of `state`, and names made with `let`, can be given a new value.",
    ),
    "cannot-pause": (
        "This asks a player or rolls a die, which only a rule's statements can do.",
        "Do it on a line of its own first, as in `let roll = random(1..6)`.",
    ),
    "not-a-pile": (
        "`{name}` is a {shape}, which keeps no order.",
        "A draw from a bag is already random. For an order, declare a `pile`.",
    ),
    # Declarations
    "option-value": ("The option `{name}` cannot be `{value}`.", "It can be {allowed}."),
    "empty-range": ("This runs from {lowest} down to {highest}, so it holds nothing.", ""),
    "repeated-value": ("`{value}` is in this list twice.", "For several of the same component, use `copies`."),
    "no-things": ("There is not a single `{name}`.", ""),
    "board": (
        "`{name}` needs exactly one shape.",
        "Give it a `grid`, `hex`, `track`, `ring`, `wheel` or `graph`. A pyramid or a star is drawn, after `hex: |`.",
    ),
    "grid": ("A grid needs two sizes, each with a name.", "Write it as `{{column: 7, row: 6}}`."),
    "layout": ("`{name}` is {what} in this layout.", "Name each space once, and write `.` for a gap."),
    "holds": (
        "This does not say what the entry holds.",
        "Write `number`, `0..10`, `yes or no`, `player or none`, `set of cells`, or a place such as `bag of cards`.",
    ),
    "no-start": ("`{name}` has no value to start with.", "Add `= ...`, or write `{kind} or none`."),
    "bad-start": ("At the start, {name} cannot hold {value}.", "Change the starting value, or what the entry holds."),
    "two-places": ("{name} starts in two places.", "Each component is in exactly one place."),
    "not-components": (
        "A {shape} holds components, and {plural} are not components.",
        "Write `set of {plural}`, or list them under `components`.",
    ),
    "target": (
        "`{text}` is not a target.",
        "Write a range such as `20..40` or `45..55%`, or `at least 3`, or `at most 5%`.",
    ),
    # Rules
    "no-turn": ("There is no rule called `turn`.", "Add `turn:` under `rules`, to say what a player does."),
    "ending": (
        "The ending `{name}` needs a `when`, and a `winner`, a `draw` or a `payoff`.",
        "If everyone loses, write `winner: nobody`.",
    ),
    "recursion": (
        "Inside `together`, `{name}` is called again while it still has more to do.",
        "There, a rule may call itself only as its very last step. Use `repeat`, or call it after the `together`.",
    ),
    "beside-actions": ("`{key}` cannot stand beside `actions`.", "Indent it under one of the actions."),
    "steps-beside-actions": (
        "`{key}` cannot stand beside `actions`.",
        "For steps before or after the choice, move `actions` to a rule of their own, such as `act`, "
        "and write `act()` among the steps. Otherwise, indent this under one of the actions.",
    ),
    "no-actions": ("`{name}` has no actions.", ""),
    "when-before-pick": (
        "`when` is tested before `{name}` is picked.",
        "Move this condition to the pick: `{name} in ... where ...`.",
    ),
    "can": (
        "`can` asks whether a rule offers any choice.",
        "Follow it with a rule that has a `pick` or `actions`, as in `can push()`.",
    ),
    "trial": (
        "`after` tries a rule out, and gives a value as it would then be.",
        "Follow it with a call, as in `active.score > 3 after cash_in()`.",
    ),
    "trial-brackets": (
        "It is not clear whether `after` is meant for both sides of this `{word}`.",
        "Write `(a {word} b) after rule()` for both, or `a {word} (b after rule())` for the second alone.",
    ),
    "trial-pauses": (
        "`{name}` {deed}, so `after` cannot try it out.",
        "Put the lines that only change the position in a rule of their own, and try that.",
    ),
    "trial-recursion": (
        "`{name}` calls itself, so `after` cannot try it out.",
        "Write it with `repeat until`. To look several moves ahead, use `after` in a definition that uses itself.",
    ),
    "trial-circular": (
        "To try `{name}` out, it would first have to be tried out.",
        "A rule that is tried cannot use the value that tries it. Put its changes in a rule of their own.",
    ),
    "repetitions": (
        "This cannot be a part of a position.",
        "Name entries of `state`, or single values made from them alone, as in `repetitions(square.man, active)`.",
    ),
    "can-subsets": (
        "`can` cannot look through the subsets that this rule picks.",
        "Test the size of the set instead, or add an action with `when: otherwise`.",
    ),
    "together": (
        "`together` needs a set of players, who each make a choice.",
        "Write `together for p in players:`, and under it `p chooses x in SET`.",
    ),
    # Likely slips
    "fixed-count": (
        "This does not look at where anything lies, so it is the same all through the game.",
        "Say where to count, as in `count({name} in PLACE)`. A card's owner is `card.player`.",
    ),
    "active-together": (
        "In `together`, this is for `active` every time, and not for each player in turn.",
        "Hand the player on, as in `rule({name})`, and give that rule `by: {name}`. On a card, write `card.player`.",
    ),
    "active-score": (
        "This is part of every player's score, but `active` is only the one who took the last turn.",
        "For the owner of a card, write `card.player`.",
    ),
    "passed-on": (
        "These pass one after another, so each also passes on what they were just given.",
        "For all to pass at once, write `pass {name} left` in place of the loop.",
    ),
    "never-taken-out": (
        "Nothing ever leaves `{place}`, so what is picked here stays, and can be picked again.",
        "To use it up, write `move {name} to PLACE`, with a place such as `used` under `state`.",
    ),
    "deed-as-question": (
        'This is asked as "Do you agree to ...?", so it should not be a question itself.',
        'Write only the deed, as in `agrees to "place a worker"`.',
    ),
}

WARNINGS = frozenset(
    {"unused", "fixed-count", "active-together", "active-score", "passed-on", "never-taken-out", "deed-as-question"}
)
