"""The wording for mistakes in the outline of a file, and in the spelling of its code."""

MESSAGES = {
    # The file and its outline
    "past-limit": (
        "This game has {what}, which is past a limit of rulespec.",
        "The language reference lists the limits.",
    ),
    "encoding": (
        "This file is not plain text in UTF-8, UTF-16 or Windows-1252.",
        "In your editor, choose Save As, with plain text and the encoding UTF-8.",
    ),
    "rich-text": ("This file is saved as rich text.", "Save it as plain text. In TextEdit: Format, Make Plain Text."),
    "unprintable": (
        "There is an invisible control character here (U+{number:04X}).",
        "Delete it, or type the line again.",
    ),
    "tab": (
        "This line is indented with a tab, and YAML indents with spaces only.",
        "Replace each tab at the start of a line with spaces ({lines} in all).",
    ),
    "not-a-game": (
        "This file does not describe a game.",
        "A rules file is made of keys, such as `players: 2`, `rules:` and `end:`.",
    ),
    "two-documents": (
        "A line of `---` starts a second document here.",
        "A rules file holds one game. Delete this line.",
    ),
    "colon-in-text": (
        "A colon with a space after it starts a new key, even in the middle of a line.",
        "Put the whole value in single quotes: {fix}",
    ),
    "special-start": (
        "A value that starts with `{sign}` means something else to YAML.",
        "Put the whole value in single quotes: {fix}",
    ),
    "stray-colon": (
        "A value is needed here, but the colon after this makes it a key.",
        "Delete the colon, or put the whole value in quotes.",
    ),
    "in-brackets": (
        "Inside braces or square brackets, YAML gives commas, colons and further brackets meanings of its own.",
        "Write each entry on a line of its own, without the outer brackets.",
    ),
    "text-after-bar": ("Nothing may follow `{sign}` on its line.", "Start on the next line, indented."),
    "apostrophe": ("An apostrophe ends a value that is in single quotes.", "Type it twice: {fix}"),
    "backslash": ("Inside double quotes, YAML takes a backslash for a special sign.", "Use single quotes: {fix}"),
    "no-space": ("A key is followed by a plain colon and a space.", "Write `{key}: `, with the space."),
    "not-indented": (
        "This line belongs to the `|` or `>` above it, but is not indented.",
        "Indent it further than the key.",
    ),
    "under-a-value": (
        "This line has a colon, and is indented under a key that already has its value.",
        "If it is a key, line it up with the one above. If it goes on with the text above, write `>` after that key, "
        "and all the text beneath it.",
    ),
    "no-colon": (
        "This line has no colon, so it is neither a key nor part of the value above.",
        "Write `key: value`, or indent the line further if it continues the one above. A comment starts with `#`.",
    ),
    "needs-bar": (
        "`{key}` has several lines of statements, but no `|` to say so.",
        "Write `{key}: |`, and indent the lines beneath it.",
    ),
    "outline": (
        "The outline of the file goes wrong here: {detail}.",
        "Keys that belong together must be indented by the same number of spaces.",
    ),
    "exclamation": (
        "YAML drops a word that starts with `!`.",
        "For the opposite of a condition, write `not`. For text, put it in quotes.",
    ),
    "alias": (
        "To YAML, `{sign}` at the start of a value names or repeats a piece of the file. rulespec does not use that.",
        "For text, put it in quotes. To use something twice, name it under `define` or `rules`.",
    ),
    "hash": (
        "YAML takes this `#` for the start of a comment, and drops the rest of the line.",
        "Put the whole value in single quotes. If it is a comment, leave a space after the `#`.",
    ),
    "comma": (
        "Inside braces, this comma ends the value before it.",
        "Put that value in quotes, or write each key on a line of its own, without braces.",
    ),
    "odd-key": ("This cannot be a key.", "A key is a name, followed by a colon."),
    "repeated-key": ("`{key}` is already given on line {line}.", "Keep one of them, or give this one another name."),
    "unknown-key": ("`{key}` is not a key that can stand here.", ""),
    "version": ("This file is written for another version of the rules format.", "This rulespec reads `rulespec: 1`."),
    "not-allowed": ("`{key}` cannot have this value.", ""),
    "wants-text": (
        "`{key}` needs a value here, not a list or more keys.",
        "If the value starts with a bracket or holds a colon, put it in quotes.",
    ),
    "wants-keys": (
        "`{key}` needs named entries.",
        "Write each as `name: ...`, on an indented line of its own, with no dash.",
    ),
    "wants-list": ("`{name}` needs a list of values.", "Write it as `{name}: [first, second, third]`."),
    "wants-truth": ("This must be `yes` or `no`.", ""),
    "wants-range": ("This must be a range of numbers.", "Write it as `1..6`."),
    "missing-section": ("The file has no `{key}`.", "Add it, for example:\n{example}"),
    "missing-key": ("`{name}` has no `{key}`.", "Add `{key}: ...` to it."),
    "no-base": (
        "There is no rules file or bundled game called `{name}`.",
        "Give a path from this file's own folder, ending in `.yaml`.",
    ),
    "extends-itself": (
        "This file extends itself, directly or through others.",
        "To change a bundled game from a file of the same name, leave off `.yaml`.",
    ),
    "nothing-to-remove": ("There is no `{name}` to remove.", ""),
    "nothing-to-change": ("There is no `{name}` to change.", ""),
    "replaces-statements": (
        "These actions take the place of all that this rule did, including `{rule}()`.",
        "To add a choice, put it under the `actions` of `{rule}`. To replace the rule, also write `do: remove`.",
    ),
    "no-such-option": (
        "The game has no option `{name}` to set.",
        "To add an option, write `{name}: {{default: ...}}`.",
    ),
    "players": ("This is not a number of players.", "Write `2`, or a range such as `2..5`."),
    # The code inside it
    "blank": ("Something is missing here.", ""),
    "decimal": (
        "Numbers are whole numbers only.",
        "Count in smaller units, such as tenths. For odds, write `chance(1 in 2)`.",
    ),
    "odd-sign": ("`{sign}` has no meaning here.", ""),
    "unclosed-text": ("This quotation mark is never closed.", "Close it on the same line."),
    "unclosed": ("This `{sign}` is never closed.", ""),
    "unopened": ("This `{sign}` closes nothing.", "Count the brackets on this line."),
    "brace": (
        "This brace has no partner.",
        "Braces in text hold a value, as in `{{active}}`. For a plain brace, type it twice.",
    ),
    "missing-colon": ("A line that starts with `{word}` ends with a colon.", "Add `:` at the end."),
    "unfinished": ("This stops short: more must follow `{word}`.", ""),
    "unexpected": ("`{word}` does not fit here.", ""),
    "lone-equals": ("`=` changes a value, and cannot stand here.", "To compare two things, write `is`."),
    "indentation": (
        "This line does not line up with any above it.",
        "Indent a line only under one that ends with a colon, and by the same amount as its fellows.",
    ),
    "empty-block": ("Nothing is indented under this line.", "Indent the lines that belong to it."),
    "stray-else": ("This `else` follows no `if`.", "Line it up with its `if`."),
    "stray-case": (
        "This line ends with a colon, but starts with no `if`, `for` or `repeat`.",
        "A value with a colon belongs under `depending on`.",
    ),
    "wants-case": (
        "Under `depending on`, each line names a value and ends with a colon.",
        "Write `VALUE:`, and indent what happens beneath it.",
    ),
    "misplaced": ("{what}", ""),
    "does-nothing": ("This line works out a value, and does nothing with it.", ""),
}

WARNINGS = frozenset({"replaces-statements"})
