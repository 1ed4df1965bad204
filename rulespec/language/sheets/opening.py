"""Opens the sheet that a rules file names, if it is one that the file may read."""

from __future__ import annotations

import os.path
from pathlib import Path, PurePosixPath, PureWindowsPath

from rulespec.language.report import Problem, Report, SheetFile, did_you_mean
from rulespec.language.sheets.delimited import read_delimited
from rulespec.language.sheets.grid import LONGEST_SHEET, as_text
from rulespec.language.sheets.references import SheetReference
from rulespec.language.unsaved import is_file, open_bytes
from rulespec_interpreter.graph.limits import TooLarge

DELIMITED = (".csv", ".tsv")
WORKBOOKS = (".xlsx", ".ods")
LARGEST_DELIMITED = 4 * LONGEST_SHEET
_LARGEST_WORKBOOK = 50_000_000


def sheet_path(reference: SheetReference) -> str:
    return os.path.join(os.path.dirname(reference.file.at.file), *PurePosixPath(reference.path).parts)


def path_within(rules_file: str, name: str) -> Path | None:
    """Where a name leads, unless that is out of the folder of the rules file."""
    # Judged before the disk is asked, since on Windows even a look at a path can reach another machine.
    if PureWindowsPath(name).anchor or ":" in name or ".." in PurePosixPath(name).parts:
        return None
    folder = os.path.dirname(rules_file)
    real = Path(os.path.realpath(os.path.join(folder, *PurePosixPath(name).parts)))
    return real if real.is_relative_to(os.path.realpath(folder)) else None


def open_sheet(reference: SheetReference, report: Report) -> tuple[str, str]:
    """The name that diagnostics give it, and its text."""
    name = reference.path
    at = reference.file.at
    path = sheet_path(reference)
    real = path_within(at.file, name)
    if real is None:
        raise Problem("sheet-outside", at, name=name)
    if any(one.suffix.lower() not in (*DELIMITED, *WORKBOOKS) for one in (Path(path), real)):
        raise Problem("sheet-format", at, name=name)
    report.sheets.append(SheetFile(path, at))
    if not is_file(real):
        beside = [one.name for one in real.parent.glob("*.*")] if os.path.isdir(real.parent) else []
        tables = [one for one in beside if one.lower().endswith((*DELIMITED, *WORKBOOKS))]
        raise Problem("no-sheet-file", at, did_you_mean(real.name, tables), name=name)
    is_workbook = real.suffix.lower() in WORKBOOKS
    data = _read(real, _LARGEST_WORKBOOK if is_workbook else LARGEST_DELIMITED, reference)
    if is_workbook:
        from rulespec.language.sheets.workbooks import read_workbook

        grid = read_workbook(data, reference.sheet, reference.component, name, at)
    else:
        grid = read_delimited(data, reference.component, name, at)
    title = f"{path} ({reference.sheet})" if reference.sheet and is_workbook else path
    return "".join(filter(str.isprintable, title)), as_text(grid)


def _read(path: Path, most: int, reference: SheetReference) -> bytes:
    try:
        with open_bytes(path) as stream:
            data = stream.read(most + 1)
    except OSError as error:
        raise Problem("sheet-unreadable", reference.file.at, name=reference.path, why=error.strerror) from None
    if len(data) > most:
        raise TooLarge(f"bytes in one {path.suffix} file", most, None)
    return data
