"""Rewrites the rules in a saved game of format 1, so that they mean today what they meant then.

Each change is the upgrade step that the changelog gives, so the result is an ordinary rules file.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from rulespec.language.compile import compile_game, reopen_rules
from rulespec.language.model import Settings
from rulespec.language.report import Insertion
from rulespec_interpreter.graph.faults import FaultSite, Trouble

# What goes before and after a value that is now a fault. None has a comma or a brace, which YAML could take as its own.
_EXCUSES = {
    Trouble.NEGATIVE_COUNT: ("count(1..(", "))"),
    Trouble.NONE_GOES_NEXT: ("((", ") otherwise active.next)"),
    Trouble.NONE_GOES_FIRST: ("((", ") otherwise first({subject}))"),
    Trouble.NONE_WINS: ("(", ") otherwise nobody"),
}


def upgraded(texts: dict[str, str], settings: Settings) -> dict[str, str]:
    """Rules that have errors of their own come back with those errors."""
    source, report = reopen_rules(texts)
    compiled = compile_game(source, settings, report, [])
    if report.upgrades:
        return upgraded(_with_insertions(source.texts, report.upgrades), settings)
    # Lowering has dropped the checks that cannot fail, so most values stay as they are.
    sites = set(compiled[1].program.faults) if compiled else set()
    return _with_insertions(source.texts, {one for site in sites for one in _excusing(site)})


def _excusing(site: FaultSite) -> Iterator[Insertion]:
    if site.trouble in _EXCUSES:
        before, after = _EXCUSES[site.trouble]
        yield Insertion(site.at.file, site.at.start, before)
        yield Insertion(site.at.file, site.at.end, after.format(subject=site.subject))


def _with_insertions(texts: dict[str, str], insertions: Iterable[Insertion]) -> dict[str, str]:
    texts = dict(texts)
    for file, position, inserted in sorted(insertions, reverse=True):
        texts[file] = texts[file][:position] + inserted + texts[file][position:]
    return texts
