"""Describes what is under the cursor: its type, the designer's words for it, and who can see it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rulespec.language.document import Entry, Mapping, Scalar, is_code, scalar
from rulespec.language.index import OTHER, Category, Symbol
from rulespec.language.measures import WINNER
from rulespec.language.naming import folded, joined, name_type
from rulespec.language.report import listed
from rulespec.language.shape import schema_at
from rulespec.language.tokens import words_of
from rulespec.lsp.analysis import Analysis, CheckedVariant, covers, keys_to
from rulespec.lsp.names import CATEGORIES, Name, name_at
from rulespec.lsp.positions import Extent
from rulespec.lsp.snapshot import Snapshot
from rulespec_interpreter.graph.span import Span
from rulespec_interpreter.graph.stores import Fact, Holder, Store
from rulespec_interpreter.graph.things import Type, thing


def hover(snapshot: Snapshot, analysis: Analysis, path: str, offset: int) -> tuple[str, Extent] | None:
    point = analysis.point(path, offset)
    if point is None:
        return None
    in_code = next(filter(None, (_word_at(variant, point) for variant in analysis.checked_variants)), None)
    if found := name_at(snapshot.names(analysis), path, offset):
        name, extent = found
        types = _types_of(*in_code) if in_code else []
        is_subject = in_code and in_code[0].checked.index.local_at(in_code[1].at)
        return "\n\n".join(filter(None, _description(name, types, bool(is_subject)))), extent
    if in_code and (words := _of_the_language(*in_code)):
        variant, word = in_code
        return words, analysis.extent(next(at for at in variant.in_equal_cells(word.at) if covers(at, point)))
    keys = keys_to(analysis.outlines[point.file], point) if point.file in analysis.outlines else []
    if keys and covers(keys[-1].key.at, point) and (about := schema_at(key.name for key in keys).get("description")):
        return about, analysis.extent(keys[-1].key.at)
    return None


def _word_at(variant: CheckedVariant, point: Span) -> tuple[CheckedVariant, Scalar] | None:
    point = variant.in_equal_cells(point)[0]
    around = (code for at, code in variant.checked.index.code.items() if covers(at, point))
    words = (word for code in around for word in words_of(code))
    return next(((variant, word) for word in words if covers(word.at, point)), None)


def _types_of(variant: CheckedVariant, word: Scalar) -> list[Type]:
    """Of a name, of the field that ends with it, or of the call that starts with it."""
    index = variant.checked.index
    spans = [at for at, types in index.types.items() if types and covers(at, word.at) and at.end >= word.at.end]
    least = min(spans, key=lambda at: at.end - at.start, default=None)
    if least is None or not (least.end == word.at.end or least.start == word.at.start or _is_called(variant, word)):
        return []
    return index.types[least]


def _is_called(variant: CheckedVariant, word: Scalar) -> bool:
    return word.text in variant.checked.index.called_fields


def _named(types: Iterable[Type]) -> str:
    names = list(dict.fromkeys(map(name_type, types)))
    return joined(names, "or") if names else ""


def local_types(variant: CheckedVariant, symbol: Symbol) -> list[Type]:
    """A name that the checker did not get to is taken for a thing of the kind that it is named after."""
    index = variant.checked.index
    if symbol.category is Category.PARAMETER:
        types = index.arguments.get((symbol.owner, symbol.name))
    elif symbol.category is Category.SUBJECT:
        types = [type for at in index.uses_of(symbol) for type in index.types.get(at, ())]
    else:
        types = index.types.get(symbol.at)
    namesake = symbol.name
    if symbol.category is Category.SUBJECT and symbol.name in (WINNER, OTHER):
        declared = index.uses.get(symbol.at) if symbol.name == OTHER else None
        namesake = declared.name if declared else variant.checked.tree.players.name
    kind = variant.checked.vocabulary.kind_named(namesake)
    return types or ([thing(kind)] if kind and kind.name == namesake else [])


def _description(name: Name, types_here: list[Type], is_local_here: bool) -> Iterator[str]:
    symbol, checked = name.symbol, name.variant.checked
    entry = _entry_of(name)
    title = entry.key.words if entry else next(iter(name.extents.values()))
    what = symbol.category.value if symbol else name.key.what
    store = next((one for one in checked.tree.stores if entry and one.at == entry.key.at), None)
    if is_local_here and not (symbol and symbol.category.is_local):
        title, what = name.key.word, "the one that this is about"
    if isinstance(store, Holder):
        type = f"a {store.shape} of {store.kind.plural}"
    else:
        type = "" if what == Category.RULE.value else _named(types_here or _declared_types(name))
    yield f"{title} ({what}){': ' if type else ''}{type}"
    yield from _row(name)
    passages = (one for passage in checked.passages for one in (passage, *passage.actions))
    declared = name.declarations.values()
    yield next((one.about for at in declared for one in passages if covers(one.at, at) and one.about), "")
    if entry and symbol and symbol.category in (Category.STATE, Category.DEFINITION):
        yield _audience(name.variant, entry, store)


def _entry_of(name: Name) -> Entry | None:
    if name.symbol is None or name.symbol.category not in CATEGORIES.values():
        return None
    entries = (entry for section in CATEGORIES for entry in name.variant.document.mapping(section))
    return next((entry for entry in entries if covers(entry.key.at, name.symbol.at)), None)


def _declared_types(name: Name) -> list[Type]:
    vocabulary = name.variant.checked.vocabulary
    if name.key.what == Category.KIND.value:
        return []
    if name.symbol and name.symbol.category.is_local:
        return local_types(name.variant, name.symbol)
    owner = vocabulary.kind_named(str(name.key.owner))
    if name.key.what == Category.VALUE.value:
        return [thing(owner)] if owner else []
    words = vocabulary.fields(thing(owner)) if owner else [word for word in vocabulary.words() if word.category]
    types = [word.type for word in words if word.name == name.key.word and word.type]
    index = name.variant.checked.index
    uses = index.uses_of(name.symbol) if name.symbol else []
    return types[:1] or [type for at in uses[:1] for type in _types_of(name.variant, Scalar(name.key.word, at, ()))]


def _row(name: Name) -> Iterator[str]:
    """The cells of a card."""
    for rows in name.variant.checked.rows.values() if name.key.what == Category.VALUE.value else ():
        for row in rows.named(name.key.word)[:1]:
            cells = (f"{rows.headings[column].words}: {cell.words}" for column, cell in row.cells.items())
            yield "\n".join(cell for cell in cells if folded(cell.partition(":")[0]) != rows.name_column)


def _audience(variant: CheckedVariant, entry: Entry, store: Store | None) -> str:
    keys = entry.inner
    seers, counters = (_seers(keys, key, store) for key in ("seen_by", "count_seen_by"))
    if isinstance(store, Holder) and seers not in ("", "everyone"):
        return f"Seen by {seers}. How much it holds is seen by {counters or 'everyone'}."
    if seers or (store and not isinstance(store, Fact)):
        return f"Seen by {seers or 'everyone'}."
    formula = variant.checked.definitions.get(entry.name)
    if formula is None:
        return ""
    hidden = {one.data.title: None for one in formula.body.walk() if isinstance(one.data, Store) and one.data.seen_by}
    return f"Made from {listed(hidden)}, which not everyone sees." if hidden else "Everyone can work it out."


def _seers(keys: Mapping, key: str, store: Store | None) -> str:
    code = keys.get(key)
    words = scalar(code).words if code and is_code(code) else ""
    if store and store.owner and words == store.owner.name:
        return "its owner"
    return words if words in ("", "everyone", "nobody") else f"`{words}`"


def _of_the_language(variant: CheckedVariant, word: Scalar) -> str:
    own = [one for one in variant.checked.vocabulary.words() if one.name == word.text and one.category is None]
    index = variant.checked.index
    is_function = word.at not in index.types and any(one.usage for one in own)
    is_value = word.at in index.types or word.text in index.field_words
    if not (is_function or is_value):
        return ""
    title = next(one.usage for one in own if one.usage) if is_function else word.text
    return ": ".join(filter(None, [title, _named(_types_of(variant, word))]))
