"""The language's way to say what the rules of a game often say in other words."""

from __future__ import annotations

from itertools import takewhile

from lark import Token

_SENTENCE = (
    "This reads like a sentence for people, which belongs under `about`. A rule is made of set forms, such as\n"
    "`x += 1`, `move WHAT to PLACE`, `if any(active.hand):` and `for p in players:`. The cookbook has more."
)
OUT_OF_PLAY = "To take something out of play, declare a place such as `removed: bag of cards`, and `move` it there."
NEIGHBOURS = "The spaces next to one are `neighbours(cell)`, so write `a in neighbours(b)`."
_AT_ONCE = "For all to choose at once, write `together for p in players:`, and under it `p chooses x in SET`."
_AGAIN = "For another turn, write `active goes next`."
_ENDING = "Say when the game is over under `end`. `check endings` tests that at once."
_MOVE = "To move components, write `move WHAT to PLACE`. A bag needs no shuffling."
_MOST = "The players with the highest score are `most(p.score for p in players)`."
_LEAST = "The players with the lowest score are `least(p.score for p in players)`."
_SMALL_WORDS = frozenset({"the", "an", "their", "your", "his", "her", "each", "every", "are", "has", "have"})


def _by_word(hints: dict[str, str]) -> dict[str, str]:
    return {word: hint for words, hint in hints.items() for word in words.split(", ")}


_IDIOMS = _by_word(
    {
        "next to": NEIGHBOURS,
        "same time, simultaneously, at once": _AT_ONCE,
        "another turn, extra turn, go again, goes again": _AGAIN,
        "end game, end the game, game over, game ends": _ENDING,
        "with most, with the most, has the most, with highest, with the highest": _MOST,
        "with fewest, with the fewest, has the fewest, with lowest, with the lowest": _LEAST,
        "random card, at random": "To take one at random, write `draw 1 from PLACE to PLACE`.",
        "turns": "`turn_number` counts the turns, as in `turn_number is 10`.",
    }
)
# Wherever a line stumbles on one of these.
_WORDS = _by_word(
    {
        "then": "End the condition with a colon: `if CONDITION:`.",
        "wins, loses": "Who wins is said under `end`, with a `when` and a `winner`.",
        "add, gain, gains, increase": "To add, write `x += 1`.",
        "subtract, lose, decrease, pay, pays": "To take away, write `x -= 1`.",
        "set, becomes": "To change a value, write `x = VALUE`.",
        "insert": "To put something into a row, write `move WHAT to ROW at POSITION`.",
        "into, put, discard": _MOVE,
        "deal, deals, draws": "To deal, write `for p in players: draw 5 from deck to p.hand`.",
        "picks, selects, choose, pick, select": "To have a player pick, write `active chooses card in active.hand`.",
        "per": "To count things, write `2 * count(Food in active.table)`. For a piece each, write `owner: players`.",
        "adjacent, beside": NEIGHBOURS,
        "highest, most": _MOST,
        "lowest, fewest": _LEAST,
        "has, contains, holds": "To test what a place holds, write `Cook in active.hand`, or `count(active.hand) > 2`.",
        "matches, fits": "To test that a tile's sides fit, write `pose.matches(cell)`.",
        "may": 'To leave it to a player, write `if active agrees to "discard a card":`, and indent what follows.',
        "x": "To multiply, write `*`.",
    }
)
# Only in a line that is nothing but words, as these are also likely names.
_VERBS = _by_word(
    {
        "place, lay": "To put something on a space, set an entry of `state`, as in `cell.owner = active`, or write\n"
        "`move WHAT to cell.pieces`. A tile that turns is laid with `cell.pose = pose`.",
        "rotate, turn": "To let a player turn a tile, pick `pose in tile.turned`.",
        "flip": "Toss a coin with `chance(1 in 2)`, turn a card up with `draw`, or pick from `tile.turned_or_flipped`.",
        "remove, trash, destroy, burn, exile": OUT_OF_PLAY,
        "discard, return": _MOVE,
        "give, take, steal": "For a component, write `move WHAT to PLACE`. For a number, write `a -= 1; b += 1`.",
        "reveal, look, peek": "To let players see something, write `show WHAT to everyone`, or `to active`.",
        "score, get, earn, collect": "To add, write `active.score += 1`.",
        "roll, throw": "To roll a die, write `let roll = random(1..6)`.",
        "skip, miss": "To pass over the next player, write `active.next.next goes next`.",
    }
)
_OF_A_SET = {
    "all": "A plural such as `cards` is all of them. To test each, write `all(c.cost > 2 for c in cards)`.",
    "any": "To test whether some member passes, write `any(p.score > 9 for p in players)`.",
    "no": "To test that nothing is left, write `deck is empty`.",
    "total": "To add up, write `sum(c.cost for c in active.hand)`.",
    "shuffled": "A `bag` is always shuffled. For a `pile`, write `shuffle deck` in `setup`.",
}


