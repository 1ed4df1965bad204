"""Keeps the editor's open files, and tells it of their mistakes as they change."""

from __future__ import annotations

import asyncio
import gc
import os
import re
from collections import defaultdict
from functools import partial

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import from_fs_path, to_fs_path

from rulespec.errors import Diagnostic
from rulespec.language.parser import parse_blank, parse_expression, parse_statements
from rulespec.language.unsaved import identity
from rulespec.lsp.analysis import Analysis
from rulespec.lsp.background import in_background
from rulespec.lsp.buffers import Buffers
from rulespec.lsp.findings import Finding, findings, full_check
from rulespec.lsp.positions import Extent, Lines
from rulespec.lsp.snapshot import Snapshot

# In seconds
_AFTER_A_KEY = 0.02  # lets the completion that follows a keystroke go first
_AFTER_A_PAUSE = 0.7
_BETWEEN_LOOKS_AT_THE_DISK = 1.0
_SEVERITIES = {"error": lsp.DiagnosticSeverity.Error, "warning": lsp.DiagnosticSeverity.Warning}


def path_of(uri: str) -> str:
    """A buffer that has no file yet gets a name that none has."""
    return identity(to_fs_path(uri) or re.sub(r"\W", "_", uri))


class RulesServer(LanguageServer):
    def __init__(self) -> None:
        super().__init__("rulespec", "", text_document_sync_kind=lsp.TextDocumentSyncKind.Full)
        self.snapshot = Snapshot(Buffers({}), [])
        self.games: dict[str, Analysis] = {}  # by each open file: the last analysis of its game that got anywhere
        self._published: dict[str, list[Finding]] = {}  # by path
        self._is_current = False  # whether that is about the present text
        self._uris: dict[str, str] = {}
        self._lines: dict[str, Lines] = {}
        self._by_game: dict[str, list[Finding]] = {}
        self._updating: asyncio.Task[None] | None = None

    # Positions

    def uri(self, path: str) -> str:
        return self._uris.get(path) or from_fs_path(path) or path

    def lines(self, path: str) -> Lines:
        if path not in self._lines:
            encoding = lsp.PositionEncodingKind(self.workspace.position_encoding or "utf-16")
            self._lines[path] = Lines(self.snapshot.buffers.text(path), encoding.value)
        return self._lines[path]

    def range(self, extent: Extent) -> lsp.Range:
        return self.lines(extent.path).range(extent.start, extent.end)

    def location(self, extent: Extent) -> lsp.Location:
        return lsp.Location(self.uri(extent.path), self.range(extent))

    def diagnostic(self, finding: Finding) -> lsp.Diagnostic:
        found = finding.diagnostic
        message = f"{found.message}\n{found.hint}".strip()
        return lsp.Diagnostic(
            self.range(finding.extent), message, _SEVERITIES[found.severity], found.code, source="rulespec"
        )

    def findings_now(self, path: str) -> list[Finding]:
        return self._published.get(path, []) if self._is_current else []

    # Changes

    def refresh(self, edited: str = "") -> None:
        """Forgets all that was worked out, and starts on the diagnostics. Those of the `edited` file come first."""
        documents = {path_of(uri): document for uri, document in self.workspace.text_documents.items()}
        self._uris = {path: document.uri for path, document in documents.items()}
        # Half of a surrogate pair cannot be encoded.
        texts = {path: re.sub("[\ud800-\udfff]", "\ufffd", document.source) for path, document in documents.items()}
        folders = [to_fs_path(uri) for uri in self.workspace.folders] or [self.workspace.root_path]
        self.snapshot = Snapshot(Buffers(texts), list(filter(None, folders)))
        self._lines = {}
        self._is_current = False
        if self._updating:
            self._updating.cancel()
        self._updating = asyncio.ensure_future(self._update(self.snapshot, edited))

    async def _update(self, snapshot: Snapshot, edited: str) -> None:
        await asyncio.sleep(_AFTER_A_KEY)
        opened = snapshot.buffers.texts
        # Taken before the files are read, so that no change can slip in between.
        stamps = {path: _stamp(path) for game in self.games.values() for path in game.files}
        self.games = {path: game for path, game in self.games.items() if path in opened}
        current: dict[str, Analysis] = {}
        for path in sorted(opened, key=lambda path: path != edited):
            if (game := snapshot.game_of(path)) is None:
                continue
            if game.checked_variants or path not in self.games:
                self.games[path] = game
            if game.path not in current:
                current[game.path] = game
                stamps = {file: _stamp(file) for file in game.files} | stamps
                self._publish(game, game.diagnostics, always=path)
                await asyncio.sleep(_AFTER_A_KEY)
        self._by_game = {path: found for path, found in self._by_game.items() if path in current}
        self._publish_all()
        self._is_current = True
        await asyncio.sleep(_AFTER_A_KEY)
        _collect_garbage()
        await asyncio.sleep(_AFTER_A_PAUSE)
        for game in current.values():
            if all(one.severity != "error" for one in game.diagnostics):
                diagnostics, _ = await in_background(partial(full_check, game.path, snapshot.buffers))
                self._publish(game, diagnostics)
        while all(_stamp(path) == stamp for path, stamp in stamps.items() if path not in opened):
            await asyncio.sleep(_BETWEEN_LOOKS_AT_THE_DISK)
        self.refresh()

    def _publish(self, game: Analysis, diagnostics: list[Diagnostic], always: str = "") -> None:
        self._by_game[game.path] = list(findings(game, diagnostics))
        self._publish_all(always)

    def _publish_all(self, always: str = "") -> None:
        """Two games that share a file find the same mistakes in it."""
        by_path: dict[str, dict[tuple[Extent, str], Finding]] = defaultdict(dict)
        for finding in (finding for found in self._by_game.values() for finding in found):
            by_path[finding.extent.path].setdefault((finding.extent, finding.diagnostic.message), finding)
        before, self._published = self._published, {path: list(found.values()) for path, found in by_path.items()}
        for path in {*before, *self._published, always} - {""}:
            if path == always or before.get(path) != self._published.get(path):
                diagnostics = list(map(self.diagnostic, self._published.get(path, [])))
                self.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(self.uri(path), diagnostics))


def _collect_garbage() -> None:
    """Each keystroke leaves an analysis behind. Left to pile up, they would be collected in the middle of an answer."""
    for parse in (parse_blank, parse_expression, parse_statements):
        parse.cache_clear()
    gc.collect()


def _stamp(path: str) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
