"""Lists a file's sections, their entries and the actions of each rule."""

from __future__ import annotations

from lsprotocol import types as lsp

from rulespec.language.document import Entry, Mapping, Scalar, is_code
from rulespec.lsp.analysis import Analysis
from rulespec.lsp.positions import Lines

_KINDS = {
    **dict.fromkeys(["board", "components"], lsp.SymbolKind.Class),
    **dict.fromkeys(["rules", "actions"], lsp.SymbolKind.Method),
    "options": lsp.SymbolKind.Constant,
    "kinds": lsp.SymbolKind.Enum,
    "define": lsp.SymbolKind.Function,
    "state": lsp.SymbolKind.Variable,
    "end": lsp.SymbolKind.Event,
}


def outline(analysis: Analysis, lines: Lines) -> list[lsp.DocumentSymbol]:
    def symbol(entry: Entry, kind: lsp.SymbolKind, children: list[lsp.DocumentSymbol]) -> lsp.DocumentSymbol:
        key = analysis.extent(entry.key.at)
        whole = entry.key.at.through(entry.value.at)
        # YAML counts the blank lines and the indentation after a block as a part of it.
        end = analysis.extent(whole._replace(end=whole.start + len(analysis.report.text_at(whole).rstrip()))).end
        about = entry.value.get("about") if isinstance(entry.value, Mapping) else None
        return lsp.DocumentSymbol(
            name=entry.key.words or "?",
            kind=kind,
            range=lines.range(key.start, max(end, key.end)),
            selection_range=lines.range(key.start, key.end),
            detail=about.words if isinstance(about, Scalar) else None,
            children=children,
        )

    def entries(keys: Mapping, section: str) -> list[lsp.DocumentSymbol]:
        inner = keys.mapping(section)
        return [
            symbol(entry, _KINDS.get(section, lsp.SymbolKind.Key), parts(inner.mapping(entry.name), section))
            for entry in (() if is_code(inner) else inner)
        ]

    def parts(keys: Mapping, section: str) -> list[lsp.DocumentSymbol]:
        return sections(keys) if section == "variants" else entries(keys, "actions") if section == "rules" else []

    def sections(keys: Mapping) -> list[lsp.DocumentSymbol]:
        filled = (section for section in keys if isinstance(section.value, Mapping))
        return [symbol(section, lsp.SymbolKind.Namespace, entries(keys, section.name)) for section in filled]

    document = analysis.outlines.get(analysis.path)
    return sections(document) if document else []