def plural_hint(kind: str) -> str:
    """Empty unless the kind seems to be declared by its plural."""
    singular = kind.removesuffix("s")
    if singular == kind or kind.endswith(("ss", "us")):
        return ""
    return f"Declare it as `{singular}`, for one of them. `{kind}` is then the set of them all."


def _bare_words(tokens: list[Token]) -> list[Token]:
    """Those of the statement after any colon, if it neither changes a value nor calls a rule."""
    statement = list(takewhile(lambda one: one != ":", reversed(tokens)))[::-1]
    return [] if any(one == "(" or one.endswith("=") for one in statement) else statement


def translation(tokens: list[Token], stumble: Token, is_statement: bool) -> str:
    """Empty if the line has no telling word."""
    if stumble == "," and not is_statement:
        return "A list goes in square brackets, `[a, b]`, and a set in braces, `{a, b}`."
    if not is_statement and "from" in tokens:
        return "A pick is written `NAME in SET`, such as `card in active.hand`."
    line = f" {' '.join(tokens)} "
    idioms = [hint for words, hint in _IDIOMS.items() if f" {words} " in line]
    first = tokens[0] if is_statement or _WORDS.get(tokens[0]) in (_MOST, _LEAST) else ""
    words = [_WORDS[word] for word in (stumble, first) if word in _WORDS]
    bare = _bare_words(tokens) if is_statement else []
    is_a_sentence = bool(bare[1:]) and bare[0].type == "NAME" and _is_among(stumble, bare)
    stems = (word.lower().removesuffix("s") for word in bare) if is_a_sentence else ()
    verbs = [_VERBS[stem] for stem in stems if stem in _VERBS]
    return next(iter([*idioms, *words, *verbs]), "")


def _is_among(token: Token, tokens: list[Token]) -> bool:
    return any(one is token for one in tokens)


def words_apart(tokens: list[Token], stumble: Token, is_statement: bool) -> str:
    """For names that stand side by side: they are one name, or else a sentence."""
    bare = _bare_words(tokens) if is_statement else []
    if any(one.type == "NAME" and one in _SMALL_WORDS for one in tokens):
        return _SENTENCE
    if _is_among(stumble, bare) and bare[0].type == "NAME":
        return _SENTENCE if bare[2:] else f"A rule of your own is run with brackets: `{bare[0]}({stumble})`."
    position = [id(one) for one in tokens].index(id(stumble)) - 1
    words = list(takewhile(lambda one: one.type == "NAME", tokens[position:]))
    joined = "_".join(words).casefold()
    if position and tokens[position - 1] == ".":
        return f"After a dot, write `_` for a space: `.{joined}`."
    if words[0] in _OF_A_SET:
        return _OF_A_SET[words[0]]
    return f'A value with a space in it goes in quotes: `"{" ".join(words)}"`. A name of your own is like `{joined}`.'
