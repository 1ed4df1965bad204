"""What rulespec reports: diagnostics about a rules file, and the errors that it raises."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from rich.cells import cell_len

_WIDEST_QUOTE = 100


@dataclass(frozen=True)
class Diagnostic:
    """One finding, at a line and column that count from 1. `quote` is that line of the file."""

    severity: Literal["error", "warning"]
    code: str
    message: str
    file: str
    line: int
    column: int
    hint: str = ""
    quote: str = ""
    length: int = 1

    def with_hint(self, more: str) -> Diagnostic:
        return replace(self, hint=f"{self.hint}\n{more}".strip())

    def excerpt(self) -> tuple[str, str]:
        """The quoted line, shortened if it is long, and the underline that goes beneath it."""
        start = self.column - 1
        quote = self.quote
        if start > _WIDEST_QUOTE - 20 and len(quote) > _WIDEST_QUOTE:
            quote = "..." + quote[start - 40 :]
            start = 43
        if len(quote) > _WIDEST_QUOTE:
            quote = quote[: _WIDEST_QUOTE - 3] + "..."
        return quote, " " * cell_len(quote[:start]) + "^" * max(cell_len(quote[start : start + self.length]), 1)

    def __str__(self) -> str:
        lines = [f"{self.file}:{self.line}:{self.column}: {self.severity}: {self.message}"]
        if self.quote:
            quote, underline = self.excerpt()
            lines += [f"{self.line:>5} | {quote}", f"{'':>5} | {underline}"]
        return "\n".join(lines + [f"{'':>5} {line}" for line in self.hint.splitlines()])


class Error(Exception):
    """Every error that rulespec raises on purpose."""


class UsageError(Error, ValueError):
    """The request cannot be met: no such file, variant, option or choice."""


class RulesError(Error):
    """The rules are at fault: they are invalid, broke while running, or left a player without a choice."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n\n".join(map(str, self.diagnostics))

    @property
    def is_past_a_limit(self) -> bool:
        return any(diagnostic.code == "past-limit" for diagnostic in self.diagnostics)
