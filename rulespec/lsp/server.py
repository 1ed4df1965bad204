"""Answers each request of the Language Server Protocol."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from rulespec.errors import UsageError
from rulespec.language.index import Category
from rulespec.lsp import navigation, rename
from rulespec.lsp.analysis import Analysis
from rulespec.lsp.background import in_background
from rulespec.lsp.buffers import Buffers, is_sheet
from rulespec.lsp.colours import COLOURS, colours
from rulespec.lsp.completion import FUNCTION, KEYWORD, complete
from rulespec.lsp.findings import findings
from rulespec.lsp.hover import hover
from rulespec.lsp.key_completion import FILE, KEY
from rulespec.lsp.outline import outline
from rulespec.lsp.rename_checks import Edits
from rulespec.lsp.session import RulesServer, path_of
from rulespec.lsp.snapshot import Snapshot

_ICONS = {
    KEY: lsp.CompletionItemKind.Property,
    FILE: lsp.CompletionItemKind.File,
    KEYWORD: lsp.CompletionItemKind.Keyword,
    FUNCTION: lsp.CompletionItemKind.Function,
    Category.OPTION.value: lsp.CompletionItemKind.Constant,
    Category.KIND.value: lsp.CompletionItemKind.Class,
    Category.VALUE.value: lsp.CompletionItemKind.EnumMember,
    Category.ATTRIBUTE.value: lsp.CompletionItemKind.Field,
    Category.STATE.value: lsp.CompletionItemKind.Field,
    Category.DEFINITION.value: lsp.CompletionItemKind.Function,
    Category.RULE.value: lsp.CompletionItemKind.Method,
}

server = RulesServer()


def _cursor(document: lsp.TextDocumentIdentifier, position: lsp.Position) -> tuple[Analysis, str, int] | None:
    path = path_of(document.uri)
    game = server.snapshot.game_of(path)
    return (game, path, server.lines(path).offset(position)) if game else None


def _workspace_edit(edits: Edits) -> lsp.WorkspaceEdit:
    changes = defaultdict(list)
    for extent, text in sorted(edits.items()):
        changes[server.uri(extent.path)].append(lsp.TextEdit(server.range(extent), text))
    return lsp.WorkspaceEdit(dict(changes))


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise JsonRpcException(str(error), lsp.LSPErrorCodes.RequestFailed.value) from None


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def _changed(params: lsp.DidSaveTextDocumentParams) -> None:
    server.refresh(path_of(params.text_document.uri))


@server.feature(lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=["."]))
def _completion(params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    path = path_of(params.text_document.uri)
    earlier = server.games.get(path) or (server.snapshot.game_of(path) if is_sheet(path) else None)
    if not earlier and not server.snapshot.buffers.is_rules(path):
        return []
    offset = server.lines(path).offset(params.position)
    start, suggestions = complete(server.snapshot.buffers, earlier.path if earlier else path, path, offset, earlier)
    replaced = server.lines(path).range(start, offset)
    return [
        lsp.CompletionItem(
            suggestion.label,
            kind=_ICONS.get(suggestion.what, lsp.CompletionItemKind.Variable),
            detail=suggestion.detail or None,
            sort_text=f"{position:05}",
            filter_text=suggestion.label.strip('"'),
            text_edit=lsp.TextEdit(replaced, suggestion.text or suggestion.label),
        )
        for position, suggestion in enumerate(suggestions)
    ]


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
def _hover(params: lsp.HoverParams) -> lsp.Hover | None:
    cursor = _cursor(params.text_document, params.position)
    found = cursor and hover(server.snapshot, *cursor)
    # As plain text, so that nothing in a designer's words is taken for a link or a picture.
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.PlainText, found[0]), server.range(found[1])) if found else None


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
def _definition(params: lsp.DefinitionParams) -> list[lsp.Location]:
    cursor = _cursor(params.text_document, params.position)
    return list(map(server.location, navigation.definitions(server.snapshot, *cursor))) if cursor else []


@server.feature(lsp.TEXT_DOCUMENT_REFERENCES)
def _references(params: lsp.ReferenceParams) -> list[lsp.Location]:
    cursor = _cursor(params.text_document, params.position)
    extents = navigation.references(server.snapshot, *cursor, params.context.include_declaration) if cursor else []
    return list(map(server.location, extents))


@server.feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)
def _prepare_rename(params: lsp.PrepareRenameParams) -> lsp.PrepareRenamePlaceholder | None:
    if (cursor := _cursor(params.text_document, params.position)) is None:
        return None
    with _refusing():
        name, extent = rename.renamable(server.snapshot, *cursor)
    return lsp.PrepareRenamePlaceholder(server.range(extent), rename.as_declared(name))


@server.feature(lsp.TEXT_DOCUMENT_RENAME)
async def _rename(params: lsp.RenameParams) -> lsp.WorkspaceEdit | None:
    """Trying it out takes seconds, in which other requests are answered."""
    server.refresh()  # a file that is not open may have changed on disk
    path = path_of(params.text_document.uri)
    offset = server.lines(path).offset(params.position)
    own = Snapshot(Buffers(server.snapshot.buffers.texts), server.snapshot.folders)  # which no other thread fills in

    def edits() -> Edits:
        game = own.game_of(path)
        return rename.rename(own, game, path, offset, params.new_name) if game else {}

    with _refusing():
        found = await in_background(edits)
        files = {file for game in own.analyses.values() for file in game.paths.values()}
        if any(own.buffers.text(file) != server.snapshot.buffers.text(file) for file in files):
            raise UsageError("A file changed while the new name was being tried, so nothing was renamed. Try again.")
    return _workspace_edit(found) if found else None


@server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _outline(params: lsp.DocumentSymbolParams) -> list[lsp.DocumentSymbol]:
    path = path_of(params.text_document.uri)
    return outline(server.snapshot.analysis(path), server.lines(path)) if server.snapshot.buffers.is_rules(path) else []


@server.feature(lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, lsp.SemanticTokensLegend(COLOURS, []))
def _colours(params: lsp.SemanticTokensParams) -> lsp.SemanticTokens:
    path = path_of(params.text_document.uri)
    game = server.snapshot.game_of(path)
    data: list[int] = []
    last = lsp.Position(0, 0)
    for extent, colour in colours(game, path) if game else ():
        found = server.range(extent)
        start = found.start
        if start.line == found.end.line and start != found.end:
            column = start.character - (last.character if start.line == last.line else 0)
            data += [start.line - last.line, column, found.end.character - start.character, COLOURS.index(colour), 0]
            last = start
    return lsp.SemanticTokens(data)


@server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, lsp.CodeActionOptions(code_action_kinds=[lsp.CodeActionKind.QuickFix]))
def _quick_fixes(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    """Those of every mistake on the lines that are asked about."""
    path = path_of(params.text_document.uri)
    game = server.snapshot.game_of(path)
    current = server.findings_now(path) or (list(findings(game, game.diagnostics)) if game else [])
    lines = range(params.range.start.line, params.range.end.line + 1)
    return [
        lsp.CodeAction(
            fix.title,
            lsp.CodeActionKind.QuickFix,
            [server.diagnostic(finding)],
            is_preferred=True,
            edit=_workspace_edit({fix.extent: fix.text}),
        )
        for finding in current
        if (fix := finding.fix) and finding.extent.path == path and server.range(finding.extent).start.line in lines
    ]
