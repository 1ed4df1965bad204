"""Rules files that are past one limit each, with words that the refusal must contain."""

from reading_samples import GAME, with_action


def repeated(line, times):
    return "".join(line.format(n=n, last=n - 1) + "\n" for n in range(1, times + 1))


OVERSIZED = {
    "a huge file": ("200,000 characters", GAME + "#" * 5_000_000),
    "many values": ("20,000 keys and values", GAME + "seats: [" + "a," * 30_000 + "]"),
    "deep lists": ("20 levels of lists", GAME + "about: " + "[" * 600 + "]" * 600),
    "deep brackets": ("60 brackets", GAME + "progress: " + "(" * 600 + "1" + ")" * 600),
    "a long sum": ("60 levels in one expression", GAME + "progress: 1" + " + 1" * 100),
    "a long line": ("10,000 words and signs", GAME + "progress: 1" + "+1" * 90_000),
    "deep indentation": (
        "20 levels of indentation",
        with_action("rest: |\n" + "".join(" " * n + "if score > 1:\n" for n in range(1, 30))),
    ),
    "many variants": ("100 variants", GAME + "variants:\n" + repeated("  v{n}: {{players: 2}}", 3000)),
    "doubling definitions": (
        "parts in one expression",
        GAME + "progress: d40\ndefine:\n  d0: score\n" + repeated("  d{n}: d{last} + d{last}", 40),
    ),
    "chained definitions": (
        "past a limit",
        GAME + "progress: d3000\ndefine:\n  d0: score\n" + repeated("  d{n}: d{last}", 3000),
    ),
    "doubling calls in a together": (
        "20,000 steps",
        with_action("rest: |\n together for p in players: r40()")
        + "  r0: score += 1\n"
        + repeated("  r{n}: |\n    r{last}()\n    r{last}()", 40),
    ),
    "a huge board": ("1,024 things", GAME + "board:\n  cell: {grid: {x: 100000, y: 100000}}"),
    "many copies": ("1,024 things", GAME + "components:\n  coin: {copies: 999999999}"),
    "many attributes": ("1,024 things", GAME + "components:\n  tile:\n" + repeated("    a{n}: 1..1000", 20)),
    "a huge range": ("1,024 things", GAME + "components:\n  tile: {pips: 1..999999999}"),
    "many players": ("16 players", GAME.replace("players: 2", "players: 2..17")),
    "a huge state": (
        "20,000 values",
        GAME.replace("state:\n", "state:\n" + repeated("  cell.v{n}: 0..99", 99)) + "board:\n  cell: {track: 1000}",
    ),
}
