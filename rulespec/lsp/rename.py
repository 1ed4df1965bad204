"""Renames a name wherever it is spoken of, unless that would change what any game means."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress

from rulespec.errors import UsageError
from rulespec.language.document import Entry, Mapping, Scalar, expanded, scalars_under
from rulespec.language.files import GAMES
from rulespec.language.index import Category
from rulespec.language.naming import folded, plural_of, spaced, with_capital
from rulespec.language.preferences import clauses_of, lines_in
from rulespec.language.report import Problem
from rulespec.language.tokens import JOINING_WORDS, OPENING_WORDS, RESERVED, is_name, raw_tokens, words_of
from rulespec.language.unsaved import identity
from rulespec.lsp.analysis import Analysis
from rulespec.lsp.buffers import is_workbook
from rulespec.lsp.names import ACTION, TITLED, Name, layers_of, name_at
from rulespec.lsp.navigation import everywhere
from rulespec.lsp.positions import Extent
from rulespec.lsp.rename_checks import Edits, first_that_is_safe, located
from rulespec.lsp.snapshot import Snapshot
from rulespec_interpreter.graph.things import Role


def renamable(snapshot: Snapshot, analysis: Analysis, path: str, offset: int) -> tuple[Name, Extent]:
    found = name_at(snapshot.names(analysis), path, offset)
    if found is None:
        raise UsageError("Only a name that your own files declare can be renamed.")
    return found


def as_declared(name: Name) -> str:
    """A kind goes by its singular, wherever the cursor is."""
    return name.symbol.name.rpartition(".")[2] if name.symbol and not _is_column(name) else _first_spelling(name)


def _is_column(name: Name) -> bool:
    return (
        name.key.owner in name.variant.checked.rows
        and name.symbol is not None
        and name.symbol.category is Category.ATTRIBUTE
    )


def _first_spelling(name: Name) -> str:
    return name.extents[next(iter(name.declarations or name.extents))]


def rename(snapshot: Snapshot, analysis: Analysis, path: str, offset: int, new: str) -> Edits:
    """Raises a `UsageError` that says why not."""
    name, _ = renamable(snapshot, analysis, path, offset)
    old, new = as_declared(name), new.strip()
    if new == old:
        return {}
    _refuse_bad_name(name, new)
    names = everywhere(snapshot, analysis, name)
    extents = {extent: word for one in names for extent, word in one.extents.items()}
    _refuse_foreign_files(extents, path, old)
    games = [game for game in snapshot.family(analysis) if any(one in names for one in snapshot.names(game))]
    for game in games:
        if mistake := next((one for one in game.diagnostics if one.severity == "error"), None):
            raise UsageError(f"Mend the mistakes first, as one could hide a use of `{old}`. {located(mistake)}")
    code = _in_code(games)
    edits = {extent: _respelt(word, old, new, extent[:2] not in code) for extent, word in extents.items()}
    if name.key.what == Category.VALUE.value and name.symbol and not is_name(new):
        # Only a sheet's values can be written with `_` for a space.
        edits |= {
            extent: f'"{new}"' if is_name(word) else new for extent, word in extents.items() if extent[:2] in code
        }
    return first_that_is_safe(snapshot, games, _with_labels(edits, games, name, old, new), old, new)


def _refuse_bad_name(name: Name, new: str) -> None:
    """Only a value, a column, and what code cannot name may be several words."""
    may_have_spaces = _is_column(name) or name.key.what in (*TITLED.values(), Category.VALUE.value)
    in_code = folded(new) if may_have_spaces else new
    if in_code in RESERVED or (in_code in (*OPENING_WORDS, *JOINING_WORDS) and name.key.what != ACTION):
        raise UsageError(f"`{new}` is a word of the language. Choose another name.")
    if not all(map(is_name, new.split(" ") if may_have_spaces else [new])):
        raise UsageError(f"`{new}` cannot be a name. Use letters, digits and `_`.")


def _refuse_foreign_files(extents: Edits, path: str, old: str) -> None:
    bundled = os.path.join(identity(GAMES), "")
    for extent in extents:
        file = os.path.basename(extent.path)
        if is_workbook(extent.path):
            raise UsageError(f"`{old}` also stands in `{file}`, which an editor cannot change.")
        if extent.path.startswith(bundled) and not path.startswith(bundled):
            raise UsageError(f"`{old}` belongs to the bundled game `{file}`. `rulespec new` makes a copy of your own.")


def _in_code(games: list[Analysis]) -> set[tuple[str, int]]:
    """Where each word of code starts, by file."""
    return {
        game.extent(at)[:2]
        for game in games
        for variant in game.checked_variants
        for code in variant.checked.index.code.values()
        for word in words_of(code)
        for at in variant.in_equal_cells(word.at)
    }


def _respelt(word: str, old: str, new: str, is_plain_text: bool) -> str:
    """A sheet has `Old Mill` where code has `old_mill`, and each keeps its way."""
    if folded(word) != folded(old):
        old, new = plural_of(old), plural_of(new)
    if word == old and (is_plain_text or is_name(new)):
        return new
    if not is_plain_text or word == folded(word):
        return folded(new)
    return with_capital(spaced(new))


def _with_labels(edits: Edits, games: list[Analysis], name: Name, old: str, new: str) -> list[Edits]:
    """Labels that are quoted may be made from this name, or merely look so. The likeliest edits come first."""
    if name.symbol and name.symbol.category.is_local:
        return [edits]
    is_value = name.key.what == Category.VALUE.value
    pattern = rf"(?<!\w)(?:{re.escape(old)}|{re.escape(spaced(old))})(?!\w)"

    def respelt(labels_in: Callable[[Analysis], Iterator[Scalar]]) -> Edits:
        found = (
            (game, label, word)
            for game in games
            for label in labels_in(game)
            for word in re.finditer(pattern, label.text)
        )
        return {game.extent(label.span(*word.span())): new if is_value else spaced(new) for game, label, word in found}

    quoted = respelt(_quoted_choices) | (respelt(_quoted_components) if is_value else {})
    preferred = respelt(_preferred_actions)
    tries = [quoted | preferred | edits, quoted | edits, preferred | edits, edits]
    if not is_value and name.key.what != ACTION:
        tries.reverse()
    return [one for position, one in enumerate(tries) if one not in tries[:position]]


def _entries(game: Analysis, section: str) -> Iterator[Entry]:
    return (
        entry for outline in game.outlines.values() for layer in layers_of(outline) for entry in layer.mapping(section)
    )


def _quoted_choices(game: Analysis) -> Iterator[Scalar]:
    for keys in (example.value for example in _entries(game, "examples") if isinstance(example.value, Mapping)):
        yield from (*scalars_under(keys.get("play")), *scalars_under(keys.get("offers")))


def _quoted_components(game: Analysis) -> Iterator[Scalar]:
    """Such as `Black man`, which is named after its values."""
    for variant in game.checked_variants:
        kinds = (kind for kind in variant.checked.tree.kinds if kind.name not in variant.checked.rows)
        labels = {label for kind in kinds if kind.role is Role.COMPONENT for label in kind.names}
        yield from (look.key for look in _entries(game, "look") if look.key.words in labels)
        for code in variant.checked.index.code.values():
            texts = (code.part(one.start() + 1, one.end() - 1) for one in raw_tokens(code) if one.lastgroup == "STRING")
            yield from (text for text in texts if text.words in labels)


def _preferred_actions(game: Analysis) -> Iterator[Scalar]:
    """The words that each line of a strategy starts with."""
    for strategy in _entries(game, "strategies"):
        for line in lines_in(expanded(strategy, "prefers")):
            with suppress(Problem):
                yield clauses_of(line).opening
