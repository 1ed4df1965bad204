"""Checks the section `look`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from rulespec.language.cells import amounts_in, is_nothing, looks_like_prose, members_in
from rulespec.language.checker.context import Context
from rulespec.language.checker.kinds import number_range
from rulespec.language.document import Mapping, Scalar, expanded
from rulespec.language.model import Look, Picture
from rulespec.language.naming import folded
from rulespec.language.parser import parse_expression
from rulespec.language.report import Problem, did_you_mean
from rulespec.language.rows import SheetCell
from rulespec_interpreter.graph.limits import TooLarge
from rulespec_interpreter.graph.stores import Fact
from rulespec_interpreter.graph.things import Kind

WIDEST_LAYOUT = 100


def check_looks(context: Context, scores: list[Fact]) -> Iterator[tuple[str, Look]]:
    known = [name for kind in context.kinds for name in (kind.name, *kind.names)]
    known += [store.name for store in (*context.stores, *scores)]
    known += [seat.words for seat in context.document.scalars("seats") if isinstance(seat, Scalar)]
    in_rows = _words_in_rows(context) if context.document.mapping("look").entries else set()
    for entry in context.document.mapping("look"):
        with context.report.catching():
            is_known = entry.key.words in known or folded(entry.key.words) in in_rows
            is_inherited = entry.key.at.file != context.document.at.file
            if not is_known and is_inherited:
                continue  # house rules may do away with the thing
            if not is_known and not context.report.errors:
                hint = did_you_mean(entry.key.words, [*known, *sorted(in_rows)])
                raise Problem("unknown-name", entry.key.at, hint, name=entry.key.words)
            yield entry.key.words, _look(context, entry.key.words, expanded(entry, "symbol"))


def _words_in_rows(context: Context) -> set[str]:
    """Headings and values, even of columns that only a face shows."""
    texts = {cell.text for rows in context.rows.values() for row in rows.rows for cell in row.cells.values()}
    values = {word for text in texts if not looks_like_prose(text) for word in members_in(text)}
    units = {unit for value in values for unit, _ in amounts_in(value)}
    headings = {heading for rows in context.rows.values() for heading in rows.headings}
    amounts = {name for _, name in context.names.amounts}
    return set(map(folded, values | units | headings | amounts))


def _look(context: Context, name: str, keys: Mapping) -> Look:
    symbol, colour, shape, side = (
        code.words if (code := keys.scalar(key)) else "" for key in ("symbol", "colour", "shape", "side")
    )
    track = number_range(context, parse_expression(code)) if (code := keys.scalar("track")) else None
    picture = None if name in context.names.broken else keys.scalar("layout")
    layout = _layout(context.names.kinds.get(name), picture) if picture else ()
    image = _picture(context, file, file) if (file := keys.scalar("picture")) else None
    face = tuple(_face(context, name, keys.mapping("face")))
    pictures = _pictures(context, name, keys.mapping("face"))
    return Look(symbol, colour, shape, (track[0], track[-1]) if track else None, side, layout, image, face, pictures)


def _face(context: Context, name: str, zones: Mapping) -> Iterator[tuple[str, str]]:
    if not zones.entries or name in context.names.broken:
        return
    if name not in context.rows:
        raise Problem("misplaced", zones.at, what="`face` is for a component that is given by rows, by its name.")
    amounts = [folded(column) for kind, column in context.names.amounts if kind.name == name]
    columns = [*context.rows[name].headings, *amounts]
    for zone in zones:
        for heading in zones.scalars(zone.name):
            if folded(heading.words) in columns:
                yield folded(heading.words), zone.name
            elif heading.at.file == context.document.at.file:  # house rules may bring another sheet
                hint = did_you_mean(heading.words, columns, True)
                raise Problem("no-such-column", heading.at, hint, name=heading.words)


def _pictures(context: Context, name: str, zones: Mapping) -> tuple[Picture | None, ...]:
    """A sheet's pictures are looked for beside the rules file that names the sheet."""
    heading = zones.scalar("picture")
    if heading is None or name not in context.rows:
        return ()
    rows = context.rows[name]
    named_in = rows.keys.scalar("from") or heading
    files = (row.cells.get(folded(heading.words)) for row in rows.rows)
    filled = (None if file is None or is_nothing(file.words) else file for file in files)
    return tuple(
        _picture(context, one, named_in if isinstance(one, SheetCell) else one) if one else None for one in filled
    )


def _picture(context: Context, file: Scalar, named_in: Scalar) -> Picture:
    position = list(context.report.texts).index(named_in.at.file)
    return Picture(position, file.text.strip().replace("\\", "/"), file.at)


def _layout(kind: Kind | None, picture: Scalar) -> tuple[tuple[int, int], ...]:
    """Each line of the picture is a row of the table, and each word a cell or, as a dot, a gap."""
    if kind is None or kind.board is None or kind.board.shape not in ("track", "graph"):
        raise Problem("misplaced", picture.at, what="`layout` is for a `track`, a `ring` or a `graph`, by its name.")
    spots: dict[str, tuple[int, int]] = {}
    for y, line in enumerate(re.finditer(r"\S.*", picture.text)):
        for x, word in enumerate(re.finditer(r'["“]([^"“”]+)["”]|\S+', line[0])):
            name = word[1] or word[0]
            at = picture.span(line.start() + word.start(), line.start() + word.end())
            if max(x, y) >= WIDEST_LAYOUT:
                raise TooLarge("rows or columns in a layout", WIDEST_LAYOUT, at)
            if name in spots:
                raise Problem("layout", at, name=name, what="twice")
            if name in kind.names:
                spots[name] = x, y
            elif name != ".":
                raise Problem("unknown-name", at, did_you_mean(name, kind.names), name=name)
    if missing := [name for name in kind.names if name not in spots]:
        raise Problem("layout", picture.span(0, len(picture.text.partition("\n")[0])), name=missing[0], what="nowhere")
    return tuple(spots[name] for name in kind.names)
