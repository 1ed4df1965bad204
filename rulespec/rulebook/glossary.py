"""The rulebook's terms and tables: all that its text mentions, and all that those mention in turn."""

from __future__ import annotations

from collections.abc import Iterator

from rulespec.language.fragments import defined_value, parameters_of, table_in
from rulespec.language.model import Passage
from rulespec.language.naming import Numerals, joined
from rulespec.rulebook.descriptions import Descriptions
from rulespec.rulebook.english.names import capitalised, words
from rulespec.rulebook.entries import one_line
from rulespec.rulebook.markup import code, inline, named, plain, table_of_markdown
from rulespec.table.board_plan import is_pairs
from rulespec_interpreter.graph.things import Kind, Role

_MOST_VALUES = 30
_FEATURE = (
    "One whole {}: all the sides that are joined, across tiles and from one tile to the next. "
    "It is closed when none of them faces an empty space."
)


def glossary(described: Descriptions, exact: bool) -> tuple[list[str], list[str]]:
    """The blocks of the tables, and an item for each term."""
    passages = described.passages("define")
    written: dict[Passage, tuple[list[str], str]] = {}

    def is_due(one: Passage) -> bool:
        is_needed = (
            exact
            or one.at in described.lexicon.mentioned
            or one.at in described.stores
            or table_in(described.entry(one))
        )
        return one not in written and bool(is_needed)

    while due := list(filter(is_due, passages)):
        written |= {one: (_table(described, one), _term(described, one, exact)) for one in due}
    in_order = [written[one] for one in passages if one in written]
    return [block for blocks, _ in in_order for block in blocks], [
        *_kinds(described),
        *(term for _, term in in_order if term),
    ]


def _table(described: Descriptions, passage: Passage) -> list[str]:
    if not (rows := described.table_rows(passage)):
        return []
    owner, _, name = passage.name.rpartition(".")
    subject = joined(parameters_of(described.entry(passage)) or [owner])
    heads = [capitalised(words(one)) for one in (subject, name)]
    return [f"### {capitalised(described.heading(passage))}", plain(passage.about), table_of_markdown(heads, rows)]


def _term(described: Descriptions, passage: Passage, exact: bool) -> str:
    entry = described.entry(passage)
    meaning = described.meaning(passage)
    said = [plain(passage.about), f"That is: {meaning}" if passage.about else meaning]
    said += [f"{code(entry.key.words)} is {code(one_line(defined_value(entry) or entry.value))}."] if exact else []
    return named(described.heading(passage), " ".join(filter(None, said))) if meaning else ""


def _kinds(described: Descriptions) -> Iterator[str]:
    """Rules compare values, and go from one to the next, in the order of their list."""
    about = {one.name: one.about for one in described.passages("kinds")}
    for kind in described.rules.graph.kinds:
        if _is_a_list(described, kind):
            order = "From lowest to highest" if kind in described.lexicon.ranked else "In order"
            said = f"{plain(about.get(kind.name, ''))} {order}: {inline(', '.join(kind.names))}."
            yield named(words(kind.plural), said.strip())
        if kind.poses and kind.poses.values and _speaks_of_features(described):
            yield named("feature", _FEATURE.format(inline(joined(kind.poses.values, "or"))))


def _speaks_of_features(described: Descriptions) -> bool:
    return not described.rules.index.field_words.isdisjoint(("feature", "features"))


def _is_a_list(described: Descriptions, kind: Kind) -> bool:
    """Of values that a player may need to know. An option's choices are settled before play."""
    if kind.role is not Role.VALUE or is_pairs(kind) or isinstance(kind, Numerals) or kind.poses:
        return False
    is_known = kind.name in ("direction", "coin", *described.lexicon.options) or _is_a_column(described, kind)
    return 1 < kind.size <= _MOST_VALUES and not is_known


def _is_a_column(described: Descriptions, kind: Kind) -> bool:
    """Such as the names or the costs of cards, which their list gives."""
    return kind.name == "name" or any(kind.name.startswith(f"{component}_") for component in described.rules.rows)
