"""A report as the terminal and the page get it: a heading, findings, and titled tables of text."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class Table:
    title: str
    headers: list[str]
    rows: list[list[str]]
    note: str = ""
    chart: str = ""  # the name of the chart that goes with it on the page
    most_in_a_terminal: int | None = None  # rows


@dataclass
class Summary:
    title: str
    subtitle: str
    findings: list[str]
    tables: list[Table] = field(default_factory=list)
    to_change: list[str] = field(default_factory=list)  # some of the findings, in a row

    @property
    def sections(self) -> dict[str, list[str]]:
        """The findings under their headings. Caveats stand before the first."""
        if not self.to_change:
            return {"Findings": self.findings}
        start = self.findings.index(self.to_change[0])
        rest = self.findings[start + len(self.to_change) :]
        sections = {"Read this first": self.findings[:start], "What to change": self.to_change, "Other findings": rest}
        return {heading: findings for heading, findings in sections.items() if findings}
